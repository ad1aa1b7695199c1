"""Whether a sentence or a note is about what a request names."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Protocol

from memcomp.frontend.forget.categories import CATEGORIES, Category
from memcomp.frontend.forget.stems import HAN_WORD, WORD, content_stems
from memcomp.frontend.forget.subjects import is_someone_elses
from memcomp.frontend.forget.values import keys_in, keys_of
from memcomp.language.cues import fold

_SAYS_WHAT_IS_NEW = re.compile(r"\b(?:new|now|current|currently|these days)\b")


@dataclass(frozen=True)
class Topic:
    """What a request names. Until it is `sealed` it holds the user's words, and must not be stored.

    These are the `marks`:

    - `category:KEY`: it is a whole category
    - `owner:KEY` and `owned`: it is another's, who is the category `KEY` or has `KEY` as a stem
    - `own`: it is the speaker's, and not anyone's
    - `old`: it is a former value, so that the new one stays
    - `word:STEM`: this word is enough alone
    - `value:KEY` and `valued`: this is its value, wherever it is repeated
    - `alias:KEY`: this is the owner's name
    - `rest`: it is everything but the categories `spared:KEY` and what has one of the `stems`
    """

    stems: frozenset[str]
    marks: frozenset[str] = frozenset()
    head: frozenset[str] = frozenset()  # "divorce" in "my sister's divorce", or else its names
    salt: str | None = None
    phrase: str = field(default="", compare=False)  # as the request put it
    exceptions: tuple["Topic", ...] = field(default=(), compare=False)

    def sealed(self, salt: str) -> "Topic":
        """The same topic with its words hashed."""
        stems, marks = ({_hashed(salt, key) for key in keys} for keys in (self.stems, self.marks))
        return Topic(frozenset(stems), frozenset(marks), salt=salt)

    def covers(self, text: str) -> bool:
        if self.is_the_rest:
            return not self._spares(text)
        if self._has("valued") and self._holds("value", keys_in(text)):
            return True
        return self._states(text)

    def touches(self, text: str) -> bool:
        return not self.head.isdisjoint(content_stems(text))

    def is_mentioned_in(self, text: str) -> bool:
        return self.covers(text) or not self.stems.isdisjoint(content_stems(text))

    def may_be_stated_in(self, text: str) -> bool:
        """False if it is a former value, and `text` gives the new one."""
        return not (self._has("old") and _SAYS_WHAT_IS_NEW.search(fold(text)))

    def with_values(self, texts: Iterable[str]) -> "Topic":
        """This topic, knowing the values and names that `texts` give it."""
        texts, topic = list(texts), self
        if owner := self._category("owner"):
            names = (name for text in texts for _, name in owner.values_in(text))
            topic = topic._marked(f"alias:{key}" for name in names for key in keys_of(name))
        values = {
            f"value:{key}"
            for text in texts
            for value in topic._values_in(text)
            for key in keys_of(value)
        }
        return topic._marked({*values, "valued"}) if values else topic

    def with_value(self, words: str) -> "Topic":
        """This topic, knowing a value that is given bare, if `words` are one."""
        found = self.category.values_in(words) if self.category else ()
        values = {f"value:{key}" for at, value in found if not at for key in keys_of(value)}
        return self._marked({*values, "valued"}) if values else self

    @cached_property
    def category(self) -> Category | None:
        return self._category("category")

    @property
    def is_own(self) -> bool:
        return self._has("own") or bool(self.category and not self.category.is_personal)

    @property
    def is_anothers(self) -> bool:
        return self._has("owned")

    @cached_property
    def is_the_rest(self) -> bool:
        return self._has("rest")

    def _spares(self, text: str) -> bool:
        kept = (each for each in CATEGORIES if self._has(f"spared:{each.key}"))
        return any(self._key(stem) in self.stems for stem in content_stems(text)) or any(
            True for category in kept for _ in category.places_in(text, fold(text))
        )

    def _states(self, text: str) -> bool:
        if self.category:
            places = self.category.places_in(text, fold(text))
            return any(self._is_owners(text, at) for at in places)
        stems = content_stems(text)
        shared = {stem for stem in stems if self._key(stem) in self.stems}
        if not shared:
            return False
        if self._has("owned"):
            return self._names_owner(text) and self._is_enough(shared)
        if not self._is_enough(shared) and not self._holds("word", shared):
            return False
        words = (each for each in WORD.finditer(text) if shared & content_stems(each.group()))
        return any(self._is_owners(text, word.start()) for word in words)

    def _is_enough(self, shared: set[str]) -> bool:
        # Pairs of Han characters may lie across two words.
        share = 0.5 if HAN_WORD.match(min(shared)) else 0.6
        return len(shared) >= max(min(2, len(self.stems)), len(self.stems) * share)

    def _is_owners(self, text: str, at: int) -> bool:
        if not self.may_be_stated_in(text):
            return False
        if self._has("owned"):
            return self._names_owner(text[: at + 1]) or (
                self._names_owner(text) and not re.match(r"(?i)i\b|[a-z]+s (?:at|in|for)\b", text)
            )
        return not self._has("own") or not is_someone_elses(text, at)

    def _names_owner(self, text: str) -> bool:
        owner = self._category("owner")
        if owner and any(True for _ in owner.places_in(text, fold(text))):
            return True
        return self._holds("owner", content_stems(text)) or self._holds("alias", keys_in(text))

    def _values_in(self, text: str) -> Iterator[str]:
        found = list(self.category.values_in(text)) if self.category else []
        if found and self._states(text):
            yield from (value for at, value in found if self._is_owners(text, at))

    def _category(self, role: str) -> Category | None:
        return next((each for each in CATEGORIES if self._has(f"{role}:{each.key}")), None)

    def _marked(self, marks: Iterable[str]) -> "Topic":
        return replace(self, marks=self.marks | set(map(self._key, marks)))

    def _holds(self, kind: str, keys: Iterable[str]) -> bool:
        return any(self._has(f"{kind}:{key}") for key in keys)

    def _has(self, mark: str) -> bool:
        return self._key(mark) in self.marks

    def _key(self, word: str) -> str:
        return word if self.salt is None else _hashed(self.salt, word)


class _HasTopic(Protocol):
    @property
    def topic(self) -> Topic | None: ...


def matching_notes(request: _HasTopic, texts: Sequence[str]) -> list[int]:
    """The indexes of the texts that a request about a topic erases; none for other requests."""
    return matching(request.topic.with_values(texts), texts) if request.topic else []


def matching(topic: Topic, texts: Sequence[str]) -> list[int]:
    """The texts that cover the topic or, if there is none, those with its main word."""
    covering = [index for index, text in enumerate(texts) if topic.covers(text)]
    if covering or topic.category:
        return covering
    return [index for index, text in enumerate(texts) if topic.touches(text)]


@lru_cache(maxsize=1 << 16)
def _hashed(salt: str, word: str) -> str:
    return hashlib.sha256(f"{salt}\0{word}".encode()).hexdigest()[:12]
