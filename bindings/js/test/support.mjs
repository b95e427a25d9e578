import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { after, test } from "node:test";
import { launch, serveFiles } from "./browsers.mjs";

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

/** The code of the first JavaScript example on a page of the manual that has these words. */
export function manualExample(page, words) {
  const blocks = readFileSync(`${root}/../../docs/${page}`, "utf8").matchAll(/```[jt]s\n(.*?)```/gs);
  const example = [...blocks].map(([, code]) => code).find((code) => code.includes(words));
  assert(example, `${page} has no example with "${words}"`);
  return example;
}

export const hashOf = (path) => createHash("sha256").update(readFileSync(path)).digest("hex");

/** `serveFiles` for the length of a test. Returns the address. */
export async function serve(context, find) {
  const { url, close } = await serveFiles(find);
  context.after(close);
  return url;
}

export const demoFile = (path) =>
  path.startsWith("/demo/model/") ? join(models, "en-pt", path.slice("/demo/model/".length)) : join(root, path);

export function scratchFolder(context) {
  const folder = mkdtempSync(join(tmpdir(), "neroli-"));
  context.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs `neroli serve` on loopback. */
export async function startServer(context, ...more) {
  const places = ["--models-dir", models, "--glossaries-dir", scratchFolder(context)];
  const child = spawn(program, ["serve", "--port", "0", "--offline", ...places, ...more]);
  context.after(() => child.kill("SIGKILL"));
  const [line] = await once(child.stderr, "data");
  return { url: String(line).match(/http:\/\/127\.0\.0\.1:\d+/)[0], child };
}

const browsers = new Map();
after(() => Promise.all([...browsers.values()].map(async (browser) => (await browser).close())));

/** Runs a test in Chromium and in Firefox. `body` gets its context and a page with storage of its own. */
export function browserTest(title, body) {
  for (const name of ["chromium", "firefox"]) {
    test(`${title} (${name})`, async (context) => {
      if (!browsers.has(name)) browsers.set(name, launch(name));
      const profile = await (await browsers.get(name)).createBrowserContext();
      const [page, errors] = [await profile.newPage(), []];
      // Firefox reports a script that was not found as if the page had thrown.
      page.on("pageerror", ({ message }) => message.startsWith("Loading Worker") || errors.push(message));
      try {
        await page.setViewport({ width: 900, height: 620 });
        await body(context, page, name);
      } finally {
        await profile.close();
      }
      assert.deepEqual(errors, []);
    });
  }
}

/** Waits until an element's text has these words. */
export async function shows(page, selector, words) {
  const has = (selector, words) => document.querySelector(selector)?.textContent.includes(words);
  await page.waitForFunction(has, { polling: 20 }, selector, words).catch(async () => {
    assert.fail(`${selector} lacks "${words}": ${await page.evaluate(() => document.body.innerText)}`);
  });
}

export const textOf = (page, selector) => page.$eval(selector, (element) => element.textContent);

/** Opens an empty page that has the package as `window.neroli`, a `window.translator`, and the helpers below. */
export async function openTranslator(context, page, find = demoFile) {
  const blank = Buffer.from('<!doctype html><meta charset="utf-8"><body></body>');
  await page.goto(`${await serve(context, (path) => (path === "/blank.html" ? blank : find(path)))}/blank.html`);
  await page.evaluate(
    async (files) => {
      window.neroli = await import("/dist/index.js");
      window.translator = await new window.neroli.Engine().load(files);
      window.translate = (element = document.body, options) =>
        window.neroli.translateElement(element, window.translator, options);
      window.$ = (selector) => document.querySelector(selector);
    },
    modelFiles("en", "pt", "/demo/model"),
  );
}

/** Waits until an element has exactly this text. */
export async function reads(page, selector, text) {
  const has = (selector, text) => document.querySelector(selector)?.textContent === text;
  await page.waitForFunction(has, { polling: 10, timeout: 10_000 }, selector, text).catch(() => {});
  assert.equal(await textOf(page, selector), text);
}
