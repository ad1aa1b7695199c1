"""A file or archive member that can be opened again and again, and the limit on its size."""

import io
import lzma
import posixpath
import shutil
import struct
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from typing import IO, Any

from memcomp.archives.files.locations import storage_errors
from memcomp.archives.files.sidecars import Standing
from memcomp.archives.limits import FREE_EXPANSION_BYTES
from memcomp.archives.records import Unreadable

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

HEAD_BYTES = 128 << 10
_QUICK_CHECK_BYTES = 64 << 20
_CORRUPTION = (
    *(OSError, EOFError, ValueError, OverflowError, NotImplementedError, struct.error),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError),
)
_COMPRESSION_SUFFIXES = (".gz", ".zst", ".zstd", ".bz2", ".xz")


@dataclass(frozen=True, slots=True)
class Source:
    """`name` is for people, and is never opened. `named` means that the user asked for it."""

    name: str
    open: Opener
    standing: Standing
    named: bool = False
    seekable: bool = False

    @property
    def suffix(self) -> str:
        stem, suffix = posixpath.splitext(self.name.lower())
        return posixpath.splitext(stem)[1] if suffix in _COMPRESSION_SUFFIXES else suffix

    def head(self) -> bytes:
        """The first bytes. If the file breaks off among them, reading it will say so."""
        head = bytearray()
        with self.open() as stream:
            try:
                while len(head) < HEAD_BYTES and (block := read_some(stream, HEAD_BYTES)):
                    head += block
            except Unreadable:
                if not head:
                    raise
        return bytes(head[:HEAD_BYTES])


class Allowance:
    """The bytes that one input file may expand to, over all its layers and members."""

    def __init__(self, size: int, max_expansion: int) -> None:
        self._ratio = max_expansion
        self._left = max(FREE_EXPANSION_BYTES, size * max_expansion)
        self._is_quick_to_check = size <= _QUICK_CHECK_BYTES

    def check_ahead(self, source: Source) -> None:
        """Decompress without parsing, so that a bomb is refused before its records cost time."""
        if not self._is_quick_to_check:
            return
        try:
            with source.open() as stream:
                while read_some(stream, 1 << 20):
                    pass
        except Unreadable:
            if self.spent:  # any other fault is reported where reading meets it
                raise

    @property
    def spent(self) -> bool:
        return self._left < 0

    def charge(self, size: int) -> None:
        self._left -= size
        if self.spent:
            raise Unreadable(
                f"the file expands to over {self._ratio} times its size; "
                "if that is as it should be, raise --max-expansion",
                "expansion_limit",
            )


def read_some(stream: IO[bytes], size: int) -> bytes:
    """One read, so that what came before a fault in the stream is not lost with it."""
    return bytes(getattr(stream, "read1", stream.read)(size))


@contextmanager
def corruption_errors(what: str) -> Iterator[None]:
    try:
        yield
    except _CORRUPTION as error:
        if hasattr(error, "exit_code"):  # already one of ours
            raise
        cause = " ".join(str(error).split())[:200]
        raise Unreadable(f"the {what} is damaged or cut short: {cause}", "damaged_file") from error


def expanding(opener: Opener, what: str, allowance: Allowance | None) -> Opener:
    """Guard a decompressing opener. Bytes are charged once, however often they are read."""
    charged = 0

    def reach(position: int) -> None:
        nonlocal charged
        if allowance and (position > charged or allowance.spent):
            size, charged = max(0, position - charged), position
            allowance.charge(size)

    @contextmanager
    def open_guarded() -> Iterator[IO[bytes]]:
        with corruption_errors(what):
            opened = opener()
            stream = opened.__enter__()
        try:
            yield io.BufferedReader(_Guarded(stream, what, reach))
        finally:
            opened.__exit__(None, None, None)

    return open_guarded


@contextmanager
def seekable(source: Source) -> Iterator[Source]:
    """The source with random access, copied to a nameless temporary file if it has none."""
    if source.seekable:
        yield source
        return
    with tempfile.SpooledTemporaryFile(16 << 20) as copy:
        with source.open() as stream, storage_errors(f"{source.name} into a temporary file"):
            shutil.copyfileobj(stream, copy)
        yield replace(source, open=lambda: io.BufferedReader(_View(copy)), seekable=True)


class _Guarded(io.RawIOBase):
    def __init__(self, stream: IO[bytes], what: str, reach: Callable[[int], None]) -> None:
        self._stream = stream
        self._what = what
        self._reach = reach
        self._position = 0

    def readinto(self, buffer: Any) -> int:
        with corruption_errors(self._what):
            data = read_some(self._stream, len(buffer))
        self._position += len(data)
        self._reach(self._position)
        buffer[: len(data)] = data
        return len(data)

    def readable(self) -> bool:
        return True


class _View(io.RawIOBase):
    """A position of its own in a shared file, which it leaves open."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._position = 0

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._position)
        data = self._file.read(len(buffer))
        self._position += len(data)
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        base = (0, self._position, self._file.seek(0, io.SEEK_END))[whence]
        if base + offset < 0:
            raise OSError("seek before the start of the file")
        self._position = base + offset
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True
