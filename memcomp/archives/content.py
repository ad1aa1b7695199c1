"""The content of a message, in any provider's blocks, as text, tool calls and tool results.

Reasoning, signatures, encrypted payloads and base64 are left out. Media leave a placeholder.
"""

import re
from typing import Any, NamedTuple

from memcomp.archives.reading import Reading
from memcomp.archives.values import Json, as_dict, as_id, as_str, as_text, first, first_id
from memcomp.conversation import ToolCall


class ToolResult(NamedTuple):
    text: str
    call_id: str | None = None
    name: str | None = None


Block = str | ToolCall | ToolResult

_TEXT_TYPES = frozenset(
    ("text", "input_text", "output_text", "text-plain", "voice_note", "audio_transcription")
)
_HIDDEN_TYPES = frozenset(
    """thinking redacted_thinking reasoning reasoning_content reasoning_text summary_text
    token_budget injected_prompt_block compaction item_reference encrypted_content tool_reference
    step-start""".split()  # noqa: SIM905
)
_CALL_TYPES = ("tool_use", "tool_call", "tool-call", "function_call")
_RESULT_TYPES = ("tool_result", "tool-result", "tool_call_response", "function_call_output")
_MEDIA = ("image", "screenshot", "audio", "video", "file", "document", "blob", "uri", "upload")
_DATA_URL = re.compile(r"data:(\w+)/[\w.+-]+(?:;[\w.=-]+)*;base64,[A-Za-z0-9+/=_-]{16,}")
_OPAQUE_KEYS = ("encrypted_", "signature")


def split_content(content: Any, reading: Reading) -> list[Block]:
    """The blocks in order, with neighbouring texts joined."""
    if not isinstance(content, list):
        content = [] if content is None else [content]
    # Citations cut a sentence into several blocks; other blocks are paragraphs.
    cited = any(isinstance(part, dict) and part.get("citations") for part in content)
    blocks: list[Block] = []
    texts: list[str] = []
    glue = False
    for part in content:
        block = _read_block(part, reading)
        if isinstance(block, str):
            is_text = cited and "text" in as_dict(part)
            if block:
                texts.append(f"\n{block}" if texts and not (glue and is_text) else block)
                glue = is_text
        else:
            blocks += [strip_base64("".join(texts)), block] if texts else [block]
            texts = []
    return [*blocks, strip_base64("".join(texts))] if texts else blocks


def flatten(content: Any, reading: Reading) -> str:
    """Content as one text. A value that is not blocks, as a tool may return, stays JSON."""
    if content == []:
        return ""
    if not looks_like_blocks(content):
        return strip_base64(as_text(content))
    blocks = split_content(content, reading)
    return "\n".join(b if isinstance(b, str) else getattr(b, "text", "") for b in blocks)


def looks_like_blocks(content: Any) -> bool:
    parts = content if isinstance(content, list) else [content]
    return any(isinstance(part, dict) and _is_block(part) for part in parts)


def read_tool_call(call: Json) -> ToolCall:
    body = as_dict(first(call, "function", "custom")) or call
    name = as_str(first(body, "name", "toolName")) or as_str(call.get("type")) or "tool"
    arguments = first(body, "arguments", "input", "args", "action", "code", "queries", "operation")
    call_id = first_id(call, "call_id", "toolCallId", "toolUseId", "id")
    return ToolCall(name, strip_base64(as_text(arguments)), call_id)


def strip_base64(text: str) -> str:
    if ";base64," not in text:
        return text
    return _DATA_URL.sub(lambda found: _placeholder(found[1]), text)


def _is_block(part: Json) -> bool:
    kind = as_str(part.get("type"))
    if kind in _TEXT_TYPES:
        return isinstance(part.get("text", part.get("content")), str)
    if kind in ("image", "audio", "file", "document"):
        return any(key in part for key in ("source", "data", "base64", "file"))
    return (
        kind in _HIDDEN_TYPES
        or kind.endswith((*_CALL_TYPES, *_RESULT_TYPES, "search_result", "fetch_result"))
        or kind in ("image_url", "input_image", "input_audio", "input_file", "computer_screenshot")
        or kind in ("refusal", "knowledge")
    )


def _read_block(part: Any, reading: Reading) -> Block:
    if not isinstance(part, dict):
        return flatten(part, reading)
    kind = as_str(first(part, "type", "content_type")).strip().lower()
    if kind in _TEXT_TYPES:
        text = first(part, "text", "content", "value")
        return as_text(text.get("value") if isinstance(text, dict) else text)
    if kind in _HIDDEN_TYPES or part.get("thought") is True:
        return ""
    if not kind:
        return _read_untyped(part, reading)
    if kind == "refusal":
        return as_str(part.get("refusal"))
    if kind.endswith(_CALL_TYPES):
        return read_tool_call(part)
    if kind.endswith(_RESULT_TYPES):
        return _read_result(part, reading)
    if kind in ("document", "search_result", "web_search_result", "web_fetch_result", "knowledge"):
        return _read_document(part, kind, reading)
    if any(word in kind for word in _MEDIA):
        name = as_str(first(as_dict(part.get("file")) or part, "filename", "file_name"))
        return _placeholder(as_str(part.get("modality")) or kind, name)
    reading.unknown("block", kind)
    return ""


def _read_untyped(part: Json, reading: Reading) -> Block:
    """Gemini and Bedrock name a block by its key."""
    if call := as_dict(first(part, "functionCall", "function_call", "toolUse")):
        return read_tool_call(call)
    if result := as_dict(first(part, "functionResponse", "function_response", "toolResult")):
        return _read_result(result, reading)
    if isinstance(part.get("text"), str):
        return as_str(part["text"])
    if isinstance(part.get("parts"), list):
        return _join_texts(part["parts"], reading)
    if part.keys() & {"reasoningContent", "cachePoint", "thoughtSignature"}:
        return ""
    if part.keys() & {"inlineData", "inline_data", "fileData", "file_data", "image", "document"}:
        return _placeholder("image" if "image" in part else "file")
    return as_text(part) if part else ""


def _read_result(part: Json, reading: Reading) -> ToolResult:
    content = first(part, "content", "response", "output", "result")
    if isinstance(content, list) and all("text" in as_dict(item) for item in content):
        text = _join_texts(content, reading)
    else:
        text = flatten(_without_opaque_fields(content), reading)
    call_id = first_id(part, "tool_use_id", "tool_call_id", "call_id", "toolCallId", "toolUseId")
    return ToolResult(text, call_id or as_id(part.get("id")), as_str(part.get("name")) or None)


def _read_document(part: Json, kind: str, reading: Reading) -> str:
    source = as_dict(part.get("source"))
    title = as_str(part.get("title"))
    if kind == "document":
        if source.get("type") == "text":
            return as_str(source.get("data"))
        return flatten(source.get("content"), reading) or _placeholder("document", title)
    body = flatten(first(part, "content", "text"), reading)
    return " ".join(filter(None, (title, as_str(first(part, "url", "source")), body)))


def _join_texts(parts: list[Any], reading: Reading) -> str:
    return "\n".join(block for block in split_content(parts, reading) if isinstance(block, str))


def _without_opaque_fields(content: Any) -> Any:
    if not isinstance(content, dict):
        return content
    return {key: value for key, value in content.items() if not str(key).startswith(_OPAQUE_KEYS)}


def _placeholder(kind: str, name: str = "") -> str:
    kind = "image" if "screenshot" in kind else kind
    word = next((word for word in ("image", "audio", "video", "document") if word in kind), "file")
    return f"[{word}: {name}]" if name else f"[{word}]"
