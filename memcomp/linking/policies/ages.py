"""How old each stored turn and note is, and when the next of them expires."""

from collections.abc import Mapping, Sequence
from datetime import date

from msgspec.structs import replace

from memcomp.compiler.withdrawal.expiry import expiry_day, expiry_days
from memcomp.compiler.withdrawal.reading import Reading
from memcomp.ir.units import Unit
from memcomp.linking.link import Stretch, locate
from memcomp.linking.sources import Source, transcript_of
from memcomp.linking.transcript import Turn
from memcomp.policy import Policy

Days = Mapping[str, Sequence[date]]  # of each conversation's turns


def days_of(turns: Sequence[Turn], undated_on: date) -> list[date]:
    """An undated turn is as old as the dated one that came with it, or counts from its storing."""
    said = [turn.message.timestamp.date() if turn.message.timestamp else None for turn in turns]
    latest = {turn.arrival: day for turn, day in zip(turns[::-1], said[::-1], strict=True) if day}
    days = []
    for turn, day in zip(turns, said, strict=True):
        if day:
            latest[turn.arrival] = day
        days.append(day or turn.stored_on or latest.get(turn.arrival, undated_on))
    return days


def stamped(source: Source, undated_on: date) -> Source:
    """With a day for each undated turn, which it then keeps."""
    transcript = transcript_of(source)
    turns = tuple(
        turn if turn.message.timestamp or turn.stored_on else replace(turn, stored_on=day)
        for turn, day in zip(transcript.turns, days_of(transcript.turns, undated_on), strict=True)
    )
    is_same = turns == transcript.turns
    return source if is_same else replace(source, transcript=replace(transcript, turns=turns))


def turn_days(sources: Sequence[Source]) -> Days:
    """A turn that is yet to be `stamped` counts as the oldest, so that a night will look at it."""
    return {each.conversation_id: days_of(transcript_of(each).turns, date.min) for each in sources}


def outlasts_its_note(source: Source) -> bool:
    """An edit that keeps out the note that it replaced, or its own line in the next export."""
    return bool(source.edit and (source.edit.replaces or source.edit.is_overruled))


def note_expiries(
    reading: Reading, stretches: Sequence[Stretch], days: Days, policy: Policy
) -> dict[str, date]:
    def day_of(unit: Unit) -> date:
        name, turn = locate(stretches, unit.turns[0 if unit.kind == "summary" else -1])
        return days[name][turn]

    return expiry_days(reading, policy, day_of)


def next_expiry(
    sources: Sequence[Source], reading: Reading, stretches: Sequence[Stretch], policy: Policy
) -> date:
    if not policy.expires:
        return date.max
    days, due = turn_days(sources), []
    for source in sources:
        turns, said = transcript_of(source).turns, days[source.conversation_id]
        if outlasts_its_note(source) and turns[0].expired:
            continue
        left = (day for turn, day in zip(turns, said, strict=True) if not turn.expired)
        due.append(expiry_day(min(left, default=max(said)), policy.max_age_days))
    return min((*due, *note_expiries(reading, stretches, days, policy).values()), default=date.max)
