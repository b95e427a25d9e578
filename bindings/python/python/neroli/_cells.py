"""Translates the cells of a corpus, on whichever Dask worker this runs."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator
from dataclasses import replace

from distributed import get_worker

from ._call import TEXT_ERRORS, Job
from .options import Options
from .translator import Translator


def translate_cells(
    translator: Translator, cells: Iterable[object], options: Options
) -> Iterator[str | None | Exception]:
    """For each cell: its translation, None for None, or the reason why it has none, which the cell may be already."""
    call = _for_this_worker(translator)._call(options, detailed=False)
    cells = list(cells)

    def finish(job: Job) -> str | Exception:
        try:
            return str(call.result(job))
        except TEXT_ERRORS as error:
            return error

    results = call.stream((cell for cell in cells if not _passes_through(cell)), finish)
    return (cell if _passes_through(cell) else next(results) for cell in cells)  # type: ignore[misc]


def _passes_through(cell: object) -> bool:
    return cell is None or isinstance(cell, Exception) or (isinstance(cell, str) and not cell.strip())


def _for_this_worker(translator: Translator) -> Translator:
    """Workers that share a machine must not each start a thread for every core."""
    try:
        threads = get_worker().state.nthreads
    except ValueError:
        return translator
    own = copy.copy(translator)
    own._recipe = replace(own._recipe, threads=own._recipe.threads or threads)
    return own
