"""Reads archives for the tests, and writes down what was read."""

import json
from pathlib import Path
from typing import NamedTuple

from memcomp.archives.local import read_archives
from memcomp.archives.options import ReadOptions
from memcomp.archives.records import Dropped, Whole
from memcomp.archives.totals import Totals

FIXTURES = Path(__file__).with_name("fixtures")


class Result(NamedTuple):
    wholes: list
    drops: list
    totals: Totals

    @property
    def conversations(self):
        return [whole.conversation for whole in self.wholes]

    @property
    def texts(self):
        return [[message.content for message in c.messages] for c in self.conversations]

    @property
    def ids(self):
        return [(c.user_id, c.conversation_id) for c in self.conversations]

    @property
    def rejects(self):
        return sorted((d.origin.line, d.reason) for d in self.drops if d.status == "rejected")


def collect(records):
    result = Result([], [], Totals())
    for record in records:
        result.totals.count(record)
        if isinstance(record, Whole):
            result.wholes.append(record)
        elif isinstance(record, Dropped):
            result.drops.append(record)
    return result


def read(*inputs, **options):
    return collect(read_archives([str(path) for path in inputs], ReadOptions(**options)))


def write(path, content):
    """Bytes and text as they are, and a list as JSON Lines."""
    if isinstance(content, list):
        content = "".join(f"{json.dumps(record)}\n" for record in content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def turns(*texts):
    """Messages that alternate between the user and the assistant."""
    return [
        {"role": "assistant" if index % 2 else "user", "content": text}
        for index, text in enumerate(texts)
    ]


def chat(conversation_id, *texts, **fields):
    return {"conversation_id": conversation_id, "messages": turns(*texts), **fields}


def transcribe(result):
    lines = []
    for whole in result.wholes:
        conversation = whole.conversation
        lines.append(f"{whole.format} {conversation.conversation_id} user={conversation.user_id}")
        for m in conversation.messages:
            parts = [
                m.timestamp and m.timestamp.isoformat(timespec="minutes"),
                m.role,
                m.name and f"({m.name})",
                m.tool_call_id and f"<-{m.tool_call_id}",
                m.pin and "pinned",
                m.content and json.dumps(m.content, ensure_ascii=False),
                *(f"->{call.id or ''} {call.name}({call.arguments})" for call in m.tool_calls),
            ]
            lines.append(f"  {' '.join(filter(None, parts))}")
    for drop in sorted(result.drops, key=lambda drop: drop.origin.order):
        lines.append(
            f"{drop.status} {drop.reason} {Path(drop.origin.file).name}:{drop.origin.line}"
        )
    lines += [f"unknown {text}" for text in result.totals.notes.get("unknown_type", ())]
    return "\n".join([*lines, f"{result.totals.records} records", ""])
