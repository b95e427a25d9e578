// `neroli serve`, as npm's clients of LibreTranslate and DeepL use it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { AuthorizationError, DeepLClient, GlossaryEntries, GlossaryNotFoundError } from "deepl-node";
import translate from "translate";
import { scratchFolder, startServer } from "./support.mjs";

process.env.no_proxy = "127.0.0.1";

test("npm's translate works", async (context) => {
  // It defaults to Google, and takes these only as properties.
  translate.engine = "libre";
  translate.url = `${(await startServer(context)).url}/translate`;
  assert.equal(await translate("The red car.", { from: "en", to: "pt" }), "O carro vermelho.");
});

test("DeepL's client works", async (context) => {
  const { url } = await startServer(context, "--api-key", "one");
  // It defaults to DeepL's host.
  const connect = (key) => new DeepLClient(key, { serverUrl: url, maxRetries: 0, sendPlatformInfo: false });
  const client = connect("one");
  await assert.rejects(connect("two").getUsage(), AuthorizationError);

  const results = await client.translateText(["The red car.\r\n", "O tempo está bom hoje."], null, "pt-BR");
  assert.deepEqual(
    results.map(({ text, detectedSourceLang }) => [text, detectedSourceLang]),
    [
      ["O carro vermelho.\r\n", "en"],
      ["O tempo está bom hoje.", "pt"],
    ],
  );
  const tags = { tagHandling: "xml", ignoreTags: ["x", "y"], outlineDetection: false, preserveFormatting: true };
  assert.match((await client.translateText("I like <y>the car</y>.", "en", "pt-PT", tags)).text, /gosto.*<y>the car</);
  await assert.rejects(client.translateText("Hello", "en", "pt-BR", { formality: "less" }), /formality/);
  assert.ok((await client.getUsage()).character.count > 0);
  assert.deepEqual(
    (await client.getSourceLanguages()).map(({ code }) => code),
    ["en", "pt"],
  );
  assert.deepEqual(
    (await client.getTargetLanguages()).map(({ code }) => code),
    ["en-GB", "en-US", "pt-BR", "pt-PT"],
  );
  assert.equal((await client.getGlossaryLanguagePairs()).length, 2);

  const entries = (entries) => new GlossaryEntries({ entries });
  const old = await client.createGlossary("Cars", "en", "pt", entries({ car: "automóvel" }));
  assert.deepEqual((await client.getGlossaryEntries(old)).entries(), { car: "automóvel" });
  const dictionary = (from, to, terms) => ({ sourceLangCode: from, targetLangCode: to, entries: entries(terms) });
  const both = [dictionary("en", "pt", { house: "moradia" }), dictionary("pt", "en", { casa: "home" })];
  const glossary = await client.createMultilingualGlossary("Homes", both);
  await client.updateMultilingualGlossaryDictionary(glossary, dictionary("en", "pt", { dog: "cão" }));
  await client.replaceMultilingualGlossaryDictionary(glossary, dictionary("pt", "en", { casa: "cottage" }));
  assert.equal((await client.updateMultilingualGlossaryName(glossary, "Houses")).name, "Houses");
  const merged = await client.getMultilingualGlossaryDictionaryEntries(glossary, "en", "pt");
  assert.deepEqual(merged.entries.entries(), { house: "moradia", dog: "cão" });
  assert.match((await client.translateText("A casa é bonita.", "pt", "en-US", { glossary })).text, /cottage/);
  await client.deleteMultilingualGlossaryDictionary(glossary, "pt", "en");
  await client.deleteMultilingualGlossary(glossary);
  await assert.rejects(client.getMultilingualGlossary(glossary.glossaryId), GlossaryNotFoundError);

  const [input, output] = ["in.md", "out.md"].map((name) => join(scratchFolder(context), name));
  writeFileSync(input, "# The car is fast\n");
  assert.ok((await client.translateDocument(input, output, "en", "pt-BR", { glossary: old })).ok());
  assert.equal(readFileSync(output, "utf8"), "# O automóvel é rápido\n");
});
