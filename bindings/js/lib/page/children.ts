// The children that one parent has in a passage, with a record of what each text node said.
//
// A framework holds on to its nodes, counts them and walks along them, so none is added, removed or moved. Text goes into
// the text nodes that lie where it belongs.

import { blank, isElement, isText, LETTER, setText } from "./dom.js";

interface TextRecord {
  source: string;
  shown: string;
  isOverwritten: boolean;
}

/** Elements in their new order, and the text before each and after the last. */
export interface Content {
  elements: Element[];
  texts: string[];
}

export class Children {
  #parent: Node;
  #nodes: ChildNode[];
  #records = new Map<Text, TextRecord>();

  constructor(parent: Node, nodes: ChildNode[]) {
    this.#parent = parent;
    this.#nodes = nodes;
    for (const node of nodes.filter(isText)) this.#record(node);
  }

  isIntact(): boolean {
    const isInPlace = (node: Node, at: number) =>
      node.parentNode === this.#parent && (at === 0 || node.previousSibling === this.#nodes[at - 1]);
    return this.#nodes.every(isInPlace) && [...this.#records].every(([node, record]) => node.data === record.shown);
  }

  hasOrder(elements: Element[]): boolean {
    return this.#nodes.filter(isElement).every((element, at) => element === elements[at]);
  }

  /** The nodes that can hold text before each element, and after the last. An empty one may be a framework's marker. */
  holders(): Text[][] {
    const gaps: Text[][] = [[]];
    for (const node of this.#nodes) {
      if (isElement(node)) gaps.push([]);
      else if (isText(node) && node.data !== "") gaps.at(-1)!.push(node);
    }
    return gaps;
  }

  /** Each of the `texts` that is not empty must have a holder. */
  show({ texts }: Content): void {
    this.holders().forEach((holders, gap) => {
      const sources = holders.map((holder) => holder.data);
      const parts = shareOut(texts[gap], sources);
      holders.forEach((holder, at) => {
        if (parts[at]) setText(holder, parts[at]);
        else blank(holder);
        this.#records.get(holder)!.shown = holder.data;
      });
    });
  }

  hear(change: MutationRecord): void {
    const record = this.#records.get(change.target as Text);
    if (record) record.isOverwritten = true;
    if (change.target !== this.#parent || change.type !== "childList") return;
    // `element.textContent += more` puts another node in the place of the old one.
    const [[old], [replacement]] = [change.removedNodes, change.addedNodes];
    const replaced = this.#records.get(old as Text);
    if (replaced && isText(replacement ?? null))
      this.#records.set(replacement as Text, { ...replaced, isOverwritten: true });
  }

  restore(): void {
    for (const [node, record] of this.#records) {
      const isChanged = record.isOverwritten || node.data !== record.shown;
      setText(node, isChanged ? withoutTranslation(node.data, record) : record.source);
      this.#record(node);
    }
  }

  #record(node: Text): void {
    this.#records.set(node, { source: node.data, shown: node.data, isOverwritten: false });
  }
}

/** Whether `text` is `start` with more added, and not just a word that starts alike, as "Salmon" is beside "Sal". */
export function goesOnFrom(text: string, start: string): boolean {
  const isWithinWord = /^\p{L}{2}/u.test(text.slice(start.length - 1));
  return LETTER.test(start) && text.startsWith(start) && (!isWithinWord || /\S \S|\p{Lo}{3}/u.test(start));
}

/** A page that adds to the text which it finds in a node has read the translation. */
function withoutTranslation(data: string, { source, shown }: TextRecord): string {
  // One that sets its own text anew may by chance start as the translation of one word does.
  const isOwn = data.startsWith(source) && source.length >= shown.length;
  return !isOwn && goesOnFrom(data, shown) ? source + data.slice(shown.length) : data;
}

/** Divides text among neighbouring nodes. One that holds a number keeps it, since the page may read it back. */
function shareOut(text: string, sources: string[]): string[] {
  const parts: string[] = [];
  sources.forEach((source, index) => {
    const at = LETTER.test(source) ? -1 : (findNumber(text, source)?.index ?? -1);
    const waiting = index - parts.length;
    const fits = at >= 0 && text.startsWith(source, at) && (at === 0 || waiting > 0);
    if (!fits || (index === sources.length - 1 && at + source.length < text.length)) return;
    parts.push(...divide(text.slice(0, at), waiting), source);
    text = text.slice(at + source.length);
  });
  return [...parts, ...divide(text, sources.length - parts.length)];
}

/** Into so many parts, of which none is empty if that can be. */
function divide(text: string, count: number): string[] {
  const words = text.split(/(?<=\S)(?=\s+\S)/);
  const units = words.length >= count ? words : [...text];
  const start = (at: number) => Math.ceil((at * units.length) / count);
  return Array.from({ length: count }, (_, at) => units.slice(start(at), start(at + 1)).join(""));
}

/** Where the digits of `number` stand in `text`, with any signs between them. */
export function findNumber(text: string, number: string): RegExpExecArray | null {
  const digits = number.match(/\d/g);
  return digits && new RegExp(`(?<!\\d)${digits.join("[^\\d\\p{L}]{0,3}")}(?!\\d)`, "u").exec(text);
}
