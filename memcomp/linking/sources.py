"""A conversation as the store keeps it: its raw IR, and what is needed to place it in time."""

import math
from bisect import bisect_right

from msgspec import Struct
from msgspec.structs import replace

from memcomp.archives.times import to_seconds
from memcomp.conversation import Conversation, Message
from memcomp.ir.units import Memory
from memcomp.linking.erasure_topics import Erasure

_TAIL_TURNS = 8
_TAIL_CHARACTERS = 1200

Moment = tuple[float, int, str, int]


class Source(Struct, frozen=True, omit_defaults=True):
    conversation_id: str
    digest: str  # of the conversation as it was read, and of the front end
    turns: int
    tokens: int
    times: tuple[float | None, ...]  # when each episode began, in epoch seconds
    last_time: float | None = None
    arrival: int = 0  # its rank among the user's conversations, by first appearance
    erasures: tuple[Erasure, ...] = ()
    tail: tuple[Message, ...] = ()  # the newest turns, sanitized
    ir: Memory = Memory()

    def moment(self, turn: int) -> Moment:
        """Orders the episodes of all of a user's conversations. Undated ones lead, as they came."""
        episode = bisect_right(self.ir.episodes, turn)
        time = self.times[episode]
        if time is None:
            return (-math.inf, self.arrival, self.conversation_id, episode)
        return (time, 0, self.conversation_id, episode)

    def outlasts(self, last_time: float | None) -> bool:
        """Whether this version beats one that came later and whose last message is of then."""
        return self.last_time is not None and (last_time is None or last_time < self.last_time)


def describe(sanitized: Conversation, ir: Memory, digest: str, tokens: int) -> Source:
    messages = sanitized.messages
    stamps = [to_seconds(each.timestamp) if each.timestamp else None for each in messages]
    time = next((stamp for stamp in stamps if stamp is not None), None)
    times = []
    for start in (0, *ir.episodes):
        stamp = stamps[start]
        if time is not None and stamp is not None:
            time = max(time, stamp)  # a clock that jumps back does not reorder a conversation
        times.append(time)
    spoken = [each for each in messages if each.role in ("user", "assistant") and each.content]
    tail = tuple(
        replace(each, content=_clipped(each.content), tool_calls=())
        for each in spoken[-_TAIL_TURNS:]
    )
    return Source(
        sanitized.conversation_id,
        digest,
        len(messages),
        tokens,
        tuple(times),
        last_time_of(sanitized),
        tail=tail,
        ir=ir,
    )


def last_time_of(conversation: Conversation) -> float | None:
    stamps = (each.timestamp for each in reversed(conversation.messages) if each.timestamp)
    return next(map(to_seconds, stamps), None)


def _clipped(text: str) -> str:
    return text if len(text) <= _TAIL_CHARACTERS else f"{text[:_TAIL_CHARACTERS]}…"
