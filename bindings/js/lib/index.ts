export {
  BatchTranslator,
  CancelledError,
  LatencyOptimisedTranslator,
  SupersededError,
} from "./bergamot/translators.js";
export { TranslatorBacking } from "./bergamot/backing.js";
export type * from "./bergamot/types.js";
export { translateElement, type PageOptions, type PageTranslation } from "./page/element.js";
export { Engine, Translator } from "./engine.js";
export { NeroliError } from "./error.js";
export type * from "./types.js";
