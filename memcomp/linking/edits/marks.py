"""What is kept of a note that was erased or replaced: hashes by which to know it if it returns."""

from datetime import date
from functools import lru_cache

from msgspec import Struct

from memcomp.frontend.embedded.mentions import denies
from memcomp.frontend.forget.stems import content_stems
from memcomp.ir.units import Unit
from memcomp.language.english.verbs import is_past
from memcomp.language.english.words import PREPOSITION
from memcomp.language.terms import wording
from memcomp.linking.transcript import short_hash

_HINT_DIGITS = 3  # enough to compare the notes of one turn, too few to guess a word from
_SUBJECTS = ("i", "user", "customer")


class Place(Struct, frozen=True, array_like=True):
    conversation: str  # its salt
    turn: str  # see `transcript.places`


class Ended(Struct, frozen=True, omit_defaults=True):
    """A note that the marked one had ended, and that must not pass for current without it."""

    id: str
    place: Place
    hints: tuple[str, ...]
    tag: str
    closed: date | None = None


class NoteMarks(Struct, frozen=True, omit_defaults=True):
    ids: tuple[str, ...]  # of the note, and of all that was folded into it
    places: tuple[Place, ...] = ()  # the turns that said it
    claims: tuple[str, ...] = ()  # digests of its gists
    hints: tuple[str, ...] = ()  # of its words
    words: tuple[str, ...] = ()  # digests of those that no other note of its turns has
    keys: tuple[str, ...] = ()  # digests of the telling ones
    giveaways: tuple[str, ...] = ()  # of those that tell it wherever they stand
    kept: tuple[str, ...] = ()  # digests of the notes that stay, though they are beside or like it
    kept_hints: tuple[tuple[str, ...], ...] = ()
    ended: tuple[Ended, ...] = ()
    taken: tuple[str, ...] = ()  # ids of its echoes, and of the notes that leaned on it

    @property
    def gone(self) -> tuple[str, ...]:
        return (*self.ids, *self.taken)

    def digest(self, text: str) -> str:
        return _digest(self.ids[0], text)

    def words_of(self, text: str) -> frozenset[str]:
        return _words(self.ids[0], text)

    def hints_of(self, text: str) -> frozenset[str]:
        return frozenset(word[:_HINT_DIGITS] for word in self.words_of(text))

    def text_digest(self, unit: Unit) -> str:
        return self.digest(f"{unit.kind} {unit.text}")[:5]

    def claim_of(self, unit: Unit, language: str) -> str:
        """The same words on another day tell of another event."""
        day = unit.said if unit.kind == "event" or unit.modality == "planned" else None
        return self.digest(ascii((unit.speaker.partition(":")[0], gist(unit, language), day)))

    def is_named_in(self, text: str) -> bool:
        return not self.words_of(text).isdisjoint(self.keys)

    def is_given_away_in(self, text: str) -> bool:
        return not self.words_of(text).isdisjoint(self.giveaways)


def gist(unit: Unit, language: str) -> tuple[object, ...]:
    """What "I live in Porto", "User lives in Porto" and "lives in Porto" have in common."""
    said = wording(unit.text, unit.language or language)
    words = [each for each in said.words if each.key not in _SUBJECTS]
    telling = (each for each in words if each.term or each.classes & PREPOSITION)
    parts = [(each.term or each.key).removesuffix("e") for each in telling]
    is_over = any(is_past(each.key) for each in words[:1])
    return tuple(parts or said.weights), is_over, unit.negated or denies(unit.text), unit.modality


@lru_cache(maxsize=1 << 10)
def _words(salt: str, text: str) -> frozenset[str]:
    return frozenset(_digest(salt, stem) for stem in content_stems(text))


@lru_cache(maxsize=1 << 16)
def _digest(salt: str, text: str) -> str:
    return short_hash(f"{salt}\0{text}", 8)
