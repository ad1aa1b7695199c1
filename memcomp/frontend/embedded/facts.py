"""Gives the notes of a turn what was heard of its spans: their topics, and what they change."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from memcomp.frontend.voice.hearing import Heard
from memcomp.frontend.voice.labels import DISOWN, THEM
from memcomp.ir.tags import NOISE
from memcomp.ir.topics import FIELD_OF, PLAN
from memcomp.language.clause import Clause
from memcomp.language.english import sequels
from memcomp.language.english.notes import Audience
from memcomp.language.terms import wording

_SURELY_OWN = 0.6
_SURE = 0.55
_SURELY_DISOWNED = 0.7
_LONGEST_FACT = 240
_MATCHING_SHARE = 0.5
_NO_STATEMENT = NOISE | {"request", "order"}
_LOOSE_ENDS = re.compile(
    r"^(?:(?:and|but|so|also|btw|anyway|oh|ok|plus|actually|because|please)\b[ ,]*|[^\w\"'$€£]+)+"
    r"|(?:[ ,]+(?:and|but|so|btw|please|lol))*[\s.,;:!(-]*$",
    re.I,
)
_DENIES = re.compile(r"\b(?:no|not|never|stop|without|dont|cant)\b|n['’]t\b", re.I)


class Telling(NamedTuple):
    """A span that tells more than the grammar can see."""

    span: Heard
    text: str
    terms: frozenset[str]

    @property
    def is_doubtful(self) -> bool:
        return self.span.own < _SURELY_OWN

    @property
    def field(self) -> str:
        return FIELD_OF.get(self.span.topics[0], "")


def tellings(text: str, heard: Sequence[Heard], audience: Audience) -> list[Telling]:
    found = []
    for span in heard:
        topic = span.topics[0]
        least = _SURELY_DISOWNED if topic == DISOWN else _SURE
        tells = span.sure >= least and (topic in FIELD_OF or topic in (PLAN, THEM, DISOWN))
        if FIELD_OF.get(topic) == "instructions" and not audience.is_assistant:
            tells = False
        if span.voice == "own" and (tells or span.own < _SURELY_OWN):
            words = " ".join(text[span.start : span.end].split())
            if len(words) <= _LONGEST_FACT and (words := _LOOSE_ENDS.sub("", words)):
                found.append(Telling(span, words, _terms(words)))
    return found


def with_topics(
    clauses: Sequence[Clause], told: Sequence[Telling], quoting: bool = False
) -> tuple[list[Clause], list[Telling]]:
    """The notes, and the facts that have no note to themselves.

    With `quoting`, such a fact becomes a note in the very words of its speaker.
    """
    if not told:
        return list(clauses), []
    terms = [_terms(clause.text) for clause in clauses]
    matches = [_best_match(telling, terms) for telling in told]
    notes: dict[int, list[Clause]] = {}
    unmatched = []
    for telling, at in zip(told, matches, strict=True):
        is_fact = telling.field and not telling.is_doubtful
        sharers = [each for each, other in zip(told, matches, strict=True) if other == at]
        if is_fact and (at is None or not _states(clauses[at], terms[at], telling, sharers)):
            unmatched.append(telling)
            if quoting:
                place = len(clauses) if at is None else at
                keeps = at is not None and not terms[at] <= telling.terms and len(sharers) < 2
                notes.setdefault(place, [clauses[place]] if keeps else [])
                notes[place].append(as_fact(_verbatim(telling), telling))
        elif at is not None and at not in notes:
            notes[at] = [(as_fact if is_fact else _marked)(clauses[at], telling)]
    placed = (notes.get(at, [clause]) for at, clause in enumerate(clauses))
    return [clause for each in placed for clause in each] + notes.get(len(clauses), []), unmatched


def in_doubt(clause: Clause) -> Clause:
    """The note stands under its day, but claims, closes, pins and instructs nothing."""
    tags = clause.tags - {"instruction", "pinned", "correction", "health"} | {"doubtful"}
    text = clause.text.removeprefix("instruction: ")
    return replace(clause, text=text, tags=tags, predicate="", object="")


def _terms(text: str) -> frozenset[str]:
    return frozenset(wording(text, "en").weights)


def _best_match(telling: Telling, terms: Sequence[frozenset[str]]) -> int | None:
    shared = [(len(telling.terms & each), -len(each)) for each in terms]
    best = max(range(len(terms)), key=shared.__getitem__, default=None)
    if best is None or not shared[best][0]:
        return None
    least = _MATCHING_SHARE * min(len(telling.terms), len(terms[best]))
    return best if shared[best][0] >= least else None


def _states(
    clause: Clause, terms: frozenset[str], telling: Telling, sharers: Sequence[Telling]
) -> bool:
    """Whether the note is this fact, all of it and no other, so that it can end by itself."""
    if sum(bool(each.field) for each in sharers) > 1 or not _terms(telling.span.value) <= terms:
        return False
    if telling.field == "instructions":
        return "instruction" in clause.tags and len(terms - telling.terms) <= 2
    return _NO_STATEMENT.isdisjoint(clause.tags) and "instruction" not in clause.tags


def _verbatim(telling: Telling) -> Clause:
    text = telling.text
    if telling.field == "instructions":
        text = f"instruction: {text[0].lower() + text[1:] if text[1:2].islower() else text}"
    return Clause(text, frozenset({"self"}), negated=bool(_DENIES.search(text)))


def as_fact(clause: Clause, telling: Telling) -> Clause:
    span, tags = telling.span, set(clause.tags)
    if telling.field == "instructions":
        tags.add("instruction")
        clause = replace(clause, negated=bool(_DENIES.search(clause.text)))
    elif "fragment" in tags:
        tags.remove("fragment")
        tags.add("terse")
    if telling.field == "health":
        tags.add("health")
    if span.change:
        tags.add("replacing" if span.change == "replaces" else "additional")
    return replace(
        clause, tags=frozenset(tags), topics=span.topics, value=span.value, ended=span.ended
    )


def _marked(clause: Clause, telling: Telling) -> Clause:
    topic = telling.span.topics[0]
    if telling.is_doubtful:
        return in_doubt(clause)
    if topic == DISOWN:
        return replace(clause, tags=clause.tags - NOISE | {"disowning"})
    if topic == PLAN:
        return replace(clause, topics=(PLAN,)) if _NO_STATEMENT.isdisjoint(clause.tags) else clause
    has_no_subject = "elided" in clause.tags or (
        "fragment" in clause.tags and "self" not in clause.tags
    )
    return sequels.as_sequel(clause, "third_party") if has_no_subject else clause
