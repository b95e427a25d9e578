"""What a detailed translation gives back. All offsets index Python strings."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple


class Span(NamedTuple):
    """The part `text[start:end]` of the whole source or target text."""

    start: int
    end: int


@dataclass(frozen=True)
class Sentence:
    """A token includes the whitespace before it, and a sentence ends with an empty token."""

    text: str
    span: Span
    tokens: list[Span]


@dataclass(frozen=True)
class AnnotatedText:
    """A text, and where its sentences and their tokens lie in it."""

    text: str
    sentences: list[Sentence]

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class WordLink:
    """A target word, and the source word that it most probably came from."""

    source: Span
    target: Span
    probability: float


@dataclass(frozen=True)
class WordQuality:
    """The score of one target word."""

    span: Span
    score: float


@dataclass(frozen=True)
class Quality:
    """How sure the model is of one sentence. Scores are at most 0, and nearer 0 is better."""

    score: float
    words: list[WordQuality]
    log_probabilities: list[float]
    """One for each target token."""


@dataclass(frozen=True)
class Repair:
    """A fault of the model's that was mended, such as "repetition", or is still in doubt, such as "unaligned"."""

    kind: str
    sentence: int
    span: Span
    """In the source text."""


@dataclass(frozen=True)
class Alternative:
    """The whole text with each sentence's n-th best translation, and the scores that ranked them."""

    target: AnnotatedText
    scores: list[float]


@dataclass(frozen=True)
class Response:
    """A translation. Sentence `i` of the target translates sentence `i` of the source."""

    source: AnnotatedText
    target: AnnotatedText
    alignments: list[list[list[float]]]
    """With `alignments=True`, `alignments[sentence][target token][source token]` is a probability."""
    word_links: list[list[WordLink]]
    """With `alignments=True`, those of each sentence."""
    quality: list[Quality]
    """With `quality=True`, one for each sentence."""
    repairs: list[Repair]
    alternatives: list[Alternative]

    def __str__(self) -> str:
        return self.target.text


_Convert = Callable[[Sequence[int]], Span]


def _converter(text: str) -> _Convert:
    """From ranges of UTF-8 bytes to spans of characters."""
    if text.isascii():
        return Span._make
    characters = list(accumulate((byte & 0xC0 != 0x80 for byte in text.encode()), initial=0))
    return lambda pair: Span(characters[pair[0]], characters[pair[1]])


def _annotated(fields: dict[str, Any]) -> tuple[AnnotatedText, _Convert]:
    text, span = fields["text"], _converter(fields["text"])
    sentences = [
        Sentence(text[slice(*span(one["range"]))], span(one["range"]), list(map(span, one["tokens"])))
        for one in fields["sentences"]
    ]
    return AnnotatedText(text, sentences), span


def _parse(pair: str) -> Response:
    fields, links = json.loads(pair)
    (source, in_source), (target, in_target) = _annotated(fields["source"]), _annotated(fields["target"])

    def link(one: dict[str, Any]) -> WordLink:
        return WordLink(in_source(one["source"]), in_target(one["target"]), one["probability"])

    def quality(one: dict[str, Any]) -> Quality:
        words = [WordQuality(in_target(word["range"]), word["score"]) for word in one["words"]]
        return Quality(one["score"], words, one["log_probabilities"])

    return Response(
        source,
        target,
        fields["alignments"],
        [list(map(link, sentence)) for sentence in links],
        list(map(quality, fields["quality"])),
        [Repair(one["kind"], one["sentence"], in_source(one["range"])) for one in fields["repairs"]],
        [Alternative(_annotated(one["target"])[0], one["scores"]) for one in fields.get("alternatives", [])],
    )
