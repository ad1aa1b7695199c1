"""A shuffle through files, which survives the death of every process.

Each line has one of `SLOTS` slots. A spill file is a table of offsets and then one zstd frame a
slot, so that a task gets any range of slots with two reads. The ranges are chosen afterwards,
once the size of the data is known.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import zstandard
from msgspec import Struct

from memcomp.store.folder import Folder, StorageError

SLOTS = 1 << 14
BUFFER_BYTES = 128 << 20
MIN_PART_BYTES = 256 << 10
MAX_PART_BYTES = 32 << 20

_OFFSET = np.dtype("<u4")
_TABLE_BYTES = (SLOTS + 1) * _OFFSET.itemsize


class Spill(Struct, frozen=True):
    name: str
    size: int  # of its lines, before compression


class Part(Struct, frozen=True):
    """One task's share of a shuffle: the slots from `start` up to `stop`."""

    index: int
    start: int
    stop: int


class SpillWriter:
    """Writes `NAME-0`, `NAME-1`, ... with bounded memory. The same lines give the same files."""

    def __init__(self, folder: Folder, name: str, buffer_bytes: int = BUFFER_BYTES) -> None:
        self._folder = folder
        self._name = name
        self._buffer_bytes = buffer_bytes
        self._lines: dict[int, list[bytes]] = defaultdict(list)
        self._size = 0
        self._spills: list[Spill] = []

    def add(self, slot: int, line: bytes) -> None:
        self._lines[slot].append(line)
        self._size += len(line) + 1
        if self._size >= self._buffer_bytes:
            self._flush()

    def finish(self) -> list[Spill]:
        if self._lines:
            self._flush()
        return self._spills

    def _flush(self) -> None:
        compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress
        sizes = np.zeros(SLOTS + 1, _OFFSET)
        frames = []
        for slot in sorted(self._lines):
            frames.append(compress(b"\n".join([*self._lines.pop(slot), b""])))
            sizes[slot + 1] = len(frames[-1])
        spill = Spill(f"{self._name}-{len(self._spills)}", self._size)
        self._folder.write(spill.name, b"".join([sizes.cumsum(dtype=_OFFSET).tobytes(), *frames]))
        self._spills.append(spill)
        self._size = 0


def plan_parts(spills: Sequence[Spill]) -> list[Part]:
    """Cut the slots by the data's size alone, so that a resumed job cuts them the same way.

    Parts grow with the square root of the data: small inputs still spread over many cores, and
    large ones are not read in crumbs.
    """
    size = sum(spill.size for spill in spills)
    part_bytes = min(max(math.isqrt(size << 15), MIN_PART_BYTES), MAX_PART_BYTES)
    count = min(math.ceil(size / part_bytes), SLOTS)
    return [Part(i, i * SLOTS // count, (i + 1) * SLOTS // count) for i in range(count)]


def read_part(folder: Folder, spills: Sequence[Spill], part: Part) -> Iterator[bytes]:
    def read_frames(spill: Spill) -> bytes:
        with folder.open(spill.name) as file:
            table = file.read_at(
                (part.stop - part.start + 1) * _OFFSET.itemsize, part.start * _OFFSET.itemsize
            )
            try:
                first, last = np.frombuffer(table, _OFFSET)[[0, part.stop - part.start]].tolist()
                frames = file.read_at(last - first, _TABLE_BYTES + first) if last > first else b""
                if len(frames) != last - first:
                    raise ValueError
                reader = zstandard.ZstdDecompressor().stream_reader(frames, read_across_frames=True)
                return reader.readall()
            except (IndexError, ValueError, zstandard.ZstdError):
                raise StorageError(
                    f"{folder.uri}/{spill.name} is damaged: start afresh with --overwrite"
                ) from None

    contents = folder.map(read_frames, spills)
    while contents:
        yield from contents.pop().split(b"\n")[:-1]
