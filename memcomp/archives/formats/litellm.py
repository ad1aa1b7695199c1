"""LiteLLM's standard logging payload and its spend logs."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from memcomp.archives.formats.payloads import read_call
from memcomp.archives.reading import Reading
from memcomp.archives.records import CUT_MARK, Call, Dropped, Origin, Record
from memcomp.archives.values import Json, as_dict, as_id, as_str, first, first_id, unwrap_json
from memcomp.conversation import Message

_CHAT_CALL = re.compile(r"completion|responses|messages|generate_content|chat|pass_?through|^$")
_CUT = re.compile(r"(?: ?\.\.\. ?)?\(litellm_truncated skipped \d+ chars[^()]*\)(?: ?\.\.\. ?)?")
_REDACTED = "redacted-by-litellm"


def matches(record: Json) -> bool:
    return "call_type" in record and not record.keys().isdisjoint(
        ("messages", "response", "proxy_server_request", "startTime", "end_user")
    )


def read(record: Json, origin: Origin, reading: Reading) -> Iterator[Record]:
    metadata = as_dict(unwrap_json(record.get("metadata")))
    if as_str(record.get("status") or metadata.get("status")).lower().startswith("fail"):
        yield Dropped("skipped", "failed_call", "the call failed", origin)
        return
    call_type = as_str(record["call_type"])
    if not _CHAT_CALL.search(call_type.lower()):
        yield Dropped("skipped", "not_a_model_call", f"a call of type {call_type[:40]}", origin)
        return
    sent = as_dict(unwrap_json(record.get("proxy_server_request")))
    sent = as_dict(sent.get("body")) or sent
    reply = unwrap_json(record.get("response"))
    asked = as_dict(metadata.get("requester_metadata")) | as_dict(sent.get("metadata"))
    end_user = as_id(record.get("end_user")) or as_id(metadata.get("user_api_key_end_user_id"))
    previous = sent | as_dict(record.get("model_parameters")) | as_dict(reply)
    is_response = "responses" in call_type
    call = Call(
        "litellm",
        origin,
        user_id=reading.user(record, end_user),  # `user` is the owner of the key
        session_id=first_id(asked, "session_id") or first_id(record, "session_id"),
        call_id=(is_response and as_id(as_dict(reply).get("id")))
        or first_id(record, "id", "request_id"),
        previous_id=as_id(previous.get("previous_response_id")),
        chained=is_response,
        name=as_str(first(asked | metadata, "generation_name")),
    )
    if call.session_id and not call.user_id:
        call = replace(call, link=f"litellm\0{call.session_id}")
    request = record.get("messages") if unwrap_json(record.get("messages")) else sent
    time = first(record, "startTime", "starttime", "start_time")
    for found in read_call(call, request, record.get("response"), time, reading):
        if isinstance(found, Call):
            found = replace(found, request=_clean(found.request), reply=_clean(found.reply))
            if not found.reply and all(message.role == "system" for message in found.request):
                found = Dropped("skipped", "redacted", "the gateway redacted the messages", origin)
        yield found


def _clean(messages: tuple[Message, ...]) -> tuple[Message, ...]:
    return tuple(
        replace(m, content=_CUT.sub(CUT_MARK, m.content)) if "litellm_" in m.content else m
        for m in messages
        if not (len(m.content) < 60 and _REDACTED in m.content)
    )
