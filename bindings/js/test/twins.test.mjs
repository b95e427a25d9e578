// In any framework, an app that is translated behaves as its untranslated twin does.

import assert from "node:assert/strict";
import { compile as compile5 } from "svelte/compiler";
import { compile as compile4 } from "svelte4/compiler";
import { build } from "vite";
import { browserTest, demoFile, openTranslator, root } from "./support.mjs";

const SVELTE = `
  <div>{#if a}<span>Red</span> <a href="/">shirt</a>{/if}<p>Price: {n} dollars</p><button>Buy now</button></div>
  <p>Your order has {b ? "" : "not "}been paid.</p>
  <p>The {#if c}<b>red</b> <i>car</i>{:else}house{/if} has {n} doors{#each list as item (item)}, <u>{item}</u>{/each}.</p>`;
const NAMES = "a, b, c, n, list";
const COMPONENTS = {
  "\0svelte5": () => compile5(`<script>let { ${NAMES} } = $props();</script>${SVELTE}`, {}).js.code,
  "\0svelte4": () =>
    compile4(`<script>export let ${NAMES};</script>${SVELTE}`, { sveltePath: "svelte4", discloseVersion: false }).js
      .code,
};

const [{ output }] = await build({
  root,
  configFile: false,
  logLevel: "error",
  define: { "process.env.NODE_ENV": '"production"' },
  plugins: [
    { resolveId: (id) => (id.startsWith("app:") ? `\0${id.slice(4)}` : null), load: (id) => COMPONENTS[id]?.() },
  ],
  build: { write: false, minify: false, lib: { entry: `${root}/test/twins.js`, formats: ["es"] } },
});

for (const framework of ["react", "vue", "svelte4", "svelte5", "solid", "plain"]) {
  browserTest(`an app in ${framework} behaves as its twin`, async (context, page) => {
    await openTranslator(context, page, (path) =>
      path === "/twins.js" ? Buffer.from(output[0].code) : demoFile(path),
    );
    const faults = await page.evaluate(async (framework) => {
      const start = (await import("/twins.js"))[framework];
      let seed = 7;
      const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
      const values = {
        a: () => !random(2),
        b: () => !random(2),
        c: () => !random(2),
        n: () => 2 + random(20),
        list: () => ["cats", "dogs", "windows"].filter(() => random(2)),
      };
      const shapeOf = (node) => `${node.nodeName}(${[...node.childNodes].map(shapeOf)})`;
      const faults = [];
      for (let round = 0; round < 4; round++) {
        const state = { a: true, b: false, c: true, n: 4, list: ["dogs"] };
        const roots = [0, 1].map(() => document.body.appendChild(document.createElement("main")));
        const setters = roots.map((element) => start(element, { ...state }));
        const work = window.translate(roots[0]);
        await work.done;
        for (let step = 0; step < 8; step++) {
          const name = Object.keys(values)[random(5)];
          state[name] = values[name]();
          for (const set of setters) await set({ ...state });
          await window.translate(roots[0]).done;
          const shapes = roots.map(shapeOf);
          if (shapes[0] !== shapes[1]) faults.push(shapes);
          if (roots[0].textContent.includes("não") === state.b) faults.push([state.b, roots[0].textContent]);
        }
        work.undo();
        if (roots[0].innerHTML !== roots[1].innerHTML) faults.push(roots.map((element) => element.innerHTML));
      }
      return faults;
    }, framework);
    assert.deepEqual(faults, []);
  });
}
