// The page of `neroli serve`, behind a proxy that can misbehave.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { join } from "node:path";
import { browserTest, scratchFolder, shows, startServer, textOf } from "./support.mjs";

/** `proxy.meddle(request, response)` takes a request for itself by returning true. */
async function open(context, page, ...options) {
  const proxy = { ...(await startServer(context, ...options)), meddle: () => false };
  const server = createServer(async (request, response) => {
    if (await proxy.meddle(request, response)) return;
    const { method, headers } = request;
    const onward = forward(proxy.url + request.url.replace("/below", ""), { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close().closeAllConnections());
  await page.goto(`http://127.0.0.1:${server.address().port}/below/`);
  await page.waitForSelector("#target[aria-busy=false]");
  return proxy;
}

const fill = (page, selector, text) =>
  page.$eval(
    selector,
    (field, text) => {
      field.value = text;
      field.dispatchEvent(new Event("input"));
    },
    text,
  );
const valueOf = (page, selector) => page.$eval(selector, (field) => field.value);
const translated = (page, words) => shows(page, "#target[aria-busy=false]", words);
const linked = (page) => page.$$eval(".linked", (words) => words.map((word) => word.textContent));
const badGateway = (response) => response.writeHead(502, { "content-type": "text/html" }).end("<h1>502</h1>");

async function pointAt(page, pane, word) {
  const middle = (words, word) => {
    const { x, y, width, height } = words.find((span) => span.textContent.includes(word)).getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  await page.mouse.move(...(await page.$$eval(`${pane} span`, middle, word)));
}

/** `content` is text, or an array of bytes. */
const drop = (page, name, content) =>
  page.evaluate(
    (name, content) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([typeof content === "string" ? content : new Uint8Array(content)], name));
      dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
    },
    name,
    content,
  );

browserTest("it translates as you type, links words, swaps and copies", async (context, page, browser) => {
  await open(context, page);
  await page.evaluate(() => (navigator.clipboard.writeText = async (text) => (window.copied = text)));
  await page.type("#source", "The red car is fast.");
  await translated(page, "O carro vermelho é rápido.");
  assert.equal(await textOf(page, "#from option"), "English (detected)");
  await pointAt(page, "#target", "vermelho");
  assert.deepEqual(await linked(page), ["red", "vermelho"]);
  await pointAt(page, "#mirror", "fast");
  assert.deepEqual(await linked(page), ["fast.", "rápido."]);
  for (const key of ["Tab", "Tab", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  assert.deepEqual(await linked(page), ["car", "carro"]);
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await shows(page, "#status", "Copied.");
  assert.equal(await page.evaluate(() => window.copied), "O carro vermelho é rápido.");

  await page.click("#swap");
  await translated(page, "The red car is fast.");
  await page.focus("#source");
  await page.evaluate(() => document.execCommand("undo"));
  assert.equal(await valueOf(page, "#source"), "The red car is fast.");
  await page.reload();
  await page.waitForSelector("#target[aria-busy=false]");
  assert.deepEqual([await valueOf(page, "#from"), await valueOf(page, "#to")], ["pt", "en"]);

  await page.select("#from", "en");
  await fill(
    page,
    "#source",
    "Neroli translates on your own machine, so your words never leave it. Its name is that of the blossom of the bitter orange, which scents the streets of Seville in spring.",
  );
  await translated(page, "primavera");
  await pointAt(page, "#target", "palavras");
  assert.ok(await page.$("#target .doubtful"));
  const clip = { x: 0, y: 0, width: 900, height: 520 };
  if (process.env.SCREENSHOT && browser === "chromium") await page.screenshot({ path: process.env.SCREENSHOT, clip });
});

browserTest("a stale result is neither swapped in nor copied", async (context, page) => {
  const proxy = await open(context, page);
  await fill(page, "#source", "The red car is fast.");
  await translated(page, "rápido");
  let release;
  const held = new Promise((resume) => (release = resume));
  proxy.meddle = () => held;
  await fill(page, "#source", "A long letter that I wrote.");
  assert.ok(await page.$("#copy:disabled"));
  await page.click("#swap");
  const state = async () => [await valueOf(page, "#source"), await valueOf(page, "#to")];
  assert.deepEqual(await state(), ["A long letter that I wrote.", "pt"]);
  release(false);
  await translated(page, "letter");
  assert.match(String(await state()), /carta.*,en$/);
  await page.click("#swap");
  assert.deepEqual(await state(), ["A long letter that I wrote.", "pt"]);
});

browserTest("typed terms survive a file and a second tab, whatever their separator", async (context, page) => {
  await open(context, page);
  await fill(page, "#terms", "car;viatura");
  const other = await page.browserContext().newPage();
  await other.goto(page.url());
  await other.waitForSelector("#target[aria-busy=false]");
  await fill(other, "#terms", "car;viatura\ndog = cachorro");
  await other.close();
  await page.bringToFront();
  await page.waitForFunction(() => document.querySelector("#terms").value.includes("cachorro"));
  await page.$eval("#terms-file", (input) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["house,moradia\r\n"], "terms.csv"));
    input.files = transfer.files;
    input.dispatchEvent(new Event("change"));
  });
  await fill(page, "#source", "The car and the dog are near the house.");
  await page.waitForFunction(() => /viatura.*cachorro.*moradia/.test(document.querySelector("#target").textContent));
});

browserTest("it recovers by itself from a server that is down, hangs or wants a key", async (context, page) => {
  const keys = join(scratchFolder(context), "keys");
  const proxy = await open(context, page);
  // The page's patience is cut to a tenth.
  const hurry = () => {
    const { timeout } = AbortSignal;
    AbortSignal.timeout = (time) => timeout.call(AbortSignal, time / 10);
  };
  for (const [words, meddle] of [
    ["cannot be reached", (_, response) => response.destroy()],
    ["error 502", (_, response) => badGateway(response)],
    ["does not answer", () => true],
  ]) {
    if (words === "does not answer") await page.evaluate(hurry);
    proxy.meddle = meddle;
    await fill(page, "#source", "The red car.");
    await shows(page, "#status", words);
    proxy.meddle = () => false;
    await translated(page, "O carro vermelho.");
    assert.equal(await textOf(page, "#status"), "");
  }

  proxy.meddle = (request, response) => request.url.endsWith("/languages") && badGateway(response);
  await page.reload();
  await shows(page, "#status", "Trying again");
  proxy.meddle = () => false;
  await page.waitForSelector("#to option[value=pt]");

  writeFileSync(keys, "secret\n");
  proxy.url = (await startServer(context, "--api-keys-file", keys)).url;
  await fill(page, "#source", "Good morning.");
  await shows(page, "#status", "needs an API key");
  await page.type("#key", " wrong");
  await shows(page, "#status", "does not know this API key");
  await fill(page, "#key", "\u00a0secret ");
  await translated(page, "Bom dia.");
});

browserTest("on a phone, messages are in sight and in plain words, and markup stays text", async (context, page) => {
  await page.setViewport({ width: 390, height: 700 });
  await open(context, page, "--max-text", "30000");
  await fill(
    page,
    "#source",
    `<img src=x onerror="document.title='run'"><script>1</script> The ${"long".repeat(30)} word.`,
  );
  await translated(page, "<script>");
  assert.equal(await page.$("main img, main script"), null);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 390));
  assert.ok(await page.$eval("#from", (menu) => menu.clientWidth > 250));

  await fill(page, "#source", "Guten Morgen, wie geht es Ihnen heute?\n".repeat(200));
  await shows(page, "#status", "no model for German");
  await page.evaluate(() => scrollTo(0, 1e6));
  assert.ok(await page.$eval("#status", (status) => Math.abs(status.getBoundingClientRect().top - 150) <= 150));
  await fill(page, "#source", "Hello. ".repeat(5000));
  await shows(page, "#status", "has 35,000 characters, and the server takes up to 30,000");
  await fill(page, "#source", "The red car.\n".repeat(1600));
  await translated(page, "carro");
  assert.ok(await page.$("#no-words-help:not([hidden])"));

  await fill(page, "#source", `${"The red car.\n".repeat(100)}The house.`);
  await translated(page, "casa");
  await page.focus("#target");
  await page.keyboard.press("ArrowLeft");
  const areInSight = (words) =>
    words.map((word) => {
      const [inner, outer] = [word, word.closest(".scroller")].map((element) => element.getBoundingClientRect());
      return inner.top >= outer.top && inner.bottom <= outer.bottom + 1;
    });
  assert.deepEqual(await page.$$eval(".linked", areInSight), [true, true]);
});

