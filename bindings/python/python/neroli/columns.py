"""Columns of pandas, Polars and Arrow, none of which is imported unless one is given."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ._call import TEXT_ERRORS, Call, Job, refuse_table


@dataclass(frozen=True)
class Row:
    """What became of one text."""

    text: str | None
    """Its translation. It is None for a null, and with an error."""
    language: str | None = None
    """The code of its language, if that was detected."""
    error: Exception | None = None


def library_of(column: object) -> str | None:
    for name, classes in (("pandas", ["Series"]), ("polars", ["Series"]), ("pyarrow", ["Array", "ChunkedArray"])):
        if name in sys.modules and isinstance(column, tuple(getattr(sys.modules[name], own) for own in classes)):
            return name
    return None


def cells_of(column: Any) -> list[object]:
    """With None for each null."""
    refuse_table(column)
    library = library_of(column)
    if library == "pandas":
        return [None if is_null else cell for cell, is_null in zip(column, column.isna(), strict=True)]
    if library == "pyarrow":
        return list(column.to_pylist())
    return [column] if isinstance(column, str) else list(column)


def like(column: Any, texts: list[str | None]) -> Any:
    """A column of the same kind, with the same index and name."""
    library = library_of(column)
    if library is None:
        return texts
    module = sys.modules[library]
    if library == "pandas":
        dtype = column.dtype if module.api.types.is_string_dtype(column.dtype) else "string"
        return module.Series(texts, index=column.index, name=column.name, dtype=dtype)
    if library == "polars":
        return module.Series(column.name, texts, dtype=module.String)
    array = module.array(texts, module.large_string() if column.type == module.large_string() else module.string())
    return module.chunked_array([array]) if isinstance(column, module.ChunkedArray) else array


def translate_rows(call: Call, cells: list[object], progress: bool) -> Iterator[Row]:
    languages: deque[str | None] = deque()

    def texts() -> Iterator[object]:
        # The call has submitted a text by the time that it asks for the next.
        for cell in cells:
            if cell is not None:
                yield cell
                languages.append(call.language)

    def finish(job: Job) -> tuple[str | None, Exception | None]:
        try:
            return str(call.result(job)), None
        except TEXT_ERRORS as error:
            return None, error

    outcomes = list(_with_bar(call.stream(texts(), finish), sum(cell is not None for cell in cells), progress))
    rows = (Row(text, language, error) for (text, error), language in zip(outcomes, languages, strict=True))
    return (Row(None) if cell is None else next(rows) for cell in cells)


def translate_column(call: Call, column: object, progress: bool) -> Any:
    cells = cells_of(column)
    texts = [cell for cell in cells if cell is not None]
    results = iter(list(_with_bar(call.stream(texts, call.result), len(texts), progress)))
    return like(column, [None if cell is None else next(results) for cell in cells])


def _with_bar(results: Iterator[Any], total: int, is_wanted: bool) -> Iterable[Any]:
    if not is_wanted:
        return results
    from tqdm.auto import tqdm

    return tqdm(results, total=total, unit="row")
