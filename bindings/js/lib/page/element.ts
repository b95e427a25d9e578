import type { Translator } from "../engine.js";
import type { TranslateOptions } from "../types.js";
import { Markup } from "./markup.js";
import { Passages } from "./passages.js";

/** Enough to fill a batch, and few enough that the page changes steadily. */
const PASSAGES_PER_CALL = 16;

export interface PageTranslation {
  /** Settles when all the text is translated, or when it is undone. */
  done: Promise<void>;
  /** Stops the work and puts the original text back. */
  undo(): void;
}

interface Passage {
  html: string;
  element: Element;
  apply(translated: string): () => void;
}

/**
 * Translates an element of a live page in place, starting with what is on the screen.
 *
 * Elements stay the same objects, with their listeners. Content that is added later needs another call.
 */
export function translateElement(
  element: Element,
  translator: Translator,
  { signal, onProgress, ...options }: Pick<TranslateOptions, "glossary" | "raw" | "signal" | "onProgress"> = {},
): PageTranslation {
  const passages = findPassages(element);
  const undone = new AbortController();
  const stopped = signal ? AbortSignal.any([signal, undone.signal]) : undone.signal;
  const undos: (() => void)[] = [];
  let count = 0;

  const translate = async (group: Passage[], priority: "high" | "low") => {
    const texts = group.map((passage) => passage.html);
    const translations = await translator.translate(texts, { ...options, format: "html", priority, signal: stopped });
    stopped.throwIfAborted();
    group.forEach((passage, index) => undos.push(passage.apply(translations[index].text)));
    onProgress?.((count += group.length) / passages.length);
  };
  const visible = new Set(passages.filter((passage) => isOnScreen(passage.element)));
  const calls = [
    ...inGroups([...visible]).map((group) => translate(group, "high")),
    ...inGroups(passages.filter((passage) => !visible.has(passage))).map((group) => translate(group, "low")),
  ];
  if (translator.to && element.hasAttribute("lang")) undos.push(set(element.getAttributeNode("lang")!, translator.to));
  return {
    done: Promise.all(calls).then(
      () => {},
      (error) => (undone.signal.aborted ? undefined : Promise.reject(error)),
    ),
    undo() {
      undone.abort();
      undos.splice(0).forEach((undo) => undo());
    },
  };
}

function findPassages(root: Element): Passage[] {
  const { runs, attributes, roles } = new Passages(root);
  const prose = runs.map((run): Passage => {
    const markup = new Markup(run, roles);
    const element = run.parent instanceof ShadowRoot ? run.parent.host : run.parent;
    return { html: markup.html, element, apply: (translated) => markup.apply(translated) };
  });
  const labels = attributes.map((attribute): Passage => {
    // A detached stand-in gives the value the same escaping as other text.
    const [original, parent] = [attribute.value, document.createElement("p")];
    parent.append(original);
    const markup = new Markup({ parent, nodes: [...parent.childNodes] }, roles);
    const apply = (translated: string) => {
      markup.apply(translated);
      return attribute.value === original ? set(attribute, parent.textContent) : () => {};
    };
    return { html: markup.html, element: attribute.ownerElement!, apply };
  });
  return [...prose, ...labels];
}

/** Returns what undoes it. */
function set(attribute: Attr, value: string): () => void {
  const original = attribute.value;
  attribute.value = value;
  return () => attribute.value === value && (attribute.value = original);
}

function isOnScreen(element: Element): boolean {
  const { top, right, bottom, left } = element.getBoundingClientRect();
  return bottom > 0 && right > 0 && top < innerHeight && left < innerWidth;
}

function inGroups(passages: Passage[]): Passage[][] {
  const length = Math.ceil(passages.length / PASSAGES_PER_CALL);
  return Array.from({ length }, (_, at) => passages.slice(at * PASSAGES_PER_CALL, (at + 1) * PASSAGES_PER_CALL));
}
