// Writes a run of nodes as HTML, and arranges the same nodes as its translation says. No HTML is ever handed to the
// browser's parser, so a translation cannot add an element.

import type { Role, Run } from "./passages.js";

const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const CHARACTERS: Record<string, string> = { amp: "&", lt: "<", gt: ">" };

export class Markup {
  readonly html: string;
  #run: Run;
  #roles: Map<Node, Role>;
  /** By the number in their tags. */
  #nodes: ChildNode[] = [];
  #originalChildren = new Map<Node, ChildNode[]>();
  #originalTexts = new Map<Text, string>();
  #added: Text[] = [];

  constructor(run: Run, roles: Map<Node, Role>) {
    this.#run = run;
    this.#roles = roles;
    const host = run.parent instanceof ShadowRoot ? run.parent.host : run.parent;
    const html = this.#write(run.parent, run.nodes);
    this.html = /^(pre|break)/.test(getComputedStyle(host).whiteSpace) ? `<pre>${html}</pre>` : html;
  }

  /** Returns what undoes it. Text that the page has changed meanwhile is left alone, both times. */
  apply(translated: string): () => void {
    if (!this.#isIntact(this.#originalChildren, this.#originalTexts)) return () => {};
    const children = this.#read(translated);
    children.forEach((nodes, parent) => arrange(parent, this.#originalChildren.get(parent)![0], nodes));
    const texts = new Map([...this.#originalTexts.keys()].map((text) => [text, text.data]));
    return () => {
      if (this.#isIntact(children, new Map())) {
        this.#originalChildren.forEach((nodes, parent) => arrange(parent, children.get(parent)![0], nodes));
      }
      this.#added.forEach((text) => text.remove());
      texts.forEach((data, text) => text.data === data && (text.data = this.#originalTexts.get(text)!));
    };
  }

  #isIntact(children: Map<Node, ChildNode[]>, texts: Map<Text, string>): boolean {
    const inPlace = (node: Node, index: number, all: Node[]) => index === 0 || node.previousSibling === all[index - 1];
    return (
      [...children].every(([parent, nodes]) => nodes[0].parentNode === parent && nodes.every(inPlace)) &&
      [...texts].every(([text, data]) => text.data === data)
    );
  }

  #write(parent: Node, nodes: ChildNode[]): string {
    this.#originalChildren.set(parent, nodes);
    const write = (node: ChildNode) => {
      if (node instanceof Text) {
        this.#originalTexts.set(node, node.data);
        return node.data.replace(/[&<>]/g, (character) => ESCAPES[character]);
      }
      const [number, role] = [this.#nodes.push(node) - 1, this.#roles.get(node)];
      if (role === "atom") return `<img n=${number}>`;
      if (role !== "inline" || !node.firstChild) return `<!--${number}-->`;
      // Links and footnote numbers have rules of their own.
      const name = (node as Element).matches("a,label,sup") ? (node as Element).localName : "span";
      return `<${name} n=${number}>${this.#write(node, [...node.childNodes])}</${name}>`;
    };
    return nodes.map(write).join("");
  }

  /** Each parent's children in their new order. Its text nodes are used again, and those left over are emptied. */
  #read(translated: string): Map<Node, ChildNode[]> {
    const children = new Map<Node, ChildNode[]>();
    const enter = (parent: Node) => {
      children.set(parent, []);
      const spare = this.#originalChildren.get(parent)!.filter((node) => node instanceof Text);
      spare.forEach((text) => (text.data = ""));
      return { nodes: children.get(parent)!, spare: spare.reverse() };
    };
    const open = [enter(this.#run.parent)];
    const leave = () => {
      const { nodes, spare } = open.pop()!;
      spare.reverse().forEach((text) => nodes.push(text));
    };
    for (const [token] of translated.replace(/<\/?pre>/g, "").matchAll(/<[^>]*>|[^<]+/g)) {
      const { nodes, spare } = open.at(-1)!;
      if (token.startsWith("</")) {
        leave();
      } else if (token.startsWith("<")) {
        const node = this.#nodes[Number(/\d+/.exec(token))];
        nodes.push(node);
        if (this.#originalChildren.has(node)) open.push(enter(node));
      } else {
        const text = spare.pop() ?? this.#added[this.#added.push(new Text()) - 1];
        text.data = token.replace(/&(amp|lt|gt);/g, (_, name) => CHARACTERS[name]);
        nodes.push(text);
      }
    }
    leave();
    return children;
  }
}

/** Puts `nodes` in order from the place of `first` on. A node that is in its place is not moved, and keeps its focus. */
function arrange(parent: Node, first: ChildNode, nodes: ChildNode[]): void {
  let next: ChildNode | null = first;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}
