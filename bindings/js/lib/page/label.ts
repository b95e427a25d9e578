// An attribute that people read.

import { type Segment, textOf } from "../segments.js";
import { LETTER, setAttribute } from "./dom.js";
import type { Passage } from "./passage.js";

const ON_ANY = ["alt", "aria-label", "placeholder", "title"];
export const LABEL_NAMES = [...ON_ANY, "label", "value", "lang"];

const labels = new WeakMap<Element, Map<string, Label>>();

export const labelsOf = (element: Element): Map<string, Label> | undefined => labels.get(element);

/** What the page itself has put in an attribute. */
export function originalValue(element: Element, name: string): string | null {
  const label = labelsOf(element)?.get(name);
  return label?.isIntact() ? label.original : element.getAttribute(name);
}

/** A form sends the text of an option that has no value. So its text stays, and its `label` shows the translation. */
export const sendsItsText = (element: Element): element is HTMLOptionElement => element.matches("option:not([value])");

/** The attributes to translate, each with its text. */
export function findLabels(element: Element): [name: string, text: string][] {
  const names = [...ON_ANY];
  if (element.matches("optgroup,option")) names.push("label");
  // A form sends the value of a button that has a name.
  if (element.matches("input:is([type=button],[type=reset],[type=submit]:not([name]))")) names.push("value");
  const textIn = (name: string) =>
    originalValue(element, name) || (name === "label" && sendsItsText(element) ? element.text : "");
  return names.map((name): [string, string] => [name, textIn(name)]).filter(([, text]) => LETTER.test(text));
}

export class Label implements Passage {
  readonly source: Segment;
  readonly element: Element;
  readonly nodes: Node[];
  readonly original: string | null;
  #name: string;
  #shown: string | null;
  #isOverwritten = false;

  constructor(element: Element, name: string, text: string) {
    this.source = [text];
    this.element = element;
    this.nodes = [element];
    this.#name = name;
    this.original = this.#shown = element.getAttribute(name);
    labels.set(element, (labels.get(element) ?? new Map()).set(name, this));
  }

  isIntact(): boolean {
    return !this.#isOverwritten && this.element.getAttribute(this.#name) === this.#shown;
  }

  show(translation: Segment): undefined {
    this.#shown = textOf(translation);
    setAttribute(this.element, this.#name, this.#shown);
  }

  hear(change: MutationRecord): void {
    this.#isOverwritten ||= change.attributeName === this.#name;
  }

  restore(): void {
    if (this.isIntact()) setAttribute(this.element, this.#name, this.original);
    labels.get(this.element)?.delete(this.#name);
  }
}
