"""What the parts of a message add up to."""

from dataclasses import dataclass

from memcomp.frontend.forget.topics import Topic
from memcomp.frontend.forget.wording.forms import Reading
from memcomp.language.cues import Span

LONGEST_MESSAGE = 400  # in a longer one, parts meet by chance


@dataclass(frozen=True, slots=True)
class Wish:
    reading: Reading  # its span takes in the reasons that are given
    act: Span
    topics: tuple[Topic, ...] = ()
    messages: int = 1  # "my last two messages"
    is_guessed: bool = False  # its topic is a common word, which may mean more in other chats
