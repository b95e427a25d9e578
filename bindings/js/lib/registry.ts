// Chooses models from a list in the schema of Mozilla's registry, by the same rules as the program.

import type { Downloads } from "./downloads.js";
import { NeroliError } from "./error.js";
import { sha256, toUrl } from "./platform.js";
import type { FileSource, ModelFiles, ModelsByLanguage } from "./types.js";

const BUCKET = "https://storage.googleapis.com/moz-fx-translations-data--303e-prod-translations-data";
/** Best first. Any other comes after these. */
const STATUSES = ["Release", "Release Desktop", "Release Android", "Nightly"];
const ARCHITECTURES = ["base", "base-memory", "tiny"];
const FILED_AS_HBS = ["bs", "hr", "sr"];

interface Entry {
  sourceLanguage: string;
  targetLanguage: string;
  architecture?: string;
  releaseStatus?: string;
  files: Record<string, { path: string; uncompressedHash?: string } | undefined>;
}

/** One model, or two through English. */
export async function findModels(
  { from, to, registry, architecture }: ModelsByLanguage,
  downloads: Downloads,
): Promise<ModelFiles[]> {
  const [source, target] = [from, to].map((code) => {
    if (typeof code !== "string" || !language(code))
      throw new NeroliError(`${code} is not a language's code, such as de or pt-BR`);
    return language(code);
  });
  if (source === target)
    throw new NeroliError(`${from} and ${to} are the same language, so there is nothing to translate`);
  const [all, root] = await readList(registry, downloads);
  const entries = all.filter((entry) => !architecture || entry.architecture === architecture);
  const direct = best(entries, source, target);
  const legs = direct ? [direct] : [best(entries, source, "en"), best(entries, "en", target)];
  return legs.map((leg) => {
    if (!leg) throw new NeroliError(`${registry} has no model from ${from} to ${to}, directly or through English`);
    return filesOf(leg, root);
  });
}

/** The language without its region, and Chinese with its script. It is empty if the code is malformed. */
export function language(code: string): string {
  const [base, ...more] = code.trim().toLowerCase().split(/[-_]/);
  if (!/^[a-z]{2,3}$/.test(base)) return "";
  if (base !== "zh") return base;
  return ["hant", "tw", "hk", "mo"].includes(more[0]) ? "zh-Hant" : "zh-Hans";
}

function best(entries: Entry[], source: string, target: string): Entry | undefined {
  const covers = (own: string, wanted: string) =>
    language(own) === wanted || (own === "hbs" && FILED_AS_HBS.includes(wanted));
  const place = (list: string[], item = "") => (list.includes(item) ? list.indexOf(item) : list.length);
  const rank = (entry: Entry) => 10 * place(STATUSES, entry.releaseStatus) + place(ARCHITECTURES, entry.architecture);
  const fitting = entries.filter(
    (entry) => covers(entry.sourceLanguage, source) && covers(entry.targetLanguage, target),
  );
  return fitting.sort((one, other) => rank(one) - rank(other))[0];
}

function filesOf({ files, sourceLanguage, targetLanguage }: Entry, root: URL): ModelFiles {
  const find = (role: string): FileSource | undefined =>
    files[role] && { url: new URL(`./${files[role].path}`, root).href, sha256: files[role].uncompressedHash };
  return {
    weights: find("model")!,
    vocabulary: find("vocab") ?? [find("srcVocab")!, find("trgVocab")!],
    shortlist: find("lexicalShortlist"),
    from: language(sourceLanguage),
    to: language(targetLanguage),
  };
}

/** The entries, and where their paths start. A mirror's copy of the list still names Mozilla's bucket. */
async function readList(registry: string | URL, downloads: Downloads): Promise<[Entry[], URL]> {
  const url = toUrl(registry);
  if (!url.pathname.endsWith(".json")) url.pathname = url.pathname.replace(/\/?$/, "/models.json");
  try {
    const list = await downloads.get(url, false, async (body, _, wantsHash) => {
      const bytes = new Uint8Array(await new Response(body).arrayBuffer());
      return [JSON.parse(new TextDecoder().decode(bytes)), wantsHash ? await sha256(bytes) : undefined];
    });
    if (typeof list?.models !== "object" || Array.isArray(list.models))
      throw new Error("it is not in Mozilla's schema");
    const base = String(list.baseUrl ?? "").replace(/\/?$/, "/");
    const isElsewhere = /^https?:/.test(base) && base !== `${BUCKET}/` && url.protocol !== "file:";
    const root = isElsewhere ? new URL(base) : new URL(/\/db\/[^/]*$/.test(url.pathname) ? ".." : ".", url);
    return [(Object.values(list.models).flat() as Entry[]).filter(isWhole), root];
  } catch (cause) {
    if (cause instanceof DOMException && cause.name === "AbortError") throw cause;
    const remedy = "a page needs a mirror that it may read, as `neroli models mirror` writes";
    throw new NeroliError(`cannot load ${url}: ${cause instanceof Error ? cause.message : cause}; ${remedy}`, {
      cause,
    });
  }
}

/** One odd entry must not take the other languages with it. */
function isWhole(entry: Entry | null): boolean {
  const { model, vocab, srcVocab, trgVocab } = entry?.files ?? {};
  const hasLanguages = typeof entry?.sourceLanguage === "string" && typeof entry.targetLanguage === "string";
  return hasLanguages && !!model && !!(vocab ?? (srcVocab && trgVocab));
}
