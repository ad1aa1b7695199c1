"""Empties the turns of a conversation that have expired, before any engine or model reads them."""

from dataclasses import replace as with_fields
from datetime import date

from msgspec.structs import replace

from memcomp.compiler.withdrawal.expiry import expiry_day, expiry_days
from memcomp.compiler.withdrawal.fallout import fallout_of
from memcomp.compiler.withdrawal.reading import Reading
from memcomp.conversation import Conversation, Message
from memcomp.frontend.embedded import lower
from memcomp.frontend.fields import sort_into_fields
from memcomp.frontend.sanitize import TurnChange
from memcomp.options import FrontEndOptions
from memcomp.policy import Policy


def without_expired_turns(
    clean: Conversation, options: FrontEndOptions, *, by_field: bool
) -> tuple[Conversation, tuple[TurnChange, ...]]:
    """`by_field` is for an engine that makes no notes: a turn goes with any note that it gives."""
    policy, as_of = options.policy, options.day
    if policy is None or not (policy.expires and clean.messages):
        return clean, ()
    policy = policy if by_field else with_fields(policy, fields=())
    days = _days(clean.messages, as_of)
    gone = {at for at, day in enumerate(days) if expiry_day(day, policy.max_age_days) <= as_of}
    if len(gone) < len(days) and expiry_day(min(days), policy.shortest_lifetime_days) <= as_of:
        gone |= _telling_turns(clean, policy, days, as_of)
    messages = tuple(
        replace(each, content="", tool_calls=()) if at in gone else each
        for at, each in enumerate(clean.messages)
    )
    changed = (at for at in sorted(gone) if messages[at] != clean.messages[at])
    return replace(clean, messages=messages), tuple(TurnChange(at, "expired") for at in changed)


def _days(messages: tuple[Message, ...], as_of: date) -> list[date]:
    """An undated turn is as old as the dated one before it, or else the first, or else new."""
    day, days = next((each.timestamp.date() for each in messages if each.timestamp), as_of), []
    for message in messages:
        day = message.timestamp.date() if message.timestamp else day
        days.append(day)
    return days


def _telling_turns(clean: Conversation, policy: Policy, days: list[date], as_of: date) -> set[int]:
    """Those that gave an expired note, and the echoes of it."""
    reading = Reading.of(sort_into_fields(lower(clean), policy.fields), None)
    due = expiry_days(reading, policy, lambda unit: days[unit.turns[-1]])
    expired = [unit for unit in reading.raw.units if due[unit.id] <= as_of]
    echoes = fallout_of(reading, {unit.id for unit in expired}).echoes
    return {unit.turns[-1] for unit in expired}.union(
        at
        for at, each in enumerate(clean.messages)
        if echoes.repeats(at, " ".join((each.content, *(c.arguments for c in each.tool_calls))))
    )
