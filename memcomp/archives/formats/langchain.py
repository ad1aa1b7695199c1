"""LangChain's three serialisations of a message, read as plain data."""

from typing import Any

from memcomp.archives.values import Json, as_dict, as_list, as_str, first

_TYPES = frozenset(("human", "ai", "system", "tool", "function", "chat", "remove"))
# Stores that are not LangChain's borrow its flat form with the usual role names.
_BORROWED_TYPES = frozenset(("user", "assistant"))


def is_message(item: Any) -> bool:
    if not isinstance(item, dict) or "type" not in item:
        return False
    if "lc" in item and "kwargs" in item:
        return "Message" in _class_name(item)
    kind = _kind(as_str(item["type"]))
    if "content" in as_dict(item.get("data")):
        return kind in _TYPES
    if item.get("role") and kind not in ("chat", "remove", "human", "ai"):
        return False
    return "content" in item and (kind in _TYPES or kind in _BORROWED_TYPES)


def to_chat_message(item: Json) -> Json | None:
    """The message in OpenAI's shape, or None for a deletion marker."""
    if "lc" in item:
        kind, fields = _kind(_class_name(item)), as_dict(item.get("kwargs"))
    else:
        kind, fields = _kind(as_str(item["type"])), as_dict(item.get("data")) or item
    if kind == "remove":
        return None
    extra = as_dict(fields.get("additional_kwargs"))
    calls = as_list(fields.get("tool_calls"))
    return {
        "role": fields.get("role") if kind == "chat" else kind,
        "content": fields.get("content"),
        "name": fields.get("name"),
        "timestamp": first(extra | item | fields, "timestamp", "created_at"),
        "tool_call_id": fields.get("tool_call_id"),
        "tool_calls": calls or extra.get("tool_calls"),
        "function_call": None if calls else extra.get("function_call"),
        "refusal": extra.get("refusal"),
    }


def _class_name(item: Json) -> str:
    path = as_list(item.get("id"))
    return as_str(path[-1]) if path else ""


def _kind(name: str) -> str:
    return name.lower().removesuffix("chunk").removesuffix("message")
