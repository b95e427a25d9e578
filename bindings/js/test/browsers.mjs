import { execFileSync } from "node:child_process";
import puppeteer from "puppeteer-core";

const find = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();

/** Browsers call home by themselves, so every name but loopback's is made to fail. */
export function launch(name) {
  if (name === "chromium") {
    return puppeteer.launch({
      executablePath: process.env.CHROMIUM ?? find("chromium"),
      args: ["--no-sandbox", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
      protocolTimeout: 600_000,
    });
  }
  return puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? find("firefox-esr"),
    extraPrefsFirefox: { "network.proxy.type": 0, "network.dns.disabled": true },
    protocolTimeout: 600_000,
  });
}
