"""The text form of the IR, one entity or unit a line.

    memory 1 en
    entity user user "User" @0,2
    fact u2.0 user "works at Acme" @2 predicate=works_at object=Acme said=2024-03-14

`parse_memory(print_memory(memory)) == memory` for every memory.
"""

import json
import re
from typing import Any

import msgspec

from memcomp.errors import InputError
from memcomp.ir.codec import IR_VERSION, check_version
from memcomp.ir.units import Entity, Memory, Unit

_BARE = r"[\w.:+-]+"
_VALUE = rf'"(?:[^"\\]|\\.)*"|{_BARE}'
_VALUES = rf"(?:{_VALUE})(?:,(?:{_VALUE}))*"
_LINE = re.compile(rf"(\w+) ({_VALUE}) ({_VALUE}) ({_VALUE}) @([\d,]*)((?: \w+={_VALUES})*)")
_ATTRIBUTE = re.compile(rf" (\w+)=({_VALUES})")
_LISTS = frozenset({"aliases", "mentions", "needs", "covers", "tags", "topics"})


def print_memory(memory: Memory) -> str:
    episodes = f" episodes={','.join(map(str, memory.episodes))}" if memory.episodes else ""
    lines = [f"memory {IR_VERSION} {memory.language}{episodes}"]
    for entity in memory.entities:
        lines.append(_line("entity", entity, ("id", "kind", "name")))
    for unit in memory.units:
        lines.append(_line(unit.kind, unit, ("id", "speaker", "text")))
    return "\n".join(lines)


def parse_memory(text: str) -> Memory:
    """Blank lines and lines that start with `#` are ignored, and the first line is optional."""
    entities, units, head = [], [], Memory()
    for number, raw_line in enumerate(text.split("\n"), 1):
        line = raw_line.strip()
        if not line or line.startswith("#"):
            continue
        if header := re.fullmatch(r"memory (\d+) (\S+)(?: episodes=(\d+(?:,\d+)*))?", line):
            check_version(int(header[1]))
            episodes = tuple(map(int, header[3].split(","))) if header[3] else ()
            head = Memory(language=header[2], episodes=episodes)
            continue
        try:
            item = _parse_line(line)
        except (ValueError, msgspec.ValidationError) as error:
            raise InputError(f"line {number} of the IR cannot be read: {error}") from error
        if isinstance(item, Entity):
            entities.append(item)
        else:
            units.append(item)
    return Memory(tuple(entities), tuple(units), head.language, head.episodes)


def _line(keyword: str, item: Entity | Unit, leading: tuple[str, str, str]) -> str:
    fields = msgspec.to_builtins(item)
    first, second, label = (fields.pop(name) for name in leading)
    fields.pop("kind", None)
    turns = ",".join(map(str, fields.pop("turns")))
    attributes = "".join(
        f" {name}={','.join(map(_spell, value)) if name in _LISTS else _spell(value)}"
        for name, value in fields.items()
    )
    quoted = json.dumps(label, ensure_ascii=False)
    return f"{keyword} {_spell(first)} {_spell(second)} {quoted} @{turns}{attributes}"


def _spell(value: object) -> str:
    if isinstance(value, str) and re.fullmatch(_BARE, value):
        return value
    return json.dumps(value, ensure_ascii=False)


def _read(value: str) -> str:
    return str(json.loads(value)) if value.startswith('"') else value


def _parse_line(line: str) -> Entity | Unit:
    match = _LINE.fullmatch(line)
    if not match:
        raise ValueError('expected KIND ID SPEAKER "TEXT" @TURNS NAME=VALUE...')
    keyword, first, second, label, turns, attributes = match.groups()
    shape = Entity if keyword == "entity" else Unit
    fields: dict[str, Any] = {}
    for name, spelled in _ATTRIBUTE.findall(attributes):
        if name not in shape.__struct_fields__:
            raise ValueError(f"unknown attribute {name!r}")
        values = [_read(value) for value in re.findall(_VALUE, spelled)]
        fields[name] = values if name in _LISTS else ",".join(values)
    fields |= {"id": _read(first), "turns": [int(turn) for turn in turns.split(",") if turn]}
    if keyword == "entity":
        return msgspec.convert(fields | {"kind": _read(second), "name": _read(label)}, Entity)
    fields |= {"kind": keyword, "speaker": _read(second), "text": _read(label)}
    return msgspec.convert(fields, Unit, strict=False)
