// Finds what can be translated in a live page.

const ATTRIBUTES = ["alt", "aria-label", "placeholder", "title"];
/** Elements that keep their content and take the place of a word. */
const ATOMS = "code,kbd,samp,tt,var,math,svg,img,input,textarea,canvas,video,audio,iframe,object,embed";
const UNSEEN = "script,style,template,noscript,rt,rp,wbr";
const LETTER = /\p{L}/u;

/** Adjacent inline nodes, which are translated together. */
export interface Run {
  parent: Element | ShadowRoot;
  nodes: ChildNode[];
}

export type Role = "block" | "inline" | "atom" | "unseen";

export class Passages {
  readonly runs: Run[] = [];
  readonly attributes: Attr[] = [];
  readonly roles = new Map<Node, Role>();

  constructor(root: Element) {
    this.#visit(root, !root.closest(".notranslate"), true);
  }

  /** Gathers the passages within `element`, and returns its role among its siblings. */
  #visit(element: Element, inherited: boolean, isRoot = false): Role {
    if (element.matches(UNSEEN)) return "unseen";
    const own = element.getAttribute("translate")?.toLowerCase();
    const { translate = true, isContentEditable } = element as HTMLElement;
    const allowed = !element.matches(".notranslate") && translate && (inherited || own === "yes" || own === "");
    for (const name of allowed ? ATTRIBUTES : []) {
      const attribute = element.getAttributeNode(name);
      if (attribute && LETTER.test(attribute.value)) this.attributes.push(attribute);
    }
    const { display } = getComputedStyle(element);
    const flows = /^(inline|contents|ruby)/.test(display) && !element.matches("br");
    if (element.matches(ATOMS) || isContentEditable) return flows ? "atom" : "block";

    const containers = element.shadowRoot ? [element, element.shadowRoot] : [element];
    const children = containers.flatMap((container) => [...container.children]);
    children.forEach((child) => this.roles.set(child, this.#visit(child, allowed)));
    const hasBlock = children.some((child) => this.roles.get(child) === "block");
    const isBox = display.startsWith("inline-") || element.shadowRoot || !allowed || !inherited;
    if (flows && !hasBlock && !isBox && !isRoot) return "inline";
    if (allowed) containers.forEach((container) => this.#divide(container));
    return flows && (isBox || !hasBlock) ? "atom" : "block";
  }

  #divide(parent: Element | ShadowRoot): void {
    let nodes: ChildNode[] = [];
    for (const node of [...parent.childNodes, undefined]) {
      if (node && this.roles.get(node) !== "block") {
        nodes.push(node);
      } else {
        const isProse = (one: Node) => one instanceof Text || this.roles.get(one) === "inline";
        if (nodes.some((one) => isProse(one) && LETTER.test(one.textContent!))) this.runs.push({ parent, nodes });
        nodes = [];
      }
    }
  }
}
