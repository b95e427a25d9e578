// Neighbouring nodes that make running text.

import { type Segment, textOf } from "../segments.js";
import { Children, type Content, findNumber } from "./children.js";
import { AMOUNT, isElement, isHidden, isText, LETTER, outer } from "./dom.js";
import type { Roles } from "./roles.js";
import type { Passage } from "./passage.js";

/** The nodes around `text` up to the nearest blocks, as children of one parent. */
export function findRun(text: Text, roles: Roles): ChildNode[] {
  let first: ChildNode = text;
  while (isElement(first.parentNode) && roles.of(first.parentNode) === "inline") first = first.parentNode;
  while (first.previousSibling && roles.of(first.previousSibling) !== "block") first = first.previousSibling;
  const nodes: ChildNode[] = [];
  for (let node: ChildNode | null = first; node && roles.of(node) !== "block"; node = node.nextSibling)
    nodes.push(node);
  return nodes;
}

export class Run implements Passage {
  readonly source: Segment = [];
  translation?: Segment;
  readonly element: Element;
  readonly nodes: Node[] = [];
  #parent: Node;
  #keepsLines: boolean;
  #atoms: Element[] = [];
  #marks: Element[] = [];
  /** Of the parent, and of each inline element that has words. */
  #children = new Map<Node, Children>();
  /** Inline elements without words. The model sees their numbers, but their content stays as it is. */
  #wordless = new Map<Node, string>();
  #textGroups: Text[][] = [];
  /** Whether each of its elements was hidden, and so left out of the sentence. */
  #wasHidden = new Map<Element, boolean>();
  /** Elements that have just a number with separators, which are written as the translation has them. */
  #amounts = new Map<Node, string>();

  /** Text nodes alone need no `roles`. */
  constructor(nodes: ChildNode[], roles?: Roles) {
    this.#parent = nodes[0].parentNode!;
    this.element = outer(nodes[0])!;
    this.#keepsLines = /^(pre|break)/.test(getComputedStyle(this.element).whiteSpace);
    this.#read(this.#parent, nodes, roles);
  }

  /** Whether a change among this element's children changes the passage. */
  reads(element: Node): boolean {
    return this.#children.has(element) || [...this.#wordless.keys()].some((wordless) => wordless.contains(element));
  }

