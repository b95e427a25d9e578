import { Engine } from "./engine.js";
import { Translator } from "./translator.js";

export { Engine, Translator };
export {
  BatchTranslator,
  CancelledError,
  LatencyOptimisedTranslator,
  SupersededError,
} from "./bergamot/translators.js";
export { TranslatorBacking } from "./bergamot/backing.js";
export type * from "./bergamot/types.js";
export { translateElement, type PageOptions, type PageTranslation } from "./page/element.js";
export { NeroliError } from "./error.js";
export type * from "./types.js";
