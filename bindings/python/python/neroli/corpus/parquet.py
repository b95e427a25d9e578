"""Parquet files, which are divided between their row groups. A bad row's translation is null."""

from __future__ import annotations

from pathlib import Path

import pyarrow
import pyarrow.parquet

from .rows import BadFile, Job, Piece, Report


class Parquet:
    def divide(self, source: Path, job: Job, size: int) -> list[Piece]:
        with pyarrow.parquet.ParquetFile(source) as file:
            names, metadata = file.schema_arrow.names, file.metadata
        if job.column not in names:
            raise BadFile(f"it has no column {job.column!r}; name one of {', '.join(names)} with --column")
        if job.output_column != job.column and job.output_column in names:
            raise BadFile(f"it has a column {job.output_column!r} already; name another with --output-column")
        pieces, start, first_row, rows, held = [], 0, 1, 0, 0
        for index in range(metadata.num_row_groups):
            group = metadata.row_group(index)
            rows, held = rows + group.num_rows, held + group.total_byte_size
            if held >= size or index + 1 == metadata.num_row_groups:
                pieces.append(Piece(start, index + 1, first_row, held))
                start, first_row, rows, held = index + 1, first_row + rows, 0, 0
        return pieces or [Piece(0, 0, 1, 0)]

    def translate(self, source: Path, piece: Piece, job: Job, part: Path) -> Report:
        with pyarrow.parquet.ParquetFile(source) as file:
            table = file.read_row_groups(range(piece.start, piece.end))
        report = Report()
        translations = pyarrow.array(
            job.translate(map(_cell, table[job.column]), piece, report), pyarrow.large_string()
        )
        if job.output_column == job.column:
            table = table.set_column(table.column_names.index(job.column), job.column, translations)
        else:
            table = table.append_column(job.output_column, translations)
        pyarrow.parquet.write_table(table, part)
        return report

    def join(self, parts: list[Path], whole: Path) -> None:
        with pyarrow.parquet.ParquetWriter(whole, pyarrow.parquet.read_schema(parts[0])) as writer:
            for part in parts:
                with pyarrow.parquet.ParquetFile(part) as file:
                    writer.write_table(file.read())


def _cell(scalar: pyarrow.Scalar) -> object:
    try:
        value = scalar.as_py()
        # Some writers store text as plain bytes.
        return value.decode() if isinstance(value, bytes) else value
    except UnicodeDecodeError as error:
        return ValueError(f"it is not UTF-8 at byte {error.start}")
