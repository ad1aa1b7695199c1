"""The folder in which a run or a store keeps a model's replies, many to a file."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from memcomp.archives.files.locations import is_remote, list_folder, open_filesystem
from memcomp.atomic_file import write_atomically
from memcomp.errors import MemcompError
from memcomp.llm.chat import Reply, Subject


class Entry(Struct, frozen=True):
    """One line of a file. `about` lets `forget` find it."""

    key: str
    about: Subject | None
    reply: Reply


@dataclass(frozen=True, slots=True)
class ReplyShelf:
    """Each writer has files of its own, so none needs a lock. A damaged line is passed over.

    A job reads every edition and writes to its own, also what it reuses from another. So once
    it is done, the others hold only what its input no longer has.
    """

    location: str
    edition: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def is_local(self) -> bool:
        return not is_remote(self.location)

    def new_file(self, namespace: str) -> str:
        return f"{namespace}-{self.edition}-{int(time.time())}-{uuid.uuid4().hex}.jsonl"

    def is_own(self, name: str) -> bool:
        return name.split("-")[1:2] == [self.edition]

    def files(self, namespace: str = "") -> list[str]:
        """Oldest first. Without a namespace, drafts that a dead writer left are listed too."""
        with self._opened() as (filesystem, root):
            found = list_folder(filesystem, root)
        names = (info.base_name for info in found if info.is_file)
        return sorted((name for name in names if name.startswith(namespace)), key=_begun_at)

    def entries(self, name: str) -> Iterator[tuple[Entry, int, int]]:
        """Each with its offset and its length."""
        offset = 0
        for line in self._read(name).splitlines(keepends=True):
            if entry := _decode(line):
                yield entry, offset, len(line)
            offset += len(line)

    def entry_at(self, name: str, offset: int, length: int) -> Entry | None:
        return _decode(self._read(name, offset, length))

    def append(self, name: str, lines: bytes) -> None:
        """Only for a local shelf."""
        path = Path(self.location, name)
        with self._opened():
            for folder in (path.parent.parent, path.parent):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            with open(path, "ab", opener=lambda at, flags: os.open(at, flags, 0o600)) as file:
                file.write(lines)

    def write(self, name: str, lines: bytes) -> None:
        with self._opened() as (filesystem, root):
            if self.is_local:
                write_atomically(Path(root, name), lines, private=True)
                return
            with filesystem.open_output_stream(f"{root}/{name}", compression=None) as file:
                file.write(lines)

    def drop_other_editions(self) -> None:
        self.drop_files(lambda name: not self.is_own(name))

    def drop_older_than(self, hours: float) -> None:
        self.drop_files(lambda name: time.time() - _begun_at(name) >= hours * 3600)

    def drop_files(self, is_unwanted: Callable[[str], bool]) -> None:
        for name in filter(is_unwanted, self.files()):
            self._delete(name)

    def drop_replies(self, is_unwanted: Callable[[Subject | None], bool]) -> None:
        """Damaged lines go too, since nobody knows whom they are about."""
        for name in self.files():
            lines = self._read(name).splitlines(keepends=True)
            entries = ((line, _decode(line)) for line in lines)
            kept = [line for line, entry in entries if entry and not is_unwanted(entry.about)]
            if not kept:
                self._delete(name)
            elif len(kept) < len(lines):
                self.write(name, b"".join(kept))

    def _read(self, name: str, offset: int = 0, length: int | None = None) -> bytes:
        """Another process may have dropped the file, or a part of it."""
        with (
            self._opened() as (filesystem, root),
            suppress(FileNotFoundError),
            filesystem.open_input_file(f"{root}/{name}") as file,
        ):
            file.seek(min(offset, file.size()))
            return bytes(file.read(length))
        return b""

    def _delete(self, name: str) -> None:
        with self._opened() as (filesystem, root), suppress(FileNotFoundError):
            filesystem.delete_file(f"{root}/{name}")

    @contextmanager
    def _opened(self) -> Iterator[tuple[Any, str]]:
        try:
            yield open_filesystem(self.location)
        except OSError as error:
            raise MemcompError(
                f"model replies cannot be kept in {self.location}: {error}"
            ) from error


def _decode(line: bytes) -> Entry | None:
    try:
        return msgspec.json.decode(line, type=Entry)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def _begun_at(name: str) -> int:
    parts = name.split("-")
    return int(parts[2]) if len(parts) == 4 and parts[2].isdigit() else 0
