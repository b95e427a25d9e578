"""Which files are still to do, and where their pieces go."""

from __future__ import annotations

import hashlib
import json
import zlib
from dataclasses import dataclass
from pathlib import Path

import pyarrow

from ..errors import SettingError
from ..options import Glossary
from .lines import JsonLines, Text
from .parquet import Parquet
from .rows import BadFile, FileFormat, Job, Piece, Report, atomically

KINDS: dict[str, FileFormat] = {".parquet": Parquet(), ".parq": Parquet(), ".pq": Parquet()}
KINDS |= dict.fromkeys((".jsonl", ".ndjson", ".json"), JsonLines())
# Read as lines of text, these would come out with their structure translated.
NOT_CORPORA = {".csv", ".tsv", ".xml", ".tmx", ".html", ".zip", ".zst", ".xz", ".bz2", ".tar", ".crc", ".pdf", ".png"}
MARKERS = {"_SUCCESS", "_metadata", "_common_metadata"}
FILE_ERRORS = (BadFile, OSError, EOFError, zlib.error, pyarrow.ArrowException)


@dataclass
class Shard:
    """An input file and its output."""

    source: Path
    output: Path
    scratch: Path
    kind: FileFormat

    def part(self, piece: Piece) -> Path:
        status = self.source.stat()
        name = f"{self.output.relative_to(self.scratch.parent)} {status.st_size} {status.st_mtime_ns} {piece}"
        return self.scratch / _digest(name)

    def translate(self, piece: Piece, job: Job, part: Path) -> Report:
        with atomically(part, self.scratch) as temporary:
            return self.kind.translate(self.source, piece, job, temporary)

    def join(self, parts: list[Path]) -> None:
        with atomically(self.output, self.scratch) as temporary:
            self.kind.join(parts, temporary)


class CorpusPlan:
    def __init__(self, source: Path, output: Path, job: Job, piece_size: int) -> None:
        if not source.exists():
            raise SettingError(f"{source} does not exist; check the path")
        root = source if source.is_dir() else source.parent
        if output == root or source.is_relative_to(output):
            raise SettingError(f"{output} holds the input; give another output folder")
        self.scratch, self.piece_size = output / ".neroli-parts", piece_size
        self.shards: list[Shard] = []
        self.finished = 0
        self.ignored: list[Path] = []
        for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
            name = path.relative_to(root)
            hidden = path != source and (path.name in MARKERS or any(part[0] == "." for part in name.parts))
            if not path.is_file() or path.is_relative_to(output) or hidden:
                continue
            if _suffix(path) in NOT_CORPORA:
                self.ignored.append(path)
            elif (output / name).exists():
                self.finished += 1
            else:
                self.shards.append(Shard(path, output / name, self.scratch, KINDS.get(_suffix(path), Text())))
        if not self.shards and not self.finished:
            raise SettingError(f"{source} has no text, JSON Lines or Parquet file; check the path")
        self.scratch.mkdir(parents=True, exist_ok=True)
        self._check_settings(output / ".neroli-corpus.json", job)

    def _check_settings(self, record: Path, job: Job) -> None:
        """Finished files are skipped, so other settings would leave a mixture."""
        glossary = job.options.get("glossary")
        settings = {"models": [Path(str(leg)).name for leg in job.translator._recipe.legs], **job.options}
        settings["glossary"] = _digest(repr(glossary._content)) if isinstance(glossary, Glossary) else None
        text = json.dumps(settings | {"column": job.column, "output_column": job.output_column}, indent=2)
        if record.exists() and record.read_text() != text and (self.finished or any(self.scratch.iterdir())):
            raise SettingError(f"this output was begun with other settings, in {record}; use those, or another folder")
        with atomically(record, self.scratch) as temporary:
            temporary.write_text(text)


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]
