// Turns the library's JSON, whose ranges count UTF-8 bytes, into a `Translation`.

import type { AnnotatedText, Range, Translation } from "./types.js";

type Json = Omit<Translation, "text" | "wordLinks" | "quality"> & {
  quality: (Translation["quality"][number] & { log_probabilities: number[] })[];
};

export function toTranslation(json: string): Translation {
  const [response, wordLinks]: [Json, Translation["wordLinks"]] = JSON.parse(json);
  const { source, target, alignments, repairs, alternatives = [] } = response;
  const [inSource, inTarget] = [reindex(source), reindex(target)];
  alternatives.forEach((alternative) => reindex(alternative.target));
  repairs.forEach((repair) => inSource(repair.range));
  for (const link of wordLinks.flat()) {
    inSource(link.source);
    inTarget(link.target);
  }
  const quality = response.quality.map(({ score, words, log_probabilities }) => {
    words.forEach((word) => inTarget(word.range));
    return { score, words, logProbabilities: log_probabilities };
  });
  return { text: target.text, source, target, alignments, wordLinks, quality, repairs, alternatives };
}

/** Converts the ranges of `annotated` in place, and returns what does the same for other ranges of its text. */
function reindex({ text, sentences }: AnnotatedText): (range: Range) => void {
  const indices = new Uint32Array(3 * text.length + 1);
  for (let index = 0, byte = 0; index <= text.length; index++) {
    const unit = text.charCodeAt(index);
    indices[byte] = index;
    byte += unit < 0x80 ? 1 : unit < 0x800 || (unit >= 0xd800 && unit < 0xe000) ? 2 : 3;
  }
  const convert = (range: Range) => {
    range[0] = indices[range[0]];
    range[1] = indices[range[1]];
  };
  for (const { range, tokens } of sentences) {
    convert(range);
    tokens.forEach(convert);
  }
  return convert;
}
