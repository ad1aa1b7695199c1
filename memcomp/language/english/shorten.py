"""A note's shorter rendering: the same words, without a closing phrase that says little."""

from memcomp.language.english import grammar
from memcomp.language.english.clauses import has_verb
from memcomp.language.english.words import (
    AUXILIARY,
    FUNCTION,
    GERUND,
    LIGHT,
    NEGATION,
    NUMBER,
    PAST,
    PREPOSITION,
    PRESENT,
    TIME,
    Words,
)

_JOINTS = grammar.word_set(", : ( and that that's who which where when while so because")
# A phrase that holds one of these limits what came before it.
_LIMITS = grammar.HEDGES | grammar.word_set("but except instead until only or than unless")
_WORD_COST = 0.3


def shorten(words: Words, own: bool) -> Words | None:
    if len(words) < 5 or any(each.classes & NEGATION for each in words):
        return None  # less of a denial denies more
    best, best_gain, tail_gain = 0, 0.3, 0.0
    for at in range(len(words) - 1, 1, -1):
        current = words[at]
        if current.key in _LIMITS or current.classes & (NUMBER | TIME):
            break
        tail_gain += _WORD_COST - current.weight
        is_joint = current.key in _JOINTS or (current.classes & PREPOSITION and current.key != "of")
        if is_joint and tail_gain > best_gain and _stands_alone(words[:at], own):
            best, best_gain = at, tail_gain
    return words[:best] if best else None


def _stands_alone(head: Words, own: bool) -> bool:
    last, before = head[-1], head[-2]
    if last.classes & (FUNCTION | LIGHT | PAST | AUXILIARY) or not last.term:
        return False
    if last.classes & (PRESENT | GERUND) and before.classes & FUNCTION and before.key != "of":
        return False
    if head[0].key in grammar.SUBORDINATORS or before.key in grammar.COPULAS:
        return False
    if sum(each.key == "(" for each in head) != sum(each.key == ")" for each in head):
        return False
    if any(each.key in ("between", "both", "either", "so", "too") for each in head):
        return False
    return own or has_verb(head[:-1])
