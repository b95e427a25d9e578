"""One call of a translator: its texts go to the service together, and their results come back in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from . import _native, response
from ._engine import Engine
from .errors import DocumentError, DownloadError, LanguageError
from .options import DetailOptions, Options, _compile

# For each thread: enough unfinished text to keep its batches full, and no more.
TEXTS_AHEAD = 256
CHARACTERS_AHEAD = 64 << 10

# What one text can cause, as opposed to the model or the options. Only a detected language leads to a late download.
TEXT_ERRORS = (DocumentError, DownloadError, LanguageError, TypeError)

# A request, or why a text could not be submitted.
Job = _native.Request | Exception


class Call:
    def __init__(self, engine: Engine, options: Mapping[str, Any], detailed: bool) -> None:
        self.engine, self.detailed, self.format = engine, detailed, options.get("format", "text")
        self.options = _compile(
            options, (DetailOptions if detailed else Options).__optional_keys__, text_only=not detailed
        )
        self.language: str | None = None
        """That of the last text, if it was detected."""

    def submit(self, text: object, on_finished: Callable[[], object] | None = None) -> Job:
        self.language = None
        try:
            if not isinstance(text, str):
                raise TypeError(f"a text is a str, not {type(text).__name__}")
            route, self.language = self.engine.route(text, self.format)
            return self.engine.service.submit(route, text, self.options, on_finished)
        except UnicodeEncodeError as error:
            line = error.object.count("\n", 0, error.start) + 1
            return DocumentError(f"character {error.start} is half a surrogate pair; decode the text correctly", line)
        except TEXT_ERRORS as error:
            return error

    def result(self, job: Job) -> Any:
        if isinstance(job, Exception):
            raise job
        return response._parse(job.json()) if self.detailed else job.text()

    def stream(self, texts: Iterable[object], finish: Callable[[Job], Any]) -> Iterator[Any]:
        jobs: deque[tuple[Job, int]] = deque()
        threads, characters, failure = self.engine.service.threads, 0, None
        source = iter(texts)
        try:
            while True:
                try:
                    text = next(source)
                except StopIteration:
                    break
                except Exception as error:  # noqa: BLE001 (it is raised after the results that came before it)
                    failure = error
                    break
                jobs.append((self.submit(text), len(text) if isinstance(text, str) else 0))
                characters += jobs[-1][1]
                while jobs and (
                    len(jobs) > TEXTS_AHEAD * threads
                    or (len(jobs) > 1 and characters > CHARACTERS_AHEAD * threads)
                    or _is_finished(jobs[0][0])
                ):
                    job, length = jobs.popleft()
                    characters -= length
                    yield finish(job)
            while jobs:
                yield finish(jobs.popleft()[0])
            if failure:
                raise failure
        finally:
            _cancel(job for job, _ in jobs)

    def run(self, texts: str | Iterable[str]) -> Any:
        refuse_table(texts)
        if isinstance(texts, str | bytes):
            return self.result(self.submit(texts))
        results = self.stream(texts, self.result)
        return list(results) if hasattr(texts, "__len__") else results

    async def run_async(self, texts: str | Iterable[str]) -> Any:
        # Importing it takes longer than loading a model, so only its users pay.
        import asyncio

        refuse_table(texts)
        loop, single = asyncio.get_running_loop(), isinstance(texts, str | bytes)
        jobs: deque[tuple[Job, asyncio.Event]] = deque()
        results, most = [], TEXTS_AHEAD * self.engine.service.threads

        async def submit(text: object) -> None:
            finished = asyncio.Event()
            arguments = (text, lambda: loop.call_soon_threadsafe(finished.set))
            # Detection may lead to a download.
            job = await asyncio.to_thread(self.submit, *arguments) if self.engine.detects else self.submit(*arguments)
            jobs.append((job, finished))

        async def finish_first() -> None:
            job, finished = jobs[0]
            await (finished.wait() if isinstance(job, _native.Request) else asyncio.sleep(0))
            results.append(self.result(jobs.popleft()[0]))

        try:
            for text in [texts] if single else texts:
                await submit(text)
                if len(jobs) > most:
                    await finish_first()
            while jobs:
                await finish_first()
        finally:
            _cancel(job for job, _ in jobs)
        return results[0] if single else results


def refuse_table(texts: object) -> None:
    """Going through one would give the names of its columns."""
    if isinstance(texts, Mapping) or hasattr(type(texts), "columns"):
        raise TypeError(f"a {type(texts).__name__} is no list of texts; give one of its columns, or its values")


def _is_finished(job: Job) -> bool:
    return not isinstance(job, _native.Request) or job.is_finished()


def _cancel(jobs: Iterable[Job]) -> None:
    for job in jobs:
        if isinstance(job, _native.Request):
            job.cancel()
