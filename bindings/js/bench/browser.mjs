// As bench.mjs, in a browser, where the seconds are those of the clock.
// usage: [PLAIN=1] [WORKERS=N] [PEER=DIR] node browser.mjs chromium|firefox MODEL_DIR < in > out
// With PEER, the `worker` folder of Bergamot's npm package, that is measured in place of Neroli.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { launch, serveFiles } from "../test/browsers.mjs";

const [name, folder] = process.argv.slice(2);
const { PLAIN, WORKERS, PEER } = process.env;
/** @param {string} start */
const find = (start) => readdirSync(folder).flatMap((file) => (file.startsWith(start) ? [`/model/${file}`] : []))[0];
const [from, to] = /model\.(..)(..)\./.exec(find("model"))?.slice(1) ?? [];
const files = { weights: find("model"), vocabulary: find("vocab"), shortlist: find("lex"), from, to };
const job = { files, text: await readAll(process.stdin), relaxedSimd: !PLAIN, workers: Number(WORKERS ?? 1) };

const server = await serveFiles((path) => {
  if (path === "/blank.html") return Buffer.from("<!doctype html>");
  if (path.startsWith("/model/")) return join(folder, path.slice("/model/".length));
  return path.startsWith("/peer/")
    ? join(PEER ?? "", path.slice("/peer/".length))
    : join(import.meta.dirname, "..", path);
});
const browser = await launch(name);
try {
  const page = await browser.newPage();
  await page.goto(`${server.url}/blank.html`);
  // A browser is busy for a while after it starts.
  await new Promise((resume) => setTimeout(resume, 5000));
  const [kernel, text, seconds] = await page.evaluate(PEER ? runPeer : runNeroli, job, "/dist/index.js");
  process.stdout.write(text);
  console.error(kernel, seconds.toFixed(3));
} finally {
  await browser.close();
  server.close();
}

/** @typedef {Promise<[kernel: string, text: string, seconds: number]>} Measured */

/** @type {(given: typeof job, library: string) => Measured} */
async function runNeroli({ files, text, relaxedSimd, workers }, library) {
  const { Engine } = await import(library);
  const translator = await new Engine({ cacheSize: 0, relaxedSimd, workers }).load(files);
  await translator.translate("Hello world.");
  const start = performance.now();
  const translation = await translator.translate(text, { split: "sentence" });
  return [translator.kernel, translation.text, (performance.now() - start) / 1000];
}

/** @type {(given: typeof job) => Measured} */
function runPeer(given) {
  return new Promise((resolve, reject) => {
    const worker = new Worker("/bench/peer.js");
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.postMessage(given);
  });
}
