"""One message, in the shape of any chat API, as turns that each have a single true role."""

import re
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from memcomp.archives.content import (
    Block,
    ToolResult,
    flatten,
    read_tool_call,
    split_content,
    strip_base64,
)
from memcomp.archives.formats import langchain, response_items
from memcomp.archives.reading import Reading
from memcomp.archives.records import Unreadable
from memcomp.archives.roles import CALL_LABELS, ROLES
from memcomp.archives.values import (
    Json,
    as_dict,
    as_id,
    as_list,
    as_str,
    first,
    first_id,
    quote,
    squash,
    unwrap_json,
)
from memcomp.conversation import Message, Role, ToolCall

ROLE_KEYS = ("role", "from", "sender", "author", "speaker")
TEXT_KEYS = ("content", "value", "text", "parts", "message", "body", "utterance")
TIME_KEYS = ("timestamp", "created_at", "createdAt", "create_time", "time", "ts", "date", "sent_at")

_PLAIN_KEYS = frozenset(("role", "content", "name", "timestamp"))
_PLAIN_ROLES = {
    label: role for label, role in ROLES.items() if role != "tool" and label not in CALL_LABELS
}
_THINKING = re.compile(r"\s*<(think|thinking|reasoning)>.*?(?:</\1>\s*|\Z)", re.DOTALL)
# A chat template may open the block itself, so that the reply only closes it.
_THINKING_END = re.compile(r"\n</think>\n\s*")
# What coding agents add to the person's turn, which any gateway between them and the model logs.
_INJECTED = re.compile(
    r"^(?:<(system-reminder|environment_context)>"
    r"|# AGENTS\.md instructions[^\n]*\n{1,2}<(INSTRUCTIONS)>)"
    r".*?(?:(?P<closed></(?:\1|\2)>\s*)|\Z)",
    re.DOTALL | re.MULTILINE,
)


def read_messages(items: list[Any], reading: Reading) -> list[Message]:
    """A list of messages as turns. Raises Unreadable if one of them is not a message."""
    messages: list[Message] = []
    parse_time = reading.clock.parse
    unmapped = not reading.options.roles
    for item in items:
        # Nearly every message of a plain archive is of this kind, so it skips the general path.
        if unmapped and type(item) is dict and item.keys() <= _PLAIN_KEYS:
            label, text, name = item.get("role"), item.get("content"), item.get("name")
            if (
                type(text) is str
                and type(label) is str
                and (role := _PLAIN_ROLES.get(label) or _PLAIN_ROLES.get(label.lower()))
                and (name is None or type(name) is str)
                and "<" not in text
                and ";base64," not in text
            ):
                messages.append(
                    Message(role, text, name or None, parse_time(item.get("timestamp")))
                )
                continue
        messages += read_message(item, reading)
    return messages


def read_message(item: Any, reading: Reading, time: datetime | None = None) -> list[Message]:
    """The turns in one message. `time` stands in where it has none of its own."""
    if isinstance(item, list) and len(item) == 2 and isinstance(item[0], str):
        item = {"role": item[0], "content": item[1]}
    if not isinstance(item, dict):
        raise Unreadable(f"a message must be an object with a role and content, not {quote(item)}")
    if first(item, *ROLE_KEYS) is None:
        item = {key.lower(): value for key, value in item.items() if isinstance(key, str)} | item
    if langchain.is_message(item):
        item = langchain.to_chat_message(item)
        if item is None:
            return []
    time = reading.clock.parse(first(item, *TIME_KEYS)) or time
    label = first(item, *ROLE_KEYS)
    if label is None and response_items.is_item(item):
        return _to_turns(response_items.read_item(item, reading), "assistant", None, time)
    name = as_id(item.get("name"))
    if isinstance(label, dict):
        label, name = first(label, "role", "type"), name or as_id(label.get("name"))
    role = reading.role(label)
    if role is None:
        return []
    turns = _read_turns(
        item, role, squash(str(label)), name or reading.speaker(label), time, reading
    )
    return [replace(turn, pin=True) for turn in turns] if item.get("pin") is True else turns


