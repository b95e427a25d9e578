import { Engine, translateElement } from "../dist/index.js";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLButtonElement} */ (document.querySelector(selector));
const [translate, undo, status] = ["#translate", "#undo", "#status"].map(find);

/** @param {string} name */
const file = (name) => new URL(`model/${name}`, import.meta.url);
const engine = new Engine();
/** @type {import("../dist/index.js").Translator | undefined} */
let translator;

translate.onclick = async () => {
  translate.disabled = true;
  status.value = "Loading the model…";
  try {
    translator ??= await engine.load(
      {
        weights: file("model.enpt.intgemm.alphas.bin"),
        vocabulary: file("vocab.enpt.spm"),
        shortlist: file("lex.50.50.enpt.s2t.bin"),
        from: "en",
        to: "pt",
      },
      { onProgress: (bytes) => (status.value = `Loading the model: ${(bytes / 1e6).toFixed(0)} MB`) },
    );
    const start = performance.now();
    const page = translateElement(find("main"), translator);
    status.value = "Translating…";
    undo.disabled = false;
    undo.onclick = () => {
      page.undo();
      status.value = "This is the original text.";
      [translate.disabled, undo.disabled] = [false, true];
    };
    await page.done;
    if (!undo.disabled) status.value = `Translated in ${(performance.now() - start).toFixed(0)} ms.`;
  } catch (error) {
    undo.click();
    status.value = `Nothing was translated: ${error instanceof Error ? error.message : error}.`;
    translate.disabled = false;
  }
};

// This listener is still there after the translation.
find("#like").addEventListener("click", () => (find("#likes").value = String(Number(find("#likes").value) + 1)));
