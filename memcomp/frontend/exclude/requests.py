"""Reads a user's own "don't store anything medical"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memcomp.conversation import Message
from memcomp.policy import Topic

_ABOUT = r"(?:anything |stuff |things )?(?:about )?(?:my )?(?P<topic>\w+)(?: stuff)?"
_REFUSAL = re.compile(rf"(?i)(?:please )?(?:don't|do not|never) (?:store|remember) {_ABOUT}\W*")
_LIFT = re.compile(rf"(?i)you can (?:store|remember) {_ABOUT} again\W*")
_BUILT_IN = {"medical": "health", "health": "health", "kids": "children", "money": "finances"}


@dataclass(frozen=True, slots=True)
class ExclusionRequest:
    """From `turn` on, nothing on `topic` is stored; or, if it `lifts`, it may be again.

    A topic that is not built in has only a name, in the user's words: "my divorce".
    """

    turn: int
    topic: Topic
    lifts: bool = False


def exclusion_requests(messages: Sequence[Message]) -> list[ExclusionRequest]:
    """In order, of messages that are not yet sanitized."""
    return [
        ExclusionRequest(turn, Topic(_BUILT_IN[found["topic"].lower()]), form is _LIFT)
        for turn, message in enumerate(messages)
        for form in (_REFUSAL, _LIFT)
        if message.role == "user"
        and (found := form.fullmatch(message.content))
        and found["topic"].lower() in _BUILT_IN
    ]
