// The manual's examples that need a page. Those that Node can run are in package.test.mjs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { browserTest, demoFile, manualExample, models, openTranslator, program, scratchFolder } from "./support.mjs";

/** A mirror in which the test models stand in for German to English, and English to French. */
function mirrorOfStandIns(context) {
  const folder = scratchFolder(context);
  for (const pair of ["pt-en", "en-pt"])
    execFileSync(program, ["models", "mirror", pair, "-o", folder, "--offline", "--models-dir", models]);
  const path = join(folder, "models.json");
  const list = JSON.parse(readFileSync(path));
  list.models["pt-en"][0].sourceLanguage = "de";
  list.models["en-pt"][0].targetLanguage = "fr";
  writeFileSync(path, JSON.stringify(list));
  return folder;
}

browserTest("the manual's example loads models by language", async (context, page) => {
  const mirror = mirrorOfStandIns(context);
  const find = (path) => (path.startsWith("/models/") ? join(mirror, path.slice("/models/".length)) : demoFile(path));
  await openTranslator(context, page, find);
  const script = `(async () => {
    const engine = new window.neroli.Engine();
    ${manualExample("javascript.md", "registry:")}
    return (await translator.translate("Bom dia.")).text;
  })()`;
  assert.equal(await page.evaluate(script), "Bom dia.");
});

browserTest("the manual's example translates a live page, and puts it back", async (context, page) => {
  await openTranslator(context, page);
  // The page's text is noted after each line of the example.
  const lines = manualExample("javascript.md", "translateElement(").trim().split("\n");
  const script = `(async () => {
    const { translateElement } = window.neroli;
    const seen = [];
    document.body.innerHTML = "<p>Good morning.</p>";
    ${lines.map((line) => `${line}\nseen.push(document.body.textContent);`).join("\n")}
    return seen;
  })()`;
  const seen = await page.evaluate(script);
  assert(seen.includes("Bom dia."), seen.join(" | "));
  assert.equal(seen.at(-1), "Good morning.");
});
