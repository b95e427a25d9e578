import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as bergamot from "../dist/index.js";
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
