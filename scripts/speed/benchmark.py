"""Measures the figures of docs/performance.md. Run it on an idle machine, after `cargo build --release`.

KIT is the benchmark kit: a folder with models/, data/flores/ and tools/ (compare_speed.py and bergamot_peer.py).
Bergamot runs in the Python at $PEERS/bin/python.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from scripts.program import NEROLI

PEER_PYTHON = Path(os.environ.get("PEERS", Path.home() / ".cache/neroli-peers"), "bin/python")
AVX2_ONLY = {"NEROLI_KERNEL": "avx2", "INTGEMM_CPUID": "AVX2"}


class Bench:
    def __init__(self, kit: Path, pair: str, rounds: int, scratch: Path) -> None:
        self.kit, self.rounds, self.scratch = kit, rounds, scratch
        self.model = kit / "models" / pair
        self.text = kit / "data/flores" / f"devtest.{pair[:2]}"
        self.lines = self.text.read_text().splitlines()
        self.ours = [NEROLI, "translate", "--model", str(self.model), "--cache-size", "0"]

    def compare(self, label: str, measure: str, *more: object, environment: dict[str, str] | None = None) -> None:
        command = [sys.executable, self.kit / "tools/compare_speed.py", measure, "--rounds", self.rounds]
        command += ["--model", self.model, "--text", self.text, *more]
        print(label, end="", flush=True)
        subprocess.run(list(map(str, command)), env=os.environ | (environment or {}), check=True)

    def headline(self) -> None:
        for measure in ("throughput", "latency", "cold-start", "memory"):
            self.compare("", measure)
        self.compare("", "throughput", "--threads", 2)

    def avx2(self) -> None:
        for measure in ("throughput", "latency"):
            self.compare("both held to AVX2: ", measure, environment=AVX2_ONLY)

    def small(self) -> None:
        words = " ".join(self.lines).split()
        strings = self.scratch / "strings"
        strings.write_text("".join(" ".join(words[at : at + 3]) + "\n" for at in range(0, 9000, 3)))
        self.compare("strings of three words: ", "throughput", "--text", strings)

        paragraphs = [" ".join(self.lines[at : at + 5]) for at in range(0, 200, 5)]
        peer = [str(PEER_PYTHON), str(self.kit / "tools/bergamot_peer.py"), str(self.model), "--each-line"]
        ratios = [
            median_latency(peer, paragraphs) / median_latency([*self.ours, "--threads", "1"], paragraphs)
            for _ in range(self.rounds)
        ]
        print(f"a paragraph of five sentences, 1 thread: {statistics.median(ratios):.2f}x Bergamot")

    def scaling(self) -> None:
        for copies, threads in ((1, 1), (10, 1), (1, 2), (1, 4)):
            command = ["/usr/bin/time", "-f", f"{copies}x the text, {threads} thread(s): %e s, %M KiB", *self.ours]
            text = self.text.read_bytes() * copies
            subprocess.run([*command, "--threads", str(threads)], input=text, stdout=subprocess.DEVNULL, check=True)

    def larger(self) -> None:
        # Random weights loop on every sentence, which the guards would answer with a beam search each time.
        raw = self.scratch / "neroli-raw"
        raw.write_text(f'#!/bin/sh\nexec {NEROLI} "$@" --raw\n')
        raw.chmod(0o755)
        for shape, tokens in (("base-memory", 32000), ("base", 32000), ("base-memory", 64000)):
            folder = self.scratch / f"{shape}-{tokens}"
            generate = ["cargo", "run", "--quiet", "--package", "neroli-testkit", "--example", "generate"]
            subprocess.run([*generate, shape, str(tokens), folder], check=True)
            if tokens == 32000:
                for pattern, name in (("vocab*", "vocab.spm"), ("lex*", "lex.bin")):
                    (folder / name).write_bytes(next(self.model.glob(pattern)).read_bytes())
            lines = 100 if tokens == 32000 else 30
            label = f"generated {shape}, {tokens} tokens: "
            self.compare(label, "throughput", "--neroli", raw, "--model", folder, "--lines", lines)

    def wasm(self) -> None:
        def run(script: Path) -> tuple[bytes, float]:
            done = subprocess.run(["node", script, self.model], input=text, capture_output=True, check=True)
            return done.stdout, float(done.stderr.split()[-1])

        text, ratios = self.text.read_bytes(), []
        native = subprocess.run([*self.ours, "--split", "sentence"], input=text, capture_output=True, check=True)
        for _ in range(self.rounds):
            output, seconds = run(Path("bindings/js/bench.mjs"))
            assert output == native.stdout, "the module and the program disagree"
            ratios.append(run(self.kit / "tools/bergamot_wasm_peer.mjs")[1] / seconds)
        print(f"WebAssembly, the same bytes as the program: {statistics.median(ratios):.2f}x Bergamot's ({seconds} s)")


def median_latency(command: list[str], lines: list[str]) -> float:
    times = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdin and child.stdout
        for line in lines:
            start = time.perf_counter()
            print(line, file=child.stdin, flush=True)
            child.stdout.readline()
            times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part for part in (Bench.headline, Bench.avx2, Bench.small, Bench.scaling, Bench.larger, Bench.wasm)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kit", type=Path)
    parser.add_argument("--pair", default="en-pt")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in args.parts:
            PARTS[part](Bench(args.kit, args.pair, args.rounds, Path(scratch)))


if __name__ == "__main__":
    main()
