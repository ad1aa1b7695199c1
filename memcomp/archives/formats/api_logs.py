"""Logged requests and responses of the OpenAI and Anthropic APIs, and batch files."""

from collections.abc import Iterator

from memcomp.archives.formats import chat, responses
from memcomp.archives.formats.payloads import read_call
from memcomp.archives.messages import ROLE_KEYS, TIME_KEYS
from memcomp.archives.reading import Reading
from memcomp.archives.records import Call, Dropped, Origin, Record
from memcomp.archives.values import Json, as_dict, as_id, as_str, first, unwrap_json

_REQUEST_KEYS = ("request", "request_body", "body", "params")
_REPLY_KEYS = ("response", "response_body", "result", "completion")


def matches(record: Json) -> bool:
    if "messages" in record:
        return bool(record.get("choices")) or _has_reply(record)
    if "custom_id" in record and not record.keys().isdisjoint((*_REPLY_KEYS, "error")):
        return True
    if not record.keys().isdisjoint(ROLE_KEYS):  # a message whose `body` happens to be JSON
        return False
    return not _find_request(record).keys().isdisjoint(("messages", "input", "contents"))


def read(record: Json, origin: Origin, reading: Reading) -> Iterator[Record]:
    request = record if "messages" in record else _find_request(record)
    reply = record if record.get("choices") else unwrap_json(first(record, *_REPLY_KEYS))
    status = first(as_dict(reply) | record, "status_code")
    reply = unwrap_json(as_dict(reply).get("body")) or reply
    failed = record.get("error") or as_dict(reply).get("error") or str(status)[0] in "45"
    if failed:
        yield Dropped("skipped", "failed_call", "the call failed", origin)
        return
    if "embedding" in as_str(first(record, "url", "endpoint")) + as_str(request.get("model")):
        yield Dropped("skipped", "not_a_model_call", "an embedding call", origin)
        return
    fields = as_dict(reply) | request | record
    custom_id = as_id(record.get("custom_id"))
    if "input" in request and not custom_id:
        yield from responses.read(record | request | as_dict(reply), origin, reading)
        return
    own_id = custom_id or (None if record.get("choices") else as_id(record.get("id")))
    is_anthropic = "system" in request or as_dict(reply).get("type") == "message"
    call = Call(
        "openai-batch" if custom_id else "anthropic" if is_anthropic else "openai-chat",
        origin,
        user_id=reading.user(record, chat.find_user(record) or chat.find_user(request)),
        session_id=chat.find_session(record) or chat.find_session(request),
        call_id=own_id or as_id(as_dict(reply).get("id")),
        names_conversation=own_id is not None,
        link=custom_id and f"batch\0{custom_id}",
    )
    yield from read_call(call, request, reply, first(fields, *TIME_KEYS, "created"), reading)


def _find_request(record: Json) -> Json:
    request = as_dict(unwrap_json(first(record, *_REQUEST_KEYS)))
    return as_dict(unwrap_json(request.get("body"))) or request


def _has_reply(record: Json) -> bool:
    """A record's `result` or `response` may also be a label, such as "resolved"."""
    reply = unwrap_json(first(record, *_REPLY_KEYS))
    if isinstance(reply, dict):
        return not reply.keys().isdisjoint(("choices", "content", "output", "message", "body"))
    return isinstance(first(record, "response", "completion"), str | list)
