"""The retention bound: the least valuable units leave the raw IR for good."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from memcomp.ir.edit import remove_units
from memcomp.ir.remarks import Remark
from memcomp.ir.units import Memory
from memcomp.linking.fading import is_stable
from memcomp.linking.link import id_prefix
from memcomp.linking.sources import Source, tail_of, transcript_of
from memcomp.linking.transcript import sealing

_HEIRS = ("merged", "closed")


def bounded_units(raw: Memory, memory: Memory) -> set[str]:
    """The units that count towards the bound: not those that the passes derive from others."""
    return {unit.id for unit in raw.units}.intersection(unit.id for unit in memory.units)


def evict_units(
    sources: Sequence[Source],
    raw: Memory,
    memory: Memory,
    importance: Mapping[str, float],
    history: Iterable[Remark],
    max_units: int,
) -> tuple[list[Source], list[Remark]]:
    """`memory` is what the passes made of `raw`, and `history` their remarks. Stable units go last.

    With a unit go those that it absorbed or closed, so that no stale value becomes current again.
    """
    followers: dict[str, list[str]] = {}
    for remark in history:
        if remark.into and (remark.action in _HEIRS or remark.reason == "disowned"):
            followers.setdefault(remark.into, []).append(remark.unit)
    for unit in memory.units:
        for other in unit.needs:
            followers.setdefault(other, []).append(unit.id)
    kept = bounded_units(raw, memory)
    bearers = {unit.covers[0] for unit in memory.units if unit.kind == "relation" and unit.covers}
    weakest = sorted(
        (unit for unit in memory.units if unit.id in kept),
        key=lambda unit: (is_stable(unit) or unit.id in bearers, importance.get(unit.id, 0)),
    )
    evicted: dict[str, None] = {}
    for unit in weakest:
        if len(kept) <= max_units:
            break
        leaving = [unit.id]
        while leaving:
            if (name := leaving.pop()) not in evicted:
                evicted[name] = None
                kept.discard(name)
                leaving += followers.get(name, ())
    remarks = [Remark("dropped", "evicted", name) for name in evicted]
    # An episode's questions and filler are kept only to read its other units by.
    alive = {memory.episode_of(unit) for unit in memory.units if unit.id in kept}
    gone = {*evicted, *(unit.id for unit in raw.units if raw.episode_of(unit) not in alive)}
    return [without_units(source, gone) for source in sources], remarks


def without_units(source: Source, gone: set[str]) -> Source:
    """`gone` has the ids of linked units."""
    prefix = id_prefix(source.conversation_id)
    own = dict.fromkeys(unit.id for unit in source.ir.units if prefix + unit.id in gone)
    if not own:
        return source
    units = remove_units(source.ir.units, own)
    # The text of a turn goes with any of its units, and so does text that never gave one.
    intact = {turn for unit in units for turn in unit.turns}.difference(
        turn for unit in source.ir.units if unit.id in own for turn in unit.turns
    )
    transcript = sealing(transcript_of(source), set(range(source.turns)) - intact)
    tail = tail_of([turn.message for turn in transcript.turns])
    return replace(source, ir=replace(source.ir, units=units), tail=tail, transcript=transcript)
