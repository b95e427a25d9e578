// Downloads, and the browser's copies of them.
//
// A copy is replaced only once the whole model has loaded. If anything fails, all is tried again from the copies alone,
// so that the files of two versions never meet.

import { openLocal } from "./platform.js";
import type { LoadOptions } from "./types.js";

/** How long a server may be silent, in milliseconds, if there is a copy to fall back on and if there is none. */
const PATIENCE_WITH_COPY = 4000;
const PATIENCE = 60_000;
const HASH_HEADER = "x-neroli-sha256";

/** Reads a file, and gives the hash of its content if `wantsHash`. */
export type Reader<T> = (body: ReadableStream<Uint8Array>, size: number, wantsHash: boolean) => Promise<[T, string?]>;

export async function withDownloads<T>(options: LoadOptions, load: (downloads: Downloads) => Promise<T>): Promise<T> {
  // Storage may be absent, forbidden or full, and then files are simply not kept.
  const cache = await globalThis.caches?.open("neroli").catch(() => undefined);
  const online = new Downloads(cache, true, options);
  try {
    const loaded = await load(online);
    await online.keep().catch(() => {});
    return loaded;
  } catch (error) {
    if (!online.hasPassedCopy || options.signal?.aborted) throw error;
    return load(new Downloads(cache, false, options)).catch(() => {
      throw options.signal?.aborted ? options.signal.reason : error;
    });
  }
}

export class Downloads {
  /** Whether the server was asked for a file that has a copy. */
  hasPassedCopy = false;
  #cache?: Cache;
  #isOnline: boolean;
  #options: LoadOptions;
  #changed = new Map<string | URL, Response>();

  constructor(cache: Cache | undefined, isOnline: boolean, options: LoadOptions) {
    this.#cache = cache;
    this.#isOnline = isOnline;
    this.#options = options;
  }

  /** A file with a hash, which `read` must check, is taken from its copy first. */
  async get<T>(url: string | URL, hasHash: boolean, read: Reader<T>): Promise<T> {
    const file = await openLocal(url);
    if (file) return (await read(file.stream(), file.size, false))[0];
    const copy = await this.#cache?.match(url).catch(() => undefined);
    if (copy && (hasHash || !this.#isOnline)) {
      const bytes = await copy.blob();
      const found = await read(bytes.stream(), bytes.size, false).catch(() => this.#options.signal?.throwIfAborted());
      if (found) return found[0];
    }
    if (!this.#isOnline) throw new Error("the browser has no copy");
    this.hasPassedCopy ||= !!copy;
    const patience = this.#options.timeout ?? (this.hasPassedCopy ? PATIENCE_WITH_COPY : PATIENCE);
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    const [body, size] = await fetchWatched(
      url,
      patience,
      this.#options.signal,
      (chunk) => this.#cache && chunks.push(chunk),
    );
    const [value, hash] = await read(body, size, !!this.#cache);
    if (hash && hash !== copy?.headers.get(HASH_HEADER)) {
      this.#changed.set(url, new Response(new Blob(chunks), { headers: { [HASH_HEADER]: hash } }));
    }
    return value;
  }

  /** The old copies go first, since the page may close at any moment. */
  async keep(): Promise<void> {
    for (const url of this.#changed.keys()) await this.#cache?.delete(url);
    for (const [url, response] of this.#changed) await this.#cache?.put(url, response);
  }
}

/** The body and its stated size. It fails when the server is silent for too long, and if there are no bytes. */
async function fetchWatched(
  url: string | URL,
  patience: number,
  signal: AbortSignal | undefined,
  onChunk: (chunk: Uint8Array<ArrayBuffer>) => void,
): Promise<[ReadableStream<Uint8Array>, number]> {
  const silence = new AbortController();
  const watch = async <T>(step: Promise<T>) => {
    const timer = setTimeout(() => silence.abort(), patience);
    try {
      return await step;
    } catch (error) {
      throw silence.signal.aborted ? new Error(`the server was silent for ${patience / 1000} s; try again`) : error;
    } finally {
      clearTimeout(timer);
    }
  };
  const response = await watch(fetch(url, { signal: AbortSignal.any([silence.signal, ...(signal ? [signal] : [])]) }));
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}; check the address`);
  const reader = response.body.getReader();
  let isEmpty = true;
  const body = new ReadableStream({
    async pull(controller) {
      const { done, value } = await watch(reader.read());
      if (done && isEmpty) throw new Error("the server sent an empty file; check the address");
      if (done) return controller.close();
      isEmpty = false;
      onChunk(value);
      controller.enqueue(value);
    },
    cancel: () => reader.cancel(),
  });
  return [body, Number(response.headers.get("content-length"))];
}
