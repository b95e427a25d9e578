"""What the kinds of corpus file share."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from .._cells import translate_cells
from ..errors import Error
from ..options import Options
from ..translator import Translator


class BadFile(Error):
    """A whole file cannot be translated. The others still are."""


@dataclass(frozen=True)
class Piece:
    """One task's part of a file: a range of its bytes or row groups, and the number of the first row, from 1."""

    start: int
    end: int
    first_row: int
    size: int
    """Its bytes in the file."""


@dataclass
class Report:
    rows: int = 0
    bad_rows: list[tuple[int, str]] = field(default_factory=list)


class Job:
    def __init__(self, translator: Translator, options: Options, column: str, output_column: str) -> None:
        self.translator, self.options, self.column, self.output_column = translator, options, column, output_column

    def translate(self, cells: Iterable[object], piece: Piece, report: Report) -> list[str | None]:
        """The next rows of `piece`. A cell may be the exception that reading it raised. Bad ones give None."""
        results: list[str | None] = []
        for outcome in translate_cells(self.translator, cells, self.options):
            if isinstance(outcome, Exception):
                report.bad_rows.append((piece.first_row + report.rows, str(outcome)))
            results.append(None if isinstance(outcome, Exception) else outcome)
            report.rows += 1
        return results


class FileFormat(Protocol):
    def divide(self, source: Path, job: Job, size: int) -> list[Piece]: ...
    def translate(self, source: Path, piece: Piece, job: Job, part: Path) -> Report: ...
    def join(self, parts: list[Path], whole: Path) -> None: ...


@contextmanager
def atomically(path: Path, scratch: Path) -> Iterator[Path]:
    """Gives a path to write, which becomes `path` once it is complete and on the disk."""
    temporary = scratch / f"{os.urandom(8).hex()}.tmp"
    try:
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
