"""Sanitizes stored turns and new ones together, as one reading of them all would have.

A stored turn has lost its secrets and its requests to forget. What they would have done to
their new neighbours is done here, from the little that the turn kept of them.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from memcomp.conversation import Conversation, Message
from memcomp.frontend.forget import forget_requests
from memcomp.frontend.redact import redact_secrets
from memcomp.frontend.sanitize import TurnChange, sanitize_with_changes
from memcomp.linking.erasure_topics import Erasure, find_erasures
from memcomp.linking.injected import without_injected
from memcomp.linking.parts.echoes import secrets_lost, without_secrets, without_words, words_lost
from memcomp.linking.parts.join import Join
from memcomp.linking.parts.place import Slot
from memcomp.linking.transcript import Turn, mark_of, salt_of
from memcomp.options import FrontEndOptions

_ERASING = ("forget_request", "forgotten", "forgotten_echo")
_BACK, _ALL = "previous", "everything"


@dataclass(frozen=True, slots=True)
class Sanitized:
    turns: tuple[Turn, ...]
    changes: tuple[TurnChange, ...]
    erasures: tuple[Erasure, ...]
    read: frozenset[int]  # the turns whose text is from tonight's input
    struck: frozenset[int]  # the sealed turns that a request is about, whose units must go
    requests: int  # how many the new turns make


def sanitize_joined(
    conversation_id: str, join: Join, options: FrontEndOptions, memory_text: str
) -> Sanitized:
    slots = join.slots
    read = _read_again(join, memory_text, [each.name for each in options.fields])
    given = [read.get(at) or _as_stored(slot.turn) for at, slot in enumerate(slots)]
    messages, replies = _across_seams(slots, given, read.keys())
    said = Conversation(salt_of(conversation_id), tuple(messages))
    clean, changes = sanitize_with_changes(said, options)
    erased = replies | {change.turn for change in changes if change.reason in _ERASING}
    has_secret = {change.turn for change in changes if change.reason == "secret"}
    redacted = redact_secrets(messages) if has_secret else messages
    requests = forget_requests(messages)
    nameless = [each for each in requests if each.scope in (_BACK, _ALL) and each.topic is None]
    asks = {
        each.turn: f"{each.scope} {messages[each.turn].content[slice(*each.span)]}"
        for each in reversed(nameless)
        if each.turn in erased
    }
    turns = []
    for at, (slot, message) in enumerate(zip(slots, clean.messages, strict=True)):
        turn = slot.turn
        if slot.read and at in read:
            known = (turn.tokens, turn.arrival, turn.follows)
            turn = Turn(message, mark_of(slot.read), *known, stored_on=turn.stored_on)
        if at in erased or message != given[at]:
            secrets = secrets_lost(messages[at], redacted[at]) if at in has_secret else set()
            is_source = at in erased and message.role == "user"
            lost = words_lost(redacted[at], message) if is_source else set()
            turn = replace(
                turn,
                message=turn.message if turn.sealed else message,
                mark=turn.weak_mark,
                erased=turn.erased or at in erased,
                asks=asks.get(at, turn.asks),
                secrets=tuple(sorted(secrets.union(turn.secrets))),
                lost=tuple(sorted(lost.union(turn.lost))),
            )
        turns.append(turn)
    struck = frozenset(
        at
        for each in nameless
        if slots[each.turn].stored_at is None
        for at in _reached(slots, each.turn, each.scope)
        if turns[at].sealed
    )
    new = sum(slots[each.turn].stored_at is None for each in requests)
    return Sanitized(tuple(turns), changes, find_erasures(said), frozenset(read), struck, new)


def _as_stored(turn: Turn) -> Message:
    return replace(turn.message, content=turn.frame) if turn.frame else turn.message


def _read_again(join: Join, memory_text: str, fields: Sequence[str]) -> dict[int, Message]:
    """The turns that are taken from tonight's input, without any memory that came back in them."""
    slots = join.slots
    # An erased turn is read again only together with its request, which then erases it again.
    has_requests = all(slot.read for slot in slots if slot.turn.erased) and not any(
        turn.erased for turn in join.retired
    )
    # Likewise, a secret may be known only by a turn that is not read again.
    is_whole = all(slot.read or slot.turn.message.role == "system" for slot in slots)
    read = {
        at: replace(slot.turn.message, content=slot.read.content, tool_calls=slot.read.tool_calls)
        for at, slot in enumerate(slots)
        if slot.read
        and (has_requests or not slot.turn.erased)
        and (is_whole or not slot.turn.secrets)
    }
    speakers = {name for slot in slots if (name := slot.turn.message.name)}
    cleaned = without_injected(
        Conversation("", tuple(read.values())), memory_text, speakers, fields
    )
    return dict(zip(read, cleaned.messages, strict=True))


def _across_seams(
    slots: Sequence[Slot], given: Sequence[Message], read: Collection[int]
) -> tuple[list[Message], set[int]]:
    """With stored requests put back and echoes taken out. Also gives the replies that changed."""
    unread = {at: slot.turn for at, slot in enumerate(slots) if at not in read}
    lost = {hint for turn in unread.values() for hint in turn.lost}
    secrets: dict[str, list[int]] = {}
    for at, turn in unread.items():
        for shape in turn.secrets:
            secrets.setdefault(shape, []).append(at)
    messages, replies, follows_erased = [], set(), False
    for at, message in enumerate(given):
        if message.role == "user":
            follows_erased = at in unread and unread[at].erased
        if at in read:
            if follows_erased and (reply := without_words(message, lost)) != message:
                message = reply
                replies.add(at)
            message = without_secrets(message, at, secrets)
        elif unread[at].asks and _reaches_news(slots, at):
            words = unread[at].asks.partition(" ")[2]
            message = replace(message, content=f"{words} {message.content}".strip())
        messages.append(message)
    return messages, replies


def _reached(slots: Sequence[Slot], asking: int, scope: str) -> list[int]:
    """The speaker's previous turn with its replies, or all of theirs with all replies."""
    name, found = slots[asking].turn.message.name, []
    for at in reversed(range(asking)):
        message = slots[at].turn.message
        if message.role != "user" or message.name == name:
            found.append(at)
            if message.role == "user" and scope == _BACK:
                return found
    return found if scope == _ALL else []


def _reaches_news(slots: Sequence[Slot], asking: int) -> bool:
    """Carried out twice on the same turn, "scratch that" would take a second statement."""
    scope = slots[asking].turn.asks.partition(" ")[0]
    reached = _reached(slots, asking, scope)
    return any(slots[at].stored_at is None for at in (reached if scope == _ALL else reached[-1:]))
