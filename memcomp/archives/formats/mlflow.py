"""MLflow traces: `info` and `data.spans`, in the current schema and the older one."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from memcomp.archives.formats.payloads import read_call, read_reply, read_request
from memcomp.archives.reading import Reading
from memcomp.archives.records import Call, Dropped, Origin, Record, Unreadable
from memcomp.archives.times import sort_time, to_number
from memcomp.archives.values import (
    Json,
    as_dict,
    as_list,
    as_str,
    first,
    first_id,
    parse_json,
    unwrap_json,
)
from memcomp.conversation import Message


def matches(record: Json) -> bool:
    record = _find_trace(record)
    return "info" in record and "spans" in as_dict(unwrap_json(record.get("data")))


def read(record: Json, origin: Origin, reading: Reading) -> Iterator[Record]:
    record = _find_trace(record)
    info = as_dict(unwrap_json(record["info"]))
    if as_str(first(info, "state", "status")).upper() == "ERROR":
        yield Dropped("skipped", "failed_call", "the trace failed", origin)
        return
    metadata = as_dict(info.get("tags")) | as_dict(
        first(info, "trace_metadata", "request_metadata")
    )
    spans = sorted(map(as_dict, as_list(unwrap_json(record["data"])["spans"])), key=_start)
    root = next((span for span in spans if not first(span, "parent_span_id", "parent_id")), {})
    written = first(info, "request_time", "timestamp_ms") or _start(root)
    said = reading.clock.parse(written)
    trace = Call(
        "mlflow",
        origin,
        user_id=reading.user(metadata | record, first_id(metadata, "mlflow.trace.user")),
        session_id=first_id(metadata, "mlflow.trace.session"),
        call_id=first_id(info, "trace_id", "request_id"),
        name=as_str(root.get("name")),
        said=said,
        time=sort_time(said, written),
    )
    found = [
        item
        for span in spans
        if _attribute(span, "spanType") in ("CHAT_MODEL", "LLM")
        and (outputs := _attribute(span, "spanOutputs"))
        for item in read_call(trace, _attribute(span, "spanInputs"), outputs, written, reading)
    ]
    calls = [item for item in found if isinstance(item, Call)]
    if turn := _read_turn(trace, root, calls, reading):
        yield turn
    else:
        yield from found or [Dropped("skipped", "no_content", "the trace has no messages", origin)]


def _find_trace(record: Json) -> Json:
    """A row of `mlflow.search_traces` holds the trace in a column."""
    return (
        as_dict(unwrap_json(record["trace"])) if "trace" in record and "spans" in record else record
    )


def _read_turn(trace: Call, root: Json, calls: list[Call], reading: Reading) -> Call | None:
    """The root span knows what the person asked; the call that answered knows the tools used."""
    request: list[Message] = []
    with suppress(Unreadable):  # the root's arguments may be anything
        request = read_request(_attribute(root, "spanInputs"), reading, strict=True)
    prompt = next((m for m in reversed(request) if m.role == "user"), None)
    if prompt is None:
        return None
    reply = tuple(read_reply(_attribute(root, "spanOutputs"), reading, strict=True))
    for call in reversed(calls):
        answers = not reply or (call.reply and call.reply[-1].content == reply[-1].content)
        place = max((i for i, m in enumerate(call.request) if m.role == "user"), default=None)
        if answers and place is not None and prompt.content in call.request[place].content:
            # The model's copy of the prompt may be wrapped in retrieved context.
            return replace(
                call, request=(*call.request[:place], prompt, *call.request[place + 1 :])
            )
    return replace(trace, request=tuple(request), reply=reply) if reply or not calls else None


def _attribute(span: Json, name: str) -> Any:
    value = as_dict(span.get("attributes")).get(f"mlflow.{name}")
    with suppress(ValueError):
        return parse_json(value) if isinstance(value, str) else value
    return value


def _start(span: Json) -> float:
    return to_number(first(span, "start_time_unix_nano", "start_time_ns", "start_time")) or 0.0
