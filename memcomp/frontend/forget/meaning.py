"""Finds what a request is about when no word of it was said: "my childhood", of foster care."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import compress

import numpy as np

from memcomp.frontend.forget.kinds import EXAMPLES
from memcomp.frontend.forget.subjects import is_someone_elses
from memcomp.frontend.forget.topics import Topic
from memcomp.llm.embeddings import OnnxEmbedder, Vectors

# Cosines of MiniLM. The topic may be from another chat, so the nearest sentence must stand out.
_NEAR, _LEAD, _SURE = 0.32, 0.07, 0.5
_OF_A_KIND, _KIND_LEAD = 0.4, 0.08
_LATEST = 200
# These are known by their form. By meaning, a phone number is close to an address.
_EXACT = ("address", "phone", "email", "contact", "name", "age", "birthday")
_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|my|me|we|our)\b", re.IGNORECASE)


def meant_by(topic: Topic, sentences: Sequence[str]) -> list[int]:
    """The indexes of the speaker's statements that are plainly the nearest to `topic`."""
    statements = _statements(topic, sentences)
    if not statements or not topic.phrase or (topic.category and topic.category.key in _EXACT):
        return []
    scores = closeness(topic.phrase, [sentences[at] for at in statements])
    best, second = sorted([*scores, 0.0], reverse=True)[:2]
    least = min(best, _SURE) if best >= _NEAR and best - second >= _LEAD else _SURE
    return [at for at, score in zip(statements, scores, strict=True) if score >= least]


def of_its_kind(topic: Topic, sentences: Sequence[str]) -> list[int]:
    """Of a broad topic, such as work: the statements that are plainly of that kind."""
    kind = topic.category.key if topic.category else ""
    statements = _statements(topic, sentences) if kind in EXAMPLES else []
    if not statements:
        return []
    vectors = unit_vectors([sentences[at] for at in statements])
    scores = {
        name: np.sort(vectors @ examples.T)[:, -2:].mean(axis=1)
        for name, examples in _example_vectors().items()
    }
    own = scores.pop(kind)
    is_plain = (own >= _OF_A_KIND) & (own - np.max(list(scores.values()), axis=0) >= _KIND_LEAD)
    return list(compress(statements, is_plain))


def closeness(phrase: str, sentences: Sequence[str]) -> list[float]:
    bare = re.sub(r"(?i)^(?:my|our|the) ", "", phrase)  # "my" is close to all that one says
    vectors = unit_vectors([bare, *sentences])
    return [float(score) for score in vectors[1:] @ vectors[0]]


def _statements(topic: Topic, sentences: Sequence[str]) -> list[int]:
    return [
        at
        for at, text in enumerate(sentences)
        if _FIRST_PERSON.search(text)
        and not text.endswith("?")
        and topic.may_be_stated_in(text)
        and not topic.is_anothers
        and not (topic.is_own and is_someone_elses(text, len(text)))
    ][-_LATEST:]


@cache
def _example_vectors() -> dict[str, Vectors]:
    return {kind: unit_vectors(texts.split(".")[:-1]) for kind, texts in EXAMPLES.items()}


def unit_vectors(texts: Sequence[str]) -> Vectors:
    # One at a time: the quantized model's vector for a text depends on the rest of its batch.
    vectors = np.concatenate([OnnxEmbedder().embed([text]) for text in texts])
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)
