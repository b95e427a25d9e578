"""The translator."""

from __future__ import annotations

import os
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, overload

from . import _native
from ._call import Call
from ._engine import Engine, Files, Languages, Recipe, create, share
from .columns import Row, cells_of, library_of, translate_column, translate_rows
from .errors import DocumentError, DocumentWarning, SettingError
from .options import DetailOptions, Options
from .response import Response

if TYPE_CHECKING:
    from typing_extensions import Buffer, Unpack


class _Column(Protocol):
    def to_numpy(self) -> Any: ...


Column = TypeVar("Column", bound=_Column)


class Translator:
    """Translates with one model, or with two that pivot.

    Threads and tasks may share one, and their sentences share batches. It works on after `fork`. A pickle holds its
    languages, path or bytes, and each process loads them once, on first use.

    Every constructor takes `threads`, by default one for each core, and `cache_size`, the number of sentences to
    remember, by default 4,096.
    """

    _recipe: Recipe
    _engine: Engine | None = None

    def __init__(
        self,
        source: str,
        target: str,
        *,
        models_dir: str | os.PathLike[str] | None = None,
        registry: str | os.PathLike[str] | None = None,
        offline: bool = False,
        architecture: str | None = None,
        among: Iterable[str] = (),
        threads: int | None = None,
        cache_size: int | None = None,
    ) -> None:
        """Finds the models for two languages, given by code or English name, and downloads those that are missing.

        The source "auto" detects the language of each text, `among` some languages if they are given.
        `models_dir` and `registry` default to NEROLI_MODELS and NEROLI_REGISTRY,
        and then to the platform's data folder and Mozilla's registry.
        """
        languages = Languages(
            None if source.lower() == "auto" else _native.Hub.code(source),
            _native.Hub.code(target),
            None if models_dir is None else os.path.abspath(models_dir),
            None if registry is None else os.fspath(registry),
            offline,
            architecture,
            tuple(map(_native.Hub.code, [among] if isinstance(among, str) else among)),
        )
        self._load(Recipe((languages,), threads, cache_size))

    @classmethod
    def from_path(
        cls,
        path: str | os.PathLike[str],
        *,
        languages: tuple[str, str] | None = None,
        target_token: str | None = None,
        threads: int | None = None,
        cache_size: int | None = None,
    ) -> Translator:
        """Loads a model's folder or decoder config file.

        `languages` are its source and its target, in case the names of its files do not show them.
        For a model that writes several languages, `target_token` chooses one: "por" for `>>por<<`.
        """
        files = Files(path=os.path.abspath(path), target_token=target_token, languages=languages)
        return cls.__new__(cls)._load(Recipe((files,), threads, cache_size))

    @classmethod
    def from_config(
        cls,
        config: str,
        *,
        languages: tuple[str, str] | None = None,
        target_token: str | None = None,
        threads: int | None = None,
        cache_size: int | None = None,
    ) -> Translator:
        """Loads the files that a decoder config's YAML names. Its paths are relative to the working directory."""
        files = Files(yaml=config, target_token=target_token, languages=languages)
        return cls.__new__(cls)._load(Recipe((files,), threads, cache_size))

    @classmethod
    def from_bytes(
        cls,
        weights: Buffer | Sequence[Buffer],
        vocabulary: Buffer | tuple[Buffer, Buffer],
        shortlist: Buffer | None = None,
        *,
        quality_model: Buffer | None = None,
        prefixes: Buffer | None = None,
        config: str | None = None,
        languages: tuple[str, str] | None = None,
        target_token: str | None = None,
        threads: int | None = None,
        cache_size: int | None = None,
    ) -> Translator:
        """Loads a model from its files' bytes, which it keeps for pickling.

        Several `weights` make an ensemble, and two vocabularies are the source's and the target's.
        Without `languages`, the source and the target, the separators of amounts are left to the model.
        """
        given: dict[str, Any] = {"weights": weights, "vocabulary": vocabulary, "shortlist": shortlist}
        parts = tuple(
            (role, file if isinstance(file, bytes) else memoryview(file).tobytes())
            for role, files in (given | {"quality_model": quality_model, "prefixes": prefixes}).items()
            if files is not None
            for file in (files if isinstance(files, list | tuple) else [files])
        )
        return cls.__new__(cls)._load(
            Recipe((Files(None, config, parts, target_token, languages),), threads, cache_size)
        )

    @classmethod
    def pivot(
        cls, first: Translator, second: Translator, *, threads: int | None = None, cache_size: int | None = None
    ) -> Translator:
        """Translates with the model of `first`, and its output with that of `second`."""
        legs = first._recipe.legs + second._recipe.legs
        if len(legs) > 2 or first._loaded().detects or second._loaded().detects:
            raise SettingError("a pivot has two models; give two single ones, each with its source language")
        return cls.__new__(cls)._load(Recipe(legs, threads, cache_size))

    @overload
    def translate(self, text: str, **options: Unpack[Options]) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def translate(self, text: Column, *, progress: bool = False, **options: Unpack[Options]) -> Column: ...
    @overload
    def translate(self, text: Collection[str], *, progress: bool = False, **options: Unpack[Options]) -> list[str]: ...  # type: ignore[overload-overlap]
    @overload
    def translate(self, text: Iterable[str], **options: Unpack[Options]) -> Iterator[str]: ...
    def translate(self, text: Any, *, progress: bool = False, **options: Unpack[Options]) -> Any:
        """Gives a string for a string, a list for a collection, and an iterator for a lazy iterable.

        The iterator keeps the order, reads a few hundred texts ahead for each thread, and cancels them if it is closed.
        A column of pandas, Polars or Arrow gives one of its own kind, with its nulls and its index.
        `progress` shows a bar, and needs tqdm.
        """
        call = self._call(options, detailed=False)
        if library_of(text) or (progress and not isinstance(text, str)):
            return translate_column(call, text, progress)
        return call.run(text)

    def translate_rows(self, texts: Iterable[Any], *, progress: bool = False, **options: Unpack[Options]) -> list[Row]:
        """Like `translate`, but a text that cannot be translated gives its error in place of raising it."""
        return list(translate_rows(self._call(options, detailed=False), cells_of(texts), progress))

    @overload
    def translate_detailed(self, text: str, **options: Unpack[DetailOptions]) -> Response: ...  # type: ignore[overload-overlap]
    @overload
    def translate_detailed(self, text: Collection[str], **options: Unpack[DetailOptions]) -> list[Response]: ...  # type: ignore[overload-overlap]
    @overload
    def translate_detailed(self, text: Iterable[str], **options: Unpack[DetailOptions]) -> Iterator[Response]: ...
    def translate_detailed(self, text: str | Iterable[str], **options: Unpack[DetailOptions]) -> Any:
        """Like `translate`, with a `Response` for each text: sentences, tokens, alignments, quality, alternatives."""
        return self._call(options, detailed=True).run(text)

    @overload
    async def translate_async(self, text: str, **options: Unpack[Options]) -> str: ...  # type: ignore[overload-overlap]
    @overload
    async def translate_async(self, text: Iterable[str], **options: Unpack[Options]) -> list[str]: ...
    async def translate_async(self, text: str | Iterable[str], **options: Unpack[Options]) -> Any:
        """`translate` for asyncio. Cancelling the task cancels the work."""
        return await self._call(options, detailed=False).run_async(text)

    @overload
    async def translate_detailed_async(self, text: str, **options: Unpack[DetailOptions]) -> Response: ...  # type: ignore[overload-overlap]
    @overload
    async def translate_detailed_async(
        self, text: Iterable[str], **options: Unpack[DetailOptions]
    ) -> list[Response]: ...
    async def translate_detailed_async(self, text: str | Iterable[str], **options: Unpack[DetailOptions]) -> Any:
        """`translate_detailed` for asyncio."""
        return await self._call(options, detailed=True).run_async(text)

    def translate_file(
        self,
        file: str | os.PathLike[str] | Buffer,
        output: str | os.PathLike[str] | None = None,
        *,
        encoding: str | None = None,
        fonts: Iterable[str | os.PathLike[str]] = (),
        **options: Unpack[Options],
    ) -> bytes:
        """Translates a file, given by its path or as bytes, and writes the result to `output` too if that is given.

        Office documents, EPUB and PDF are known by their content, and other files by their extension or by `format`.
        Text comes back in UTF-8. What its user should know is raised as a `DocumentWarning`.
        A PDF may be given more `fonts`, and comes back as Markdown if the `output` is named so.
        """
        name = os.fspath(file) if isinstance(file, str | os.PathLike) else None
        if name and output and os.path.exists(output) and os.path.samefile(name, output):
            raise SettingError(f"{name} is both the input and the output; give another output")
        content = Path(file).read_bytes() if isinstance(file, str | os.PathLike) else memoryview(file).tobytes()
        source, call = _native.File(content, name, options.get("format"), encoding), self._call(options, detailed=False)
        place = f"{name}: " if name else ""
        as_markdown = Path(output or "").suffix.lower() in (".md", ".markdown")
        compiled = call.options.for_pdf([Path(font).read_bytes() for font in fonts], as_markdown)
        try:
            translated, notes = call.engine.translate_file(source, compiled)
        except DocumentError as error:
            raise DocumentError(f"{place}{error}", error.line) from None
        for note in notes:
            warnings.warn(place + note, DocumentWarning, stacklevel=2)
        if output is not None:
            Path(output).write_bytes(translated)
        return translated

    def __getstate__(self) -> dict[str, Recipe]:
        return {"_recipe": self._recipe}

    def __repr__(self) -> str:
        return f"<neroli.Translator {' then '.join(map(str, self._recipe.legs))}>"

    def _load(self, recipe: Recipe) -> Translator:
        self._recipe, self._engine = recipe, create(recipe)
        return self

    def _loaded(self) -> Engine:
        self._engine = self._engine or share(self._recipe)
        return self._engine

    def _call(self, options: Mapping[str, Any], detailed: bool) -> Call:
        return Call(self._loaded(), options, detailed)
