// Calls the worker's operations as if they were local.

import { NeroliError } from "./error.js";
import { startWorker, type WorkerPort } from "./platform.js";
import type { Call, Operations, Reply, Settings } from "./worker.js";

interface Waiter {
  resolve(value: never): void;
  reject(reason: unknown): void;
  onProgress?: (fraction: number) => void;
}

export type Result<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;
export type Extras = { transfer?: ArrayBuffer[]; signal?: AbortSignal; onProgress?: Waiter["onProgress"] };
export type Arguments<Name extends keyof Operations> =
  Parameters<Operations[Name]> extends [number, ...infer A] ? A : [];

export class Channel {
  #settings: Settings;
  #port?: WorkerPort<Reply, Call>;
  #waiters = new Map<number, Waiter>();
  #closed?: string;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#port = this.#start();
  }

  /** Whatever the call makes in the worker goes by `id`. */
  call<Name extends keyof Operations>(
    id: number,
    name: Name,
    args: Arguments<Name>,
    extras: Extras = {},
  ): Promise<Result<Name>> {
    const { transfer, signal, onProgress } = extras;
    const abort = () => {
      this.#take(id)?.reject(signal?.reason);
      this.release(id);
    };
    return new Promise<never>((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#closed) throw new NeroliError(`${this.#closed}; make a new Engine`);
      this.#port ??= this.#start();
      this.#port.send({ id, name, args }, transfer);
      this.#waiters.set(id, { resolve, reject, onProgress });
      this.#port.setBusy(true);
      signal?.addEventListener("abort", abort);
    }).finally(() => signal?.removeEventListener("abort", abort));
  }

  /** Frees whatever the call with this id made. Nothing waits for the answer. */
  release(id: number): void {
    this.#port?.send({ id: 0, name: "release", args: [id] });
  }

  close(reason: string): void {
    this.#closed ??= reason;
    this.#stop(reason);
  }

  #start(): WorkerPort<Reply, Call> {
    let hasAnswered = false;
    // A worker that never ran holds nothing, so the next call may start another.
    const onCrash = (cause: string) =>
      hasAnswered ? this.close(`the worker failed: ${cause}`) : this.#stop(`the worker failed: ${cause}; try again`);
    const port = startWorker<Reply, Call>(onCrash);
    port.listen((reply) => {
      hasAnswered = true;
      if ("progress" in reply) return this.#waiters.get(reply.id)?.onProgress?.(reply.progress);
      if ("value" in reply) return this.#take(reply.id)?.resolve(reply.value as never);
      if (reply.fatal) return this.close(`the engine failed: ${reply.error}`);
      this.#take(reply.id)?.reject(new NeroliError(reply.error));
    });
    port.send(this.#settings);
    port.setBusy(false);
    return port;
  }

  #stop(reason: string): void {
    this.#port?.stop();
    this.#port = undefined;
    for (const id of this.#waiters.keys()) this.#take(id)?.reject(new NeroliError(reason));
  }

  #take(id: number): Waiter | undefined {
    const waiter = this.#waiters.get(id);
    this.#waiters.delete(id);
    this.#port?.setBusy(this.#waiters.size > 0);
    return waiter;
  }
}
