"""Cuts a message into stretches that can stand alone, and sets its pleasantries apart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from memcomp.language.cues import Span
from memcomp.language.foreign.profile import Profile
from memcomp.language.sentence_spans import sentence_spans

Kind = Literal["statement", "question", "greeting", "filler"]

_LONGEST_JOINED = 160  # bytes, which compare across scripts about as tokens do
_LEAD = re.compile(r"(?:[\s¡¿*#>•~～,，、:：;；–—…-]|\d\d?[.)、] ?(?!\d))*")
_TRAIL = " \t*.!?…。！？~～,，、;；:："
_DECORATION = re.compile(r"(?:[\u2600-\u27bf\ufe0f\u200d\U0001f300-\U0001faff]| [:;]-?[()dp]|[ .!。！])+\Z")
_BRACKETS = re.compile(r'《[^》]{1,80}》|「[^」]{1,120}」|“[^”]{1,120}”|„[^“"]{1,120}[“"]|"[^"]{1,120}"|[(（][^)）]{1,120}[)）]')


@dataclass
class Stretch:
    """Neighbouring segments that make one note. The first `core` of them can do without the rest."""

    kind: Kind
    spans: list[Span]
    tags: set[str] = field(default_factory=set)
    core: int = 0


def stretches(folded: str, profile: Profile) -> list[Stretch]:
    found: list[Stretch] = []
    for start, end in sentence_spans(folded):
        for stretch in _sentence(folded, start, end, profile):
            if found and _goes_on(found[-1], stretch, folded, profile):
                found[-1].core = found[-1].core or len(found[-1].spans)
                found[-1].spans += stretch.spans
                found[-1].tags |= stretch.tags
            else:
                found.append(stretch)
    return found


def _goes_on(before: Stretch, stretch: Stretch, folded: str, profile: Profile) -> bool:
    """Whether a statement starts with a pronoun, and so belongs with the one before it."""
    return (
        before.kind == stretch.kind == "statement"
        and profile.leans_back.re.match(folded, *stretch.spans[0]) is not None
        and len(folded[before.spans[0][0] : stretch.spans[-1][1]].encode(errors="replace")) <= _LONGEST_JOINED
    )


def _sentence(folded: str, start: int, end: int, profile: Profile) -> list[Stretch]:
    is_question = not {"?", "？"}.isdisjoint(folded[max(start, end - 3) : end])
    found: list[Stretch] = []
    tags: set[str] = set()
    current: Stretch | None = None
    is_open = False
    for whole in _segments(folded, start, end, profile):
        first, last = whole if is_open else _without_opener(folded, whole, profile)
        if pin := profile.pin.re.search(folded, first, last):
            tags.add("pinned")
            is_question = False
            if pin.start() == first:
                first, last = _without_opener(folded, (pin.end(), last), profile)
            else:
                last = pin.start()
            if first >= last:
                continue
        if first >= last or (kind := _pleasantry(folded, whole, first, profile)):
            if not is_open:
                is_greeting = profile.greeting.re.match(folded, *whole)
                found.append(Stretch("greeting" if is_greeting else "filler" if first >= last else kind, [whole]))
            continue
        asks = is_question and (folded[whole[0] - 1 : whole[0]] == "¿" or bool(profile.asks.re.match(folded, first, last)))
        stands_alone = asks or profile.new_clause.re.match(folded, first, last)
        if current is None or (stands_alone and not is_open and current.kind != "question"):
            current = Stretch("question" if asks else "statement", [(first, last)])
            found.append(current)
        else:
            current.spans.append((whole[0], last))
        is_open = profile.unfinished.re.search(folded, first, last) is not None
    if current and (is_question or profile.question.re.search(folded, *current.spans[-1])):
        current.kind = "question"
    correction = profile.tags.get("correction")
    if correction and correction.re.search(folded, start, end):
        tags.add("correction")
    for stretch in found:
        if stretch.kind == "statement":
            stretch.tags |= tags
    return found


def _segments(folded: str, start: int, end: int, profile: Profile) -> Iterator[Span]:
    brackets = [each.span() for each in _BRACKETS.finditer(folded, start, end)]
    cuts = [
        divider.span()
        for divider in profile.divider.re.finditer(folded, start, end)
        if not any(first < divider.start() < last for first, last in brackets[:20])
    ]
    for last, following in [*cuts, (end, end)]:
        lead = _LEAD.match(folded, start, last)
        first = lead.end() if lead else start
        if decoration := _DECORATION.search(folded, max(first, last - 24), last):
            last = decoration.start()
        last = first + len(folded[first:last].rstrip(_TRAIL))
        if first < last:
            yield first, last
        start = following


def _without_opener(folded: str, span: Span, profile: Profile) -> Span:
    first, last = span
    while (opener := profile.opener.re.match(folded, first, last)) and opener.end() > first:
        lead = _LEAD.match(folded, opener.end(), last)
        first = lead.end() if lead else opener.end()
    return first, last


def _pleasantry(folded: str, whole: Span, trimmed_start: int, profile: Profile) -> Kind | None:
    for start in {whole[0], trimmed_start}:
        if profile.greeting.re.fullmatch(folded, start, whole[1]):
            return "greeting"
    for start in {whole[0], trimmed_start}:
        if profile.filler.re.fullmatch(folded, start, whole[1]):
            return "filler"
    return None
