"""How surely a later reader can place an English note from a chat between people."""

from memcomp.ir.units import Unit
from memcomp.language.english.grammar import DEMONSTRATIVES, PREPOSITIONS, SUBORDINATORS, word_set
from memcomp.language.english.words import THING, classes_in, keys_of
from memcomp.language.terms import Wording

_DOUBT = 0.6  # the factor for each sign that a note will be unclear, or only chatter
_IN_A_STORY = 1.3  # it is printed after the note that explains it
_ABOUT_LISTENER = 0.5
_CONCISE_WORDS = 15
_VAGUE = word_set("something stuff thing things somewhere")
_PICTURES = word_set("pic picture photo")
_LEADING_IN = PREPOSITIONS | SUBORDINATORS
_TELLING_WEIGHT = 0.1
_RARE_WEIGHT = 0.7
_ENOUGH_TERMS = 3


def clarity(unit: Unit, said: Wording) -> float:
    """A factor on the note's worth: 1 for a short statement about its speaker and some thing."""
    keys = keys_of(said.words)
    doubts = [
        not _VAGUE.isdisjoint(keys),
        "showed" in keys[:2] and not said.names,  # a picture that the reader cannot see
        "?" in unit.text and not said.names and not said.numbers,
        _is_thin(unit, said),
        *([] if unit.needs else _doubts_alone(unit, said, keys)),
    ]
    factor = min(1.0, _CONCISE_WORDS / len(keys)) ** 0.5 * _DOUBT ** sum(doubts)
    factor *= _ABOUT_LISTENER if "addressed" in unit.tags else 1
    return float(factor * _IN_A_STORY if unit.needs else factor)


def _doubts_alone(unit: Unit, said: Wording, keys: list[str]) -> list[bool]:
    """The signs that count only where no other note is printed before it."""
    tags, is_nameless = unit.tags, not said.names
    is_of_story = "detail" in tags and ("own" not in tags or "elided" in tags)
    is_shown = keys[0] == "showed"
    return [
        "media" not in tags and ("self" not in tags or is_of_story),
        keys[0] in _LEADING_IN and not unit.start and {",", "i"}.isdisjoint(keys[2:]),
        keys[0] in DEMONSTRATIVES or (is_nameless and not DEMONSTRATIVES.isdisjoint(keys)),
        is_nameless and "verdict" in tags,
        is_nameless and not unit.slots and not classes_in(said.words) & THING,
        is_nameless and is_shown and ":" not in keys,
        not is_shown and "media" not in tags and not _PICTURES.isdisjoint(keys),
    ]


def _is_thin(unit: Unit, said: Wording) -> bool:
    """As "read book" is, and "plays oboe" is not."""
    weights = [weight for weight in said.weights.values() if weight > _TELLING_WEIGHT]
    is_rare = max(weights, default=0) > _RARE_WEIGHT
    is_specific = is_rare or said.names or unit.predicate or unit.start
    return len(weights) < _ENOUGH_TERMS and not is_specific