  isIntact(): boolean {
    const hasSameNumbers = [...this.#wordless].every(([element, text]) => element.textContent === text);
    return hasSameNumbers && [...this.#children.values()].every((children) => children.isIntact());
  }

  /** Those that a style could hide or show. */
  get elements(): Iterable<Element> {
    return this.#wasHidden.keys();
  }

  showsSameWords(): boolean {
    return [...this.elements].every((element) => this.showsAsBefore(element));
  }

  showsAsBefore(element: Element): boolean {
    return this.#wasHidden.get(element) === isHidden(element);
  }

  show(translation: Segment): Passage[] | undefined {
    this.restore();
    const contents = this.#distribute(translation);
    if (!contents) return this.#divide(translation);
    for (const [parent, children] of this.#children) children.show(contents.get(parent)!);
  }

  hear(change: MutationRecord): void {
    for (const children of this.#children.values()) children.hear(change);
  }

  restore(): void {
    for (const children of this.#children.values()) children.restore();
  }

  #read(parent: Node, nodes: ChildNode[], roles?: Roles): void {
    this.#children.set(parent, new Children(parent, nodes));
    let group: Text[] | undefined;
    for (const node of nodes) {
      this.nodes.push(node);
      if (isText(node)) {
        if (!group) this.#textGroups.push((group = []));
        group.push(node);
        this.#addText(node.data);
      } else if (isElement(node)) {
        group = undefined;
        this.#readElement(node, roles!);
      }
    }
  }

  #readElement(element: Element, roles: Roles): void {
    const [role, text] = [roles.of(element), element.textContent];
    this.#wasHidden.set(element, isHidden(element));
    const isAmount = role === "inline" && !LETTER.test(text) && AMOUNT.test(text);
    if (isAmount) this.#amounts.set(element, text);
    const isWordless = role === "inline" && !LETTER.test(text) && !isAmount;
    if (isWordless) {
      this.#wordless.set(element, text);
      const walker = element.ownerDocument.createTreeWalker(element);
      while (walker.nextNode()) this.nodes.push(walker.currentNode);
    }
    const hasOnlySigns = isWordless && !/\d/.test(text) && (text.trim() || element.childElementCount > 0);
    if (role === "atom" || hasOnlySigns)
      return void this.source.push({ kind: "atom", number: this.#atoms.push(element) - 1 });
    const number = this.#marks.push(element) - 1;
    this.source.push({ kind: "open", number });
    if (isWordless) this.#addText(text);
    else if (role === "inline") this.#read(element, [...element.childNodes], roles);
    this.source.push({ kind: "close", number });
  }

  #addText(text: string): void {
    const before = typeof this.source.at(-1) === "string" ? (this.source.pop() as string) : "";
    const joined = this.#keepsLines ? before + text : (before + text).replace(/[ \t\r\n\f]+/g, " ");
    if (joined) this.source.push(joined);
  }

  /** Each parent's content, unless an element would lose its words or its number, or change its place. */
  #distribute(translation: Segment): Map<Node, Content> | undefined {
    const contents = new Map<Node, Content>([[this.#parent, { elements: [], texts: [""] }]]);
    const open = [contents.get(this.#parent)!];
    const addText = (text: string) => (open.at(-1)!.texts[open.at(-1)!.elements.length] += text);
    const addElement = (element: Element) => {
      open.at(-1)!.elements.push(element);
      open.at(-1)!.texts.push("");
    };
    for (const piece of translation) {
      if (typeof piece === "string") {
        addText(piece);
      } else if (piece.kind === "atom") {
        addElement(this.#atoms[piece.number]);
      } else if (piece.kind === "open") {
        open.push({ elements: [], texts: [""] });
      } else {
        const [element, content] = [this.#marks[piece.number], open.pop()!];
        const around = this.#children.has(element)
          ? ["", ""]
          : textAround(this.#wordless.get(element) ?? "", content.texts[0]);
        const isEmptied = this.#children.has(element) && content.elements.length === 0 && !content.texts[0].trim();
        const amount = content.elements.length === 0 && this.#amounts.get(element);
        if (!around || isEmptied || (amount && !findNumber(content.texts[0], amount))) return undefined;
        contents.set(element, content);
        addText(around[0]);
        addElement(element);
        addText(around[1]);
      }
    }
    const fits = [...this.#children].every(
      ([parent, children]) => children.hasOrder(contents.get(parent)!.elements) && this.#tuckIn(parent, contents),
    );
    return fits ? contents : undefined;
  }

  /** Moves text that has no node to go into, such as an article before a link, into the element beside it. */
  #tuckIn(parent: Node, contents: Map<Node, Content>): boolean {
    const { elements, texts } = contents.get(parent)!;
    const textsOf = (element?: Element) =>
      element && this.#children.has(element) ? contents.get(element)!.texts : null;
    for (const [gap, holders] of this.#children.get(parent)!.holders().entries()) {
      if (holders.length > 0 || !texts[gap]) continue;
      const [before, after] = [textsOf(elements[gap - 1]), textsOf(elements[gap])];
      if (before) before[before.length - 1] += texts[gap];
      else if (after) after[0] = texts[gap] + after[0];
      else if (texts[gap].trim()) return false;
      texts[gap] = "";
    }
    return true;
  }

  /** A passage for each group of text nodes. An amount would not be translated alone, so it gets its form from here. */
  #divide(translation: Segment): Run[] {
    return this.#textGroups.map((texts) => {
      const part = new Run(texts);
      const own = textOf(part.source);
      const number = LETTER.test(own) || !AMOUNT.test(own) ? undefined : own.match(/\d(.*\d)?/s)![0];
      const mark = this.#marks.findLastIndex((element) => element.contains(texts[0]));
      const start = translation.findIndex(
        (piece) => typeof piece !== "string" && piece.kind === "open" && piece.number === mark,
      );
      const found = number && findNumber(textOf(translation.slice(Math.max(start, 0))), number);
      if (found) part.translation = [own.replace(number, found[0])];
      return part;
    });
  }
}

/** What the translation has put before and after an element's `own` text, if that is still there. */
function textAround(own: string, translated: string): string[] | undefined {
  const found = findNumber(translated, own);
  if (!found) return /\d/.test(own) ? undefined : ["", own ? translated.trimStart() : translated];
  // The element keeps its own signs, such as that of a currency, wherever the translation has them.
  const signs = own.replace(/\d(.*\d)?/s, "").replace(/\s/g, "");
  let [before, after] = [translated.slice(0, found.index), translated.slice(found.index + found[0].length)];
  for (const sign of signs) {
    if (before.includes(sign)) before = before.replace(sign, "");
    else if (after.includes(sign)) after = after.replace(sign, "");
    else return undefined;
  }
  return [before, after];
}
