"""BM25 over a user's notes. The index is stored, as reading 20,000 notes takes seconds."""

import math
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress

import msgspec
import numpy as np
from numpy.typing import NDArray

from memcomp.frontend.forget.stems import content_stems
from memcomp.ir.units import Memory, Unit
from memcomp.language.terms import wording

_VERSION = 2  # raise it when the same text would give other terms
_SATURATION = 1.2
_LENGTH_WEIGHT = 0.4
_TERM = np.dtype("<u4")
# "Moved to Porto" says where someone lives, without the word that a question would use.
_ASKED_AS = {"lives_in": "live", "works_at": "work", "job": "work job"}

Scores = NDArray[np.float64]


class _Stored(msgspec.Struct, array_like=True):
    version: int
    terms: bytes
    sizes: bytes
    checksum: int


class Lexicon:
    """The hashed terms of each unit. It is built again if `stored` is missing or does not fit."""

    def __init__(self, memory: Memory, stored: bytes | None = None) -> None:
        kept = None
        with suppress(msgspec.DecodeError):
            kept = msgspec.msgpack.decode(stored or b"", type=_Stored)
        if (
            kept is None
            or (kept.version, len(kept.sizes)) != (_VERSION, len(memory.units) * _TERM.itemsize)
            or kept.checksum != zlib.crc32(kept.terms + kept.sizes)
        ):
            kept = _build(memory)
        self._stored = kept
        self._terms = np.frombuffer(kept.terms, _TERM)
        self._sizes = np.frombuffer(kept.sizes, _TERM).astype(np.int64)
        self._owners = np.repeat(np.arange(len(self._sizes)), self._sizes)

    def encode(self) -> bytes:
        return msgspec.msgpack.encode(self._stored)

    def matches(self, terms: Iterable[str]) -> list[Scores]:
        """For each term that any unit has, what it adds to each unit's score."""
        count = len(self._sizes)
        relative = self._sizes / max(1.0, len(self._terms) / max(1, count))
        damping = 1 + _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * relative)
        found = []
        for term in _hashed(terms):
            holders = self._owners[self._terms == term]
            if len(holders):
                scores = np.zeros(count)
                rarity = math.log(1 + (count - len(holders) + 0.5) / (len(holders) + 0.5))
                scores[holders] = rarity * (1 + _SATURATION) / damping[holders]
                found.append(scores)
        return found


def terms_of(text: str, language: str) -> set[str]:
    """English terms know "went" for "go". Rough stems serve every language."""
    if language == "en" and text.isascii():
        return {term[:6] for term in wording(text, "en").weights}
    english = wording(text, "en").weights if language == "en" else ()
    return {*content_stems(text), *(term[:6] for term in english)}


def _hashed(terms: Iterable[str]) -> Sequence[int]:
    return sorted({zlib.crc32(term.casefold().encode()) for term in terms})


def _indexed(unit: Unit, language: str) -> set[str]:
    terms = terms_of(unit.text, unit.language or language)
    asked_as = unit.field.replace("_", " ") or _ASKED_AS.get(unit.predicate)
    return terms | terms_of(asked_as, "en") if asked_as else terms


def _build(memory: Memory) -> _Stored:
    rows = [_hashed(_indexed(unit, memory.language)) for unit in memory.units]
    terms = np.array([term for row in rows for term in row], _TERM).tobytes()
    sizes = np.array([len(row) for row in rows], _TERM).tobytes()
    return _Stored(_VERSION, terms, sizes, zlib.crc32(terms + sizes))
