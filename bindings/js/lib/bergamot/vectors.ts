// The containers of Bergamot's WebAssembly interface.

import { NeroliError } from "../error.js";
import { Bytes } from "../wasm/neroli.js";

let memory: WebAssembly.Memory | undefined;

/** @internal */
export function useMemory(loaded: WebAssembly.Memory): void {
  memory = loaded;
}

/** @internal */
export function loadedMemory(): WebAssembly.Memory {
  if (!memory) throw new NeroliError('await the default export of "neroli/bergamot" before you use its classes');
  return memory;
}

/** Room for a file in the module's memory. A model takes over that of its weights and its shortlist. */
export class AlignedMemory {
  #bytes?: Bytes;
  #size: number;

  /** It is aligned for any use, so a second argument is not needed. */
  constructor(size: number, alignment?: number);
  constructor(size: number) {
    loadedMemory();
    this.#bytes = new Bytes(size);
    this.#size = size;
  }

  size(): number {
    return this.#size;
  }

  /** Use it at once: the view ends when the module's memory grows. */
  getByteArrayView(): Int8Array {
    return new Int8Array(loadedMemory().buffer, this.#held().address(), this.#size);
  }

  delete(): void {
    this.#bytes?.free();
    this.#bytes = undefined;
  }

  /** @internal */
  take(): Bytes {
    if (this.#size === 0) return new Bytes(0);
    const bytes = this.#held();
    this.#bytes = undefined;
    return bytes;
  }

  /** @internal */
  copy(): AlignedMemory {
    const copy = new AlignedMemory(this.#size);
    copy.getByteArrayView().set(this.getByteArrayView());
    return copy;
  }

  #held(): Bytes {
    if (!this.#bytes) throw new NeroliError("this AlignedMemory was deleted or given to a model; fill another");
    return this.#bytes;
  }
}

export class Vector<Item> {
  #items: Item[] = [];

  push_back(item: Item): void {
    this.#items.push(item);
  }

  size(): number {
    return this.#items.length;
  }

  get(index: number): Item {
    return this.#items[index];
  }

  delete(): void {
    this.#items = [];
  }

  [Symbol.iterator](): Iterator<Item> {
    return this.#items.values();
  }
}

/** It holds copies, so a caller may delete what it has added. */
export class AlignedMemoryList extends Vector<AlignedMemory> {
  override push_back(item: AlignedMemory): void {
    super.push_back(item.copy());
  }

  override delete(): void {
    for (const item of this) item.delete();
    super.delete();
  }
}

export interface ResponseOptions {
  qualityScores?: boolean;
  alignment?: boolean;
  html?: boolean;
}

export class VectorString extends Vector<string> {}
export class VectorResponseOptions extends Vector<ResponseOptions> {}
