// Translates as the user types, and keeps trying while the server is away.

import { ask, pauseAfter, Trouble } from "./client.js";
import { find, recall, remember } from "./elements.js";
import { Files } from "./files.js";
import { Glossary } from "./glossary.js";
import { Memory } from "./memory.js";
import { listDoubts } from "./repairs.js";
import { Words } from "./words.js";

/** How long typing must pause, and how long a translation takes before the page says so, in milliseconds. */
const PAUSE = 150;
const SLOW = 2000;
/** Longer texts are shown plain, since an element for each word would slow typing down. */
const MOST_ANNOTATED = 20_000;

const [from, to] = ["from", "to"].map((id) => find(id, HTMLSelectElement));
const [swap, copy] = ["swap", "copy"].map((id) => find(id, HTMLButtonElement));
const [mirror, target, status, keyField] = ["mirror", "target", "status", "key-field"].map((id) =>
  find(id, HTMLElement),
);
const key = find("key", HTMLInputElement);
const source = find("source", HTMLTextAreaElement);
const words = new Words(source, mirror, target);
const glossary = new Glossary(() => translate(PAUSE), tell);
const memory = new Memory(() => translate(PAUSE), tell);
const files = new Files(parameters, () => (keyField.hidden = false));

/** @type {Map<string, { name: string, targets: string[] }>} */
const languages = new Map();
/** False after trouble, since the server may come back with other models or keys. */
let knowsServer = false;
let detected = "";
/** The translation of exactly what the page now holds. It is empty while that is awaited. */
let result = "";
/** What the last swap replaced, and with what. */
let swapped = { original: "", replacement: "" };
let awaitsSwap = false;
let current = new AbortController();

/** @param {unknown} [news] */
function tell(news = "") {
  status.textContent = news instanceof Error ? news.message : String(news);
  status.classList.toggle("error", news instanceof Error);
}

function parameters() {
  const pair = { source: from.value, target: to.value };
  return { ...pair, api_key: key.value.trim(), repairs: "true", ...glossary.parameters, ...memory.parameters };
}

const sourceCode = () => (from.value === "auto" ? detected : from.value);

function showLanguages() {
  const reachable = languages.get(from.value)?.targets;
  for (const option of to.options) option.disabled = reachable?.includes(option.value) === false;
  if (to.value === from.value || to.selectedOptions[0]?.disabled) {
    to.value = reachable?.find((code) => code.split("-")[0] !== from.value.split("-")[0]) ?? from.value;
  }
  const name = from.value === "auto" && languages.get(detected)?.name;
  from.options[0].text = name ? `${name} (detected)` : "Detect language";
  swap.disabled = !languages.get(to.value)?.targets.includes(sourceCode());
  source.lang = mirror.lang = sourceCode();
  target.lang = to.value;
  glossary.showFor(to.value);
}

function chooseLanguages() {
  translate();
  remember("from", from.value);
  remember("to", to.value);
}

/** @param {AbortSignal} signal */
async function learnServer(signal) {
  const [listed, settings] = await Promise.all([ask("languages", { signal }), ask("frontend/settings", { signal })]);
  const chosen = languages.size ? [from.value, to.value] : [recall("from"), recall("to")];
  languages.clear();
  for (const { code, name, targets } of listed) languages.set(code, { name, targets });
  [from.length, to.length] = [1, 0];
  // A region has the name of its language.
  const label = (/** @type {string} */ code, /** @type {string} */ name) =>
    /-[A-Z]{2}$/.test(code) ? `${name} (${code})` : name;
  for (const [code, { name }] of [...languages].sort((one, other) => one[1].name.localeCompare(other[1].name))) {
    for (const menu of [from, to]) menu.add(new Option(label(code, name), code));
  }
  from.value = languages.has(chosen[0]) ? chosen[0] : "auto";
  to.value = languages.has(chosen[1]) ? chosen[1] : settings.language.target.code;
  keyField.hidden = !settings.keyRequired;
  files.configure(settings);
  if (!languages.size)
    throw new Trouble("This server has no models. Its operator can run: neroli models download de-en.", "time");
  if (!settings.keyRequired || key.value) glossary.listStored(key.value.trim());
  showLanguages();
  knowsServer = true;
}

/**
 * @param {string} text
 * @param {AbortSignal} signal
 */
