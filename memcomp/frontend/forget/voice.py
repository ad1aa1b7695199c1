"""Whether words in a user's message are the user's own, said to the assistant in earnest."""

from collections.abc import Sequence

from memcomp.conversation import Message
from memcomp.frontend.forget.earlier_frames import is_framed_earlier
from memcomp.frontend.forget.frames import is_framed_in_message
from memcomp.frontend.forget.replies import reply_to
from memcomp.frontend.voice.hearing import hear
from memcomp.language.cues import Span
from memcomp.language.detect import detect_language

_TURNS_BEFORE, _TURNS_AFTER = 6, 2
_SURELY_NOT_OWN = 0.05


def is_own_words(messages: Sequence[Message], turn: int, span: Span) -> bool:
    """False for text that is handed over, pasted, quoted, played or supposed. In doubt, false."""
    reply = reply_to(messages, turn, span)
    return not (
        reply == "reworks"
        or is_framed_in_message(messages[turn].content, span, reply)
        or is_framed_earlier(messages, turn, reply)
        or _is_heard_as_anothers(messages, turn, span)
    )


def _is_heard_as_anothers(messages: Sequence[Message], turn: int, span: Span) -> bool:
    """The network only vetoes: a request that it merely doubts, and that is ignored, is a leak."""
    text = messages[turn].content
    if detect_language(text[:400]) != "en":
        return False
    first = max(0, turn - _TURNS_BEFORE)
    heard = hear(messages[first : turn + _TURNS_AFTER + 1])[turn - first]
    chances = [each.own for each in heard if each.start < span[1] and span[0] < each.end]
    return max(chances, default=1) < _SURELY_NOT_OWN
