"""A local or S3 folder whose files appear whole or not at all."""

import os
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import filelock
import pyarrow as pa
import pyarrow.fs
import pyarrow.parquet as pq

from memcomp.archives.files.locations import is_remote, list_folder, normalize, open_filesystem
from memcomp.atomic_file import create_file, make_private_folder
from memcomp.store.errors import FolderInUse, StorageError

if TYPE_CHECKING:
    from memcomp.store.s3_lock import S3Lock

__all__ = ["Folder", "StorageError"]

STAGING = ".staging"

_REMOTE_REQUESTS = 16

T = TypeVar("T")
R = TypeVar("R")


class Folder:
    """Names are relative, with `/`. It pickles as its address: workers use their own credentials.

    Local files are written under `staging` and then renamed, so that no glob sees half of one.
    A `private` file or subfolder is its owner's alone from the start, whatever the umask.
    """

    def __init__(
        self,
        location: str | os.PathLike[str],
        *,
        staging: str = STAGING,
        private: Iterable[str] = (),
    ) -> None:
        self.uri = normalize(os.fspath(location)).rstrip("/") or "/"
        self.is_local = not is_remote(self.uri)
        self.staging = staging
        self._private = tuple(private)
        self._lock: S3Lock | None = None

    def subfolder(self, name: str) -> "Folder":
        """It is written under this folder's lock."""
        inner = Folder(f"{self.uri}/{name}")
        inner._lock = self._lock
        return inner

    def locked(self, name: str = ".lock") -> AbstractContextManager[None]:
        """Keep a second job out. In S3, this folder and its copies write only while that holds."""
        return self._locked_locally(name) if self.is_local else self._locked_in_s3(name)

    @property
    def filesystem(self) -> pyarrow.fs.FileSystem:
        return open_filesystem(self.uri)[0]

    def path(self, name: str = "") -> str:
        """Where `filesystem` has this file."""
        return f"{open_filesystem(self.uri)[1]}/{name}".rstrip("/") or "/"

    def entries(self, name: str = "") -> list[str]:
        """The sorted names in a subfolder; none if it does not exist."""
        with self._explained("list", name):
            return sorted(each.base_name for each in list_folder(self.filesystem, self.path(name)))

    def exists(self, name: str) -> bool:
        return bool(self._type(name) != pyarrow.fs.FileType.NotFound)

    def is_file(self, name: str = "") -> bool:
        return bool(self._type(name) == pyarrow.fs.FileType.File)

    @contextmanager
    def open(self, name: str) -> Iterator[pa.NativeFile]:
        with (
            self._explained("read", name),
            self.filesystem.open_input_file(self.path(name)) as file,
        ):
            yield file

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            return bytes(file.read())

    def write(self, name: str, content: bytes | pa.Buffer) -> None:
        self._write(name, content, private=False)

    def write_private(self, name: str, content: bytes | pa.Buffer) -> None:
        self._write(name, content, private=True)

    def _write(self, name: str, content: bytes | pa.Buffer, private: bool) -> None:
        if self._lock:
            self._lock.require_held()
        with self._explained("write", name):
            if self.is_local:
                self._write_locally(name, content, private)
            else:  # an object exists only once its upload is complete
                with self.filesystem.open_output_stream(self.path(name), compression=None) as file:
                    file.write(content)

    def write_table(self, name: str, table: pa.Table, *, private: bool = False) -> None:
        buffer = pa.BufferOutputStream()
        # Statistics would copy users' text into the footer, and nothing here filters by them.
        pq.write_table(table, buffer, compression="zstd", write_statistics=False)
        (self.write_private if private else self.write)(name, buffer.getvalue())

    def delete(self, name: str) -> None:
        """Delete a file or a whole subfolder, if it exists."""
        kind = self._type(name)
        if self._lock and kind != pyarrow.fs.FileType.NotFound:
            self._lock.require_held()
        with self._explained("delete", name), suppress(FileNotFoundError):
            if kind == pyarrow.fs.FileType.Directory:
                self.filesystem.delete_dir(self.path(name))
            elif kind == pyarrow.fs.FileType.File:
                self.filesystem.delete_file(self.path(name))

    def map(self, read: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """Do many small reads, side by side where each one is a request."""
        if self.is_local:
            return [read(item) for item in items]
        with ThreadPoolExecutor(_REMOTE_REQUESTS) as requests:
            return list(requests.map(read, items))

    def _type(self, name: str) -> pyarrow.fs.FileType:
        with self._explained("read", name):
            return self.filesystem.get_file_info(self.path(name)).type

    @contextmanager
    def _locked_in_s3(self, name: str) -> Iterator[None]:
        from memcomp.store.s3_lock import holding

        with holding(self.uri, name) as self._lock:
            try:
                yield
            finally:
                self._lock = None

    @contextmanager
    def _locked_locally(self, name: str) -> Iterator[None]:
        """The lock ends with the process that holds it."""
        path = Path(self.uri, name)
        lock = filelock.FileLock(path, blocking=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise FolderInUse(self.uri) from None
        except OSError as error:
            raise StorageError(f"cannot write {self.uri}: {error.strerror}") from error
        try:
            yield
        finally:
            if "/" not in name:  # it would lie among the results
                with suppress(OSError):
                    path.unlink()
            lock.release()

    def _write_locally(self, name: str, content: bytes | pa.Buffer, private: bool) -> None:
        target = Path(self.uri, name)
        draft = Path(self.uri, self.staging, uuid.uuid4().hex)
        try:
            for each in self._private:
                if name.startswith(f"{each}/"):
                    make_private_folder(Path(self.uri, each))
                    private = True
            draft.parent.mkdir(parents=True, exist_ok=True)
            target.parent.mkdir(parents=True, exist_ok=True)
            with create_file(draft, 0o600 if private else 0o666) as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())  # a marker must not survive a power cut without its files
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()

    @contextmanager
    def _explained(self, action: str, name: str) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowInvalid) as error:
            code = getattr(error, "errno", None)
            cause = os.strerror(code) if code else str(error).partition("\n")[0]
            where = f"{self.uri}/{name}".rstrip("/")
            raise StorageError(f"cannot {action} {where}: {cause}") from error
