// `neroli/bergamot`: what Bergamot's WebAssembly module offers, for Firefox's glue and older extensions.

import { loadModule } from "../module.js";
import { BlockingService, Response, TranslationModel, VectorResponse } from "./blocking.js";
import { AlignedMemory, AlignedMemoryList, useMemory, VectorResponseOptions, VectorString } from "./vectors.js";

export {
  AlignedMemory,
  AlignedMemoryList,
  BlockingService,
  Response,
  TranslationModel,
  VectorResponse,
  VectorResponseOptions,
  VectorString,
};
export type { ByteRange } from "./blocking.js";
export type { ResponseOptions } from "./vectors.js";

const classes = {
  AlignedMemory,
  AlignedMemoryList,
  BlockingService,
  Response,
  TranslationModel,
  VectorResponse,
  VectorResponseOptions,
  VectorString,
};

/** Loads the module. As Emscripten's loader does, it adds the classes to `module` and calls its callbacks. */
export default async function loadBergamot<
  Module extends { onRuntimeInitialized?(): void; onAbort?(cause: unknown): void },
>(module: Module = {} as Module): Promise<Module & typeof classes> {
  try {
    useMemory(await loadModule());
  } catch (error) {
    module.onAbort?.(error);
    throw error;
  }
  const loaded = Object.assign(module, classes);
  loaded.onRuntimeInitialized?.();
  return loaded;
}
