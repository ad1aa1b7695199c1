"""Which turns of a part the store already has."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from memcomp.archives.records import MadeOf
from memcomp.linking.transcript import Turn

Pair = tuple[int, int]  # a stored turn, and the same turn in the part

_TELLING_CHARACTERS = 16  # anyone may say "OK" twice
_RESTAMPED_TURNS = 4


def align(held: Sequence[Turn], part: Sequence[Turn], made_of: MadeOf) -> list[Pair]:
    if _is_restamped(held, part, made_of):
        return [(at, at) for at in range(len(held))]
    blocks = [
        block
        for block in _blocks(held, part, by_time=made_of != "calls")
        if _times_agree([(held[a], part[b]) for a, b in block], made_of)
    ]
    stamps = [Counter(map(slot_in_time, side)) for side in (held, part)]

    def is_surely_same(old: Turn, new: Turn) -> bool:
        if old.erased and not old.asks:
            return True
        when = slot_in_time(new)
        return new.time is not None and stamps[0][when] == stamps[1][when] == 1 and is_timed

    def is_credible(block: list[Pair]) -> bool:
        said = [part[b].message for _, b in block]
        is_overlap = block[0][1] == 0 and block[-1][0] == len(held) - 1
        return (
            len(block) in (len(held), len(part))
            or any(is_surely_same(held[a], part[b]) for a, b in block)
            or (
                sum(len(each.content) for each in said) >= _TELLING_CHARACTERS
                and (is_overlap or len(block) > 1 or said[0].role == "user")
            )
        )

    is_timed = not is_flat([*held, *part])
    pairs = [pair for block in filter(is_credible, blocks) for pair in block]
    if not pairs or (is_timed and any(held[a].time == part[b].time is not None for a, b in pairs)):
        return pairs
    # Without a clock, a sentence in the middle of both is one that was said again.
    (first_held, first_new), (last_held, last_new) = pairs[0], pairs[-1]
    overlaps = 0 in (first_held, first_new) and (
        last_held == len(held) - 1 or last_new == len(part) - 1
    )
    opens_a_part = first_new == 0 and (len(pairs) > 1 or not held[first_held].follows)
    is_mostly_shared = 2 * len(pairs) >= min(len(held), len(part))
    return pairs if overlaps or opens_a_part or is_mostly_shared else []


def is_same(old: Turn, new: Turn) -> bool:
    """`new` has its full mark, which `old` may not."""
    return old.mark in (new.mark, new.weak_mark)


def is_flat(turns: Sequence[Turn]) -> bool:
    """Whether their times say nothing of their order."""
    return len({turn.time for turn in turns} - {None}) <= 1


def slot_in_time(turn: Turn) -> tuple[float | None, str]:
    return turn.time, turn.message.role


def _is_restamped(held: Sequence[Turn], part: Sequence[Turn], made_of: MadeOf) -> bool:
    """An export may date all its turns by the last, or be read in another time zone."""
    if len(part) < len(held) or not all(map(is_same, held, part)):
        return False
    grew = made_of != "rows" and len(part) > len(held) and is_flat(part[: len(held) + 1])
    return grew or len(held) >= _RESTAMPED_TURNS


def _blocks(held: Sequence[Turn], part: Sequence[Turn], by_time: bool) -> list[list[Pair]]:
    by_time = by_time and all(turn.message.timestamp for turn in (*held, *part))
    old = [(turn.mark, turn.time if by_time else None) for turn in held]
    known, new = set(old), []
    for turn in part:
        key = (turn.mark, turn.time if by_time else None)
        new.append(key if key in known else (turn.weak_mark, key[1]))
    # A fuller export is the usual case, and the matcher can take quadratic time.
    shared = min(len(held), len(part))
    shared = next((at for at in range(shared) if not is_same(held[at], part[at])), shared)
    if by_time:
        shared = next((at for at in range(shared) if held[at].time != part[at].time), shared)
    if shared < min(len(held), len(part), _RESTAMPED_TURNS):
        shared = 0
    found = SequenceMatcher(None, old[shared:], new[shared:], autojunk=False).get_matching_blocks()
    runs = [(0, 0, shared), *((a + shared, b + shared, size) for a, b, size in found)]
    return [[(a + n, b + n) for n in range(size)] for a, b, size in runs if size]


def _times_agree(block: Sequence[tuple[Turn, Turn]], made_of: MadeOf) -> bool:
    """A call that sends a history again dates its last prompt anew."""
    if made_of == "calls" and any(
        None in (old.time, new.time) or new.message.tool_calls for old, new in block
    ):
        return True
    return all(None in (old.time, new.time) or old.time == new.time for old, new in block)
