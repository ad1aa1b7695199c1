"""How surely a later reader can place an English note from a chat between people."""

from memcomp.ir.units import Unit
from memcomp.language.english.grammar import DEMONSTRATIVES, PREPOSITIONS, SUBORDINATORS, word_set
from memcomp.language.english.words import keys_of
from memcomp.language.terms import Wording

_IN_A_STORY = 1.3  # it is printed after the note that explains it
_DOUBT = 0.6
_ABOUT_LISTENER = 0.5
_VAGUE_WORDS = word_set("something stuff thing things somewhere")
_LEADING_IN = PREPOSITIONS | SUBORDINATORS  # with no main clause after them
_TELLING_WEIGHT = 0.1
_RARE_WEIGHT = 0.7
_ENOUGH_TERMS = 3
_CONCISE_WORDS = 15


def clarity(unit: Unit, said: Wording) -> float:
    """A factor on the note's worth: 1 for a short statement about its speaker and some thing."""
    keys = keys_of(said.words)
    factor = min(1.0, _CONCISE_WORDS / len(keys)) ** 0.5
    factor *= _ABOUT_LISTENER if "addressed" in unit.tags else 1
    doubts = [
        not _VAGUE_WORDS.isdisjoint(keys),
        "showed" in keys[:2] and not said.names,  # a picture that the reader cannot see
        keys[0] == "showed" and not said.names and ":" not in keys and not unit.needs,
        "?" in unit.text and not said.names and not said.numbers,
        _is_thin(unit, said),
    ]
    if unit.needs:
        factor *= _IN_A_STORY
    else:
        doubts += [
            keys[0] in DEMONSTRATIVES,
            keys[0] in _LEADING_IN and not {",", "i"} & {*keys[2:]} and not unit.start,
            _is_adrift(unit),
        ]
    return float(factor * _DOUBT ** sum(doubts))


def _is_adrift(unit: Unit) -> bool:
    """A remark that is not about its speaker, or a detail of a story that was not found."""
    if "self" not in unit.tags:
        return "media" not in unit.tags
    return "detail" in unit.tags and ("own" not in unit.tags or "elided" in unit.tags)


def _is_thin(unit: Unit, said: Wording) -> bool:
    """As "read book" is, and "plays oboe" is not."""
    weights = [weight for weight in said.weights.values() if weight > _TELLING_WEIGHT]
    is_rare = max(weights, default=0) > _RARE_WEIGHT
    is_specific = is_rare or said.names or unit.predicate or unit.start
    return len(weights) < _ENOUGH_TERMS and not is_specific
