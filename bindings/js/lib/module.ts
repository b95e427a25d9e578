// Loads the WebAssembly module that suits this engine, once in each thread.

import { inPackage, openLocal } from "./platform.js";
import init from "./wasm/neroli.js";

/** A module with one function, of one instruction from relaxed SIMD. */
// prettier-ignore
const RELAXED_PROBE = new Uint8Array([
  0, 97, 115, 109, 1, 0, 0, 0,
  1, 6, 1, 96, 1, 123, 1, 123, // a type: from a vector to a vector
  3, 2, 1, 0,
  10, 11, 1, 9, 0, 32, 0, 32, 0, 253, 146, 2, 11, // i16x8.relaxed_dot_i8x16_i7x16_s
]);

let loading: Promise<WebAssembly.Memory> | undefined;

/** After a failure, the next call tries again. */
export function loadModule(mayRelax = true): Promise<WebAssembly.Memory> {
  return (loading ??= load(mayRelax && WebAssembly.validate(RELAXED_PROBE)).catch((error) => {
    loading = undefined;
    throw error;
  }));
}

async function load(isRelaxed: boolean): Promise<WebAssembly.Memory> {
  // Bundlers find a file only by its whole name.
  const beside = isRelaxed
    ? new URL("./wasm/relaxed_bg.wasm", import.meta.url)
    : new URL("./wasm/neroli_bg.wasm", import.meta.url);
  const url = inPackage(isRelaxed ? "wasm/relaxed_bg.wasm" : "wasm/neroli_bg.wasm") ?? beside;
  try {
    const file = await openLocal(url);
    return (await init({ module_or_path: file?.arrayBuffer() ?? url })).memory;
  } catch (cause) {
    throw new Error(`cannot load ${url}: ${cause instanceof Error ? cause.message : cause}; try again`, { cause });
  }
}
