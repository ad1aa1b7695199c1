"""The file that holds a memory as one model's input vectors, beside its text.

Layout: the magic bytes, then two sections, each a length, a SHA-256 and a zstd frame. The first
is JSON with the model's name and the text, so that the text outlives damage to the vectors.
"""

import hashlib
import os
import struct
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import zstandard
from numpy.typing import NDArray

from memcomp.errors import InputError

MAGIC = b"memcomp-vectors 1\n"
_SECTION = struct.Struct("<Q32s")
_MAX_HEADER_BYTES = 1 << 26
_MAX_VECTOR_BYTES = 1 << 32


class Header(msgspec.Struct, frozen=True):
    model: str
    embeddings: str  # a digest of the model's embedding table
    pool: int
    rows: int
    width: int
    text: str


@dataclass(frozen=True, slots=True)
class VectorMemory:
    header: Header
    vectors: NDArray[np.float32]


def write_vectors(path: str | os.PathLike[str], memory: VectorMemory) -> int:
    """Write the file, and return its size in bytes."""
    # Byte planes: the low bytes of 16-bit weights are all zero, and exponents are alike.
    planes = memory.vectors.astype("<f4").reshape(-1).view(np.uint8).reshape(-1, 4).T
    data = MAGIC + _section(msgspec.json.encode(memory.header)) + _section(planes.tobytes())
    try:
        with open(path, "wb", opener=partial(os.open, mode=0o600)) as file:  # it holds the text
            return file.write(data)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from error


def read_header(path: str | os.PathLike[str]) -> Header:
    return _header(_read(path), path)[0]


def read_vectors(path: str | os.PathLike[str]) -> VectorMemory:
    header, rest = _header(_read(path), path)
    size = header.rows * header.width * 4
    planes = _open_section(rest, min(size, _MAX_VECTOR_BYTES))[0]
    if planes is None or len(planes) != size:
        raise InputError(f"the vectors in {path} are damaged")
    values = np.frombuffer(planes, np.uint8).reshape(4, -1).T.copy().view("<f4")
    return VectorMemory(header, values.reshape(header.rows, header.width))


def pool_vectors(vectors: NDArray[np.float32], size: int) -> NDArray[np.float32]:
    """The mean of each run of `size` rows."""
    starts = np.arange(0, len(vectors), size)
    lengths = np.diff(starts, append=len(vectors))
    pooled: NDArray[np.float32] = np.add.reduceat(vectors, starts) / lengths[:, None]
    return pooled.astype(np.float32)


def _read(path: str | os.PathLike[str]) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from error


def _header(data: bytes, path: str | os.PathLike[str]) -> tuple[Header, bytes]:
    if not data.startswith(MAGIC):
        is_newer = data.startswith(MAGIC.partition(b" ")[0])
        raise InputError(f"{path} is {'a newer kind of' if is_newer else 'not a'} vector file")
    encoded, rest = _open_section(data[len(MAGIC) :], _MAX_HEADER_BYTES)
    try:
        return msgspec.json.decode(encoded or b"", type=Header), rest
    except msgspec.DecodeError:
        raise InputError(f"{path} is damaged, its text included") from None


def _section(content: bytes) -> bytes:
    packed = zstandard.compress(content, level=15)
    return _SECTION.pack(len(packed), hashlib.sha256(packed).digest()) + packed


def _open_section(data: bytes, most_bytes: int) -> tuple[bytes | None, bytes]:
    """A section's content, or None if it is damaged, and what follows it."""
    try:
        length, digest = _SECTION.unpack_from(data)
        packed, rest = data[_SECTION.size :][:length], data[_SECTION.size + length :]
        intact = len(packed) == length and hashlib.sha256(packed).digest() == digest
        fits = intact and 0 <= zstandard.frame_content_size(packed) <= most_bytes
        return zstandard.decompress(packed) if fits else None, rest
    except (struct.error, zstandard.ZstdError):
        return None, b""
