"""MiniLM's word pieces and their vectors. They are downloaded; what reads them ships."""

import zlib
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memcomp.llm.embeddings import EmbedderUnavailable, locate_encoder
from memcomp.tokens import hugging_face_encoder

ENCODER = "Xenova/all-MiniLM-L6-v2"
UNKNOWN, OPENING, NEW_TURN = 100, 101, 102

_TABLE = "embeddings.word_embeddings.weight"
_FITTED_ON = 0x3F9679FD  # the table's CRC-32
_MOST_PIECES = 3  # of one word
_MOST_LETTERS = 24


class Vocabulary(NamedTuple):
    encode: Callable[[str], list[int]]
    table: NDArray[np.uint8]
    zero: np.float32
    step: np.float32

    def vectors(self, pieces: NDArray[np.int64]) -> NDArray[np.float32]:
        return (self.table[pieces] - self.zero) * self.step


@cache
def vocabulary() -> Vocabulary:
    import onnx

    try:
        definition, model = locate_encoder(ENCODER)
    except EmbedderUnavailable as error:
        raise EmbedderUnavailable(
            f"{ENCODER} cannot be loaded, and without it memcomp cannot tell a user's own words "
            "from others: connect to Hugging Face, or fetch it elsewhere with `memcomp download`"
        ) from error
    weights = {each.name: each for each in onnx.load(model).graph.initializer}
    parts = (weights.get(f"{_TABLE}_{part}") for part in ("quantized", "zero_point", "scale"))
    arrays = [onnx.numpy_helper.to_array(part) for part in parts if part]
    if not arrays or zlib.crc32(arrays[0].tobytes()) != _FITTED_ON:
        raise EmbedderUnavailable(
            f"{model} is not the {ENCODER} that this release of memcomp was fitted on: "
            "delete it and run `memcomp download`, or upgrade memcomp"
        )
    encode = hugging_face_encoder(definition.read_text(encoding="utf-8"), plain=True)
    return Vocabulary(encode, arrays[0], np.float32(arrays[1]), np.float32(arrays[2]))


@lru_cache(maxsize=1 << 16)
def pieces_of(word: str) -> tuple[int, ...]:
    plain = word[:_MOST_LETTERS].replace("’", "'")
    return tuple(vocabulary().encode(plain)[:_MOST_PIECES]) or (UNKNOWN,)
