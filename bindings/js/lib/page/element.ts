import type { Translator } from "../translator.js";
import type { TranslateOptions } from "../types.js";
import { Session } from "./session.js";

export interface PageTranslation {
  /** Settles when the text that was there at first is translated, or when it is stopped or undone. */
  done: Promise<void>;
  /** Translates nothing more. What is translated stays so, until the page changes it. */
  stop(): void;
  /** Stops the work and puts back the page's own text, as the page has it by now. */
  undo(): void;
}

export interface PageOptions {
  /** Called if the work has to stop, as when the translator is freed. `done` rejects too, unless it has settled. */
  onError?: (error: unknown) => void;
}

/**
 * Translates an element of a live page in place, starting with what is on the screen, and follows its changes.
 *
 * The page's nodes stay the same objects, with the same parents, so a framework can go on using them.
 */
export function translateElement(
  element: Element,
  translator: Translator,
  {
    signal,
    onProgress,
    onError,
    ...options
  }: Pick<TranslateOptions, "glossary" | "raw" | "signal" | "onProgress"> & PageOptions = {},
): PageTranslation {
  let session: Session | undefined;
  const done = new Promise<void>((resolve, reject) => {
    signal?.throwIfAborted();
    const fail = (error: unknown) => {
      reject(error);
      onError?.(error);
    };
    session = new Session(element, translator, options, {
      onProgress: (fraction) => onProgress?.(fraction),
      onDone: resolve,
      onError: fail,
    });
    signal?.addEventListener("abort", () => {
      reject(signal.reason);
      session?.stop();
    });
  });
  return { done, stop: () => session?.stop(), undo: () => session?.undo() };
}
