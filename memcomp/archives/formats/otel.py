"""OpenTelemetry's generative-AI spans and log events, as OTLP JSON or one span a record."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from memcomp.archives.content import flatten
from memcomp.archives.formats.payloads import read_call
from memcomp.archives.reading import Reading
from memcomp.archives.records import Call, Dropped, Origin, Record, Unreadable
from memcomp.archives.values import Json, as_dict, as_list, as_str, first, first_id, unwrap_json
from memcomp.conversation import Message

_SIGNALS = (
    ("resourceSpans", "scopeSpans", "spans"),
    ("resource_spans", "scope_spans", "spans"),
    ("resourceLogs", "scopeLogs", "logRecords"),
    ("resource_logs", "scope_logs", "log_records"),
)
_INDEXED = re.compile(
    r"(gen_ai\.prompt|gen_ai\.completion|llm\.input_messages|llm\.output_messages)"
    r"\.(\d{1,6})\.(?:message\.)?(?:tool_calls\.(\d{1,6})\.(?:tool_call\.)?(?:function\.)?)?(\w+)"
)
_MESSAGE_EVENT = re.compile(r"gen_ai\.(?:(system|user|assistant|tool)\.message|choice)")
_OTHER_OPERATIONS = ("embeddings", "execute_tool", "create_agent", "retrieval")


def matches(record: Json) -> bool:
    if "attributes" in record and not record.keys().isdisjoint(("spanId", "span_id", "context")):
        return True
    return any(signal[0] in record for signal in _SIGNALS)


def read(record: Json, origin: Origin, reading: Reading) -> Iterator[Record]:
    spans = list(_list_spans(record))
    if not spans:
        yield Dropped("skipped", "empty", "the batch has no spans", origin)
    for index, (span, resource) in enumerate(spans):
        place = Origin(origin.file, origin.line, (*origin.order, index))
        try:
            yield from _read_span(span, resource, place, reading)
        except Unreadable as error:
            yield error.reject(place)


def _list_spans(record: Json) -> Iterator[tuple[Json, Json]]:
    if "attributes" in record:
        yield record, _to_dict(as_dict(record.get("resource")).get("attributes"))
    for resources, scopes, entries in _SIGNALS:
        for resource in map(as_dict, as_list(record.get(resources))):
            shared = _to_dict(as_dict(resource.get("resource")).get("attributes"))
            # Older instrumentation logs an event for each message of a span.
            by_span: dict[str | None, Json] = {}
            for scope in map(as_dict, as_list(resource.get(scopes))):
                for entry in map(as_dict, as_list(scope.get(entries))):
                    if entries != "spans" and _MESSAGE_EVENT.fullmatch(_event_name(entry)):
                        span_id = first_id(entry, "spanId", "span_id")
                        by_span.setdefault(span_id, entry | {"events": []})["events"].append(entry)
                    else:
                        yield entry, shared
            yield from ((span, shared) for span in by_span.values())


def _read_span(span: Json, resource: Json, origin: Origin, reading: Reading) -> list[Record]:
    events = [as_dict(event) for event in as_list(span.get("events"))]
    attributes = dict(resource)
    for holder in (*events, span):
        attributes |= as_dict(_to_value(holder.get("body"))) | _to_dict(holder.get("attributes"))
    ids = as_dict(span.get("context")) | span
    trace_id = first_id(ids, "traceId", "trace_id")
    name = as_str(span.get("name")).replace(as_str(attributes.get("gen_ai.request.model")), "")
    operation = as_str(attributes.get("gen_ai.operation.name"))
    call = Call(
        "opentelemetry",
        origin,
        user_id=reading.user(
            attributes, first_id(attributes, "user.id", "enduser.id", "gen_ai.user")
        ),
        session_id=first_id(attributes, "gen_ai.conversation.id", "session.id"),
        call_id=first_id(ids, "spanId", "span_id"),
        link=trace_id and f"otel\0{trace_id}",
        name=name.strip() or operation,
        stand_in=operation == "invoke_agent",
    )
    request, reply = _find_messages(attributes, events)
    if operation in _OTHER_OPERATIONS or not (request or reply):
        if call.link and (call.user_id or call.session_id):
            return [replace(call, stand_in=True)]
        if operation in ("", *_OTHER_OPERATIONS):
            return [Dropped("skipped", "not_a_model_call", "a span without messages", origin)]
    status = as_dict(span.get("status"))
    if not reply and (
        "error.type" in attributes
        or first(status, "code", "status_code") in (2, "STATUS_CODE_ERROR", "ERROR")
    ):
        return [Dropped("skipped", "failed_call", "the call failed", origin)]
    if system := flatten(unwrap_json(attributes.get("gen_ai.system_instructions")), reading):
        call = replace(call, request=(Message("system", system),))
    time = first(
        span,
        "startTimeUnixNano",
        "start_time_unix_nano",
        "start_time",
        "timeUnixNano",
        "time_unix_nano",
        "observedTimeUnixNano",
    )
    return read_call(call, request, reply, time, reading)


def _find_messages(attributes: Json, events: list[Json]) -> tuple[Any, Any]:
    request = first(attributes, "gen_ai.input.messages", "gen_ai.prompt")
    reply = first(attributes, "gen_ai.output.messages", "gen_ai.completion")
    if request or reply:
        return request, reply
    sides: tuple[dict[int, Json], dict[int, Json]] = ({}, {})
    for key, value in attributes.items():
        if found := _INDEXED.fullmatch(key):
            is_reply = found[1].endswith(("completion", "output_messages"))
            role = "assistant" if is_reply else "user"
            fields = sides[is_reply].setdefault(int(found[2]), {"role": role, "content": None})
            if found[3]:
                fields = fields.setdefault("calls", {}).setdefault(int(found[3]), {})
            if found[4] != "calls":
                fields[found[4]] = value
    for index, event in enumerate(() if any(sides) else events):
        if found := _MESSAGE_EVENT.fullmatch(_event_name(event)):
            body = _to_dict(event.get("attributes")) | as_dict(_to_value(event.get("body")))
            body = as_dict(unwrap_json(body.get("message"))) or body
            known = {key: body.get(key) for key in ("content", "tool_calls")}
            role = found[1] or "assistant"
            sides[not found[1]][index] = known | {"role": role, "tool_call_id": body.get("id")}
    request, reply = (
        [{"tool_calls": list(m.pop("calls", {}).values())} | m for _, m in sorted(side.items())]
        for side in sides
    )
    return request, reply[:1]


def _event_name(event: Json) -> str:
    named = first(event, "eventName", "event_name", "name")
    return as_str(named or _to_dict(event.get("attributes")).get("event.name"))


def _to_dict(attributes: Any) -> Json:
    if isinstance(attributes, dict):
        return attributes
    pairs = map(as_dict, as_list(attributes))
    return {as_str(pair.get("key")): _to_value(pair.get("value")) for pair in pairs}


def _to_value(value: Any) -> Any:
    """An OTLP AnyValue as plain data."""
    if not isinstance(value, dict) or len(value) != 1:
        return value
    [(kind, inner)] = value.items()
    if kind in ("arrayValue", "array_value"):
        return [_to_value(item) for item in as_list(as_dict(inner).get("values"))]
    if kind in ("kvlistValue", "kvlist_value"):
        return _to_dict(as_dict(inner).get("values"))
    return inner if kind.endswith(("Value", "_value")) else value
