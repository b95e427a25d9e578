// A row for each file, from its upload to its link. A row never takes the focus, nor touches another.

import { ask, exchange, languageName, megabytes, pauseAfter, tooLarge, Trouble } from "./client.js";
import { find, make } from "./elements.js";
import { listDoubts } from "./repairs.js";

/** The slowest line that is waited for. */
const BYTES_PER_MILLISECOND = 50;
/** They take about two minutes. */
const MOST_TRIES = 32;
const ENCODINGS = {
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "iso-8859-2": "Central European",
  "windows-1251": "Cyrillic",
  "koi8-r": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  macintosh: "Mac OS Roman",
  gb18030: "Simplified Chinese",
  big5: "Traditional Chinese",
  shift_jis: "Japanese",
  "euc-kr": "Korean",
  "utf-16le": "Unicode",
};

export class Files {
  #bodyLimit = Infinity;

  /**
   * @param {() => Record<string, string>} parameters The languages, the key, the glossary and the memory.
   * @param {() => void} askForKey
   */
  constructor(parameters, askForKey) {
    this.parameters = parameters;
    this.askForKey = askForKey;
    this.input = find("file", HTMLInputElement);
    find("choose", HTMLElement).addEventListener("click", () => this.input.click());
    this.input.addEventListener("change", () => {
      for (const file of this.input.files ?? []) this.#add(file);
      this.input.value = "";
    });
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        document.body.classList.toggle("dropping", type === "dragover");
        for (const file of type === "drop" ? event.dataTransfer.files : []) this.#add(file);
      });
    }
  }

  /** @param {{ supportedFilesFormat: string[], bodyLimit: number }} settings */
  configure({ supportedFilesFormat, bodyLimit }) {
    this.#bodyLimit = bodyLimit;
    this.input.accept = supportedFilesFormat.join();
    find("kinds", HTMLElement).textContent = `Up to ${megabytes(bodyLimit)} each: ${supportedFilesFormat.join(" ")}`;
  }

  /** @param {File} file */
  #add(file) {
    const content = make("div", { ariaLive: "polite" });
    const remove = make("button", { type: "button", ariaLabel: `Remove ${file.name}` }, "✕");
    const row = make("li", {}, content, remove);
    const removed = new AbortController();
    remove.addEventListener("click", () => {
      removed.abort();
      row.remove();
    });
    const read = readerOf(file);
    const chooseAgain = () => {
      row.remove();
      this.input.click();
    };
    /** @param {string} encoding */
    const run = async (encoding) => {
      const progress = make("progress", { ariaLabel: `Progress of ${file.name}` });
      content.replaceChildren(`Translating ${file.name}…`, progress);
      try {
        if (file.size > this.#bodyLimit) throw tooLarge(file.size, this.#bodyLimit);
        content.replaceChildren(...(await this.#translate(await read(), encoding, progress, removed.signal)));
      } catch (trouble) {
        if (!(trouble instanceof Trouble)) return;
        if (trouble.needs === "key") this.askForKey();
        const again = make("button", { type: "button", onclick: () => run(encoding) }, "Try again");
        const choose = make("button", { type: "button", onclick: chooseAgain }, "Choose it again");
        const ways = {
          time: [again],
          key: [again],
          encoding: [encodingMenu(run)],
          file: [choose],
          other: [again, " ", choose],
        };
        const message = make("p", { className: "error" }, `${file.name}: ${trouble.message}`);
        content.replaceChildren(message, ...ways[trouble.needs]);
      }
    };
    find("files", HTMLElement).append(row);
    run("");
    row.scrollIntoView({ block: "nearest" });
  }

  /**
   * What the row shows at the end.
   * @param {File} file
   * @param {string} encoding
   * @param {HTMLProgressElement} progress
   * @param {AbortSignal} signal
   */
  async #translate(file, encoding, progress, signal) {
    const [parameters, body] = [this.parameters(), new FormData()];
    for (const [name, value] of Object.entries({ ...parameters, encoding, wait: "false", file }))
      body.append(name, value);
    const slow = { signal, extraTime: file.size / BYTES_PER_MILLISECOND };
    const { statusUrl } = await ask("translate_file", { method: "POST", body, ...slow });
    signal.addEventListener("abort", () => fetch(relative(statusUrl), { method: "DELETE" }).catch(() => {}));
    let reply;
    do {
      reply = await patiently(() => ask(relative(statusUrl), { signal }));
      if (reply.progress) progress.value = reply.progress;
    } while (!reply.translatedFileUrl);

    const target = languageName(parameters.target);
    const notes = (reply.warnings ?? []).map((/** @type {string} */ warning) => make("p", {}, `Note: ${warning}.`));
    if (reply.unchanged) {
      const cause = `it has no text, or is in ${target} already. If it is not, choose its language and add it again.`;
      return [make("p", { className: "error" }, `Nothing in ${file.name} was translated: ${cause}`), ...notes];
    }
    const links = [await linkTo(reply.translatedFileUrl, `Download ${file.name}, translated into ${target}`, slow)];
    if (reply.bilingualFileUrl)
      links.push(make("p", {}, await linkTo(reply.bilingualFileUrl, "Download its sentences as XLIFF", slow)));
    return [...links, ...notes, ...listDoubts(reply.repairs)];
  }
}

