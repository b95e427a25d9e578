"""How to translate."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, TypedDict

from . import _native
from .errors import SettingError

_Content = bytes | list[tuple[str, str]]


class _Pairs:
    """Texts with their translations. It keeps what it was made from, so that it can be pickled."""

    def __init__(self, terms: Mapping[str, str] | Iterable[tuple[str, str]] | str | os.PathLike[str]) -> None:
        if isinstance(terms, str | os.PathLike):
            try:
                self.__setstate__((Path(terms).read_bytes(),))
            except SettingError as error:
                raise SettingError(f"{terms}: {error}") from None
        else:
            pairs = terms.items() if isinstance(terms, Mapping) else terms
            self.__setstate__(([(term, translation) for term, translation in pairs],))

    def __getstate__(self) -> tuple[_Content]:
        return (self._content,)

    def __setstate__(self, state: tuple[_Content]) -> None:
        self._content = state[0]


class Glossary(_Pairs):
    """Terms with a fixed translation. An empty or equal translation leaves the term alone.

    Give a mapping, pairs, or the path of a CSV, TSV, TBX or TMX file. Building it once saves work when many calls use
    it.
    """

    def __setstate__(self, state: tuple[_Content]) -> None:
        self._content = terms = state[0]
        self._index = _native.Glossary.parse(terms) if isinstance(terms, bytes) else _native.Glossary(terms)


class Memory(_Pairs):
    """Sentences that people have translated. They are used as they are, and similar ones steer the model.

    Give a mapping, pairs, or the path of a TMX, XLIFF, PO, CSV or TSV file. Building it once saves work when many calls
    use it.
    """

    def __setstate__(self, state: tuple[_Content]) -> None:
        self._content = entries = state[0]
        self._index = _native.Memory.parse(entries) if isinstance(entries, bytes) else _native.Memory(entries)


class Options(TypedDict, total=False):
    """The keywords of every translation."""

    format: Literal[
        "text",
        "html",
        "xml",
        "markdown",
        "srt",
        "vtt",
        "po",
        "csv",
        "tsv",
        "json",
        "yaml",
        "android",
        "properties",
        "strings",
        "xliff",
        "xcstrings",
        "resx",
        "qt",
        "fluent",
    ]
    """Only the prose is translated, and every other byte stays. The default is "text"."""
    columns: Iterable[str | int] | None
    """In CSV and TSV, those to translate: their headers, or their numbers from 1."""
    split: Literal["paragraph", "sentence", "wrapped"] | None
    """What line ends in plain text mean. The default is the model's setting."""
    raw: bool
    """The model's own output, with no protection of addresses, numbers and rare characters, and no repairs."""
    glossary: Glossary | Mapping[str, str] | None
    memory: Memory | Mapping[str, str] | None
    beam_size: int | None
    """From 1 to 64. The default is the model's setting."""
    shortlist: bool
    """With False, the whole vocabulary is scored, as in Firefox: slower, and now and then better."""
    priority: Literal["low", "normal", "high"]


class DetailOptions(Options, total=False):
    """The keywords of a translation that gives a `Response`."""

    alignments: bool
    quality: bool
    alternatives: int


def _compile(options: Mapping[str, Any], allowed: frozenset[str], text_only: bool = False) -> _native.Options:
    for name in options.keys() - allowed:
        hint = "it belongs to translate_detailed" if name in DetailOptions.__optional_keys__ else "see neroli.Options"
        raise TypeError(f"there is no option {name!r} here; {hint}")
    glossary = options.get("glossary")
    if glossary is not None:
        glossary = (glossary if isinstance(glossary, Glossary) else Glossary(glossary))._index
    memory = options.get("memory")
    if memory is not None:
        memory = (memory if isinstance(memory, Memory) else Memory(memory))._index
    columns = options.get("columns") or []
    columns = [str(column) for column in ([columns] if isinstance(columns, str | int) else columns)]
    return _native.Options(
        **{**options, "glossary": glossary, "memory": memory, "columns": columns}, text_only=text_only
    )
