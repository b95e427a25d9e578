// Hears the page's changes. All calls share it, so that none takes another's translation for the page's own text.
//
// A passage that the page changes goes back to its source before the next paint, and is then found again.

import { isElement, isText, keepingSelection, outer, written } from "./dom.js";
import { LABEL_NAMES, labelsOf } from "./label.js";
import type { Passage } from "./passage.js";
import { Run } from "./run.js";

/** They may change whether everything in their element is translated. */
const SWITCHES = ["translate", "contenteditable", "class"];

export interface Owner {
  /** The passage has ended. */
  forget(passage: Passage): void;
  /** The node may have something to translate: in its attributes or its text, or with `isDeep` anywhere within. */
  visit(node: Node, isDeep: boolean): void;
  /** Some words within the node may have been hidden or shown. */
  restyle(node: Node): void;
  /** A batch of changes has been told. */
  proceed(hasRemoved: boolean): void;
}

/** Who translates each element that was given. */
export const owners = new WeakMap<Element, Owner>();
/** Who has each passage that has not ended. */
export const ownerOf = new WeakMap<Passage, Owner>();
export const runOf = new WeakMap<Node, Run>();

let observer: MutationObserver | undefined;
let unheard: MutationRecord[] = [];
/** A style may depend on anything, such as the pointer or a `data-` attribute. What it hides leaves the screen. */
let onlooker: IntersectionObserver | undefined;

export function watch(root: Node): void {
  observer ??= new MutationObserver(hear);
  const attributeFilter = [...LABEL_NAMES, ...SWITCHES, "name", "type", "style", "hidden"];
  observer.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter,
    attributeOldValue: true,
  });
}

export function begin(passage: Passage, owner: Owner): void {
  ownerOf.set(passage, owner);
  if (!(passage instanceof Run)) return;
  for (const node of passage.nodes) runOf.set(node, passage);
  onlooker ??= new IntersectionObserver((entries) => {
    for (const { target } of entries)
      if (runOf.get(target)?.showsAsBefore(target) === false) findOwner(target)?.restyle(target);
  });
  for (const element of passage.elements) onlooker.observe(element);
}

/** Call it only within `write`. */
export function end(passage: Passage): void {
  const owner = ownerOf.get(passage);
  if (!owner) return;
  ownerOf.delete(passage);
  passage.restore();
  for (const node of passage.nodes) if (runOf.get(node) === passage) runOf.delete(node);
  if (passage instanceof Run) for (const element of passage.elements) onlooker?.unobserve(element);
  owner.forget(passage);
}

/** Runs `change`, whose writes are not taken for the page's. The page's earlier changes are heard first. */
export function write(documents: Iterable<Document>, change: () => void): void {
  hear(observer?.takeRecords() ?? []);
  quietly(documents, change);
}

export function findOwner(node: Node): Owner | undefined {
  for (let element = isElement(node) ? node : outer(node); element; element = outer(element)) {
    if (owners.has(element)) return owners.get(element);
  }
}

function quietly(documents: Iterable<Document>, change: () => void): void {
  try {
    keepingSelection(documents, change);
  } finally {
    // A custom element may answer a write at once, with changes of its own.
    unheard = unheard.concat(observer?.takeRecords().filter(({ target }) => !written.has(target)) ?? []);
    written.clear();
    if (unheard.length > 0) queueMicrotask(() => hear([]));
  }
}

function hear(recent: MutationRecord[]): void {
  const all = [...unheard.splice(0), ...recent];
  for (const { target } of all.filter(mayHide)) findOwner(target)?.restyle(target);
  const changes = all.filter(matters);
  if (changes.length === 0) return;
  const touched = new Set<Passage>();
  // A node that the page has just put into a passage is part of it for the changes that follow.
  const joined = new Map<Node | null, Set<Passage>>();
  for (const change of changes) {
    const neighbours = [...change.removedNodes, change.previousSibling, change.nextSibling];
    const passages = new Set([...passagesAt(change), ...neighbours.flatMap((node) => [...(joined.get(node) ?? [])])]);
    for (const passage of passages) {
      passage.hear(change);
      touched.add(passage);
    }
    if (passages.size > 0) for (const node of change.addedNodes) joined.set(node, passages);
  }
  const documents = new Set([...touched].map((passage) => passage.element.ownerDocument));
  quietly(documents, () => touched.forEach(end));

  const told = new Set<Owner>();
  const tell = (node: Node, isDeep: boolean) => {
    const owner = findOwner(node);
    owner?.visit(node, isDeep);
    if (owner) told.add(owner);
  };
  for (const passage of touched) for (const node of passage.nodes) tell(node, false);
  for (const { target, attributeName, addedNodes } of changes) {
    tell(target, SWITCHES.includes(attributeName!) || (isElement(target) && target.matches("option")));
    for (const node of addedNodes) tell(node, true);
  }
  const hasRemoved = changes.some((change) => change.removedNodes.length > 0);
  for (const owner of told) owner.proceed(hasRemoved);
}

function mayHide({ attributeName, oldValue, target }: MutationRecord): boolean {
  if (attributeName !== "style") return attributeName === "class" || attributeName === "hidden";
  const switches = (style: string | null) => String(style?.match(/(display|visibility):[^;]*/g) ?? "");
  return switches(oldValue) !== switches((target as Element).getAttribute("style"));
}

/** Classes change all the time, and only one of them counts. */
function matters({ attributeName, oldValue, target }: MutationRecord): boolean {
  if (attributeName === "style" || attributeName === "hidden") return false;
  return (
    attributeName !== "class" || /\bnotranslate\b/.test(oldValue ?? "") !== (target as Element).matches(".notranslate")
  );
}

function passagesAt({
  type,
  target,
  attributeName,
  removedNodes,
  previousSibling,
  nextSibling,
}: MutationRecord): Set<Passage> {
  const element = isText(target) ? target.parentElement : isElement(target) ? target : null;
  const labels = element && labelsOf(element);
  const found: (Passage | null | undefined)[] = [];
  if (type === "attributes") {
    found.push(labels?.get(attributeName!), SWITCHES.includes(attributeName!) ? runOf.get(target) : null);
    if (attributeName === "name" || attributeName === "type") found.push(labels?.get("value"));
  } else {
    const own = runOf.get(target);
    if (own && (type === "characterData" || own.reads(target))) found.push(own);
    for (const node of [...removedNodes, previousSibling, nextSibling]) found.push(node && runOf.get(node));
  }
  if (element?.matches("option") && (type !== "attributes" || attributeName === "value")) {
    found.push(labels?.get("label"), ...[...element.childNodes].map((node) => runOf.get(node)));
  }
  return new Set(found.filter((passage) => !!passage));
}
