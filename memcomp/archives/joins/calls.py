"""One user's model calls as conversations: sessions, response chains and side calls."""

from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase

from msgspec.structs import replace

from memcomp.archives.joins import side_calls
from memcomp.archives.joins.chains import collapse_chains
from memcomp.archives.joins.threads import Thread, Threads
from memcomp.archives.options import ReadOptions
from memcomp.archives.records import CUT_MARK, Call, Dropped, Record, Status, complete, derive_id
from memcomp.archives.times import to_seconds
from memcomp.conversation import Message

_SIDE_CALL = "it serves the application, not the user; --call-name overrides this guess"


def join(calls: list[Call], options: ReadOptions) -> Iterator[Record]:
    """`calls` share a key and are in input order."""
    wanted: dict[object, Call] = {}
    is_side_call = side_calls.judge_names(calls)
    for call in calls:
        identity = (
            call.call_id or call.time or call.origin,
            call.session_id,
            call.request,
            call.reply,
        )
        if not _passes_filter(call.name, options):
            yield _drop(
                call, "skipped", "filtered_call", "--call-name or --skip-call leaves it out"
            )
        elif not options.call_names and is_side_call(call):
            yield _drop(call, "skipped", "side_call", _SIDE_CALL)
        elif wanted.setdefault(identity, call) is not call:
            yield _drop(
                call, "merged", "duplicate", f"the call is also at {wanted[identity].origin}"
            )
    kept, abandoned = collapse_chains(_in_time_order(_restore_cut_text(list(wanted.values()))))
    for call in abandoned:
        yield _drop(call, "skipped", "abandoned_branch", "a later response took its place")

    sizes = Counter(call.session_id for call in kept)
    threads = Threads()
    for call in kept:
        # Some gateways make up a new session id for every call.
        threads.add(call, call.session_id if sizes[call.session_id] > 1 else None)
    sessions: dict[object, list[Thread]] = {}
    for thread in threads.threads:
        sessions.setdefault(thread.session_id or thread, []).append(thread)
    for session in sessions.values():
        yield from _join_session(session, guess_side_calls=not options.call_names)


def _join_session(threads: list[Thread], guess_side_calls: bool) -> Iterator[Record]:
    if len(threads) > 1:
        side = side_calls.find_threads(threads) if guess_side_calls else set()
        threads = [thread for thread in threads if thread not in side]
        retried = _find_retries(threads)
        echoed = _find_echoes(threads) - retried
        for call in _calls_of(side):
            yield _drop(call, "skipped", "side_call", _SIDE_CALL)
        for call in _calls_of(retried):
            yield _drop(call, "skipped", "abandoned_branch", "the prompt was sent again")
        for call in _calls_of(echoed):
            yield _drop(call, "merged", "duplicate", "a later request repeats its reply")
        threads = [thread for thread in threads if thread not in retried and thread not in echoed]
    calls = [call for thread in threads for call in thread.calls]
    if not calls:
        return
    first = calls[0]
    messages = [message for message in first.request if message.role == "system"]
    messages += _interleave(threads)
    origin = min((call.origin for call in calls), key=lambda origin: origin.order)
    conversation_id = first.session_id or _name_after(first)
    records = sum(call.records for call in calls)
    ends = (first.previous_id, calls[-1].last_id or calls[-1].call_id) if first.chained else ()
    yield complete(
        *(messages, conversation_id, first.user_id, first.format, origin, records),
        made_of="calls",
        chain=tuple(filter(None, ends)),
    )


def _calls_of(threads: set[Thread]) -> list[Call]:
    calls = (call for thread in threads for call in thread.calls)
    return sorted(calls, key=lambda call: call.origin.order)


def _name_after(first: Call) -> str | None:
    """An id from the opening call, which stays the same as the conversation goes on."""
    if first.names_conversation and first.call_id:
        return first.call_id
    if first.call_id is None and first.time is None:
        return None
    return derive_id(first.user_id, first.call_id, first.time, first.request, first.reply)


def _interleave(threads: list[Thread]) -> list[Message]:
    """Threads start in time order, but one may be taken up again after another."""
    timed = []
    for thread in threads:
        time = thread.calls[0].time or 0.0
        for message in thread.messages:
            if message.timestamp is not None:
                time = max(time, to_seconds(message.timestamp))
            timed.append((time, message))
    dated = all(thread.calls[0].said for thread in threads)
    return [message for _, message in (sorted(timed, key=lambda pair: pair[0]) if dated else timed)]


def _find_retries(threads: list[Thread]) -> set[Thread]:
    """A first prompt that was answered twice, where a later call shows which answer stood."""
    openers = {thread.marks[0] for thread in threads if len(thread.calls) > 1 and thread.marks}
    return {t for t in threads if len(t.calls) == 1 and len(t.marks) == 2 and t.marks[0] in openers}


def _find_echoes(threads: list[Thread]) -> set[Thread]:
    """Replies whose request was lost, and which a later request repeats in their place."""
    orphans = {t for t in threads if all(m.role == "system" for m in t.calls[0].request)}
    others = {mark for thread in threads if thread not in orphans for mark in thread.marks}
    return {thread for thread in orphans if others.issuperset(thread.marks)}


def _in_time_order(calls: list[Call]) -> list[Call]:
    """Where times tie, a request comes before those that repeat it."""
    if all(call.time is None for call in calls):
        resent = any(m.role == "assistant" for call in calls for m in call.request)
        return sorted(calls, key=lambda call: len(call.request)) if resent else calls
    time = next(call.time for call in calls if call.time is not None)
    keys = []
    for call in calls:
        time = time if call.time is None else call.time
        keys.append((time, len(call.request)))
    return [calls[index] for index in sorted(range(len(calls)), key=keys.__getitem__)]


def _restore_cut_text(calls: list[Call]) -> list[Call]:
    """A gateway may cut the middle from one copy of a long message and keep another whole."""
    texts = {m.content for call in calls for m in (*call.request, *call.reply)}
    cut = {text for text in texts if CUT_MARK in text}
    if not cut:
        return calls
    by_start: dict[str, list[str]] = {}
    for text in sorted(texts - cut):
        by_start.setdefault(text[:12], []).append(text)
    whole = {}
    for text in cut:
        head, _, tail = text.partition(CUT_MARK)
        found = [t for t in by_start.get(head[:12], ()) if t.startswith(head) and t.endswith(tail)]
        whole[text] = found[0] if len(found) == 1 else text

    def restore(messages: tuple[Message, ...]) -> tuple[Message, ...]:
        return tuple(replace(m, content=whole.get(m.content, m.content)) for m in messages)

    return [replace(c, request=restore(c.request), reply=restore(c.reply)) for c in calls]


def _passes_filter(name: str, options: ReadOptions) -> bool:
    def matches(patterns: tuple[str, ...]) -> bool:
        return any(fnmatchcase(name.casefold(), pattern.casefold()) for pattern in patterns)

    return not matches(options.skip_calls) and (
        not options.call_names or matches(options.call_names)
    )


def _drop(call: Call, status: Status, reason: str, detail: str) -> Dropped:
    return Dropped(status, reason, detail, call.origin, call.records)
