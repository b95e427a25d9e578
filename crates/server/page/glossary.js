// The user's own terms, which the browser keeps for each target language, and the glossaries on the server.

import { ask, languageName, Trouble } from "./client.js";
import { find, readText, recall, remember } from "./elements.js";

const terms = find("terms", HTMLTextAreaElement);
const file = find("terms-file", HTMLInputElement);
const stored = find("stored", HTMLSelectElement);

export class Glossary {
  #target = "";

  /**
   * @param {() => void} onChange
   * @param {(trouble: Trouble) => void} onTrouble
   */
  constructor(onChange, onTrouble) {
    const change = () => {
      // Old terms must not come back in place of those that do not fit.
      if (!remember(`terms.${this.#target}`, terms.value)) remember(`terms.${this.#target}`, "");
      this.#showUse();
      onChange();
    };
    terms.addEventListener("input", change);
    stored.addEventListener("change", change);
    find("choose-terms", HTMLElement).addEventListener("click", () => file.click());
    file.addEventListener("change", async () => {
      const [chosen] = file.files ?? [];
      file.value = "";
      if (!chosen) return;
      const text = await readText(chosen);
      if (text === null)
        return onTrouble(new Trouble(`${chosen.name} cannot be read as text. Save it as “CSV UTF-8”.`));
      terms.value = text;
      change();
    });
  }

  /** @param {string} target */
  showFor(target) {
    if (target === this.#target) return;
    this.#target = target;
    terms.value = recall(`terms.${target}`);
    find("terms-language", HTMLElement).textContent = languageName(target);
    this.#showUse();
  }

  /** @param {string} key */
  async listStored(key) {
    const headers = key ? { authorization: `Bearer ${key}` } : undefined;
    // If the server is in trouble, the translation says so.
    const reply = await ask("v3/glossaries", { headers }).catch(() => null);
    if (!reply) return;
    const chosen = stored.value;
    stored.replaceChildren(new Option("No glossary from the server", ""));
    for (const { name, glossary_id: id } of reply.glossaries) stored.add(new Option(name, id, false, id === chosen));
    stored.hidden = stored.length === 1;
    this.#showUse();
  }

  get parameters() {
    return { glossary: stored.value, glossary_entries: terms.value.trim() && terms.value };
  }

  #showUse() {
    find("glossary-use", HTMLElement).textContent = Object.values(this.parameters).some(Boolean) ? " (in use)" : "";
  }
}
