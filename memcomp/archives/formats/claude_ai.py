"""Claude.ai's data export: every branch of a conversation, listed under `chat_messages`."""

import re
from collections.abc import Iterator

from memcomp.archives.formats import chat
from memcomp.archives.formats.trees import live_path
from memcomp.archives.messages import read_message, without_blanks
from memcomp.archives.reading import Reading
from memcomp.archives.records import Origin, Record, Unreadable, complete
from memcomp.archives.times import sort_time
from memcomp.archives.values import (
    Json,
    as_dict,
    as_id,
    as_list,
    as_str,
    first,
    first_id,
    unwrap_json,
)
from memcomp.conversation import Message

_NOT_SUPPORTED = re.compile(
    r"(?:```\n)?This block is not supported on your current device yet\.(?:\n```)?\n?"
)
_OLD_THINKING = re.compile(r"<antThinking>.*?(?:</antThinking>\s*|\Z)", re.DOTALL)


def matches(record: Json) -> bool:
    return "chat_messages" in record


def read(record: Json, origin: Origin, reading: Reading) -> Iterator[Record]:
    listed = unwrap_json(record["chat_messages"]) or []
    if not isinstance(listed, list):
        raise Unreadable("`chat_messages` must be a list")
    items = _live_branch([item for item in listed if as_dict(item)], record, reading)
    messages = without_blanks([turn for item in items for turn in _read_message(item, reading)])
    if not any(message.timestamp for message in messages):
        messages = chat.date_messages(messages, record.get("created_at"), reading)
    user_id = reading.user(record, first_id(record, "account", "account_uuid", "user_id"))
    yield complete(
        messages, first_id(record, "uuid", "id"), user_id, "claude-ai", origin, made_of="export"
    )


def _live_branch(items: list[Json], record: Json, reading: Reading) -> list[Json]:
    nodes = {as_id(item.get("uuid")) or f"\0{index}": item for index, item in enumerate(items)}
    parents: dict[str, str | None] = {}
    previous = None
    for node, item in nodes.items():
        # Messages from before the parent field was added follow one another.
        parents[node] = as_id(item.get("parent_message_uuid")) or previous
        previous = node
    if not any(parent in nodes for parent in parents.values()) and _alternates(items):
        return items  # every parent is the root: the field is filled in, but says nothing

    def time_of(node: str) -> float | None:
        return sort_time(reading.clock.parse(nodes[node].get("created_at")), None)

    current = as_id(record.get("current_leaf_message_uuid"))
    return [nodes[node] for node in live_path(parents, current, time_of)]


def _alternates(items: list[Json]) -> bool:
    return len({as_str(item.get("sender")) for item in items}) > 1


def _read_message(item: Json, reading: Reading) -> list[Message]:
    blocks = as_list(item.get("content")) or [_NOT_SUPPORTED.sub("", as_str(item.get("text")))]
    if item.get("sender") == "assistant":
        blocks = [_without_old_thinking(block) for block in blocks]
    pastes = [as_str(as_dict(a).get("extracted_content")) for a in as_list(item.get("attachments"))]
    message = {
        "role": first(item, "sender", "role"),
        "content": [*blocks, *pastes],
        "timestamp": item.get("created_at"),
    }
    return read_message(message, reading)


def _without_old_thinking(block: object) -> object:
    if isinstance(block, dict) and block.get("type") == "text":
        text = _NOT_SUPPORTED.sub("", as_str(block.get("text")))
        return block | {"text": _OLD_THINKING.sub("", text)}
    return _OLD_THINKING.sub("", block) if isinstance(block, str) else block