browserTest("each file has its own row, which tells the truth", async (context, page) => {
  const proxy = await open(context, page, "--max-body", "100");
  await page.evaluate(() => {
    const { createObjectURL } = URL;
    URL.createObjectURL = (blob) => createObjectURL((window.lastFile = blob));
  });
  const lastFile = () => page.evaluate(() => window.lastFile.text());
  const row = (number) => `#files > li:nth-child(${number})`;
  assert.match(await textOf(page, "#kinds"), /\.docx/);

  let release;
  const held = new Promise((resolve) => (release = resolve));
  proxy.meddle = (request) => /file_status.*txt/.test(request.url) && held;
  await drop(page, "slow.txt", "The house is big.");
  await drop(page, "Zoë <b>.md", "# The red car is fast\n");
  await page.focus("#source");
  await shows(page, row(2), "Download Zoë <b>.md, translated into Portuguese");
  assert.match(await page.$eval(`${row(2)} a`, (link) => link.download), /^Zoë .b._pt\.md$/);
  assert.equal(await lastFile(), "# O carro vermelho é rápido\n");
  assert.ok(await page.$(`${row(1)} progress`));
  release(false);
  await shows(page, row(1), "Download slow.txt");
  await shows(page, row(2), "Download Zoë");
  assert.equal(await page.evaluate(() => document.activeElement.id), "source");

  await drop(page, "same.txt", "O carro vermelho é muito rápido.");
  await shows(page, row(3), "Nothing in same.txt was translated");
  await drop(page, "old.txt", [...Buffer.from("The café is open today.", "latin1")]);
  await shows(page, row(4), "Choose the encoding");
  await page.click(`${row(4)} div button`);
  await shows(page, row(4), "Download old.txt");
  assert.match(await lastFile(), /café está aberto/);
  await drop(page, "big.txt", "a".repeat(1 << 20));
  await shows(page, row(5), "This is 1 MB");
  proxy.meddle = (request) => void (request.url = request.url.replace("download_file/", "download_file/0"));
  await drop(page, "lost.txt", "The red car.");
  await shows(page, row(6), "it has expired");
});