def is_message(item: Any) -> bool:
    if not isinstance(item, dict):
        return False
    if langchain.is_message(item):
        return True
    keys = {key.lower() for key in item if isinstance(key, str)}
    return not keys.isdisjoint(ROLE_KEYS) and not keys.isdisjoint((*TEXT_KEYS, "tool_calls"))


def is_message_list(items: Any) -> bool:
    return isinstance(items, list) and any(map(is_message, items[:50]))


def without_blanks(messages: list[Message]) -> list[Message]:
    """An empty tool result stays, since it answers a call."""
    return [m for m in messages if m.role == "tool" or m.tool_calls or m.content.strip()]


def _read_turns(
    item: Json, role: Role, label: str, name: str | None, time: datetime | None, reading: Reading
) -> list[Message]:
    content = first(item, *TEXT_KEYS)
    if role == "tool":
        return _read_tool_turns(item, content, name, time, reading)
    if role == "user" and content is None and item.keys().isdisjoint(TEXT_KEYS):
        raise Unreadable(f"a message has no content, only {quote(sorted(map(str, item)))}")
    if label in CALL_LABELS:
        call = as_dict(unwrap_json(content)) or {"arguments": content}
        return [Message(role, "", name, time, (read_tool_call(call),))]
    blocks = split_content(content, reading)
    if role == "user":
        blocks = [_without_injected(b) if isinstance(b, str) else b for b in blocks]
    if role == "assistant":
        if blocks and isinstance(blocks[0], str):
            blocks[0] = _without_thinking(blocks[0])
        spoken = first(item, "refusal") or as_dict(item.get("audio")).get("transcript")
        blocks += [spoken] if isinstance(spoken, str) and spoken not in blocks else []
        calls = [*as_list(unwrap_json(item.get("tool_calls"))), item.get("function_call")]
        # LangChain repeats a provider's call blocks under `tool_calls`.
        seen = {block.id for block in blocks if isinstance(block, ToolCall) and block.id}
        listed = (read_tool_call(call) for call in calls if call and isinstance(call, dict))
        blocks += [call for call in listed if call.id not in seen]
    turns = _to_turns(blocks, role, name, time)
    # A blank message keeps its place, so that turn numbers match the caller's list.
    return turns or ([] if isinstance(content, list) else [Message(role, "", name, time)])


def _without_injected(text: str) -> str:
    """A tag inside a sentence, or one that is never closed, is the person's own."""
    if "</" not in text:
        return text
    own = _INJECTED.sub(lambda found: "" if found["closed"] else found[0], text)
    return text if own == text else own.strip()


def _without_thinking(text: str) -> str:
    if thought := _THINKING.match(text):
        return text[thought.end() :]
    end = _THINKING_END.search(text)
    before = text[: end.start()] if end else ""
    is_quoted = "<think>" in before or before.count("```") % 2
    return text[end.end() :] if end and not is_quoted else text


def _read_tool_turns(
    item: Json, content: Any, name: str | None, time: datetime | None, reading: Reading
) -> list[Message]:
    if isinstance(content, list):
        results = [b for b in split_content(content, Reading(reading.options)) if _is_result(b)]
        if results:
            return _to_turns(results, "tool", name, time)
    text = strip_base64(content) if isinstance(content, str) else flatten(content, reading)
    call_id = first_id(item, "tool_call_id", "toolCallId", "call_id", "tool_use_id")
    return [Message("tool", text, name or as_str(item.get("tool_name")) or None, time, (), call_id)]


def _is_result(block: Block) -> bool:
    return isinstance(block, ToolResult)


def _to_turns(
    blocks: list[Block], role: Role, name: str | None, time: datetime | None
) -> list[Message]:
    turns: list[Message] = []
    for block in blocks:
        if isinstance(block, str):
            turns.append(Message(role, block, name, time))
        elif isinstance(block, ToolResult):
            turns.append(Message("tool", block.text, block.name, time, (), block.call_id))
        elif turns and turns[-1].role == "assistant":
            turns[-1] = replace(turns[-1], tool_calls=(*turns[-1].tool_calls, block))
        else:
            turns.append(Message("assistant", "", name, time, (block,)))
    return turns
