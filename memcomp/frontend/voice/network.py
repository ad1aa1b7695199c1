"""Runs the two networks that jobs/voice/train_voice.py fits.

One reads the words of a passage. The other reads each span by its words, and again in the light
of the spans and turns around it.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memcomp.frontend.voice.passages import Passage
from memcomp.frontend.voice.vocabulary import vocabulary
from memcomp.llm.embeddings import open_session

SHIPPED = Path(__file__).parent

Floats = NDArray[np.float32]


class WordReading(NamedTuple):
    states: Floats
    openings: Floats  # the chance that a span begins with the word
    values: Floats


class SpanReading(NamedTuple):
    voices: Floats
    topics: Floats
    changes: Floats


class Networks:
    def __init__(self, folder: Path) -> None:
        self._words = open_session(folder / "words.onnx")
        self._spans = open_session(folder / "spans.onnx")
        # Stretches overlap, and a conversation that gains a part is heard again.
        self._read = lru_cache(maxsize=512)(self._read_afresh)

    def read_words(self, passages: Iterable[Passage]) -> WordReading:
        """One passage at a time: a quantized network's result depends on all of its batch."""
        return WordReading(*map(np.concatenate, zip(*map(self._read, passages), strict=True)))

    def _read_afresh(self, passage: Passage) -> WordReading:
        pieces, shapes, layout, firsts = passage.arrays()
        vectors = vocabulary().vectors(pieces)
        given = {"vectors": vectors, "shapes": shapes, "layout": layout, "firsts": firsts}
        return WordReading(*self._words.run(None, given))

    def read_spans(
        self, states: Floats, lengths: Sequence[int], layout: Floats, turns: Sequence[int]
    ) -> SpanReading:
        """`lengths` are in words. They, `layout` and `turns` have a row for each span."""
        starts = np.cumsum([0, *lengths[:-1]])
        means = np.add.reduceat(states, starts) / np.array(lengths, np.float32)[:, None]
        spans = np.hstack([means, np.maximum.reduceat(states, starts), layout])
        given = {"spans": spans, "turns": np.array(turns, np.int64)}
        return SpanReading(*self._spans.run(None, given))


@cache
def trained_networks() -> Networks:
    return Networks(SHIPPED)
