// An engine in the shape of Bergamot's worker, which subclasses of the backing wrap and call.

import { Engine } from "../engine.js";
import { NeroliError } from "../error.js";
import type { Translator } from "../translator.js";
import type { FileSource } from "../types.js";
import { withScores } from "./scores.js";
import type { LanguagePair, TranslationWorker } from "./types.js";

export const keyOf = ({ from, to }: LanguagePair): string => JSON.stringify({ from, to });

export function startTranslationWorker(cacheSize: number): TranslationWorker {
  const engine = new Engine({ cacheSize });
  const models = new Map<string, Translator>();
  const find = (pair: LanguagePair) => {
    const model = models.get(keyOf(pair));
    if (!model) throw new NeroliError(`the model from '${pair.from}' to '${pair.to}' is not loaded`);
    return model;
  };
  const exports: TranslationWorker["exports"] = {
    hasTranslationModel: async (pair) => models.has(keyOf(pair)),

    async loadTranslationModel({ from, to }, { model, vocabs, shortlist, qualityModel, config }) {
      const optional = { shortlist: shortlist ?? undefined, qualityModel: qualityModel ?? undefined };
      const vocabulary = vocabs as [FileSource, FileSource];
      const loaded = await engine.load({
        weights: model,
        vocabulary,
        ...optional,
        config: config ?? undefined,
        from,
        to,
      });
      models.get(keyOf({ from, to }))?.free();
      models.set(keyOf({ from, to }), loaded);
    },

    async freeTranslationModel(pair) {
      models.get(keyOf(pair))?.free();
      models.delete(keyOf(pair));
    },

    async translate({ models: pairs, texts }, { signal } = {}) {
      const [first, second] = pairs.map(find);
      const translator = second ? first.pivot(second) : first;
      const calls = texts.map(async ({ text, html, qualityScores }) => {
        const [format, quality] = html ? (["html", qualityScores] as const) : [];
        const translation = await translator.translate(text, { format, quality, signal });
        return { target: { text: quality ? withScores(translation) : translation.text } };
      });
      return Promise.all(calls);
    },
  };
  return { worker: { terminate: () => engine.close() }, exports };
}
