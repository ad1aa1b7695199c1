"""A record with a list of messages: the plain form, OpenAI chat, Anthropic and agent traces."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from memcomp.archives.content import flatten
from memcomp.archives.formats import langchain
from memcomp.archives.messages import TIME_KEYS, is_message_list, read_messages
from memcomp.archives.reading import Reading
from memcomp.archives.records import Origin, Record, Unreadable, complete
from memcomp.archives.values import Json, as_dict, as_list, dig, first, first_id, quote, unwrap_json
from memcomp.conversation import Message

SESSION_KEYS = (
    *("conversation_id", "conversationId", "session_id", "sessionId"),
    *("thread_id", "threadId", "chat_id", "chatId", "dialogue_id"),
)
_USER_KEYS = ("user_id", "userId", "user", "end_user", "safety_identifier", "customer_id")
_OTHER_LISTS = (
    *("traj", "trajectory", "history", "chat_history", "turns", "dialogue", "dialog", "chat"),
    *("transcript", "contents", "conversation", "conversations"),
)
_HOLDERS = ("values", "channel_values", "checkpoint", "data", "chat", "state", "kwargs")
_START_KEYS = (*TIME_KEYS, "started_at", "start_time", "created")
_ANTHROPIC_BLOCKS = ("tool_use", "tool_result", "thinking", "document")


def matches(record: Json) -> bool:
    return "messages" in record or _find_messages(record) is not None


def read(record: Json, origin: Origin, reading: Reading) -> Iterator[Record]:
    items = list_messages(record, reading)
    messages = read_record(record, items, reading)
    yield complete(messages, *identify(record, reading), _name_format(record, items), origin)


def list_messages(record: Json, reading: Reading) -> list[Any]:
    field = reading.options.messages_field
    items = dig(record, field) if field else None
    if items is None:
        items = record["messages"] if "messages" in record else _find_messages(record)
    items = unwrap_json(items)
    if not isinstance(items, list):
        raise Unreadable(f"`messages` must be a list, not {quote(items)}")
    return items


def read_record(record: Json, items: list[Any], reading: Reading) -> list[Message]:
    """The record's system prompt and messages. Without times of their own they take its time."""
    messages = read_messages(items, reading)
    if system := first(record, "system", "system_prompt", "systemInstruction"):
        text = flatten(as_dict(system).get("parts", system), reading)
        if text and not (messages and messages[0].content == text):
            messages.insert(0, Message("system", text))
    if not any(message.timestamp for message in messages):
        return date_messages(messages, first(record, *_START_KEYS), reading)
    return messages


def date_messages(messages: list[Message], written: Any, reading: Reading) -> list[Message]:
    time = reading.clock.parse(written)
    return [replace(m, timestamp=m.timestamp or time) for m in messages] if time else messages


def identify(record: Json, reading: Reading) -> tuple[str | None, str | None]:
    """The record's conversation id and user id."""
    conversation_id = find_session(record) or first_id(record, "id", "uuid", "_id")
    return conversation_id, reading.user(record, find_user(record))


def find_session(record: Json) -> str | None:
    metadata = as_dict(record.get("metadata"))
    return first_id(record, *SESSION_KEYS) or first_id(metadata, *SESSION_KEYS)


def find_user(record: Json) -> str | None:
    return first_id(record, *_USER_KEYS) or first_id(as_dict(record.get("metadata")), *_USER_KEYS)


def _find_messages(record: Json, depth: int = 2) -> list[Any] | None:
    for key in ("messages", *_OTHER_LISTS):
        if key in record and is_message_list(items := unwrap_json(record[key])):
            return as_list(items)
    for key in _HOLDERS if depth else ():
        if isinstance(record.get(key), dict) and (found := _find_messages(record[key], depth - 1)):
            return found
    return None


def _name_format(record: Json, items: list[Any]) -> str:
    if items and langchain.is_message(items[0]):
        return "langchain"
    if "conversation_id" in record:
        return "plain"
    blocks = (block for item in items for block in as_list(as_dict(item).get("content")))
    anthropic = "system" in record or any(
        as_dict(block).get("type") in _ANTHROPIC_BLOCKS for block in blocks
    )
    return "anthropic" if anthropic else "openai-chat"
