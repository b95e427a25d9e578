// The passages that wait for their translation. Those on the screen go first, also as the user scrolls.

import { textOf } from "../segments.js";
import type { Passage } from "./passage.js";

/** A group fills a batch, and is small enough that the page changes steadily. */
const MOST_PASSAGES = 48;
const MOST_CHARACTERS = 2000;
const GROUPS_PER_WORKER = 3;
/** A hidden page is never told what is on the screen. */
const SIGHT_MS = 100;

type Translate = (group: Passage[], priority: "high" | "low") => Promise<void>;

export class Queue {
  #translate: Translate;
  #room: { high: number; low: number };
  #waiting = new Set<Passage>();
  #visible = new Set<Passage>();
  #byElement = new Map<Element, { passages: Set<Passage>; isVisible: boolean }>();
  #observer = new IntersectionObserver((entries) => this.#see(entries), { rootMargin: "25%" });
  /** What is out of sight waits until all of the page has been looked at. */
  #isOpen = false;

  constructor(workers: number, translate: Translate) {
    this.#translate = translate;
    this.#room = { high: GROUPS_PER_WORKER * workers, low: GROUPS_PER_WORKER * workers };
  }

  add(passage: Passage): void {
    if (!this.#byElement.has(passage.element)) {
      this.#byElement.set(passage.element, { passages: new Set(), isVisible: false });
      this.#observer.observe(passage.element);
    }
    const { passages, isVisible } = this.#byElement.get(passage.element)!;
    passages.add(passage);
    this.#waiting.add(passage);
    if (isVisible) this.#visible.add(passage);
  }

  delete(passage: Passage): void {
    if (!this.#waiting.delete(passage)) return;
    this.#visible.delete(passage);
    const { passages } = this.#byElement.get(passage.element)!;
    passages.delete(passage);
    if (passages.size > 0) return;
    this.#byElement.delete(passage.element);
    this.#observer.unobserve(passage.element);
  }

  /** Lets all passages go, once the next frame has shown which are in sight. */
  open(): void {
    const open = () => {
      this.#isOpen = true;
      this.#see(this.#observer.takeRecords());
    };
    if (document.hidden) setTimeout(open, SIGHT_MS);
    else requestAnimationFrame(() => setTimeout(open));
    // A frame that is out of sight may get no animation frames either.
    setTimeout(open, 10 * SIGHT_MS);
  }

  send(): void {
    while (this.#visible.size > 0 && this.#room.high > 0) this.#sendGroup(this.#visible, "high");
    while (this.#isOpen && this.#waiting.size > 0 && this.#room.low > 0) {
      this.#sendGroup(this.#visible.size > 0 ? this.#visible : this.#waiting, "low");
    }
  }

  clear(): void {
    this.#observer.disconnect();
    [this.#waiting, this.#visible, this.#byElement].forEach((all) => all.clear());
  }

  #see(entries: IntersectionObserverEntry[]): void {
    for (const { target, isIntersecting } of entries) {
      const known = this.#byElement.get(target);
      if (!known) continue;
      known.isVisible = isIntersecting;
      for (const passage of known.passages) this.#visible[isIntersecting ? "add" : "delete"](passage);
    }
    this.send();
  }

  #sendGroup(from: Set<Passage>, priority: "high" | "low"): void {
    const group: Passage[] = [];
    let characters = 0;
    for (const passage of from) {
      if (group.length === MOST_PASSAGES || characters >= MOST_CHARACTERS) break;
      group.push(passage);
      characters += textOf(passage.source).length;
      this.delete(passage);
    }
    this.#room[priority]--;
    void this.#translate(group, priority).finally(() => {
      this.#room[priority]++;
      this.send();
    });
  }
}
