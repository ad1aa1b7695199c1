"""The file in which prototypes last from one run to the next."""

import codecs
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import filelock
import msgspec

from memcomp.atomic_file import write_atomically
from memcomp.engines.prototype.clusters import Clusters
from memcomp.errors import InputError, MemcompError, UsageError
from memcomp.invisible import with_visible_strings

FORMAT_VERSION = 1


class _Stored(msgspec.Struct):
    format: Literal["memcomp-prototypes"]
    format_version: int
    clusters: msgspec.Raw = msgspec.Raw(b"null")


def read_state(location: str) -> Clusters:
    path = Path(location).expanduser()
    try:
        content = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    try:
        stored = msgspec.json.decode(content, type=_Stored)
        if stored.format_version <= FORMAT_VERSION:
            clusters = msgspec.json.decode(stored.clusters, type=Clusters)
            if clusters.prototypes:
                clusters.centroids()  # they unpack, and have one length
            for prototype in clusters.prototypes:
                prototype.beliefs = [with_visible_strings(each) for each in prototype.beliefs]
            return clusters
    except (msgspec.DecodeError, ValueError, zlib.error, RecursionError):
        raise InputError(f"{path} is not a file of prototypes, or is damaged") from None
    raise UsageError(
        f"{path} has format version {stored.format_version}, and this memcomp reads up to "
        f"{FORMAT_VERSION}: upgrade memcomp"
    )


@contextmanager
def changing_state(location: str, embedder: str | None) -> Iterator[Clusters]:
    """The stored prototypes, written back unless the block fails. Other processes wait for it."""
    path = Path(location).expanduser()
    if "://" in location or path.is_dir():
        raise UsageError(f"the state must be a file of this machine, not {location}")
    lock = filelock.FileLock(path.with_name(f".{path.name}.lock"))
    try:
        lock.acquire()
    except OSError as error:
        raise MemcompError(f"cannot write {path}: {error.strerror}") from None
    try:
        clusters = read_state(location) if path.exists() else Clusters()
        if embedder and embedder != clusters.embedder and clusters.prototypes:
            raise UsageError(
                f"{path} was made with the embedder {clusters.embedder}, not {embedder}"
            )
        clusters.embedder = embedder or clusters.embedder
        yield clusters
        stored = _Stored(
            "memcomp-prototypes", FORMAT_VERSION, msgspec.Raw(msgspec.json.encode(clusters))
        )
        write_atomically(path, msgspec.json.encode(stored), private=True)
    finally:
        lock.release()
