"""Mends the edges of a turn's facts, so that each has a whole clause and no more."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from memcomp.frontend.voice.heard import Heard
from memcomp.frontend.voice.labels import NOTHING, PAST
from memcomp.ir.topics import FIELD_OF

_CLAUSE_START = re.compile(
    r"(?:and|but|so|because|since|who|which|if|i|im|ive|we|how|whats?|why|where|when|any|can|could"
    r"|should|pls|please|btw|lol)\b|\W",
    re.I,
)
_CLAUSE_END = re.compile(r"[,;:.!?)\n]+\s*(?=\s|\Z)\s*| (?=(?:and|but|so|because|-) )|\Z")
_PLAINLY_FURTHER = re.compile(r",? (?=and (?:always|never|don['’]?t) )", re.I)
_FURTHER_ORDER = re.compile(
    rf", (?=(?:and |no |always |keep |don['’]?t ))|{_PLAINLY_FURTHER.pattern}", re.I
)
_LAST_ITEM = re.compile(r"\band (?P<item>\w+)\W*$")
_LONGEST_REST = 40


def opens_a_clause(text: str, at: int) -> bool:
    before = text[max(0, at - 8) : at].rstrip(" ")
    return not before[-1:].isalnum() or bool(_CLAUSE_START.match(text, at))


def with_whole_clauses(text: str, heard: Sequence[Heard]) -> list[Heard]:
    mended: list[Heard] = []
    for span in heard:
        if mended and _goes_on_with(mended[-1], span, text):
            rest = _CLAUSE_END.search(text, span.start, span.end)
            if rest and rest.start() - span.start <= _LONGEST_REST:
                mended[-1] = replace(mended[-1], end=rest.end())
                span = replace(span, start=rest.end())
        if mended and _is_one_order(mended[-1], span, text):
            first = mended.pop()
            mended.append(replace(first if first.value else span, start=first.start, end=span.end))
        elif span.start < span.end:
            mended += (
                part for e in _one_order_each(span, text) for part in _one_drug_each(e, text)
            )
    return mended


def _goes_on_with(fact: Heard, span: Heard, text: str) -> bool:
    is_rest = fact.voice == span.voice == "own" and span.topics[0] in (NOTHING, PAST)
    return is_rest and fact.topics[0] in FIELD_OF and not opens_a_clause(text, span.start)


def _is_one_order(first: Heard, second: Heard, text: str) -> bool:
    """A lead such as "for all my prompts" names nothing, and is no instruction alone."""
    if any(
        e.voice != "own" or FIELD_OF.get(e.topics[0]) != "instructions" for e in (first, second)
    ):
        return False
    is_idle = any(not (each.value or each.ended or each.change) for each in (first, second))
    is_apart = _PLAINLY_FURTHER.match(text, second.start - 1)
    return is_idle and not (is_apart or re.search(r"[.!?\n]\s*$", text[first.start : second.start]))


def _one_order_each(span: Heard, text: str) -> Iterator[Heard]:
    """So that taking back "no bullet points" leaves "keep it short"."""
    orders = sum(FIELD_OF.get(topic) == "instructions" for topic in span.topics)
    further = _FURTHER_ORDER if orders > 1 else _PLAINLY_FURTHER
    cut = orders and further.search(text, span.start, span.end)
    if not cut or not any(word in text[span.start : cut.end()] for word in span.value.split()[:1]):
        yield span
        return
    for start, end in ((span.start, cut.end()), (cut.end(), span.end)):
        value = " ".join(word for word in span.value.split() if word in text[start:end])
        topics = span.topics if value or orders > 1 else ("rule",)
        yield replace(span, start=start, end=end, value=value, topics=topics)


def _one_drug_each(span: Heard, text: str) -> list[Heard]:
    """So that coming off the second of "lithium and aspirin" leaves the first."""
    is_listed = span.topics == ("medicine",) and not span.change
    last = _LAST_ITEM.search(text, span.start, span.end) if is_listed else None
    values = [word for word in span.value.split() if word != "and"]
    if not last or len(values) < 2 or values[-1] != last["item"]:
        return [span]
    first = replace(span, end=last.start(), value=" ".join(values[:-1]))
    return [first, replace(span, start=last.start(), value=last["item"])]
