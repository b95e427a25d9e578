import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { build, createServer } from "vite";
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

browserTest("it works in a Vite page, built and in development", async (context, page) => {
  const script = `import { Engine } from "neroli";
    const translator = await new Engine().load(${JSON.stringify(modelFiles("en", "pt", "/en-pt"))});
    document.body.textContent = (await translator.translate("Good morning.")).text;`;
  writeFileSync(join(folder, "index.html"), `<!doctype html><script type="module">${script}</script>`);
  await build({ root: folder, logLevel: "error" });
  const built = await serve(context, (path) => join(path.startsWith("/en-pt") ? models : `${folder}/dist`, path));
  const server = { host: "127.0.0.1", port: 0 };
  const development = await (await createServer({ root: folder, publicDir: models, server })).listen();
  context.after(() => development.close());
  for (const url of [`${built}/index.html`, development.resolvedUrls.local[0]]) {
    await page.goto(url);
    await shows(page, "body", "Bom dia.");
  }
});
