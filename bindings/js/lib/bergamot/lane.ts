import type { TranslatorBacking } from "./backing.js";
import type { LanguagePair, TranslationRequest, TranslationWorker } from "./types.js";
import { keyOf } from "./worker.js";

/** A backing's worker, which is given the backing's models as they are needed. */
export class Lane {
  #backing: TranslatorBacking;
  #worker?: Promise<TranslationWorker>;
  #loading = new Map<string, Promise<void>>();

  constructor(backing: TranslatorBacking) {
    this.#backing = backing;
  }

  /** Started on first use, and again after a failure. */
  get worker(): Promise<TranslationWorker> {
    return (this.#worker ??= Promise.resolve(this.#backing.loadWorker()).catch((error) => {
      this.#worker = undefined;
      throw error;
    }));
  }

  async translate({ from, to, text, html, qualityScores }: TranslationRequest, signal?: AbortSignal): Promise<string> {
    const [{ exports }, legs] = await Promise.all([this.worker, this.#backing.getModels({ from, to })]);
    const models = legs.map(({ from, to }) => ({ from, to }));
    await Promise.all(models.map((pair) => this.#load(exports, pair)));
    const [response] = await exports.translate({ models, texts: [{ text, html, qualityScores }] }, { signal });
    return response.target.text;
  }

  close(): void {
    this.#worker?.then(
      ({ worker }) => worker.terminate(),
      () => {},
    );
  }

  #load(exports: TranslationWorker["exports"], pair: LanguagePair): Promise<void> {
    const load = async () => {
      if (await exports.hasTranslationModel(pair)) return;
      const buffers = await this.#backing.getTranslationModel(pair);
      // Files that do not load are fetched anew next time.
      await exports.loadTranslationModel(pair, buffers).catch((error) => {
        this.#backing.buffers.delete(keyOf(pair));
        throw error;
      });
    };
    const key = keyOf(pair);
    if (!this.#loading.has(key))
      this.#loading.set(
        key,
        load().finally(() => this.#loading.delete(key)),
      );
    return this.#loading.get(key)!;
  }
}
