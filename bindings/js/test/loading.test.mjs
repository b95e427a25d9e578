// Downloads, the browser's copies of them, and the demo.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Engine } from "../dist/index.js";
import {
  browserTest,
  demoFile,
  hashOf,
  modelFiles,
  models,
  program,
  scratchFolder,
  serve,
  shows,
  textOf,
} from "./support.mjs";

const files = modelFiles("en", "pt", "/demo/model");

const translate = async (files, options) => {
  const engine = new (await import("/dist/index.js")).Engine();
  try {
    return (await (await engine.load(files, options)).translate("Good morning.")).text;
  } finally {
    engine.close();
  }
};

function mirror(context, ...pairs) {
  const folder = scratchFolder(context);
  for (const pair of pairs)
    execFileSync(program, ["models", "mirror", pair, "-o", folder, "--offline", "--models-dir", models]);
  return folder;
}

browserTest("the demo is translated in place, comes back, and says so on a phone", async (context, page) => {
  let isBroken = true;
  const url = await serve(context, (path) => (isBroken && path.includes("/model/") ? undefined : demoFile(path)));
  await page.setViewport({ width: 320, height: 640 });
  await page.goto(`${url}/demo/index.html`);
  const html = () => page.$eval("main", (main) => main.outerHTML);
  const original = await html();
  await page.click("#translate");
  await shows(page, "#status", "Nothing was translated");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 320));
  isBroken = false;
  await page.click("#translate");
  await shows(page, "#status", "Translated in");
  assert.equal(await textOf(page, "b"), "flores brancas");
  assert.match(await textOf(page, "ul"), /\$111,10 🍊\n.*grower@example\.org.* order --bottles 2 /);
  assert.match(await page.$eval("input", (input) => input.placeholder), /pergunta/);
  await page.click("#undo");
  assert.deepEqual([await html(), await textOf(page, "#status")], [original, "This is the original text."]);
  await page.click("#translate");
  await shows(page, "b", "flores brancas");
  await page.click("#like");
  assert.equal(await textOf(page, "#likes"), "1");
});

browserTest("a good copy serves whatever the server does, and is never spoilt", async (context, page) => {
  let fault;
  const url = await serve(context, (path) => (path.includes("/model/") && fault?.(path)) || demoFile(path));
  await page.goto(`${url}/demo/index.html`);
  assert.equal(await page.evaluate(translate, files), "Bom dia.");
  const cut = (path) => (response) => {
    const bytes = readFileSync(demoFile(path));
    response
      .writeHead(200, { "content-length": bytes.length })
      .write(bytes.subarray(0, 9999), () => response.destroy());
  };
  const otherVocabulary = join(models, "pt-en/vocab.pten.spm");
  for (fault of [
    () => (response) => response.writeHead(404).end(),
    () => (response) => response.writeHead(503).end(),
    cut,
    () => () => {},
    () => (response) => response.writeHead(200).write("a"),
    () => Buffer.from("<!doctype html><h1>Please sign in</h1>"),
    (path) => path.includes("lex") && Buffer.from("<!doctype html><h1>Please sign in</h1>"),
    (path) => path.includes("lex") && Buffer.alloc(0),
    // Half of a new version.
    (path) =>
      path.includes("vocab") ? otherVocabulary : path.includes("lex") && ((response) => response.writeHead(404).end()),
    () => (response) => response.destroy(),
  ]) {
    assert.equal(await page.evaluate(translate, files, { timeout: 1000 }), "Bom dia.", String(fault));
  }
  const hashed = (sha256) => ({ ...files, weights: { url: files.weights, sha256 } });
  assert.equal(await page.evaluate(translate, hashed(hashOf(demoFile(files.weights)))), "Bom dia.");
  fault = undefined;
  await assert.rejects(page.evaluate(translate, hashed("0")), /SHA-256/);
});

browserTest("a failed fetch of the worker or the module can be tried again", async (context, page) => {
  let missing = /dist\/worker\.js/;
  await page.goto(
    `${await serve(context, (path) => (missing?.test(path) ? undefined : demoFile(path)))}/demo/index.html`,
  );
  await page.evaluate(async () => (window.engine = new (await import("/dist/index.js")).Engine()));
  const load = (files) => window.engine.load(files).then((translator) => translator.kernel, String);
  assert.match(await page.evaluate(load, files), /try again/);
  missing = /\.wasm/;
  assert.match(await page.evaluate(load, files), /wasm.*try again/);
  missing = undefined;
  assert.match(await page.evaluate(load, files), /^relaxed-/);
});

browserTest("a mirror's models are found by language, and work offline", async (context, page) => {
  const [folder, asked] = [mirror(context, "en-pt"), []];
  let isOnline = true;
  const fromMirror = (path) => (asked.push(path) && isOnline ? join(folder, path.slice("/mirror".length)) : undefined);
  await page.goto(
    `${await serve(context, (path) => (path.startsWith("/mirror") ? fromMirror(path) : demoFile(path)))}/demo/index.html`,
  );
  const pair = { from: "en-US", to: "pt-BR", registry: "../mirror" };
  for (isOnline of [true, true, false]) assert.equal(await page.evaluate(translate, pair), "Bom dia.");
  assert.equal(asked.filter((path) => path.endsWith(".gz")).length, 3);
  isOnline = true;
  await assert.rejects(page.evaluate(translate, { ...pair, to: "de" }), /no model from en-US to de/);
});

test("a list's released model is chosen, pivots, and is loaded once", async (context) => {
  const folder = mirror(context, "en-pt", "pt-en");
  const list = JSON.parse(readFileSync(join(folder, "models.json")));
  const [[into], [out]] = [list.models["pt-en"], list.models["en-pt"]];
  const unreleased = {
    ...out,
    releaseStatus: null,
    architecture: "base",
    targetLanguage: "hr",
    files: { model: { path: "none" }, vocab: { path: "none" } },
  };
  list.models = {
    a: [null, unreleased, { ...out, targetLanguage: "hbs" }],
    b: [{ ...into, sourceLanguage: "zh_hant" }],
  };
  const asked = [];
  const url = await serve(context, (path) =>
    path === "/db/models.json" ? Buffer.from(JSON.stringify(list)) : asked.push(path) && join(folder, path),
  );
  const [engine, registry] = [new Engine(), `${url}/db/models.json`];
  const [pivot, direct] = await Promise.all(["zh-TW", "en"].map((from) => engine.load({ from, to: "hr", registry })));
  assert.equal(asked.length, 6);
  direct.free();
  assert.equal((await pivot.translate("Bom dia.")).text, "Bom dia.");
  await assert.rejects(engine.load({ from: "zh", to: "en", registry }), /no model/);
  assert.equal(
    (await (await engine.load({ from: "pt", to: "en", registry: folder })).translate("Bom dia.")).text,
    "Good morning.",
  );
});
