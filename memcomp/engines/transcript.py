"""A conversation as plain text, whole or in part, with its speakers and dates."""

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from memcomp.conversation import Conversation, Message
from memcomp.ir.remarks import Remark
from memcomp.language.times import format_day
from memcomp.speaker_names import speaker_label


class Passage(Struct, frozen=True, gc=False):
    """All or part of one turn. A document has no `speaker`."""

    turn: int
    text: str
    speaker: str = ""
    day: date | None = None


def as_document(text: str, conversation_id: str = "") -> Conversation:
    return Conversation(conversation_id, (Message("user", text),) if text.strip() else ())


def passages_of(conversation: Conversation) -> list[Passage]:
    """One for each turn that says or calls something."""
    messages = conversation.messages
    is_document = all(message.role == "user" and not message.name for message in messages)
    passages = []
    for turn, message in enumerate(messages):
        calls = (f"{call.name}({call.arguments})" for call in message.tool_calls)
        if text := " ".join([message.content.strip(), *calls]).strip():
            speaker = "" if is_document else speaker_label(message, message.role.capitalize())
            day = message.timestamp.date() if message.timestamp else None
            passages.append(Passage(turn, text, speaker, day))
    return passages


def render(passages: Iterable[Passage]) -> str:
    """A line for each turn, after its speaker's name, and a heading wherever the date changes."""
    lines, day = [], None
    for passage in by_turn(passages):
        if passage.day and passage.day != day:
            day = passage.day
            lines.append(format_day(day, "en", with_year=True))
        lines.append(f"{passage.speaker}: {passage.text}" if passage.speaker else passage.text)
    return "\n".join(lines)


def narrowed(conversation: Conversation, passages: Iterable[Passage]) -> Conversation:
    """The same turns, with only what `passages` keep of each."""
    kept = {passage.turn: passage.text for passage in by_turn(passages)}
    messages = (
        replace(message, content=kept.get(turn, ""), tool_calls=())
        for turn, message in enumerate(conversation.messages)
    )
    return replace(conversation, messages=tuple(messages))


def turn_remarks(
    before: Sequence[Passage], after: Iterable[Passage], reason: str, changed: str = "shortened"
) -> tuple[Remark, ...]:
    """What became of each turn: kept for `reason`, kept but `changed`, or dropped."""
    kept = {passage.turn: passage.text.split() for passage in by_turn(after)}
    return tuple(
        Remark("dropped", "over_budget", f"u{each.turn}")
        if each.turn not in kept
        else Remark(
            "kept", reason if kept[each.turn] == each.text.split() else changed, f"u{each.turn}"
        )
        for each in before
    )


def by_turn(passages: Iterable[Passage]) -> Iterable[Passage]:
    """The passages, with those that follow each other in one turn joined."""
    for _, group in groupby(passages, key=lambda passage: passage.turn):
        first, *rest = group
        yield replace(first, text=" ".join(each.text for each in (first, *rest))) if rest else first
