"""Old episodes coarsen: a month's main events become one line."""

from datetime import date

from msgspec.structs import replace

from memcomp.ir.edit import joined_turns
from memcomp.ir.remarks import Remark
from memcomp.ir.units import Memory, Unit
from memcomp.language.foreign import labels
from memcomp.language.terms import wording
from memcomp.language.times import format_month
from memcomp.linking.fading import COARSE, Ages, is_stable

_MOST_EVENTS = 4
_LONGEST_EVENT_CHARACTERS = 120
_APART = frozenset({"superseded", "anaphoric", "fragment", "dependent", "request", "repeated"})


def coarsen_episodes(memory: Memory, ages: Ages) -> tuple[Memory, list[Remark]]:
    """Offer "in May 2023: bought cello, visited Porto" for events of over a half-life ago.

    The line covers its events and fades more slowly, so in time the selection prefers it. The
    events stay in the IR, where recall finds them with their days.
    """
    tied = {other for unit in memory.units for other in unit.needs}
    months: dict[tuple[str, date], list[Unit]] = {}
    for unit in memory.units:
        if unit.said and unit.id not in tied and _may_join(unit) and ages.half_lives(unit) >= 1:
            month = unit.said.replace(day=1)
            if unit.start is None or unit.start.replace(day=1) == month:
                months.setdefault((unit.speaker, month), []).append(unit)
    lines = {}
    for (_, month), events in months.items():
        main = sorted(events, key=lambda unit: -_specificity(unit, memory.language))
        main = sorted(main[:_MOST_EVENTS], key=lambda unit: unit.turns)
        if len(main) > 1:
            lines[main[-1].id] = _line(main, month, memory.language)
    units = []
    for unit in memory.units:
        units += [unit, lines[unit.id]] if unit.id in lines else [unit]
    remarks = [
        Remark("added", "coarsened", line.id, event)
        for line in lines.values()
        for event in line.covers
    ]
    return replace(memory, units=tuple(units)), remarks


def _may_join(unit: Unit) -> bool:
    return (
        unit.kind == "event"
        and unit.modality == "actual"
        and "own" in unit.tags
        and not (unit.negated or unit.needs or unit.covers or unit.language or is_stable(unit))
        and _APART.isdisjoint(unit.tags)
        and len(unit.text) <= _LONGEST_EVENT_CHARACTERS
    )


def _specificity(unit: Unit, language: str) -> float:
    said = wording(unit.text, language)
    return sum(said.weights.values()) + len(said.names)


def _line(events: list[Unit], month: date, language: str) -> Unit:
    words, when = labels(language), format_month(month, language, True)
    # The short form of a dated note may lean on the day under which it stood.
    texts = [unit.text if "dated" in unit.tags else unit.short or unit.text for unit in events]
    return Unit(
        f"{events[-1].id}c",
        "summary",
        events[-1].speaker,
        f"{'in ' if language == 'en' else ''}{when}{words.colon}{words.list_separator.join(texts)}",
        joined_turns(*events),
        said=events[-1].said,
        mentions=tuple(dict.fromkeys(entity for unit in events for entity in unit.mentions)),
        covers=tuple(unit.id for unit in events),
        tags=(COARSE, "own", "self"),
    )
