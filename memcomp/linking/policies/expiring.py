"""Erases from a user's conversations what has grown too old."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date

from memcomp.compiler.withdrawal.expiry import expiry_day
from memcomp.linking.policies.ages import note_expiries, outlasts_its_note, stamped, turn_days
from memcomp.linking.policies.terms import Terms
from memcomp.linking.policies.withholding import Linked
from memcomp.linking.sources import Source, transcript_of
from memcomp.linking.transcript import Turn


@dataclass(frozen=True, slots=True)
class Unexpired:
    """`lapsed` are the turns of dropped conversations that a replay would take for news."""

    sources: list[Source]
    lapsed: list[tuple[str, Turn]] = field(default_factory=list)


def expire(sources: Sequence[Source], terms: Terms, passes: Sequence[str] | None) -> Unexpired:
    """A conversation goes when all its turns are too old, and a user when no note is left."""
    policy = terms.policy
    if not (policy.expires and sources):
        return Unexpired(list(sources))
    sources = [stamped(each, terms.undated_on) for each in sources]
    days = turn_days(sources)
    turns = {each.conversation_id: transcript_of(each).turns for each in sources}
    old = {
        name: {at for at, day in enumerate(said) if is_too_old(day, terms)}
        for name, said in days.items()
    }
    shortest = policy.shortest_lifetime_days
    has_expired = any(turn.expired for each in turns.values() for turn in each)
    if not has_expired and expiry_day(min(map(min, days.values())), shortest) > terms.as_of:
        return Unexpired(sources)
    kept, newly = (
        sources,
        {name: {at for at in old[name] if not turns[name][at].expired} for name in old},
    )
    while kept:  # again, since a fact's later tellings take on its field when the first one goes
        linked = Linked(kept, passes)
        due = note_expiries(linked.reading, linked.stretches, days, policy)
        notes = [name for name, day in due.items() if day <= terms.as_of]
        if notes or any(newly.values()):
            kept, newly = linked.without(notes, newly, terms.era, expired=True), {}
            has_expired = True
        kept = [
            each
            for each in kept
            if len(old[each.conversation_id]) < each.turns or outlasts_its_note(each)
        ]
        if kept == linked.sources:
            kept = [] if has_expired and not linked.reading.memory.units else kept
            break
    staying = {each.conversation_id for each in kept}
    lapsed = [
        (name, turn)
        for name in {each.conversation_id for each in sources if not each.edit} - staying
        for turn in _untold_by_date(turns[name], old[name])
    ]
    return Unexpired(kept, lapsed)


def _untold_by_date(turns: Sequence[Turn], old: Collection[int]) -> list[Turn]:
    dated = {turn.arrival for turn in turns if turn.message.timestamp}
    return [
        turn
        for at, turn in enumerate(turns)
        if turn.message.role != "system" and not (at in old and turn.arrival in dated)
    ]


def is_too_old(day: date, terms: Terms) -> bool:
    return expiry_day(day, terms.policy.max_age_days) <= terms.as_of
