// `translateElement`, on pages that scripts change.

import assert from "node:assert/strict";
import { browserTest, openTranslator, reads, shows, textOf } from "./support.mjs";

/* global $, translate */

const setPage = (page, html) =>
  page.evaluate(async (html) => {
    document.body.innerHTML = html;
    window.original = document.documentElement.outerHTML;
    await (window.work = translate()).done;
  }, html);
const isUndone = (page) =>
  page.evaluate(() => (window.work.undo(), document.documentElement.outerHTML === window.original));

browserTest("all that people read is translated, and nothing that a program reads", async (context, page) => {
  await openTranslator(context, page);
  await page.evaluate(() => {
    document.title = "The red car";
    customElements.define(
      "x-name",
      class extends HTMLElement {
        connectedCallback() {
          this.attachShadow({ mode: "open" }).innerHTML = "<p>The house <slot name=a></slot><slot name=b></slot></p>";
        }
      },
    );
  });
  await setPage(
    page,
    `
    <form><select name=size><optgroup label="Big houses"><option>Large</option><option value=s>Small</option></select>
      <input type=button value="Open the door"><input type=submit name=go value=Send><input name=city value=Large></form>
    <svg><title>The dog</title><text y=20>The <tspan>red</tspan> house</text></svg>
    <p id=odd>Type &lt;img src=x&gt; &amp;amp; <i>then <u>wait</u></i>.</p>
    <div class=notranslate>The cat <b translate=yes>The dog</b></div>
    <pre id=prose>The cat\n  The dog</pre><pre id=code>for (const house of houses) {\n  open(house);\n}</pre><pre id=shell>make install</pre>
    <p id=tags><span style="padding: 4px">water</span><span style="padding: 4px">house</span></p>
    <p id=touching><svg></svg>No thanks<input>house</p>
    <p id=menu><a href=#>Red</a> <a href=#>House</a></p>
    <x-name><span slot=a>water</span><span slot=b>house</span></x-name>
    <p id=quote>He said <span lang=fr>la belle maison</span> to me.</p><p contenteditable>The cat</p>
    <iframe srcdoc="<p>The red car"></iframe>`,
  );
  const read = (selector, name = "textContent") => page.$eval(selector, (element, name) => element[name], name);
  assert.equal(
    await page.evaluate(() => String(new URLSearchParams(new FormData($("form"), $("[type=submit]"))))),
    "size=Large&go=Send&city=Large",
  );
  assert.deepEqual(
    await Promise.all([
      read("option", "label"),
      read("[value=s]"),
      read("optgroup", "label"),
      read("[type=button]", "value"),
      read("svg text"),
      read("svg title"),
      page.title(),
    ]),
    ["Grande", "Pequeno", "Grandes casas", "Abra a porta", "A casa vermelha", "O cão", "O carro vermelho"],
  );
  assert.deepEqual([await read("html", "lang"), await read("body", "lang"), await page.$("img")], ["pt", "pt", null]);
  assert.match(await read("#odd"), /<img src=x> &amp;/);
  assert.match(await read(".notranslate"), /^The cat O c/);
  assert.match(await read("#prose"), /^O gato\n {2}O c/);
  assert.match(await read("#code"), /^for \(const house of houses\)/);
  assert.deepEqual(
    await Promise.all(["#shell", "#tags", "#menu", "x-name", "[contenteditable]"].map((one) => read(one))),
    ["make install", "águacasa", "Vermelho Casa", "águacasa", "The cat"],
  );
  assert.match(await read("#touching"), /^Não.*casa$/);
  assert.match(await read("#quote"), /disse.*la belle maison/);
  await page.waitForFunction(() => $("iframe").contentDocument.body?.textContent === "O carro vermelho");
  assert.ok(await isUndone(page));
  assert.equal(await page.evaluate(() => $("iframe").contentDocument.body.textContent), "The red car");
});

