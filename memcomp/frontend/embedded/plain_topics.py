"""The topic of a note that the network has not heard, from what the grammar found in it."""

from msgspec.structs import replace

from memcomp.ir.tags import NOISE
from memcomp.ir.topics import PLAN
from memcomp.ir.units import Unit
from memcomp.language.clause import Clause

_BY_PREDICATE = {
    "name": "name",
    "age": "age",
    "lives_in": "place",
    "works_at": "employer",
    "job": "job",
    "car": "vehicle",
    "dose": "medicine",
}
_BY_TAG = {"health": "condition", "identity": "identity", "preference": "likes"}
_NO_FACT = NOISE | {"request", "anaphoric", "dependent", "third_party", "pasted", "quotation"}


def may_be_a_fact(note: Clause | Unit) -> bool:
    return _NO_FACT.isdisjoint(note.tags) and note.modality != "possible"


def with_plain_topic(clause: Clause) -> Clause:
    """The network now and then overlooks a claim as plain as "I'm a translator"."""
    is_plain = clause.predicate in _BY_PREDICATE and clause.modality == "actual"
    if (
        clause.topics
        or "elided" in clause.tags
        or not is_plain
        or clause.is_event
        or clause.negated
    ):
        return clause
    return replace(clause, topics=plain_topics(clause), value=clause.object)


def plain_topics(note: Clause | Unit) -> tuple[str, ...]:
    if "instruction" in note.tags:
        return ("rule",)
    if "own" not in note.tags or not may_be_a_fact(note):
        return ()
    if note.modality == "planned":
        return (PLAN,)
    if topic := _BY_PREDICATE.get(note.predicate.partition(":")[0]):
        return (topic,)
    return next(((topic,) for tag, topic in _BY_TAG.items() if tag in note.tags), ())
