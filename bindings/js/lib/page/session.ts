// One call of `translateElement`: it finds passages in short turns, and shows their translations as they come.

import type { Translator } from "../translator.js";
import { soon } from "../platform.js";
import { type Segment, textOf } from "../segments.js";
import type { TranslateOptions } from "../types.js";
import { AMOUNT, hasMoreElementsThan, isElement, isText, LETTER, outer, TURN_MS } from "./dom.js";
import { findLabels, Label, labelsOf, originalValue, sendsItsText } from "./label.js";
import { Memory } from "./memory.js";
import type { Passage } from "./passage.js";
import { Queue } from "./queue.js";
import { Roles } from "./roles.js";
import { findRun, Run } from "./run.js";
import { begin, end, findOwner, type Owner, ownerOf, owners, runOf, watch, write } from "./watch.js";

/** How long the passages of removed nodes may be held. */
const SWEEP_MS = 1000;
/**
 * A new `lang` has everything within styled and laid out again. So a large element gets it last, when its passages have
 * their own, and a huge one, whose styles alone take too long, never does.
 */
const LARGE = { elements: 300, characters: 20_000 };
const HUGE = { elements: 3000 };

export interface Listener {
  /** With the share of what the page had at first that is translated. */
  onProgress(fraction: number): void;
  onDone(): void;
  onError(error: unknown): void;
}

let calls = 0;

/** The second timer comes after the frame, even if that outlasts the first. */
const pause = () => new Promise<void>((resume) => setTimeout(() => setTimeout(resume, 5), 20));

export class Session implements Owner {
  /** Where two calls overlap, the later one counts. */
  #number = calls++;
  #roots: Element[];
  #translator: Translator;
  #options: TranslateOptions;
  #listener: Listener;
  #memory: Memory;
  #queue: Queue;
  #stopped = new AbortController();
  #passages = new Set<Passage>();
  #unfinished = new Set<Passage>();
  #expected = new WeakSet<Element>();
  #documents = new Set<Document>();
  /** Nodes to look at, the next one last, each with whether its content counts. Changes go before the first walk. */
  #changed: [Node, boolean][] = [];
  #unwalked: [Node, boolean][];
  /** They wait until the other changes are dealt with, since a page may restyle all of itself in each frame. */
  #restyled = new Set<Node>();
  /** What the first walk has found and is not yet shown, and how much that was in all. */
  #awaited = new Set<Passage>();
  #total = 0;
  #withoutLanguage = new Set<Element>();
  #isWalking = true;
  #isDone = false;
  #hasTurn = false;
  #willSweep = false;
  #paused = Promise.resolve();

