// Reads and writes nodes of any frame, where `instanceof` would fail.

export const LETTER = /\p{L}/u;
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

export function setText(node: Text, data: string): void {
  if (node.data === data) return;
  written.add(node);
  node.data = data;
}

export function setAttribute(element: Element, name: string, value: string | null): void {
  if (element.getAttribute(name) === value) return;
  written.add(element);
  if (value === null) element.removeAttribute(name);
  else element.setAttribute(name, value);
}

export function remove(node: ChildNode): void {
  if (node.parentNode) written.add(node.parentNode);
  node.remove();
}

/** Makes `nodes` neighbours in this order. What has the focus never moves, nor does a node that is in its place. */
export function arrange(parent: Node, nodes: ChildNode[]): void {
  const { activeElement } = parent.getRootNode() as Document;
  const focused = nodes.findIndex((node) => node.contains(activeElement));
  const fixed = focused >= 0 ? focused : nodes.findIndex((node) => node.parentNode === parent);
  if (fixed < 0) return;
  written.add(parent);
  for (let at = fixed + 1; at < nodes.length; at++)
    if (nodes[at - 1].nextSibling !== nodes[at]) nodes[at - 1].after(nodes[at]);
  for (let at = fixed - 1; at >= 0; at--)
    if (nodes[at + 1].previousSibling !== nodes[at]) nodes[at + 1].before(nodes[at]);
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
