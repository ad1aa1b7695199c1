"""gzip, zstd, bzip2, xz, zip and tar, recognised by their bytes and opened to any nesting."""

import bz2
import gzip
import lzma
import posixpath
import re
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import IO, Any

from memcomp.archives.files.sidecars import MAX_SIDECAR_BYTES, READ_SIDECARS, survey
from memcomp.archives.files.sources import (
    HEAD_BYTES,
    Allowance,
    Source,
    corruption_errors,
    expanding,
    seekable,
)
from memcomp.archives.limits import MAX_CONTAINER_DEPTH, MAX_MEMBERS
from memcomp.archives.records import Unreadable
from memcomp.archives.values import replace_surrogates

_SIGNATURES = {
    "gzip": re.compile(rb"\x1f\x8b\x08"),
    "zstd": re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),
    "bzip2": re.compile(rb"BZh[1-9]1AY&SY"),
    "xz": re.compile(rb"\xfd7zXZ\x00"),
    "zip": re.compile(rb"PK(\x03\x04|\x05\x06)"),
    "tar": re.compile(rb".{257}ustar(\x00| {2}\x00)", re.DOTALL),
}


def container_kind(head: bytes) -> str | None:
    return next((kind for kind, mark in _SIGNATURES.items() if mark.match(head)), None)


def unpack(
    source: Source, allowance: Allowance, depth: int = 0
) -> Iterator[tuple[Source, bytes | Unreadable]]:
    """Each innermost file, readable until the next comes, with its first bytes or its fault."""
    if source.standing.ignored:
        yield source, b""
        return
    try:
        head = source.head()
        kind = container_kind(head)
        if not source.seekable and len(head) == HEAD_BYTES:
            allowance.check_ahead(source)
        if kind is None:
            yield source, head
            return
        if depth >= MAX_CONTAINER_DEPTH:
            raise Unreadable(f"archives are nested over {MAX_CONTAINER_DEPTH} deep", "too_deep")
        for inner in _open_container(source, kind, allowance):
            yield from unpack(inner, allowance, depth + 1)
            if allowance.spent:
                return
    except Unreadable as error:
        yield source, error


def _open_container(source: Source, kind: str, allowance: Allowance) -> Iterator[Source]:
    if kind == "zip":
        yield from _zip_members(source, allowance)
    elif kind == "tar":
        yield from _tar_members(source, allowance)
    else:
        opener = expanding(partial(_decompress, source, kind), f"{kind} stream", allowance)
        yield replace(source, open=opener, seekable=False)


@contextmanager
def _decompress(source: Source, kind: str) -> Iterator[IO[bytes]]:
    with source.open() as stream:
        inner: Any
        if kind == "zstd":
            import pyarrow  # unlike the zstandard package, it notices a stream that is cut short

            inner = pyarrow.CompressedInputStream(stream, "zstd")
        else:
            inner = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}[kind](stream)  # type: ignore[operator]
        with closing(inner):
            yield inner


def _zip_members(source: Source, allowance: Allowance) -> Iterator[Source]:
    with seekable(source) as copy, copy.open() as stream:
        with corruption_errors("zip file"):
            archive = zipfile.ZipFile(stream)
        infos = [info for info in archive.infolist() if not info.filename.endswith("/")]
        _check_member_count(len(infos))
        by_path = {_member_path(info.filename): info for info in infos}
        if "[Content_Types].xml" in by_path or "mimetype" in by_path:
            raise Unreadable("an office file; save it as CSV or plain text", "unsupported_file")

        def read(path: str) -> bytes:
            opener = expanding(partial(_open_member, archive, by_path[path]), "member", allowance)
            with suppress(Unreadable), opener() as member:
                return member.read(MAX_SIDECAR_BYTES)
            return b""

        standings = survey({path: path for path in by_path}, read)
        for info in sorted(infos, key=lambda info: info.filename):
            path = _member_path(info.filename)
            opener = expanding(partial(_open_member, archive, info), "zip member", allowance)
            yield _inherit(Source(f"{source.name}!/{path}", opener, standings[path]), source)


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise Unreadable("the zip member is encrypted; unpack it first", "unsupported_file")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile cannot bound the memory that the other methods take.
        raise Unreadable("the zip member is not deflated; unpack it first", "unsupported_file")
    return archive.open(info)


def _tar_members(source: Source, allowance: Allowance) -> Iterator[Source]:
    """Two streaming passes, one for the names, so that only one member is ever on disk."""
    sidecars: dict[str, bytes] = {}
    paths: dict[str, str | None] = {}
    try:
        for path, archive, info in _walk_tar(source):
            paths[path] = path
            _check_member_count(len(paths))
            if posixpath.basename(path) in READ_SIDECARS and info.size <= MAX_SIDECAR_BYTES:
                allowance.charge(info.size)
                with corruption_errors("tar file"), _extract(archive, info) as member:
                    sidecars[path] = member.read()
    except Unreadable as error:
        if error.reason != "damaged_file":  # else the second pass saves what comes before it
            raise
    standings = survey(paths, lambda path: sidecars.get(path, b""))
    for path, archive, info in _walk_tar(source):
        charged = allowance if info.issparse() else None
        opener = expanding(partial(_extract, archive, info), "tar file", charged)
        member_source = _inherit(Source(f"{source.name}!/{path}", opener, standings[path]), source)
        if member_source.standing.ignored:
            yield member_source
        else:
            with seekable(member_source) as copy:
                yield copy


def _walk_tar(source: Source) -> Iterator[tuple[str, tarfile.TarFile, tarfile.TarInfo]]:
    with source.open() as stream:
        with corruption_errors("tar file"):
            archive = tarfile.open(fileobj=stream, mode="r|")  # noqa: SIM115
        while True:
            with corruption_errors("tar file"):
                info = archive.next()
                if info is None:
                    # tarfile takes a missing or broken header for the end of the archive.
                    if archive.fileobj.tell() < archive.offset + tarfile.BLOCKSIZE:
                        raise EOFError("it has no end marker")
                    while block := archive.fileobj.read(1 << 20):
                        if block.strip(b"\0"):
                            raise ValueError("data follows its end marker")
                    return
            archive.members.clear()  # type: ignore[attr-defined]
            if info.isfile():
                yield _member_path(info.name), archive, info


def _extract(archive: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    return tarfile.ExFileObject(archive, info)


def _member_path(name: str) -> str:
    return str(replace_surrogates(name)).replace("\\", "/").removeprefix("./").lstrip("/")[:1024]


def _inherit(member: Source, container: Source) -> Source:
    own, outer = member.standing, container.standing
    standing = own._replace(
        doubtful=own.doubtful or outer.doubtful, account=own.account or outer.account
    )
    return replace(member, standing=standing)


def _check_member_count(count: int) -> None:
    if count > MAX_MEMBERS:
        raise Unreadable(f"the archive has over {MAX_MEMBERS:,} members", "too_large")