browserTest("it takes a memory, and offers a file's sentences", async (context, page) => {
  await open(context, page);
  const path = join(scratchFolder(context), "mine.csv");
  writeFileSync(path, "en,pt\nThe car is red.,O automóvel é rubro.\n");
  await page.select("#from", "en");
  await page.click("#memory summary");
  await page.click("#bilingual");
  await (await page.$("#memory-file")).uploadFile(path);
  await shows(page, "#memory summary", "mine.csv");
  await fill(page, "#source", "The car is red.");
  await translated(page, "O automóvel é rubro.");
  await drop(page, "a.txt", "The car is red.");
  await shows(page, "#files", "as XLIFF");
  assert.equal(await page.$eval("#files p a", (link) => link.download), "a_pt.txt.xlf");
  await page.click("#forget-memory");
  await translated(page, "O carro é vermelho.");
});

browserTest("it uses glossaries, and lists the sentences that need a look", async (context, page) => {
  const proxy = await open(context, page);
  const terms = { name: "Homes", source_lang: "en", target_lang: "pt", entries: "house\tmoradia" };
  const made = await fetch(`${proxy.url}/v2/glossaries`, { method: "POST", body: new URLSearchParams(terms) });
  await page.click("#glossary summary");
  await shows(page, "#stored", "Homes");
  await page.select("#stored", (await made.json()).glossary_id);
  await fill(page, "#terms", "car;automóvel");
  await fill(page, "#source", "The car and the house.");
  await translated(page, "O automóvel e a moradia.");
  await page.reload();
  await shows(page, "#glossary summary", "in use");
  await fill(page, "#source", "The house and the car.");
  await translated(page, "A moradia e o automóvel.");
  await fill(page, "#terms", "car,um\ncar,dois");
  await fill(page, "#source", "The car is red.");
  await shows(page, "#status", "Your glossary has a fault in line 2");

  await fill(page, "#terms", "");
  await page.select("#from", "en");
  await fill(page, "#source", `${"the ".repeat(16)}the.`);
  await shows(page, "#repairs", "1 sentence needs a look");
  assert.ok(await page.$("#repairs mark"));
});

