"""Runs a plan on Dask workers."""

from __future__ import annotations

import logging
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dask.delayed import delayed
from dask.system import CPU_COUNT
from distributed import Client, Future, KilledWorker, LocalCluster, as_completed
from tqdm import tqdm

from ..errors import Error
from .plan import FILE_ERRORS, CorpusPlan, Shard, count_bad_rows
from .rows import Job, Piece

# Keeps the scheduler's memory flat, however large the corpus.
MOST_TASKS = 4096


@dataclass
class Work:
    shard: Shard
    parts: list[Path]
    missing: list[tuple[Piece, Path]]
    done: int = 0
    failed: bool = False


class Run:
    def __init__(self, client: Client, job: Job, bar: tqdm[Any]) -> None:
        self.client, self.bar = client, bar
        # A task's result, unlike scattered data, is made again if its worker dies.
        self.job = client.compute(delayed(job, traverse=False))
        self.pending = as_completed()
        self.tasks: dict[Future[Any], tuple[Work, Piece | None]] = {}
        self.rows = self.bad_rows = self.written = self.failed = 0

    def start(self, work: Work) -> None:
        for piece, part in work.missing:
            while len(self.tasks) >= MOST_TASKS:
                self.settle()
            self.submit(work, piece, work.shard.translate, piece, self.job, part)
        if not work.missing:
            self.submit(work, None, work.shard.join, work.parts)

    def submit(self, work: Work, piece: Piece | None, task: Callable[..., object], *arguments: object) -> None:
        # Joining comes first, so that finished files appear early.
        future = self.client.submit(task, *arguments, pure=False, priority=0 if piece else 1)
        self.tasks[future] = (work, piece)
        self.pending.add(future)

    def settle(self) -> None:
        future = next(self.pending)
        work, piece = self.tasks.pop(future)
        try:
            report = future.result()
        except (*FILE_ERRORS, KilledWorker) as error:
            if not work.failed:
                work.failed, self.failed = True, self.failed + 1
                tell(f"{work.shard.source}: {error}")
            return
        finally:
            future.release()
        if piece is None:
            self.written += 1
            for part in work.parts:
                part.unlink(missing_ok=True)
                part.with_suffix(".bad").unlink(missing_ok=True)
            return
        for row, cause in report.bad_rows:
            tell(f"{work.shard.source}:{row}: {cause}")
        self.rows, self.bad_rows = self.rows + report.rows, self.bad_rows + len(report.bad_rows)
        self.bar.update(piece.size)
        work.done += 1
        if work.done == len(work.missing):
            self.submit(work, None, work.shard.join, work.parts)


def run(plan: CorpusPlan, job: Job, scheduler: str | None, workers: int | None) -> int:
    """Returns the exit status."""
    for path in plan.ignored:
        tell(f"{path}: left out, since it is not text, JSON Lines or Parquet")
    works = list(_divide(plan, job))
    failed, summary = len(plan.shards) - len(works), "0 files written"
    earlier = plan.earlier_bad_rows + sum(count_bad_rows([own for own in work.parts if own.exists()]) for work in works)
    if works:
        total = sum(piece.size for work in works for piece, _ in work.missing)
        with (
            _connect(scheduler, workers) as client,
            tqdm(total=total, unit="B", unit_scale=True, disable=not sys.stderr.isatty()) as bar,
        ):
            state = Run(client, job, bar)
            for work in works:
                state.start(work)
            while state.tasks:
                state.settle()
        failed += state.failed
        summary = f"{state.written} files written ({state.rows} rows, {state.bad_rows} of them bad)"
    tell(f"{summary}, {plan.finished} already finished, {failed} failed")
    if earlier:
        tell(f"earlier runs found {earlier} bad rows")
    if not failed:
        shutil.rmtree(plan.scratch, ignore_errors=True)
    return 1 if failed else 0


def tell(message: str) -> None:
    tqdm.write(f"neroli-corpus: {message}", file=sys.stderr)


def _divide(plan: CorpusPlan, job: Job) -> Iterator[Work]:
    for shard in plan.shards:
        try:
            pieces = [(piece, shard.part(piece)) for piece in shard.kind.divide(shard.source, job, plan.piece_size)]
        except FILE_ERRORS as error:
            tell(f"{shard.source}: {error}")
        else:
            yield Work(shard, [part for _, part in pieces], [pair for pair in pieces if not pair[1].exists()])


@contextmanager
def _connect(scheduler: str | None, workers: int | None) -> Iterator[Client]:
    if scheduler:
        try:
            client = Client(scheduler, timeout=10)
        except (OSError, ValueError) as error:
            raise Error(f"cannot reach the scheduler: {error}; check --scheduler") from None
        with client:
            yield client
        return
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    sizes = {"n_workers": workers or CPU_COUNT, "threads_per_worker": 1}
    quiet = {"silence_logs": logging.ERROR, "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(**loopback, **sizes, **quiet) as cluster, Client(cluster) as client:
        yield client
