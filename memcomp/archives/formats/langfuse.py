"""Langfuse observations, and the traces that hold their user and session in older exports."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from memcomp.archives.formats.payloads import read_call, read_reply, read_request
from memcomp.archives.reading import Reading
from memcomp.archives.records import Call, Dropped, Origin, Record, Unreadable
from memcomp.archives.times import sort_time
from memcomp.archives.values import Json, as_dict, as_list, as_str, first, first_id

_TRACE_FIELDS = ("bookmarked", "public", "release", "htmlPath", "observations", "projectId")
_USER_KEYS = ("user_id", "userId")
_SESSION_KEYS = ("session_id", "sessionId")


def matches(record: Json) -> bool:
    if "trace_id" not in record and "traceId" not in record:
        return False
    return "input" in record or record.get("type") in ("GENERATION", "SPAN", "EVENT")


def is_trace(record: Json, reading: Reading) -> bool:
    """A trace has little that is its own, so its folder's name counts as evidence too."""
    if (
        "id" not in record
        or "role" in record
        or record.keys().isdisjoint(_USER_KEYS + _SESSION_KEYS)
    ):
        return False
    in_folder = (
        "traces" in reading.file.rsplit("/", 3)[-3:] or "traces" in reading.file.rpartition("/")[2]
    )
    labelled = (
        "name" in record and "timestamp" in record and ("tags" in record or "input" in record)
    )
    return in_folder or labelled or not record.keys().isdisjoint(_TRACE_FIELDS)


def read(record: Json, origin: Origin, reading: Reading) -> Iterator[Record]:
    call = _identify(record, first_id(record, "trace_id", "traceId"), origin, reading)
    kind = as_str(record.get("type")).upper() or "GENERATION"
    name = call.name.lower()
    if kind != "GENERATION" or "embedding" in name:
        is_root = not first_id(record, "parent_observation_id", "parentObservationId")
        if call.link and is_root and (call.user_id or call.session_id):
            yield replace(call, stand_in=True)
        else:
            yield Dropped(
                "skipped", "not_a_model_call", f"an observation of type {kind[:40]}", origin
            )
    elif as_str(record.get("level")).upper() == "ERROR":
        yield Dropped("skipped", "failed_call", "the call failed", origin)
    else:
        time = first(record, "start_time", "startTime", "timestamp")
        yield from read_call(call, record.get("input"), record.get("output"), time, reading)


def read_trace(record: Json, origin: Origin, reading: Reading) -> Iterator[Record]:
    trace = _identify(record, first_id(record, "id"), origin, reading)
    said = reading.clock.parse(record.get("timestamp"))
    trace = replace(trace, stand_in=True, said=said, time=sort_time(said, None))
    with suppress(Unreadable):  # the generations hold the text; this copy is only a fallback
        request = read_request(record.get("input"), reading, strict=True)
        reply = read_reply(record.get("output"), reading, strict=True)
        trace = replace(trace, request=tuple(request), reply=tuple(reply))
    yield trace
    for index, observation in enumerate(filter(as_dict, as_list(record.get("observations")))):
        place = Origin(origin.file, origin.line, (*origin.order, index))
        yield from read(observation | {"trace_id": record["id"]}, place, reading)


def _identify(record: Json, trace_id: str | None, origin: Origin, reading: Reading) -> Call:
    return Call(
        "langfuse",
        origin,
        user_id=reading.user(record, first_id(record, *_USER_KEYS)),
        session_id=first_id(record, *_SESSION_KEYS),
        call_id=first_id(record, "id"),
        link=trace_id and f"langfuse\0{trace_id}",
        name=as_str(record.get("name")),
    )
