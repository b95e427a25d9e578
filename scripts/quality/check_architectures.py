"""Checks each kind of model against an outside oracle, on weights converted from the real English-Portuguese model.

Run it with a Python that has bergamot, pymarian, sentencepiece, sacrebleu, numpy and PyYAML, after `cargo build
--release`. KIT is the benchmark kit. Marian is too large for CI.
"""

import argparse
import json
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import sacrebleu
import sentencepiece
import yaml

Tensors = dict[str, Any]
SETTINGS = "special:model.yml"


def read_model(path: Path) -> tuple[Tensors, dict[str, Any]]:
    """The weights in float, and the embedded settings."""
    data = path.read_bytes()
    count = struct.unpack_from("<Q", data, 8)[0]
    headers = list(struct.iter_unpack("<4Q", data[16 : 16 + 32 * count]))
    at = 16 + 32 * count
    names = data[at : at + sum(header[0] for header in headers)].decode().split("\0")[:-1]
    at += sum(header[0] for header in headers)
    shapes = []
    for header in headers:
        shapes.append(struct.unpack_from(f"<{header[2]}i", data, at))
        at += 4 * header[2]
    at += 8 + struct.unpack_from("<Q", data, at)[0]
    tensors: Tensors = {}
    for name, shape, (_, code, _, size) in zip(names, shapes, headers):
        body, at, length = data[at : at + size], at + size, int(np.prod(shape))
        if code == 0x4101:
            values = np.frombuffer(body, np.int8, length) * np.float32(1 / struct.unpack_from("<f", body, length)[0])
            tensors[name] = values.reshape(shape) if "Wemb" in name else values.reshape(shape[::-1]).T
        else:
            tensors[name] = np.frombuffer(body, np.float32 if code == 0x404 else np.int8, length).reshape(shape)
    settings = yaml.safe_load(tensors.pop(SETTINGS).tobytes().rstrip(b"\0"))
    return {name: values for name, values in tensors.items() if "QuantMult" not in name}, settings


def write_model(path: Path, tensors: Tensors, settings: dict[str, Any], int8: bool = False) -> None:
    arrays = {name: np.ascontiguousarray(values, np.float32) for name, values in tensors.items()}
    text = np.frombuffer(yaml.safe_dump(settings).encode() + b"\0", np.int8)
    if path.suffix == ".npz":
        members: Any = arrays | {SETTINGS: text}
        np.savez(path, **members)
        return
    items = []
    for name, values in arrays.items():
        code, body = 0x404, values.tobytes()
        if int8 and values.shape[0] > 1:
            multiplier = np.float32(127) / np.abs(values).max()
            stored = np.round(values * multiplier).astype(np.int8)
            code, body = 0x4101, (stored if "Wemb" in name else stored.T).tobytes() + multiplier.tobytes()
        items.append((name, code, values.shape, body + bytes(-len(body) % 256)))
    items.append((SETTINGS, 0x101, text.shape, text.tobytes()))
    head = struct.pack("<2Q", 1, len(items))
    head += b"".join(
        struct.pack("<4Q", len(name) + 1, code, len(shape), len(body)) for name, code, shape, body in items
    )
    head += b"".join(item[0].encode() + b"\0" for item in items)
    head += b"".join(struct.pack(f"<{len(item[2])}i", *item[2]) for item in items)
    padding = 256 - (len(head) + 8) % 256
    path.write_bytes(head + struct.pack("<Q", padding) + bytes(padding) + b"".join(item[3] for item in items))


def reshaped(tensors: Tensors, settings: dict[str, Any], width: int, hidden: int, depth: int) -> Iterator[Any]:
    """Seeded weights of another shape. Their output is nonsense, but two engines must agree on it."""
    rng, sizes, result = np.random.default_rng(1), {256: width, 1536: hidden}, {}
    for name, values in tensors.items():
        shape = [sizes.get(size, size) for size in values.shape]
        for layer in range(1, depth + 1) if name.startswith("decoder_l1") else [0] * ("decoder_l" not in name):
            mean = rng.choice([-1, 1], shape) if "ln_scale" in name else 0
            spread = 0.1 if shape[0] == 1 else (width if "Wemb" in name else shape[0]) ** -0.5
            result[name.replace("decoder_l1", f"decoder_l{layer}")] = mean + rng.normal(0, spread, shape)
    yield result
    yield settings | {"dim-emb": width, "transformer-dim-ffn": hidden, "dec-depth": depth}


def with_self_attention(tensors: Tensors, settings: dict[str, Any], activation: str) -> Iterator[Any]:
    result = {name: values for name, values in tensors.items() if "_rnn_" not in name}
    for name, values in tensors.items():
        if name.startswith(("encoder_l1_self", "encoder_l2_self")):
            result[name.replace("encoder", "decoder")] = values
    yield result
    yield settings | {"transformer-decoder-autoreg": "self-attention", "transformer-ffn-activation": activation}


