"""When notes expire. Each telling does so alone, so a fact lasts as long as its last."""

from collections.abc import Callable
from datetime import date

from memcomp.compiler.withdrawal.fallout import fallout_of
from memcomp.compiler.withdrawal.reading import Reading
from memcomp.ir.remarks import Remark
from memcomp.ir.units import Memory, Unit
from memcomp.options import FrontEndOptions
from memcomp.policy import Policy


def expiry_day(said: date, lifetime_days: int | None) -> date:
    """The first day on which it is too old."""
    if lifetime_days is None:
        return date.max
    return date.fromordinal(min(said.toordinal() + lifetime_days + 1, date.max.toordinal()))


def expiry_days(
    reading: Reading, policy: Policy, day_of: Callable[[Unit], date]
) -> dict[str, date]:
    """Of each raw note, given the day on which it was said."""
    lifetimes = {
        name: policy.lifetime_days(name) for name in ("", *(f.name for f in policy.fields))
    }
    return {
        unit.id: expiry_day(day_of(unit), lifetimes.get(reading.field(unit), lifetimes[""]))
        for unit in reading.raw.units
    }


def without_expired(raw: Memory, options: FrontEndOptions) -> tuple[Memory, tuple[Remark, ...]]:
    """One conversation's raw IR, with a remark on each turn that lost a note.

    An undated note is as old as the dated one before it, or else the first, or else new.
    """
    policy, as_of = options.policy, options.day
    if policy is None or not policy.expires:
        return raw, ()
    day, days = next((unit.said for unit in raw.units if unit.said), as_of), {}
    for unit in raw.units:
        day = days[unit.id] = unit.said or day
    if expiry_day(min(days.values(), default=as_of), policy.shortest_lifetime_days) > as_of:
        return raw, ()
    reading = Reading.of(raw, None)
    due = expiry_days(reading, policy, lambda unit: days[unit.id])
    if not (expired := {name for name, day in due.items() if day <= as_of}):
        return raw, ()
    fallout = fallout_of(reading, expired)
    turns = sorted({unit.turns[-1] for unit in raw.units if unit.id in fallout.gone})
    return fallout.applied_to(raw), tuple(Remark("dropped", "expired", f"u{at}") for at in turns)
