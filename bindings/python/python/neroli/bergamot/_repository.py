"""Bergamot's `REPOSITORY`, on Neroli's model store."""

from __future__ import annotations

import os
from typing import Any

from .. import _native
from ..errors import LanguageError, ModelError

LISTS = {
    "browsermt": "https://translatelocally.com/models.json",
    "opus": "https://object.pouta.csc.fi/OPUS-MT-models/app/models.json",
}


class Repositories:
    """Lists of models. An unknown name means "browsermt", and NEROLI_REGISTRY replaces both lists with a mirror.

    Only `download`, `update` and questions about models that are not installed use the network.
    """

    def available(self) -> list[str]:
        return list(LISTS)

    def models(self, repository: str, filter_downloaded: bool = True) -> list[str]:
        return list(_entries(repository, available=not filter_downloaded))

    def model(self, repository: str, code: str) -> dict[str, Any] | None:
        return _entries(repository, available=False).get(code) or _entries(repository, available=True).get(code)

    def modelConfigPath(self, repository: str, code: str) -> str:
        """The model's folder, which `Service.modelFromConfigPath` accepts."""
        entry = _entries(repository, available=False).get(code)
        if entry is None:
            raise ModelError(f"{code} is not installed; download it first")
        return str(entry["path"])

    def download(self, repository: str, code: str) -> None:
        if code not in self.models(repository) and not _hub(repository).download(code):
            raise LanguageError(f"the list has no model {code}; choose from models(..., filter_downloaded=False)")

    def update(self, repository: str) -> None:
        _hub(repository).models(available=True)


def _hub(repository: str) -> _native.Hub:
    registry = os.environ.get("NEROLI_REGISTRY") or LISTS.get(repository, LISTS["browsermt"])
    return _native.Hub(None, registry, False, None)


def _entries(repository: str, available: bool) -> dict[str, dict[str, Any]]:
    return {
        code: {"code": code, "name": f"{'+'.join(sources)}-{target} {kind or ''}".strip(), "type": kind, "path": path}
        for code, sources, target, kind, path in _hub(repository).models(available)
    }


REPOSITORY = Repositories()
