// The rules for a live page, on the cases that the rules for HTML files are tested with.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { browserTest, demoFile, root, serve } from "./support.mjs";

const cases = JSON.parse(readFileSync(`${root}/../../crates/formats/tests/samples/html-rules.json`, "utf8"));

/** Runs in the page. It gives the segments that a translator is asked for, with marks in braces and `@` for an atom. */
async function findSegments(html) {
  const { translateElement } = await import("/dist/page/element.js");
  const signs = { open: "{", close: "}", atom: "@" };
  const show = (segment) => segment.map((piece) => (typeof piece === "string" ? piece : signs[piece.kind])).join("");
  const found = [];
  const recorder = {
    from: "en",
    workers: 1,
    async translateSegments(segments) {
      found.push(...segments.map(show));
      return segments;
    },
  };
  document.body.innerHTML = html;
  const work = translateElement(document.body, recorder);
  await work.done;
  work.undo();
  return found;
}

browserTest("a live page gives the same segments as its file", async (context, page) => {
  const blank = Buffer.from('<!doctype html><meta charset="utf-8"><body></body>');
  await page.goto(`${await serve(context, (path) => (path === "/blank.html" ? blank : demoFile(path)))}/blank.html`);
  assert.ok(cases.length > 0);
  for (const { rule, html, segments } of cases) {
    // A live page starts with what is on the screen, so the order may differ.
    const found = await page.evaluate(findSegments, html);
    assert.deepEqual({ rule, segments: found.toSorted() }, { rule, segments: segments.toSorted() });
  }
});
