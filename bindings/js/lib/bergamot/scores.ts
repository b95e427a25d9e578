import type { Translation } from "../types.js";

/** Wraps each word in Bergamot's `font` tags, except where no element may go. */
export function withScores({ text, quality }: Translation): string {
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
