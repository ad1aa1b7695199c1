"""Takes out of a conversation what must reach neither the IR nor a model."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from msgspec.structs import replace

from memcomp.conversation import Conversation, Message
from memcomp.frontend.exclude import exclude_from, exclusion_requests, topics_by_turn, unread_turns
from memcomp.frontend.forget import erase_forgotten
from memcomp.frontend.redact import redact_contacts, redact_secrets
from memcomp.frontend.speaker_prefixes import with_prefixed_speakers
from memcomp.invisible import visible, visible_data
from memcomp.ir.remarks import Action
from memcomp.options import FrontEndOptions
from memcomp.policy import Topic

VERSION = 7  # belongs in cache keys; raise it when the same input gives another result

Reason = Literal[
    "secret",
    "contact",
    "forget_request",
    "forgotten",
    "forgotten_echo",
    "expired",
    "excluded",
    "excluded_by_model",
    "exclusion_request",
    "not_english",
]


class TurnChange(NamedTuple):
    """Why a turn was changed. It holds none of the text."""

    turn: int
    reason: Reason

    @property
    def action(self) -> Action:
        """`not_english` warns that only word lists looked for excluded topics in the turn."""
        return "kept" if self.reason == "not_english" else "dropped"


def sanitize(conversation: Conversation, options: FrontEndOptions) -> Conversation:
    """The same turns, without secrets, excluded topics, and what a user asked to have forgotten."""
    return sanitize_with_changes(conversation, options)[0]


def sanitize_with_changes(
    conversation: Conversation, options: FrontEndOptions, asked: Collection[Topic] = ()
) -> tuple[Conversation, tuple[TurnChange, ...]]:
    """As `sanitize`, with the changes in order of turn.

    `asked` are the topics that the user had excluded before this conversation's first turn.
    """
    # Before all else: one invisible character in a secret would hide it from redaction.
    conversation = _as_seen(conversation)
    messages = list(conversation.messages)
    changes: list[TurnChange] = []
    # Redaction comes first: a secret's echoes are found from a sentence that may then be erased.
    if options.redact_secrets:
        before, messages = messages, redact_secrets(messages)
        changes += _changed(before, messages, "secret")
    if options.redact_contacts:
        before, messages = messages, redact_contacts(messages)
        changes += _changed(before, messages, "contact")
    # After redaction, which may need what only looks like a name: "Password: ...".
    messages = list(with_prefixed_speakers(messages))
    requests = exclusion_requests(messages)  # first, as one may also be a request to forget
    messages, erased = erase_forgotten(messages)
    changes += (TurnChange(*change) for change in erased)
    if options.excluded or asked or requests:
        messages, removed = exclude_from(messages, options.excluded, asked, requests)
        excluded = tuple(topics_by_turn(messages, options.excluded, asked, requests))
        changes += (TurnChange(*change) for change in removed)
        changes += (TurnChange(turn, "not_english") for turn in unread_turns(messages, excluded))
        conversation = replace(conversation, excluded=excluded)
    if not changes and tuple(messages) == conversation.messages:
        return conversation, ()
    return replace(conversation, messages=tuple(messages)), tuple(sorted(changes))


def _as_seen(conversation: Conversation) -> Conversation:
    messages = tuple(map(_visible_message, conversation.messages))
    is_same = messages == conversation.messages
    return conversation if is_same else replace(conversation, messages=messages)


def _visible_message(message: Message) -> Message:
    content = (visible_data if message.role == "tool" else visible)(message.content)
    name = message.name and visible(message.name)
    calls = tuple(
        replace(call, name=visible(call.name), arguments=visible_data(call.arguments))
        for call in message.tool_calls
    )
    if (content, name, calls) == (message.content, message.name, message.tool_calls):
        return message
    return replace(message, content=content, name=name, tool_calls=calls)


def _changed(before: list[Message], after: list[Message], reason: Reason) -> list[TurnChange]:
    return [TurnChange(turn, reason) for turn, old in enumerate(before) if after[turn] is not old]
