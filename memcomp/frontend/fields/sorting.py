"""Puts notes into fields. It only adds to a note, so other fields can be applied later."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from memcomp.frontend.fields.matching import field_for
from memcomp.frontend.fields.statements import Statement, statements_in
from memcomp.ir.profile import field_of
from memcomp.ir.tags import BARE, CHANGED, SOLE
from memcomp.ir.topics import FIELD_OF_TAG
from memcomp.ir.units import Memory, Unit
from memcomp.language.english.choices import read_choice
from memcomp.policy import Field, Policy


def sort_into_fields(
    memory: Memory, fields: Sequence[Field], before: Sequence[Field] | None = None
) -> Memory:
    """The raw IR with its notes in `fields`, and in no others, and with their weights.

    For a stored IR, `before` are the fields that it was made with. A model's notes stay where it
    put them, and are matched only against the fields that it was not told of.
    """
    own = _definitions(fields)
    known = own if before is None else _definitions(before)
    if before is None or own != known:
        names = {each.name for each in own}
        units = (_without_field(unit, names) for unit in memory.units)
        memory = replace(memory, units=tuple(units))
        if own:
            memory = _matched(memory, own, {each.name for each in own if each not in known})
    return with_field_settings(memory, fields)


def fields_key(fields: Sequence[Field]) -> str:
    """For the key of a stored raw IR, which serves any weights. Empty without fields."""
    own = _definitions(fields)
    return f"+fields-{Policy(fields=own).fingerprint}" if own else ""


def with_field_settings(memory: Memory, fields: Sequence[Field]) -> Memory:
    """Each note takes its field's weight, and whether that holds one value."""
    by_name = {each.name: each for each in fields}

    def settled(unit: Unit) -> Unit:
        tagged = (name for tag, name in FIELD_OF_TAG.items() if tag in unit.tags)
        field = by_name.get(field_of(unit) or next(tagged, ""))
        weight, is_sole = (field.weight, not field.many) if field else (1.0, False)
        if (weight, is_sole) == (unit.weight, SOLE in unit.tags):
            return unit
        tags = unit.tagged(SOLE) if is_sole else unit.tagged(without=(SOLE,))
        return replace(unit, weight=float(weight), tags=tags)

    return replace(memory, units=tuple(map(settled, memory.units)))


def _definitions(fields: Sequence[Field]) -> tuple[Field, ...]:
    """Of the team's own fields, only what decides which notes they take."""
    own = (Field(e.name, e.description, tuple(e.examples)) for e in fields if e.is_own)
    return tuple(sorted(own, key=lambda each: each.name))


def _without_field(unit: Unit, defined: Collection[str]) -> Unit:
    if not (unit.field or unit.field_ended) or (
        unit.origin != "embedded" and unit.field in defined
    ):
        return unit
    tags = unit.tagged(without=(BARE, CHANGED, SOLE))
    return replace(unit, field="", field_value="", field_ended="", tags=tags)


def _matched(memory: Memory, fields: tuple[Field, ...], new: Collection[str]) -> Memory:
    sorted_units = {}
    for statement in statements_in(memory):
        unit = statement.unit
        if unit.field or not (unit.origin == "embedded" or new):
            continue
        name = field_for(statement, fields)
        if unit.origin == "embedded" or name in new:
            sorted_units[unit.id] = _in_field(statement, name)
    return replace(memory, units=tuple(sorted_units.get(unit.id, unit) for unit in memory.units))


def _in_field(statement: Statement, name: str) -> Unit:
    """Without a field it may still end an entry, as "not Ryanair any more" does."""
    unit, choice = statement.unit, read_choice(statement.words, name)
    tags = unit.tagged(CHANGED) if choice.changes else unit.tags
    if name and (choice.value or choice.ended):
        tags = tuple(sorted((*tags, BARE))) if statement.is_bare else tags
        return replace(
            unit, field=name, field_value=choice.value, field_ended=choice.ended, tags=tags
        )
    if choice.changes and choice.ended:
        return replace(unit, field_ended=choice.ended, tags=tags)
    return unit
