"""Calls that an application makes for itself, such as for a title. These are guesses."""

import re
from collections import Counter
from collections.abc import Callable

from memcomp.archives.joins.threads import Thread
from memcomp.archives.records import Call

_SIDE_NAME = re.compile(
    r"(?<![a-z])(title|summar|classif|moderat|guard|suggest|follow.?up|rewrit|judge|sentiment"
    r"|intent|tagg|autocomplet)|(?<=[a-z])(Title|Summar)"
)
_SIDE_PROMPT = re.compile(
    r"\b(title|tags)\b[^.\n]{0,60}\b(this|the|following)\s+(chat|conversation|thread)\b",
    re.IGNORECASE,
)


def judge_names(calls: list[Call]) -> Callable[[Call], bool]:
    """A name such as "make-title" counts only beside calls of its session with other names."""
    telling = {name for name in {call.name for call in calls} if _is_side_name(name)}
    sessions = {call.session_id for call in calls if call.name not in telling}
    return lambda call: (
        call.name in telling
        and (call.session_id in sessions or (call.session_id is None and bool(sessions)))
    )


def find_threads(threads: list[Thread]) -> set[Thread]:
    """Of one session's threads, which share no messages, those that are not the conversation."""
    counts = Counter(_kind(call) for thread in threads for call in thread.calls)

    def standing(thread: Thread) -> tuple[bool, int, int]:
        prompts = sum(message.role == "user" for message in thread.messages)
        return not _asks_for_title(thread), prompts, counts[_kind(thread.calls[0])]

    main = max(threads, key=standing)
    kinds = set(map(_kind, main.calls))
    established = sum(counts[kind] for kind in kinds) > 1
    return {
        thread
        for thread in threads
        if (_asks_for_title(thread) and not _asks_for_title(main))
        or (established and kinds.isdisjoint(map(_kind, thread.calls)))
    }


def _is_side_name(name: str) -> bool:
    return bool(_SIDE_NAME.search(name) or _SIDE_NAME.search(name.lower()))


def _kind(call: Call) -> str:
    """Some applications number their calls: turn-1, turn-2."""
    return "".join(filter(str.isalpha, call.name))


def _asks_for_title(thread: Thread) -> bool:
    prompts = (m.content[:400] for m in thread.calls[0].request if m.role != "assistant")
    return len(thread.calls) == 1 and any(map(_SIDE_PROMPT.search, prompts))
