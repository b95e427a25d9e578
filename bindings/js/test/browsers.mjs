import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import puppeteer from "puppeteer-core";

/** @param {string} name */
const which = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();

/**
 * Browsers call home by themselves, so every name but loopback's is made to fail.
 * @param {string} name
 */
export function launch(name) {
  if (name === "chromium") {
    return puppeteer.launch({
      executablePath: process.env.CHROMIUM ?? which("chromium"),
      args: ["--no-sandbox", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
      protocolTimeout: 600_000,
    });
  }
  return puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? which("firefox-esr"),
    extraPrefsFirefox: { "network.proxy.type": 0, "network.dns.disabled": true },
    protocolTimeout: 600_000,
  });
}

/**
 * Serves on loopback. `find` gives a path's bytes, or the file that holds them, or a function that answers.
 * @param {(path: string) => Buffer | string | ((response: import("node:http").ServerResponse) => void)} find
 */
export async function serveFiles(find) {
  /** @type {Record<string, string>} */
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
  const server = createServer((request, response) => {
    const path = new URL(request.url ?? "", "http://localhost").pathname;
    try {
      const found = find(path);
      if (typeof found === "function") return found(response);
      const bytes = typeof found === "string" ? readFileSync(found) : found;
      const type = types[extname(path)] ?? "application/octet-stream";
      response.writeHead(200, { "content-type": type, "content-length": bytes.length }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(null)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}
