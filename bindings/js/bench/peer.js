// A worker that times Bergamot's module, with its own matrix routines: a page is not given those of Firefox.

const CONFIG = {
  "beam-size": 1,
  "cpu-threads": 0,
  "gemm-precision": "int8shiftAlphaAll",
  "skip-cost": true,
  "max-length-break": 128,
  "max-length-factor": 2,
  "mini-batch-words": 1024,
  "ssplit-mode": "sentence",
  workspace: 128,
  alignment: "soft",
  quiet: true,
  "quiet-translation": true,
};

/** @returns {Promise<any>} */
async function loadPeer() {
  const stem = "/peer/bergamot-translator-worker";
  const [script, code] = [
    await (await fetch(`${stem}.js`)).text(),
    await WebAssembly.compileStreaming(fetch(`${stem}.wasm`)),
  ];
  return new Promise((resolve) => {
    /** @type {any} */
    const peer = { onRuntimeInitialized: () => resolve(peer) };
    const routines = WebAssembly.Module.imports(code)
      .filter(({ module }) => module === "wasm_gemm")
      .map(({ name }) => {
        const own = `${name.replace(/_(.)/g, (_, letter) => letter.toUpperCase())}Fallback`;
        return [name, (/** @type {number[]} */ ...values) => peer.asm[own](...values)];
      });
    peer.instantiateWasm = (/** @type {WebAssembly.Imports} */ imports, /** @type {() => void} */ accept) => {
      WebAssembly.instantiate(code, { ...imports, wasm_gemm: Object.fromEntries(routines) }).then(accept);
      return {};
    };
    new Function("Module", script)(peer);
  });
}

onmessage = async ({ data: { files, text } }) => {
  const peer = await loadPeer();
  /** @type {(url: string | undefined, alignment: number) => Promise<unknown>} */
  const load = async (url, alignment) => {
    const bytes = new Uint8Array(url ? await (await fetch(url)).arrayBuffer() : new ArrayBuffer(0));
    const memory = new peer.AlignedMemory(bytes.length, alignment);
    memory.getByteArrayView().set(bytes);
    return memory;
  };
  const vocabularies = new peer.AlignedMemoryList();
  vocabularies.push_back(await load(files.vocabulary, 64));
  const [weights, shortlist] = [await load(files.weights, 256), await load(files.shortlist, 64)];
  const model = new peer.TranslationModel(JSON.stringify(CONFIG), weights, shortlist, vocabularies, null);
  const service = new peer.BlockingService({ cacheSize: 0 });
  /** @param {string} source */
  const translate = (source) => {
    const [texts, options] = [new peer.VectorString(), new peer.VectorResponseOptions()];
    texts.push_back(source);
    options.push_back({ alignment: false, html: false, qualityScores: false });
    return service.translate(model, texts, options).get(0).getTranslatedText();
  };
  translate("Hello world.");
  const start = performance.now();
  postMessage(["bergamot", translate(text), (performance.now() - start) / 1000]);
};
