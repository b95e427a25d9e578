import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const models = process.env.NEROLI_TEST_MODELS;
export const program = process.env.NEROLI_PROGRAM;
assert(models && program, "run scripts/bindings/test-js");

export function modelFiles(from, to, folder = `${models}/${from}-${to}`) {
  const pair = from + to;
  const names = { weights: `model.${pair}.intgemm.alphas.bin`, vocabulary: `vocab.${pair}.spm` };
  const paths = Object.entries({ ...names, shortlist: `lex.50.50.${pair}.s2t.bin` });
  return { from, to, ...Object.fromEntries(paths.map(([role, name]) => [role, `${folder}/${name}`])) };
}

export const hashOf = (path) => createHash("sha256").update(readFileSync(path)).digest("hex");

/** Serves on loopback. `find` gives a path's bytes, or the file that holds them. */
export async function serve(context, find) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
  const server = createServer((request, response) => {
    const path = new URL(request.url, "http://localhost").pathname;
    try {
      const found = find(path);
      const bytes = typeof found === "string" ? readFileSync(found) : found;
      const type = types[extname(path)] ?? "application/octet-stream";
      response.writeHead(200, { "content-type": type, "content-length": bytes.length }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  context.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export const demoFile = (path) =>
  path.startsWith("/demo/model/") ? join(models, "en-pt", path.slice("/demo/model/".length)) : join(root, path);

export async function openPage(context, url, options = {}) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic", "--no-proxy-server"] });
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 900, height: 520 }, ...options });
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(url);
  return page;
}
