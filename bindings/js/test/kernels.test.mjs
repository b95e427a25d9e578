// Both modules give the program's bits in each browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { browserTest, modelFiles, models, openTranslator, program, root } from "./support.mjs";

const sample = readFileSync(`${root}/../../crates/cli/src/bench_sample.txt`, "utf8");
const native = (...more) => {
  const flags = ["translate", "--model", `${models}/en-pt`, "--json", "--quality", ...more];
  return JSON.parse(execFileSync(program, flags, { input: sample })).quality.map(
    (sentence) => sentence.log_probabilities,
  );
};
const expected = [native(), native("--no-shortlist")];

browserTest("the plain and the relaxed module have the program's scores", async (context, page) => {
  await openTranslator(context, page);
  const run = async (files, sample, relaxedSimd) => {
    const translator = await new window.neroli.Engine({ relaxedSimd }).load(files);
    const results = await Promise.all(
      [true, false].map((shortlist) => translator.translate(sample, { quality: true, shortlist })),
    );
    return [translator.kernel, results.map(({ quality }) => quality.map((sentence) => sentence.logProbabilities))];
  };
  for (const [relaxedSimd, name] of [
    [true, /^relaxed-/],
    [false, /^simd128$/],
  ]) {
    const [kernel, scores] = await page.evaluate(run, modelFiles("en", "pt", "/demo/model"), sample, relaxedSimd);
    assert.match(kernel, name);
    assert.deepEqual(scores, expected);
  }
});
