"""The invariants that hold after the front end and after every pass."""

from memcomp.ir.units import Memory, Unit


class InvalidMemoryError(RuntimeError):
    """The IR is inconsistent, which is a bug in whatever produced it."""


def verify(memory: Memory, after: str) -> None:
    """Check that ids are unique, references resolve and every unit cites a source turn."""
    entities = {entity.id for entity in memory.entities}
    units = {unit.id for unit in memory.units}
    if len(entities) != len(memory.entities) or len(units) != len(memory.units):
        raise InvalidMemoryError(f"after {after}: an id is used twice")
    for unit in memory.units:
        if fault := _fault(unit, entities, units):
            raise InvalidMemoryError(f"after {after}: {unit.id} {fault}")


def _fault(unit: Unit, entities: set[str], units: set[str]) -> str | None:
    if not unit.turns:
        return "cites no source turn"
    if not unit.text:
        return "has no text"
    if unit.speaker not in entities or (unit.subject and unit.subject not in entities):
        return "has an unknown speaker or subject"
    if unit.mentions and not entities.issuperset(unit.mentions):
        return "mentions an unknown entity"
    if unit.needs or unit.covers:
        linked = unit.needs + unit.covers
        if unit.id in linked or not units.issuperset(linked):
            return "refers to itself or to a unit that is gone"
    if unit.start and unit.end and unit.end < unit.start:
        return "ends before it starts"
    return None
