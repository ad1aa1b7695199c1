"""How likely a piece of text is to be on any of some topics, built in or not."""

import math
import re
from collections.abc import Collection
from functools import lru_cache

import numpy as np

from memcomp.frontend.exclude.classifier import chances, model, vector_of
from memcomp.frontend.exclude.foreign_words import is_listed, without_trades
from memcomp.frontend.exclude.words import hints_at, is_no_ones_health
from memcomp.frontend.forget.naming import topic_of
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.redact.texts import REDACTED
from memcomp.language.cues import has_cjk
from memcomp.language.detect import detect_language
from memcomp.llm.embeddings import Vectors
from memcomp.policy import BUILT_IN_TOPICS, Topic

ON_TOPIC = 0.5
# These are values, which are cut out by their form and leave the subject of a chat alone.
DETAILS = ("date_of_birth", "contact_details")

# Cosines of MiniLM, less what all everyday statements share. A name alone is a rougher guide.
_NEAR_DESCRIBED, _NEAR_NAMED, _STEEPNESS = 0.3, 0.42, 14
_LONGEST_PIECE = 400
_IDENTIFIER = re.compile(r"\b(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z\d]{6,}\b|\b[a-z_]+_\d{3,}\b")
_GIVES_A_DETAIL = re.compile(r"(?i)\b(?:my|i|our|we|me|your|her|his|born|birthday|bday|dot)\b")


class Screen:
    def __init__(self, topics: Collection[Topic]) -> None:
        self.topics = frozenset(topics)
        self.built_in = sorted(each.name for each in topics if each.name in BUILT_IN_TOPICS)
        self._own = [_own_topic(each) for each in topics if each.name not in BUILT_IN_TOPICS]

    def chance(self, text: str, *, details: bool = True) -> float:
        """From 0 to 1. Of text that is not English, only words tell."""
        if len(text) > _LONGEST_PIECE:  # the encoder reads only so far, and blurs what it reads
            return max(self.chance(each, details=details) for each in _pieces(text))
        text = _IDENTIFIER.sub("12", text)  # to the encoder, a rare token looks like a drug
        if not content_stems(text) and not self.is_hinted(text):
            return 0.0
        names = [
            name
            for name in self.built_in
            if name not in DETAILS or (details and _may_give_a_detail(text))
        ]
        if "health" in names and is_no_ones_health(text):
            names.remove("health")
        is_english = detect_language(text) == "en"
        if (not is_english or _may_be_foreign(text)) and any(is_listed(n, text) for n in names):
            return 1.0
        if REDACTED in text and any(hints_at(name, text) for name in names if name in DETAILS):
            return 1.0
        if any(each.is_named_in(text) for each in self._own):
            return 1.0
        if has_cjk(text) and not is_english:
            return max((each.shared_share(text) for each in self._own), default=0.0)
        # Terse English may pass for another language, and many words of these topics are shared.
        plain = without_trades(text)
        read = [n for n in names if (is_english and n not in DETAILS) or hints_at(n, plain)]
        found = [chances(text)[name] for name in read] + [each.chance(text) for each in self._own]
        return max(found, default=0.0)

    def is_on(self, text: str) -> bool:
        return self.chance(text) >= ON_TOPIC

    def is_hinted(self, text: str) -> bool:
        """A cheap test, for the great mass of text that is seldom about a person."""
        if len(text) > _LONGEST_PIECE:
            return any(map(self.is_hinted, _pieces(text)))
        return (
            any(hints_at(name, text) for name in self.built_in)
            or any(each.is_hinted(text) for each in self._own)
            or (detect_language(text) != "en" and any(is_listed(n, text) for n in self.built_in))
        )


class _OwnTopic:
    """A team's, known by its description and examples, or a user's, known by its name."""

    def __init__(self, topic: Topic) -> None:
        name = topic.name.replace("_", " ")
        self._words = topic_of(name)
        self._texts = [f"{name}: {topic.description}" if topic.description else name]
        self._texts += topic.examples
        self._stems = content_stems(" ".join(self._texts))
        self._near = _NEAR_DESCRIBED if topic.description or topic.examples else _NEAR_NAMED

    def is_named_in(self, text: str) -> bool:
        return self._words is not None and self._words.covers(text)

    def is_hinted(self, text: str) -> bool:
        return self.is_named_in(text) or not self._stems.isdisjoint(content_stems(text))

    def shared_share(self, text: str) -> float:
        """Of the words of the example that has most in common with `text`."""
        said, examples = content_stems(text), map(content_stems, self._texts)
        return max(len(said & each) / max(2, len(each)) for each in examples)

    def chance(self, text: str) -> float:
        anchors, vector = np.array([centred(each) for each in self._texts]), centred(text)
        middle = anchors.mean(axis=0)
        closeness = (max(anchors @ vector) + middle @ vector / np.linalg.norm(middle)) / 2
        return 1 / (1 + math.exp(_STEEPNESS * (self._near - closeness)))


_own_topic = lru_cache(maxsize=256)(_OwnTopic)


def centred(text: str) -> Vectors:
    vector = vector_of(text) - model()["everyday"]
    return np.asarray(vector / np.linalg.norm(vector), np.float32)


def _pieces(text: str) -> list[str]:
    return [text[at : at + _LONGEST_PIECE] for at in range(0, len(text), _LONGEST_PIECE * 3 // 4)]


def _may_give_a_detail(text: str) -> bool:
    """One that is blanked already takes its clause along only if little else is in it."""
    if REDACTED in text:
        return len(content_stems(text) - content_stems("email phone number address date")) < 2
    return not text.isascii() or bool(_GIVES_A_DETAIL.search(text)) or detect_language(text) != "en"


def _may_be_foreign(text: str) -> bool:
    """A few words with no common one among them count as English."""
    return has_cjk(text) or (len(text.split()) < 4 and not text.isascii())
