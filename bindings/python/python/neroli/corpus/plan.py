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
    stamp: str
    """The source's size and time when the run began."""

    def part(self, piece: Piece) -> Path:
        status = self.source.stat()
        name = f"{self.output.relative_to(self.scratch.parent)} {status.st_size} {status.st_mtime_ns} {piece}"
        return self.scratch / _digest(name)

    def translate(self, piece: Piece, job: Job, part: Path) -> Report:
        with atomically(part, self.scratch) as temporary:
            report = self.kind.translate(self.source, piece, job, temporary)
            with atomically(part.with_suffix(".bad"), self.scratch) as count:
                count.write_text(str(len(report.bad_rows)))
            return report

    def join(self, parts: list[Path]) -> None:
        # Until the new output is there, the old record must not vouch for it, nor the new one for the old output.
        self._write_record({"sha256": None})
        with atomically(self.output, self.scratch) as temporary:
            self.kind.join(parts, temporary)
        is_same = self.stamp == _stamp(self.source)
        self._write_record(
            {"stamp": self.stamp, "sha256": is_same and _digest_of_file(self.source), "bad_rows": count_bad_rows(parts)}
        )

    def bad_rows_if_finished(self) -> int | None:
        """It is None if the output is missing, or the source has changed since."""
        if not self.output.exists():
            return None
        if not self._record.exists():
            return 0 if self.output.stat().st_mtime_ns >= self.source.stat().st_mtime_ns else None
        record = json.loads(self._record.read_text())
        is_same = record.get("stamp") == self.stamp or record["sha256"] == _digest_of_file(self.source)
        return int(record["bad_rows"]) if is_same else None

    @property
    def _record(self) -> Path:
        root = self.scratch.parent
        return root / ".neroli-finished" / _digest(self.output.relative_to(root).as_posix())

    def _write_record(self, record: dict[str, object]) -> None:
        with atomically(self._record, self.scratch) as temporary:
            temporary.write_text(json.dumps(record))


def count_bad_rows(parts: list[Path]) -> int:
    counts = (part.with_suffix(".bad") for part in parts)
    return sum(int(count.read_text()) for count in counts if count.exists())


class CorpusPlan:
    def __init__(self, source: Path, output: Path, job: Job, piece_size: int) -> None:
        if not source.exists():
            raise SettingError(f"{source} does not exist; check the path")
        root = source if source.is_dir() else source.parent
        if output == root or source.is_relative_to(output):
            raise SettingError(f"{output} holds the input; give another output folder")
        self.scratch, self.piece_size = output / ".neroli-parts", piece_size
        self.shards: list[Shard] = []
        self.finished = self.earlier_bad_rows = 0
        self.ignored: list[Path] = []
        for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
            name = path.relative_to(root)
            hidden = path != source and (path.name in MARKERS or any(part[0] == "." for part in name.parts))
            if not path.is_file() or path.is_relative_to(output) or hidden:
                continue
            shard = Shard(path, output / name, self.scratch, KINDS.get(_suffix(path), Text()), _stamp(path))
            if _suffix(path) in NOT_CORPORA:
                self.ignored.append(path)
            elif (bad_rows := shard.bad_rows_if_finished()) is not None:
                self.finished, self.earlier_bad_rows = self.finished + 1, self.earlier_bad_rows + bad_rows
            else:
                self.shards.append(shard)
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


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def _digest_of_file(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]
