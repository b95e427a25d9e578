/**
 * One of a model's files, gzipped or not. A string is a URL or, in Node, a path.
 *
 * A download is checked against `sha256`, the hex hash of the unpacked file.
 */
export type FileSource =
  | ArrayBuffer
  | ArrayBufferView
  | Blob
  | ReadableStream<Uint8Array>
  | string
  | URL
  | { url: string | URL; sha256?: string };

export interface ModelFiles {
  /** Several make an ensemble. */
  weights: FileSource | FileSource[];
  /** One that both languages share, or the source's and the target's. */
  vocabulary: FileSource | [FileSource, FileSource];
  shortlist?: FileSource;
  qualityModel?: FileSource;
  /** A decoder config, as YAML text or an object. Its paths are not used. */
  config?: string | Record<string, unknown>;
  /** The codes of the languages, which choose the abbreviations and the spacing between sentences. */
  from?: string;
  to?: string;
}

export interface ModelsByLanguage {
  /** Codes such as `de` or `pt-BR`. */
  from: string;
  to: string;
  /** A list in the schema of Mozilla's registry, or the folder that holds its `models.json`. */
  registry: string | URL;
  /** Only models of this kind, such as `tiny`. By default, those that Firefox has released. */
  architecture?: string;
}

export interface LoadOptions {
  /** How long a server may be silent, in milliseconds: 4,000 if the browser has a copy of the file, else 60,000. */
  timeout?: number;
  signal?: AbortSignal;
  /** Called with the bytes that have arrived so far, over all the files. */
  onProgress?: (bytes: number) => void;
}

export interface TranslateOptions {
  format?: "text" | "html";
  /** What line ends in plain text mean. */
  split?: "paragraph" | "sentence" | "wrapped";
  /** A higher priority pauses the lower ones. */
  priority?: "low" | "normal" | "high";
  /** Gives the model's own output, without protecting addresses, numbers and rare characters. */
  raw?: boolean;
  /** Fixed translations. An empty one leaves its term alone. */
  glossary?: Record<string, string>;
  beamSize?: number;
  /** With `false`, the whole vocabulary is scored, as in Firefox: slower, and now and then better. */
  shortlist?: boolean;
  /** How many other translations to give. */
  alternatives?: number;
  alignments?: boolean;
  quality?: boolean;
  signal?: AbortSignal;
  /** Called with the share of the work that is done, from 0 to 1. */
  onProgress?: (fraction: number) => void;
}

/** Half-open, in the units of a JavaScript string: `text.slice(...range)`. */
export type Range = [start: number, end: number];

export interface AnnotatedText {
  text: string;
  sentences: { range: Range; tokens: Range[] }[];
}

/** Sentence `i` of the target translates sentence `i` of the source. */
export interface Translation {
  /** The same as `target.text`. */
  text: string;
  source: AnnotatedText;
  target: AnnotatedText;
  /** `[sentence][target token][source token]`, a probability. Empty unless asked for. */
  alignments: number[][][];
  /** For each sentence and each of its target words, the likeliest source word. It comes with `alignments`. */
  wordLinks: { source: Range; target: Range; probability: number }[][];
  /** For each sentence, if asked for. Scores are at most 0, and nearer 0 is better. */
  quality: { score: number; words: { range: Range; score: number }[]; logProbabilities: number[] }[];
  /** What had to be put right. The range is in the source. */
  repairs: { kind: string; sentence: number; range: Range }[];
  alternatives: { target: AnnotatedText; scores: number[] }[];
}
