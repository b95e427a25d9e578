// Divides a call's texts among several workers, and joins what comes back. The result is the same as from one.

import type { AnnotatedText, Range, TranslateOptions, Translation } from "./types.js";

/** Less than this does not fill a batch. */
const LEAST_SHARE = 2000;

/** A text, or some lines of the text with this index. */
export interface Part {
  index: number;
  text: string;
}

/** Shares of about equal size, in order. Only plain text is cut, and only where no sentence or block can go on. */
export function divide(
  texts: readonly string[],
  workers: number,
  options: TranslateOptions,
  isWrapped: boolean,
): Part[][] {
  const total = texts.reduce((sum, text) => sum + text.length, 0);
  const size = Math.max(total / workers, LEAST_SHARE);
  const shares: Part[][] = [[]];
  let filled = 0;
  const add = (index: number, text: string) => {
    if (filled + text.length / 2 > shares.length * size && shares.at(-1)!.length > 0) shares.push([]);
    shares.at(-1)!.push({ index, text });
    filled += text.length;
  };
  texts.forEach((text, index) => {
    const mayCut = workers > 1 && linesAreApart(text, options, isWrapped);
    for (let room; mayCut && (room = Math.ceil(size - (filled % size))) < text.length - LEAST_SHARE / 2;) {
      const cut = text.indexOf("\n", room) + 1;
      if (cut === 0 || cut === text.length) break;
      add(index, text.slice(0, cut));
      text = text.slice(cut);
    }
    add(index, text);
  });
  return shares;
}

/** Fenced code runs over several lines, and parts may differ in their number of alternatives. */
function linesAreApart(
  text: string,
  { format = "text", split, raw, alternatives }: TranslateOptions,
  isWrapped: boolean,
): boolean {
  if (format !== "text" || alternatives || (split ? split === "wrapped" : isWrapped)) return false;
  return raw || split === "sentence" || !/```|~~~/.test(text);
}

/** Adds `next`, the translation of the lines that follow, to `whole`. */
export function join(whole: Translation, next: Translation): void {
  const [inSource, inTarget] = [whole.source.text.length, whole.target.text.length];
  for (const repair of next.repairs) {
    repair.sentence += whole.source.sentences.length;
    shift(repair.range, inSource);
  }
  for (const link of next.wordLinks.flat()) {
    shift(link.source, inSource);
    shift(link.target, inTarget);
  }
  for (const word of next.quality.flatMap((sentence) => sentence.words)) shift(word.range, inTarget);
  append(whole.source, next.source);
  append(whole.target, next.target);
  whole.text = whole.target.text;
  whole.repairs = whole.repairs.concat(next.repairs);
  whole.wordLinks = whole.wordLinks.concat(next.wordLinks);
  whole.quality = whole.quality.concat(next.quality);
  whole.alignments = whole.alignments.concat(next.alignments);
}

function append(whole: AnnotatedText, next: AnnotatedText): void {
  for (const { range, tokens } of next.sentences) [range, ...tokens].forEach((one) => shift(one, whole.text.length));
  whole.text += next.text;
  whole.sentences = whole.sentences.concat(next.sentences);
}

function shift(range: Range, distance: number): void {
  range[0] += distance;
  range[1] += distance;
}
