"""One view of OpenAI's chat messages, its Responses items and Anthropic's messages.

A view only reads. Whatever is not offloaded stays the caller's own object.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from memcomp.conversation import ToolCall
from memcomp.errors import InputError
from memcomp.offloading.ties import Tie, read_ties
from memcomp.tokens import Tokenizer

SYSTEM_ROLES = ("system", "developer")
# What a picture or file costs depends on the model, and its base64 says nothing about that.
MEDIA_TOKENS = 1000
_FRAME_TOKENS = 4
_ROLES = (*SYSTEM_ROLES, "user", "assistant", "tool", "function")
_MEDIA = ("image", "image_url", "input_image", "input_audio", "file", "input_file", "document")
# Items that set something for the rest of a conversation, and so stay as system messages do.
_STANDING_ITEMS = ("configuration_update", "reasoning_deadline", "compaction", "compaction_trigger")
# Parts of a result that the provider acts on. No text can stand for them.
_STATE_BLOCKS = ("tool_reference", "browser_state")
_TEXT_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_SERVER_OUTPUTS = ("clock_call_output", "program_output")
_TEXTS = ("text", "input_text", "output_text")
# An escaped backslash comes first, so that the u after it is left alone. ASCII stays escaped.
_ESCAPES = re.compile(r"\\\\|((?:\\u(?!00[0-9])[0-9a-fA-F]{4})+)")


@dataclass(frozen=True, slots=True)
class Content:
    """`hidden` is what costs tokens but is not quoted, such as reasoning."""

    text: str = ""
    media: int = 0
    hidden: str = ""

    def tokens(self, tokenizer: Tokenizer) -> int:
        return sum(tokenizer.count_each([self.text, self.hidden])) + self.media * MEDIA_TOKENS


@dataclass(frozen=True, slots=True)
class Result:
    """A tool's result. `value` lies under `field` of the message, or of its `block`.

    `form` says what the API takes in its place: text, a shell's outputs, or nothing.
    """

    call_id: str | None
    value: Any
    content: Content
    field: str = "content"
    block: int | None = None
    is_error: bool = False
    form: Literal["text", "shell", "fixed"] = "text"


@dataclass(frozen=True, slots=True)
class Turn:
    """`is_item` marks one of the items that make up a reply of the Responses API."""

    role: str
    content: Content
    calls: tuple[ToolCall, ...] = ()
    results: tuple[Result, ...] = ()
    ties: tuple[Tie, ...] = ()
    is_item: bool = False

    def tokens(self, tokenizer: Tokenizer) -> int:
        calls = tokenizer.count_each(f"{call.name} {call.arguments}" for call in self.calls)
        contents = (self.content, *(result.content for result in self.results))
        return _FRAME_TOKENS + sum(calls) + sum(each.tokens(tokenizer) for each in contents)


def as_plain(value: Any) -> Any:
    """With an SDK's objects turned into the dicts that they are sent as."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", exclude_unset=True, by_alias=True)
    if isinstance(value, Mapping):
        return {key: as_plain(item) for key, item in value.items()}
    return [as_plain(item) for item in value] if isinstance(value, list) else value


def read_turns(messages: Sequence[Any]) -> list[Turn]:
    if not isinstance(messages, list | tuple):
        raise InputError(f"the history must be a list of messages, not a {type(messages).__name__}")
    turns = []
    for place, message in enumerate(messages):
        try:
            turns.append(read_turn(as_plain(message)))
        except (AttributeError, InputError, KeyError, TypeError) as error:
            causes = {InputError: str(error), KeyError: f"it lacks {error}"}
            cause = causes.get(type(error), "a part has a wrong type")
            raise InputError(
                f"message {place} is in neither OpenAI's nor Anthropic's form: {cause}"
            ) from None
    return turns


def read_turn(message: Mapping[str, Any]) -> Turn:
    if not isinstance(message, Mapping):
        raise InputError(f"it is a {type(message).__name__}, not an object")
    if "role" not in message and ("type" in message or message.keys() == {"id"}):
        return replace(_read_item(message), ties=read_ties(message))
    role, content = message["role"].lower(), message.get("content")
    if role not in _ROLES:
        raise InputError(f"its role is none of {', '.join(_ROLES)}")
    if role in ("tool", "function"):
        result = Result(_id(message.get("tool_call_id")), content, read_content(content))
        return Turn("tool", Content(), results=(result,))
    calls = [
        _call(each.get("function") or each.get("custom") or each, each.get("id"))
        for each in message.get("tool_calls") or ()
    ]
    if message.get("function_call"):
        calls.append(_call(message["function_call"], None))
    blocks = content if isinstance(content, list | tuple) else ()
    results, others = [], []
    for place, block in enumerate(blocks):
        kind = block.get("type") if isinstance(block, Mapping) else None
        if kind == "tool_use":
            calls.append(_call(block, block["id"]))
        elif kind == "tool_result":
            value, failed = block.get("content"), bool(block.get("is_error"))
            call_id = _id(block["tool_use_id"])
            results.append(Result(call_id, value, read_content(value), "content", place, failed))
        else:
            others.append(block)
    said = read_content(others if blocks else content)
    # Servers of open models put reasoning beside the content, some under both names.
    if reasoning := message.get("reasoning_content") or message.get("reasoning"):
        said = replace(said, hidden=said.hidden or read_content(reasoning).text)
    is_item = role == "assistant" and message.get("type") == "message" and "status" in message
    return Turn(role, said, tuple(calls), tuple(results), read_ties(message), is_item)


