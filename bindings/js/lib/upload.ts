// Brings a file from any source into the worker, a chunk at a time.

import type { Downloads, Reader } from "./downloads.js";
import { NeroliError } from "./error.js";
import type { Pool } from "./pool.js";
import type { FileSource, LoadOptions } from "./types.js";

const MAX_FILE_BYTES = 2 ** 30;
const CHUNK_BYTES = 2 ** 20;

export function isRemote(source: FileSource): source is string | URL | Extract<FileSource, { url: unknown }> {
  return (
    typeof source === "string" || source instanceof URL || (typeof source === "object" && !!source && "url" in source)
  );
}

/** Returns the file's id in the workers. `onProgress` gets the size of each chunk. */
export async function upload(pool: Pool, role: string, source: FileSource, downloads: Downloads, options: LoadOptions) {
  let place = `the ${role}`;
  try {
    if (isRemote(source)) {
      const { url, sha256 } =
        typeof source === "string" || source instanceof URL ? { url: source, sha256: undefined } : source;
      place = String(url);
      return await downloads.get(url, !!sha256, sender(pool, sha256, options));
    }
    const send = sender(pool, undefined, options);
    if (source instanceof ReadableStream) return (await send(source, 0, false))[0];
    if (source instanceof Blob) return (await send(source.stream(), source.size, false))[0];
    return (await send(inChunks(source), source.byteLength, false))[0];
  } catch (cause) {
    options.signal?.throwIfAborted();
    throw new NeroliError(`cannot load ${place}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

function sender(pool: Pool, hash: string | undefined, { signal, onProgress }: LoadOptions): Reader<number> {
  return async (packed, size, wantsHash) => {
    const [reader, isGzipped] = await unpack(packed);
    let id = 0;
    try {
      [id] = await pool.callAll("open", [isGzipped || !size || size > MAX_FILE_BYTES ? undefined : size]);
      for (let total = 0, next = await reader.read(); !next.done; next = await reader.read()) {
        total += next.value.length;
        if (total > MAX_FILE_BYTES) throw new Error("it passes the limit of 1 GiB for a model's file");
        // A chunk may be a view of the caller's own buffer, which must not be detached.
        const chunk = new Uint8Array(next.value);
        await pool.callAll("write", [id, chunk], { transfer: [chunk.buffer], signal });
        onProgress?.(next.value.length);
      }
      const found = hash || wantsHash ? await pool.callOne("hash", [id]) : undefined;
      if (hash && found !== hash.toLowerCase()) {
        throw new Error(`its SHA-256, unpacked, is ${found} and not ${hash}; check the address and the hash`);
      }
      return [id, found];
    } catch (error) {
      pool.release(id);
      reader.cancel().catch(() => {});
      throw error;
    }
  };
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
