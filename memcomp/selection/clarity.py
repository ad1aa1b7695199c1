"""How surely a later reader can place an English note from a chat between people."""

from memcomp.ir.units import Unit
from memcomp.language.english.grammar import DEMONSTRATIVES, word_set
from memcomp.language.english.words import THING, classes_in, keys_of
from memcomp.language.terms import Wording

_IN_A_STORY = 1.3  # it is printed after the note that explains it
_DOUBT = 0.6
_ABSTRACT = 0.8
_ABOUT_LISTENER = 0.4
_VAGUE_WORDS = word_set("something stuff thing things somewhere")
_TELLING_WEIGHT = 0.1
_RARE_WEIGHT = 0.7
_ENOUGH_TERMS = 3
_CONCISE_WORDS = 12


def clarity(unit: Unit, said: Wording) -> float:
    """A factor on the note's worth: 1 for a short statement about its speaker and some thing."""
    keys = keys_of(said.words)
    factor = min(1.0, _CONCISE_WORDS / len(keys)) ** 0.5
    factor *= _ABOUT_LISTENER if "addressed" in unit.tags else 1
    doubts = [
        not _VAGUE_WORDS.isdisjoint(keys),
        "showed" in keys[:2] and not said.names,  # a picture that the reader cannot see
        "?" in unit.text,
    ]
    if unit.needs:
        factor *= _IN_A_STORY
    else:
        is_concrete = classes_in(said.words) & THING or said.names or unit.topics
        factor *= 1 if is_concrete else _ABSTRACT
        doubts += [
            keys[0] in DEMONSTRATIVES,
            "detail" in unit.tags and "own" not in unit.tags,  # of a story that was not found
            "self" not in unit.tags and "media" not in unit.tags,
            _is_thin(unit, said),
        ]
    return float(factor * _DOUBT ** sum(doubts))


def _is_thin(unit: Unit, said: Wording) -> bool:
    """As "read book" is, and "plays oboe" is not."""
    weights = [weight for weight in said.weights.values() if weight > _TELLING_WEIGHT]
    is_specific = said.names or unit.predicate or max(weights, default=0) > _RARE_WEIGHT
    return len(weights) < _ENOUGH_TERMS and not is_specific
