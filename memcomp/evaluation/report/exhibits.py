"""The conversations that a report shows beside their memories. All of this is users' text."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl
from msgspec import Struct

from memcomp.compiler import CompiledMemory
from memcomp.conversation import Conversation, Message
from memcomp.evaluation.examples import Example, Question
from memcomp.evaluation.report.fates import Note, trace_notes, trace_turns
from memcomp.evaluation.report.findings import Measured
from memcomp.passes.manager import Step
from memcomp.speaker_names import speaker_label


class Turn(Struct, frozen=True, array_like=True):
    role: str
    speaker: str
    day: str
    text: str


class Label(Struct, frozen=True, array_like=True):
    """A question with its answer, or a fact with its subject."""

    item: str
    asked: str
    answer: str
    evidence: tuple[int, ...]


class Version(Struct, frozen=True):
    """One cell's memory. `turns` and `notes` are places in the exhibit's; `scores` go by item."""

    setting: str
    text: str
    tokens: int
    has_ir: bool
    turns: list[int]
    notes: list[int]
    scores: dict[str, float]


class Exhibit(Struct, frozen=True):
    """Most turns and notes are alike in many cells, so each is stored once."""

    dataset: str
    conversation_id: str
    metric: str
    turns: list[Turn]
    labels: list[Label]
    notes: list[Note]
    versions: list[Version]


class Shown(NamedTuple):
    """A cell's memory, and how it came about. `conversation` is as its preprocessors left it."""

    cell: Measured
    conversation: Conversation
    text: str
    compiled: CompiledMemory | None
    trace: Sequence[Step]


def exhibit_of(dataset: str, metric: str, example: Example, shown: Sequence[Shown]) -> Exhibit:
    name, versions = example.conversation.conversation_id, []
    turns: dict[Turn, int] = {}
    notes: dict[Note, int] = {}
    for cell, conversation, text, compiled, trace in shown:
        own = cell.scores.filter(pl.col("conversation_id") == name)
        scores = dict(own.filter(pl.col("name") == metric).select("item", "value").iter_rows())
        tokens = int(own.filter(pl.col("name") == "tokens")["value"].sum())
        traced = (
            trace_notes(conversation, compiled)
            if compiled
            else trace_turns(conversation, text, trace)
        )
        read = [turns.setdefault(_turn(each), len(turns)) for each in conversation.messages]
        listed = [notes.setdefault(note, len(notes)) for note in traced]
        versions.append(
            Version(cell.setting.name, text, tokens, compiled is not None, read, listed, scores)
        )
    scored = {item for version in versions for item in version.scores}
    labels = [
        Label(item, label.text, " / ".join(label.answers), label.evidence)
        if isinstance(label, Question)
        else Label(item, label.subject, " / ".join(label.wordings), label.evidence)
        for item, label in example.labels().items()
        if item in scored
    ]
    return Exhibit(dataset, name, metric, list(turns), labels, list(notes), versions)


def _turn(message: Message) -> Turn:
    calls = [f"{call.name}({call.arguments})" for call in message.tool_calls]
    day = f"{message.timestamp.day} {message.timestamp:%B %Y}" if message.timestamp else ""
    text = "\n".join(filter(None, [message.content, *calls]))
    return Turn(message.role, speaker_label(message), day, text)
