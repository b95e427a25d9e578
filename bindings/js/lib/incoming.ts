import { sha256 } from "./platform.js";
import { Bytes } from "./wasm/neroli.js";

/** A file on its way into the module's memory. Chunks go straight to their place if its size was known. */
export class Incoming {
  #memory: WebAssembly.Memory;
  #bytes?: Bytes;
  #room: number;
  #filled = 0;
  #overflow: Uint8Array[] = [];

  constructor(memory: WebAssembly.Memory, expectedSize = 0) {
    this.#memory = memory;
    this.#bytes = new Bytes(expectedSize);
    this.#room = expectedSize;
  }

  write(chunk: Uint8Array): void {
    if (this.#overflow.length > 0 || this.#filled + chunk.length > this.#room) return void this.#overflow.push(chunk);
    this.#view().set(chunk, this.#filled);
    this.#filled += chunk.length;
  }

  hash(): Promise<string> {
    this.#complete();
    return sha256(this.#view());
  }

  take(): Bytes {
    this.#complete();
    const bytes = this.#bytes!;
    this.#bytes = undefined;
    return bytes;
  }

  free(): void {
    this.#bytes?.free();
    this.#bytes = undefined;
  }

  #complete(): void {
    if (this.#filled === this.#room && this.#overflow.length === 0) return;
    const chunks = [this.#view().slice(0, this.#filled), ...this.#overflow.splice(0)];
    this.free();
    this.#room = chunks.reduce((total, chunk) => total + chunk.length, 0);
    this.#bytes = new Bytes(this.#room);
    this.#filled = 0;
    chunks.forEach((chunk) => this.write(chunk));
  }

  /** Made anew each time, since growing the memory detaches its old buffer. */
  #view(): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#memory.buffer, this.#bytes!.address(), this.#room);
  }
}
