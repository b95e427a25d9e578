// Translates a saved page and undoes that, and prints how long the main thread was held at most.
// usage: node page.mjs chromium|firefox MODEL_DIR SITE_DIR PAGE

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { launch, serveFiles } from "../test/browsers.mjs";

const [name, folder, site, address] = process.argv.slice(2);
/** @param {string} start */
const find = (start) => `/model/${readdirSync(folder).find((file) => file.startsWith(start))}`;
const [from, to] = /model\.(..)(..)\./.exec(find("model"))?.slice(1) ?? [];
const files = { weights: find("model"), vocabulary: find("vocab"), shortlist: find("lex"), from, to };

const server = await serveFiles((path) => {
  if (path.startsWith("/model/")) return join(folder, path.slice("/model/".length));
  return path.startsWith("/dist/") ? join(import.meta.dirname, "..", path) : join(site, path);
});
const browser = await launch(name);
try {
  const page = await browser.newPage();
  await page.goto(`${server.url}/${address}`);
  console.log(JSON.stringify(await page.evaluate(measure, files, "/dist/index.js")));
} finally {
  await browser.close();
  server.close();
}

/** @type {(given: typeof files, library: string) => Promise<object>} */
async function measure(given, library) {
  const { Engine, translateElement } = await import(library);
  const translator = await new Engine().load(given);
  await new Promise((resume) => setTimeout(resume, 3000));

  // A timer is late by as long as the thread was held, by scripts or by the layout that they cause.
  /** @param {() => unknown} work */
  const watch = async (work) => {
    const start = performance.now();
    let [last, longest, overLimit] = [start, 0, 0];
    const timer = setInterval(() => {
      const held = performance.now() - last;
      [last, longest, overLimit] = [last + held, Math.max(longest, held), overLimit + Number(held > 50)];
    }, 1);
    await work();
    const seconds = Math.round(performance.now() - start) / 1000;
    await new Promise((resume) => setTimeout(resume, 300));
    clearInterval(timer);
    return { seconds, longestMs: Math.round(longest), over50Ms: overLimit };
  };
  const [original, elements] = [document.documentElement.outerHTML, document.querySelectorAll("*").length];
  // What the browser itself needs when all of the page moves, as it does when a translation takes a line more.
  const spacer = document.createElement("hr");
  const moving = await watch(() => document.body.prepend(spacer));
  await watch(() => spacer.remove());
  let undo = () => {};
  const translating = await watch(() => ({ undo } = translateElement(document.body, translator)).done);
  const undoing = await watch(undo);
  return { elements, moving, translating, undoing, isRestored: document.documentElement.outerHTML === original };
}