browserTest("on a phone, a link in sight leads to the sentences that need a look", async (context, page) => {
  await page.setViewport({ width: 390, height: 700 });
  await open(context, page);
  const isInSight = (selector) =>
    page.$eval(selector, (element) => {
      const { top, height } = element.getBoundingClientRect();
      return height > 0 && top >= 0 && top + 16 <= innerHeight;
    });
  await page.select("#from", "en");
  await fill(page, "#source", `${"the ".repeat(16)}the.`);
  await shows(page, "#repairs", "1 sentence needs a look");
  assert.ok(await isInSight("#doubts"));
  if (process.env.PHONE_SCREENSHOT) await page.screenshot({ path: process.env.PHONE_SCREENSHOT });
  await page.click("#doubts");
  assert.ok(await isInSight("#repairs"));
  await fill(page, "#source", "The red car.");
  await translated(page, "carro");
  assert.ok(!(await isInSight("#doubts")));
});

browserTest("a file outlasts an outage, and is cancelled when it is removed", async (context, page) => {
  const proxy = await open(context, page);
  await page.evaluate(() => {
    const own = setTimeout;
    window.setTimeout = (action, time) => own(action, time / 200);
  });
  let failures = 0;
  proxy.meddle = (request, response) => /file_status/.test(request.url) && failures++ < 20 && badGateway(response);
  await drop(page, "a.txt", "The red car is fast.");
  await shows(page, "#files", "Download a.txt");

  // The request gets no answer, so the file is still being translated when it is removed.
  const nextAbout = (method) =>
    new Promise((resolve) => {
      proxy.meddle = (request) => {
        const isAwaited = request.method === method && request.url.includes("file_status");
        if (isAwaited) resolve(request.url);
        return isAwaited;
      };
    });
  const polled = nextAbout("GET");
  await drop(page, "b.txt", "The house is big.");
  const job = await polled;
  const cancelled = nextAbout("DELETE");
  await page.click("[aria-label='Remove b.txt']");
  assert.equal(await cancelled, job);
  assert.match(await textOf(page, "#files"), /^Download a\.txt[^✕]*✕$/);
});

browserTest("a refused file gets advice that the page can follow", async (context, page) => {
  await open(context, page);
  await page.select("#from", "en");
  for (const [name, content] of [
    ["a.xml", "<shop><item>The red car</item></shop>"],
    ["b.docx", "The red car"],
    ["c.pdf", "%PDF-1.7 The red car"],
    ["d.rst", "The red car"],
    ["e.doc", [0xd0, 0xcf, 0x11, 0xe0, 0xa1, 0xb1, 0x1a, 0xe1]],
  ]) {
    await drop(page, name, content);
    await shows(page, "#files > li:last-child .error", name);
    assert.doesNotMatch(await textOf(page, "#files > li:last-child"), /--[a-z]|format "|parameter/);
  }

  const path = join(scratchFolder(context), "mended.json");
  writeFileSync(path, '{"a": "The red car"');
  await (await page.$("#file")).uploadFile(path);
  await shows(page, "#files > li:last-child .error", "mended.json");
  writeFileSync(path, '{"a": "The red car is fast"}');
  await page.click("#files > li:last-child div button");
  await shows(page, "#files > li:last-child", "It has changed or moved since you chose it.Choose it again");
});
