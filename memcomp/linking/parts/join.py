"""A stored conversation, taking in tonight's parts of it one by one."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from msgspec.structs import replace

from memcomp.archives.records import MadeOf
from memcomp.conversation import Message
from memcomp.linking.parts.align import Pair, align, is_same
from memcomp.linking.parts.place import Slot, last_time, place
from memcomp.linking.parts.unknown import among_unknown, in_place_of_unknown, reopens_unknown
from memcomp.linking.transcript import UNKNOWN, Transcript, Turn, mark_of, sealed, short_hash

Fate = Literal["joined", "unchanged", "outdated"]


class Join:
    """The system messages that open a part are no turns of it: every part may repeat them."""

    def __init__(self, stored: Transcript) -> None:
        self.stored = stored
        self._opening, self._body = _split([Slot(t, at) for at, t in enumerate(stored.turns)])
        self.retired, self.parts = list(stored.retired), list(stored.parts)
        self.aliases = dict.fromkeys(stored.aliases)

    @property
    def slots(self) -> list[Slot]:
        return [*self._opening, *self._body]

    def add(
        self, messages: Sequence[Message], tokens: Sequence[int], made_of: MadeOf, arrival: int
    ) -> Fate:
        turns = [
            Turn(m, mark_of(m), n, arrival, True) for m, n in zip(messages, tokens, strict=True)
        ]
        opening, part = _split([Slot(turn, read=turn.message) for turn in turns])
        part[0].turn = replace(part[0].turn, follows=False)
        held, digest = self._body, _digest(part)
        marks = {each.mark for each in (*self.retired, *(slot.turn for slot in held))}
        is_replay = digest in self.parts and all(
            each.turn.mark in marks or each.turn.weak_mark in marks for each in part
        )
        pairs = _align(held, part, made_of)
        if is_replay:
            for old, new in pairs:
                held[old].read = part[new].read
            return "unchanged" if len(pairs) == len(part) else "outdated"
        reopens = reopens_unknown(held, opening, part)
        if body := in_place_of_unknown(held, part, pairs, reopens) if held else part:
            pairs, held = [], []
        else:
            news = self._news(held, part, pairs, among_unknown(held, part, pairs, reopens))
            if len(news) < len(part):
                if len(news) == len(pairs):
                    return "outdated"
                part, pairs = news, _align(held, news, made_of)
            body = place(held, part, pairs, made_of)
        if body is None:
            return "outdated"
        restated = [_restate(held[old], part[new], made_of) for old, new in pairs]
        if body == held and not any(restated):
            return "unchanged"
        if body[0] is part[0] or (pairs[:1] == [(0, 0)] and made_of != "calls"):
            self._opening = opening or ([] if pairs else self._opening)
        kept = set(body)
        self.retired += (sealed(slot.turn) for slot in held if slot not in kept)
        self._body = body
        self.parts += [digest] * (digest not in self.parts)
        return "joined"

    def _news(
        self, held: list[Slot], part: list[Slot], pairs: Sequence[Pair], unknown: set[Slot]
    ) -> list[Slot]:
        """`part` without the turns that were edited away, or are stored though `unknown`."""
        paired = {new for _, new in pairs}
        retired = {(turn.mark, turn.time): turn for turn in self.retired}
        former = {
            slot: found
            for at, slot in enumerate(part)
            if at not in paired
            for mark in (slot.turn.mark, slot.turn.weak_mark)
            if (found := retired.get((mark, slot.turn.time)))
        }
        end, stored_end = last_time(part), last_time(held)
        is_older = end is not None and stored_end is not None and end < stored_end
        if is_older or len(former) + len(paired) == len(part):
            left_out = set(former)
        else:  # an old branch that was taken up again
            left_out = set()
            for slot, turn in former.items():
                slot.turn = replace(turn, follows=slot.turn.follows) if turn.erased else slot.turn
        left_out |= unknown
        return [slot for slot in part if slot not in left_out]


def continues(held: Sequence[Turn], part: Sequence[Turn]) -> bool:
    """Whether either sends the other's turns again as its history, which is undated."""
    resent, had = (len([*takewhile(lambda t: t.time is None, side)]) for side in (part, held))
    if not (resent or had):
        return False
    overlaps = (
        (held, part[: len(held)]) if resent >= len(held) else (held[-resent:], part[:resent]),
        (held[: len(part)], part) if had >= len(part) else (held[:had], part[-had:]),
    )
    for old, new in overlaps:
        known = [pair for pair in zip(old, new, strict=False) if UNKNOWN not in pair[0].mark]
        if len(old) == len(new) and len(known) > 1 and all(is_same(*pair) for pair in known):
            return True
    return False


def _split(slots: list[Slot]) -> tuple[list[Slot], list[Slot]]:
    count = len([*takewhile(lambda slot: slot.turn.message.role == "system", slots)])
    return slots[:count], slots[count:]


def _align(held: list[Slot], part: list[Slot], made_of: MadeOf) -> list[Pair]:
    return align([s.turn for s in held], [s.turn for s in part], made_of) if held else []


def _digest(part: list[Slot]) -> str:
    turns = (slot.turn for slot in part)
    return short_hash(
        ascii([(t.weak_mark, t.time, t.message.name, t.message.pin) for t in turns]), 12
    )


def _restate(old: Slot, new: Slot, made_of: MadeOf) -> bool:
    """Take from a turn that is read again its text and all else. True if that is news."""
    was, now = old.turn.message, new.turn.message
    stamps = [stamp for stamp in (now.timestamp, was.timestamp) if stamp]
    stamp = next(reversed(stamps) if made_of == "calls" else iter(stamps), None)
    message = replace(was, timestamp=stamp, name=now.name or was.name, pin=now.pin)
    old.read = new.read
    old.turn = replace(old.turn, message=message, follows=old.turn.follows or new.turn.follows)
    return message != was
