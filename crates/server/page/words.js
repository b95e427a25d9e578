// Shows both texts word by word, and lights a word together with its counterpart.

/**
 * @typedef {[number, number]} Range In UTF-8 bytes.
 * @typedef {{ source: Range, target: Range }} Link
 * @typedef {{ words: { range: Range, score: number }[] }} Quality
 */

/** The model gave such a word less than an even chance. */
const DOUBTFUL = Math.log(0.5);

/**
 * Fills `pane` with `text`, and returns the elements of the ranges by where they start.
 * @param {HTMLElement} pane
 * @param {string} text
 * @param {Range[]} ranges
 */
function fill(pane, text, ranges) {
  const bytes = new TextEncoder().encode(text);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const content = document.createDocumentFragment();
  /** @type {Map<number, HTMLElement>} */
  const words = new Map();
  let done = 0;
  for (const [start, end] of ranges.sort((one, other) => one[0] - other[0])) {
    if (start < done) continue;
    const word = document.createElement("span");
    word.textContent = decoder.decode(bytes.subarray(start, end));
    content.append(decoder.decode(bytes.subarray(done, start)), word);
    words.set(start, word);
    done = end;
  }
  content.append(decoder.decode(bytes.subarray(done)));
  pane.replaceChildren(content);
  return words;
}

export class Words {
  /** @type {Map<Element, Element[]>} */
  #counterparts = new Map();
  /** @type {Element[]} */
  #lit = [];

  /**
   * @param {HTMLTextAreaElement} source
   * @param {HTMLElement} mirror The copy of the source that lies behind it.
   * @param {HTMLElement} target
   */
  constructor(source, mirror, target) {
    this.mirror = mirror;
    this.target = target;
    for (const pane of [source, target]) {
      /** @param {Event} event */
      const point = (event) => {
        const { clientX, clientY } = /** @type {PointerEvent} */ (event);
        this.#light(document.elementsFromPoint(clientX, clientY).find((under) => this.#counterparts.has(under)));
      };
      pane.addEventListener("pointermove", point);
      pane.addEventListener("click", point);
      pane.addEventListener("pointerleave", () => this.#light());
      pane.addEventListener("blur", () => this.#light());
    }
    source.addEventListener("keyup", () => {
      let end = 0;
      const nodes = [...mirror.childNodes];
      const node = nodes.find((next) => (end += next.textContent?.length ?? 0) > source.selectionStart);
      this.#light(node instanceof Element ? node : undefined);
    });
    target.addEventListener("keydown", (event) => {
      const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (!step || event.shiftKey || event.altKey) return;
      event.preventDefault();
      const words = [...target.children];
      this.#light(words.at((Math.max(words.indexOf(this.#lit[0]), step > 0 ? -1 : 0) + step) % words.length));
      this.#lit[0]?.scrollIntoView({ block: "nearest" });
    });
  }

  /**
   * @param {string} source
   * @param {{ translatedText: string, alignments?: Link[], quality?: Quality[] }} reply
   */
  show(source, { translatedText, alignments = [], quality = [] }) {
    const from = fill(
      this.mirror,
      source,
      alignments.map((link) => link.source),
    );
    const to = fill(
      this.target,
      translatedText,
      alignments.map((link) => link.target),
    );
    this.#counterparts.clear();
    for (const link of alignments) {
      const [one, other] = [from.get(link.source[0]), to.get(link.target[0])];
      if (!one || !other) continue;
      this.#counterparts.set(one, [...(this.#counterparts.get(one) ?? []), other]).set(other, [one]);
    }
    for (const { range, score } of quality.flatMap((sentence) => sentence.words)) {
      to.get(range[0])?.classList.toggle("doubtful", score < DOUBTFUL);
    }
  }

  /** @param {Element} [word] */
  #light(word) {
    for (const old of this.#lit) old.classList.remove("linked");
    this.#lit = word ? [word, ...(this.#counterparts.get(word) ?? [])] : [];
    for (const lit of this.#lit) lit.classList.add("linked");
    // Only the other pane scrolls, so that the word stays under the pointer.
    const [, counterpart] = this.#lit;
    const pane = counterpart?.closest(".scroller");
    if (!pane) return;
    const [inner, outer] = [counterpart.getBoundingClientRect(), pane.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom)
      pane.scrollTop += inner.top - outer.top - outer.height / 2;
  }
}
