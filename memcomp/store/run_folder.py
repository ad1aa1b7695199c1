"""A job's output folder: who owns it, what it was begun with, and which tasks are done.

A task publishes files under names that derive from the task, and then a marker that lists them.
It may therefore run twice, or die at any point, without adding a row twice.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from memcomp.errors import UsageError
from memcomp.llm.reply_shelf import ReplyShelf
from memcomp.store.folder import STAGING, Folder, StorageError
from memcomp.store.raw_ir import is_raw_ir_file
from memcomp.store.schemas import FORMAT_VERSION, TABLES

SUMMARY = "summary.json"
RAW_IR = "ir"
STATE = "_memcomp"
SPILLS = f"{STATE}/spills"

_SETTINGS = f"{STATE}/settings.json"
_MARKERS = f"{STATE}/done"
# Spills hold the input as it was. Rejects quote from it, and so do the markers that count them.
_UNREDACTED = (SPILLS, _MARKERS, "rejects", "skipped")
_PART_FILE = re.compile(r"part-\d{5}\.parquet")
_SYSTEM_FILES = {".DS_Store", "Thumbs.db", "lost+found"}

M = TypeVar("M", bound=msgspec.Struct)


def part_file(table: str, index: int) -> str:
    return f"{table}/part-{index:05}.parquet"


def require_known_format(version: object, where: str) -> None:
    if not isinstance(version, int) or version > FORMAT_VERSION:
        raise UsageError(
            f"{where} has format version {version}, and this memcomp reads up to "
            f"{FORMAT_VERSION}: upgrade memcomp"
        )


class RunFolder(Folder):
    def __init__(self, location: str | Path) -> None:
        super().__init__(location, staging=f"{STATE}/staging", private=_UNREDACTED)

    def require_ours(self) -> None:
        """Refuse a folder in which writing or --overwrite would touch someone else's files."""
        if self.is_file():
            raise UsageError(f"{self.uri} is a file: give --out a new or empty folder")
        foreign = self.entries()
        if STATE in foreign:
            foreign = [
                f"{table}/{name}"
                for table in (*TABLES, RAW_IR)
                for name in self.entries(table)
                if not (_PART_FILE.fullmatch(name) or is_raw_ir_file(name))
                and (table, name) != (RAW_IR, STAGING)  # of a run that had this as its --ir-dir
            ]
        foreign = [name for name in foreign if name.rpartition("/")[2] not in _SYSTEM_FILES]
        if foreign:
            raise UsageError(
                f"{self.uri} holds files that memcomp did not write, such as {foreign[0]}: "
                "move them, or give --out a new or empty folder"
            )

    def locked(self, name: str = f"{STATE}/lock") -> AbstractContextManager[None]:
        return super().locked(name)

    def settings(self) -> dict[str, Any] | None:
        """What the run in this folder was begun with, if there is one."""
        if not self.exists(_SETTINGS):
            return None
        stored = self._decode(_SETTINGS, dict[str, Any])
        require_known_format(stored.get("format_version"), self.uri)
        return dict(stored["settings"])

    def begin(self, settings: Mapping[str, object], *, overwrite: bool, keep_raw_ir: bool) -> None:
        """Start a run, or go on with the one that is here if it has the same `settings`."""
        stored = None if overwrite else self.settings()
        if stored is None:
            self._clear(keep_raw_ir)
            self.write_json(_SETTINGS, {"format_version": FORMAT_VERSION, "settings": settings})
            return
        wanted = json.loads(json.dumps(settings))
        changed = [name for name in {**wanted, **stored} if wanted.get(name) != stored.get(name)]
        if changed:
            raise UsageError(
                f"{self.uri} holds a run that differs in {', '.join(changed)}: "
                "add --overwrite to start afresh, or choose another --out"
            )

    def _clear(self, keep_raw_ir: bool) -> None:
        # In this order, a folder that is half cleared looks neither finished nor resumable.
        for name in (SUMMARY, _SETTINGS, _MARKERS, *TABLES):
            self.delete(name)
        if not keep_raw_ir:
            self.delete(RAW_IR)
        self.delete_scratch()

    def shelf(self, *sources: object) -> ReplyShelf:
        """Where the run keeps a model's replies. `sources` name the text that the model reads."""
        edition = hashlib.sha256(msgspec.json.encode(sources)).hexdigest()[:16]
        return ReplyShelf(f"{self.uri}/{STATE}/replies", edition)

    def delete_scratch(self) -> None:
        """Spills hold the input as it was, secrets included, so no finished run keeps them."""
        self.delete(SPILLS)
        self.delete(self.staging)

    def mark_done(self, phase: str, index: int, marker: msgspec.Struct) -> None:
        self.write(f"{_MARKERS}/{phase}/{index}.json", msgspec.json.encode(marker))

    def markers(self, phase: str, kind: type[M]) -> dict[int, M]:
        names = [name for name in self.entries(f"{_MARKERS}/{phase}") if name.endswith(".json")]
        markers = self.map(lambda name: self._decode(f"{_MARKERS}/{phase}/{name}", kind), names)
        return dict(zip((int(name.removesuffix(".json")) for name in names), markers, strict=True))

    def files(self, *subfolders: str) -> set[str]:
        return {f"{sub}/{name}" for sub in subfolders for name in self.entries(sub)}

    def summary(self) -> dict[str, Any] | None:
        return self._decode(SUMMARY, dict[str, Any]) if self.exists(SUMMARY) else None

    def write_json(self, name: str, document: Mapping[str, object]) -> None:
        content = json.dumps(document, indent=2).encode() + b"\n"
        # A failure may quote a reject.
        (self.write_private if document.get("failure") else self.write)(name, content)

    def _decode(self, name: str, kind: Any) -> Any:
        try:
            return msgspec.json.decode(self.read(name), type=kind)
        except msgspec.DecodeError:
            raise StorageError(
                f"{self.uri}/{name} is damaged: start afresh with --overwrite"
            ) from None
