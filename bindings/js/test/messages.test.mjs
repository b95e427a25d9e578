// Translated messages are judged by the libraries that format them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { FluentBundle, FluentResource } from "@fluent/bundle";
import i18next from "i18next";
import { IntlMessageFormat } from "intl-messageformat";
import { scratchFolder } from "./support.mjs";

const COUNTS = [0, 1, 2, 21, 1_000_000];

function translate(format, text) {
  const options = ["translate", "--model", `${process.env.NEROLI_TEST_MODELS}/en-pt`, "--format", format];
  return execFileSync(process.env.NEROLI_PROGRAM, options, { input: text, encoding: "utf8" });
}

/** `show` formats "one new message" or "N new messages". */
function checkCounts(show) {
  for (const count of COUNTS) {
    const shown = show(count);
    assert.match(shown, count === 1 ? /mensagem/ : /mensagens/, `${count}: ${shown}`);
    assert.equal(shown.replace(/\D/g, ""), count === 1 ? "" : String(count));
  }
}

test("FormatJS formats plurals, apostrophes and quotations", () => {
  const source = {
    inbox: "You have {count, plural, one {one new message} other {# new messages}}.",
    parents: "Ask for your <b>parents'</b> permission, {name}.",
    quoted: "Write '{name}' to show the name {name}.",
    place: "You came {count, selectordinal, one {#st} two {#nd} few {#rd} other {#th}} in the race.",
  };
  const messages = JSON.parse(translate("json", JSON.stringify(source)));
  const show = (key, values) => new IntlMessageFormat(messages[key], "pt").format(values);
  checkCounts((count) => show("inbox", { count }));
  assert.match(show("parents", { name: "Ana", b: (words) => `[${words}]` }), /\[.+\].*Ana/);
  assert.match(show("quoted", { name: "Ana" }), /\{name\}.*Ana/);
  assert.match(show("place", { count: 21 }), /21º/);
});

test("i18next finds a key for every count", async () => {
  const source = { inbox_one: "You have one new message.", inbox_other: "You have {{count}} new messages." };
  const translation = JSON.parse(translate("json", JSON.stringify(source)));
  const t = await i18next.init({ lng: "pt", resources: { pt: { translation } } });
  checkCounts((count) => t("inbox", { count }));
});

test("Fluent formats selectors", () => {
  const source = "inbox = You have { $count ->\n  [one] one new message\n *[other] { $count } new messages\n}.\n";
  const bundle = new FluentBundle("pt");
  assert.deepEqual(bundle.addResource(new FluentResource(translate("fluent", source))), []);
  checkCounts((count) => bundle.formatPattern(bundle.getMessage("inbox").value, { count }));
});

test("a message that never shows its number is singular only for 1", async () => {
  const [one, other] = ["You have a new message.", "You have new messages."];
  const icu = JSON.parse(translate("json", JSON.stringify(`{count, plural, one {${one}} other {${other}}}`)));
  const translation = JSON.parse(translate("json", JSON.stringify({ inbox_one: one, inbox_other: other })));
  const t = await i18next.init({ lng: "pt", resources: { pt: { translation } } });
  const bundle = new FluentBundle("pt");
  bundle.addResource(
    new FluentResource(translate("fluent", `inbox = { $count ->\n [one] ${one}\n *[other] ${other}\n}`)),
  );
  for (const show of [
    (count) => new IntlMessageFormat(icu, "pt").format({ count }),
    (count) => t("inbox", { count }),
    (count) => bundle.formatPattern(bundle.getMessage("inbox").value, { count }),
  ])
    for (const count of COUNTS) assert.match(show(count), count === 1 ? /mensagem/ : /mensagens/);
});

test("Java formats choices, apostrophes and quotations", (context) => {
  const source = [
    "inbox=You have {0,choice,0#{0} new messages|1#one new message|1<{0} new messages}.",
    "quoted=Write '{'name'}' on the parents'' form to get {0} glasses of water.",
  ];
  const path = join(scratchFolder(context), "Show.java");
  writeFileSync(
    path,
    `class Show {
      public static void main(String[] counts) throws Exception {
        var messages = new java.util.PropertyResourceBundle(System.in);
        for (var count : counts)
          for (var key : new String[] {"inbox", "quoted"})
            System.out.println(java.text.MessageFormat.format(messages.getString(key), Integer.valueOf(count)));
      }
    }`,
  );
  const input = translate("properties", source.join("\n"));
  const lines = execFileSync("java", [path, ...COUNTS], { input, encoding: "utf8" }).split("\n");
  checkCounts((count) => lines[2 * COUNTS.indexOf(count)]);
  assert.match(lines[2 * COUNTS.indexOf(21) + 1], /\{name\}.* 21 copos/);
});
