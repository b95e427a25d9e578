// The worker: it owns the WebAssembly module, and works in short turns so that new calls are heard.

import { Incoming } from "./incoming.js";
import { openLocal, parentPort, soon } from "./platform.js";
import { toTranslation } from "./response.js";
import type { TranslateOptions, Translation } from "./types.js";
import init, { type Job, Models, Options, Parts, Service } from "./wasm/neroli.js";

const TURN_MS = 10;
const PROGRESS_MS = 100;

interface Running {
  job: Job;
  /** When progress is next due, or infinity. */
  reportAt: number;
  settle(outcome: () => Translation[]): void;
}

const port = parentPort<Call, Reply>();
const moduleUrl = new URL("./wasm/neroli_bg.wasm", import.meta.url);
const ready = openLocal(moduleUrl).then((file) => init({ module_or_path: file?.arrayBuffer() ?? moduleUrl }));

let memory: WebAssembly.Memory;
let service: Service;
let isWorking = false;
// Each thing goes by the id of the call that made it.
const files = new Map<number, Incoming>();
const models = new Map<number, Models>();
const running = new Map<number, Running>();

function find<T>(things: Map<number, T>, id: number): T {
  const thing = things.get(id);
  if (!thing) throw new Error("this translator was freed; load its model again");
  return thing;
}

const operations = {
  start(_: number, cacheSize?: number): void {
    service = new Service(cacheSize);
  },

  memoryBytes: (): number => memory.buffer.byteLength,

  open(id: number, expectedSize?: number): number {
    files.set(id, new Incoming(memory, expectedSize));
    return id;
  },

  write: (_: number, file: number, chunk: Uint8Array): void => find(files, file).write(chunk),

  hash: (_: number, file: number): Promise<string> => find(files, file).hash(),

  load(id: number, roles: [string, number][], yaml?: string, from?: string, to?: string): number {
    const parts = new Parts();
    roles.forEach(([role, file]) => parts.add(role, find(files, file).take()));
    models.set(id, parts.load(yaml, from, to));
    return id;
  },

  translate(id: number, route: number[], texts: string[], options: TranslateOptions, reports: boolean) {
    const legs = route.map((model) => find(models, model));
    const converted = toOptions(options);
    const pivot = legs[1] && legs[0].pivot(legs[1]);
    const job = service.submit(pivot ?? legs[0], texts, converted);
    pivot?.free();
    if (!isWorking) soon(work);
    isWorking = true;
    return new Promise<() => Translation[]>((settle) => {
      running.set(id, { job, reportAt: reports ? 0 : Infinity, settle });
    }).then((outcome) => outcome());
  },

  release(_: number, id: number): void {
    (files.get(id) ?? models.get(id) ?? running.get(id)?.job)?.free();
    [files, models, running].forEach((things) => things.delete(id));
  },
};

export type Operations = typeof operations;
export type Call = { id: number; name: keyof Operations; args: unknown[] };
export type Reply =
  { id: number; value: unknown } | { id: number; error: string; fatal: boolean } | { id: number; progress: number };

function toOptions(given: TranslateOptions): Options {
  const { format = "text", priority = "normal", split, glossary } = given;
  let options = new Options(format, priority, !!given.raw, !!given.alignments, !!given.quality);
  options = options.shortlist(given.shortlist ?? true);
  if (split) options = options.split(split);
  if (glossary) options = options.glossary(Object.keys(glossary), Object.values(glossary));
  return options.search(given.beamSize, given.alternatives ?? 0);
}

function work(): void {
  const end = performance.now() + TURN_MS;
  while ((isWorking = service.work()) && performance.now() < end);
  for (const [id, call] of running) {
    if (call.job.isFinished()) {
      running.delete(id);
      call.settle(() => call.job.results().map(toTranslation));
    } else if (end > call.reportAt) {
      call.reportAt = end + PROGRESS_MS;
      port.send({ id, progress: call.job.progress() });
    }
  }
  if (isWorking) soon(work);
}

port.listen(async ({ id, name, args }) => {
  try {
    ({ memory } = await ready);
    port.send({ id, value: await (operations[name] as (...all: unknown[]) => unknown)(id, ...args) });
  } catch (error) {
    const fatal = !memory || error instanceof WebAssembly.RuntimeError;
    port.send({ id, error: error instanceof Error ? error.message : String(error), fatal });
  }
});