class Checker:
    def __init__(self, kit: Path, neroli: str, scratch: Path) -> None:
        self.kit, self.neroli, self.scratch, self.failures = kit, neroli, scratch, 0
        self.real = kit / "models/en-pt"
        self.vocabulary, self.shortlist = (str(next(self.real.glob(name))) for name in ("vocab*", "lex*"))
        self.lines = (kit / "data/flores/devtest.en").read_text().splitlines()

    def ours(self, config: dict[str, Any], lines: list[str]) -> list[str]:
        (self.scratch / "config.yml").write_text(yaml.safe_dump(config))
        command = [
            self.neroli,
            "translate",
            "--raw",
            "--split",
            "sentence",
            "--model",
            str(self.scratch / "config.yml"),
        ]
        return run(command, lines)

    def report(self, label: str, ours: list[str], theirs: list[str], exact: bool) -> None:
        same = sum(one == other for one, other in zip(ours, theirs, strict=True))
        bleu = sacrebleu.corpus_bleu(ours, [theirs]).score
        # BLEU also fails output that is the same only because it is empty.
        passed = bleu >= 90 and (same >= 0.99 * len(ours) or not exact)
        self.failures += not passed
        print(f"{'ok' if passed else 'FAILED':7}{label}: {same} of {len(ours)} identical, BLEU {bleu:.1f}", flush=True)

    def against_bergamot(self, label: str, file: str, *model: Any, count: int = 20, **more: Any) -> None:
        write_model(self.scratch / file, *model)
        config = {
            "models": [str(self.scratch / file)],
            "vocabs": [self.vocabulary] * 2,
            "shortlist": [self.shortlist, False],
            "max-length-factor": 2.5,
            "gemm-precision": more.pop("precision", "float32"),
        } | more
        peer = [sys.executable, str(self.kit / "tools/bergamot_peer.py"), str(self.real), "--split", "sentence"]
        theirs = run([*peer, "--each-line", "--config", json.dumps(config)], self.lines[:count])
        self.report(label, self.ours(config, self.lines[:count]), theirs, config["gemm-precision"] == "float32")

    def opus_against_marian(self, tensors: Tensors, settings: dict[str, Any]) -> None:
        """Ids are shuffled, two rare pieces become language tokens, and the size is no multiple of eight."""
        spm = sentencepiece.SentencePieceProcessor(model_file=self.vocabulary)
        order = [0, 1, *np.random.default_rng(2).permutation(np.arange(2, 31_997)).tolist()]
        pieces = [{31_990: ">>por<<", 31_991: ">>spa<<"}.get(id, spm.id_to_piece(id)) for id in order]
        moved = {"Wemb": tensors["Wemb"][order], "decoder_ff_logit_out_b": tensors["decoder_ff_logit_out_b"][:, order]}
        write_model(self.scratch / "opus.npz", tensors | moved, settings | {"dim-vocabs": [len(order)] * 2})
        listing = self.scratch / "opus.vocab.yml"
        listing.write_text(yaml.safe_dump(dict(zip(pieces, range(len(order)))), allow_unicode=True, sort_keys=False))
        for name in ("source.spm", "target.spm"):
            (self.scratch / name).write_bytes(Path(self.vocabulary).read_bytes())
        config = {"models": [str(self.scratch / "opus.npz")], "vocabs": [str(listing)] * 2, "beam-size": 4}
        config |= {"normalize": 1, "mini-batch": 1, "maxi-batch": 1, "cpu-threads": 1, "quiet": True}
        lines = self.lines[:20]
        ours = self.ours(config, [f">>por<< {line}" for line in lines])
        segmented = [" ".join([">>por<<", *spm.encode(line, out_type=str)]) for line in lines]
        marian = [str(Path(sys.executable).with_name("pymarian")), "decode", "-c", str(self.scratch / "config.yml")]
        theirs = [line.replace(" ", "").replace("▁", " ").lstrip() for line in run(marian, segmented)]
        self.report(f"OPUS-MT release, {settings['transformer-decoder-autoreg']}, against Marian", ours, theirs, True)


def run(command: list[str], lines: list[str]) -> list[str]:
    text = "".join(f"{line}\n" for line in lines)
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()


def check_all(checker: Checker) -> None:
    tensors, settings = real = read_model(next(checker.real.glob("model*.bin")))
    check = checker.against_bergamot
    check("float .npz", "model.npz", *real, count=200)
    check("float .bin", "model.bin", *real)
    check("float .npz, quantised at load", "model.npz", *real, count=100, precision="int8")
    check("int8 without activation scales", "model.bin", *real, True, count=100, precision="int8")

    others = {name: values for name, values in tensors.items() if name != "Wemb"}
    split = others | {"encoder_Wemb": tensors["Wemb"], "decoder_Wemb": tensors["Wemb"]}
    copy = checker.scratch / "target.spm"
    copy.write_bytes(Path(checker.vocabulary).read_bytes())
    two = [checker.vocabulary, str(copy)]
    untied = settings | {"tied-embeddings-all": False}
    check("two vocabularies, one embedding", "model.npz", *real, vocabs=two)
    check("two vocabularies, two embeddings", "model.npz", split, untied | {"tied-embeddings": True}, vocabs=two)
    check("an output layer of its own", "model.npz", split | {"decoder_ff_logit_out_Wt": tensors["Wemb"] * 0.9}, untied)
    seeded = list(reshaped(tensors, settings, 256, 1536, 2))
    for activation in ("relu", "swish", "gelu"):
        check(
            f"self-attention, {activation}",
            "model.npz",
            *with_self_attention(seeded[0], seeded[1], activation),
            count=10,
        )
    check("base-memory shape", "model.npz", *reshaped(*real, 384, 1536, 4), count=10)
    check("base shape", "model.npz", *reshaped(*real, 512, 2048, 2), count=10)
    checker.opus_against_marian(*real)
    checker.opus_against_marian(*with_self_attention(seeded[0], seeded[1], "swish"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kit", type=Path)
    parser.add_argument("--neroli", default="target/release/neroli")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        checker = Checker(args.kit.resolve(), args.neroli, Path(scratch))
        check_all(checker)
    sys.exit(checker.failures > 0)


if __name__ == "__main__":
    main()
