"""Joins a part to a conversation that was stored without a transcript.

Of most of its turns only the place and the rough time are known, so an edit cannot be told from
a replay. A part either has all of them and takes their place, or adds only what lies outside.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from memcomp.linking.parts.align import Pair, is_flat
from memcomp.linking.parts.place import Slot, Slots, first_time, last_time
from memcomp.linking.transcript import UNKNOWN


def reopens_unknown(held: Slots, opening: Slots, part: Slots) -> bool:
    """Whether `part` begins with as many turns and tokens as those, and any that is known."""
    span = _span(held)
    old, new = held[span.start : span.stop], part[: len(span)]
    if not old or len(new) < len(old):
        return False
    tokens = [sum(slot.turn.tokens for slot in side) for side in (old, [*opening, *new])]
    known = {slot.turn.mark for slot in old if not _is_unknown(slot)}
    return tokens[0] == tokens[1] and (not known or any(s.turn.mark in known for s in new))


def in_place_of_unknown(
    held: Slots, part: Slots, pairs: Sequence[Pair], reopens: bool
) -> list[Slot] | None:
    """All the turns, if `part` runs from the first unknown one to the end."""
    if not (span := _span(held)):
        return None
    old, within = held[span.start :], [(a - span.start, b) for a, b in pairs if a >= span.start]
    if not ((reopens and span.stop == len(held)) or _covers(old, part, within)):
        return None
    same = {b: held[a] for a, b in pairs}
    offset = max(0, within[0][1] - within[0][0]) if within else 0
    for at, slot in enumerate(part):
        if earlier := same.get(at) or (old[at - offset] if 0 <= at - offset < len(old) else None):
            slot.turn = replace(slot.turn, arrival=earlier.turn.arrival)
    return [*(slot for slot in held[: span.start] if slot not in same.values()), *part]


def among_unknown(held: Slots, part: Slots, pairs: Sequence[Pair], reopens: bool) -> set[Slot]:
    """The turns of `part` that the store has without knowing them."""
    if not (span := _span(held)):
        return set()
    old, shared = held[span.start : span.stop], [b for a, b in pairs if a in span]
    start, end, paired = first_time(old), last_time(old), {b for _, b in pairs}

    def is_within(at: int, time: float | None) -> bool:
        if reopens:
            return at < len(span)
        precedes_shared = bool(shared) and at < shared[-1]
        if time is None or start is None or end is None:
            return precedes_shared
        if time == end:
            return precedes_shared if shared else _is_unknown(old[-1])
        return start <= time < end

    return {s for at, s in enumerate(part) if at not in paired and is_within(at, s.turn.time)}


def _covers(held: Slots, part: Slots, pairs: Sequence[Pair]) -> bool:
    start, end = first_time(part), last_time(part)
    held_start, held_end = first_time(held), last_time(held)
    if end is not None and held_end is not None and end < held_end:
        return False
    if pairs and pairs[0][1] >= pairs[0][0] and len(part) >= len(held):
        return True
    if start is None or held_start is None or is_flat([slot.turn for slot in held]):
        return all(map(_is_unknown, held)) and start == held_start and len(part) >= len(held)
    return start <= held_start


def _span(held: Slots) -> range:
    """The turns that came together with the unknown ones."""
    arrival = next((slot.turn.arrival for slot in held if _is_unknown(slot)), None)
    found = [at for at, slot in enumerate(held) if slot.turn.arrival == arrival]
    return range(found[0], found[-1] + 1) if found else range(0)


def _is_unknown(slot: Slot) -> bool:
    return slot.turn.mark.startswith(UNKNOWN)
