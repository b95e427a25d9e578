import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as bergamot from "../dist/index.js";
import loadBergamot from "../dist/bergamot/index.js";
import { hashOf, modelFiles, serve } from "./support.mjs";

class LocalBacking extends bergamot.TranslatorBacking {
  async loadModelRegistery() {
    return [
      { from: "en", to: "pt" },
      { from: "xx", to: "en" },
    ];
  }

  async loadTranslationModel({ from }) {
    const files = from === "en" ? modelFiles("en", "pt") : modelFiles("pt", "en");
    const read = (path) => new Uint8Array(readFileSync(path)).buffer;
    const config = { "gemm-precision": "int8shiftAlphaAll", alignment: "soft" };
    return { model: read(files.weights), shortlist: read(files.shortlist), vocabs: [read(files.vocabulary)], config };
  }
}

const request = (text, more) => ({ from: "en", to: "pt", text, ...more });

test("a batch translator reads a registry", async (context) => {
  const files = modelFiles("en", "pt");
  const entry = (role) => ({ name: `${url}/${role}`, expectedSha256Hash: hashOf(files[role]) });
  const list = () => ({ enpt: { model: entry("weights"), lex: entry("shortlist"), vocab: entry("vocabulary") } });
  const url = await serve(context, (path) => files[path.slice(1)] ?? Buffer.from(JSON.stringify(list())));
  const translator = new bergamot.BatchTranslator({ registryUrl: `${url}/index.json`, workers: 2, batchSize: 1 });
  const requests = [request("Good morning.", { mine: 1 }), request("<b>Red</b>", { html: true, qualityScores: true })];
  const [plain, html] = await Promise.all(requests.map((one) => translator.translate(one)));
  assert.equal(plain.request, requests[0]);
  assert.equal(plain.target.text, "Bom dia.");
  assert.match(html.target.text, /^<b><font x-bergamot-sentence-index="0".*word-score="-[\d.]+">Vermelho<\/font>/);
  await assert.rejects(translator.translate(request("Hi", { to: "de" })), /No model available .* from 'en' to 'de'/);
  await translator.delete();
});

test("it pivots, orders by priority and removes requests", async () => {
  const translator = new bergamot.BatchTranslator({ batchSize: 1 }, new LocalBacking());
  const order = [];
  const calls = [2, 0, 1].map((priority) =>
    translator.translate(request("Bom dia.", { from: "xx", priority })).then(() => order.push(priority)),
  );
  const removed = translator.translate(request("Never"));
  translator.remove(({ text }) => text === "Never");
  await assert.rejects(removed, (error) => error instanceof bergamot.CancelledError && error.request.text === "Never");
  await Promise.all(calls);
  assert.deepEqual(order, [0, 1, 2]);
  await translator.delete();
});

test("a latency translator keeps only the newest request", async () => {
  const translator = new bergamot.LatencyOptimisedTranslator({}, new LocalBacking());
  const [old, latest] = [translator.translate(request("Good")), translator.translate(request("Good morning."))];
  await assert.rejects(old, bergamot.SupersededError);
  assert.equal((await latest).target.text, "Bom dia.");
  const stop = new AbortController();
  const aborted = translator.translate(request("Good night."), { signal: stop.signal });
  stop.abort();
  await assert.rejects(aborted, bergamot.CancelledError);
  await translator.delete();
});

test("a subclass may use and wrap the backing's other members", async () => {
  const calls = [];
  class Wrapping extends LocalBacking {
    async loadWorker() {
      const { worker, exports } = await super.loadWorker();
      const translate = (batch) => (calls.push(batch.texts[0].text), exports.translate(batch));
      return { worker, exports: { ...exports, translate } };
    }

    findModels(from, to) {
      return super.findModels(from.slice(0, 2), to);
    }
  }
  const backing = new Wrapping();
  const translator = new bergamot.LatencyOptimisedTranslator({}, backing);
  const [pair, { exports }] = [{ from: "en", to: "pt" }, await translator.worker];
  await exports.loadTranslationModel(pair, await backing.getTranslationModel(pair));
  assert.equal(backing.getTranslationModel(pair), backing.buffers.get(JSON.stringify(pair)));
  assert.equal((await translator.translate(request("Good morning.", { from: "en-GB" }))).target.text, "Bom dia.");
  assert.deepEqual([calls, backing.hexToBase64("00ff4e")], [["Good morning."], "AP9O"]);
  await translator.delete();
});

test("the synchronous classes take both forms of a model", async () => {
  let isInitialized = false;
  const module = await loadBergamot({ onRuntimeInitialized: () => (isInitialized = true) });
  const memoryOf = (path) => {
    const bytes = readFileSync(path);
    const memory = new module.AlignedMemory(bytes.length, 64);
    memory.getByteArrayView().set(bytes);
    return memory;
  };
  const load = (from, to, languages, shortlist) => {
    const [files, vocabularies] = [modelFiles(from, to), new module.AlignedMemoryList()];
    const vocabulary = memoryOf(files.vocabulary);
    vocabularies.push_back(vocabulary);
    if (languages.length) vocabularies.push_back(vocabulary);
    vocabulary.delete();
    const config = "beam-size: 1\ngemm-precision: int8shiftAlphaAll\nalignment: soft\n";
    const model = new module.TranslationModel(
      ...languages,
      config,
      memoryOf(files.weights),
      shortlist,
      vocabularies,
      null,
    );
    vocabularies.delete();
    return model;
  };
  const [out, back] = [load("en", "pt", ["en", "pt"], null), load("pt", "en", [], new module.AlignedMemory(0, 64))];
  const service = new module.BlockingService({ cacheSize: 0 });
  const [texts, options] = [new module.VectorString(), new module.VectorResponseOptions()];
  for (const [text, html] of [
    ["The <b>red</b> car.", true],
    ["It is fast. Good morning.", false],
  ]) {
    texts.push_back(text);
    options.push_back({ qualityScores: false, alignment: true, html });
  }
  const responses = service.translate(out, texts, options);
  assert.deepEqual(
    [isInitialized, responses.size(), responses.get(0).getTranslatedText()],
    [true, 2, "O carro <b>vermelho</b>."],
  );
  assert.deepEqual(
    [responses.get(1).getTranslatedText(), responses.get(1).getTranslatedSentence(1)],
    ["É rápido. Bom dia.", { begin: 12, end: 20 }],
  );
  assert.equal(
    service.translateViaPivoting(out, back, texts, options).get(0).getTranslatedText(),
    "The <b>red</b> car.",
  );
  for (const object of [responses, out, back]) object.delete();
  assert.throws(() => service.translate(out, texts, options), /was deleted/);
});
