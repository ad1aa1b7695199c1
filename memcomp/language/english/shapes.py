"""What a run of words is, judged without a parser: a clause, a question, or only talk."""

from itertools import pairwise

from memcomp.language.english import grammar, verbs, vocabulary
from memcomp.language.english.words import (
    AUXILIARY,
    CAPITALISED,
    CONTENT,
    DETERMINER,
    FUNCTION,
    LIGHT,
    PAST,
    PREPOSITION,
    PRESENT,
    TIME,
    Word,
    Words,
    classes_in,
    keys_of,
    word,
)

_SENTENCE_ADVERBS = grammar.word_set("maybe hopefully now sometimes usually yesterday today")
PERSONAL = grammar.word_set("i we he she they")
_IMPERSONAL = grammar.word_set("it you there that this")
_OBJECTS = grammar.word_set("me my us our")
_FINITE = AUXILIARY | PAST | PRESENT


def says_something(words: Words) -> bool:
    """Whether there is a word of substance. Past the first word, "Grace" is a name."""
    return bool(classes_in(words) & CONTENT) or any(
        each.classes & CAPITALISED and each.term for each in words[1:]
    )


def starts_clause(words: Words) -> bool:
    if len(words) < 2:
        return False
    first, second = words[0], words[1]
    if first.key in PERSONAL or (first.key in _SENTENCE_ADVERBS and second.key in PERSONAL):
        return True
    if first.key in ("last", "next", "this") and second.classes & TIME:
        return not PERSONAL.isdisjoint(keys_of(words[2:4]))
    if first.key in _IMPERSONAL:
        return bool(second.classes & _FINITE) or second.key in vocabulary.INTENSIFIERS
    if first.key in ("my", "our", "the", "his", "her", "their"):
        if keys_of(words[2:4]) == ["and", "i"]:
            return True
        if len(words) > 4 and not PERSONAL.isdisjoint(keys_of(words[2:4])):
            return bool(classes_in(words[5:]) & AUXILIARY)  # "the look I am after" is no clause
        return bool(classes_in(words[2:5]) & AUXILIARY) or (
            first.key == "my" and len(words) > 3 and _is_verb(words[2], second)
        )
    if second.key == "and" and len(words) > 3 and words[2].key == "i":
        return bool(first.classes & CAPITALISED)
    return bool(first.classes & CAPITALISED and second.classes & AUXILIARY)


def is_question(words: Words) -> bool:
    """Whether the word order asks, as in chats that leave out the question mark."""
    if len(words) < 2:
        return False
    first, second = words[0], words[1]
    if first.key not in grammar.QUESTION_WORDS:
        if second.key == "your":
            return first.key in ("is", "are", "was", "were", "did", "does", "has")
        return bool(first.classes & AUXILIARY) and second.key in ("you", "i", "we", "there")
    if second.classes & AUXILIARY:
        return first.key not in ("which", "who")  # likelier a relative clause
    return second.key in ("about", "kind", "long", "many") or any(
        one.classes & AUXILIARY and other.key == "you" for one, other in pairwise(words[1:6])
    )


def has_verb(words: Words) -> bool:
    if classes_in(words) & AUXILIARY:
        return True
    previous = word(",")
    for current in words:
        if previous.key in PERSONAL or current.key == "been" or _is_verb(current, previous):
            return True
        if current.key in _OBJECTS and previous.term and previous.key.endswith("s"):
            return True  # a rare verb is known by what follows it: "brightens my days"
        if previous.key.endswith("'s") and current.classes & (FUNCTION | LIGHT | PAST):
            return True  # "Work's been busy": no noun follows for a possessive to own
        previous = current
    return False


def _is_verb(current: Word, previous: Word) -> bool:
    if not current.classes & PAST and current.key not in verbs.PRESENT_FORMS:
        return False
    if previous.classes & (DETERMINER | PREPOSITION) and previous.key not in ("that", "this"):
        return False
    return not current.classes & CAPITALISED or previous.key == ","