async function fetchTranslation(text, signal) {
  if (!knowsServer) await learnServer(signal);
  if (!text.trim()) return { translatedText: "" };
  const extras = text.length <= MOST_ANNOTATED;
  const body = JSON.stringify({ q: text, ...parameters(), alignments: extras, quality: extras });
  const headers = { "content-type": "application/json" };
  return ask("translate", { method: "POST", headers, body, signal, extraTime: text.length + body.length / 50 });
}

function translate(delay = 0) {
  current.abort();
  current = new AbortController();
  const { signal } = current;
  mirror.textContent = source.value;
  target.ariaBusy = "true";
  [result, copy.disabled, awaitsSwap] = ["", true, false];
  showLanguages();
  setTimeout(() => attempt(source.value, signal, 0), delay);
}

/**
 * @param {string} text
 * @param {AbortSignal} signal
 * @param {number} tries That have failed.
 */
async function attempt(text, signal, tries) {
  if (signal.aborted) return;
  const slow = setTimeout(() => tries || signal.aborted || tell("Waiting for the server…"), SLOW);
  const reply = await fetchTranslation(text, signal).catch((trouble) => ({ translatedText: "", trouble }));
  clearTimeout(slow);
  if (signal.aborted) return;
  show(text, reply);
  if (awaitsSwap && result) return swapLanguages();
  awaitsSwap = false;
  if (reply.trouble?.needs === "key") keyField.hidden = false;
  if (reply.trouble?.needs === "time") {
    knowsServer = false;
    status.append(" Trying again…");
    setTimeout(() => attempt(text, signal, tries + 1), pauseAfter(tries));
  }
}

/**
 * @param {string} text
 * @param {Awaited<ReturnType<typeof fetchTranslation>>} reply
 */
function show(text, reply) {
  detected = reply.detectedLanguage?.language ?? "";
  result = reply.translatedText;
  words.show(text, reply);
  find("repairs", HTMLElement).replaceChildren(...listDoubts(reply.repairs));
  const doubts = find("doubts", HTMLElement);
  doubts.hidden = !find("repairs", HTMLElement).hasChildNodes();
  find("words-help", HTMLElement).hidden = text.length > MOST_ANNOTATED;
  find("no-words-help", HTMLElement).hidden = text.length <= MOST_ANNOTATED;
  target.ariaBusy = "false";
  copy.disabled = !result;
  showLanguages();
  const isSame = detected && detected === to.value.replace(/-[A-Z]{2}$/, "");
  tell(
    reply.trouble ??
      (isSame ? "The text seems to be in that language already. If it is not, choose its language." : ""),
  );
}

/** The text changes only to its own translation, which is waited for. Undo, or another swap, brings it back. */
function swapLanguages() {
  const isUndone = swapped.original && source.value === swapped.replacement;
  if (!isUndone && target.ariaBusy === "true" && source.value.trim()) {
    awaitsSwap = !awaitsSwap;
    return tell(awaitsSwap ? "Swapping once the translation is there…" : "");
  }
  // Without a translation the text stays, and a second swap must then keep it too.
  const replacement = isUndone ? swapped.original : result || source.value;
  [from.value, to.value] = [to.value, sourceCode()];
  if (replacement) {
    const original = source.value;
    replaceSource(replacement);
    swapped = { original, replacement: source.value };
  }
  chooseLanguages();
}

/** @param {string} text */
function replaceSource(text) {
  source.focus();
  source.select();
  // No newer call joins the history of edits, but this one is slow on a long text.
  if (text.length > MOST_ANNOTATED || !document.execCommand("insertText", false, text)) source.value = text;
  swap.focus();
}

async function copyTranslation() {
  try {
    await navigator.clipboard.writeText(result);
    tell("Copied.");
  } catch {
    // It may be forbidden, and is missing where the page is served over plain HTTP from another machine.
    getSelection()?.selectAllChildren(target);
    tell("The translation is selected: copy it with your keyboard or menu.");
  }
}

source.addEventListener("input", () => translate(PAUSE));
key.addEventListener("input", () => {
  knowsServer = false;
  translate(PAUSE);
});
for (const menu of [from, to]) menu.addEventListener("change", chooseLanguages);
find("glossary", HTMLElement).addEventListener("toggle", () => glossary.listStored(key.value.trim()));
swap.addEventListener("click", swapLanguages);
copy.addEventListener("click", copyTranslation);
translate();
