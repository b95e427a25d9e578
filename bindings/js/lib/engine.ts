import { Channel } from "./channel.js";
import { NeroliError } from "./error.js";
import type { FileSource, LoadOptions, ModelFiles, TranslateOptions, Translation } from "./types.js";
import { upload } from "./upload.js";

/** One worker thread, which holds any number of models and batches the sentences of all its calls. */
export class Engine {
  #channel = new Channel();

  /** `cacheSize` is how many sentences are remembered: 4,096 by default, and 0 for none. */
  constructor(options: { cacheSize?: number } = {}) {
    // A failure to start closes the channel, and so is reported by the next call.
    this.#channel.call("start", [options.cacheSize]).catch(() => {});
  }

  /** Loads and checks a model. */
  async load(files: ModelFiles, { signal, onProgress }: LoadOptions = {}): Promise<Translator> {
    const { config, from, to } = files;
    const parts: [string, number][] = [];
    let bytes = 0;
    const each = { signal, onProgress: (more: number) => onProgress?.((bytes += more)) };
    try {
      for (const role of ["weights", "vocabulary", "shortlist", "qualityModel"] as const) {
        for (const source of [files[role] ?? []].flat() as FileSource[]) {
          parts.push([role, await upload(this.#channel, role, source, each)]);
        }
      }
      const yaml = typeof config === "object" ? JSON.stringify(config) : config;
      const model = await this.#channel.call("load", [parts, yaml, from, to], { signal });
      return new Translator(this.#channel, [model], from, to);
    } finally {
      parts.forEach(([, file]) => this.#channel.release(file));
    }
  }

  /** The size of the module's memory. It never shrinks, but what a freed model held is used again. */
  memoryBytes(): Promise<number> {
    return this.#channel.call("memoryBytes", []);
  }

  /** Ends the worker, and rejects the calls that are unfinished. */
  close(): void {
    this.#channel.close("the engine was closed");
  }
}

/** A loaded model, or two that pivot. */
export class Translator {
  #channel: Channel;
  #models: number[];
  readonly from?: string;
  readonly to?: string;

  /** @internal */
  constructor(channel: Channel, models: number[], from?: string, to?: string) {
    this.#channel = channel;
    this.#models = models;
    this.from = from;
    this.to = to;
  }

  translate(text: string, options?: TranslateOptions): Promise<Translation>;
  translate(texts: readonly string[], options?: TranslateOptions): Promise<Translation[]>;
  async translate(text: string | readonly string[], { signal, onProgress, ...options }: TranslateOptions = {}) {
    const texts = [text].flat();
    if (texts.some((one) => typeof one !== "string")) throw new TypeError("give a string or an array of strings");
    const call = this.#channel.call("translate", [this.#models, texts, options, !!onProgress], { signal, onProgress });
    const translations = await call;
    onProgress?.(1);
    return typeof text === "string" ? translations[0] : translations;
  }

  /** Translates with this model, and its output with `second`. */
  pivot(second: Translator): Translator {
    if (second.#channel !== this.#channel || this.#models.length + second.#models.length > 2) {
      throw new NeroliError("a pivot takes two single models of one Engine");
    }
    return new Translator(this.#channel, [...this.#models, ...second.#models], this.from, second.to);
  }

  /** Frees its models, for every translator that shares them, once the calls in progress are done. */
  free(): void {
    this.#models.forEach((model) => this.#channel.release(model));
  }
}
