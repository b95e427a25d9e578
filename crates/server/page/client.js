// Asks the server, and words its refusals for someone who has never seen its API.

/** How long the server may be silent, in milliseconds. A large request gets more. */
const PATIENCE = 10_000;
const UNREACHABLE = "The server cannot be reached.";

export class Trouble extends Error {
  /**
   * @param {string} message
   * @param {"time" | "key" | "encoding" | "file" | "other"} [needs] What would mend it.
   */
  constructor(message, needs = "other") {
    super(message);
    this.needs = needs;
  }
}

/**
 * @param {string} path
 * @param {RequestInit & { extraTime?: number }} [request]
 */
export const ask = (path, request) => exchange(path, request, (response) => response.json());

/**
 * Fails with a `Trouble`, unless the request's own signal ended it.
 * @template T
 * @param {string} path
 * @param {RequestInit & { extraTime?: number } | undefined} request
 * @param {(response: Response) => Promise<T>} read
 */
export async function exchange(path, request, read) {
  const deadline = AbortSignal.timeout(Math.round(PATIENCE + (request?.extraTime ?? 0)));
  const signal = AbortSignal.any(request?.signal ? [request.signal, deadline] : [deadline]);
  try {
    const response = await fetch(path, { ...request, signal });
    if (response.ok) return await read(response);
    const reply = await response.json().catch(() => null);
    throw explain(response.status, reply?.error ?? reply?.message);
  } catch (error) {
    if (error instanceof Trouble || request?.signal?.aborted) throw error;
    if (deadline.aborted) throw new Trouble("The server does not answer.", "time");
    if (error instanceof SyntaxError)
      throw new Trouble("Something other than the server answered. You may need to sign in.", "time");
    throw new Trouble(UNREACHABLE, "time");
  }
}

/** @param {number} tries That have failed. */
export const pauseAfter = (tries) => Math.min(500 * 2 ** tries, 4000);

/** @param {number} bytes */
export const megabytes = (bytes) => `${(bytes / 2 ** 20).toLocaleString("en", { maximumSignificantDigits: 3 })} MB`;

/** @param {string} code */
export function languageName(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code) ?? code;
  } catch {
    return code;
  }
}

/**
 * @param {number} size
 * @param {number} limit
 */
export const tooLarge = (size, limit) =>
  new Trouble(`This is ${megabytes(size)}, and the server takes up to ${megabytes(limit)}. Divide it into parts.`);

/** @param {string} digits */
const count = (digits) => Number(digits).toLocaleString("en");

/** @type {[RegExp, (...parts: string[]) => Trouble][]} */
const WORDINGS = [
  [/get an API key/, () => new Trouble("This server needs an API key. Enter yours at the top of the page.", "key")],
  [
    /^Invalid API key/,
    () => new Trouble("The server does not know this API key. Check it, or ask for a new one.", "key"),
  ],
  [
    /^([a-z]{2,3}(?:-\w+)?) is not supported$/,
    (code) =>
      new Trouble(
        `This server has no model for ${languageName(code)}. If the text is in another language, choose that. Otherwise ask the server's operator to add the model.`,
      ),
  ],
  [
    /^(.+) \(.+\) is not available as a target language from (.+) \(.+\)$/,
    (target, source) =>
      new Trouble(
        `This server cannot translate ${source} into ${target}. Choose other languages, or ask its operator to add the model.`,
      ),
  ],
  [
    /\((\d+)\) exceeds text limit \((\d+)\)/,
    (size, limit) =>
      new Trouble(
        `The text has ${count(size)} characters, and the server takes up to ${count(limit)}. Translate it in parts.`,
      ),
  ],
  [/\((\d+)\) exceeds body size limit \((\d+)\)/, (size, limit) => tooLarge(Number(size), Number(limit))],
  [/exceeds the read time limit/, () => new Trouble("The connection is too slow for this much. Send less at a time.")],
  [
    /file format not supported$/,
    () => new Trouble("This kind of file cannot be translated. See “Kinds of file” below."),
  ],
  [
    /(line \d+) is not (\S+); save/,
    (line, encoding) =>
      new Trouble(`Its ${line} is not in ${encoding}. Choose the encoding that it was saved in.`, "encoding"),
  ],
  [/glossary_entries, (.+)/s, (cause) => new Trouble(`Your glossary has a fault in ${cause}.`)],
  [/memory_entries, (.+)/s, (cause) => new Trouble(`Your memory cannot be read: ${cause}.`)],
  [/^Glossary not found/, () => new Trouble("That glossary is no longer on the server. Choose another, or none.")],
  [/^The glossary .+ has no terms from .+/s, (all) => new Trouble(`${all}. Choose another, or none.`)],
  [
    /^There is no such file/,
    () => new Trouble("The server has lost this file: it has expired, or the server was restarted."),
  ],
  [/server's log/, () => new Trouble("The server failed. Its operator can find the cause in its log.")],
];

/**
 * @param {number} status
 * @param {unknown} text What Neroli said. A proxy says nothing that can be shown.
 */
function explain(status, text) {
  if (status === 429) return new Trouble("The server is busy.", "time");
  if (typeof text !== "string") {
    if (status === 413)
      return new Trouble("This is too large for the proxy in front of the server. Divide it into parts.");
    if (status >= 500)
      return new Trouble(`The server is not available: its proxy answers with error ${status}.`, "time");
    return new Trouble(
      `The request was turned away with error ${status}. Reload the page, or tell the server's operator.`,
    );
  }
  for (const [pattern, word] of WORDINGS) {
    const found = text.match(pattern);
    if (found) return word(...(found.length > 1 ? found.slice(1) : found));
  }
  const cause = text
    .replace(/^Invalid request: (file format not supported: )?/, "")
    // The page has no options to give.
    .replace(/,? or give [^;]*(--|format ")[^;]*$/, "")
    .replace(/; [^;]*(--|format "|real format)[^;]*$/, ". Save it as another kind of file, or paste its text above");
  return new Trouble(`${cause.charAt(0).toUpperCase()}${cause.slice(1)}.`);
}
