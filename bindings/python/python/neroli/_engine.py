"""A translator's recipe, which can be pickled, and what one process loads from it."""

from __future__ import annotations

import os
import threading
from collections import deque
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from . import _native


@dataclass(frozen=True)
class Files:
    path: str | None = None
    yaml: str | None = None
    parts: tuple[tuple[str, bytes], ...] = ()
    target_token: str | None = None
    languages: tuple[str, str] | None = None

    def __str__(self) -> str:
        return self.path or "a model in memory"


@dataclass(frozen=True)
class Languages:
    source: str | None
    """None detects each text's language."""
    target: str
    models_dir: str | None
    registry: str | None
    offline: bool
    architecture: str | None
    among: tuple[str, ...] = ()

    def hub(self) -> _native.Hub:
        return _native.Hub(self.models_dir, self.registry, self.offline, self.architecture)

    def __str__(self) -> str:
        return f"{self.source or 'auto'} to {self.target}"


@dataclass(frozen=True)
class Recipe:
    legs: tuple[Files | Languages, ...]
    threads: int | None
    cache_size: int | None
    identity: bytes = field(default_factory=lambda: os.urandom(16))
    """Keeps a new translator from being served by models whose files have changed since they were loaded."""


class Engine:
    """Loaded models, and the threads that run them."""

    def __init__(self, recipe: Recipe) -> None:
        first = recipe.legs[0]
        hub = first.hub() if isinstance(first, Languages) else None
        self.service = _native.Service(recipe.threads, recipe.cache_size, hub)
        self.detects = first if isinstance(first, Languages) and first.source is None else None
        routes = [route for leg in recipe.legs if (route := self._load(leg, is_first=leg is first))]
        self._route = routes[0].pivot(routes[1]) if len(routes) == 2 else next(iter(routes), None)

    def route(self, text: str, format: str) -> tuple[_native.Route | None, str | None]:
        """It is None if the text needs no translation. The code of its language follows, if that was detected."""
        if not self.detects:
            return self._route, None
        return self.service.route(None, self.detects.target, text, format, self.detects.among)

    def translate_file(self, file: _native.File, options: _native.Options) -> tuple[bytes, list[str]]:
        return self.service.translate_file(self._route, self.detects.target if self.detects else None, file, options)

    def _load(self, leg: Files | Languages, is_first: bool) -> _native.Route | None:
        if isinstance(leg, Files):
            return _native.Route(leg.path, leg.yaml, leg.parts, leg.target_token, _codes(leg.languages))
        # A pivot's second leg may have a models folder of its own.
        service = self.service if is_first else _native.Service(1, 0, leg.hub())
        return service.route(leg.source, leg.target, "", "text", ())[0]


def _codes(languages: tuple[str, str] | None) -> tuple[str, str] | None:
    if languages is None:
        return None
    source, target = languages
    return _native.Hub.code(source), _native.Hub.code(target)


_alive: WeakValueDictionary[Recipe, Engine] = WeakValueDictionary()
# A pool's worker unpickles a translator for each task, and drops it afterwards.
_kept: deque[Engine] = deque(maxlen=4)
_loading = threading.Lock()


def create(recipe: Recipe) -> Engine:
    _alive[recipe] = engine = Engine(recipe)
    return engine


def share(recipe: Recipe) -> Engine:
    """The engine of an unpickled translator, which a process loads once."""
    with _loading:
        engine = _alive.get(recipe)
        if engine is None:
            engine = create(recipe)
            _kept.append(engine)
        return engine


def _forget_the_parents_lock() -> None:
    global _loading
    _loading = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_the_parents_lock)
