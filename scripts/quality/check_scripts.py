"""Runs FLORES in six languages of other scripts through the program, with generated weights, and prints a table.

Chinese and Russian have real vocabularies. The others' are trained here, with byte fallback as Mozilla's are, on its
models' output and not on the text that is checked. Run `cargo build --examples` first.
"""

import argparse
import gzip
import itertools
import json
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any

import sentencepiece  # type: ignore[import-not-found, import-untyped, unused-ignore]
from scripts.program import NEROLI

EXAMPLES = Path("target/debug/examples")
REAL_VOCABULARIES = {"zh": "vocab.zhen.spm.gz", "ru": "vocab.ruen.spm.gz"}
# How Unicode's names of each language's letters start.
SCRIPTS = {
    "zh": ("CJK",),
    "ja": ("CJK", "HIRAGANA", "KATAKANA"),
    "ko": ("HANGUL",),
    "ru": ("CYRILLIC",),
    "ar": ("ARABIC",),
    "hi": ("DEVANAGARI",),
}
UNSPACED = {"zh", "ja"}
LINES_PER_PARAGRAPH = 4
FEWEST_ENDS = 0.95


def read_lines(path: Path) -> list[str]:
    return [line.strip() for line in path.read_text().split("\n")[:-1]]


def vocabulary(data: Path, code: str, folder: Path) -> bytes:
    if code in REAL_VOCABULARIES:
        return gzip.decompress((data / "vocabularies" / REAL_VOCABULARIES[code]).read_bytes())
    sentencepiece.SentencePieceTrainer.train(
        input=[data / f"languages/model.{code}", data / "flores/devtest.en"],
        model_prefix=str(folder / code),
        vocab_size=4000,
        byte_fallback=True,
        split_digits=True,
        bos_id=-1,
        eos_id=0,
        unk_id=1,
        minloglevel=2,
    )
    return (folder / f"{code}.model").read_bytes()


def write_model(folder: Path, pieces: bytes) -> Path:
    size = len(sentencepiece.SentencePieceProcessor(model_proto=pieces))
    subprocess.run([EXAMPLES / "generate", "small", str(size), folder], check=True)
    (folder / "vocab.spm").write_bytes(pieces)
    return folder


def translate(model: Path, paragraphs: list[str], *options: str) -> Any:
    command = [NEROLI, "translate", "--json", "--model", str(model), *options]
    return json.loads(
        subprocess.run(command, input="\n".join(paragraphs).encode(), stdout=subprocess.PIPE, check=True).stdout
    )


def paragraphs(lines: list[str], gap: str) -> list[list[str]]:
    groups = [lines[at : at + LINES_PER_PARAGRAPH] for at in range(0, len(lines), LINES_PER_PARAGRAPH)]
    return [[line + gap for line in group[:-1]] + group[-1:] for group in groups]


def gaps(reply: Any) -> Counter[str]:
    """What stands between two sentences of a paragraph in the translation."""
    text = reply["target"]["text"].encode()
    ranges = [sentence["range"] for sentence in reply["target"]["sentences"]]
    between = (text[before[1] : after[0]].decode() for before, after in itertools.pairwise(ranges))
    return Counter(gap for gap in between if "\n" not in gap)


def sentence_ends(model: Path, lines: list[str], gap: str) -> tuple[float, float, Counter[str]]:
    """The share of the lines' ends that are found, the further ends for each line, and the gaps in the result."""
    groups = paragraphs(lines, gap)
    reply = translate(model, ["".join(group) for group in groups], "--raw")
    found = {sentence["range"][0] for sentence in reply["source"]["sentences"]}
    inner, offset = set(), 0
    for group in groups:
        found.discard(offset)
        for line in group[:-1]:
            offset += len(line.encode())
            inner.add(offset)
        offset += len(group[-1].encode()) + 1
    return len(found & inner) / len(inner), len(found - inner) / len(lines), gaps(reply)


def rare_parts(model: Path, lines: list[str]) -> list[list[str]]:
    command = [EXAMPLES / "rare_parts", model]
    output = subprocess.run(command, input="\n".join(lines), stdout=subprocess.PIPE, text=True, check=True).stdout
    return [line.split("\t") if line else [] for line in output.split("\n")[:-1]]


def is_letter_of(code: str, sign: str) -> bool:
    return unicodedata.category(sign) in ("Ll", "Lo", "Lu") and unicodedata.name(sign, "").startswith(SCRIPTS[code])


def check(data: Path, code: str, folder: Path, show: bool) -> list[str]:
    """Prints the language's row, and gives what is wrong."""
    pieces, lines = vocabulary(data, code, folder), read_lines(data / f"languages/human.{code}")
    reading, writing = (write_model(folder / pair, pieces) for pair in (f"{code}-en", f"en-{code}"))
    gap = "" if code in UNSPACED else " "
    found, further, english_gaps = sentence_ends(reading, lines, gap)
    *_, own_gaps = sentence_ends(writing, read_lines(data / "flores/devtest.en")[:100], " ")
    translate(reading, lines[:100], "--log-level", "error")
    parts = rare_parts(reading, lines)
    hidden = sum(any(part.startswith("!") for part in line) for line in parts) / len(lines)
    every_part = [part for line in parts for part in line]
    words = [part for part in every_part if any(is_letter_of(code, sign) for sign in part)]
    print(f"| {code} | {found:.1%} | {further:.2f} | {hidden:.1%} | {sum(map(bool, parts)) / len(lines):.1%} |")
    if show:
        print(english_gaps, own_gaps, Counter(every_part).most_common(40), file=sys.stderr)
    faults = {
        f"only {found:.1%} of the lines' ends were found": found < FEWEST_ENDS,
        f"the gaps in English are {english_gaps}": not all(gap.isspace() for gap in english_gaps),
        f"the gaps in its own text are {own_gaps}": set(own_gaps) != {gap},
        f"its own words are not translated: {words[:20]}": bool(words),
    }
    return [f"{code}: {fault}" for fault, holds in faults.items() if holds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with flores/, languages/ and vocabularies/")
    parser.add_argument("--show", action="store_true", help="print the gaps and the rare parts")
    arguments = parser.parse_args()
    print("| language | ends found | further ends a line | with a stand-in | with a rare part |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        faults = [fault for code in SCRIPTS for fault in check(arguments.data, code, Path(folder), arguments.show)]
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
