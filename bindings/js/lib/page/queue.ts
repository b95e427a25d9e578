// The passages that wait for their translation. Those on the screen go first, also as the user scrolls.
//
// An IntersectionObserver would measure them all in every frame. This looks at them in short turns between frames.

import { soon } from "../platform.js";
import { textOf } from "../segments.js";
import { isInSight, TURN_MS } from "./dom.js";
import type { Passage } from "./passage.js";

type Priority = "high" | "low";
type Translate = (group: Passage[], priority: Priority) => Promise<void>;

/** What is in sight should come soon. The rest comes in larger groups, since each costs the browser a layout. */
const GROUP = { high: { passages: 48, characters: 2000 }, low: { passages: 64, characters: 4000 } };
const GROUPS_PER_WORKER = 2;
/** They may bring other passages into sight. */
const MOVES = ["scroll", "click"];
const AFTER_MOVE_MS = 40;

export class Queue {
  #translate: Translate;
  #room: Record<Priority, number>;
  #waiting = new Set<Passage>();
  #visible = new Set<Passage>();
  #unmeasured = new Set<Passage>();
  #willLook = false;
  #hasMoved = false;
  #stopped: AbortSignal;
  /** What is out of sight waits until all of the page has been found, and then looked at. */
  #isComplete = false;
  #isOpen = false;

  constructor(workers: number, stopped: AbortSignal, translate: Translate) {
    this.#stopped = stopped;
    this.#translate = translate;
    this.#room = { high: GROUPS_PER_WORKER * workers, low: GROUPS_PER_WORKER * workers };
  }

  add(passage: Passage): void {
    this.#waiting.add(passage);
    this.#unmeasured.add(passage);
    const [root, options] = [passage.element.getRootNode(), { capture: true, passive: true, signal: this.#stopped }];
    for (const name of MOVES) root.addEventListener(name, this.#hearMove, options);
    this.#lookSoon();
  }

  delete(passage: Passage): void {
    [this.#waiting, this.#visible, this.#unmeasured].forEach((all) => all.delete(passage));
  }

  /** All that the page had at first has been added. */
  complete(): void {
    this.#isComplete = true;
    this.#lookSoon();
  }

  clear(): void {
    [this.#waiting, this.#visible, this.#unmeasured].forEach((all) => all.clear());
  }

  #hearMove = () => {
    if (this.#hasMoved || this.#waiting.size === 0) return;
    this.#hasMoved = true;
    setTimeout(() => {
      this.#hasMoved = false;
      // Those that a look has yet to reach keep their place, so that steady scrolling starves none.
      for (const passage of this.#waiting) this.#unmeasured.add(passage);
      this.#lookSoon();
    }, AFTER_MOVE_MS);
  };

  #lookSoon(): void {
    if (!this.#willLook) soon(() => this.#look());
    this.#willLook = true;
  }

  #look(): void {
    this.#willLook = false;
    const deadline = performance.now() + TURN_MS;
    for (const passage of this.#unmeasured) {
      this.#unmeasured.delete(passage);
      if (isInSight(passage.element)) this.#visible.add(passage);
      else this.#visible.delete(passage);
      if (performance.now() > deadline) break;
    }
    if (this.#unmeasured.size > 0) this.#lookSoon();
    else this.#isOpen = this.#isComplete;
    this.#send();
  }

  #send(): void {
    while (this.#visible.size > 0 && this.#room.high > 0) this.#sendGroup(this.#visible, "high");
    while (this.#isOpen && this.#waiting.size > 0 && this.#room.low > 0) {
      this.#sendGroup(this.#visible.size > 0 ? this.#visible : this.#waiting, "low");
    }
  }

  #sendGroup(from: Set<Passage>, priority: Priority): void {
    const group: Passage[] = [];
    let characters = 0;
    for (const passage of from) {
      if (group.length === GROUP[priority].passages || characters >= GROUP[priority].characters) break;
      group.push(passage);
      characters += textOf(passage.source).length;
      this.delete(passage);
    }
    this.#room[priority]--;
    void this.#translate(group, priority).finally(() => {
      this.#room[priority]++;
      this.#send();
    });
  }
}
