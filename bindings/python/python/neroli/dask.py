"""Translates Dask collections. It needs `pip install "neroli[dask]"`.

Each worker process loads the model once. Rows keep their order, and empty and null cells pass through. A cell that
cannot be translated becomes null, with a `BadRowWarning` that names its place.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import dask.bag
import dask.dataframe
import distributed
import pandas
from dask.delayed import delayed

from ._cells import translate_cells
from .options import Options, _compile
from .translator import Translator

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["BadRowWarning", "translate_bag", "translate_column"]


class BadRowWarning(UserWarning):
    """A cell is not text, or is not valid in its format."""


def translate_column(
    frame: dask.dataframe.DataFrame,
    column: str,
    translator: Translator,
    *,
    output_column: str = "translation",
    **options: Unpack[Options],
) -> dask.dataframe.DataFrame:
    """The frame with the translations of `column` in `output_column`. Nothing runs until it is computed."""
    if column not in frame.columns:
        raise KeyError(f"there is no column {column!r}; the columns are {', '.join(map(repr, frame.columns))}")
    meta = frame._meta.assign(**{output_column: pandas.array([], dtype="string")})
    task = _shared(translator, options)
    result: dask.dataframe.DataFrame = frame.map_partitions(_partition, column, output_column, task, meta=meta)
    return result


def translate_bag(bag: dask.bag.Bag, translator: Translator, **options: Unpack[Options]) -> dask.bag.Bag:
    """The translations of a bag of strings. Nothing runs until it is computed."""
    task = _shared(translator, options)
    parts = [delayed(_items)(part, number, task) for number, part in enumerate(bag.to_delayed())]
    result: dask.bag.Bag = dask.bag.from_delayed(parts)
    return result


class _Task:
    """Opaque to Dask, which would otherwise look for its own keys among the options."""

    def __init__(self, translator: Translator, options: Options) -> None:
        self.translator, self.options = translator, options

    def run(self, cells: Iterable[object], partition: object, labels: Iterable[object]) -> list[str | None]:
        results: list[str | None] = []
        for label, result in zip(labels, translate_cells(self.translator, cells, self.options), strict=True):
            if isinstance(result, Exception):
                distributed.warn(f"partition {partition}, row {label}: {result}", BadRowWarning)
            results.append(None if isinstance(result, Exception) else result)
        return results


def _shared(translator: Translator, options: Options) -> Any:
    """One key in the graph, so that a model in bytes or a glossary travels to each worker once."""
    _compile(options, Options.__optional_keys__)
    return delayed(_Task(translator, options), traverse=False)


def _partition(
    frame: pandas.DataFrame, column: str, output_column: str, task: _Task, partition_info: dict[str, Any] | None = None
) -> pandas.DataFrame:
    cells = [None if missing else cell for cell, missing in zip(frame[column], frame[column].isna(), strict=True)]
    translations = task.run(cells, (partition_info or {}).get("number"), frame.index)
    return frame.assign(**{output_column: pandas.array(translations, dtype="string")})


def _items(items: Iterable[object], partition: int, task: _Task) -> list[str | None]:
    cells = list(items)
    return task.run(cells, partition, range(len(cells)))
