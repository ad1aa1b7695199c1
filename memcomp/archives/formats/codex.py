"""Codex CLI's rollout files: Responses items, and events that may repeat them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from memcomp.archives.messages import read_message, without_blanks
from memcomp.archives.reading import Reading
from memcomp.archives.records import Dropped, Origin, Record, complete
from memcomp.archives.times import to_number
from memcomp.archives.values import Json, as_dict, as_id, as_list, as_str, first, squash
from memcomp.conversation import Message

_LINE_TYPES = ("session_meta", "turn_context", "response_item", "event_msg", "compacted")
_INJECTED = re.compile(
    r"\s*(# AGENTS\.md instructions|</?(environment_context|user_instructions|turn_aborted|skill"
    r"|user_shell_command|user_action|subagent_notification|permissions|INSTRUCTIONS|image)\b)"
)
_REQUEST = re.compile(r"^## My request(?: for Codex)?:\s*", re.MULTILINE)
_EVENT_ROLES = {"usermessage": "user", "agentmessage": "assistant"}


def matches(line: Json) -> bool:
    return line["type"] in _LINE_TYPES and "payload" in line


class _Entry(NamedTuple):
    origin: Origin
    messages: list[Message]
    is_event: bool = False
    undo_turns: int = 0


class Session:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._entries: list[_Entry] = []
        self._meta: Json | None = None
        self._id: str | None = None
        self._user_id = reading.user({})

    def continues(self, line: Json) -> bool:
        """A fork replays its parent's `session_meta`; any other new one starts a session."""
        if line["type"] != "session_meta" or self._meta is None or not self._entries:
            return True
        same = as_dict(line["payload"]).get("id") == self._meta.get("id")
        return same or bool(self._meta.get("forked_from_id"))

    def add(self, line: Json, origin: Origin) -> Iterator[Record]:
        kind, payload = line.get("type"), as_dict(line.get("payload"))
        if kind == "session_meta" and self._meta is None:
            self._meta, self._id = payload, as_id(payload.get("id"))
            self._user_id = self._reading.user(payload)
        if payload.get("type") == "thread_rolled_back":
            turns = int(to_number(payload.get("num_turns")) or 0)
            self._entries.append(_Entry(origin, [], undo_turns=turns))
        elif kind not in _LINE_TYPES:
            self._reading.unknown("line", kind)
        time = self._reading.clock.parse(line.get("timestamp"))
        turns_read = [
            turn
            for item in self._list_items(kind, payload)
            for turn in read_message(_without_injected(item), self._reading, time)
            if turn.role != "system"  # the harness's permissions and mode notices
        ]
        if messages := without_blanks(list(map(_after_editor_context, turns_read))):
            self._entries.append(_Entry(origin, messages, kind == "event_msg"))
        else:
            yield Dropped("skipped", "bookkeeping", "written by the harness, not said", origin)

    def finish(self) -> Iterator[Record]:
        items = (entry for entry in self._entries if not entry.is_event)
        roles_in_items = {m.role for entry in items for m in entry.messages if m.content}
        kept: list[_Entry] = []
        for entry in self._entries:
            if not entry.messages:
                left = entry.undo_turns
                while left > 0 and kept:
                    undone = kept.pop()
                    left -= undone.messages[0].role == "user"
                    yield Dropped(
                        "skipped", "abandoned_branch", "it was rolled back", undone.origin
                    )
            elif entry.is_event and entry.messages[0].role in roles_in_items:
                yield Dropped("merged", "duplicate", "an event that repeats an item", entry.origin)
            else:
                kept.append(entry)
        if not kept:
            return
        meta = self._meta or {}
        if "subagent" in as_dict(meta.get("source")):
            yield Dropped(
                "skipped", "sub_agent", "a sub-agent's session", kept[0].origin, len(kept)
            )
            return
        messages = [message for entry in kept for message in entry.messages]
        yield complete(messages, self._id, self._user_id, "codex", kept[0].origin, len(kept))

    def _list_items(self, kind: object, payload: Json) -> list[Json]:
        if kind == "response_item":
            return [payload]
        if kind == "compacted":  # it repeats old turns, so it counts only where they are missing
            history = [] if self._entries else as_list(payload.get("replacement_history"))
            return [item for item in history if isinstance(item, dict)]
        event = as_dict(payload.get("item")) if payload.get("type") == "item_completed" else payload
        role = _EVENT_ROLES.get(squash(as_str(event.get("type"))))
        if kind != "event_msg" or role is None:
            return []
        content = first(event, "message", "text", "content")
        if isinstance(content, list):
            content = [as_str(as_dict(part).get("text")) for part in content]
        return [{"role": role, "content": content}]


def _without_injected(item: Json) -> Json:
    if item.get("role") != "user":
        return item
    content = item.get("content")
    parts = content if isinstance(content, list) else [content]
    own = [p for p in parts if not _INJECTED.match(as_str(as_dict(p).get("text", p)))]
    return item | {"content": own}


def _after_editor_context(turn: Message) -> Message:
    if turn.role != "user":
        return turn
    return replace(turn, content=_REQUEST.split(turn.content)[-1].strip())
