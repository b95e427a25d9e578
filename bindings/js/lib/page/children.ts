// The children that one parent has in a passage, with a record of what each text node said.
//
// A framework holds on to its nodes, so none is removed or given another parent. Text goes into the text nodes that lie
// where it belongs, and a node is added only where there is none.

import { arrange, isElement, isText, LETTER, remove, setText } from "./dom.js";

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
  /** In the page's own order, which follows the page's changes. */
  #nodes: ChildNode[];
  #shown: ChildNode[];
  #records = new Map<Text, TextRecord>();
  #added = new Set<ChildNode>();
  #hasMoved = false;
  #lastRemoval?: { at: number; next: Node | null };
  #insertedBefore = new Map<Node, Node | null>();

  constructor(parent: Node, nodes: ChildNode[]) {
    this.#parent = parent;
    this.#nodes = this.#shown = nodes;
    for (const node of nodes.filter(isText)) this.#record(node);
  }

  isIntact(): boolean {
    const isInPlace = (node: Node, at: number) =>
      node.parentNode === this.#parent && (at === 0 || node.previousSibling === this.#shown[at - 1]);
    return this.#shown.every(isInPlace) && [...this.#records].every(([node, record]) => node.data === record.shown);
  }

  /** Frameworks mark the ends of a list or a branch with comments and empty text, so no element may pass those. */
  canOrder(elements: Element[]): boolean {
    const zones = new Map<Node, number>();
    let zone = 0;
    for (const node of this.#nodes) {
      if (isElement(node)) zones.set(node, zone);
      else if (!isText(node) || node.data === "") zone++;
    }
    return elements.every((element, at) => at === 0 || zones.get(elements[at - 1])! <= zones.get(element)!);
  }

  show({ elements, texts }: Content): void {
    const order: ChildNode[] = [];
    let [gap, holders] = [0, [] as Text[]];
    const fillGap = () => {
      if (holders.length === 0 && texts[gap]) {
        const added = this.#parent.ownerDocument!.createTextNode("");
        this.#added.add(added);
        this.#record(added);
        order.push(added);
        holders.push(added);
      }
      const parts = shareOut(
        texts[gap],
        holders.map((holder) => holder.data),
      );
      holders.forEach((holder, at) => setText(holder, (this.#records.get(holder)!.shown = parts[at])));
      holders = [];
    };
    for (const node of this.#nodes) {
      if (isElement(node)) {
        fillGap();
        this.#hasMoved ||= elements[gap] !== node;
        order.push(elements[gap++]);
      } else {
        if (isText(node) && node.data !== "") holders.push(node);
        order.push(node);
      }
    }
    fillGap();
    if (this.#hasMoved || this.#added.size > 0) arrange(this.#parent, order);
    this.#shown = order;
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
    if (this.#hasMoved) this.#follow(change);
  }

  restore(): void {
    for (const [node, record] of this.#records) {
      const isChanged = record.isOverwritten || node.data !== record.shown;
      if (this.#added.has(node) && !isChanged) {
        remove(node);
        this.#records.delete(node);
      } else {
        setText(node, isChanged ? withoutTranslation(node.data, record) : record.source);
        this.#record(node);
      }
    }
    if (this.#hasMoved)
      arrange(
        this.#parent,
        this.#nodes.filter((node) => node.parentNode === this.#parent),
      );
    this.#added.clear();
    [this.#shown, this.#hasMoved] = [this.#nodes, false];
  }

  #record(node: Text): void {
    this.#records.set(node, { source: node.data, shown: node.data, isOverwritten: false });
  }

  /** Makes in the page's order the change that the page has made in the one that is shown. */
  #follow({ addedNodes, removedNodes, previousSibling, nextSibling }: MutationRecord): void {
    const nodes = (this.#nodes = [...this.#nodes]);
    const indexOf = (node: Node | null) => nodes.indexOf(node as ChildNode);
    for (const node of removedNodes) {
      if (indexOf(node) < 0) continue;
      this.#lastRemoval = { at: indexOf(node), next: nextSibling };
      nodes.splice(indexOf(node), 1);
    }
    if (addedNodes.length === 0) return;
    // What is put where a node has just been takes the place of that node.
    let at = this.#lastRemoval?.next === nextSibling ? this.#lastRemoval.at : indexOf(nextSibling);
    // So does all that follows it there.
    if (this.#insertedBefore.get(previousSibling!) === nextSibling) at = indexOf(previousSibling) + 1;
    if (at < 0 && this.#added.has(nextSibling as ChildNode)) at = indexOf(previousSibling) + 1;
    if (at < 0 && (indexOf(previousSibling) >= 0 || this.#added.has(previousSibling as ChildNode))) at = nodes.length;
    if (at >= 0) nodes.splice(at, 0, ...(addedNodes as NodeListOf<ChildNode>));
    if (at >= 0) this.#insertedBefore.set(addedNodes[addedNodes.length - 1], nextSibling);
    this.#lastRemoval = undefined;
  }
}

/** A page that adds to the text which it finds in a node has read the translation. */
function withoutTranslation(data: string, { source, shown }: TextRecord): string {
  return LETTER.test(shown) && shown !== source && data.startsWith(shown) ? source + data.slice(shown.length) : data;
}

/** Divides text among neighbouring nodes. One that holds a number keeps it, since the page may read it back. */
function shareOut(text: string, sources: string[]): string[] {
  const parts = sources.map(() => "");
  let holder: number | undefined;
  sources.forEach((source, index) => {
    const at = LETTER.test(source) ? -1 : (findNumber(text, source)?.index ?? -1);
    const fits = at >= 0 && text.startsWith(source, at) && (at === 0 || holder !== undefined);
    if (!fits || (index === sources.length - 1 && at + source.length < text.length)) return void (holder ??= index);
    if (holder !== undefined) parts[holder] = text.slice(0, at);
    [parts[index], text, holder] = [source, text.slice(at + source.length), undefined];
  });
  if (holder !== undefined) parts[holder] = text;
  return parts;
}

/** Where the digits of `number` stand in `text`, with any signs between them. */
export function findNumber(text: string, number: string): RegExpExecArray | null {
  const digits = number.match(/\d/g);
  return digits && new RegExp(`(?<!\\d)${digits.join("[^\\d\\p{L}]{0,3}")}(?!\\d)`, "u").exec(text);
}
