// The worker: it owns the WebAssembly module, and works in short turns so that new calls are heard.

import { Incoming } from "./incoming.js";
import { loadModule } from "./module.js";
import { parentPort, soon } from "./platform.js";
import type { TranslateOptions } from "./types.js";
import { type Job, Models, Options, Parts, type SegmentJob, Service } from "./wasm/neroli.js";

const TURN_MS = 10;
const PROGRESS_MS = 100;

interface Running {
  job: Job | SegmentJob;
  /** When progress is next due, or infinity. */
  reportAt: number;
  settle(outcome: () => string[]): void;
}

const port = parentPort<Call, Reply>();

let settings: Settings = {};
let memory: WebAssembly.Memory;
let service: Service;
let isWorking = false;
// Each thing goes by the id of the call that made it.
const files = new Map<number, Incoming>();
const models = new Map<number, Models>();
/** What the models from a registry are known by. */
const names = new Map<number, string>();
const running = new Map<number, Running>();

function find<T>(things: Map<number, T>, id: number): T {
  const thing = things.get(id);
  if (!thing) throw new Error("this translator was freed; load its model again");
  return thing;
}

function keep(id: number, model: Models, name?: string): Loaded {
  models.set(id, model);
  if (name) names.set(id, name);
  return { id, kernel: model.kernel(), isWrapped: model.isWrapped() };
}

const operations = {
  memoryBytes: (): number => memory.buffer.byteLength,

  open(id: number, expectedSize?: number): number {
    files.set(id, new Incoming(memory, expectedSize));
    return id;
  },

  write: (_: number, file: number, chunk: Uint8Array): void => find(files, file).write(chunk),

  hash: (_: number, file: number): Promise<string> => find(files, file).hash(),

  load(id: number, roles: [string, number][], { yaml, from, to, name }: Description): Loaded {
    const parts = new Parts();
    roles.forEach(([role, file]) => parts.add(role, find(files, file).take()));
    return keep(id, parts.load(yaml, from, to), name);
  },

  /** Another hold on the model with this name, if it is loaded. */
  share(id: number, name: string): Loaded | undefined {
    const [other] = [...names].find(([, own]) => own === name) ?? [];
    return other === undefined ? undefined : keep(id, find(models, other).share(), name);
  },

  /** `input` is texts, which come back as JSON, or flattened segments. */
  translate(id: number, route: number[], input: string[], options: TranslateOptions, how: Manner) {
    const legs = route.map((model) => find(models, model));
    const converted = toOptions(options);
    const pivot = legs[1] && legs[0].pivot(legs[1]);
    const job = service[how.isSegments ? "submitSegments" : "submit"](pivot ?? legs[0], input, converted);
    pivot?.free();
    if (!isWorking) soon(work);
    isWorking = true;
    return new Promise<() => string[]>((settle) => {
      running.set(id, { job, reportAt: how.reports ? 0 : Infinity, settle });
    }).then((outcome) => outcome());
  },

  release(_: number, id: number): void {
    (files.get(id) ?? models.get(id) ?? running.get(id)?.job)?.free();
    [files, models, names, running].forEach((things) => things.delete(id));
  },
};

export type Operations = typeof operations;
export type Settings = { cacheSize?: number; relaxedSimd?: boolean };
export type Description = { yaml?: string; from?: string; to?: string; name?: string };
export type Loaded = { id: number; kernel: string; isWrapped: boolean };
export type Manner = { isSegments: boolean; reports: boolean };
/** The first message has the settings. */
export type Call = { id: number; name: keyof Operations; args: unknown[] } | Settings;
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
      call.settle(() => call.job.results());
    } else if (end > call.reportAt) {
      call.reportAt = end + PROGRESS_MS;
      port.send({ id, progress: call.job.progress() });
    }
  }
  if (isWorking) soon(work);
}

port.listen(async (message) => {
  if (!("id" in message)) {
    settings = message;
    // A failure is reported by the next call, which tries again.
    return void loadModule(settings.relaxedSimd).catch(() => {});
  }
  const { id, name, args } = message;
  try {
    memory = await loadModule(settings.relaxedSimd);
    service ??= new Service(settings.cacheSize);
    port.send({ id, value: await (operations[name] as (...all: unknown[]) => unknown)(id, ...args) });
  } catch (error) {
    const fatal = error instanceof WebAssembly.RuntimeError;
    port.send({ id, error: error instanceof Error ? error.message : String(error), fatal });
  }
});
