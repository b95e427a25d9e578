#!/usr/bin/env python3
"""Compares Neroli's token ids, byte ranges and decoding with those of Python's sentencepiece (0.2.3 or later).

Each vocabulary is checked on the lines of the text files, on seeded awkward Unicode and on random ids.
Run `cargo build --examples` first.
"""

import argparse
import gzip
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import sentencepiece  # type: ignore[import-not-found, import-untyped, unused-ignore]

TOKENISE = Path(__file__).resolve().parents[2] / "target/debug/examples/tokenise"
RANDOM_CASES = 3000
AWKWARD = [
    *" \t\n\r\0\x01\x7f\x85\xa0\xad\u200b\u200d\u2028\u3000\ufeff\ufffd\u2581\u0301\u0308\u3099",
    *"\ufb01\xbd\xa8\u2026\u2122\u2460\u3392\ufdfa\uff21\uff76\uff9e\u0130\xdf\u732b\u1112\u1161\u11ab\U0001f980",
    *["  ", "   ", "e\u0301", "<unk>", "</s>", "<0x41>", "__sep__", "__source__", "__se", "12345", "...."],
]
TRAINING_VARIANTS: dict[str, dict[str, Any]] = {
    "byte-fallback": {"byte_fallback": True, "split_digits": True},
    "user-defined": {"user_defined_symbols": ["__sep__", "__source__", "__", "\ufb01", "th", "he", "the", "e", "ing"]},
    "both": {"byte_fallback": True, "user_defined_symbols": ["__sep__", "\xbd"], "control_symbols": ["<mask>"]},
    "bpe": {"model_type": "bpe"},
    "bpe-both": {"model_type": "bpe", "byte_fallback": True, "user_defined_symbols": ["__sep__", "th", "e"]},
    "identity": {"normalization_rule_name": "identity"},
    "case-folding": {"normalization_rule_name": "nmt_nfkc_cf", "unk_surface": "?"},
    "no-prefix": {"add_dummy_prefix": False},
    "no-squeezing": {"remove_extra_whitespaces": False},
    "neither": {"add_dummy_prefix": False, "remove_extra_whitespaces": False},
    "suffix": {"treat_whitespace_as_suffix": True},
    "suffix-no-squeezing": {"treat_whitespace_as_suffix": True, "remove_extra_whitespaces": False},
}


def train_variants(lines: list[str], folder: Path) -> list[Path]:
    """Trains a small vocabulary for each feature that the real ones may lack."""
    for name, options in TRAINING_VARIANTS.items():
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_prefix=str(folder / name),
            vocab_size=1000,
            hard_vocab_limit=False,
            minloglevel=2,
            **options,
        )
    return [folder / f"{name}.model" for name in TRAINING_VARIANTS]


def unpacked(path: Path, folder: Path) -> Path:
    if path.suffix != ".gz":
        return path
    (folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    return folder / path.stem


def awkward_texts(lines: list[str], rng: random.Random) -> list[str]:
    words = " ".join(lines).split() or ["word"]

    def fragment() -> str:
        code_point = rng.choice(
            [rng.randrange(0x3400), rng.randrange(0xF900, 0x10000), rng.randrange(0x1D400, 0x1FB00)]
        )
        return rng.choice([rng.choice(AWKWARD), rng.choice(AWKWARD), rng.choice(words), " ", chr(code_point)])

    mixtures = ["".join(fragment() for _ in range(rng.randrange(12))) for _ in range(RANDOM_CASES)]
    return [*AWKWARD, *mixtures, " ".join(words), "".join(words)]


def random_ids(size: int, rng: random.Random) -> list[int]:
    """Special and byte pieces have low ids, so those are drawn more often."""
    return [rng.randrange(min(size, rng.choice([16, 300, size]))) for _ in range(rng.randrange(8))]


def ask_neroli(vocabulary: Path, requests: list[str]) -> list[Any]:
    replies = subprocess.run(
        [TOKENISE, vocabulary],
        input="".join(f"{request}\n" for request in requests),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return [json.loads(line) for line in replies.stdout.splitlines()]


def count_differences(vocabulary: Path, texts: list[str], rng: random.Random) -> int:
    oracle = sentencepiece.SentencePieceProcessor(model_file=str(vocabulary))
    cases: list[tuple[object, str, object, Any]] = []
    id_lists = [random_ids(len(oracle), rng) for _ in range(RANDOM_CASES)]
    for text in texts:
        encoded = oracle.encode(text, out_type="offset_mapping", return_bytes=True)
        cases.append((text, f"encode {text.encode().hex()}", encoded["ids"], encoded["offsets"]))
        id_lists.append(encoded["ids"])
    for ids in filter(None, id_lists):
        decoded = oracle.decode(ids, out_type="offset_mapping", return_bytes=True)
        cases.append((ids, f"decode {' '.join(map(str, ids))}", decoded["text"].hex(), decoded["offsets"]))

    replies = ask_neroli(vocabulary, [request for _, request, _, _ in cases])
    differences = 0
    for (case, _, expected, expected_ranges), (found, boundaries) in zip(cases, replies, strict=True):
        ranges = [(boundaries[index - 1], boundaries[index]) for index in range(1, len(boundaries))]
        if (found, ranges) != (expected, expected_ranges):
            differences += 1
            if differences <= 3:
                print(f"  {case!a:.200}")
                print(f"    sentencepiece {expected!s:.200} {expected_ranges!s:.200}")
                print(f"    neroli        {found!s:.200} {ranges!s:.200}")
    print(f"{vocabulary.name}: {differences} of {len(cases)} cases differ")
    return differences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="vocabularies (*.spm, *.spm.gz) and UTF-8 text files")
    parser.add_argument("--train", action="store_true", help="also check small vocabularies trained on the text")
    arguments = parser.parse_args()
    vocabularies = [path for path in arguments.files if path.name.endswith((".spm", ".spm.gz"))]
    text_files = [path for path in arguments.files if path not in vocabularies]
    lines = [line for path in text_files for line in path.read_text(encoding="utf-8").splitlines()]
    if arguments.train and not lines:
        parser.error("--train needs a text file")
    if not vocabularies and not arguments.train:
        parser.error("name a vocabulary, or give --train")

    rng = random.Random(1)
    texts = lines + awkward_texts(lines, rng)
    with tempfile.TemporaryDirectory() as folder:
        vocabularies = [unpacked(path, Path(folder)) for path in vocabularies]
        if arguments.train:
            vocabularies += train_variants(lines, Path(folder))
        differences = sum(count_differences(vocabulary, texts, rng) for vocabulary in vocabularies)
    sys.exit(differences > 0)


if __name__ == "__main__":
    main()
