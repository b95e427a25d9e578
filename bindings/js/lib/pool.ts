// An engine's workers. Each has its own copy of every file and model, under the same id.

import { type Arguments, Channel, type Extras, type Result } from "./channel.js";
import { NeroliError } from "./error.js";
import type { Operations, Settings } from "./worker.js";

const MOST_WORKERS = 64;

export class Pool {
  /** With the characters that each has yet to translate. */
  #workers: { channel: Channel; load: number }[];
  #lastId = 0;

  constructor(workers: number, settings: Settings) {
    if (!Number.isInteger(workers) || workers < 1 || workers > MOST_WORKERS) {
      throw new NeroliError(`give a whole number of workers from 1 to ${MOST_WORKERS}`);
    }
    this.#workers = Array.from({ length: workers }, () => ({
      channel: new Channel(settings),
      load: 0,
    }));
  }

  get size(): number {
    return this.#workers.length;
  }

  /** Either every worker has what the call makes, or none has. */
  async callAll<Name extends keyof Operations>(
    name: Name,
    args: Arguments<Name>,
    extras: Extras = {},
  ): Promise<Result<Name>[]> {
    const id = ++this.#lastId;
    const shared = this.size > 1 ? { ...extras, transfer: undefined } : extras;
    try {
      return await Promise.all(this.#workers.map(({ channel }) => channel.call(id, name, args, shared)));
    } catch (error) {
      this.release(id);
      throw error;
    }
  }

  /** Calls the worker that has least to do. */
  async callOne<Name extends keyof Operations>(
    name: Name,
    args: Arguments<Name>,
    load = 0,
    extras: Extras = {},
  ): Promise<Result<Name>> {
    const worker = this.#workers.reduce((best, other) => (other.load < best.load ? other : best));
    worker.load += load;
    try {
      return await worker.channel.call(++this.#lastId, name, args, extras);
    } finally {
      worker.load -= load;
    }
  }

  release(id: number): void {
    this.#workers.forEach(({ channel }) => channel.release(id));
  }

  close(reason: string): void {
    this.#workers.forEach(({ channel }) => channel.close(reason));
  }
}
