"""The raw IR of a joined conversation of which some turns are sealed, and cannot be read again."""

import re
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from memcomp.ir.edit import remove_units
from memcomp.ir.units import Memory, Unit

_NUMBERED_BY_TURN = re.compile(r"u(\d+)(\.\d+)")


def unaffected(before: Memory, after: Memory, moved: Mapping[int, int]) -> set[int]:
    """The stored turns that the front end reads alike with and without their new neighbours.

    Both readings lack the sealed turns, which the stored units did not, so these are the better.
    It holds however far the front end looks.
    """
    old, new = _claims(before), _claims(after)
    return {was for was, now in moved.items() if old.get(was) == new.get(now)}


def splice(
    stored: Memory, fresh: Memory, moved: Mapping[int, int], settled: Collection[int]
) -> Memory:
    """`fresh`, with the stored units of the `settled` turns. `moved` renumbers stored turns."""
    if not settled:
        return fresh
    taken = {moved[turn] for turn in settled}
    kept = [unit for unit in stored.units if all(turn in settled for turn in unit.turns)]
    added = [unit for unit in fresh.units if not taken.issuperset(unit.turns)]
    names: dict[str, str] = {}
    used = {unit.id for unit in added}
    for unit in kept:
        name = unit.id
        if (numbered := _NUMBERED_BY_TURN.fullmatch(name)) and int(numbered[1]) in moved:
            name = f"u{moved[int(numbered[1])]}{numbered[2]}"
        while name in used:
            name += "s"
        used.add(name)
        names[unit.id] = name
    carried = [_carried(unit, names, moved, stored.language, fresh.language) for unit in kept]
    # A new unit may refer to a stored one, but only if that still says the same.
    texts = {unit.id: unit.text for unit in (*carried, *added)}
    lost = dict.fromkeys(unit.id for unit in fresh.units if texts.get(unit.id) != unit.text)
    units = sorted(
        (*carried, *remove_units(added, lost)),
        key=lambda unit: unit.turns[-1 if unit.kind == "summary" else 0],
    )
    known = {entity.id for entity in fresh.entities}
    entities = (
        replace(entity, turns=tuple(moved[turn] for turn in entity.turns if turn in moved))
        for entity in stored.entities
        if entity.id not in known
    )
    inside = {moved[turn] for turn in settled if moved.get(turn - 1) == moved[turn] - 1}
    episodes = {*fresh.episodes} - inside | {moved.get(turn) for turn in stored.episodes} & inside
    return replace(
        fresh,
        entities=(*fresh.entities, *entities),
        units=tuple(units),
        episodes=tuple(sorted(turn for turn in episodes if turn)),
    )


def _claims(memory: Memory) -> dict[int, list[Unit]]:
    found: dict[int, list[Unit]] = {}
    for unit in memory.units:
        spoken = unit.language or memory.language
        claim = replace(unit, id="", turns=(), needs=(), covers=(), language=spoken)
        found.setdefault(unit.turns[0], []).append(claim)
    return found


def _carried(
    unit: Unit, names: Mapping[str, str], moved: Mapping[int, int], was: str, language: str
) -> Unit:
    spoken = unit.language or was
    return replace(
        unit,
        id=names[unit.id],
        turns=tuple(moved[turn] for turn in unit.turns),
        needs=tuple(names[other] for other in unit.needs if other in names),
        covers=tuple(names[other] for other in unit.covers if other in names),
        language="" if spoken == language else spoken,
    )
