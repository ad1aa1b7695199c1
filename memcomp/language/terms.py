"""A note's content words in any language, as the passes and the selection compare them."""

import re
from functools import lru_cache

from msgspec import Struct

from memcomp.language import foreign
from memcomp.language.english import words as english
from memcomp.language.english.grammar import word_map
from memcomp.language.english.lexicon import may_be_name, rarity

_DATE_WEIGHT = 0.05  # a date is valued once, for dating the note, however it is written
_MARKED = english.CAPITALISED | english.QUOTED | english.IDENTIFIER | english.NAME
_DIGITS = re.compile(r"\d")
_LEMMAS = word_map(
    """has=have owns=have own=have likes=like enjoys=like enjoy=like loves=like
    lives=live live=live resides=live does= do= not= no= longer= anymore= now= still= any= a= an=
    the= my= ,= := ;= -= (= )="""
)


class Wording(Struct, frozen=True, gc=False):
    weights: dict[str, float]  # term to how much it says, in order of appearance
    names: tuple[str, ...]  # the terms that are names, quotations or identifiers
    numbers: tuple[str, ...]
    words: english.Words  # empty unless the note is in English


@lru_cache(maxsize=1 << 14)  # several passes ask about the same notes
def wording(text: str, language: str) -> Wording:
    if language != "en":
        return _foreign_wording(text, language)
    words = english.split_words(text)
    weights: dict[str, float] = {}
    names, numbers = [], []
    for at, each in enumerate(words):
        if not each.term:
            continue
        weights[each.term] = each.weight
        if each.classes & english.NUMBER:
            numbers.append(each.term)
            if _is_part_of_date(words, at):
                weights[each.term] = _DATE_WEIGHT
        elif each.classes & _MARKED and is_name(each, opens=at == 0):
            names.append(each.term)
    return Wording(weights, tuple(names), tuple(numbers), words)


def _is_part_of_date(words: english.Words, at: int) -> bool:
    beside = words[max(0, at - 1) : at + 2]
    return any(
        each.classes & english.TIME and each.classes & english.CAPITALISED for each in beside
    )


def is_name(word: english.Word, opens: bool) -> bool:
    """A note's first word may owe its capital to the sentence, so it must be rare as well."""
    if word.classes & (english.QUOTED | english.IDENTIFIER | english.NAME):
        return True
    named = word.classes & english.CAPITALISED and not word.classes & english.TIME
    return bool(named and word.term and (not opens or may_be_name(word.key)))


def _foreign_wording(text: str, language: str) -> Wording:
    weights = {term: max(0.1, rarity(zipf)) for term, zipf in foreign.content_terms(text, language)}
    numbers = tuple(term for term in weights if _DIGITS.search(term))
    names = tuple(term for term in foreign.name_terms(text, language) if term in weights)
    return Wording(weights | dict.fromkeys(numbers, 1.0), names, numbers, [])


def skeleton(text: str, language: str, most: int | None = None) -> tuple[str, ...]:
    """What two notes share if they make the same claim, or one the other's denial.

    `most` keeps only so many parts. Order and prepositions count:
    "Ana called Bo" is not "Bo called Ana".
    """
    if language != "en":
        return ("".join(filter(str.isalnum, text.casefold())),)
    parts = []
    for each in wording(text, language).words:
        exact = each.classes & english.IDENTIFIER
        if part := each.text if exact else _LEMMAS.get(each.key, each.term or each.key):
            parts.append(part)
            if len(parts) == most:
                break
    return tuple(parts)
