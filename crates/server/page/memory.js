// The user's translation memory. It goes with each request, and neither the browser nor the server keeps it.

import { Trouble } from "./client.js";
import { find, readText } from "./elements.js";

const file = find("memory-file", HTMLInputElement);
const forget = find("forget-memory", HTMLElement);

export class Memory {
  #entries = "";

  /**
   * @param {() => void} onChange
   * @param {(trouble: Trouble) => void} onTrouble
   */
  constructor(onChange, onTrouble) {
    /** @type {(name: string, entries: string) => void} */
    const use = (name, entries) => {
      this.#entries = entries;
      find("memory-use", HTMLElement).textContent = name && ` (${name})`;
      forget.hidden = !name;
      onChange();
    };
    find("choose-memory", HTMLElement).addEventListener("click", () => file.click());
    forget.addEventListener("click", () => use("", ""));
    file.addEventListener("change", async () => {
      const [chosen] = file.files ?? [];
      file.value = "";
      if (!chosen) return;
      const text = await readText(chosen);
      if (text) use(chosen.name, text);
      else onTrouble(new Trouble(`${chosen.name} is empty or cannot be read as text. Save it in UTF-8.`));
    });
  }

  get parameters() {
    return { memory_entries: this.#entries, bilingual: String(find("bilingual", HTMLInputElement).checked) };
  }
}
