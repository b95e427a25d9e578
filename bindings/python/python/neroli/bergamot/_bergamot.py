"""The names of Bergamot's compiled module."""

from __future__ import annotations

import enum
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .. import _native

__version__ = _native.VERSION


class ConcatStrategy(enum.IntEnum):
    """What lies between the target's sentences: the source's own gaps, or one space."""

    FAITHFUL = 0
    SPACE = 1


FAITHFUL, SPACE = ConcatStrategy.FAITHFUL, ConcatStrategy.SPACE


@dataclass
class ServiceConfig:
    """`logLevel` is accepted, and nothing is logged."""

    numWorkers: int = 1
    cacheSize: int = 0
    logLevel: str = "off"


@dataclass
class ResponseOptions:
    """Scores go into `Response.qualityScores`, never into the markup. Sentences are always mapped."""

    qualityScores: bool = True
    alignment: bool = False
    HTML: bool = False
    sentenceMappings: bool = True
    concatStrategy: ConcatStrategy = FAITHFUL


@dataclass(frozen=True)
class ByteRange:
    """Half-open, in UTF-8 bytes."""

    begin: int
    end: int

    def __repr__(self) -> str:
        return f"{{{self.begin}, {self.end}}}"


class AnnotatedText:
    """A text with its sentences and its tokens, which Bergamot calls words."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.text: str = fields["text"]
        self._bytes, self._sentences = self.text.encode(), fields["sentences"]

    def numSentences(self) -> int:
        return len(self._sentences)

    def numWords(self, sentence: int) -> int:
        return len(self._sentences[sentence]["tokens"])

    def sentenceAsByteRange(self, sentence: int) -> ByteRange:
        return ByteRange(*self._sentences[sentence]["range"])

    def wordAsByteRange(self, sentence: int, word: int) -> ByteRange:
        return ByteRange(*self._sentences[sentence]["tokens"][word])

    def sentence(self, sentence: int) -> str:
        return self._slice(self.sentenceAsByteRange(sentence))

    def word(self, sentence: int, word: int) -> str:
        return self._slice(self.wordAsByteRange(sentence, word))

    def _slice(self, span: ByteRange) -> str:
        return str(self._bytes[span.begin : span.end], "utf-8")

    def _joined_by_spaces(self) -> AnnotatedText:
        sentences, start = [], 0
        for one in self._sentences:
            spans = [[offset + start - one["range"][0] for offset in span] for span in (one["range"], *one["tokens"])]
            sentences.append({"range": spans[0], "tokens": spans[1:]})
            start = spans[0][1] + 1
        return AnnotatedText({"text": " ".join(map(self.sentence, range(len(sentences)))), "sentences": sentences})


@dataclass(frozen=True)
class Response:
    """`alignments[sentence][target word][source word]` is a probability, and `qualityScores` has one a sentence."""

    source: AnnotatedText
    target: AnnotatedText
    alignments: list[list[list[float]]]
    qualityScores: list[float]


class VectorString(list[str | bytes]):
    """Texts to translate. Any other iterable works too."""


class VectorResponse(list[Response]):
    """One response for each text."""


@dataclass(frozen=True)
class TranslationModel:
    """A loaded model, which works with any service."""

    _route: _native.Route


class Service:
    """Translates with any number of models."""

    def __init__(self, config: ServiceConfig) -> None:
        self._service = _native.Service(config.numWorkers, config.cacheSize)

    def modelFromConfig(self, config: str) -> TranslationModel:
        """Loads the files that a decoder config's YAML names, relative to the working directory."""
        return TranslationModel(_native.Route(None, config, (), None, None))

    def modelFromConfigPath(self, path: str | os.PathLike[str]) -> TranslationModel:
        """Loads a decoder config file, or a model's folder."""
        return TranslationModel(_native.Route(os.fspath(path), None, (), None, None))

    def translate(
        self, model: TranslationModel, texts: Iterable[str | bytes], options: ResponseOptions
    ) -> VectorResponse:
        """Blocks, with the GIL released, until all the texts are translated."""
        if isinstance(texts, str | bytes):
            raise TypeError("give a list of texts, not one text")
        chosen = _native.Options(
            format="html" if options.HTML else "text",
            alignments=bool(options.alignment),
            quality=bool(options.qualityScores),
        )
        strings = [text.decode() if isinstance(text, bytes) else text for text in texts]
        requests = [self._service.submit(model._route, text, chosen) for text in strings]
        try:
            return VectorResponse(_response(json.loads(request.json())[0], options) for request in requests)
        finally:
            for request in requests:
                request.cancel()

    def pivot(
        self, first: TranslationModel, second: TranslationModel, texts: Iterable[str | bytes], options: ResponseOptions
    ) -> VectorResponse:
        """Translates with `first`, and its output with `second`."""
        return self.translate(TranslationModel(first._route.pivot(second._route)), texts, options)


def _response(fields: dict[str, Any], options: ResponseOptions) -> Response:
    target = AnnotatedText(fields["target"])
    # In HTML, the gaps hold the markup.
    if options.concatStrategy == SPACE and not options.HTML:
        target = target._joined_by_spaces()
    scores = [quality["score"] for quality in fields["quality"]]
    return Response(AnnotatedText(fields["source"]), target, fields["alignments"], scores)
