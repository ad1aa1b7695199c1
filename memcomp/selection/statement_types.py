"""How much a kind of statement matters. 1 is a plain one that a person makes about themself."""

from memcomp.ir.tags import NOT_CURRENT
from memcomp.ir.units import Unit
from memcomp.language.terms import Wording
from memcomp.selection.clarity import clarity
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
_BY_CONTENT = {"order": 0.6, "verdict": 0.5, "generic": 0.4}
_LASTING = 1.3
_IMPERSONAL = 0.65
_EVENT = 1.4
_PROFILE = 2.5
_PROFILE_PREDICATES = frozenset({"name", "age", "lives_in", "works_at", "job"})
_ATTRIBUTE = 1.5
_BARE_RELATION = 0.5  # the note that it came from says more
_CHEER = 0.4  # "let's keep at it", with no name or date
_ASSISTANT = 0.6
_NAMED_ANSWER = 2.5  # a reply mostly opens with what was asked for
_PASSING_INTENT = 0.5  # to an assistant, "I'll check that out" is mostly politeness
_PREFERENCE = 1.3  # what an assistant should act on next time
_PLAN = 1.2
_ANSWER = 1.5


def type_factor(
    unit: Unit, said: Wording, episode: int, discourse: Discourse, learned_share: float
) -> float:
    """`learned_share` is how much of judging the content is left to the network."""
    if unit.field and NOT_CURRENT.isdisjoint(unit.tags):
        return _LASTING * _PROFILE  # a team has asked for it, in whatever form it was said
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
    if len(discourse.people) > 1 and said.words:
        factor *= clarity(unit, said)
    factor *= _LASTING if unit.topics else 1
    if unit.kind == "relation":
        factor *= _BARE_RELATION
    elif unit.predicate in _PROFILE_PREDICATES:
        factor *= _PROFILE
    if unit.speaker not in discourse.people:
        # Where the user says little of themself, what they came for is the reply.
        crowding = 1 + 0.3 * discourse.personal_notes[episode]
        factor *= _ASSISTANT / (crowding * discourse.assistant_notes[episode] ** 0.3)
        if "information" in unit.tags and discourse.names_an_answer(unit, said.names):
            factor *= _NAMED_ANSWER
    elif discourse.with_assistant:
        factor *= 1 if unit.modality == "actual" else _PASSING_INTENT
        factor *= _PREFERENCE if "preference" in unit.tags else 1
    return factor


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