/**
 * Gives a function that reads the file into memory, and fails once it has changed on the disk. Chromium then refuses to
 * read it, while Firefox reads as many bytes as it used to have.
 * @param {File} file
 */
function readerOf(file) {
  /** @type {Uint8Array | undefined} */
  let first;
  return async () => {
    const bytes = await file.arrayBuffer().then(
      (buffer) => new Uint8Array(buffer),
      () => undefined,
    );
    first ??= bytes;
    if (!bytes || bytes.length !== file.size || bytes.some((byte, at) => byte !== first?.[at]))
      throw new Trouble("It has changed or moved since you chose it.", "file");
    return new File([bytes], file.name);
  };
}

/**
 * The browser keeps the file, so that the link never expires.
 * @param {string} url
 * @param {string} words
 * @param {{ signal: AbortSignal, extraTime: number }} request
 * @returns {Promise<HTMLElement>}
 */
async function linkTo(url, words, request) {
  const read = async (/** @type {Response} */ response) => ({ name: nameOf(response), bytes: await response.blob() });
  const { name, bytes } = await patiently(() => exchange(relative(url), request, read));
  const link = make("a", { href: URL.createObjectURL(bytes), download: name }, words);
  request.signal.addEventListener("abort", () => URL.revokeObjectURL(link.href));
  return link;
}

/**
 * It works below a proxy's prefix, whatever the server believes its address to be.
 * @param {string} url
 */
const relative = (url) => url.split("/").slice(-2).join("/");

/** @param {Response} response */
const nameOf = (response) => decodeURIComponent(response.headers.get("content-disposition")?.split("''")[1] ?? "");

/**
 * Bears with a short loss of the connection.
 * @template T
 * @param {() => Promise<T>} request
 */
async function patiently(request) {
  for (let tries = 0; ; tries++) {
    try {
      return await request();
    } catch (trouble) {
      if (!(trouble instanceof Trouble) || trouble.needs !== "time" || tries === MOST_TRIES) throw trouble;
      await new Promise((resume) => setTimeout(resume, pauseAfter(tries)));
    }
  }
}

/** @param {(encoding: string) => void} choose */
function encodingMenu(choose) {
  const options = Object.entries(ENCODINGS).map(([label, name]) => new Option(`${name} (${label})`, label));
  const menu = make("select", { ariaLabel: "Encoding" }, ...options);
  const again = make("button", { type: "button", onclick: () => choose(menu.value) }, "Try again");
  return make("div", {}, menu, " ", again);
}
