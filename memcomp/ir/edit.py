"""Removing units without leaving references to them behind."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from memcomp.ir.units import Unit


def remove_units(units: Iterable[Unit], heirs: Mapping[str, str | None]) -> tuple[Unit, ...]:
    """`units` without the keys of `heirs`. References go to each one's heir, if it has one."""

    def follow(unit: Unit, references: tuple[str, ...]) -> tuple[str, ...]:
        found: dict[str, None] = {}
        for reference in references:
            target: str | None = reference
            while target is not None and target in heirs:
                target = heirs[target]
            if target is not None and target != unit.id:
                found[target] = None
        return tuple(found)

    kept = []
    for unit in units:
        if unit.id in heirs:
            continue
        if any(reference in heirs for reference in unit.needs + unit.covers):
            unit = replace(unit, needs=follow(unit, unit.needs), covers=follow(unit, unit.covers))
        kept.append(unit)
    return tuple(kept)


def joined_turns(*units: Unit) -> tuple[int, ...]:
    return tuple(sorted({turn for unit in units for turn in unit.turns}))
