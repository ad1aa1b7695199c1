"""A conversation's turns as the store keeps them, so that a part which comes later can join."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from memcomp.archives.records import count_chars
from memcomp.archives.times import to_seconds
from memcomp.conversation import Message
from memcomp.frontend.forget.earlier_frames import stand_in

PARTS_A_RUN = 1 << 32  # of one user: the step of `arrival` from one run to the next
UNKNOWN = "?"  # opens the mark of a turn that was stored without a transcript
PARTS_A_RUN = 1 << 32  # of one user: the step of `arrival` from one run to the next

_DIGIT = re.compile(r"\d")
_OPENING_TURNS, _CLOSING_TURNS = 2, 4
_MOST_CHARACTERS = 1 << 18


class Turn(Struct, frozen=True, omit_defaults=True):
    """`message` is sanitized. Once `sealed` it has no text, and the turn's stored units stand."""

    message: Message
    mark: str
    tokens: int
    arrival: int  # orders the parts of all of a user's conversations, as they came
    follows: bool = False  # some part had it directly after the turn before
    sealed: bool = False
    erased: bool = False  # a request in its own conversation changed it
    asks: str = ""  # the words of a request that names no topic, which sanitizing took out
    secrets: tuple[str, ...] = ()  # the shapes of those that were redacted
    lost: tuple[str, ...] = ()  # eight bits of each word that was erased
    frame: str = ""  # without its text, stands in for it if it began a game or a standing task
    withheld: int = 0  # the era of the policy that took from it; see `Terms`
    expired: bool = False
    stored_on: date | None = None  # if it is undated, the day from which its age counts

    @property
    def time(self) -> float | None:
        return to_seconds(self.message.timestamp) if self.message.timestamp else None

    @property
    def weak_mark(self) -> str:
        return self.mark.partition(":")[0]


class Transcript(Struct, frozen=True, omit_defaults=True):
    turns: tuple[Turn, ...] = ()
    retired: tuple[Turn, ...] = ()  # edited away, and sealed
    parts: tuple[str, ...] = ()  # digests of those that changed it
    aliases: tuple[str, ...] = ()  # other ids under which a log of calls continues it


def mark_of(message: Message) -> str:
    """What a turn is known by when it is read again.

    Up to the colon it is the weak mark: a length and eight bits that do not depend on any digit.
    Only that is kept of a turn that held a secret or was erased, so that no guess can be confirmed.
    """
    calls = [call.id or call.name for call in message.tool_calls]
    text = message.content.strip()
    said = ascii((message.role, text, calls, message.tool_call_id))
    return f"{len(text)}.{short_hash(_DIGIT.sub('0', said), 2)}:{short_hash(said, 10)}"


def short_hash(text: str, digits: int) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:digits]


def salt_of(conversation_id: str) -> str:
    """Stands for a conversation in what outlasts it."""
    return short_hash(f"asked in\0{conversation_id}", 16)


def places(conversation_id: str, turns: Sequence[Turn]) -> list[str]:
    """A name for each turn that holds in every version of the store, and tells nothing of it."""
    salt, counts, names = salt_of(conversation_id), Counter[str](), []
    for turn in turns:
        counts[name := f"{salt} {turn.weak_mark} {turn.time}"] += 1
        names.append(short_hash(f"{name} {counts[name]}", 12))
    return names


def texts_of(turn: Turn) -> list[str]:
    texts = (turn.message.content, *(call.arguments for call in turn.message.tool_calls))
    return [text for text in texts if text]


def sealed(turn: Turn, *, weaken: bool = False) -> Turn:
    return replace(_textless(turn), sealed=True, mark=turn.weak_mark if weaken else turn.mark)


def sealing(transcript: Transcript, which: Collection[int]) -> Transcript:
    turns = (sealed(turn) if at in which else turn for at, turn in enumerate(transcript.turns))
    return replace(transcript, turns=tuple(turns)) if which else transcript


def trimmed(transcript: Transcript, *, is_idle: bool) -> Transcript:
    """Within the size bound, and if idle with text only near the ends of its parts.

    A system message keeps none: applications put the memory there, where no erasure reaches.
    """
    turns = tuple(_textless(t) if t.message.role == "system" else t for t in transcript.turns)
    ends = [len(turns), *(at for at, turn in enumerate(turns) if not turn.follows)]
    near = {at for end in ends for at in range(end - _CLOSING_TURNS, end + _OPENING_TURNS)}
    sizes = {at: count_chars(turn.message) for at, turn in enumerate(turns) if not turn.sealed}
    gone, excess = set(), sum(sizes.values()) - _MOST_CHARACTERS
    for at in sorted(sizes, key=lambda at: (at in near, -sizes[at])):
        if excess > 0 or (is_idle and at not in near):
            gone.add(at)
            excess -= sizes[at]
    return sealing(replace(transcript, turns=turns), gone)


def _textless(turn: Turn) -> Turn:
    message = replace(turn.message, content="", tool_calls=())
    return replace(turn, message=message, frame=turn.frame or stand_in(turn.message))
