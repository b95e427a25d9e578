import type { Segment } from "../segments.js";

/** What is translated as one: a run of nodes, or an attribute. It lasts until the page changes any part of it. */
export interface Passage {
  readonly source: Segment;
  /** Set if it is known already, from the sentence that this is a part of. */
  readonly translation?: Segment;
  /** What it is shown in. */
  readonly element: Element;
  /** The nodes whose change ends it, and from which it is found again. */
  readonly nodes: Node[];
  /** Whether the page is as this left it. Changes are not heard while a node is out of the document. */
  isIntact(): boolean;
  /** Shows a translation in place of any other. If the nodes cannot hold it, returns smaller passages that can. */
  show(translation: Segment): Passage[] | undefined;
  /** Learns of a change that the page has made. */
  hear(change: MutationRecord): void;
  /** Puts back the source, with the page's changes. */
  restore(): void;
}
