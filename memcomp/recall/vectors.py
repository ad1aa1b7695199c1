"""The vectors of a user's notes, under hashes of their texts, so that each is embedded once."""

import hashlib
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress

import msgspec
import numpy as np

from memcomp.llm.embeddings import Embedder, Vectors

_NOTE_BREAK = re.compile(r'; |；|。|(?<=\w\w)\. |", ?"')
_LABEL = re.compile(r" ?([^\s:：][^:：]{0,59})(?:: |：)")
_SINCE = re.compile(r" \(\d[^()]*\d{4}\)$")  # of a profile's entry
_WORDS = re.compile(r"[^\W\d]")
_KEY = np.dtype("<u8")


class _Stored(msgspec.Struct, array_like=True):
    embedder: str
    keys: bytes
    levels: bytes  # a row of int8 for each key
    checksum: int


class NoteVectors:
    """Whatever is missing, damaged or from another embedder is embedded when it is asked for."""

    def __init__(self, embedder: Embedder, stored: bytes | None = None) -> None:
        self.embedder = embedder
        self._rows: dict[int, int] = {}
        self._used: set[int] = set()
        self._levels = np.zeros((0, 0), np.int8)
        with suppress(msgspec.DecodeError, ValueError):
            kept = msgspec.msgpack.decode(stored or b"", type=_Stored)
            is_sound = kept.checksum == zlib.crc32(kept.levels, zlib.crc32(kept.keys))
            if is_sound and kept.embedder == embedder.name:
                keys = np.frombuffer(kept.keys, _KEY).tolist()
                self._levels = np.frombuffer(kept.levels, np.int8).reshape(len(keys), -1)
                self._rows = {key: row for row, key in enumerate(keys)}

    def of(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text."""
        keys = [_key(text) for text in texts]
        missing = {
            key: text for key, text in zip(keys, texts, strict=True) if key not in self._rows
        }
        if missing:
            fresh = np.asarray(self.embedder.embed(list(missing.values())), np.float32)
            peaks = np.abs(fresh).max(axis=1, keepdims=True).clip(1e-12)
            levels = np.rint(127 * fresh / peaks).astype(np.int8)
            if self._rows and levels.shape[1] != self._levels.shape[1]:
                self._rows, self._used = {}, set()  # another model under the same name
                return self.of(texts)
            self._levels = np.concatenate([self._levels, levels]) if self._rows else levels
            self._rows |= {key: row for row, key in enumerate(missing, len(self._rows))}
        self._used.update(keys)
        return normalized(self._levels[[self._rows[key] for key in keys]].astype(np.float32))

    def summary(self, text: str) -> Vectors | None:
        """The vector of a memory: the mean of those of the notes in its text."""
        notes = _notes_in(text)
        return normalized(self.of(notes).mean(axis=0)) if notes else None

    def encode(self) -> bytes:
        """Only the vectors that were asked for, so that none outlives its note."""
        used = sorted(self._used)
        keys = np.array(used, _KEY).tobytes()
        levels = self._levels[[self._rows[key] for key in used]].tobytes()
        checksum = zlib.crc32(levels, zlib.crc32(keys))
        return msgspec.msgpack.encode(_Stored(self.embedder.name, keys, levels, checksum))


def normalized(vectors: Vectors) -> Vectors:
    """In place, since a user's matrix can have 30 MB."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    vectors /= lengths.clip(1e-12)
    return vectors


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def _notes_in(text: str) -> list[str]:
    """In the notes style these are the IR's own texts, whose vectors recall needs anyway."""
    lines = text.splitlines()
    said = [line[label.end() :] for line in lines if (label := _LABEL.match(line))] or lines
    notes = (_SINCE.sub("", note) for line in said for note in _NOTE_BREAK.split(line))
    return [note for note in notes if _WORDS.search(note)]