  constructor(root: Element, translator: Translator, options: TranslateOptions, listener: Listener) {
    const { head, body } = root.ownerDocument;
    this.#roots = root === body && head ? [root, head] : [root];
    [this.#translator, this.#options, this.#listener] = [translator, options, listener];
    this.#memory = Memory.of(translator, options);
    this.#queue = new Queue(translator.workers, this.#stopped.signal, (group, priority) =>
      this.#translate(group, priority),
    );
    this.#unwalked = this.#roots.map((own) => [own, true]);
    this.#documents.add(root.ownerDocument);
    write(this.#documents, () => {
      for (const own of this.#roots) {
        this.#takeOver(own);
        owners.set(own, this);
        watch(own);
      }
      if (root === body) this.#setLanguage(root.ownerDocument.documentElement);
    });
    // A style may depend on the window's size, or on a box that is ticked.
    for (const type of ["resize", "change"]) {
      root.ownerDocument.defaultView?.addEventListener(type, () => this.restyle(root), {
        signal: this.#stopped.signal,
      });
    }
    this.#takeTurnSoon();
  }

  /** Nothing more is translated. A passage that the page changes still goes back to its source. */
  stop(): void {
    this.#stopped.abort();
    this.#queue.clear();
    [this.#changed, this.#unwalked] = [[], []];
    this.#restyled.clear();
    this.#finish();
  }

  /** A later call for the same element is undone too, since it has taken over the passages. */
  undo(): void {
    this.stop();
    write(this.#documents, () => this.#passages.forEach(end));
    for (const root of this.#roots.splice(0)) {
      const owner = owners.get(root);
      owners.delete(root);
      if (owner !== this && owner instanceof Session) owner.undo();
    }
  }

  forget(passage: Passage): void {
    [this.#passages, this.#unfinished, this.#awaited].forEach((all) => all.delete(passage));
    this.#queue.delete(passage);
  }

  visit(node: Node, isDeep: boolean): void {
    if (!this.#stopped.signal.aborted) this.#changed.push([node, isDeep]);
  }

  restyle(node: Node): void {
    if (this.#stopped.signal.aborted) return;
    this.#restyled.add(node);
    this.proceed(false);
  }

  /** One turn comes at once, so that a known translation is back before the paint. More could lock up the page. */
  proceed(hasRemoved: boolean): void {
    if (hasRemoved && !this.#willSweep) setTimeout(() => this.#dropRemoved(), SWEEP_MS);
    this.#willSweep ||= hasRemoved;
    if (this.#hasTurn) return;
    this.#takeTurnSoon();
    queueMicrotask(() => this.#takeTurn());
  }

  #takeTurnSoon(): void {
    this.#hasTurn = true;
    soon(() => {
      this.#hasTurn = false;
      this.#takeTurn();
      if (!this.#hasTurn && this.#changed.length + this.#unwalked.length + this.#restyled.size > 0)
        this.#takeTurnSoon();
    });
  }

  #takeTurn(): void {
    if (this.#stopped.signal.aborted) return;
    const deadline = performance.now() + TURN_MS;
    write(this.#documents, () => {
      const roles = new Roles(this.#roots[0], this.#translator.from);
      if (this.#changed.length === 0) {
        this.#changed = [...this.#restyled].map((node) => [node, true]);
        this.#restyled.clear();
      }
      // Each kind gets a step at least, so that neither can starve the other.
      for (const nodes of [this.#changed, this.#unwalked]) {
        for (let next; (next = nodes.pop());) {
          this.#look(...next, nodes, roles);
          if (performance.now() > deadline) break;
        }
      }
    });
    if (this.#isWalking && this.#unwalked.length === 0) this.#queue.complete();
    this.#isWalking = this.#unwalked.length > 0;
    this.#finishIfDone();
  }

  #look(node: Node, isDeep: boolean, pending: [Node, boolean][], roles: Roles): void {
    if (isElement(node)) this.#takeOver(node);
    if (findOwner(node) !== this) return;
    if (isText(node)) return this.#lookAtText(node, roles);
    if (!isElement(node)) return;
    this.#lookAtLabels(node, roles);
    const run = runOf.get(node);
    if (run && !run.showsSameWords()) {
      end(run);
      for (const own of run.nodes) pending.push([own, false]);
    }
    if (!isDeep) return;
    for (const parent of [node, ...this.#enter(node)]) {
      for (let child = parent.lastChild; child; child = child.previousSibling) pending.push([child, true]);
    }
  }

  /** The shadow root or the frame's document within an element. Either may come later. */
  #enter(element: Element): Node[] {
    const again = () => {
      this.visit(element, true);
      this.proceed(true);
    };
    const { signal } = this.#stopped;
    if (element.matches("iframe,frame,:not(:defined)") && !this.#expected.has(element)) {
      this.#expected.add(element);
      element.addEventListener("load", again, { signal });
      element.ownerDocument.defaultView?.customElements.whenDefined(element.localName).then(again, () => {});
    }
    const frame = (element as HTMLIFrameElement).contentDocument;
    if (frame) this.#documents.add(frame);
    const inner = [element.shadowRoot, frame].filter((node) => !!node);
    inner.forEach(watch);
    return inner;
  }

  #lookAtText(text: Text, roles: Roles): void {
    const [parent, known] = [outer(text), runOf.get(text)];
    if (parent && sendsItsText(parent)) return this.#lookAtLabels(parent, roles);
    const isWanted = () => !!parent && roles.allowsText(parent);
    if (known && !(isWanted() && this.#keeps(known))) end(known);
    if (runOf.has(text) || !(LETTER.test(text.data) || AMOUNT.test(text.data)) || !isWanted()) return;
    let run = new Run(findRun(text, roles), roles);
    const overlapping = run.nodes.flatMap((node) => runOf.get(node) ?? []);
    if (overlapping.length > 0) {
      overlapping.forEach(end);
      run = new Run(findRun(text, roles), roles);
    }
    this.#add(run);
  }

  #lookAtLabels(element: Element, roles: Roles): void {
    const isWanted = (element.hasAttributes() || sendsItsText(element)) && roles.allowsLabels(element);
    for (const label of labelsOf(element)?.values() ?? []) if (!isWanted || !this.#keeps(label)) end(label);
    for (const [name, text] of isWanted ? findLabels(element) : []) {
      if (!labelsOf(element)?.has(name)) this.#add(new Label(element, name, text));
    }
    const needsLanguage =
      element === this.#roots[0] || element.matches("html") || originalValue(element, "lang") !== null;
    if (needsLanguage && roles.allowsText(element)) this.#setLanguage(element);
  }

  #setLanguage(element: Element): void {
    const known = labelsOf(element)?.get("lang");
    if (known && !this.#keeps(known)) end(known);
    if (!this.#translator.to || labelsOf(element)?.has("lang")) return;
    const isLarge = () => hasMoreElementsThan(element, LARGE.elements) || element.textContent.length > LARGE.characters;
    if (this.#isDone ? hasMoreElementsThan(element, HUGE.elements) : isLarge())
      return void this.#withoutLanguage.add(element);
    this.#withoutLanguage.delete(element);
    const label = new Label(element, "lang", "");
    this.#own(label);
    label.show([this.#translator.to]);
  }

  /** Ends the earlier call for this element, if there is one, and keeps what it has done if that is the same. */
  #takeOver(root: Element): void {
    const earlier = owners.get(root);
    if (earlier === this || !(earlier instanceof Session) || earlier.#number > this.#number) return;
    earlier.stop();
    owners.delete(root);
    for (const passage of earlier.#passages) if (!this.#keeps(passage)) end(passage);
  }

  /** Whether a passage can stay as it is. It is then this call's. */
  #keeps(passage: Passage): boolean {
    const owner = ownerOf.get(passage);
    if (!(owner instanceof Session) || !passage.isIntact()) return false;
    if (owner === this) return true;
    if (owner.#memory !== this.#memory || owner.#unfinished.has(passage)) return false;
    owner.forget(passage);
    this.#own(passage);
    return true;
  }

  #own(passage: Passage): void {
    begin(passage, this);
    this.#passages.add(passage);
  }

  #add(passage: Passage): void {
    if (!passage.translation && !LETTER.test(textOf(passage.source))) return;
    this.#own(passage);
    const known = passage.translation ?? this.#memory.recall(passage.source);
    if (known) return this.#show(passage, known);
    const guess =
      this.#memory.guess(passage.source) ?? (this.#isWalking ? undefined : this.#memory.extend(passage.source));
    if (guess) passage.show(guess);
    this.#unfinished.add(passage);
    this.#queue.add(passage);
    if (this.#isWalking) {
      this.#awaited.add(passage);
      this.#total++;
    }
  }

  #show(passage: Passage, translation: Segment): void {
    const parts = translation === passage.source ? undefined : passage.show(translation);
    const wasAwaited = this.#awaited.delete(passage);
    this.#unfinished.delete(passage);
    if (this.#withoutLanguage.size > 0 && !this.#withoutLanguage.has(passage.element))
      this.#setLanguage(passage.element);
    if (!parts) return;
    end(passage);
    for (const part of parts) {
      this.#add(part);
      if (wasAwaited && this.#unfinished.has(part)) this.#awaited.add(part);
    }
  }

  /** Settles once the translator is free for another group. */
  async #translate(group: Passage[], priority: "high" | "low"): Promise<void> {
    const [sources, { signal }] = [group.map((passage) => passage.source), this.#stopped];
    const translating = this.#translator.translateSegments(sources, { ...this.#options, priority, signal });
    translating
      .then(async (translations) => {
        // Groups arrive together, and one after the other they would hold the page. A hidden page's timers are slow.
        if (priority === "low" && !document.hidden) await (this.#paused = this.#paused.then(pause));
        if (!signal.aborted) this.#showGroup(group, translations);
      })
      .catch((error) => {
        if (!signal.aborted) this.#listener.onError(error);
        this.stop();
      });
    await translating.catch(() => {});
  }

  #showGroup(group: Passage[], translations: Segment[]): void {
    write(this.#documents, () => {
      group.forEach((passage, index) => {
        this.#memory.add(passage.source, translations[index]);
        if (ownerOf.get(passage) !== this) return;
        if (passage.isIntact()) this.#show(passage, translations[index]);
        else end(passage);
      });
    });
    if (this.#isDone || this.#isWalking) return;
    // The layout is done now, so that the next frame is left with the painting alone.
    this.#roots[0].getBoundingClientRect();
    if (this.#awaited.size > 0) this.#listener.onProgress(Math.max(1 - this.#awaited.size / this.#total, 0));
    this.#finishIfDone();
  }

  #finishIfDone(): void {
    if (this.#isDone || this.#isWalking || this.#awaited.size > 0) return;
    this.#finish();
    write(this.#documents, () => this.#withoutLanguage.forEach((element) => this.#setLanguage(element)));
    this.#listener.onProgress(1);
  }

  #finish(): void {
    if (!this.#isDone) this.#listener.onDone();
    this.#isDone = true;
  }

  #dropRemoved(): void {
    this.#willSweep = false;
    const isGone = ({ element }: Passage) =>
      this.#roots[0]?.isConnected && (!element.isConnected || !element.ownerDocument.defaultView);
    write(this.#documents, () => this.#passages.forEach((passage) => isGone(passage) && end(passage)));
    for (const element of this.#withoutLanguage) if (!element.isConnected) this.#withoutLanguage.delete(element);
    for (const document of this.#documents) if (!document.defaultView) this.#documents.delete(document);
  }
}
