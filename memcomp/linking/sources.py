"""A conversation as the store keeps it: its raw IR, its turns, and its place in time."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from memcomp.archives.times import to_seconds
from memcomp.conversation import Conversation, Message, Role
from memcomp.ir.units import Memory
from memcomp.linking.edits.marks import NoteMarks
from memcomp.linking.erasure_topics import Erasure
from memcomp.linking.transcript import UNKNOWN, Transcript, Turn, mark_of

_TAIL_TURNS = 8
_TAIL_CHARACTERS = 1200
_ROLES: dict[str, Role] = {"user": "user", "assistant": "assistant", "tool": "tool"}

Moment = tuple[float, int, str, int]


class Edited(Struct, frozen=True, omit_defaults=True):
    """It outlasts its note, so that the same edit is known, and what it replaced stays out."""

    note_id: str
    replaces: NoteMarks | None = None
    is_overruled: bool = False  # its user had ended or erased it when the policy took it


class Source(Struct, frozen=True, omit_defaults=True):
    """One that was stored without a `transcript` has its requests to forget in `erasures`."""

    conversation_id: str
    digest: str  # of the front end; without a transcript, also of the conversation as it was read
    turns: int
    tokens: int
    times: tuple[float | None, ...]  # when each episode began, in epoch seconds
    last_time: float | None = None
    arrival: int = 0  # orders the user's conversations by first appearance
    erasures: tuple[Erasure, ...] = ()
    tail: tuple[Message, ...] = ()  # the newest turns, sanitized
    ir: Memory = Memory()
    transcript: Transcript = Transcript()
    edit: Edited | None = None  # it is no conversation, but a note that was typed

    def moment(self, turn: int) -> Moment:
        """Orders the episodes of all of a user's conversations. Undated ones lead, as they came."""
        episode = bisect_right(self.ir.episodes, turn)
        time = self.times[episode]
        if time is None:
            return (-math.inf, self.arrival, self.conversation_id, episode)
        return (time, 0, self.conversation_id, episode)


def describe(sanitized: Conversation, ir: Memory, digest: str, tokens: int) -> Source:
    messages = sanitized.messages
    stamps = [to_seconds(each.timestamp) if each.timestamp else None for each in messages]
    known = [stamp for stamp in stamps if stamp is not None]
    time, times = next(iter(known), None), []
    for start in (0, *ir.episodes):
        stamp = stamps[start]
        if time is not None and stamp is not None:
            time = max(time, stamp)  # a clock that jumps back does not reorder a conversation
        times.append(time)
    return Source(
        sanitized.conversation_id,
        digest,
        len(messages),
        tokens,
        tuple(times),
        next(reversed(known), None),
        tail=tail_of(messages),
        ir=ir,
    )


def with_transcript(source: Source, transcript: Transcript) -> Source:
    """The tail follows, or it would keep text that the turns have lost."""
    tail = tail_of([turn.message for turn in transcript.turns])
    return replace(source, tail=tail, transcript=transcript)


def tail_of(messages: Sequence[Message]) -> tuple[Message, ...]:
    spoken = [each for each in messages if each.role in ("user", "assistant") and each.content]
    return tuple(
        replace(each, content=_clipped(each.content), tool_calls=())
        for each in spoken[-_TAIL_TURNS:]
    )


def transcript_of(source: Source) -> Transcript:
    """Its own, or for one that was stored without, as much as its IR and its tail tell."""
    if source.transcript.turns:
        return source.transcript
    speakers = {at: each for each in source.ir.entities if each.kind in _ROLES for at in each.turns}
    telling = {at for unit in source.ir.units for at in unit.turns}
    tail, turns = list(source.tail), []
    for at in reversed(range(source.turns)):
        is_last = at == source.turns - 1
        time = source.last_time if is_last else source.times[bisect_right(source.ir.episodes, at)]
        stamp = None if time is None else datetime.fromtimestamp(time, UTC)
        role = _ROLES[speaker.kind] if (speaker := speakers.get(at)) else "system"
        message = Message(
            role, "", speaker.id.partition(":")[2] or None if speaker else None, stamp
        )
        if tail and tail[-1].role == role and (at in telling or role == "assistant"):
            message = tail.pop()
        is_whole = 0 < len(message.content) <= _TAIL_CHARACTERS
        as_read = is_whole and "[redacted]" not in message.content
        turn = Turn(
            message if is_whole else replace(message, content=""),
            mark_of(message) if as_read else f"{UNKNOWN}{at}",
            source.tokens if is_last else 0,
            source.arrival,
            follows=at > 0,
            sealed=not is_whole,
        )
        turns.append(turn)
    return Transcript(tuple(reversed(turns)))


def _clipped(text: str) -> str:
    return text if len(text) <= _TAIL_CHARACTERS else f"{text[:_TAIL_CHARACTERS]}…"
