"""The names and numbers of a note, apart from the wording around them."""

from itertools import groupby
from typing import Literal

from memcomp.language.english.lexicon import sense_of
from memcomp.language.english.words import NUMBER, TIME, Word, split_words
from memcomp.language.terms import is_name

Kind = Literal["name", "number"]


def kinds_in(text: str) -> set[Kind]:
    return {kind for at, each in enumerate(split_words(text)) if (kind := _kind(each, not at))}


def with_placeholders(text: str) -> str:
    """ "flies out of X", of "flies out of Boston Logan"."""
    words = (
        None if _kind(each, not at) else each.text for at, each in enumerate(split_words(text))
    )
    return " ".join(word or "X" for word, _ in groupby(words))


def _kind(word: Word, opens: bool) -> Kind | None:
    """A word that no list knows is mostly a name in lower case: "pytest"."""
    if word.classes & NUMBER:
        return "number"
    if not word.term or word.classes & TIME or word.key == "id":
        return None
    return "name" if is_name(word, opens) or sense_of(word.key) == "unknown" else None
