"""Brings a stored IR under today's rules for invisible characters and speakers' names."""

import re

import msgspec
from msgspec.structs import replace

from memcomp.invisible import may_hide, with_visible_strings
from memcomp.ir.codec import decode_memory
from memcomp.ir.units import Entity, Memory
from memcomp.speaker_names import shown_name

_SPEAKERS = ("user", "assistant", "tool")
_ESCAPED_CONTROL = re.compile(r"\\[ubfr]")


class _Entities(msgspec.Struct):
    entities: tuple[Entity, ...] = ()


class _StoredEntities(msgspec.Struct):
    memory: _Entities


def decode_cleaned(text: str) -> Memory:
    memory = decode_memory(text)
    if may_hide(text) or _ESCAPED_CONTROL.search(text):
        memory = _with_visible_text(memory)
    return replace(memory, entities=_with_shown_names(memory.entities))


def has_misleading_names(text: str) -> bool:
    """Whether `decode_cleaned` would rename a speaker. It leaves the units unread."""
    try:
        entities = msgspec.json.decode(text, type=_StoredEntities).memory.entities
    except msgspec.DecodeError:  # whoever decodes it will report that
        return False
    return _with_shown_names(entities) != entities


def _with_visible_text(memory: Memory) -> Memory:
    """Ids are cleaned too, so that a speaker is the same one in a later conversation."""
    cleaned = with_visible_strings(memory)
    entities: dict[str, Entity] = {}
    for entity in cleaned.entities:
        first = entities.setdefault(entity.id, entity)
        entities[entity.id] = replace(first, turns=tuple(sorted({*first.turns, *entity.turns})))
    units = (unit if unit.text.strip() else replace(unit, text="…") for unit in cleaned.units)
    return replace(cleaned, entities=tuple(entities.values()), units=tuple(units))


def _with_shown_names(entities: tuple[Entity, ...]) -> tuple[Entity, ...]:
    return tuple(
        replace(each, name=shown_name(each.name, each.kind) or each.kind.capitalize())
        if each.kind in _SPEAKERS
        else each
        for each in entities
    )
