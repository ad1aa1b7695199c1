"""A conversation, as every reader produces it and every front end takes it."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from memcomp.policy import Topic

Role = Literal["user", "assistant", "tool", "system"]


class ToolCall(Struct, frozen=True, omit_defaults=True):
    name: str
    arguments: str = ""
    id: str | None = None


class Message(Struct, frozen=True, omit_defaults=True):
    """One turn. The role `user` is only for what a person said.

    `timestamp` keeps the zone that it was written in, or none, because "yesterday" is relative to
    the speaker's own calendar.
    """

    role: Role
    content: str
    name: str | None = None
    timestamp: datetime | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str | None = None
    pin: bool = False


class Conversation(Struct, frozen=True, omit_defaults=True):
    """Messages in order. A unit's source turns are indexes into `messages`.

    Sanitizing fills in `excluded`, if any is: for each turn, the topics that it must not hold.
    """

    conversation_id: str
    messages: tuple[Message, ...]
    user_id: str | None = None
    excluded: tuple[tuple[Topic, ...], ...] = ()
