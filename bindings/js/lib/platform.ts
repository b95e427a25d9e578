// What differs between browsers and Node. Node's modules are not imported, so that bundlers have nothing to resolve.

const node = typeof process === "undefined" || !process.versions?.node ? undefined : process;

export interface Port<In, Out> {
  send(message: Out, transfer?: ArrayBuffer[]): void;
  listen(handle: (message: In) => void): void;
}

export interface WorkerPort<In, Out> extends Port<In, Out> {
  /** An idle worker must not keep Node running. */
  setBusy(busy: boolean): void;
  stop(): void;
}

export function startWorker<In, Out>(onCrash: (cause: string) => void): WorkerPort<In, Out> {
  if (node) {
    const { Worker: Thread } = node.getBuiltinModule("node:worker_threads");
    // Flags such as --input-type are for the main script alone.
    const thread = new Thread(new URL("./worker.js", import.meta.url), { execArgv: [] });
    thread.on("error", (error) => onCrash(String(error)));
    return {
      send: (message, transfer) => thread.postMessage(message, transfer),
      listen: (handle) => thread.on("message", handle),
      setBusy: (busy) => (busy ? thread.ref() : thread.unref()),
      stop: () => void thread.terminate(),
    };
  }
  const moved = inPackage("worker.js");
  // Bundlers find the worker only if it is started in just these words.
  const worker = moved
    ? new Worker(moved, { type: "module" })
    : new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  const address = moved ?? `worker.js beside ${import.meta.url}`;
  worker.onerror = (event) => onCrash(event.message ?? `its script, ${address}, did not load`);
  return {
    send: (message, transfer = []) => worker.postMessage(message, transfer),
    listen: (handle) => (worker.onmessage = (event) => handle(event.data)),
    setBusy: () => {},
    stop: () => worker.terminate(),
  };
}

/** Where a file of this package is, if Vite's dev server has taken this script to its cache and left the others behind. */
export function inPackage(name: string): URL | undefined {
  const modules = String(import.meta.url).match(/^(.*?\/node_modules)\/\.[^?]*\/deps\/[^/]+$/)?.[1];
  return modules ? new URL(`${modules}/neroli/dist/${name}`) : undefined;
}

export function parentPort<In, Out>(): Port<In, Out> {
  const parent = node?.getBuiltinModule("node:worker_threads").parentPort;
  if (parent) {
    return { send: (message) => parent.postMessage(message), listen: (handle) => parent.on("message", handle) };
  }
  return {
    send: (message) => self.postMessage(message),
    listen: (handle) => (self.onmessage = (event) => handle(event.data)),
  };
}

/** Runs `task` after the messages that are waiting, without the delay of a timer. */
export function soon(task: () => void): void {
  if (node) return void setImmediate(task);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    task();
  };
  port2.postMessage(null);
}

/** The file at `place`, if this is Node and `place` is a path or a `file:` URL. */
export async function openLocal(place: string | URL): Promise<Blob | undefined> {
  if (!node || /^(https?|data|blob):/i.test(String(place))) return undefined;
  const fs = node.getBuiltinModule("node:fs");
  const path = String(place).startsWith("file:") ? node.getBuiltinModule("node:url").fileURLToPath(place) : place;
  // This gives the cause, where `openAsBlob` does not.
  await fs.promises.access(path);
  return fs.openAsBlob(path);
}

/** `place` as a whole address, also if it is relative or, in Node, a path. */
export function toUrl(place: string | URL): URL {
  if (!node) return new URL(place, globalThis.document?.baseURI ?? location.href);
  return /^(https?|file):/i.test(String(place))
    ? new URL(place)
    : node.getBuiltinModule("node:url").pathToFileURL(String(place));
}

export async function sha256(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  if (!globalThis.crypto?.subtle) throw new Error("hashes can be checked only on pages served over HTTPS");
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
