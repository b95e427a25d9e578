// Lists the sentences that need a look.

import { make } from "./elements.js";

/**
 * @typedef {{ range: [number, number], message: string }} Cause Its range is in UTF-8 bytes of the source.
 * @typedef {{ source: string, translation: string, causes: Cause[] }} Doubt
 */

const MOST_SHOWN = 200;

/**
 * Nothing, if there are none.
 * @param {Doubt[]} doubts
 */
export function listDoubts(doubts = []) {
  if (!doubts.length) return [];
  const title = doubts.length === 1 ? "1 sentence needs a look" : `${doubts.length} sentences need a look`;
  const items = doubts.slice(0, MOST_SHOWN).map(describe);
  if (doubts.length > MOST_SHOWN) items.push(make("li", {}, `These are the first ${MOST_SHOWN}.`));
  return [
    make(
      "details",
      { open: doubts.length <= 3 },
      make("summary", { className: "error" }, title),
      make("ul", {}, ...items),
    ),
  ];
}

/** @param {Doubt} doubt */
function describe({ source, translation, causes }) {
  const bytes = new TextEncoder().encode(source);
  /** @param {string} text In which U+FFFC stands for code or a picture. */
  const shown = (text) => text.replaceAll("\ufffc", "[…]");
  /** @type {(start: number, end?: number) => string} */
  const part = (start, end) => shown(new TextDecoder().decode(bytes.subarray(start, end)));
  const marked = make("div", { dir: "auto" });
  let done = 0;
  for (const [start, end] of causes.map((cause) => cause.range).sort((one, other) => one[0] - other[0])) {
    if (start < done) continue;
    marked.append(part(done, start), make("mark", {}, part(start, end)));
    done = end;
  }
  marked.append(part(done));
  const messages = [...new Set(causes.map((cause) => cause.message))].join(" ");
  return make("li", {}, marked, make("div", { dir: "auto" }, shown(translation)), make("p", {}, messages));
}
