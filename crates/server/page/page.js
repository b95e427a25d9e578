import { Words } from "./words.js";

/** How long typing must pause, in milliseconds. */
const PAUSE = 150;
/** Longer texts are shown plain, since an element for each word would slow typing down. */
const MOST_ANNOTATED = 20_000;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function find(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`the page lacks #${id}`);
}
const [from, to] = ["from", "to"].map((id) => find(id, HTMLSelectElement));
const [swap, copy, choose] = ["swap", "copy", "choose"].map((id) => find(id, HTMLButtonElement));
const [mirror, target, status] = ["mirror", "target", "status"].map((id) => find(id, HTMLElement));
const [key, file] = ["key", "file"].map((id) => find(id, HTMLInputElement));
const source = find("source", HTMLTextAreaElement);
const download = find("download", HTMLAnchorElement);
const words = new Words(source, mirror, target);

/** @type {Map<string, { name: string, targets: string[] }>} */
const languages = new Map();
let detected = "";
let current = new AbortController();

/**
 * @param {string} path
 * @param {RequestInit} [request]
 */
async function ask(path, request) {
  const response = await fetch(path, request).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server cannot be reached. Check that it is running.");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/** @param {unknown} [news] */
function tell(news = "") {
  if (news instanceof Error && news.name === "AbortError") return;
  status.textContent = news instanceof Error ? news.message : String(news);
  status.classList.toggle("error", news instanceof Error);
}

const sourceCode = () => (from.value === "auto" ? detected : from.value);

function showLanguages() {
  const reachable = languages.get(from.value)?.targets;
  for (const option of to.options) option.disabled = reachable?.includes(option.value) === false;
  if (to.value === from.value || to.selectedOptions[0]?.disabled) {
    to.value = reachable?.find((code) => code !== from.value) ?? from.value;
  }
  const name = from.value === "auto" && languages.get(detected)?.name;
  from.options[0].text = name ? `${name} (detected)` : "Detect language";
  swap.disabled = !languages.get(to.value)?.targets.includes(sourceCode());
  source.lang = mirror.lang = sourceCode();
  target.lang = to.value;
}

/** @param {string} text */
async function fetchTranslation(text) {
  if (!text.trim()) return { translatedText: "" };
  const extras = text.length <= MOST_ANNOTATED;
  const body = {
    q: text,
    source: from.value,
    target: to.value,
    alignments: extras,
    quality: extras,
    api_key: key.value,
  };
  const headers = { "content-type": "application/json" };
  return ask("translate", { method: "POST", headers, body: JSON.stringify(body), signal: current.signal });
}

function translate(delay = 0) {
  current.abort();
  current = new AbortController();
  const [text, { signal }] = [source.value, current];
  mirror.textContent = text;
  target.ariaBusy = "true";
  showLanguages();
  setTimeout(async () => {
    if (signal.aborted) return;
    const reply = await fetchTranslation(text).catch((error) => ({ translatedText: "", error }));
    if (signal.aborted) return;
    detected = reply.detectedLanguage?.language ?? "";
    words.show(text, reply);
    target.ariaBusy = "false";
    copy.disabled = !reply.translatedText;
    showLanguages();
    tell(reply.error ?? (detected === to.value ? "The text is in that language already." : ""));
  }, delay);
}

/** @param {File} chosen */
async function translateFile(chosen) {
  const body = new FormData();
  const fields = { source: from.value, target: to.value, api_key: key.value, file: chosen };
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  download.hidden = true;
  tell(`Translating ${chosen.name}…`);
  const { translatedFileUrl, warnings = [] } = await ask("translate_file", { method: "POST", body });
  // Relative, so that it also works below a proxy's prefix.
  download.href = translatedFileUrl.slice(translatedFileUrl.indexOf("download_file/"));
  download.textContent = `Download ${chosen.name}, translated`;
  download.hidden = false;
  download.focus();
  tell(warnings.length ? `Note: ${warnings.join("; ")}.` : "");
}

async function copyTranslation() {
  // The clipboard's API is missing where the page is served over plain HTTP from another machine.
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(target.textContent ?? "");
    tell("Copied.");
  } else {
    getSelection()?.selectAllChildren(target);
    tell("The translation is selected: copy it with your keyboard or menu.");
  }
}

async function start() {
  const [listed, settings] = await Promise.all([ask("languages"), ask("frontend/settings")]);
  for (const { code, name, targets } of listed) languages.set(code, { name, targets });
  for (const [code, { name }] of [...languages].sort((one, other) => one[1].name.localeCompare(other[1].name))) {
    from.add(new Option(name, code));
    to.add(new Option(name, code));
  }
  to.value = settings.language.target.code;
  file.accept = settings.supportedFilesFormat.join();
  find("key-field", HTMLElement).hidden = !settings.keyRequired;
  if (!languages.size) throw new Error("This server has no models. Install one with: neroli models download de-en");
  translate();
}

for (const field of [source, key]) field.addEventListener("input", () => translate(PAUSE));
for (const menu of [from, to]) menu.addEventListener("change", () => translate());
swap.addEventListener("click", () => {
  [from.value, to.value] = [to.value, sourceCode()];
  source.value = target.textContent || source.value;
  translate();
});
copy.addEventListener("click", () => copyTranslation().catch(tell));
choose.addEventListener("click", () => file.click());
file.addEventListener("change", () => {
  if (file.files?.length) translateFile(file.files[0]).catch(tell);
  file.value = "";
});
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    const [dropped, ...more] = type === "drop" ? event.dataTransfer.files : [];
    if (more.length) tell(new Error("Drop one file at a time."));
    else if (dropped) translateFile(dropped).catch(tell);
  });
}
start().catch(tell);
