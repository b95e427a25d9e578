"""Files with a row on each line, gzipped or not. A bad row is copied as it is, so that lines stay aligned."""

from __future__ import annotations

import codecs
import gzip
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .rows import BadFile, Job, Piece, Report

BLOCK_BYTES = 1 << 20


class Text:
    def divide(self, source: Path, job: Job, size: int) -> list[Piece]:
        with gzip.open(source) if _is_gzipped(source) else source.open("rb") as file:
            if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                raise BadFile("it is in UTF-16; save it as UTF-8")
            file.seek(0)
            pieces, start, row = [], 0, 1
            # Gzip cannot be entered in the middle.
            while not _is_gzipped(source) and (block := file.read(size) + file.readline()):
                pieces.append(Piece(start, start + len(block), row, len(block)))
                start, row = start + len(block), row + len(block.splitlines())
        return pieces or [Piece(0, 0, 1, source.stat().st_size)]

    def translate(self, source: Path, piece: Piece, job: Job, part: Path) -> Report:
        report = Report()
        with part.open("wb") as file:
            for block in _blocks(source, piece):
                lines = [_Line(line) for line in block.splitlines(keepends=True)]
                results = job.translate((self.cell(line, job) for line in lines), piece, report)
                written = b"".join(self.row(line, result, job) for line, result in zip(lines, results, strict=True))
                file.write(gzip.compress(written, mtime=0) if _is_gzipped(source) else written)
        return report

    def join(self, parts: list[Path], whole: Path) -> None:
        with whole.open("wb") as output:
            for part in parts:
                with part.open("rb") as file:
                    shutil.copyfileobj(file, output)

    def cell(self, line: _Line, job: Job) -> object:
        try:
            return line.content.decode()
        except UnicodeDecodeError as error:
            return ValueError(f"it is not UTF-8 at byte {error.start}")

    def row(self, line: _Line, translation: str | None, job: Job) -> bytes:
        if translation is None:
            return line.around(line.content)
        # A glossary's term could bring in a line end.
        return line.around(b" ".join(translation.encode().splitlines()))


class JsonLines(Text):
    def cell(self, line: _Line, job: Job) -> object:
        text = super().cell(line, job)
        if not isinstance(text, str) or not text.strip():
            return text if isinstance(text, Exception) else None
        try:
            record = json.loads(text)
        except (ValueError, RecursionError) as error:
            return ValueError(f"it is not JSON: {error}")
        if not isinstance(record, dict) or job.column not in record:
            return ValueError(f"it has no field {job.column!r}; name the right one with --column")
        if job.output_column != job.column and job.output_column in record:
            return ValueError(f"it has a field {job.output_column!r} already; name another with --output-column")
        line.record = record
        return record[job.column]

    def row(self, line: _Line, translation: str | None, job: Job) -> bytes:
        if line.record is None or (job.output_column == job.column and translation is None):
            return line.around(line.content)
        if job.output_column == job.column:
            return line.around(_json(line.record | {job.column: translation}))
        # Adding to the text leaves the other fields' spelling, and their numbers' precision, as they are.
        return line.around(line.content.rstrip()[:-1] + b", " + _json({job.output_column: translation})[1:])


class _Line:
    record: dict[str, Any] | None = None

    def __init__(self, line: bytes) -> None:
        self.mark = codecs.BOM_UTF8 if line.startswith(codecs.BOM_UTF8) else b""
        self.content = line[len(self.mark) :].rstrip(b"\r\n")
        self.end = line[len(self.mark) + len(self.content) :]

    def around(self, content: bytes) -> bytes:
        return self.mark + content + self.end


def _json(value: object) -> bytes:
    # Half a surrogate pair goes back to the escape that it was read from.
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _blocks(source: Path, piece: Piece) -> Iterator[bytes]:
    if _is_gzipped(source):
        with gzip.open(source) as unzipped:
            while block := unzipped.read(BLOCK_BYTES) + unzipped.readline():
                yield block
    else:
        with source.open("rb") as file:
            file.seek(piece.start)
            yield file.read(piece.end - piece.start)
