"""A model's verdicts on which notes end which, and how they are read back from the IR."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from memcomp.ir.units import Unit

JUDGED = "judged"  # the tag of a note that a model has weighed against its user's other notes


@dataclass(slots=True)
class Verdicts:
    """By linked ids. `new` are the notes that were judged, and `seen` those shown beside them."""

    new: set[str] = field(default_factory=set)
    seen: set[str] = field(default_factory=set)
    ended_by: dict[str, str] = field(default_factory=dict)


def ended_by_verdict(units: Sequence[Unit]) -> dict[str, Unit]:
    """A verdict lapses when the later note is gone, or has been extracted anew."""
    judged = {unit.id: unit for unit in units if JUDGED in unit.tags}
    return {unit.id: judged[unit.ended_by] for unit in units if unit.ended_by in judged}


def is_overruled(old: Unit, new: Unit) -> bool:
    """Whether no rule may end `old` by `new`, as a model has had its say on them."""
    if not old.slots or new.origin == "edit":
        return False
    return (JUDGED in old.tags and JUDGED in new.tags) or (new.origin == "model" and not new.slots)
