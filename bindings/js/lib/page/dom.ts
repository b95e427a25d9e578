// Reads and writes nodes of any frame, where `instanceof` would fail.

export const LETTER = /\p{L}/u;
/** A number whose separators may differ between languages. */
export const AMOUNT = /\d[.,]\d/;
/** How long one piece of work may hold the main thread. */
export const TURN_MS = 6;

export const isText = (node: Node | null): node is Text => node?.nodeType === Node.TEXT_NODE;
export const isElement = (node: Node | null): node is Element => node?.nodeType === Node.ELEMENT_NODE;

/** The element around a node, also beyond a shadow root or a frame. */
export function outer(node: Node): Element | null {
  const parent = node.parentNode ?? node;
  if (parent !== node && isElement(parent)) return parent;
  return (parent as ShadowRoot).host ?? (parent as Document).defaultView?.frameElement ?? null;
}

/** Whether it is on the screen, or within a quarter of a screen of it. */
export function isInSight(element: Element): boolean {
  const [shown, view] = [
    element.matches("option,optgroup") ? element.parentElement : element,
    element.ownerDocument.defaultView,
  ];
  // To measure what the browser has skipped would make it lay that out.
  if (!shown || !view || shown.checkVisibility?.({ contentVisibilityAuto: true }) === false) return false;
  const { top, bottom } = shown.getBoundingClientRect();
  const isInView = bottom > -0.25 * view.innerHeight && top < 1.25 * view.innerHeight;
  return isInView && (view === window || !view.frameElement || isInSight(view.frameElement));
}

export const hasMoreElementsThan = (element: Element, count: number): boolean =>
  element.childElementCount > 0 && !!element.getElementsByTagName("*")[count];

/** The nodes that were written to since the last look. Their mutations are not the page's. */
export const written = new Set<Node>();

const TEXT_NAMES = ["data", "nodeValue", "textContent"];
const UNSEEN = "\u200B";
/** A page's scripts do not see the properties that an extension gives to a node. */
const isInExtension = ["chrome", "browser"].some((name) => Reflect.get(globalThis, name)?.runtime?.id);

export function setText(node: Text, data: string): void {
  for (const name of TEXT_NAMES) Reflect.deleteProperty(node, name);
  if (node.data === data) return;
  written.add(node);
  node.data = data;
}

/** Empties a node, which still reads as not empty. A framework would otherwise skip the write that empties it. */
export function blank(node: Text): void {
  setText(node, isInExtension ? UNSEEN : "");
  const set = (data: string) => {
    for (const name of TEXT_NAMES) Reflect.deleteProperty(node, name);
    node.data = data;
  };
  for (const name of TEXT_NAMES) Object.defineProperty(node, name, { configurable: true, get: () => UNSEEN, set });
}

export function setAttribute(element: Element, name: string, value: string | null): void {
  if (element.getAttribute(name) === value) return;
  written.add(element);
  if (value === null) element.removeAttribute(name);
  else element.setAttribute(name, value);
}

/** Whether its own style hides it, whatever that of its parent does. */
export function isHidden(element: Element): boolean {
  const { display, visibility } = getComputedStyle(element);
  return (
    display === "none" ||
    (visibility !== "visible" && getComputedStyle(outer(element) ?? element).visibility === "visible")
  );
}

/** Runs `write`, after which an end of the selection lies as far through its text node as it did before. */
export function keepingSelection(documents: Iterable<Document>, write: () => void): void {
  const kept = [...documents].flatMap((document) => {
    const selection = document.getSelection();
    if (!selection?.rangeCount) return [];
    const { startContainer, endContainer, collapsed } = selection.getRangeAt(0);
    if (collapsed || !(isText(startContainer) || isText(endContainer))) return [];
    const ends = [
      place(selection.anchorNode!, selection.anchorOffset),
      place(selection.focusNode!, selection.focusOffset),
    ];
    return [{ selection, ends }];
  });
  write();
  for (const { selection, ends } of kept) {
    const isDisturbed = ends.some(({ node }) => written.has(node) || written.has(node.parentNode!));
    if (!isDisturbed || !ends.every(({ node }) => node.isConnected)) continue;
    selection.setBaseAndExtent(ends[0].node, ends[0].offset(), ends[1].node, ends[1].offset());
  }
}

function place(node: Node, offset: number): { node: Node; offset(): number } {
  const size = () => (isText(node) ? node.length : node.childNodes.length);
  const share = offset / (size() || 1);
  return { node, offset: () => Math.round(share * size()) };
}
