// `neroli serve`, as npm's `translate` and a browser use it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import translate from "translate";
import { models, openPage, program } from "./support.mjs";

async function startServer(context, ...more) {
  const server = spawn(program, ["serve", "--port", "0", "--offline", "--models-dir", models, ...more]);
  context.after(() => server.kill("SIGKILL"));
  const [line] = await once(server.stderr, "data");
  return String(line).match(/http:\/\/127\.0\.0\.1:\d+/)[0];
}

const shows = (page, text) => page.locator("#target[aria-busy=false]", { hasText: text }).waitFor();
const linked = (page) => page.locator(".linked").allTextContents();

test("npm's translate works", async (context) => {
  // It defaults to Google, and takes these only as properties.
  translate.engine = "libre";
  translate.url = `${await startServer(context)}/translate`;
  assert.equal(await translate("The red car.", { from: "en", to: "pt" }), "O carro vermelho.");
});

test("the page translates as you type, links words, swaps and copies", async (context) => {
  const url = await startServer(context);
  const page = await openPage(context, "about:blank", { permissions: ["clipboard-read", "clipboard-write"] });
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.goto(url);
  await page.locator("#source").pressSequentially("🍊 The red car is fast.");
  await shows(page, "O carro vermelho é rápido.");
  assert.equal(await page.locator("#from option").first().textContent(), "English (detected)");

  await page.locator("#target span", { hasText: "vermelho" }).hover();
  assert.deepEqual(await linked(page), ["red", "vermelho"]);
  await page.locator("#mirror span", { hasText: "fast" }).hover({ force: true });
  assert.deepEqual(await linked(page), ["fast.", "rápido."]);
  for (const key of ["Tab", "Tab", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  assert.deepEqual(await linked(page), ["car", "carro"]);
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByText("Copied.").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "🍊 O carro vermelho é rápido.");

  await page.getByLabel("Swap languages").click();
  await shows(page, "The red car is fast.");
  await page.getByLabel("Swap languages").click();
  await page.fill(
    "#source",
    "Neroli translates on your own machine, so your words never leave it. Its name is that of the blossom of the bitter orange, which scents the streets of Seville in spring.",
  );
  await shows(page, "primavera");
  await page.locator("#target span", { hasText: "palavras" }).hover();
  assert.ok(await page.locator("#target .doubtful").count());
  if (process.env.SCREENSHOT)
    await page.screenshot({ path: process.env.SCREENSHOT, clip: { x: 0, y: 0, width: 900, height: 430 } });
  assert.deepEqual(
    requested.filter((address) => !address.startsWith(url)),
    [],
  );
});

test("on a dark phone, markup stays text and a dropped file comes back", async (context) => {
  const url = await startServer(context, "--api-key", "secret");
  const page = await openPage(context, url, { viewport: { width: 320, height: 700 }, colorScheme: "dark" });
  const markup = `<img src=x onerror="document.title='run'"><script>document.title='run'</script>`;
  await page.fill("#source", `${markup} This is the ${"long".repeat(30)} word.`);
  await page.getByText("get an API key").waitFor();
  await page.fill("#key", "secret");
  await shows(page, "<script>");
  assert.equal(await page.locator("main img, main script").count(), 0);
  assert.equal(await page.title(), "Neroli");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(23, 22, 20)");

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["# The red car is fast\n"], "Zoë <b>.md"));
    return transfer;
  });
  await page.dispatchEvent("#source", "drop", { dataTransfer });
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Zoë <b>.md, translated").click(),
  ]);
  assert.match(download.suggestedFilename(), /^Zoë .b._pt\.md$/);
  assert.equal(readFileSync(await download.path(), "utf8"), "# O carro vermelho é rápido\n");
});
