"""Where a part's new turns go among the stored ones, and which of those they replace.

A part speaks for the stretch that it covers. In doubt nothing is replaced, so nothing is lost.
"""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from msgspec.structs import replace

from memcomp.archives.records import MadeOf
from memcomp.conversation import Message
from memcomp.linking.parts.align import Pair, is_flat, slot_in_time
from memcomp.linking.transcript import Turn

_LEAST_ALIKE = 0.6
_WORDS_COMPARED = 200


@dataclass(eq=False, slots=True)
class Slot:
    """A turn while its conversation is put together."""

    turn: Turn
    stored_at: int | None = None
    read: Message | None = None  # as tonight's input has it, not yet sanitized


Slots = Sequence[Slot]


def place(held: Slots, part: Slots, pairs: Sequence[Pair], made_of: MadeOf) -> list[Slot] | None:
    """Of a pair the stored slot stands. None if `part` is of a version that was left behind."""
    if made_of == "export":
        same = {new: held[old] for old, new in pairs}
        is_older = _ends(part)[1] < _ends(held)[1]
        return None if is_older else [same.get(at, slot) for at, slot in enumerate(part)]
    if not pairs:
        return _after(held, part, True) if _rewrites(held, part, made_of) else _beside(held, part)
    restarts = pairs[0] == (0, 0)
    claims = restarts or made_of != "rows"  # rows of one stretch may lie in any files
    result = _before(held[: pairs[0][0]], part[: pairs[0][1]], claims)
    for (old, new), (next_old, next_new) in zip(pairs, [*pairs[1:], pairs[-1]], strict=True):
        gone, come = held[old + 1 : next_old], part[new + 1 : next_new]
        # Applications leave tool traffic out of the history that they send again.
        stays = not claims or (made_of == "calls" and not come and all(map(_is_tool_use, gone)))
        result += [held[old], *(_by_time(gone, come) if stays else _replacing(gone, come))]
    rest, added = held[pairs[-1][0] + 1 :], part[pairs[-1][1] + 1 :]
    if not (rest and added):
        is_edit = result != list(held[: len(result)])
        goes_on = rest and rest[0].turn.follows and _ends(rest)[1] > _ends(part)[1]
        is_stale = is_edit and goes_on and restarts and made_of != "rows"
        return None if is_stale else [*result, *rest, *added]
    if not claims:
        return result + _beside(rest, added, first=True)
    is_version = restarts and (not is_flat(_turns(part)) or _are_alike(rest[0], added[0]))
    ending = _after(rest, added, is_version)
    return None if ending is None else result + ending


def first_time(slots: Slots) -> float | None:
    return next((time for slot in slots if (time := slot.turn.time) is not None), None)


def last_time(slots: Slots) -> float | None:
    return first_time(slots[::-1])


def _rewrites(held: Slots, part: Slots, made_of: MadeOf) -> bool:
    """Whether a part that shares no turn with the stored ones is an edit of them."""
    old, new = _turns(held), _turns(part)
    if slot_in_time(old[0]) != slot_in_time(new[0]):
        return False
    if not (is_flat(old) or is_flat(new)):
        return True
    if made_of != "record" or [*map(slot_in_time, old)] != [*map(slot_in_time, new)]:
        return False
    if old[0].time is None:
        return old[-1].mark == new[-1].mark and _are_alike(held[0], part[0])
    return len(old) == 1 or _are_alike(held[0], part[0])


def _before(held: Slots, new: Slots, claims: bool) -> list[Slot]:
    """The turns of both sides before the first that they share."""
    if not (held and new):
        return [*held, *new]
    start, keep = _ends(new)[0], len(held)
    while keep:
        turn, back = held[keep - 1].turn, len(held) - keep + 1
        is_covered = claims and turn.time is not None and turn.time > start > -math.inf
        if not (is_covered or (back <= len(new) and _coincide(turn, new[-back].turn))):
            break
        keep -= 1
    return _by_time(held[:keep], _replacing(held[keep:], new))


def _after(held: Slots, new: Slots, is_version: bool) -> list[Slot] | None:
    """The turns of both sides after the last that they share."""
    end, gone = _ends(new)[1], 0
    for at, turn in enumerate(_turns(held)):
        if turn.time is not None and end > -math.inf and turn.time != end:
            if turn.time > end and turn.follows:
                return None
            is_covered = turn.time < end
        else:
            is_covered = turn.follows or (
                is_version and at < len(new) and _coincide(turn, new[at].turn)
            )
        if not is_covered:
            break
        gone += 1
    return [*_replacing(held[:gone], new), *held[gone:]]


def _beside(held: Slots, new: Slots, first: bool = False) -> list[Slot]:
    """Between two stored parts, in the last place that the times allow, or else in the `first`."""
    start, end = _ends(new)
    if start == -math.inf:
        return [*new, *held] if first else [*held, *new]
    earliest = max((at + 1 for at, each in enumerate(held) if _time(each, end) < end), default=0)
    latest = next((at for at, each in enumerate(held) if _time(each, start) > start), len(held))
    seams = [
        at
        for at in range(earliest, latest + 1)
        if at in (0, len(held)) or not held[at].turn.follows
    ]
    if not seams:
        return _by_time(held, new)
    at = seams[0 if first else -1]
    return [*held[:at], *new, *held[at:]]


def _by_time(held: Slots, new: Slots) -> list[Slot]:
    return list(heapq.merge(held, new, key=_time))


def _replacing(gone: Slots, new: Slots) -> list[Slot]:
    """An edited turn is as old as the one that it replaces."""
    for old, slot in zip(gone, new, strict=False):
        if _time(slot) <= _time(old):
            slot.turn = replace(slot.turn, arrival=old.turn.arrival)
    return list(new)


def _coincide(old: Turn, new: Turn) -> bool:
    return slot_in_time(old) == slot_in_time(new)


def _are_alike(old: Slot, new: Slot) -> bool:
    words = [each.turn.message.content.lower().split()[:_WORDS_COMPARED] for each in (old, new)]
    return SequenceMatcher(None, words[0], words[1]).ratio() >= _LEAST_ALIKE


def _is_tool_use(slot: Slot) -> bool:
    return slot.turn.message.role != "user" and (
        slot.turn.message.role == "tool" or slot.turn.sealed or bool(slot.turn.message.tool_calls)
    )


def _turns(slots: Slots) -> list[Turn]:
    return [slot.turn for slot in slots]


def _time(slot: Slot, undated: float = -math.inf) -> float:
    return undated if (time := slot.turn.time) is None else time


def _ends(slots: Slots) -> tuple[float, float]:
    times = [time for slot in slots if (time := slot.turn.time) is not None]
    return min(times, default=-math.inf), max(times, default=-math.inf)
