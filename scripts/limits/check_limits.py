"""Checks docs/limits.md: input past a limit is refused by name, and below them the cost is linear.

Growth is timed, so run that part on an idle machine. Every run is held to 4 GiB of address space.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from urllib.request import Request, urlopen

from scripts.limits.packages import PACKAGES, write_package
from scripts.program import NEROLI, resident_mib, serve

# Ten times the input may cost this many times as much, which leaves room for noise and for sorting.
MOST_GROWTH = 16
CUE = "{0}\n00:00:01,000 --> 00:00:02,000\nand <i>room</i> number {0}\n\n"
ROW = '<div class="card"><p>Room <a href="/rooms/{0}" id="r{0}">{0}</a> is <b>free</b>.</p>' + "<hr>" * 200 + "</div>\n"


def repeat(template: str, count: int) -> str:
    return "".join(template.format(number) for number in range(count))


def marked(mark: str, count: int) -> str:
    """One endless sentence, with a mark on every other word."""
    words = re.findall("[a-z]+", Path("crates/cli/src/bench_sample.txt").read_text())
    choose = random.Random(1).choice
    return "".join(f"{choose(words)} {mark.format(choose(words))}" for _ in range(count))


# Each makes the usual size for 1, and the large one for 10.
INPUTS: dict[str, Callable[[int], str]] = {
    "a 10 MB page.html": lambda scale: repeat(ROW, 1100 * scale),
    "200 KB without a space.txt": lambda scale: repeat("ab{}", 3200 * scale),
    "100,000 empty lines.txt": lambda scale: "Hello.\n" + "\n" * 10_000 * scale,
    "5,000 tags in a paragraph.html": lambda scale: "<p>" + marked("<b>{}</b> ", 500 * scale),
    "5,000 marks in a paragraph.md": lambda scale: marked("*{}*\n", 500 * scale),
    "10,000 nested elements.html": lambda scale: "The " + "<span>a " * 1000 * scale + "</span>" * 1000 * scale,
    "10,000 nested quotations.md": lambda scale: (
        "> " * 1000 * scale + "The " + "*a " * 1000 * scale + "b*" * 1000 * scale
    ),
    "100,000 open brackets.md": lambda scale: "The cat " + "[![<b>_" * 3000 * scale,
    "10,000 cues of one sentence.srt": lambda scale: repeat(CUE, 1000 * scale),
    "10,000 entries.po": lambda scale: repeat('#, c-format\nmsgid "%s has {}"\nmsgstr ""\n\n', 1000 * scale),
    "a glossary of 100,000 terms.csv": lambda scale: repeat("red car {0},carro {0}\n", 10_000 * scale),
}


def run(models: Path, *arguments: object, threads: int = 2) -> tuple[int, str, float, float]:
    """The exit status, the message, the seconds of CPU time and the peak in MiB."""
    guarded = ["bash", "-c", 'ulimit -v 4194304 -t 120 && exec time -q -f "%U %S %M" timeout 600 "$@"', "-"]
    model = [] if "--model" in arguments else ["--model", models / "en-pt"]
    command = [*guarded, NEROLI, "translate", "--threads", threads, *model, *arguments]
    done = subprocess.run(list(map(str, command)), input=b"A red car 7.", capture_output=True, check=False)
    *message, figures = done.stderr.decode().splitlines()
    user, system, peak = map(float, figures.split())
    return done.returncode, " ".join(message), user + system, peak / 1024


def refusals(models: Path, scratch: Path) -> None:
    def file(name: str, content: str | int) -> Path:
        with (scratch / name).open("w") as output:
            output.truncate(content) if isinstance(content, int) else output.write(content)
        return scratch / name

    def config(name: str, extra: str) -> Path:
        vocabulary = next((models / "en-pt").glob("vocab*"))
        return file(name, f"vocabs: [{vocabulary}, {vocabulary}]\n{extra}")

    def bomb(name: str, part: str, mebibytes: int) -> Path:
        write_package(scratch / name, "docx", "", {part: b" " * (mebibytes << 20)})
        return scratch / name

    weights = f"models: [{next((models / 'en-pt').glob('model*.bin'))}]\n"
    for limit, *arguments in (
        ("256 MiB", "-i", file("huge.html", 1 << 40), "--format", "text"),
        ("256 MiB", "-i", "/dev/zero", "--format", "text"),
        ("256 MiB", "-i", bomb("markup.docx", "main.xml", 257), "-o", scratch / "out.docx"),
        ("1 GiB", "-i", bomb("pictures.docx", "a.png", 1025), "-o", scratch / "out.docx"),
        ("256 MiB", "--glossary", "/dev/zero"),
        ("500 characters", "--glossary", file("long.csv", "a" * 501 + ",b")),
        ("1000 characters", "--glossary", file("wordy.csv", "a," + "b" * 1001)),
        ("1000000 terms", "--glossary", file("many.csv", repeat("t{},b\n", 1_000_001))),
        ("2 GiB", "--model", config("huge.yml", f"models: [{file('huge.bin', 3 << 30)}]")),
        ("1 MiB", "--model", config("long.yml", "#" * (2 << 20))),
        ("1024", "--model", config("break.yml", f"{weights}max-length-break: 1025")),
        ("64", "--beam-size", 65),
        ("63", "--json", "--alternatives", 64),
    ):
        status, message, seconds, _ = run(models, *arguments)
        print(f"refused in {seconds:.1f} s: {message}")
        assert status in (1, 2) and limit in message


def growth(models: Path, scratch: Path) -> None:
    for name, make in INPUTS.items():
        costs = []
        for scale in (1, 10):
            (scratch / name).write_text(make(scale))
            status, message, *cost = run(models, "--glossary" if name.endswith(".csv") else "-i", scratch / name)
            assert status == 0, f"{name}: {message}"
            costs.append(cost)
        (seconds, peak), (more_seconds, higher_peak) = costs
        print(
            f"{name}: {more_seconds:.2f} s and {higher_peak:.0f} MiB; a tenth of it, {seconds:.2f} s and {peak:.0f} MiB"
        )
        assert more_seconds <= MOST_GROWTH * max(seconds, 0.05) and higher_peak <= 10 * peak


def shapes(models: Path, scratch: Path) -> None:
    """Each entry of shapes.json is a `start`, `count` times a `unit` with seeded {digit}s and {number}s, and any `end`."""
    failed, file = [], scratch / "shape"
    for shape in json.loads(Path(__file__).with_name("shapes.json").read_text()):
        results = []
        for count in (shape["count"] // 10, shape["count"]):
            draw = random.Random(1).randrange
            units = "".join(shape["unit"].format(digit=draw(10), number=draw(250)) for _ in range(count))
            text = f"{shape['start']}{units}{shape.get('end', '')}\n"
            if shape["format"] in PACKAGES:
                write_package(file, shape["format"], text, {})
            else:
                file.write_bytes(text.encode())
            results.append(run(models, "--format", shape["format"], "-i", file, threads=1))
        (first_status, _, seconds, _), (status, message, more_seconds, peak) = results
        size = len(text.encode()) / 2**20
        in_proportion = more_seconds <= 15 * seconds + 0.5 and peak <= 80 + 40 * size
        figures = f"{size:.2f} MiB in {more_seconds:.2f} s and {peak:.0f} MiB; a tenth of it, {seconds:.2f} s"
        print(f"{shape['name']}: {figures} {message}", flush=True)
        if first_status != 0 or status != 0 or not in_proportion:
            failed.append(shape["name"])
    assert not failed, f"not translated, or at a cost out of proportion: {failed}"


def steady(models: Path, _: Path) -> None:
    with serve("--models-dir", str(models)) as (url, process):
        peaks = []
        for batch in range(1000):
            # Every tenth text is new, so that the cache keeps turning over.
            texts = ["Good morning." if index % 10 else f"Room {batch}{index}" for index in range(1000)]
            body = json.dumps({"q": texts, "source": "en", "target": "pt"}).encode()
            urlopen(Request(f"{url}/translate", body, {"Content-Type": "application/json"})).read()
            peaks.append(resident_mib(process))
    print(f"a million short requests: {peaks[199]:.1f} MiB after a fifth of them, and {peaks[-1]:.1f} MiB at the end")
    assert peaks[-1] < peaks[199] + 4


def main() -> None:
    parts = {part.__name__: part for part in (refusals, shapes, growth, steady)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in args.parts:
            parts[part](args.models.resolve(), Path(scratch))


if __name__ == "__main__":
    main()
