"""The request and the reply of a model call, in whatever form a gateway or tracer stored them."""

import re
from typing import Any

from msgspec.structs import replace

from memcomp.archives.content import flatten, looks_like_blocks
from memcomp.archives.messages import is_message, read_message, read_messages, without_blanks
from memcomp.archives.reading import Reading
from memcomp.archives.records import Call, Dropped, Record, Unreadable
from memcomp.archives.times import sort_time
from memcomp.archives.values import (
    as_dict,
    as_list,
    as_str,
    as_text,
    first,
    parse_json,
    unwrap_json,
)
from memcomp.conversation import Message

_CUT_JSON = re.compile(
    r'"?(\[\s*\{|\{)\s*\\*"(role|messages|model|parts|choices|content|type|id)\\*"'
)
_REQUEST_KEYS = ("messages", "input", "contents", "body", "request", "inputs", "kwargs")
# A traced function names its own parameters.
_PROMPT_KEY = re.compile(r"(?!system)(\w*_)?(prompt|question|query|message|msg|text|input)")
_ANSWER_KEYS = ("output_text", "answer", "completion", "response", "result", "text", "content")


def read_call(
    call: Call, request: Any, reply: Any, written_time: Any, reading: Reading
) -> list[Record]:
    """Fill in a call. If one half is damaged, that is reported and the other half is kept."""
    records: list[Record] = []
    halves = []
    for read, value in ((read_request, request), (read_reply, reply)):
        try:
            halves.append(tuple(without_blanks(read(value, reading))))
        except Unreadable as error:
            if error.reason != "truncated":
                raise
            records = [error.reject(call.origin)]
            halves.append(())
    sent, answered = halves
    if answered or any(message.role != "system" for message in sent):
        said = reading.clock.parse(written_time)
        time = sort_time(said, written_time)
        return [
            *records,
            replace(call, request=(*call.request, *sent), reply=answered, said=said, time=time),
        ]
    detail = "the call holds no messages; its logger may be set not to store them"
    return records or [Dropped("skipped", "no_content", detail, call.origin)]


def read_request(value: Any, reading: Reading, strict: bool = False) -> list[Message]:
    """With `strict`, a value of no known shape is not taken for the prompt."""
    value = decode(value)
    if isinstance(value, list):
        if value and isinstance(value[0], list) and any(map(is_message, value[0])):
            value = value[0]  # LangChain sends a batch of one
        if any(map(_is_item, value)):
            return read_messages([item for item in value if not _is_tool_schema(item)], reading)
    elif is_message(value):
        return read_message(value, reading)
    elif isinstance(value, dict):
        for key in (*_REQUEST_KEYS, *filter(_PROMPT_KEY.fullmatch, map(str, value))):
            if value.get(key) and (
                messages := read_request(value[key], reading, key == "kwargs" or strict)
            ):
                system = first(value, "system", "instructions", "system_instruction")
                text = flatten(as_dict(system).get("parts", system), reading)
                return [Message("system", text), *messages] if text else messages
        if arguments := as_list(value.get("args")):
            return read_request(arguments[0], reading, strict)
        if "model" in value or "messages" in value:
            return []
    return _read_as("user", value, reading, strict)


def read_reply(value: Any, reading: Reading, strict: bool = False) -> list[Message]:
    written, value = value, decode(value)
    if isinstance(value, list) and any(map(_is_item, value)):
        are_choices = all("finish_reason" in as_dict(item) for item in value)
        return _after_last_prompt(read_messages(value[:1] if are_choices else value, reading))
    if is_message(value):
        return read_message(value, reading)
    if isinstance(value, dict):
        if choices := as_list(first(value, "choices", "candidates", "generations")):
            choice = as_dict(
                choices[0][0] if isinstance(choices[0], list) and choices[0] else choices[0]
            )
            inner = first(choice, "message", "content", "delta", "text")
            is_bare = isinstance(inner, dict) and not is_message(inner)
            return read_reply({"role": "assistant"} | inner if is_bare else inner, reading)
        for key in ("output", "messages", "message", "body"):
            if isinstance(value.get(key), list | dict) and (
                found := read_reply(value[key], reading, True)
            ):
                return found
        if value.get("tool_calls") or looks_like_blocks(value.get("content")):
            return read_message(value | {"role": "assistant"}, reading)
        if value.keys() & {"object", "choices", "error", "usage"} and "output_text" not in value:
            return []
        # The text of a structured reply stays as it is, since the history will repeat it so.
        if (
            text := as_str(first(value, "output", *_ANSWER_KEYS))
            if strict or written is value
            else ""
        ):
            value = text
        elif isinstance(written, str) and not strict and value:
            value = written
    return _read_as("assistant", value, reading, strict)


def decode(value: Any) -> Any:
    """Undo the JSON encoding that text columns need, which may have been applied twice."""
    value = unwrap_json(value)
    if not isinstance(value, str):
        return value
    if _CUT_JSON.match(value):
        raise Unreadable("the logged messages are cut off in the middle of their JSON", "truncated")
    if len(value) > 1 and value[0] == value[-1] == '"':
        try:
            return parse_json(value)
        except ValueError:
            pass
    return None if value == "null" else value


def _read_as(role: str, value: Any, reading: Reading, strict: bool) -> list[Message]:
    if value is None or value in ("", {}, []):
        return []
    is_text = isinstance(value, str) or looks_like_blocks(value)
    if strict and not is_text:
        return []
    return read_message({"role": role, "content": value if is_text else as_text(value)}, reading)


def _is_item(item: Any) -> bool:
    kind = as_str(as_dict(item).get("type"))
    is_call = kind.endswith(("_call", "_call_output")) and kind != "tool_call"
    return is_call or kind in ("reasoning", "item_reference") or is_message(item)


def _is_tool_schema(item: Any) -> bool:
    """Langfuse's LangChain handler lists the available tools as messages."""
    content = as_dict(as_dict(item).get("content"))
    is_schema = "function" in content or "input_schema" in content or "parameters" in content
    return is_schema and item.get("role") == "tool" and not item.get("tool_call_id")


def _after_last_prompt(messages: list[Message]) -> list[Message]:
    """An agent's output is its whole state, with the request at the front."""
    start = max((i + 1 for i, message in enumerate(messages) if message.role == "user"), default=0)
    return [message for message in messages[start:] if message.role != "system"]
