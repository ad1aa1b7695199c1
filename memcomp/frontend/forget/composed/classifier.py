"""How likely a short English message is to ask for each kind of erasure.

A linear model of its MiniLM vector, its runs of words and its parts. jobs/forget_requests fits it.
"""

import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from memcomp.frontend.forget.composed import objects
from memcomp.frontend.forget.composed.acts import act_in
from memcomp.frontend.forget.composed.clauses import Clause
from memcomp.frontend.forget.meaning import unit_vectors
from memcomp.llm.embeddings import Vectors

WEIGHTS = Path(__file__).with_name("weights.npz")
_BUCKETS = 1 << 14
_VECTOR_WEIGHT, _WORD_WEIGHT, _PART_WEIGHT = 3.0, 0.3, 0.8


class Odds(NamedTuple):
    none: float
    last: float
    topic: float
    all: float


def odds_of(clauses: Sequence[Clause]) -> Odds:
    model = _model()
    scores = model["weights"] @ features(clauses, known_words()) + model["bias"]
    shares = np.exp(scores - scores.max())
    return Odds(*map(float, shares / shares.sum()))


@cache
def known_words() -> frozenset[str]:
    return frozenset(_model()["known"].tolist())


@cache
def request_words() -> frozenset[str]:
    """Those in which requests are put, as against what they are about."""
    return frozenset(_model()["asking"].tolist())


def features(clauses: Sequence[Clause], known: Collection[str]) -> Vectors:
    counts = np.zeros(_BUCKETS, np.float32)
    for weight, names in ((_WORD_WEIGHT, _runs(clauses, known)), (_PART_WEIGHT, _parts(clauses))):
        counts[[zlib.crc32(name.encode()) % _BUCKETS for name in names]] = weight
    text = " ".join(clause.written + clause.stop for clause in clauses)
    return np.concatenate([_VECTOR_WEIGHT * unit_vectors([text])[0], counts])


def words_of(folded: str) -> list[str]:
    return re.findall(r"[\w']+", folded)


def _runs(clauses: Sequence[Clause], known: Collection[str]) -> Iterator[str]:
    """Of up to three words, where `*` stands for any that the model has not met."""
    for clause in clauses:
        masked = " ".join(word if word in known else "*" for word in words_of(clause.folded))
        words = [
            "^",
            *re.sub(r"\*(?: \*)+", "*", masked).split(),
            "?" if "?" in clause.stop else "$",
        ]
        for length in (1, 2, 3):
            yield from (" ".join(words[at : at + length]) for at in range(len(words) - length + 1))


def _parts(clauses: Sequence[Clause]) -> Iterator[str]:
    """Each part that the message has, and each pair of them, in it and in one clause."""
    found = set()
    for clause in clauses:
        if act := act_in(clause.folded, clause.written):
            words = act.object.lower()
            has_topic = any(objects.topic_phrases(act.object))
            found |= {"act", f"{act.kind} {act.is_refusal}", f"object {has_topic}"}
            found |= {"all"} if objects.is_all(words) else set()
            found |= {"me"} if objects.is_the_speaker(words) else set()
        signs = {name for name, sign in objects.SIGNS.items() if sign.search(clause.folded)}
        found |= signs
        yield from (f"<{one}+{other}>" for one, other in combinations(sorted(signs), 2))
    yield from (f"<{name}>" for name in found)
    yield from (f"<{one}&{other}>" for one, other in combinations(sorted(found), 2))


@cache
def _model() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS) as file:
        model = dict(file)
    return model | {"weights": model["weights"].astype(np.float32)}
