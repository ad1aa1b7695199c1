"""Takes out of a conversation what must reach neither the IR nor a model."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from memcomp.conversation import Conversation
from memcomp.frontend.forget import erase_forgotten
from memcomp.frontend.redact import redact_contacts, redact_secrets
from memcomp.options import FrontEndOptions

VERSION = 1  # belongs in cache keys; raise it when the same input gives another result

Reason = Literal["secret", "contact", "forget_request", "forgotten", "forgotten_echo"]


class TurnChange(NamedTuple):
    """Why a turn was changed. It holds none of the text."""

    turn: int
    reason: Reason


def sanitize(conversation: Conversation, options: FrontEndOptions) -> Conversation:
    """The same turns, without secrets and without what a user asked to have forgotten."""
    return sanitize_with_changes(conversation, options)[0]


def sanitize_with_changes(
    conversation: Conversation, options: FrontEndOptions
) -> tuple[Conversation, tuple[TurnChange, ...]]:
    """As `sanitize`, with the changes in order of turn."""
    messages = list(conversation.messages)
    changes: list[TurnChange] = []
    # Redaction comes first: a secret's echoes are found from a sentence that may then be erased.
    for wanted, redact, reason in (
        (options.redact_secrets, redact_secrets, "secret"),
        (options.redact_contacts, redact_contacts, "contact"),
    ):
        if wanted:
            before, messages = messages, redact(messages)
            changes += (
                TurnChange(turn, reason)  # type: ignore[arg-type]
                for turn, message in enumerate(messages)
                if message is not before[turn]
            )
    messages, erased = erase_forgotten(messages)
    changes += (TurnChange(*change) for change in erased)
    if not changes:
        return conversation, ()
    return replace(conversation, messages=tuple(messages)), tuple(sorted(changes))
