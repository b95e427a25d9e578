"""Measures the figures of docs/performance.md. Run it on an idle machine, after `cargo build --release`.

KIT is the benchmark kit: a folder with models/, data/flores/ and tools/ (compare_*.py and the peers).
The peers run in the Python at $PEERS/bin/python and the Node at $PEERS/node/bin/node.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from scripts.program import NEROLI

PEERS = Path(os.environ.get("PEERS", Path.home() / ".cache/neroli-peers"))
PEER_PYTHON, PEER_NODE = PEERS / "bin/python", PEERS / "node/bin/node"
AVX2_ONLY = {"NEROLI_KERNEL": "avx2", "INTGEMM_CPUID": "AVX2", "CT2_FORCE_CPU_ISA": "AVX2"}
AVX2_ONLY |= {"ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
SPEEDS = [
    ["throughput"],
    ["throughput", "--threads", "2"],
    ["throughput", "--words", "3"],
    ["throughput", "--no-shortlist"],
    ["throughput", "--beam", "4"],
    ["latency"],
    ["latency", "--no-shortlist"],
]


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
        variables = os.environ | (environment or {})
        done = subprocess.run(list(map(str, command)), env=variables, capture_output=True, check=False)
        if done.returncode:
            sys.exit(done.stderr.decode())
        print(label, done.stdout.decode(), end="", flush=True)

    def speeds(self, label: str, environment: dict[str, str]) -> None:
        for measure, *more in SPEEDS:
            self.compare(f"{label}{' '.join(more)} ", measure, *more, environment=environment)

    def headline(self) -> None:
        self.speeds("", {})
        self.compare("", "cold-start")
        self.compare("", "memory")

    def avx2(self) -> None:
        self.speeds("both held to AVX2: ", AVX2_ONLY)

    def opus(self) -> None:
        for label, environment in (("", {}), ("both held to AVX2: ", AVX2_ONLY)):
            for beam in ("1", "4"):
                print(label, end="", flush=True)
                command = [PEER_PYTHON, self.kit / "tools/compare_ctranslate2.py", "--beam", beam]
                subprocess.run(list(map(str, command)), env=os.environ | environment, check=True)

    def paragraph(self) -> None:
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
        # Random weights copy no number and no name, so the guards translate many sentences again.
        raw = self.scratch / "neroli-raw"
        raw.write_text(f'#!/bin/sh\nexec {NEROLI} "$@" --raw\n')
        raw.chmod(0o755)
        folder = self.scratch / "base-memory"
        generate = ["cargo", "run", "--quiet", "--package", "neroli-testkit", "--example", "generate"]
        subprocess.run([*generate, "base-memory", "32000", folder], check=True)
        for pattern, name in (("vocab*", "vocab.spm"), ("lex*", "lex.bin")):
            (folder / name).write_bytes(next(self.model.glob(pattern)).read_bytes())
        for label, program in (("base-memory", NEROLI), ("base-memory --raw", raw)):
            for more in ([], ["--no-shortlist"]):
                options = ["--neroli", program, "--model", folder, "--lines", 100, *more]
                self.compare(f"{label} {' '.join(more)} ", "throughput", *options)

    def guards(self) -> None:
        def seconds(*more: str) -> float:
            start, command = time.perf_counter(), [*self.ours, "--threads", "1", "--log-level", "error", *more]
            subprocess.run(command, input=self.text.read_bytes(), stdout=subprocess.DEVNULL, check=True)
            return time.perf_counter() - start

        ratios = [seconds() / seconds("--raw") for _ in range(3 * self.rounds)]
        print(f"with the guards: {statistics.median(ratios):.3f}x the time of --raw")

    def wasm(self) -> None:
        ours = [PEER_NODE, "bindings/js/bench.mjs"]
        self.compare_wasm("Node", ours, [PEER_NODE, self.kit / "tools/bergamot_wasm_peer.mjs"])

    def browsers(self) -> None:
        peer = PEERS / "node_modules/@browsermt/bergamot-translator/worker"
        for name in ("chromium", "firefox"):
            ours = [PEER_NODE, "bindings/js/bench/browser.mjs", name]
            self.compare_wasm(name, ours, ["env", f"PEER={peer}", *ours])

    def compare_wasm(self, label: str, ours: Sequence[object], peer: Sequence[object]) -> None:
        text, bare = self.text.read_bytes(), self.scratch / label
        bare.mkdir()
        for file in (*self.model.glob("model*"), *self.model.glob("vocab*")):
            (bare / file.name).symlink_to(file.resolve())

        def seconds(*command: object, expected: bytes | None = None) -> float:
            done = subprocess.run(list(map(str, command)), input=text, capture_output=True, check=True)
            assert expected in (None, done.stdout), "the module and the program disagree"
            return float(done.stderr.split()[-1])

        def report(measure: str, pairs: list[tuple[float, float]]) -> None:
            ratios = sorted(round(slow / fast, 2) for slow, fast in pairs)
            slow, fast = (statistics.median(side) for side in zip(*pairs, strict=True))
            print(f"{label}, {measure}: {statistics.median(ratios):.2f}x of {ratios}, {fast} s to {slow} s", flush=True)

        for measure, folder in (("with a shortlist", self.model), ("with none", bare)):
            native = [NEROLI, "translate", "--model", str(folder), "--split", "sentence"]
            expected = subprocess.run(native, input=text, capture_output=True, check=True).stdout
            rounds = range(self.rounds)
            report(measure, [(seconds(*peer, folder), seconds(*ours, folder, expected=expected)) for _ in rounds])
            if folder == self.model:
                one, two = (["env", f"WORKERS={count}", *ours, folder] for count in (1, 2))
                report("two workers to one", [(seconds(*one), seconds(*two, expected=expected)) for _ in rounds])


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


PARTS = ["headline", "avx2", "opus", "larger", "guards", "paragraph", "scaling", "wasm", "browsers"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kit", type=Path)
    parser.add_argument("--pair", default="en-pt")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in args.parts:
            getattr(Bench(args.kit, args.pair, args.rounds, Path(scratch)), part)()


if __name__ == "__main__":
    main()
