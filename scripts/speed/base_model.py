"""A model of the shape of Firefox's "base", with random weights that never end a sentence."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WIDTH, HIDDEN, HEADS, ENCODER_DEPTH, DECODER_DEPTH = 512, 2048, 8, 6, 2

Floats = NDArray[np.float32]
Weights = dict[str, Floats]


def make_weights(tokens: int) -> Weights:
    """By their names in Marian."""
    rng = np.random.default_rng(1)
    weights = {"Wemb": rng.normal(0, WIDTH**-0.5, (tokens, WIDTH)), "decoder_ff_logit_out_b": np.zeros((1, tokens))}
    # The end token and the unknown one.
    weights["decoder_ff_logit_out_b"][0, :2] = -100

    def linear(block: str, name: str, inputs: int = WIDTH, outputs: int = WIDTH) -> None:
        weights[f"{block}_W{name}"] = rng.normal(0, inputs**-0.5, (inputs, outputs))
        if name:
            weights[f"{block}_b{name}"] = rng.normal(0, 0.1, (1, outputs))

    def norm(name: str) -> None:
        weights[f"{name}_ln_scale"] = rng.choice([-1.0, 1.0], (1, WIDTH))
        weights[f"{name}_ln_bias"] = rng.normal(0, 0.1, (1, WIDTH))

    for side, depth, attention in (("encoder", ENCODER_DEPTH, "self"), ("decoder", DECODER_DEPTH, "context")):
        for layer in layers(side, depth):
            for name in "qkvo":
                linear(f"{layer}_{attention}", name)
            norm(f"{layer}_{attention}_Wo")
            linear(f"{layer}_ffn", "1", WIDTH, HIDDEN)
            linear(f"{layer}_ffn", "2", HIDDEN, WIDTH)
            norm(f"{layer}_ffn_ffn")
    for layer in layers("decoder", DECODER_DEPTH):
        linear(f"{layer}_rnn", "")
        linear(f"{layer}_rnn", "f")
        norm(f"{layer}_rnn_ffn")
    return {name: values.astype(np.float32) for name, values in weights.items()}


def layers(side: str, depth: int) -> list[str]:
    return [f"{side}_l{number}" for number in range(1, depth + 1)]


def position_signals(count: int) -> Floats:
    half = WIDTH // 2
    angles = np.outer(np.arange(count), np.exp(-np.arange(half) * np.log(10_000) / (half - 1)))
    signals: Floats = np.concatenate([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)
    return signals


def write_for_neroli(weights: Weights, vocabulary: Path, folder: Path, precision: str) -> Path:
    """Returns the config file. A translation stops at the length of its source."""
    settings = {
        "dim-emb": WIDTH,
        "dim-vocabs": [len(weights["Wemb"])] * 2,
        "enc-depth": ENCODER_DEPTH,
        "dec-depth": DECODER_DEPTH,
        "dec-cell": "ssru",
        "tied-embeddings-all": True,
        "transformer-heads": HEADS,
        "transformer-dim-ffn": HIDDEN,
        "transformer-ffn-activation": "relu",
        "transformer-decoder-autoreg": "rnn",
    }
    members: dict[str, NDArray[np.generic]] = {
        **weights,
        "special:model.yml": np.frombuffer(json.dumps(settings).encode() + b"\0", np.int8),
    }
    np.savez(folder / "model.npz", allow_pickle=False, **members)
    config = {"models": ["model.npz"], "vocabs": [str(vocabulary)] * 2, "gemm-precision": precision}
    path = folder / f"{precision}.yml"
    path.write_text(json.dumps(config | {"max-length-factor": 1}))
    return path
