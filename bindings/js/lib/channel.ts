// Calls the worker's operations as if they were local.

import { NeroliError } from "./error.js";
import { startWorker, type WorkerPort } from "./platform.js";
import type { Call, Operations, Reply } from "./worker.js";

interface Waiter {
  resolve(value: never): void;
  reject(reason: unknown): void;
  onProgress?: (fraction: number) => void;
}

type Arguments<Name extends keyof Operations> = Parameters<Operations[Name]> extends [number, ...infer A] ? A : [];

export class Channel {
  #port: WorkerPort<Reply, Call> = startWorker((cause) => this.close(`the worker failed: ${cause}`));
  #waiters = new Map<number, Waiter>();
  #lastId = 0;
  #closed?: string;

  constructor() {
    this.#port.listen((reply) => {
      if ("progress" in reply) return this.#waiters.get(reply.id)?.onProgress?.(reply.progress);
      if ("value" in reply) return this.#take(reply.id)?.resolve(reply.value as never);
      if (reply.fatal) return this.close(`the engine failed: ${reply.error}`);
      this.#take(reply.id)?.reject(new NeroliError(reply.error));
    });
  }

  call<Name extends keyof Operations>(
    name: Name,
    args: Arguments<Name>,
    extras: { transfer?: ArrayBuffer[]; signal?: AbortSignal; onProgress?: Waiter["onProgress"] } = {},
  ): Promise<Awaited<ReturnType<Operations[Name]>>> {
    const { transfer, signal, onProgress } = extras;
    const id = ++this.#lastId;
    const abort = () => {
      this.#take(id)?.reject(signal?.reason);
      this.release(id);
    };
    return new Promise<never>((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#closed) throw new NeroliError(`${this.#closed}; make a new Engine`);
      this.#port.send({ id, name, args }, transfer);
      this.#waiters.set(id, { resolve, reject, onProgress });
      this.#port.setBusy(true);
      signal?.addEventListener("abort", abort);
    }).finally(() => signal?.removeEventListener("abort", abort));
  }

  /** Frees whatever the call with this id made. After `close` there is nothing left to free. */
  release(id: number): void {
    this.call("release", [id]).catch(() => {});
  }

  close(reason: string): void {
    this.#closed ??= reason;
    this.#port.stop();
    for (const id of this.#waiters.keys()) this.#take(id)?.reject(new NeroliError(reason));
  }

  #take(id: number): Waiter | undefined {
    const waiter = this.#waiters.get(id);
    this.#waiters.delete(id);
    this.#port.setBusy(this.#waiters.size > 0);
    return waiter;
  }
}
