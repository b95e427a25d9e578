export interface BergamotOptions {
  registryUrl?: string;
  /** `"en"` by default. `null` turns pivoting off. */
  pivotLanguage?: string | null;
  /** Milliseconds for each file: 60,000 by default, and 0 for no limit. */
  downloadTimeout?: number;
  cacheSize?: number;
  workers?: number;
  batchSize?: number;
  /** Accepted and not used: every failure rejects its own request. */
  onerror?: (error: unknown) => void;
  /** Accepted and not used. */
  useNativeIntGemm?: boolean;
  /** Accepted and not used. */
  workerUrl?: string;
}

export interface LanguagePair {
  from: string;
  to: string;
}

export interface TranslationRequest extends LanguagePair {
  text: string;
  html?: boolean;
  qualityScores?: boolean;
  /** Lower goes first. */
  priority?: number;
}

export interface TranslationResponse<Request = TranslationRequest> {
  request: Request;
  target: { text: string };
}

export interface RegistryEntry extends LanguagePair {
  files?: Record<string, { name: string; expectedSha256Hash?: string }>;
}

export interface TranslationModelBuffers {
  model: ArrayBuffer;
  shortlist?: ArrayBuffer | null;
  vocabs: ArrayBuffer[];
  qualityModel?: ArrayBuffer | null;
  config?: Record<string, unknown>;
}

export interface TranslationWorker {
  worker: { terminate(): void };
  exports: {
    hasTranslationModel(pair: LanguagePair): Promise<boolean>;
    loadTranslationModel(pair: LanguagePair, buffers: TranslationModelBuffers): Promise<void>;
    freeTranslationModel(pair: LanguagePair): Promise<void>;
    translate(
      batch: { models: LanguagePair[]; texts: Pick<TranslationRequest, "text" | "html" | "qualityScores">[] },
      options?: { signal?: AbortSignal },
    ): Promise<{ target: { text: string } }[]>;
  };
}
