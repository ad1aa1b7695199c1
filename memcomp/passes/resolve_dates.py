"""Relative times become dates, counted from the day of the message and never from today."""

from typing import Literal

from msgspec.structs import replace

from memcomp.ir.remarks import Remark
from memcomp.ir.units import Memory, Unit
from memcomp.language.times import replace_times, resolve_times

_VERBATIM = frozenset({"instruction", "call", "result", "list", "timeline", "dated"})


def resolve_dates(memory: Memory) -> tuple[Memory, list[Remark]]:
    """ "ran yesterday", said on 8 May, becomes "ran on 7 May". Without a date it stays as said."""
    units, remarks = [], []
    for unit in memory.units:
        if unit.said and _VERBATIM.isdisjoint(unit.tags):
            resolved = _resolved(unit, unit.language or memory.language)
            if resolved.text != unit.text:
                remarks.append(Remark("rewritten", "date_resolved", unit.id))
            unit = resolved
        units.append(unit)
    return replace(memory, units=tuple(units)), remarks


def _resolved(unit: Unit, language: str) -> Unit:
    assert unit.said is not None
    tense: Literal["past", "future"] | None = None
    if unit.modality == "planned":
        tense = "future"
    elif unit.kind == "event" and unit.modality == "actual":
        tense = "past"
    mentions = resolve_times(unit.text, unit.said, language, tense)
    if not mentions:
        return unit
    short = unit.short
    if short:
        short = replace_times(short, resolve_times(short, unit.said, language, tense))
    return replace(
        unit,
        text=replace_times(unit.text, mentions),
        short=short,
        start=min(mention.start for mention in mentions),
        end=max(mention.end for mention in mentions),
        tags=unit.tagged("dated"),
    )
