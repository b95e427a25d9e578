// Brings a file from any source into the worker, a chunk at a time.

import type { Channel } from "./channel.js";
import { NeroliError } from "./error.js";
import { openLocal } from "./platform.js";
import type { FileSource, LoadOptions } from "./types.js";

const MAX_FILE_BYTES = 2 ** 30;
const CHUNK_BYTES = 2 ** 20;

/** Returns the file's id in the worker. `onProgress` gets the size of each chunk. */
export async function upload(channel: Channel, role: string, source: FileSource, options: LoadOptions) {
  const remote = typeof source === "string" || source instanceof URL ? { url: source } : source;
  const isRemote = typeof remote === "object" && remote !== null && "url" in remote;
  try {
    if (isRemote) return await download(channel, remote.url, (remote as { sha256?: string }).sha256, options);
    if (remote instanceof ReadableStream) return await send(channel, remote, undefined, undefined, options);
    if (remote instanceof Blob) return await send(channel, remote.stream(), remote.size, undefined, options);
    return await send(channel, inChunks(remote), remote.byteLength, undefined, options);
  } catch (cause) {
    options.signal?.throwIfAborted();
    const place = isRemote ? remote.url : `the ${role}`;
    throw new NeroliError(`cannot load ${place}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

/** A file with a hash is taken from the browser's cache first. One without is taken from it only when offline. */
async function download(channel: Channel, url: string | URL, hash: string | undefined, options: LoadOptions) {
  const file = await openLocal(url);
  if (file) return send(channel, file.stream(), file.size, hash, options);
  const receive = (response: Response) => {
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}; check the address`);
    return send(channel, response.body, Number(response.headers.get("content-length")), hash, options);
  };
  // Storage may be absent, forbidden or full, and then files are simply not kept.
  const cache = await globalThis.caches?.open("neroli").catch(() => undefined);
  const saved = await cache?.match(url);
  if (saved && hash) {
    const id = await receive(saved.clone()).catch(() => options.signal?.throwIfAborted());
    if (id) return id;
  }
  const response = await fetch(url, { signal: options.signal }).catch((error) => {
    if (saved && !hash && !options.signal?.aborted) return undefined;
    throw error;
  });
  if (!response) return receive(saved!);
  const copy = cache && response.clone();
  const id = await receive(response);
  await cache?.put(url, copy!).catch(() => {});
  return id;
}

async function send(
  channel: Channel,
  packed: ReadableStream<Uint8Array>,
  size: number | undefined,
  hash: string | undefined,
  { signal, onProgress }: LoadOptions,
): Promise<number> {
  const [reader, isGzipped] = await unpack(packed);
  const id = await channel.call("open", [isGzipped || !size || size > MAX_FILE_BYTES ? undefined : size]);
  try {
    for (let total = 0, next = await reader.read(); !next.done; next = await reader.read()) {
      total += next.value.length;
      if (total > MAX_FILE_BYTES) throw new Error("it passes the limit of 1 GiB for a model's file");
      // A chunk may be a view of the caller's own buffer, which must not be detached.
      const chunk = new Uint8Array(next.value);
      await channel.call("write", [id, chunk], { transfer: [chunk.buffer], signal });
      onProgress?.(next.value.length);
    }
    const found = hash && (await channel.call("hash", [id]));
    if (found !== hash?.toLowerCase()) {
      throw new Error(`its SHA-256, unpacked, is ${found} and not ${hash}; check the address and the hash`);
    }
    return id;
  } catch (error) {
    channel.release(id);
    reader.cancel().catch(() => {});
    throw error;
  }
}

/** Goes by the content, since some servers unpack a `.gz` on the way. */
async function unpack(stream: ReadableStream<Uint8Array>): Promise<[ReadableStreamDefaultReader<Uint8Array>, boolean]> {
  const reader = stream.getReader();
  const { value: first = new Uint8Array() } = await reader.read();
  const whole = new ReadableStream({
    start: (controller) => controller.enqueue(first),
    async pull(controller) {
      const { done, value } = await reader.read();
      return done ? controller.close() : controller.enqueue(value);
    },
    cancel: () => reader.cancel(),
  });
  const isGzipped = first[0] === 0x1f && first[1] === 0x8b;
  return [(isGzipped ? whole.pipeThrough(new DecompressionStream("gzip")) : whole).getReader(), isGzipped];
}

function inChunks(buffer: ArrayBuffer | ArrayBufferView): ReadableStream<Uint8Array> {
  if (typeof buffer?.byteLength !== "number") throw new Error("give it as bytes, a stream or a URL");
  let rest = ArrayBuffer.isView(buffer)
    ? new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength)
    : new Uint8Array(buffer);
  return new ReadableStream({
    pull(controller) {
      if (rest.length === 0) return controller.close();
      controller.enqueue(rest.subarray(0, CHUNK_BYTES));
      rest = rest.subarray(CHUNK_BYTES);
    },
  });
}
