"""ChatGPT's data export: a tree of nodes under `mapping`."""

import re
from collections.abc import Iterator

from memcomp.archives.content import split_content, strip_base64
from memcomp.archives.formats import chat
from memcomp.archives.formats.trees import live_path
from memcomp.archives.reading import Reading
from memcomp.archives.records import Dropped, Origin, Record, Unreadable, complete
from memcomp.archives.times import sort_time
from memcomp.archives.values import Json, as_dict, as_id, as_list, as_str, first_id, unwrap_json
from memcomp.conversation import Message, ToolCall

_IN_TEXT_FIELD = ("code", "execution_output", "tether_quote")
_HIDDEN = frozenset(
    """thoughts reasoning_recap user_editable_context model_editable_context sonic_webpage
    tether_browsing_display system_error computer_output app_pairing_content""".split()  # noqa: SIM905
)
_MARKER = re.compile("( ?)\ue200([^\ue200\ue201]*)\ue201")
# Without the dagger, these brackets are ordinary Chinese and Japanese punctuation.
_OLD_MARKER = re.compile(" ?【[^【】†]*†[^【】]*】|[\ue200-\ue206]")


def matches(record: Json) -> bool:
    return "mapping" in record and "messages" not in record


def read(record: Json, origin: Origin, reading: Reading) -> Iterator[Record]:
    if record.get("is_do_not_remember") is True and not reading.options.include_do_not_remember:
        detail = "the user marked it not to be remembered; --include-do-not-remember reads it"
        yield Dropped("skipped", "do_not_remember", detail, origin)
        return
    mapping = unwrap_json(record["mapping"]) or {}
    if not isinstance(mapping, dict):
        raise Unreadable("`mapping` must be an object of nodes")
    parents = {key: as_id(as_dict(node).get("parent")) for key, node in mapping.items()}
    bodies = {key: as_dict(as_dict(node).get("message")) for key, node in mapping.items()}

    def time_of(node: str) -> float | None:
        written = bodies[node].get("create_time")
        return sort_time(reading.clock.parse(written), written)

    path = live_path(parents, as_id(record.get("current_node")), time_of)
    messages = [message for node in path if (message := _read_message(bodies[node], reading))]
    if not any(message.timestamp for message in messages):
        messages = chat.date_messages(messages, record.get("create_time"), reading)
    user_id = reading.user(record, first_id(record, "user_id"))
    yield complete(
        messages,
        first_id(record, "conversation_id", "id"),
        user_id,
        "chatgpt",
        origin,
        made_of="export",
    )


def _read_message(body: Json, reading: Reading) -> Message | None:
    metadata, author = as_dict(body.get("metadata")), as_dict(body.get("author"))
    if not body or metadata.get("is_visually_hidden_from_conversation"):
        return None
    content = as_dict(body.get("content"))
    kind = as_str(content.get("content_type"))
    recipient = as_str(body.get("recipient")) or "all"
    is_reasoning = body.get("channel") == "analysis" and kind == "text" and recipient == "all"
    if kind in _HIDDEN or is_reasoning or metadata.get("is_user_system_message"):
        return None
    if kind in _IN_TEXT_FIELD:
        text = strip_base64(as_str(content.get("text")))
    elif kind in ("text", "multimodal_text", ""):
        parts = [part for part in as_list(content.get("parts")) if not _is_audio_pointer(part)]
        text = "\n".join(b for b in split_content(parts, reading) if isinstance(b, str))
    else:
        reading.unknown("content type", kind)
        return None
    role = reading.role(author.get("role"))
    text = (text if role == "user" else _remove_markers(text)).strip()
    if role is None or not text:
        return None
    time = reading.clock.parse(body.get("create_time"))
    if role == "assistant" and (recipient != "all" or kind == "code"):
        return Message(
            role, "", None, time, (ToolCall("code" if recipient == "all" else recipient, text),)
        )
    if kind in ("execution_output", "tether_quote") or role == "tool":
        return Message("tool", text, as_id(author.get("name")), time)
    return Message(role, text, None, time)


def _is_audio_pointer(part: object) -> bool:
    """A voice turn has its transcription beside the recording."""
    kind = as_str(as_dict(part).get("content_type"))
    return "audio" in kind and kind.endswith("asset_pointer")


def _remove_markers(text: str) -> str:
    return text if text.isascii() else _OLD_MARKER.sub("", _MARKER.sub(_visible_text, text))


def _visible_text(marker: re.Match[str]) -> str:
    kind, _, rest = str(marker[2]).partition("\ue202")
    payload = rest.partition("\ue202")[0]
    if kind.endswith("entity"):
        names = as_list(unwrap_json(payload))
        return marker[1] + as_str(names[1]) if len(names) > 1 else ""
    return marker[1] + payload if kind in ("url", "link_title", "video") else ""
