"""Takes out of later replies what is bound to the messages before them, and puts it back.

Anthropic signs a thinking block together with all that precedes it, and refuses it after any
change there. A citation counts documents from the start of the request.
"""

import logging
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from memcomp.offloading.files import OffloadFiles, encode, handle_of
from memcomp.offloading.messages import Turn, as_plain

KIND = "unbound"

_SOURCES = ("document", "search_result")
_POSITIONS = {"document_index", "search_result_index"}
_BESIDE_CONTENT = ("thinking_blocks", "reasoning_details")  # where gateways put Claude's blocks
_NOTHING_LEFT = {"type": "text", "text": "…"}  # a message may not be empty

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Unbound:
    """`changes` has, for each message that differs, its place, its new form and its old one."""

    messages: list[Any]
    changes: list[list[Any]]

    @property
    def handle(self) -> str | None:
        return handle_of(*encode(KIND, self.changes)) if self.changes else None

    def save(self, files: OffloadFiles) -> None:
        if self.changes:
            files.put(KIND, self.changes)


def unbind(following: Sequence[Any], removed: Any) -> Unbound:
    """The messages that follow a stand-in, as they can be sent once `removed` has gone."""
    lost_sources = _holds_sources(as_plain(removed))
    messages, changes = list(following), []
    for place, message in enumerate(following):
        plain = as_plain(message)
        if plain.get("role") != "assistant":
            continue
        unsigned = _without_signed(plain)
        # Both go at once, so that no message is changed twice and the order of restoring is free.
        if (unsigned != plain or lost_sources) and (bare := _without_positions(unsigned)) != plain:
            messages[place] = bare
            changes.append([place, bare, plain])
    return Unbound(messages, changes)


def rebind(following: deque[tuple[Any, Turn]], handle: str, files: OffloadFiles) -> None:
    for place, bare, original in files.get(handle)[1]:
        if place >= len(following):
            return
        message, turn = following[place]
        if as_plain(message) == bare:
            following[place] = original, turn
        else:
            logger.warning("a reply was edited or moved, so its reasoning stays in %s", handle)


def _without_signed(message: dict[str, Any]) -> dict[str, Any]:
    bare = dict(message)
    for field in ("content", *_BESIDE_CONTENT):
        blocks = message.get(field)
        if isinstance(blocks, list) and any(map(_is_signed, blocks)):
            bare[field] = [block for block in blocks if not _is_signed(block)]
            if not bare[field]:
                del bare[field]
    if "content" in message and "content" not in bare:
        bare["content"] = [dict(_NOTHING_LEFT)]
    return bare


def _is_signed(block: Any) -> bool:
    if not isinstance(block, Mapping):
        return False
    return (
        block.get("type") == "redacted_thinking"
        or (block.get("type") == "thinking" and bool(block.get("signature")))
        or str(block.get("format")).startswith("anthropic")
    )


def _without_positions(message: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(message.get("content"), list):
        return message
    blocks = []
    for block in message["content"]:
        cited = block.get("citations") if isinstance(block, Mapping) else None
        if isinstance(cited, list) and not all(map(_POSITIONS.isdisjoint, cited)):
            kept = list(filter(_POSITIONS.isdisjoint, cited))
            block = {key: value for key, value in block.items() if key != "citations"}
            block |= {"citations": kept} if kept else {}
        blocks.append(block)
    return message | {"content": blocks}


def _holds_sources(value: Any) -> bool:
    if isinstance(value, Mapping):
        return value.get("type") in _SOURCES or _holds_sources(value.get("content"))
    return isinstance(value, list) and any(map(_holds_sources, value))
