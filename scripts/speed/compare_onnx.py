"""Times Neroli and ONNX Runtime in turn, both in int8 and on one thread, on a model of Firefox's "base" shape.

It needs the Python packages onnx, onnxruntime and sentencepiece. Every source has the same number of tokens and both
engines stop at that length, so neither pads anything. First it checks that in floats both write the same text.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

# The runtime reads this as it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import onnxruntime  # type: ignore[import-untyped]
from onnxruntime.quantization import quantize_dynamic  # type: ignore[import-untyped]
from scripts.program import NEROLI
from scripts.speed import onnx_graphs
from scripts.speed.base_model import WIDTH, Weights, make_weights, position_signals, write_for_neroli
from sentencepiece import SentencePieceProcessor

TOKENS, LINES, BATCH = 28, 256, 64


class Peer:
    def __init__(self, weights: Weights, vocabulary: SentencePieceProcessor, folder: Path, is_int8: bool) -> None:
        self.embeddings = weights["Wemb"] * np.float32(WIDTH**0.5)
        self.vocabulary = vocabulary
        self.positions = position_signals(TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        sessions = []
        for graph in (onnx_graphs.encoder, onnx_graphs.decoder_step):
            path = folder / "graph.onnx"
            onnx.save(graph(weights), path)
            if is_int8:
                in_floats = {"DefaultTensorType": onnx.TensorProto.FLOAT}
                quantize_dynamic(path, path, op_types_to_quantize=["MatMul"], extra_options=in_floats)
            sessions.append(onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"]))
        self.encoder, self.decoder = sessions

    def translate(self, lines: list[str]) -> list[str]:
        return [text for at in range(0, len(lines), BATCH) for text in self.translate_batch(lines[at : at + BATCH])]

    def translate_batch(self, lines: list[str]) -> list[str]:
        sources = np.array([[*self.vocabulary.encode(line), self.vocabulary.eos_id()] for line in lines])
        encoded = self.encoder.run(None, {"embedded": self.embeddings[sources] + self.positions})
        memories = dict(zip(onnx_graphs.memories(), encoded, strict=True))
        previous = np.zeros((len(lines), 1, WIDTH), np.float32)
        cells = [previous] * len(onnx_graphs.DECODER_LAYERS)
        steps = []
        for position in self.positions:
            states = {f"{layer}_cell": cell for layer, cell in zip(onnx_graphs.DECODER_LAYERS, cells, strict=True)}
            tokens, *cells = self.decoder.run(None, {"embedded": previous + position} | states | memories)
            previous = self.embeddings[tokens]
            steps.append(tokens)
        return [self.vocabulary.decode(ids) for ids in np.concatenate(steps, axis=1).tolist()]


def translate_with_neroli(config: Path, lines: list[str]) -> list[str]:
    command = [NEROLI, "translate", "--model", str(config), "--raw", "--split", "sentence"]
    command += ["--threads", "1", "--cache-size", "0"]
    done = subprocess.run(command, input="\n".join(lines) + "\n", stdout=subprocess.PIPE, text=True, check=True)
    return done.stdout.splitlines()


def lines_of_equal_length(text: str, vocabulary: SentencePieceProcessor) -> list[str]:
    lines, words = [], []
    for word in text.split():
        words.append(word)
        size = len(vocabulary.encode(" ".join(words))) + 1
        if size == TOKENS:
            lines.append(" ".join(words))
        if size >= TOKENS:
            words = []
    return lines[:LINES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vocabulary", type=Path, help="a SentencePiece file")
    parser.add_argument("text", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    onnxruntime.disable_telemetry_events()
    vocabulary = SentencePieceProcessor(model_file=str(args.vocabulary))
    lines = lines_of_equal_length(args.text.read_text(), vocabulary)
    weights = make_weights(vocabulary.get_piece_size())

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        in_floats, in_int8 = (
            write_for_neroli(weights, args.vocabulary.resolve(), folder, own) for own in ("float32", "int8")
        )
        expected = Peer(weights, vocabulary, folder, is_int8=False).translate(lines[:8])
        if [line.split() for line in translate_with_neroli(in_floats, lines[:8])] != [
            line.split() for line in expected
        ]:
            raise SystemExit("the graphs are not the model that Neroli runs")

        peer = Peer(weights, vocabulary, folder, is_int8=True)
        peer.translate(lines[:BATCH])
        rounds = []
        for _ in range(args.rounds):
            start = time.perf_counter()
            translate_with_neroli(in_int8, ["Hello"])
            loaded = time.perf_counter()
            translate_with_neroli(in_int8, lines)
            translated = time.perf_counter()
            peer.translate(lines)
            rounds.append((translated - loaded - (loaded - start), time.perf_counter() - translated))
    ratio = statistics.median(theirs / ours for ours, theirs in rounds)
    ours, theirs = (statistics.median(side) for side in zip(*rounds, strict=True))
    print(
        f"base, no shortlist: {ratio:.2f}x ONNX Runtime {onnxruntime.__version__} ({ours:.3g} s against {theirs:.3g} s)"
    )


if __name__ == "__main__":
    main()