browserTest("it follows changes until it is stopped, and never leaves a false text", async (context, page) => {
  await openTranslator(context, page);
  await setPage(
    page,
    `<p id=a title="The house">The red car.</p><p id=b>You have <span>3</span> new messages.</p><p id=c>The house is big.</p>`,
  );
  await page.evaluate(async () => {
    // A turn ends by the clock, so a busy machine could end it before any work is done.
    performance.now = () => 0;
    $("#a").title = "The dog";
    $("#b span").textContent = Number($("#b span").textContent) + 1;
    $("#c").textContent += " The car is red.";
    document.body.insertAdjacentHTML("beforeend", "<p id=d>Try one to the city.</p>");
    await Promise.resolve().then().then();
    window.atOnce = $("#b").textContent;
    delete performance.now;
  });
  assert.equal(await page.evaluate(() => window.atOnce), "Você tem 4 novas mensagens.");
  await reads(page, "#c", "A casa é grande. O carro é vermelho.");
  await page.waitForFunction(() => $("#a").title === "O cão");

  const before = await textOf(page, "body");
  const rewritten = await page.evaluate(async () => {
    let count = 0;
    new MutationObserver((changes) => (count += changes.length)).observe($("#a"), {
      subtree: true,
      characterData: true,
    });
    await (window.work = translate()).done;
    await translate($("#a")).done;
    return count;
  });
  assert.deepEqual([await textOf(page, "body"), rewritten], [before, 0]);

  await page.evaluate(() => {
    window.work.stop();
    $("#b span").firstChild.data = "5";
  });
  assert.deepEqual(
    [await textOf(page, "#b"), await textOf(page, "#c")],
    ["You have 5 new messages.", "A casa é grande. O carro é vermelho."],
  );
  await page.evaluate(() => window.work.undo());
  assert.equal(await textOf(page, "#c"), "The house is big. The car is red.");
});

browserTest("focus and selection stay and so does the order of elements", async (context, page) => {
  await openTranslator(context, page);
  const result = await page.evaluate(async () => {
    document.body.innerHTML = `<p>I like the <a href=#>red</a> <b tabindex=0>car</b> a lot.</p><h1>The big house</h1>`;
    $("b").focus();
    getSelection().setBaseAndExtent($("h1").firstChild, 0, $("h1").firstChild, 13);
    await translate().done;
    return [
      [...$("p").children].map((child) => child.localName),
      document.activeElement.localName,
      String(getSelection()),
    ];
  });
  assert.deepEqual(result, [["a", "b"], "b", await textOf(page, "h1")]);
});

browserTest("what is on the screen comes first, also after scrolling", async (context, page) => {
  await openTranslator(context, page);
  const states = await page.evaluate(async () => {
    const colours = ["red", "green", "blue", "white", "black", "yellow", "old", "new", "big", "small"];
    const line = (_, at) =>
      `<p>The ${[...String(at)].map((digit) => colours[digit]).join(" and ")} house has windows.</p>`;
    document.body.innerHTML = Array.from({ length: 1000 }, line).join("");
    const lines = document.querySelectorAll("p");
    const states = [];
    const work = translate();
    for (const shown of [999, 800]) {
      lines[shown].scrollIntoView();
      while (!lines[shown].textContent.includes("janelas")) await new Promise((resume) => setTimeout(resume, 5));
      states.push(lines[700].textContent.includes("janelas"));
    }
    work.undo();
    await work.done;
    return states;
  });
  assert.deepEqual(states, [false, false]);
  await shows(page, "p", "house has windows");
});

browserTest("whatever a script does to its nodes, undo gives what it would have had", async (context, page) => {
  await openTranslator(context, page);
  const differences = await page.evaluate(async () => {
    let seed = 1;
    const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
    const texts = ["The ", "red", " ", "car", " has ", "4", " doors", "", "big", "house", " and the ", "12"];
    const differences = [];
    for (let round = 0; round < 25; round++) {
      // Each step is done to both. Only the first is translated.
      const roots = [0, 1].map(() => document.body.appendChild(document.createElement("p")));
      const made = [];
      const insert = (kind, text, before) => {
        const pair = roots.map((root, side) => {
          const node =
            kind === "text"
              ? new Text(text)
              : Object.assign(document.createElement(kind), { textContent: text || "old" });
          return root.insertBefore(node, before?.[side] ?? null);
        });
        made.push(pair);
      };
      for (const [kind, text] of [
        ["text", "The "],
        ["b", "red"],
        ["text", " "],
        ["i", "car"],
        ["text", " has "],
        ["text", "4"],
        ["text", " doors."],
      ])
        insert(kind, text);
      const work = translate(roots[0]);
      await work.done;
      for (let step = 0; step < 6; step++) {
        const [at, text] = [random(made.length), texts[random(texts.length)]];
        const action = random(4);
        if (action === 0) for (const node of made.splice(at, 1)[0]) node.remove();
        else if (action === 1) insert(["text", "b", "div"][random(3)], text, random(4) ? made[at] : undefined);
        else for (const node of made[at]) (node.firstChild ?? node).nodeValue = text;
        if (random(3)) await translate(roots[0]).done;
      }
      work.undo();
      if (roots[0].innerHTML !== roots[1].innerHTML) differences.push(roots.map((root) => root.innerHTML));
    }
    return differences;
  });
  assert.deepEqual(differences, []);
});

