import { NeroliError } from "../error.js";
import { sha256 } from "../platform.js";
import type {
  BergamotOptions,
  LanguagePair,
  RegistryEntry,
  TranslationModelBuffers,
  TranslationWorker,
} from "./types.js";
import { keyOf, startTranslationWorker } from "./worker.js";

/** Where the Bergamot-style translators get their models. Subclass it to get them elsewhere. */
export class TranslatorBacking {
  options: BergamotOptions;
  registryUrl: string;
  downloadTimeout: number;
  pivotLanguage: string | null;
  /** Each pair's files, by the JSON of `{from, to}`. Deleting an entry frees their memory. */
  buffers: Map<string, Promise<TranslationModelBuffers>> = new Map();
  #registry?: Promise<RegistryEntry[]>;

  constructor(options: BergamotOptions = {}) {
    this.options = options;
    this.registryUrl = options.registryUrl ?? "https://bergamot.s3.amazonaws.com/models/index.json";
    this.downloadTimeout = options.downloadTimeout ?? 60_000;
    this.pivotLanguage = options.pivotLanguage === undefined ? "en" : options.pivotLanguage;
  }

  /** Fetched on first use, and again after a failure. */
  get registry(): Promise<RegistryEntry[]> {
    return (this.#registry ??= Promise.resolve(this.loadModelRegistery()).catch((error) => {
      this.#registry = undefined;
      throw error;
    }));
  }

  set registry(entries: Promise<RegistryEntry[]>) {
    this.#registry = entries;
  }

  /** The spelling is Bergamot's. */
  async loadModelRegistery(): Promise<RegistryEntry[]> {
    const list: Record<string, RegistryEntry["files"]> = await (await get(this.registryUrl, this)).json();
    return Object.entries(list).map(([key, files]) => ({ from: key.slice(0, 2), to: key.slice(2, 4), files }));
  }

  async loadWorker(): Promise<TranslationWorker> {
    return startTranslationWorker(this.options?.cacheSize ?? 0);
  }

  /** The one or two models that translate a pair. */
  async getModels({ from, to }: LanguagePair): Promise<LanguagePair[]> {
    return this.findModels(from, to);
  }

  async findModels(from: string, to: string): Promise<LanguagePair[]> {
    const [registry, pivot] = [await this.registry, this.pivotLanguage ?? ""];
    const has = (leg: LanguagePair) => registry.some((entry) => entry.from === leg.from && entry.to === leg.to);
    const legs = has({ from, to })
      ? [{ from, to }]
      : [
          { from, to: pivot },
          { from: pivot, to },
        ];
    if (!legs.every(has)) throw new NeroliError(`No model available to translate from '${from}' to '${to}'`);
    return legs;
  }

  /** As `loadTranslationModel`, but once for each pair, unless that fails. */
  getTranslationModel(
    { from, to }: LanguagePair,
    options?: { signal?: AbortSignal },
  ): Promise<TranslationModelBuffers> {
    const key = keyOf({ from, to });
    if (!this.buffers.has(key)) {
      const loading = Promise.resolve(this.loadTranslationModel({ from, to }, options));
      this.buffers.set(key, loading);
      loading.catch(() => this.buffers.delete(key));
    }
    return this.buffers.get(key)!;
  }

  /** A hash as the `integrity` of a request needs it. */
  hexToBase64(hex: string): string {
    return btoa(hex.replace(/../g, (digits) => String.fromCharCode(parseInt(digits, 16))));
  }

  async loadTranslationModel(pair: LanguagePair, options?: { signal?: AbortSignal }): Promise<TranslationModelBuffers> {
    const { files = {} } = (await this.registry).find(({ from, to }) => from === pair.from && to === pair.to) ?? {};
    const names = ["model", "lex", "qualityModel", ...(files.vocab ? ["vocab"] : ["srcvocab", "trgvocab"])];
    const [model, shortlist, qualityModel, ...vocabs] = await Promise.all(
      names.map((name) => files[name] && this.fetch(files[name].name, files[name].expectedSha256Hash, options)),
    );
    return { model, shortlist, qualityModel, vocabs, config: files.config };
  }

  async fetch(url: string, checksum?: string, options?: { signal?: AbortSignal }): Promise<ArrayBuffer> {
    const bytes = await (await get(url, this, options?.signal)).arrayBuffer();
    if (checksum && (await sha256(new Uint8Array(bytes))) !== checksum.toLowerCase()) {
      throw new NeroliError(`${url} does not have the SHA-256 that the registry gives; check the registry`);
    }
    return bytes;
  }
}

async function get(url: string, { downloadTimeout }: TranslatorBacking, signal?: AbortSignal): Promise<Response> {
  const signals = [signal ?? [], downloadTimeout ? AbortSignal.timeout(downloadTimeout) : []].flat();
  const response = await fetch(url, { credentials: "omit", signal: AbortSignal.any(signals) });
  if (!response.ok) throw new NeroliError(`cannot load ${url}: the server answered ${response.status}`);
  return response;
}
