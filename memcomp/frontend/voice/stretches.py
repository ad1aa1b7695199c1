"""Which turns are heard together."""

from collections.abc import Sequence
from itertools import pairwise

from memcomp.conversation import Message
from memcomp.frontend.voice.heard import Heard
from memcomp.frontend.voice.hearing import hear

_TURNS_AT_ONCE = 24
_TURNS_BEFORE, _TURNS_AFTER = 6, 2


def hear_sittings(messages: Sequence[Message], openings: Sequence[int]) -> list[list[Heard]]:
    """As `hear`, for a conversation of any length. `openings` are the turns after a long pause."""
    heard: list[list[Heard]] = [[] for _ in messages]
    for opening, end in pairwise([0, *openings, len(messages)]):
        turns = [turn for turn in range(opening, end) if _is_talk(messages[turn])]
        for start in range(0, len(turns), _TURNS_AT_ONCE):
            first = max(0, start - _TURNS_BEFORE)
            window = turns[first : start + _TURNS_AT_ONCE + _TURNS_AFTER]
            spans = hear([messages[turn] for turn in window])[start - first :]
            for turn, each in zip(turns[start : start + _TURNS_AT_ONCE], spans, strict=False):
                heard[turn] = each
    return heard


def _is_talk(message: Message) -> bool:
    return message.role in ("user", "assistant") and bool(message.content.strip())
