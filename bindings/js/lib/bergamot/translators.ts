// The translators of `@browsermt/bergamot-translator`.

import { TranslatorBacking } from "./backing.js";
import { Lane } from "./lane.js";
import type { BergamotOptions, TranslationRequest, TranslationResponse, TranslationWorker } from "./types.js";

/** The request was removed or aborted, or its translator was deleted. */
export class CancelledError extends Error {
  override name = "CancelledError";
  request?: TranslationRequest;
}

/** A newer request took the place of this one while it waited. */
export class SupersededError extends Error {
  override name = "SupersededError";
}

interface Waiting {
  request: TranslationRequest;
  signal?: AbortSignal;
  resolve(response: TranslationResponse<never>): void;
  reject(reason: unknown): void;
}

function cancel({ request, reject }: Waiting, reason: string): void {
  reject(Object.assign(new CancelledError(reason), { request }));
}

function run(lane: Lane, { request, signal, resolve, reject }: Waiting): Promise<void> {
  return lane
    .translate(request, signal)
    .then((text) => resolve({ request: request as never, target: { text } }), reject);
}

/** Translates many requests, those with the lowest `priority` first. */
export class BatchTranslator {
  backing: TranslatorBacking;
  #workers: number;
  #batchSize: number;
  /** The next to run is last. */
  #queue: Waiting[] = [];
  #arrivals: Waiting[] = [];
  #lanes = new Map<Lane, Waiting[]>();

  constructor(options: BergamotOptions = {}, backing: TranslatorBacking = new TranslatorBacking(options)) {
    this.backing = backing;
    this.#workers = Math.max(options?.workers ?? 1, 1);
    this.#batchSize = Math.max(options?.batchSize ?? 8, 1);
  }

  translate<Request extends TranslationRequest>(request: Request): Promise<TranslationResponse<Request>> {
    return new Promise((resolve, reject) => {
      if (this.#arrivals.push({ request, resolve, reject }) === 1) setTimeout(() => this.#dispatch());
    });
  }

  /** Cancels the requests that `matches` picks among those that have not started. */
  remove(matches: (request: TranslationRequest) => boolean): void {
    const stays = (waiting: Waiting) => !matches(waiting.request) || cancel(waiting, "removed by filter");
    [this.#queue, this.#arrivals] = [this.#queue.filter(stays), this.#arrivals.filter(stays)];
  }

  async delete(): Promise<void> {
    this.remove(() => true);
    for (const [lane, batch] of this.#lanes) {
      batch.forEach((waiting) => cancel(waiting, "translator got deleted"));
      lane.close();
    }
    this.#lanes.clear();
  }

  #dispatch(): void {
    if (this.#arrivals.length > 0) {
      const later = (one: Waiting, other: Waiting) => (other.request.priority ?? 0) - (one.request.priority ?? 0);
      this.#queue = [...this.#arrivals.splice(0).reverse(), ...this.#queue].sort(later);
    }
    while (this.#queue.length > 0) {
      const idle = [...this.#lanes].find(([, batch]) => batch.length === 0)?.[0];
      if (!idle && this.#lanes.size >= this.#workers) return;
      const [lane, batch] = [idle ?? new Lane(this.backing), this.#queue.splice(-this.#batchSize).reverse()];
      this.#lanes.set(lane, batch);
      void Promise.all(batch.map((waiting) => run(lane, waiting))).then(() => {
        batch.length = 0;
        this.#dispatch();
      });
    }
  }
}

/** Translates one request at a time, and keeps only the newest of those that wait: for text that is being typed. */
export class LatencyOptimisedTranslator {
  backing: TranslatorBacking;
  #lane?: Lane;
  #running?: Waiting;
  #waiting?: Waiting;

  constructor(options: BergamotOptions = {}, backing: TranslatorBacking = new TranslatorBacking(options)) {
    this.backing = backing;
  }

  /** Awaiting it starts the worker ahead of the first request. */
  get worker(): Promise<TranslationWorker> {
    return (this.#lane ??= new Lane(this.backing)).worker;
  }

  translate<Request extends TranslationRequest>(
    request: Request,
    { signal }: { signal?: AbortSignal } = {},
  ): Promise<TranslationResponse<Request>> {
    let abort = () => {};
    return new Promise<TranslationResponse<Request>>((resolve, reject) => {
      const waiting = { request, signal, resolve, reject };
      abort = () => cancel(waiting, "abort signal");
      if (signal?.aborted) return abort();
      signal?.addEventListener("abort", abort);
      this.#waiting?.reject(new SupersededError("superseded by a newer request"));
      this.#waiting = waiting;
      setTimeout(() => this.#dispatch());
    }).finally(() => signal?.removeEventListener("abort", abort));
  }

  async delete(): Promise<void> {
    for (const waiting of [this.#waiting, this.#running]) if (waiting) cancel(waiting, "translator got deleted");
    this.#lane?.close();
    this.#lane = this.#waiting = undefined;
  }

  async #dispatch(): Promise<void> {
    while (this.#waiting && !this.#running) {
      [this.#running, this.#waiting] = [this.#waiting, undefined];
      await run((this.#lane ??= new Lane(this.backing)), this.#running);
      this.#running = undefined;
    }
  }
}
