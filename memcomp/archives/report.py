"""An account of an archive for people: formats, columns, counts and a sample."""

import re
from collections.abc import Iterator
from datetime import datetime

from memcomp.archives.records import Dropped, Note, Whole
from memcomp.archives.times import to_seconds
from memcomp.archives.totals import Totals
from memcomp.conversation import Message

_SAMPLE_MESSAGES = 12
_SAMPLE_CHARS = 160
_LISTED_NOTES = 8
_MAX_COUNTED_USERS = 1_000_000
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


class Report:
    def __init__(self, samples: int) -> None:
        self.totals = Totals()
        self._wanted_samples = samples
        self._samples: list[Whole] = []
        self._users: set[str] = set()
        self._anonymous = 0
        self._roles: dict[str, int] = {}
        self._span: list[datetime] = []

    def add(self, record: Whole | Dropped | Note) -> None:
        self.totals.count(record)
        if not isinstance(record, Whole):
            return
        conversation = record.conversation
        if len(self._samples) < self._wanted_samples:
            self._samples.append(record)
        if conversation.user_id is None:
            self._anonymous += 1
        elif len(self._users) < _MAX_COUNTED_USERS:
            self._users.add(conversation.user_id)
        for message in conversation.messages:
            self._roles[message.role] = self._roles.get(message.role, 0) + 1
        if times := {m.timestamp for m in conversation.messages if m.timestamp}:
            times.update(self._span)
            self._span = [min(times, key=to_seconds), max(times, key=to_seconds)]

    def render(self) -> str:
        lines = [f"{label:15}{text}" for label, text in self._rows()]
        for sample in self._samples:
            lines += ["", *_describe_sample(sample)]
        return "".join(f"{printable(line)}\n" for line in lines)

    def _rows(self) -> Iterator[tuple[str, str]]:
        totals = self.totals
        yield "Format", _tally(totals.formats) or "none"
        yield from _list("Columns", list(totals.notes.get("columns", ())))
        yield "Conversations", f"{totals.kept:,}"
        if totals.kept:
            many = "at least " if len(self._users) == _MAX_COUNTED_USERS else ""
            unowned = f" ({self._anonymous:,} conversations have none; see --user)"
            yield "Users", f"{many}{len(self._users):,}{unowned if self._anonymous else ''}"
            yield "Messages", f"{sum(self._roles.values()):,}: {_tally(self._roles)}"
            yield "Period", " to ".join(f"{time:%Y-%m-%d}" for time in self._span) or "undated"
        yield (
            "Records",
            describe_counts(totals).partition("records: ")[2] + f" = {totals.records:,}",
        )
        for status in ("merged", "skipped", "rejected"):
            reasons = [
                f"{count:,} {reason.partition(':')[2]}, such as {totals.examples[reason]}"
                for reason, count in sorted(totals.reasons.items(), key=lambda item: -item[1])
                if reason.startswith(status)
            ]
            yield from _list(status.capitalize(), reasons)
        if unknown := totals.notes.get("unknown_type"):
            yield "Unknown types", _tally(unknown)
        yield from _list("Ignored files", list(totals.notes.get("ignored_file", ())))


def describe_counts(totals: Totals) -> str:
    return (
        f"{totals.records:,} records: {totals.kept:,} kept + {totals.merged:,} merged + "
        f"{totals.skipped:,} skipped + {totals.rejected:,} rejected"
    )


def describe_drop(drop: Dropped) -> str:
    return f"{drop.origin}: {drop.status} ({drop.reason}): {drop.detail}"


def printable(text: str) -> str:
    """One line with nothing in it that a terminal would act on."""
    return _CONTROL.sub(" ", text)


def _describe_sample(sample: Whole) -> Iterator[str]:
    conversation = sample.conversation
    owner = f" of user {conversation.user_id}" if conversation.user_id else ""
    yield f"Conversation {conversation.conversation_id}{owner}, from {sample.origin}"
    yield from map(_describe_message, conversation.messages[:_SAMPLE_MESSAGES])
    if (more := len(conversation.messages) - _SAMPLE_MESSAGES) > 0:
        yield f"  ... and {more:,} more"


def _describe_message(message: Message) -> str:
    time = f"{message.timestamp:%Y-%m-%d %H:%M} " if message.timestamp else ""
    name = f" ({_shorten(message.name)})" if message.name else ""
    calls = [f"-> {call.name}({_shorten(call.arguments)})" for call in message.tool_calls[:3]]
    text = " ".join(filter(None, (_shorten(message.content), *calls)))
    return f"  {time}{message.role}{name}: {text}"


def _shorten(text: str) -> str:
    start = " ".join(text[: 4 * _SAMPLE_CHARS].split())
    return f"{start[:_SAMPLE_CHARS]}..." if len(start) > _SAMPLE_CHARS else start


def _tally(counts: dict[str, int]) -> str:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return ", ".join(f"{name} ({count:,})" for name, count in ranked)


def _list(label: str, texts: list[str]) -> Iterator[tuple[str, str]]:
    shown = texts[:_LISTED_NOTES] + ["and more"] * (len(texts) > _LISTED_NOTES)
    return ((label if index == 0 else "", text) for index, text in enumerate(shown))
