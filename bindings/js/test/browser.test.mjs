import assert from "node:assert/strict";
import { test } from "node:test";
import { demoFile, hashOf, modelFiles, openPage, root, serve } from "./support.mjs";

const files = modelFiles("en", "pt", "/demo/model");

test("the demo page is translated in place, and comes back", async (context) => {
  const page = await openPage(context, `${await serve(context, demoFile)}/demo/index.html`);
  const original = await page.innerHTML("main");
  await page.evaluate(() => (window.elements = [...document.querySelectorAll("main *")]));
  await page.click("#translate");
  await page.getByText("Translated in").waitFor();
  await page.screenshot({ path: `${root}/../../target/js/demo.png`, caret: "initial" });
  assert.equal(await page.innerText("b"), "flores brancas");
  assert.match(await page.innerText("ul"), /\$111,10 🍊\n.*grower@example\.org.* order --bottles 2 /);
  assert.match(await page.getAttribute("input", "placeholder"), /pergunta/);
  const kept = () => [...document.querySelectorAll("main *")].every((element) => window.elements.includes(element));
  assert(await page.evaluate(kept));
  await page.click("#undo");
  assert.equal(await page.innerHTML("main"), original);
  await page.click("#translate");
  await page.getByText("flores brancas").waitFor();
  await page.click("#like");
  assert.equal(await page.innerText("#likes"), "1");
});

test("what is on the screen comes first, and text stays text", async (context) => {
  const page = await openPage(context, `${await serve(context, demoFile)}/demo/index.html`);
  const result = await page.evaluate(async (files) => {
    const { Engine, translateElement } = await import("/dist/index.js");
    const translator = await new Engine().load(files);
    const lines = Array.from({ length: 200 }, (_, line) => `<p>The house has ${line + 2} windows.</p>`);
    document.body.innerHTML = `${lines.join("")}<p id="odd">Type &lt;img src=x&gt; &amp;amp; <i>then <u>wait</u></i>.
      <div class="notranslate">The cat <b translate="yes">The dog</b></div><pre>The cat\n  The dog</pre>`;
    const original = document.body.innerHTML;
    scrollTo(0, document.body.scrollHeight);
    const translated = (line) => document.querySelectorAll("p")[line].textContent.includes("janelas");
    const states = [];
    const onProgress = () => states.push([translated(0), translated(199)]);
    const work = translateElement(document.body, translator, { onProgress });
    await work.done;
    const texts = ["#odd", "div", "pre"].map((selector) => document.querySelector(selector).textContent);
    const images = document.images.length;
    work.undo();
    return { first: states[0], last: states.at(-1), texts, images, undone: document.body.innerHTML === original };
  }, files);
  assert.deepEqual([result.first, result.last, result.images, result.undone], [[false, true], [true, true], 0, true]);
  assert.match(result.texts[0], /<img src=x> &amp;/);
  assert.match(result.texts[1], /^The cat O c/);
  assert.match(result.texts[2], /^O gato\n {2}O c/);
});

test("downloads are checked, and kept for offline use", async (context) => {
  let online = true;
  const url = await serve(context, (path) => (online || !path.includes("/model/") ? demoFile(path) : undefined));
  const page = await openPage(context, `${url}/demo/index.html`);
  const hashed = { ...files };
  for (const role of ["weights", "vocabulary", "shortlist"]) {
    hashed[role] = { url: files[role], sha256: hashOf(demoFile(files[role])) };
  }
  const translate = async (files) => {
    const { Engine } = await import("/dist/index.js");
    return (await (await new Engine().load(files)).translate("Good morning.")).text;
  };
  await assert.rejects(page.evaluate(translate, { ...hashed, weights: { ...hashed.weights, sha256: "0" } }), /SHA-256/);
  assert.equal(await page.evaluate(translate, hashed), "Bom dia.");
  online = false;
  await page.reload();
  assert.equal(await page.evaluate(translate, hashed), "Bom dia.");
});
