"""Relative times become dates, counted from the day of the message and never from today."""

import dataclasses
import re
from datetime import date, timedelta

from msgspec.structs import replace

from memcomp.ir.remarks import Remark
from memcomp.ir.units import Memory, Unit
from memcomp.language.english.grammar import word_map
from memcomp.language.english.words import NUMBER, TIME, classes_in, keys_of
from memcomp.language.function_words import word_set
from memcomp.language.terms import wording
from memcomp.language.times import (
    Tense,
    TimeMention,
    format_day,
    replace_times,
    resolve_times,
    sets_the_scene,
)

_VERBATIM = word_set("instruction call result list timeline quotation dated")
_TIME_CUES = word_set("last next this coming may mon tue wed thu sat sun tmrw tmr yday")
_WEEKDAYS = ("mon", "tues?", "wed(?:nes)?", "thu(?:rs)?", "fri", "sat(?:ur)?", "sun")
_YEARLESS = re.compile(r"(?:[Ii]n|[Aa]round|[Ss]ince) (?:[A-Z][a-z]+|spring|summer|autumn|fall)")
_LOOSE_SPACE = re.compile(r" (?=[ ,])")
_COUNTED = re.compile(r"(.+ (?:week|month|year)s?) ago|(last|past|next) (week(?:end)?|month|year)")
_WAYS = word_map("last=prior past=prior next=following")
_NEAR = {"yesterday": "prior day", "this week": "that week", "this month": "that month"}
_DAY = re.compile(
    r"on (?:(?:night|morning|afternoon|evening) of )?(\d\d? [A-Z]\w+(?: \d{4})?)", re.I
)


def resolve_dates(memory: Memory) -> tuple[Memory, list[Remark]]:
    """ "ran yesterday", said on 8 May, becomes "ran on 7 May". Without a date it stays as said."""
    units, remarks = [], []
    scene: tuple[int, ...] = ()  # the turns of the last note that moved the story to another time
    for unit in memory.units:
        language = unit.language or memory.language
        if unit.said and _VERBATIM.isdisjoint(unit.tags) and _may_hold_a_time(unit, language):
            resolved = _resolved(unit, language, "unclear" if unit.turns == scene else _tense(unit))
            if language == "en" and unit.origin == "model":
                resolved = _with_both_days(resolved)
            if resolved.text != unit.text:
                remarks.append(Remark("rewritten", "date_resolved", unit.id))
            unit = resolved
        if (
            unit.said
            and unit.start
            and unit.end
            and sets_the_scene(unit.start, unit.end, unit.said)
        ):
            scene = unit.turns
        units.append(unit)
    return replace(memory, units=tuple(units)), remarks


def _may_hold_a_time(unit: Unit, language: str) -> bool:
    if language != "en":
        return True
    words = wording(unit.text, language).words
    return bool(classes_in(words) & (TIME | NUMBER)) or not _TIME_CUES.isdisjoint(keys_of(words))


def _tense(unit: Unit) -> Tense:
    if unit.modality == "planned":
        return "future"
    return "past" if unit.kind == "event" and unit.modality == "actual" else None


def _resolved(unit: Unit, language: str, tense: Tense) -> Unit:
    assert unit.said is not None
    mentions = _mentions(unit.text, unit.said, language, tense)
    if not mentions:
        return unit
    text = replace_times(unit.text, mentions)
    short = unit.short or unit.text
    kept = _mentions(short, unit.said, language, tense) if unit.short else mentions
    days = {(mention.start, mention.end) for mention in mentions}
    # The short form may have lost the very words that put a phrase in doubt.
    kept = [mention for mention in kept if (mention.start, mention.end) in days]
    if language == "en":
        kept = [_briefer(mention, short, unit.said) for mention in kept]
    short = _LOOSE_SPACE.sub("", replace_times(short, kept)).strip(" ,") or text
    return replace(
        unit,
        text=text,
        short="" if short == text else short,
        start=min(mention.start for mention in mentions),
        end=max(mention.end for mention in mentions),
        tags=unit.tagged("dated"),
    )


def _with_both_days(unit: Unit) -> Unit:
    """On a Saturday, "last Friday" may be yesterday or a week before it. The note says both."""
    assert unit.said is not None
    late, early = unit.said - timedelta(1), unit.said - timedelta(8)
    name = _WEEKDAYS[late.weekday()]
    days = " or ".join(format_day(day, "en", day.year != unit.said.year) for day in (early, late))
    text = re.sub(
        rf"(?i)(?<!the )\b(?:on )?last {name}(?:day)?\b(?!'|’| of)", f"on {days}", unit.text
    )
    if text == unit.text or unit.start:
        return unit
    tags = unit.tagged("dated")
    return replace(unit, text=text, short=unit.text, start=early, end=late, tags=tags)


def _mentions(text: str, said: date, language: str, tense: Tense) -> list[TimeMention]:
    """A month or season gets its year, because most headings leave the year out."""
    return [
        dataclasses.replace(each, replacement=f"{each.replacement} {each.start.year}")
        if each.replacement and language == "en" and _YEARLESS.fullmatch(each.replacement)
        else each
        for each in resolve_times(text, said, language, tense)
    ]


def _briefer(mention: TimeMention, text: str, said: date) -> TimeMention:
    """A wording for tight budgets, which counts from the date under which every note stands."""
    words, spoken = mention.replacement, text[slice(*mention.span)].lower()
    if words is None:
        return mention
    if counted := _COUNTED.fullmatch(spoken.removeprefix("this ")):
        words = f"{counted[1]} earlier" if counted[1] else f"{_WAYS[counted[2]]} {counted[3]}"
    elif mention.start == said == mention.end and _DAY.fullmatch(words):
        opens, after = not mention.span[0], text[mention.span[1] :]
        words = "" if opens or not after or after.startswith((",", " and ")) else "that day"
    elif spoken in _NEAR and not words[0].isdigit() and mention.end.month == said.month:
        words = _NEAR[spoken]
    elif day := _DAY.fullmatch(words):
        after_number = text[: mention.span[0]].rstrip()[-1:].isdigit()
        words = f"on {day[1]}" if after_number else day[1]
    return dataclasses.replace(mention, replacement=words)
