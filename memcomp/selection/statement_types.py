"""How much a kind of statement matters. 1 is a plain one that a person makes about themself."""

from memcomp.ir.units import Unit
from memcomp.language.english.grammar import DEMONSTRATIVES, word_set
from memcomp.language.english.words import THING, classes_in, keys_of
from memcomp.language.terms import Wording
from memcomp.selection.discourse import Discourse

LEAST_WEIGHT = 0.1  # of a word that counts at all

# What the trained network does not judge: who produced a note, and whether it can be placed in
# time, read by itself and trusted.
_BY_FORM = {
    "action": 3.0,
    "reply": 3.0,
    "recommendation": 2.0,
    "dated": 1.7,
    "third_party": 1.3,
    "result": 0.7,
    "superseded": 0.5,
    "call": 0.5,
    "media": 0.3,
    "fragment": 0.3,
    "pasted": 0.3,
    "anaphoric": 0.25,
    "dependent": 0.25,
    "request": 0.25,
    "aside": 0.25,
    "redacted": 0.2,
}
_BY_CONTENT = {"linked": 0.9, "order": 0.6, "verdict": 0.5, "generic": 0.4}
_LASTING = 1.3
_IMPERSONAL = 0.65
_EVENT = 1.4
_PROFILE = 2.5
_PROFILE_PREDICATES = frozenset({"name", "age", "lives_in", "works_at", "job"})
_ATTRIBUTE = 1.5
_BARE_RELATION = 0.5  # the note that it came from says more
_CHEER = 0.4  # "let's keep at it", with no name or date
_ASSISTANT = 0.6
_PASSING_INTENT = 0.5  # to an assistant, "I'll check that out" is mostly politeness
_PREFERENCE = 1.3  # what an assistant should act on next time
_PLAN = 1.2
_ANSWER = 1.5

# Clarity.
_ABSTRACT = 0.8  # it names no thing
_ADRIFT = 0.6  # a detail of a story that was not found
_VAGUE = 0.6
_VAGUE_WORDS = word_set("something stuff thing things somewhere")
_SHOWN = 0.6  # a picture that the reader cannot see
_ABOUT_LISTENER = 0.5
_CONCISE_WORDS = 12
_RAMBLING = 0.5


def type_factor(
    unit: Unit, said: Wording, episode: int, discourse: Discourse, learned_share: float
) -> float:
    """`learned_share` is how much of judging the content is left to the network."""
    if unit.salience is not None:
        stale = _BY_FORM["superseded"] if "superseded" in unit.tags else 1
        return (0.8 + 2 * unit.salience) * stale
    factor = float(_content_factor(unit, said, discourse) ** (1 - learned_share))
    for tag in unit.tags:
        factor *= _BY_FORM.get(tag, 1.0)
    if unit.text.startswith("let's ") and not (
        said.names or unit.start or discourse.with_assistant
    ):
        factor *= _CHEER
    if not discourse.with_assistant and said.words:
        factor *= _clarity(unit, said)
    factor *= _LASTING if unit.topics else 1
    if unit.kind == "relation":
        factor *= _BARE_RELATION
    elif unit.predicate in _PROFILE_PREDICATES:
        factor *= _PROFILE
    if unit.speaker not in discourse.people:
        # Where the user says little of themself, what they came for is the reply.
        crowding = 1 + 0.3 * discourse.personal_notes[episode]
        factor *= _ASSISTANT / (crowding * discourse.assistant_notes[episode] ** 0.3)
    elif discourse.with_assistant:
        factor *= 1 if unit.modality == "actual" else _PASSING_INTENT
        factor *= _PREFERENCE if "preference" in unit.tags else 1
    return factor


def _clarity(unit: Unit, said: Wording) -> float:
    """Between people, much is said that a later reader cannot place."""
    keys, factor = keys_of(said.words), 1.0
    if not classes_in(said.words) & THING and not (said.names or unit.topics or unit.needs):
        factor *= _ABSTRACT
    if "detail" in unit.tags and "own" not in unit.tags:
        factor *= _ADRIFT
    if not _VAGUE_WORDS.isdisjoint(keys) or (keys[0] in DEMONSTRATIVES and not unit.needs):
        factor *= _VAGUE
    if "showed" in keys[:2] and not said.names:
        factor *= _SHOWN
    if "addressed" in unit.tags:
        factor *= _ABOUT_LISTENER
    return factor * min(1, _CONCISE_WORDS / len(keys)) ** _RAMBLING


def _content_factor(unit: Unit, said: Wording, discourse: Discourse) -> float:
    tags = unit.tags
    factor = 1.0 if "own" in tags or "self" in tags else _IMPERSONAL
    for tag in tags:
        factor *= _BY_CONTENT.get(tag, 1.0)
    if unit.kind == "event":
        factor *= _EVENT
    describes = unit.predicate or "identity" in tags
    if describes and unit.kind != "relation" and unit.predicate not in _PROFILE_PREDICATES:
        factor *= _ATTRIBUTE
    if not discourse.with_assistant:
        factor *= _PLAN if unit.modality == "planned" else 1
        factor *= _ANSWER if "answer" in tags else 1
    terms = said.weights.values()
    talk = sum([weight < LEAST_WEIGHT for weight in terms])
    return factor * (1 - 0.5 * talk / len(terms)) if talk else factor
