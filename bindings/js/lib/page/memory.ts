// Translations that are known already, so that text which comes back, or in which only numbers change, never flickers.

import type { Translator } from "../translator.js";
import { flatten, type Segment, textOf } from "../segments.js";
import type { TranslateOptions } from "../types.js";
import { goesOnFrom } from "./children.js";

const MOST_ENTRIES = 20_000;
const MOST_RECENT = 32;
/** A shorter translation may well be a text of the source language too. */
const WORDS_TO_RECOGNISE = 3;

const memories = new WeakMap<Translator, Map<string, Memory>>();

const keyOf = (segment: Segment) => flatten([segment]).join("\0");
/** Without what closes it, so that more text could follow. */
const openKeyOf = (segment: Segment) => flatten([segment]).slice(0, -1).join("\0");
const patternOf = (segment: Segment) =>
  keyOf(segment.map((piece) => (typeof piece === "string" ? piece.replace(/\d+/g, "0") : piece)));
const numbersIn = (segment: Segment) =>
  segment.flatMap((piece) => (typeof piece === "string" && piece.match(/\d+/g)) || []);

export class Memory {
  #translations = new Map<string, Segment>();
  #byPattern = new Map<string, Segment>();
  #outputs = new Set<string>();
  /** The latest sources that end in text, by their keys, each with its translation. */
  #recent: [string, Segment][] = [];

  /** All calls with the same translator and options share one. */
  static of(translator: Translator, options: TranslateOptions): Memory {
    const [known, key] = [memories.get(translator) ?? new Map<string, Memory>(), JSON.stringify(options)];
    memories.set(translator, known.set(key, known.get(key) ?? new Memory()));
    return known.get(key)!;
  }

  add(source: Segment, translation: Segment): void {
    if (this.#translations.size >= MOST_ENTRIES)
      [this.#translations, this.#byPattern, this.#outputs].forEach((all) => all.clear());
    this.#translations.set(keyOf(source), translation);
    if (String(numbersIn(source)) === String(numbersIn(translation)))
      this.#byPattern.set(patternOf(source), translation);
    if (typeof source.at(-1) === "string")
      this.#recent = [...this.#recent.slice(1 - MOST_RECENT), [openKeyOf(source), translation]];
    const output = textOf(translation).trim();
    if (output.split(" ").length >= WORDS_TO_RECOGNISE) this.#outputs.add(output);
  }

  /** A translation that the page has copied is its own translation. */
  recall(source: Segment): Segment | undefined {
    return this.#translations.get(keyOf(source)) ?? (this.#outputs.has(textOf(source).trim()) ? source : undefined);
  }

  /** The translation of its start and the rest as it is, so that text which streams in does not flip back. */
  extend(source: Segment): Segment | undefined {
    const key = openKeyOf(source);
    const starts = this.#recent.filter(([own]) => goesOnFrom(key, own) && !key.includes("\0", own.length));
    const [start, translation] = starts.sort((one, other) => other[0].length - one[0].length)[0] ?? [];
    return translation && [...translation, key.slice(start.length)];
  }

  /** An earlier translation with the numbers of `source`, to show until its own is there. */
  guess(source: Segment): Segment | undefined {
    const numbers = numbersIn(source);
    const renumber = (text: string) => text.replace(/\d+/g, () => numbers.shift()!);
    return this.#byPattern
      .get(patternOf(source))
      ?.map((piece) => (typeof piece === "string" ? renumber(piece) : piece));
  }
}
