"""A clause to a note: "I've just moved to Lisbon" becomes "moved to Lisbon".

Only words that carry no claim are removed. Negations, hedges, numbers and names always stay.
"""

from typing import NamedTuple

from memcomp.language.english import grammar, vocabulary
from memcomp.language.english.predicates import as_predicate
from memcomp.language.english.shapes import has_verb, starts_clause
from memcomp.language.english.trim import lowered, trim
from memcomp.language.english.words import (
    AUXILIARY,
    CAPITALISED,
    FUNCTION,
    GERUND,
    NEGATION,
    NUMBER,
    PAST,
    TIME,
    Words,
    classes_in,
    join_words,
    keys_of,
    word,
)

_OPENS_CLAUSE = grammar.SUBORDINATORS | grammar.word_set("that which who where i , : -")
_QUALIFIERS = (
    grammar.HEDGES
    | grammar.SUBORDINATORS
    | grammar.FREQUENCY_ADVERBS
    | grammar.word_set("ideally someday eventually past future back then theory earlier later")
)
_OPENING_VERBS = grammar.word_set("love hate want need have")


class Condensed(NamedTuple):
    words: Words
    own: bool  # whether the speaker is the subject
    elided: bool = False  # no subject was said, and the speaker is assumed


def condense(words: Words) -> Condensed:
    words = _without_preamble(words)
    at = _subject_position(words)
    if at is None:
        if not _has_elided_subject(words):
            return Condensed(trim(words), False)
        auxiliary = [word("have")] if words[0].key == "been" else []
        return Condensed(
            trim(as_predicate([*auxiliary, word(words[0].key), *words[1:]])), True, elided=True
        )
    lead, predicate = words[:at], as_predicate(words[at + 1 :])
    time = lead[:-1] if lead and lead[-1].key == "," else lead
    is_time = time and time[-1].classes & TIME and not has_verb(time)
    if is_time and _OPENS_CLAUSE.isdisjoint(keys_of(predicate)):
        return Condensed(trim(predicate) + trim(time), True)
    return Condensed(trim(lowered(lead) + predicate), True)


def in_first_person(words: Words, elided: bool) -> Words:
    """The speaker's own sentence, only trimmed."""
    words = _without_preamble(words)
    return trim([word(words[0].key), *words[1:]] if elided else words)


def condensed_text(words: Words) -> str:
    return join_words(condense(words).words)


def _without_preamble(words: Words) -> Words:
    """Drop an opening such as "On the bright side," or "I'm thrilled that"."""
    if len(words) > 4 and words[1].key == "mean" and words[0].key == "i":
        explains = words[2].key not in ("to", "what") and classes_in(words[3:7]) & AUXILIARY
        words = words[2:] if explains else words
    for at, current in enumerate(words[:7]):
        if current.key in ("that", ",", ":") and at and starts_clause(words[at + 1 : at + 6]):
            lead = words[:at]
            if current.key == "that":
                reacts = lead[-1].key in vocabulary.FEELINGS and lead[0].key in ("i", lead[-1].key)
                return words[at + 1 :] if reacts and len(lead) < 5 else words
            return words if has_verb(lead) else words[at + 1 :]
        if current.weight > 0.3 or current.classes & (NEGATION | TIME | NUMBER):
            break
        if current.key in _QUALIFIERS or (at and current.classes & CAPITALISED):
            break
    return words


def _subject_position(words: Words) -> int | None:
    """Where "I" stands, if it is the main subject and only an adverbial comes before it."""
    for at, current in enumerate(words[:16]):
        if current.key != "i" or at + 1 == len(words) or words[at + 1].key in ("is", "="):
            continue
        if at == 0:
            return 0
        first, last = words[0], words[at - 1]
        if first.key in grammar.SUBORDINATORS and last.key == ",":
            return at
        if has_verb(words[:at]):
            continue
        timed = last.classes & TIME and (first.key != "the" or last.key == "ago" or at == 3)
        adverb = at == 1 and first.key in _QUALIFIERS and first.key not in grammar.SUBORDINATORS
        if last.key == "," or timed or adverb:
            return at
    return None


def _is_heading(words: Words) -> bool:
    keys = keys_of(words[:5])
    if ":" not in keys[2:] or not words[0].classes & CAPITALISED:
        return False
    return all(each.classes & CAPITALISED for each in words[1 : keys.index(":")])


def _has_elided_subject(words: Words) -> bool:
    """As in "Went hiking" and "Been reading a lot"."""
    if len(words) < 2:
        return False
    first, second = words[0], words[1]
    if _is_heading(words) or (first.text.isupper() and not second.text.isupper()):
        return False  # "Dedicated Space: ...", "LED lamps"
    if first.key in ("been", "am"):
        return True
    if first.key in ("can", "have", "did") and second.key == "not":
        return True
    if first.key == "would":
        return second.key in ("love", "like")
    if first.classes & PAST or first.key == "had":
        return bool(second.classes & FUNCTION) or not has_verb(words[1:4])
    if first.classes & GERUND:
        return first.key not in vocabulary.PRAISE and not has_verb(words[1:])
    return first.key in _OPENING_VERBS and second.key != "you" and not second.classes & AUXILIARY
