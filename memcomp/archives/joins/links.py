"""Records of one trace or batch request, which each know a part of its calls."""

from collections.abc import Iterator
from itertools import zip_longest

from msgspec.structs import replace

from memcomp.archives.records import Call, Dropped, Record


def join(parts: list[Call]) -> Iterator[Record]:
    """Calls that know their user and session, for the next stage. `parts` are in input order."""
    if parts[0].format == "openai-batch":
        yield from _pair_batch(parts)
        return
    if parts[0].format == "litellm":  # linked by a session id that may be new on every call
        yield from (replace(part, link=None, alone_in_session=len(parts) == 1) for part in parts)
        return
    user_id = next((part.user_id for part in parts if part.user_id), None)
    session_id = next((part.session_id for part in parts if part.session_id), None)
    calls = [part for part in parts if not part.stand_in]
    calls = calls or [part for part in parts if part.request and part.reply][:1]
    used = set(map(id, calls))
    for part in parts:
        if id(part) in used:
            yield replace(
                part,
                link=None,
                user_id=part.user_id or user_id,
                session_id=part.session_id or session_id,
            )
        elif calls:
            yield Dropped(
                "merged", "trace", "it names the user or session of its calls", part.origin
            )
        else:
            yield Dropped("skipped", "not_a_model_call", "no call of it has messages", part.origin)


def _pair_batch(parts: list[Call]) -> Iterator[Record]:
    """Batches reuse ids such as "request-1", so the nth request gets the nth result."""
    requests = [part for part in parts if part.request]
    results = [part for part in parts if not part.request]
    for request, result in zip_longest(requests, results):
        if request is None:
            detail = "no request has this custom_id; give the batch's input file too"
            yield Dropped("rejected", "missing_request", detail, result.origin)
            continue
        if result is not None:
            request = replace(
                request, reply=result.reply, said=result.said, time=result.time, records=2
            )
        # A reused id cannot name a conversation.
        yield replace(request, link=None, call_id=request.call_id if len(requests) == 1 else None)
