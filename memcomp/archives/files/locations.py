"""Files, folders, globs and s3:// addresses, as an ordered list of files that can be opened."""

import errno
import glob
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import IO, Any, NamedTuple

from memcomp.errors import InputError, MemcompError, UsageError

_SCHEME = re.compile(r"([a-zA-Z][\w+.-]+)://")
_WILDCARD = re.compile(r"[*?[]")
_UNSEARCHED_FOLDERS = frozenset((".git", ".venv", "node_modules", "__pycache__"))
_CREDENTIAL_VARIABLES = ("AWS_ACCESS_KEY_ID", "AWS_PROFILE", "AWS_SHARED_CREDENTIALS_FILE")


class StorageFailure(MemcompError):
    """A file could not be fetched. That says nothing about its content, so it is no reject."""


class InputFile(NamedTuple):
    """`found_as` is the path below the folder or glob that gave it, or None if it was named."""

    location: str
    size: int
    modified_ns: int
    found_as: str | None


class S3Settings(NamedTuple):
    """A client is kept for each. It reads its credentials from the `environment` itself."""

    endpoint: str | None
    region: str | None
    is_anonymous: bool
    environment: tuple[tuple[str, str], ...]


def is_remote(location: str) -> bool:
    return location.startswith("s3://")


def open_filesystem(uri: str) -> tuple[Any, str]:
    """The pyarrow file system for a local path or an s3:// address, and the path within it."""
    from pyarrow import fs

    uri = normalize(uri)
    if not is_remote(uri):
        return fs.LocalFileSystem(), uri
    return _connect(s3_settings()), uri.removeprefix("s3://").rstrip("/")


def s3_settings() -> S3Settings:
    env = {name: value for name, value in os.environ.items() if name.startswith("AWS_")}
    endpoint = env.get("AWS_ENDPOINT_URL_S3") or env.get("AWS_ENDPOINT_URL") or None
    region = env.get("AWS_REGION") or env.get("AWS_DEFAULT_REGION")
    configured = any(map(env.get, _CREDENTIAL_VARIABLES)) or (Path.home() / ".aws").exists()
    by_role = any(name.startswith(("AWS_WEB_IDENTITY", "AWS_CONTAINER")) for name in env)
    return S3Settings(
        endpoint,
        region or ("us-east-1" if endpoint else None),
        # Without this, a server of one's own would send the SDK to EC2's metadata address for keys.
        bool(endpoint) and not configured and not by_role,
        tuple(sorted(env.items())),
    )


def normalize(uri: str) -> str:
    """An absolute path or an s3:// address, which means the same on every worker."""
    scheme = _SCHEME.match(uri)
    if scheme is None or scheme[1] == "file":
        return os.path.abspath(os.path.expanduser(uri.removeprefix("file://")))  # noqa: PTH100, PTH111
    if scheme[1].lower() not in ("s3", "s3a") or not uri[scheme.end() :].strip("/"):
        raise UsageError(f"cannot use {uri}: give a local path or s3://BUCKET/PATH")
    return f"s3://{uri[scheme.end() :]}"


def list_files(uri: str) -> list[InputFile]:
    """The files that one input names, sorted by path. There must be some."""
    if not uri:
        raise UsageError("an input path is empty")
    location = normalize(uri)
    with storage_errors(uri):
        files = list(_list_remote(location) if is_remote(location) else _list_local(location))
    if not files and _WILDCARD.search(uri):
        raise UsageError(f"{uri} matches no file")
    if not files:
        raise InputError(f"the input is empty: {uri}")  # as for an empty file
    return sorted(files)


def list_folder(filesystem: Any, path: str) -> list[Any]:
    """pyarrow's infos on what a folder holds, or none if it is not there yet."""
    from pyarrow.fs import FileSelector

    # `allow_not_found` alone still raises if another writer makes the folder during the call.
    with suppress(FileNotFoundError):
        return list(filesystem.get_file_info(FileSelector(path, allow_not_found=True)))
    return []


