// Translates one sentence a line, and prints on stderr the CPU seconds that it took, the worker's included.
// usage: [PLAIN=1] [WORKERS=N] node bench.mjs MODEL_DIR < in > out
// PLAIN leaves out relaxed SIMD. With WORKERS, the seconds are those of the clock.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Engine } from "./dist/index.js";

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("usage: node bench.mjs MODEL_DIR < in > out");
  process.exit(2);
}
/** @param {RegExp} pattern */
const find = (pattern) => readdirSync(folder).flatMap((name) => (pattern.test(name) ? [join(folder, name)] : []));
const [from, to] = /model\.(..)(..)\./.exec(find(/^model/).join())?.slice(1) ?? [];

const { PLAIN, WORKERS } = process.env;
const translator = await new Engine({ cacheSize: 0, relaxedSimd: !PLAIN, workers: Number(WORKERS ?? 1) }).load({
  weights: find(/^model.*\.bin$/),
  vocabulary: find(/^vocab.*\.spm$/)[0],
  shortlist: find(/^lex.*\.bin$/)[0],
  config: find(/^config.*\.yml$/).map((path) => readFileSync(path, "utf8"))[0],
  from,
  to,
});
const input = readFileSync(0, "utf8");
await translator.translate("Hello world.");
const [start, clock] = [process.cpuUsage(), performance.now()];
const { text } = await translator.translate(input, { split: "sentence" });
const { user, system } = process.cpuUsage(start);
process.stdout.write(text);
console.error(translator.kernel, (WORKERS ? (performance.now() - clock) / 1e3 : (user + system) / 1e6).toFixed(3));
