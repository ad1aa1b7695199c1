"""Whether words in a user's message are the user's own, said to the assistant in earnest."""

from collections.abc import Sequence

from memcomp.conversation import Message
from memcomp.frontend.forget.earlier_frames import is_framed_earlier
from memcomp.frontend.forget.frames import is_framed_in_message
from memcomp.frontend.forget.replies import reply_to
from memcomp.language.cues import Span


def is_own_words(messages: Sequence[Message], turn: int, span: Span) -> bool:
    """False for text that is handed over, pasted, quoted, played or supposed. In doubt, false."""
    reply = reply_to(messages, turn, span)
    return not (
        reply == "reworks"
        or is_framed_in_message(messages[turn].content, span, reply)
        or is_framed_earlier(messages, turn, reply)
    )