def read_content(content: Any) -> Content:
    if content is None or isinstance(content, str):
        return Content(content or "")
    if not isinstance(content, list | tuple):
        return Content(_as_json(content))
    texts, hidden, media = [], [], 0
    for block in content:
        kind = block.get("type") if isinstance(block, Mapping) else None
        if kind in _TEXTS:
            texts.append(block["text"])
        elif kind == "document" and block.get("source", {}).get("type") == "text":
            texts.append(block["source"]["data"])
        elif kind in _MEDIA:
            media += 1
        elif kind in ("thinking", "redacted_thinking"):
            hidden.append(block.get("thinking", ""))
        elif kind in _STATE_BLOCKS:
            hidden.append(_as_json(block))
        elif kind is None and isinstance(block, Mapping) and {"stdout", "outcome"} <= block.keys():
            texts += filter(None, (block["stdout"], block.get("stderr")))
        else:
            texts.append(block if isinstance(block, str) else _as_json(block))
    return Content("\n".join(texts), media, "\n".join(hidden))


def readable(text: str) -> str:
    """JSON with letters in place of the escapes that many tools write for all but ASCII."""
    if "\\u" not in text or text.lstrip()[:1] not in ("{", "["):
        return text
    return _ESCAPES.sub(lambda found: json.loads(f'"{found[1]}"') if found[1] else found[0], text)


def in_its_form(result: Result, text: str) -> Any:
    """The value that puts `text` in place of a result's own, as the API wants it."""
    parts = as_plain(result.value) if isinstance(result.value, list) else []
    if result.form == "shell":  # each command keeps its outcome
        first, *others = (part | {"stdout": "", "stderr": ""} for part in parts)
        return [first | {"stdout": text}, *others]
    state = [p for p in parts if isinstance(p, Mapping) and p.get("type") in _STATE_BLOCKS]
    return [{"type": "text", "text": text}, *state] if state else text


def with_result(message: Any, result: Result, value: Any) -> dict[str, Any]:
    """A copy of `message` in which `result` has another value."""
    copy = dict(message if isinstance(message, Mapping) else as_plain(message))
    if result.block is None:
        return copy | {result.field: value}
    blocks = list(copy["content"])
    blocks[result.block] = as_plain(blocks[result.block]) | {result.field: value}
    return copy | {"content": type(copy["content"])(blocks)}


def _read_item(item: Mapping[str, Any]) -> Turn:
    kind, call_id = item.get("type") or "item_reference", _id(item.get("call_id"))
    if kind.endswith("_output"):
        is_servers = item.get("execution") == "server" or kind in _SERVER_OUTPUTS
        return Turn("tool", Content(), results=(_read_output(item, kind),), is_item=is_servers)
    if call_id:
        return Turn("assistant", Content(), (_call({"name": kind, **item}, call_id),), is_item=True)
    shown = {key: value for key, value in item.items() if key != "encrypted_content"}
    content = Content(hidden=_as_json(shown))
    if kind in _STANDING_ITEMS:
        return Turn("system", content)
    return Turn("reasoning" if kind == "reasoning" else "assistant", content, is_item=True)


def _read_output(item: Mapping[str, Any], kind: str) -> Result:
    output = item.get("output", item.get("result", item.get("tools")))
    content = Content(media=1) if kind.startswith("computer") else read_content(output)
    result = Result(_id(item.get("call_id")), output, content, "output", form="fixed")
    if "output" in item and (isinstance(output, str) or kind in _TEXT_OUTPUTS):
        return replace(result, form="text")
    if kind == "shell_call_output" and output:
        failed = any(each["outcome"].get("exit_code") != 0 for each in output)
        return replace(result, form="shell", is_error=failed)
    return result


def _call(function: Mapping[str, Any], call_id: object) -> ToolCall:
    given = function.get("arguments", function.get("input", function.get("action", "")))
    arguments = given if isinstance(given, str) else _as_json(given)
    return ToolCall(str(function["name"]), arguments, _id(call_id))


def _id(call_id: object) -> str | None:
    return None if call_id is None else str(call_id)


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
