"""Measures the Python package, Dask and the server against the program. Run it on an idle machine.

It needs `cargo build --release`, and a Python with a release build of neroli[dask].
"""

import argparse
import asyncio
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from scripts.program import NEROLI, resident_mib, serve

PYTHON = """import neroli, sys
sys.stdout.writelines(neroli.Translator.from_path(sys.argv[1], cache_size=0).translate(sys.stdin, split="sentence"))"""
QUEUE = 1024
FILES = 16


def seconds(command: list[object], text: str = "") -> float:
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), input=text.encode(), capture_output=True, check=True)
    return time.perf_counter() - start


async def post(url: str, connections: int, lines: Iterator[str]) -> Counter[int]:
    """Sends each line as a request, and counts the statuses. It speaks just enough HTTP to leave the CPU free."""

    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, most: int) -> None:
        for _, line in zip(range(most), lines, strict=False):
            body = json.dumps({"q": line, "source": "en", "target": "pt"})
            head = "POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
            head += f"\r\nContent-Length: {len(body)}"
            writer.write(f"{head}\r\n\r\n{body}".encode())
            reply = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(reply.split(b"content-length: ")[1].split()[0]))
            statuses[int(reply[9:12])] += 1
        writer.close()

    async def client() -> None:
        streams = await asyncio.open_connection("127.0.0.1", url.rsplit(":", 1)[1])
        await converse(*streams, most=1 if connections > QUEUE else sys.maxsize)

    statuses: Counter[int] = Counter()
    await asyncio.gather(*(client() for _ in range(connections)))
    return statuses


class Bench:
    def __init__(self, kit: Path, rounds: int) -> None:
        self.models, self.rounds = kit / "models", rounds
        self.lines = (kit / "data/flores/devtest.en").read_text().splitlines()
        self.text = "".join(f"{line}\n" for line in self.lines * 5)
        self.program: list[object] = [NEROLI, "translate", "--model", self.models / "en-pt"]
        self.program += ["--cache-size", 0]

    def report(self, label: str, ratio: Callable[[], float]) -> None:
        ratios = [ratio() for _ in range(self.rounds)]
        print(f"{label}: {statistics.median(ratios):.3f}, from {min(ratios):.3f} to {max(ratios):.3f}", flush=True)

    def python(self) -> None:
        package: list[object] = [sys.executable, "-c", PYTHON, self.models / "en-pt"]
        program = [*self.program, "--split", "sentence"]
        self.report("Python over the program", lambda: seconds(program, self.text) / seconds(package, self.text))

    def dask(self) -> None:
        def run(workers: int) -> float:
            with tempfile.TemporaryDirectory() as scratch:
                for number in range(FILES):
                    Path(scratch, f"{number}.txt").write_text("\n".join(self.lines))
                command: list[object] = [sys.executable, "-m", "neroli.corpus", scratch, Path(scratch, "out")]
                command += ["--model", self.models / "en-pt", "--split", "sentence", "--cache-size", 0]
                taken = seconds([*command, "--workers", workers])
            print(f"{workers} worker(s): {FILES * len(self.lines) / taken:.0f} sentences a second, start-up included")
            return taken

        self.report("two Dask workers over one", lambda: run(1) / run(2))

    def server(self) -> None:
        def run() -> float:
            start = time.perf_counter()
            statuses = asyncio.run(post(url, 64, iter(self.lines * 5)))
            assert set(statuses) == {200}, statuses
            return time.perf_counter() - start

        resource.setrlimit(resource.RLIMIT_NOFILE, (11 * QUEUE, 11 * QUEUE))
        with serve("--models-dir", str(self.models), "--cache-size", "0", "--max-queue", str(QUEUE)) as (url, process):
            self.report("the server over the program", lambda: seconds(self.program, self.text) / run())
            calm = resident_mib(process, "VmHWM")
            statuses = asyncio.run(post(url, 10 * QUEUE, iter(self.lines * 11)))
            assert set(statuses) == {200, 429}, statuses
            print(f"ten times the queue: {dict(statuses)}; the peak goes from {calm:.0f} MiB", end=" ")
            print(f"to {resident_mib(process, 'VmHWM'):.0f}")
            self.report("afterwards", lambda: seconds(self.program, self.text) / run())


def main() -> None:
    parts = {part.__name__: part for part in (Bench.python, Bench.dask, Bench.server)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kit", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    args = parser.parse_args()
    for part in args.parts:
        parts[part](Bench(args.kit, args.rounds))


if __name__ == "__main__":
    main()
