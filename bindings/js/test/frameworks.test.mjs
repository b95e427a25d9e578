// `translateElement` on apps in React and Vue.

import assert from "node:assert/strict";
import { build } from "vite";
import { browserTest, demoFile, openTranslator, reads, root, shows, textOf } from "./support.mjs";

const [{ output }] = await build({
  configFile: false,
  logLevel: "error",
  define: { "process.env.NODE_ENV": '"production"' },
  build: { write: false, minify: false, lib: { entry: `${root}/test/apps.js`, formats: ["es"] } },
});

for (const framework of ["react", "vue"]) {
  browserTest(`an app in ${framework} shows only what is true`, async (context, page) => {
    await openTranslator(context, page, (path) => (path === "/apps.js" ? Buffer.from(output[0].code) : demoFile(path)));
    await page.evaluate(async (framework) => {
      const element = document.body.appendChild(document.createElement("main"));
      window.set = (await import("/apps.js"))[framework](element);
      await (window.work = window.translate(element)).done;
    }, framework);
    const set = (change) => page.evaluate((change) => window.set(change), change);
    const sent = () => page.$eval("form", (form) => String(new URLSearchParams(new FormData(form))));
    await shows(page, "#car", "portas");
    assert.deepEqual(
      [await textOf(page, "b"), await textOf(page, "i"), await sent()],
      ["vermelho", "carro", "size=Large"],
    );

    await set({ total: 30, page: 3, isAccepted: true, items: ["cat", "dog", "house"], size: "Green", doors: 2 });
    await reads(page, "#total", "Total: $30");
    await reads(page, "#page", "Página 3 de 9");
    await reads(page, "#payment", "Seu pagamento foi aceito.");
    await reads(page, "ul", "O gatoO cãoA casa");
    await shows(page, "#car", "portas");
    assert.deepEqual(
      [await sent(), await page.$eval("option + option", (option) => option.label)],
      ["size=Green", "Verde"],
    );

    await set({ isOld: true });
    await shows(page, "#car", "velho");
    await set({ isOld: false, isAccepted: false, doors: 5 });
    await page.evaluate(() => window.work.undo());
    assert.equal(await textOf(page, "#car"), "The red car has 5 doors.");
    assert.equal(await textOf(page, "#payment"), "Your payment was declined.");
    assert.equal(await page.$("[lang], [label]"), null);
  });
}
