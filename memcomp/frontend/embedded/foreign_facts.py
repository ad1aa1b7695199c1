"""Gives the notes of a German or Spanish turn the lasting facts that were heard in it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from memcomp.frontend.embedded.facts import in_doubt, with_heard
from memcomp.frontend.voice.heard import Heard
from memcomp.frontend.voice.labels import DISOWN, NOTHING
from memcomp.ir.tags import NOISE
from memcomp.ir.topics import FIELD_OF
from memcomp.language import foreign
from memcomp.language.clause import Clause

_SURELY_OWN, _OWN_DESPITE_THE_FORM = 0.7, 0.9
_CLEAR = 0.8
_LONGEST_ANSWER = 4  # words
_AFTER_A_COMMA = re.compile(r"(?<=, )(?!(?:weil|dass|der|die|das|aber|porque|que|pero)\b)")
_ENDS = " \n.,;:!"


def with_heard_facts(
    clauses: Sequence[Clause], text: str, heard: Sequence[Heard], language: str, is_doubtful: bool
) -> list[Clause]:
    """A note that holds several facts, or one in a question, is joined by their very words."""
    least_own = _OWN_DESPITE_THE_FORM if is_doubtful else _SURELY_OWN
    own = [span for span in heard if span.voice == "own"]
    facts = [span for span in own if span.own >= least_own and _is_fact(span)]
    unsure = [text[each.start : each.end].casefold() for each in own if each.own < _SURELY_OWN]
    disowns = any(span.topics == (DISOWN,) and span.sure >= _CLEAR for span in own)
    notes = []
    for clause in clauses:
        words = clause.text.casefold()
        held = [span for span in facts if all(word in words for word in _named(span))]
        facts = [span for span in facts if span not in held]
        if not held or ("own" not in clause.tags and len(words.split()) <= _LONGEST_ANSWER):
            value = clause.value.casefold()
            notes.append(in_doubt(clause) if value and any(value in e for e in unsure) else clause)
        elif len(held) == 1 and "question" not in clause.tags:
            notes.append(_as_fact(clause, held[0]))
        elif clause.predicate and not is_doubtful:  # the rules' claim must still close others
            notes.append(clause)
        else:
            notes.append(replace(clause, topics=()))
            notes += (_as_fact(_verbatim(text, span, language), span) for span in held)
    if disowns and notes and not is_doubtful:
        notes[0] = replace(notes[0], tags=notes[0].tags - NOISE | {"disowning"})
    return notes


def requests_after_a_fact(text: str, heard: Sequence[Heard]) -> set[Heard]:
    """The grammar would leave "vivo en Lugo, qué me recomiendas" in one note."""
    return {
        span
        for before, span in pairwise(heard)
        if before.topics[0] in FIELD_OF
        and span.topics == (NOTHING,)
        and _AFTER_A_COMMA.match(text, span.start)
    }


def _is_fact(span: Heard) -> bool:
    return span.topics[0] in FIELD_OF and span.clear >= _CLEAR and bool(_named(span))


def _named(span: Heard) -> list[str]:
    return (span.value or span.ended).casefold().split()


def _verbatim(text: str, span: Heard, language: str) -> Clause:
    words = " ".join(text[span.start : span.end].split()).strip(_ENDS)
    is_negated = any(each.negated for each in foreign.analyse(words, language))
    return Clause(words, frozenset({"self", "own"}), negated=is_negated)


def _as_fact(clause: Clause, span: Heard) -> Clause:
    tags = clause.tags - {"doubtful", "fragment", "filler"}
    if FIELD_OF[span.topics[0]] == "instructions":
        tags |= {"instruction"}
    return with_heard(clause, span, tags)
