"""Temporal compression: a run of related events becomes one dated line."""

from datetime import date

from msgspec.structs import replace

from memcomp.ir.edit import joined_turns
from memcomp.ir.remarks import Remark
from memcomp.ir.tags import PRIORITY
from memcomp.ir.units import Memory, Unit
from memcomp.language.english.words import LIGHT, NUMBER, PREPOSITION, TIME
from memcomp.language.terms import wording
from memcomp.language.times import format_day

_FEWEST_EVENTS = 3
_MOST_EVENTS = 8
_LONGEST_GAP_DAYS = 31
_LONGEST_EVENT_WORDS = 14
_APART = frozenset({"superseded", "anaphoric", "call", *PRIORITY})


def compress_timeline(memory: Memory) -> tuple[Memory, list[Remark]]:
    """Offer "ran 5 km (1 May), 7 km (3 May), 10 km (6 May)" in place of three notes.

    The line is a summary that covers its events, and the selection takes one or the other.
    """
    covered = {event for unit in memory.units if "timeline" in unit.tags for event in unit.covers}
    open_runs: dict[tuple[str, ...], list[Unit]] = {}
    runs = []
    for unit in memory.units:
        if unit.id in covered or not (key := _topic(unit, memory.language)):
            continue
        run = open_runs.get(key)
        if not run or len(run) == _MOST_EVENTS or not _continues(run[-1], unit):
            run = open_runs[key] = []
            runs.append(run)
        run.append(unit)
    lines = {
        run[-1].id: _timeline(run)
        for run in runs
        if len({unit.said for unit in run}) >= _FEWEST_EVENTS
    }
    units = []
    for unit in memory.units:
        units += [unit, lines[unit.id]] if unit.id in lines else [unit]
    remarks = [Remark("added", "timeline", line.id, last) for last, line in lines.items()]
    return replace(memory, units=tuple(units)), remarks


def _topic(unit: Unit, language: str) -> tuple[str, ...] | None:
    """Related events share their speaker, their verb and their first noun."""
    if unit.kind != "event" or not unit.said or unit.negated or unit.modality != "actual":
        return None
    if "own" not in unit.tags or unit.needs or unit.field or not _APART.isdisjoint(unit.tags):
        return None
    words = wording(unit.text, unit.language or language).words
    if not words or len(words) > _LONGEST_EVENT_WORDS:
        return None
    nouns = [
        each.term
        for each in words[1:4]
        if each.term and not each.classes & (NUMBER | TIME | LIGHT) and each.key != "new"
    ]
    return (unit.speaker, words[0].key, nouns[0]) if nouns else None


def _day(unit: Unit) -> date:
    assert unit.said is not None
    return unit.said


def _continues(previous: Unit, unit: Unit) -> bool:
    gap = (_day(unit) - _day(previous)).days
    return 0 <= gap <= _LONGEST_GAP_DAYS and _day(unit).year == _day(previous).year


def _timeline(run: list[Unit]) -> Unit:
    split = [unit.text.split(" ") for unit in run]
    shared = 0
    while all(len(words) > shared and words[shared] == split[0][shared] for words in split):
        shared += 1
    classes = [each.classes for each in wording(" ".join(split[0][:shared]), "en").words]
    while shared > 1 and classes[shared - 1] & (NUMBER | TIME | PREPOSITION):
        shared -= 1
    entries = []
    for unit, words in zip(run, split, strict=True):
        detail, day = " ".join(words[shared:]), format_day(_day(unit), "en", False)
        entries.append(detail if unit.start and detail else f"{detail} ({day})".lstrip())
    return Unit(
        f"{run[-1].id}t",
        "summary",
        run[-1].speaker,
        f"{' '.join(split[0][:shared])} {', '.join(entries)}",
        joined_turns(*run),
        said=run[-1].said,
        start=min(unit.start or _day(unit) for unit in run),
        end=max(unit.end or _day(unit) for unit in run),
        mentions=tuple(dict.fromkeys(entity for unit in run for entity in unit.mentions)),
        covers=tuple(unit.id for unit in run),
        tags=("own", "self", "timeline"),
        language=run[-1].language,
    )