def open_location(location: str) -> IO[bytes]:
    with storage_errors(location):
        if is_remote(location):
            filesystem, path = open_filesystem(location)
            return io.BufferedReader(_Stored(filesystem.open_input_file(path), location), 4 << 20)
        return io.BufferedReader(_Stored(Path(location).open("rb", buffering=0), location))


@contextmanager
def storage_errors(location: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise UsageError(f"{location} does not exist") from None
    except OSError as error:
        cause = " ".join(str(error.strerror or error).split())
        raise StorageFailure(f"cannot read {error.filename or location}: {cause}") from error


class _Stored(io.RawIOBase):
    """Keeps a storage fault apart from the OSError that a decompressor raises for bad data."""

    def __init__(self, file: Any, location: str) -> None:
        self._file = file
        self._location = location

    def readinto(self, buffer: Any) -> int:
        with storage_errors(self._location):
            data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        return int(self._file.seek(offset, whence))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        self._file.close()
        super().close()


@cache
def _connect(settings: S3Settings) -> Any:
    from pyarrow import fs

    return fs.S3FileSystem(
        endpoint_override=settings.endpoint,
        region=settings.region,
        anonymous=settings.is_anonymous,
        connect_timeout=10,
        request_timeout=120,
    )


def _list_local(location: str) -> Iterator[InputFile]:
    path = Path(location)
    if path.is_dir():
        yield from _walk(path, path)
    elif path.exists() or not _WILDCARD.search(location):
        status = path.stat()
        if not path.is_file():
            raise UsageError(f"{location} is not a regular file; save it to one first")
        yield InputFile(location, status.st_size, status.st_mtime_ns, None)
    else:
        root = Path(_WILDCARD.split(location)[0] + "x").parent
        for match in map(Path, glob.iglob(location, recursive=True)):  # noqa: PTH207
            yield from _walk(match, root)


def _walk(path: Path, root: Path, ancestors: frozenset[int] = frozenset()) -> Iterator[InputFile]:
    try:
        status = path.stat()
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ELOOP):  # a link that leads nowhere
            return
        raise
    if path.is_file():
        found_as = path.relative_to(root).as_posix()
        yield InputFile(str(path), status.st_size, status.st_mtime_ns, found_as)
    elif path.is_dir() and status.st_ino not in ancestors:
        for child in path.iterdir():
            if child.name not in _UNSEARCHED_FOLDERS:
                yield from _walk(child, root, ancestors | {status.st_ino})


def _list_remote(location: str) -> Iterator[InputFile]:
    from pyarrow import fs

    filesystem, path = open_filesystem(location)
    info = filesystem.get_file_info(path)
    if info.type == fs.FileType.File:
        yield InputFile(f"s3://{path}", info.size, info.mtime_ns or 0, None)
        return
    is_glob = info.type == fs.FileType.NotFound and _WILDCARD.search(path)
    root = _WILDCARD.split(path)[0].rpartition("/")[0] if is_glob else path
    pattern = path[len(root) + 1 :].split("/") if is_glob else []
    if not root:
        raise UsageError(f"the bucket in {location} cannot hold a wildcard")
    for info in filesystem.get_file_info(fs.FileSelector(root, recursive=True)):
        found_as = info.path[len(root) + 1 :]
        if info.type == fs.FileType.File and _matches(found_as.split("/"), pattern):
            yield InputFile(f"s3://{info.path}", info.size, info.mtime_ns or 0, found_as)


def _matches(names: list[str], pattern: list[str]) -> bool:
    """Whether the glob matches this path or a folder above it."""
    if not pattern:
        return True
    if pattern[0] == "**":
        return any(_matches(names[skip:], pattern[1:]) for skip in range(len(names)))
    return bool(names) and fnmatchcase(names[0], pattern[0]) and _matches(names[1:], pattern[1:])
