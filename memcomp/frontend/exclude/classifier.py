"""How likely an English clause is to be on each built-in topic.

A linear model of its MiniLM vector, its words and their hints. jobs/exclusion fits it.
"""

import re
import zlib
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from memcomp.frontend.exclude.words import signs_in
from memcomp.frontend.forget.meaning import unit_vectors
from memcomp.language.cues import fold
from memcomp.llm.embeddings import Vectors
from memcomp.policy import BUILT_IN_TOPICS

WEIGHTS = Path(__file__).with_name("weights.npz")
_BUCKETS = 1 << 13
_VECTOR_WEIGHT, _WORD_WEIGHT, _SIGN_WEIGHT = 4.0, 0.6, 1.4
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?|\d+|[$£€@%]")
_STEM_LETTERS, _USUAL_WORDS = 6, 7


@lru_cache(maxsize=1 << 12)
def chances(text: str) -> dict[str, float]:
    """By topic. One half is the line between keeping and removing."""
    scores = model()["weights"] @ features(text, vector_of(text)) + model()["bias"]
    return dict(zip(BUILT_IN_TOPICS, (1 / (1 + np.exp(-scores))).tolist(), strict=True))


@lru_cache(maxsize=1 << 12)
def vector_of(text: str) -> Vectors:
    return np.asarray(unit_vectors([text])[0])


def features(text: str, vector: Vectors) -> Vectors:
    words = ["0" if each.isdigit() else each[:_STEM_LETTERS] for each in _WORD.findall(fold(text))]
    runs = [*words, *map(" ".join, pairwise(["^", *words]))]
    counts = np.zeros(_BUCKETS, np.float32)
    # Otherwise a long sentence would add up many small chances into a large one.
    weight = _WORD_WEIGHT * min(1, (_USUAL_WORDS / max(1, len(words))) ** 0.5)
    counts[[zlib.crc32(run.encode()) % _BUCKETS for run in runs]] = weight
    signs = _SIGN_WEIGHT * np.array(signs_in(text), np.float32)
    return np.concatenate([_VECTOR_WEIGHT * vector, signs, counts])


@cache
def model() -> dict[str, Vectors]:
    with np.load(WEIGHTS) as file:
        return {name: array.astype(np.float32) for name, array in file.items()}
