import { NeroliError } from "./error.js";
import type { Pool } from "./pool.js";
import { toTranslation } from "./response.js";
import { flatten, type Segment, unflatten } from "./segments.js";
import { divide, join } from "./shares.js";
import type { TranslateOptions, Translation } from "./types.js";
import type { Loaded } from "./worker.js";

const lengthOf = (texts: string[]) => texts.reduce((sum, text) => sum + text.length, 0);

/** A loaded model, or two that pivot. */
export class Translator {
  #pool: Pool;
  #models: Loaded[];
  readonly from?: string;
  readonly to?: string;

  /** @internal */
  constructor(pool: Pool, models: Loaded[], from?: string, to?: string) {
    this.#pool = pool;
    this.#models = models;
    this.from = from;
    this.to = to;
  }

  /** The instructions that it runs on, such as `simd128` or `relaxed-pairs`. All give the same text. */
  get kernel(): string {
    return this.#models[0].kernel;
  }

  /** @internal */
  get workers(): number {
    return this.#pool.size;
  }

  translate(text: string, options?: TranslateOptions): Promise<Translation>;
  translate(texts: readonly string[], options?: TranslateOptions): Promise<Translation[]>;
  async translate(text: string | readonly string[], { signal, onProgress, ...options }: TranslateOptions = {}) {
    const texts = [text].flat();
    if (texts.some((one) => typeof one !== "string")) throw new TypeError("give a string or an array of strings");
    const shares = divide(texts, this.#pool.size, options, this.#models[0].isWrapped);
    const fractions = shares.map(() => 0);
    const calls = shares.map(async (parts, share) => {
      const report = (fraction: number) => {
        fractions[share] = fraction;
        onProgress?.(fractions.reduce((sum, own) => sum + own) / shares.length);
      };
      const input = parts.map((part) => part.text);
      const results = await this.#call(input, false, { ...options, signal, onProgress: onProgress && report });
      fractions[share] = 1;
      return results.map(toTranslation);
    });
    const [results, translations] = [(await Promise.all(calls)).flat(), [] as Translation[]];
    shares.flat().forEach(({ index }, part) => {
      if (translations[index]) join(translations[index], results[part]);
      else translations[index] = results[part];
    });
    onProgress?.(1);
    return typeof text === "string" ? translations[0] : translations;
  }

  /** @internal */
  async translateSegments(segments: Segment[], options: TranslateOptions): Promise<Segment[]> {
    return unflatten(await this.#call(flatten(segments), true, options));
  }

  /** Translates with this model, and its output with `second`. */
  pivot(second: Translator): Translator {
    if (second.#pool !== this.#pool || this.#models.length + second.#models.length > 2) {
      throw new NeroliError("a pivot takes two single models of one Engine");
    }
    return new Translator(this.#pool, [...this.#models, ...second.#models], this.from, second.to);
  }

  /** Frees its models, for every pivot that was made with it, once the calls in progress are done. */
  free(): void {
    this.#models.forEach((model) => this.#pool.release(model.id));
  }

  #call(input: string[], isSegments: boolean, { signal, onProgress, ...options }: TranslateOptions): Promise<string[]> {
    const [route, manner] = [this.#models.map((model) => model.id), { isSegments, reports: !!onProgress }];
    return this.#pool.callOne("translate", [route, input, options, manner], lengthOf(input), { signal, onProgress });
  }
}
