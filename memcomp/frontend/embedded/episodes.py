"""Where one sitting ends and the next begins."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from memcomp.conversation import Message

_PAUSE = timedelta(hours=3)
_UNDATED_TURNS = 40
_SHARED_STAMP_TURNS = 4


def add_episodes(
    known: Sequence[int], messages: Sequence[Message], first_turn: int
) -> tuple[int, ...]:
    """`known`, with the turns of `messages` that open an episode.

    One opens after a long pause, or where a log that stamps whole sessions changes its stamp.
    Without times, one opens every so many turns.
    """
    starts = list(known)
    previous: datetime | None = None
    sharing = 0
    for turn, message in enumerate(messages, first_turn):
        now = message.timestamp.replace(tzinfo=None) if message.timestamp else None
        if now is None:
            opens = previous is None and turn - (starts[-1] if starts else 0) >= _UNDATED_TURNS
        elif previous is None or now == previous:
            opens, sharing = False, sharing + 1
        else:
            opens, sharing = abs(now - previous) >= _PAUSE or sharing >= _SHARED_STAMP_TURNS, 1
        if opens:
            starts.append(turn)
        previous = now or previous
    return tuple(starts)
