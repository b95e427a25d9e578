// Bergamot's synchronous classes. They translate on the caller's thread, which should be a worker.

import { NeroliError } from "../error.js";
import { toTranslation } from "../response.js";
import type { Range } from "../types.js";
import { type Job, type Models, Options, Parts, Service } from "../wasm/neroli.js";
import { withScores } from "./scores.js";
import {
  type AlignedMemory,
  type AlignedMemoryList,
  loadedMemory,
  Vector,
  type VectorResponseOptions,
  type VectorString,
} from "./vectors.js";

type Files = [
  config: string,
  weights: AlignedMemory,
  shortlist: AlignedMemory | null,
  vocabularies: AlignedMemoryList,
  qualityModel?: AlignedMemory | null,
];

export class TranslationModel {
  #models?: Models;

  /** Mozilla's form has the two languages first. */
  constructor(...given: Files | [from: string, to: string, ...Files]) {
    const [from, to] = (typeof given[1] === "string" ? given.splice(0, 2) : []) as string[];
    const [config, weights, shortlist, vocabularies, qualityModel] = given as Files;
    const parts = new Parts();
    parts.add("weights", weights.take());
    for (const vocabulary of vocabularies) parts.add("vocabulary", vocabulary.copy().take());
    if (shortlist) parts.add("shortlist", shortlist.take());
    if (qualityModel) parts.add("qualityModel", qualityModel.take());
    this.#models = parts.load(config, from, to);
  }

  /** @internal */
  get models(): Models {
    if (!this.#models) throw new NeroliError("this TranslationModel was deleted; make another");
    return this.#models;
  }

  delete(): void {
    this.#models?.free();
    this.#models = undefined;
  }
}

/** Half-open, in UTF-8 bytes. */
export interface ByteRange {
  begin: number;
  end: number;
}

type Side = { text: string; sentences: { range: Range }[] };

export class Response {
  #source: Side;
  #target: Side;

  /** @internal */
  constructor(json: string, hasScores: boolean) {
    [{ source: this.#source, target: this.#target }] = JSON.parse(json);
    if (hasScores) this.#target.text = withScores(toTranslation(json));
  }

  /** The number of sentences. */
  size(): number {
    return this.#source.sentences.length;
  }

  getOriginalText(): string {
    return this.#source.text;
  }

  getTranslatedText(): string {
    return this.#target.text;
  }

  getSourceSentence(index: number): ByteRange {
    const [begin, end] = this.#source.sentences[index].range;
    return { begin, end };
  }

  /** The range does not count the markup of quality scores. */
  getTranslatedSentence(index: number): ByteRange {
    const [begin, end] = this.#target.sentences[index].range;
    return { begin, end };
  }

  delete(): void {}
}

export class VectorResponse extends Vector<Response> {}

export class BlockingService {
  #service?: Service;

  constructor({ cacheSize = 0 }: { cacheSize?: number } = {}) {
    loadedMemory();
    this.#service = new Service(cacheSize);
  }

  translate(model: TranslationModel, texts: VectorString, options: VectorResponseOptions): VectorResponse {
    return this.#run(model.models, texts, options);
  }

  translateViaPivoting(
    first: TranslationModel,
    second: TranslationModel,
    texts: VectorString,
    options: VectorResponseOptions,
  ): VectorResponse {
    const route = first.models.pivot(second.models);
    try {
      return this.#run(route, texts, options);
    } finally {
      route.free();
    }
  }

  delete(): void {
    this.#service?.free();
    this.#service = undefined;
  }

  #run(route: Models, texts: VectorString, options: VectorResponseOptions): VectorResponse {
    const service = this.#service;
    if (!service) throw new NeroliError("this BlockingService was deleted; make another");
    if (options.size() < texts.size()) throw new NeroliError(`give options for each of the ${texts.size()} texts`);
    const jobs = [...texts].map((text, index): [Job, boolean] => {
      const { html, qualityScores } = options.get(index);
      const hasScores = !!(html && qualityScores);
      return [
        service.submit(route, [text], new Options(html ? "html" : "text", "normal", false, false, hasScores)),
        hasScores,
      ];
    });
    while (service.work());
    const responses = new VectorResponse();
    for (const [job, hasScores] of jobs) responses.push_back(new Response(job.results()[0], hasScores));
    return responses;
  }
}
