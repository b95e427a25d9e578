import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { browserTest, manualExample, modelFiles, models, root, serve, shows } from "./support.mjs";

const folder = mkdtempSync(join(tmpdir(), "neroli-"));
after(() => rmSync(folder, { recursive: true }));
const run = (...words) => execFileSync(words[0], words.slice(1), { cwd: folder, encoding: "utf8" }).trim();
writeFileSync(join(folder, "package.json"), "{}");
run("npm", "install", "--silent", "--offline", "--no-audit", `./${run("npm", "pack", "--silent", root)}`);

test("the installed package runs the manual's example in Node, and lets it exit", () => {
  symlinkSync(models, join(folder, "models"));
  const example = manualExample("javascript.md", "new Engine(");
  assert.equal(run("node", "--input-type=module", "--eval", example), "Bom dia.");
});

test("the installed package runs the manual's example for Bergamot's module", () => {
  const example = `${manualExample("bergamot.md", "loadBergamot")}console.log(typeof bergamot.BlockingService);`;
  assert.equal(run("node", "--input-type=module", "--eval", example), "function");
});

// Before version 8, the development server moves a package's code away from its worker and its modules.
for (const vite of ["vite6", "vite7", "vite"]) {
  browserTest(`it works in a page of ${vite}, built and in development`, async (context, page) => {
    const { build, createServer } = await import(vite);
    const script = `import { Engine } from "neroli";
      const translator = await new Engine().load(${JSON.stringify(modelFiles("en", "pt", "/en-pt"))});
      document.body.textContent = (await translator.translate("Good morning.")).text;`;
    writeFileSync(join(folder, "index.html"), `<!doctype html><script type="module">${script}</script>`);
    await build({ root: folder, logLevel: "error", build: { target: "es2022" } });
    const built = await serve(context, (path) => join(path.startsWith("/en-pt") ? models : `${folder}/dist`, path));
    const [server, cacheDir] = [{ host: "127.0.0.1", port: 0 }, `node_modules/.${vite}`];
    const development = await (await createServer({ root: folder, publicDir: models, server, cacheDir })).listen();
    context.after(() => development.close());
    for (const url of [`${built}/index.html`, development.resolvedUrls.local[0]]) {
      await page.goto(url);
      await shows(page, "body", "Bom dia.");
    }
  });
}

browserTest("a module that cannot be loaded is named, and Bergamot's loader calls onAbort", async (context, page) => {
  const blank = Buffer.from("<!doctype html>");
  const url = await serve(context, (path) => (path === "/a.html" ? blank : join(root, path.replace(/\.wasm$/, ""))));
  await page.goto(`${url}/a.html`);
  const causes = await page.evaluate(async () => {
    const causes = [];
    const { default: loadBergamot } = await import("/dist/bergamot/index.js");
    await loadBergamot({ onAbort: (cause) => causes.push(cause.message) }).catch((error) => causes.push(error.message));
    return causes;
  });
  assert.equal(causes.length, 2);
  for (const cause of causes) assert.match(cause, new RegExp(`^cannot load ${url}/dist/wasm/\\w+\\.wasm`));
});
