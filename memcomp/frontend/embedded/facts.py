"""Gives the notes of a turn what was heard of its spans: their topics, and what they change."""

import re
from collections.abc import Sequence, Set

from msgspec.structs import replace

from memcomp.frontend.embedded.mentions import denies
from memcomp.frontend.embedded.tellings import Telling, terms_of
from memcomp.frontend.voice.heard import Heard
from memcomp.frontend.voice.labels import DISOWN
from memcomp.ir.tags import NOISE
from memcomp.ir.topics import PLAN
from memcomp.language.clause import Clause
from memcomp.language.english import sequels
from memcomp.language.english.pointers import free_pointer
from memcomp.language.terms import wording

_MATCHING_SHARE = 0.5
_MOST_FURTHER_TERMS = 1  # that a fact's note may have beyond the fact's span
_THEN_ASKS = re.compile(r", (?:what|how|which|can you|write|give me)\b")
_ENDS_ALONE = ("employer", "place", "medicine", "allergy", "vehicle")
_NO_STATEMENT = NOISE | {"request", "order"}


def with_topics(
    clauses: Sequence[Clause], told: Sequence[Telling], quoting: bool = False
) -> tuple[list[Clause], list[Telling]]:
    """The notes, and the facts that have no note to themselves.

    With `quoting`, such a fact becomes a note in the very words of its speaker.
    """
    if not told:
        return list(clauses), []
    terms = [terms_of(clause.text) for clause in clauses]
    matches = [_best_match(telling, terms) for telling in told]
    notes: dict[int, list[Clause]] = {}
    unmatched = []
    for telling, at in zip(told, matches, strict=True):
        is_fact = telling.field and not telling.is_doubtful
        sharers = [each for each, other in zip(told, matches, strict=True) if other == at]
        if is_fact and telling.is_bare:
            if at is not None and at not in notes and _takes_a_topic(clauses[at], telling):
                notes[at] = [as_fact(clauses[at], telling)]
        elif is_fact and (at is None or not _states(clauses[at], terms[at], sharers)):
            if not telling.as_note():
                continue
            unmatched.append(telling)
            if quoting:
                place = len(clauses) if at is None else at
                keeps = at is not None and _says_more(clauses[at], sharers)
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


def _best_match(telling: Telling, terms: Sequence[frozenset[str]]) -> int | None:
    shared = [(len(telling.terms & each), -len(each)) for each in terms]
    best = max(range(len(terms)), key=shared.__getitem__, default=None)
    if best is None or not shared[best][0]:
        return None
    least = _MATCHING_SHARE * min(len(telling.terms), len(terms[best]))
    return best if shared[best][0] >= least else None


def _states(clause: Clause, terms: frozenset[str], sharers: Sequence[Telling]) -> bool:
    """Whether the note is this fact, all of it and no other, so that it can end by itself."""
    first, *further = facts = [each for each in sharers if each.field]
    # "has 2 kids and 4 dogs" is better whole than with "4 dogs" cut off.
    if any(not each.hangs or each.field != first.field or _ends_alone(each) for each in further):
        return False
    if not all(terms_of(each.span.value) <= terms for each in facts):
        return False
    if len(terms.difference(*(each.terms for each in facts))) > _MOST_FURTHER_TERMS:
        return False
    if _THEN_ASKS.search(clause.text) and not any(_THEN_ASKS.search(each.text) for each in facts):
        return False
    is_better_named = first.only_mentions and (first.name or not first.hangs)
    return not is_better_named and _takes_a_topic(clause, first)


def _ends_alone(telling: Telling) -> bool:
    return telling.span.topics[0] in _ENDS_ALONE


def _takes_a_topic(clause: Clause, telling: Telling) -> bool:
    return telling.field != "instructions" and _NO_STATEMENT.isdisjoint(clause.tags)


def _says_more(clause: Clause, sharers: Sequence[Telling]) -> bool:
    """Whether anything of the note would be lost if the notes of these facts replaced it."""
    noted = [each for each in sharers if each.field and each.as_note()]
    further = terms_of(clause.text.removeprefix("asked")).difference(*(e.terms for e in noted))
    return bool(further) or ("request" in clause.tags and any(e.only_mentions for e in noted))


def _verbatim(telling: Telling) -> Clause:
    text = telling.as_note()
    leans = telling.field != "instructions" and free_pointer(wording(text, "en").words)
    tags = frozenset({"self", "anaphoric"} if leans else {"self"})
    return Clause(text, tags, negated=denies(text))


def as_fact(clause: Clause, telling: Telling) -> Clause:
    span, tags = telling.span, set(clause.tags)
    if telling.field == "instructions":
        tags.add("instruction")
        clause = replace(clause, negated=denies(clause.text))
    elif "fragment" in tags and not telling.is_bare:
        tags.remove("fragment")
        tags.add("terse")
    if telling.field == "health" and not telling.is_bare:  # a bare answer waits for its question
        tags.add("health")
    return with_heard(clause, span, tags)


def with_heard(clause: Clause, span: Heard, tags: Set[str]) -> Clause:
    """The note with these tags, and with the span's topics, values and change."""
    if span.change:
        tags = tags | {"replacing" if span.change == "replaces" else "additional"}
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
