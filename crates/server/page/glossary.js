// The user's own terms, which the browser keeps for each target language, and the glossaries on the server.

import { ask, languageName, Trouble } from "./client.js";
import { find, readText, recall, remember } from "./elements.js";

const terms = find("terms", HTMLTextAreaElement);
const file = find("terms-file", HTMLInputElement);
const stored = find("stored", HTMLSelectElement);

/**
 * People type what comes to hand between a term and its translation, while a table has one separator.
 * @param {string} text
 */
function withOneSeparator(text) {
  const own = text.match(/^sep=(.)/i)?.[1] ?? text.match(/[,;\t]/)?.[0] ?? ",";
  const mend = (/** @type {string} */ line) => {
    const parts = line.split(/ *(?:[,;\t=→]| - |->) */);
    return parts.length === 2 && !line.includes(own) && !line.includes('"') ? parts.join(own) : line;
  };
  return text.split("\n").map(mend).join("\n");
}

export class Glossary {
  #target = "";
  /** The terms as the browser last kept them. */
  #kept = "";
  #onChange;

  /**
   * @param {() => void} onChange
   * @param {(trouble: Trouble) => void} onTrouble
   */
  constructor(onChange, onTrouble) {
    const change = () => {
      // Old terms must not come back in place of those that do not fit.
      if (!remember(`terms.${this.#target}`, terms.value)) remember(`terms.${this.#target}`, "");
      this.#kept = recall(`terms.${this.#target}`);
      this.#showUse();
      onChange();
    };
    terms.addEventListener("input", change);
    stored.addEventListener("change", () => {
      remember("stored-glossary", stored.value);
      change();
    });
    // Another tab has changed the terms, and the next keystroke here would otherwise undo that.
    addEventListener("storage", () => {
      if (terms.value === this.#kept && (this.#kept = recall(`terms.${this.#target}`)) !== terms.value) {
        terms.value = this.#kept;
        this.#showUse();
        onChange();
      }
    });
    this.#onChange = onChange;
    find("choose-terms", HTMLElement).addEventListener("click", () => file.click());
    file.addEventListener("change", async () => {
      const [chosen] = file.files ?? [];
      file.value = "";
      if (!chosen) return;
      const text = await readText(chosen);
      if (text === null)
        return onTrouble(new Trouble(`${chosen.name} cannot be read as text. Save it as “CSV UTF-8”.`));
      const known = new Set(text.split(/\r?\n/));
      const typed = terms.value.split("\n").filter((line) => line.trim() && !known.has(line));
      terms.value = typed.length > 0 ? [text.trimEnd(), ...typed].join("\n") : text;
      change();
    });
  }

  /** @param {string} target */
  showFor(target) {
    if (target === this.#target) return;
    this.#target = target;
    terms.value = this.#kept = recall(`terms.${target}`);
    find("terms-language", HTMLElement).textContent = languageName(target);
    this.#showUse();
  }

  /** @param {string} key */
  async listStored(key) {
    const headers = key ? { authorization: `Bearer ${key}` } : undefined;
    // If the server is in trouble, the translation says so.
    const reply = await ask("v3/glossaries", { headers }).catch(() => null);
    if (!reply) return;
    const before = stored.value;
    const chosen = before || recall("stored-glossary");
    stored.replaceChildren(new Option("No glossary from the server", ""));
    for (const { name, glossary_id: id } of reply.glossaries) stored.add(new Option(name, id, false, id === chosen));
    stored.hidden = stored.length === 1;
    if (stored.value && !before) this.#onChange();
    this.#showUse();
  }

  get parameters() {
    return { glossary: stored.value, glossary_entries: terms.value.trim() && withOneSeparator(terms.value) };
  }

  #showUse() {
    find("glossary-use", HTMLElement).textContent = Object.values(this.parameters).some(Boolean) ? " (in use)" : "";
  }
}
