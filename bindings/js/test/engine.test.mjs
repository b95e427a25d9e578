import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Engine, NeroliError } from "../dist/index.js";
import { hashOf, modelFiles, models, program, root, serve } from "./support.mjs";

const engine = new Engine({ cacheSize: 0 });
const files = modelFiles("en", "pt");
const translator = await engine.load(files);
const sample = readFileSync(`${root}/../../crates/cli/src/bench_sample.txt`, "utf8");
const book = Array.from({ length: 400 }, (_, page) => `The story goes on for a long time on page ${page}.`);

test("the module is small, and so is its memory", async () => {
  for (const name of ["neroli", "relaxed"]) {
    const module = readFileSync(`${root}/dist/wasm/${name}_bg.wasm`);
    const gzipped = gzipSync(module).length;
    assert(module.length <= 1_200_000 && gzipped <= 510_000, `${name} has ${module.length} bytes, ${gzipped} gzipped`);
  }
  const own = new Engine();
  for (let round = 0; round < 4; round++) {
    const model = await own.load(files);
    await model.translate(sample);
    model.free();
    await assert.rejects(model.translate("Hello."), /was freed/);
  }
  assert((await own.memoryBytes()) < 64 * 2 ** 20);
  own.close();
  await assert.rejects(own.memoryBytes(), /was closed/);
});

test("text and scores are the program's, bit for bit", async () => {
  const flags = ["translate", "--model", `${models}/en-pt`, "--json", "--alignments", "--quality"];
  const native = JSON.parse(execFileSync(program, flags, { input: sample }));
  const ours = await translator.translate(sample, { alignments: true, quality: true });
  assert.equal(ours.text, native.target.text);
  assert.deepEqual(ours.alignments, native.alignments);
  assert.deepEqual(ours.quality[0].logProbabilities, native.quality[0].log_probabilities);
});

test("several workers give what one gives", async () => {
  const both = await new Engine({ workers: 3 }).load(files);
  const text = `${book.slice(0, 150).join("\r\n")}\n\n${"the ".repeat(16)}the. 😀 Write to ana@example.org.\n`;
  for (const [input, options] of [
    [text, { alignments: true, quality: true }],
    [["", text, "Hello", ...book.slice(0, 60)], {}],
    [`\`\`\`\n${text}\`\`\`\nHello`, {}],
    [text, { split: "wrapped" }],
  ]) {
    assert.deepEqual(await both.translate(input, options), await translator.translate(input, options));
  }
  assert.throws(() => new Engine({ workers: 0 }), NeroliError);
});

test("an empty shortlist is none, and the same vocabulary twice is one", async () => {
  const scores = async (model) => (await model.translate("Zbigniew's red car.", { quality: true })).quality;
  assert.deepEqual(
    await scores(await engine.load({ ...files, vocabulary: [files.vocabulary, files.vocabulary] })),
    await scores(translator),
  );
  const without = await engine.load({ ...files, shortlist: undefined });
  assert.deepEqual(await scores(await engine.load({ ...files, shortlist: new ArrayBuffer(0) })), await scores(without));
});

test("ranges index JavaScript strings", async () => {
  const text = "\uFEFFZoë 😀 has a red car. It is \uD800 fast.";
  const { source, target, wordLinks, quality } = await translator.translate(text, { alignments: true, quality: true });
  assert.equal(text.slice(...source.sentences[1].range), "It is \uD800 fast.");
  const pairs = wordLinks[0].map((link) => `${text.slice(...link.source)}→${target.text.slice(...link.target)}`);
  assert(pairs.includes("red→vermelho."), pairs.join(" "));
  assert.equal(quality[1].words.at(-1).range[1], target.text.length);
});

test("HTML, glossaries, alternatives and pivots", async () => {
  const options = { format: "html", glossary: { car: "bólide" }, alternatives: 1 };
  const [html, empty] = await translator.translate(["The <b>red</b> car.", ""], options);
  assert.match(html.text, /(?=.*bólide).*<b>vermelh.<\/b>/);
  assert.deepEqual([html.alternatives.length, empty.text], [1, ""]);
  const back = translator.pivot(await engine.load(modelFiles("pt", "en")));
  assert.equal((await back.translate("The car is red.")).text, "The car is red.");
  assert.deepEqual(await translator.translate([]), []);
});

test("an urgent call overtakes a long one, which reports progress and can be aborted", async () => {
  const stop = new AbortController();
  const { promise: started, resolve } = withResolvers();
  const long = translator.translate(book, { priority: "low", signal: stop.signal, onProgress: resolve });
  assert((await started) < 1);
  await translator.translate("Help!", { priority: "high" });
  stop.abort();
  await assert.rejects(long, { name: "AbortError" });
});

test("files come as buffers, streams and downloads, gzipped or not", async (context) => {
  const url = await serve(context, () => gzipSync(readFileSync(files.vocabulary)));
  const weights = readFileSync(files.weights);
  const shortlist = new Blob([readFileSync(files.shortlist)]).stream();
  const other = await engine.load({ weights, shortlist, vocabulary: { url, sha256: hashOf(files.vocabulary) } });
  assert.equal((await other.translate("Good morning.")).text, (await translator.translate("Good morning.")).text);
  assert(weights.length > 0);
  await assert.rejects(engine.load({ ...files, vocabulary: { url, sha256: "00" } }), /SHA-256/);
});

test("errors are exceptions, and the engine works on", async () => {
  await assert.rejects(engine.load({ ...files, weights: new Uint8Array(100) }), NeroliError);
  await assert.rejects(engine.load({ ...files, weights: "no/such/file" }), /no\/such\/file.*ENOENT/);
  await assert.rejects(engine.load({}), NeroliError);
  await assert.rejects(translator.translate("Hi", { format: "rtf" }), /give one of text, html/);
  await assert.rejects(translator.translate("Hi", { beamSize: 1000 }), /beam size/);
  await assert.rejects(translator.translate("Hi", { glossary: { a: 1 } }), NeroliError);
  await assert.rejects(translator.translate(5), TypeError);
  assert.equal((await translator.translate("Good morning.")).text, "Bom dia.");
});

function withResolvers() {
  let resolve;
  return { promise: new Promise((settle) => (resolve = settle)), resolve };
}
