import { type Downloads, withDownloads } from "./downloads.js";
import { NeroliError } from "./error.js";
import { Pool } from "./pool.js";
import { findModels } from "./registry.js";
import { Translator } from "./translator.js";
import type { FileSource, LoadOptions, ModelFiles, ModelsByLanguage } from "./types.js";
import { isRemote, upload } from "./upload.js";
import type { Loaded } from "./worker.js";

const ROLES = ["weights", "vocabulary", "shortlist", "qualityModel"] as const;

/** Worker threads, which hold any number of models and batch the sentences of all their calls. */
export class Engine {
  #pool: Pool;
  /** Loads from a registry take turns, so that a model which two of them need is fetched once. */
  #loading = new Map<string, Promise<unknown>>();

  constructor(
    options: {
      /** How many sentences each worker remembers: 4,096 by default, and 0 for none. */
      cacheSize?: number;
      /** 1 by default. Each has its own copy of every model. */
      workers?: number;
      /** With `false`, the plain module is used even where the faster one could be. */
      relaxedSimd?: boolean;
    } = {},
  ) {
    const { workers = 1, cacheSize, relaxedSimd } = options;
    this.#pool = new Pool(workers, { cacheSize, relaxedSimd });
  }

  /** Loads and checks a model, or finds the one or two for a pair of languages. */
  async load(
    files: ModelFiles | ModelsByLanguage,
    { signal, onProgress, timeout }: LoadOptions = {},
  ): Promise<Translator> {
    let bytes = 0;
    const options = { signal, timeout, onProgress: (more: number) => onProgress?.((bytes += more)) };
    if ("registry" in files) return withDownloads(options, (downloads) => this.#loadPair(files, downloads, options));
    const parts = await listParts(files);
    const model = await withDownloads(options, (downloads) => this.#loadModel(files, parts, downloads, options));
    return new Translator(this.#pool, [model], files.from, files.to);
  }

  /** The size of the modules' memory. It never shrinks, but what a freed model held is used again. */
  async memoryBytes(): Promise<number> {
    return (await this.#pool.callAll("memoryBytes", [])).reduce((sum, own) => sum + own);
  }

  /** Ends the workers, and rejects the calls that are unfinished. */
  close(): void {
    this.#pool.close("the engine was closed");
  }

  async #loadPair(pair: ModelsByLanguage, downloads: Downloads, options: LoadOptions): Promise<Translator> {
    const models: Loaded[] = [];
    try {
      for (const files of await findModels(pair, downloads)) {
        const name = JSON.stringify(files);
        const load = async () => {
          const shared = await this.#pool.callAll("share", [name]);
          return shared[0] ?? this.#loadModel(files, await listParts(files), downloads, options, name);
        };
        const loaded = (this.#loading.get(name) ?? Promise.resolve()).then(load, load);
        this.#loading.set(name, loaded);
        models.push(await loaded);
      }
      return new Translator(this.#pool, models, pair.from, pair.to);
    } catch (error) {
      models.forEach((model) => this.#pool.release(model.id));
      throw error;
    }
  }

  async #loadModel(
    { config, from, to }: ModelFiles,
    parts: Parts,
    downloads: Downloads,
    options: LoadOptions,
    name?: string,
  ): Promise<Loaded> {
    const files: [string, number][] = [];
    try {
      for (const [role, source] of parts)
        files.push([role, await upload(this.#pool, role, source, downloads, options)]);
      const yaml = typeof config === "object" ? JSON.stringify(config) : config;
      return (await this.#pool.callAll("load", [files, { yaml, from, to, name }], { signal: options.signal }))[0];
    } finally {
      files.forEach(([, file]) => this.#pool.release(file));
    }
  }
}

type Parts = [role: string, source: FileSource][];

/** Where there is a download, the files may be needed twice, and a stream can be read only once. */
async function listParts(files: ModelFiles): Promise<Parts> {
  if (!files.weights)
    throw new NeroliError("give a model's `weights` and `vocabulary`, or `from`, `to` and `registry`");
  const parts: Parts = ROLES.flatMap((role) =>
    ([files[role] ?? []].flat() as FileSource[]).map((source): Parts[0] => [role, source]),
  );
  if (globalThis.caches && parts.some(([, source]) => isRemote(source))) {
    for (const part of parts) if (part[1] instanceof ReadableStream) part[1] = await new Response(part[1]).blob();
  }
  return parts;
}
