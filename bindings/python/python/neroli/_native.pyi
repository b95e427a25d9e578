from collections.abc import Callable, Sequence
from pathlib import Path
from typing import final

from typing_extensions import Self

__all__ = ["VERSION", "File", "Glossary", "Hub", "Memory", "Options", "Request", "Route", "Service", "formats", "run"]

VERSION: str

def formats() -> list[str]: ...
def run(words: Sequence[str]) -> int: ...

@final
class Route:
    def __new__(
        cls,
        path: str | None,
        yaml: str | None,
        parts: Sequence[tuple[str, bytes]],
        target_token: str | None,
        languages: tuple[str, str] | None,
    ) -> Self: ...
    def pivot(self, second: Route) -> Route: ...

@final
class Hub:
    def __new__(cls, models_dir: str | None, registry: str | None, offline: bool, architecture: str | None) -> Self: ...
    @staticmethod
    def code(language: str) -> str: ...
    def models(self, available: bool) -> list[tuple[str, list[str], str, str | None, Path | None]]: ...
    def download(self, name: str) -> bool: ...

@final
class File:
    def __new__(cls, content: bytes, name: str | None, format: str | None, encoding: str | None) -> Self: ...

@final
class Glossary:
    def __new__(cls, entries: Sequence[tuple[str, str]]) -> Self: ...
    @staticmethod
    def parse(file: bytes) -> Glossary: ...

@final
class Memory:
    def __new__(cls, entries: Sequence[tuple[str, str]]) -> Self: ...
    @staticmethod
    def parse(file: bytes) -> Memory: ...

@final
class Options:
    def __new__(
        cls,
        *,
        format: str = "text",
        split: str | None = None,
        priority: str = "normal",
        raw: bool = False,
        glossary: Glossary | None = None,
        beam_size: int | None = None,
        alternatives: int = 0,
        alignments: bool = False,
        quality: bool = False,
        text_only: bool = False,
        shortlist: bool = True,
        columns: Sequence[str] | None = None,
        memory: Memory | None = None,
    ) -> Self: ...
    def for_pdf(self, fonts: Sequence[bytes], as_markdown: bool) -> Options: ...

@final
class Request:
    def text(self) -> str: ...
    def json(self) -> str: ...
    def is_finished(self) -> bool: ...
    def cancel(self) -> None: ...

@final
class Service:
    def __new__(cls, threads: int | None, cache_size: int | None, hub: Hub | None = None) -> Self: ...
    @property
    def threads(self) -> int: ...
    def route(
        self, source: str | None, target: str, text: str, format: str, among: Sequence[str]
    ) -> tuple[Route | None, str | None]: ...
    def submit(
        self, route: Route | None, text: str, options: Options, on_finished: Callable[[], object] | None = None
    ) -> Request: ...
    def translate_file(
        self, route: Route | None, target: str | None, file: File, options: Options
    ) -> tuple[bytes, list[str]]: ...
