import { Engine, type Translator } from "../engine.js";
import type { FileSource, Translation } from "../types.js";
import type { TranslatorBacking } from "./backing.js";
import type { LanguagePair, TranslationRequest } from "./types.js";

/** An engine, and the models that a backing has given it. */
export class Lane {
  #backing: TranslatorBacking;
  #engine: Engine;
  #models = new Map<string, Promise<Translator>>();

  constructor(backing: TranslatorBacking) {
    this.#backing = backing;
    this.#engine = new Engine({ cacheSize: backing.options?.cacheSize ?? 0 });
  }

  async translate(request: TranslationRequest, signal?: AbortSignal): Promise<string> {
    const legs = await this.#backing.getModels({ from: request.from, to: request.to });
    const [first, second] = await Promise.all(legs.map((leg) => this.#load(leg)));
    const [format, quality] = request.html ? (["html", request.qualityScores] as const) : [];
    const translation = await (second ? first.pivot(second) : first).translate(request.text, {
      format,
      quality,
      signal,
    });
    return quality ? withScores(translation) : translation.text;
  }

  close(): void {
    this.#engine.close();
  }

  #load({ from, to }: LanguagePair): Promise<Translator> {
    const key = JSON.stringify([from, to]);
    const load = async () => {
      const { model, vocabs, shortlist, qualityModel, config } = await this.#backing.loadTranslationModel({ from, to });
      const optional = { shortlist: shortlist ?? undefined, qualityModel: qualityModel ?? undefined };
      const vocabulary = vocabs as [FileSource, FileSource];
      return this.#engine.load({ weights: model, vocabulary, ...optional, config: config ?? undefined, from, to });
    };
    if (!this.#models.has(key)) {
      this.#models.set(key, load());
      this.#models.get(key)!.catch(() => this.#models.delete(key));
    }
    return this.#models.get(key)!;
  }
}

/** Wraps each word in Bergamot's `font` tags, except where no element may go. */
function withScores({ text, quality }: Translation): string {
  const markup = /<(title|option)\b.*?<\/\1>|<!--.*?-->|<(?:"[^"]*"|'[^']*'|[^"'>])*>/gis;
  const isMarkup = new Uint8Array(text.length);
  for (const match of text.matchAll(markup)) isMarkup.fill(1, match.index, match.index + match[0].length);
  const font = (kind: string, index: number, score: number) =>
    `<font x-bergamot-${kind}-index="${index}" x-bergamot-${kind}-score="${score}">`;
  let [html, at] = ["", 0];
  quality.forEach((sentence, number) => {
    sentence.words.forEach(({ range: [start, end], score }, index) => {
      if (start < at || isMarkup.subarray(start, end).includes(1)) return;
      const opening = font("sentence", number, sentence.score) + font("word", index, score);
      html += `${text.slice(at, start)}${opening}${text.slice(start, end)}</font></font>`;
      at = end;
    });
  });
  return html + text.slice(at);
}