browserTest("on a long page, each passage has its language, and undo takes that back", async (context, page) => {
  await openTranslator(context, page);
  for (const [lines, language] of [
    [400, "pt"],
    [3500, ""],
  ]) {
    await setPage(page, "<p>The red car.</p>".repeat(lines));
    const languages = await page.evaluate(() => [document.documentElement.lang, $("p:last-child").lang]);
    assert.deepEqual(languages, [language, "pt"]);
    assert.ok(await isUndone(page));
  }
});

browserTest("a word that starts as a translation does is no addition to that", async (context, page) => {
  await openTranslator(context, page);
  await setPage(page, "<p>Salt</p>");
  await reads(page, "p", "Sal");
  await page.evaluate(() => ($("p").firstChild.data = "Salmon"));
  await page.evaluate(() => window.work.undo());
  assert.equal(await textOf(page, "p"), "Salmon");
});

browserTest("an amount in an element gets the target's separators", async (context, page) => {
  await openTranslator(context, page);
  await setPage(page, "<p>We sold <b>1,500</b> units, and each weighs <i>1.250</i> kg.</p>");
  assert.deepEqual([await textOf(page, "b"), await textOf(page, "i")], ["1.500", "1,250"]);
  assert.ok(await isUndone(page));
});

browserTest("a word that a style hides or shows changes the sentence", async (context, page) => {
  await openTranslator(context, page);
  await setPage(page, "<style>.paid span { display: none }</style><p>Your order has <span>not </span>been paid.</p>");
  for (const isPaid of [true, false, true]) {
    await page.evaluate((isPaid) => document.body.classList.toggle("paid", isPaid), isPaid);
    await page.waitForFunction(
      (isPaid) => $("p").innerText.includes(isPaid ? "pedido foi pago" : "não foi pago"),
      {},
      isPaid,
    );
  }
});

browserTest("a word may be hidden by anything that a style can depend on", async (context, page) => {
  await openTranslator(context, page);
  const style = "<style>[data-paid] span, p:hover span { display: none }</style>";
  await page.mouse.move(800, 500);
  await setPage(page, `${style}<p>Your order has <span>not </span>been paid.</p>`);
  for (const [change, words] of [
    [() => page.evaluate(() => ($("p").dataset.paid = "")), "pedido foi pago"],
    [() => page.evaluate(() => delete $("p").dataset.paid), "não foi pago"],
    [() => page.hover("p"), "pedido foi pago"],
  ]) {
    await change();
    await page.waitForFunction((words) => $("p").innerText.includes(words), {}, words);
  }
});

browserTest("no node is added for an article, and an amount is right in any word order", async (context, page) => {
  await openTranslator(context, page);
  await setPage(
    page,
    "<p id=a><a href=#>Privacy</a> is important.</p><p id=b>The <i>red</i> <u>car</u> costs <b>1,500</b> euros.</p>",
  );
  assert.deepEqual(await page.$eval("#a", (own) => [...own.childNodes].map((node) => node.textContent)), [
    "A privacidade",
    " é importante.",
  ]);
  await reads(page, "b", "1.500");
  await page.evaluate(() => ($("b").firstChild.data = "2,750.5"));
  await reads(page, "b", "2.750,5");
  await page.evaluate(() => ($("b").firstChild.data = "1,500"));
  assert.ok(await isUndone(page));
});

browserTest("the items of a list make no sentence, even in one line", async (context, page) => {
  await openTranslator(context, page);
  await setPage(page, "<style>li { display: inline }</style><ul><li>Red</li> <li>House</li></ul>");
  assert.equal(await textOf(page, "ul"), "Vermelho Casa");
});

browserTest("text that streams in never goes back to its source", async (context, page) => {
  await openTranslator(context, page);
  await setPage(page, "<p>The red car is fast.</p>");
  const starts = await page.evaluate(async () => {
    performance.now = () => 0;
    const [node, starts] = [$("p").firstChild, new Set()];
    let text = "The red car is fast.";
    for (const word of "It stands before the old house of my friend.".split(" ")) {
      await new Promise((resume) => setTimeout(resume, 20));
      node.data = text += ` ${word}`;
      await new Promise((resume) => setTimeout(resume, 5));
      starts.add(node.data.slice(0, 7));
    }
    return [...starts];
  });
  assert.deepEqual(starts, ["O carro"]);
});
