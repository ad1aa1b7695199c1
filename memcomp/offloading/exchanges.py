"""Which result answers which call, and so where a history may be cut."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memcomp.conversation import ToolCall
from memcomp.offloading.messages import SYSTEM_ROLES, Result, Turn
from memcomp.offloading.ties import Step


@dataclass(frozen=True, slots=True)
class Exchange:
    """A call at turn `asked`, and its result at turn `answered`."""

    call: ToolCall
    asked: int
    result: Result
    answered: int


def exchanges(turns: Sequence[Turn]) -> Iterator[Exchange]:
    """An id may be used again, so a result answers the latest turn that has a call with its id."""
    waiting: dict[str | None, tuple[int, deque[ToolCall]]] = {}
    for place, turn in enumerate(turns):
        for result in turn.results:
            asked, calls = waiting.get(result.call_id, (max(0, place - 1), deque()))
            call = calls.popleft() if calls else ToolCall("tool", "", result.call_id)
            yield Exchange(call, asked, result, place)
        for call in turn.calls:
            if waiting.get(call.id, (None,))[0] != place:
                waiting[call.id] = (place, deque())
            waiting[call.id][1].append(call)


def recent_start(turns: Sequence[Turn], keep_count: int) -> int:
    """Where the turns that must stay begin: at least `keep_count`, and no exchange in two."""
    ordinary = [place for place, turn in enumerate(turns) if turn.role not in SYSTEM_ROLES]
    if keep_count >= len(ordinary):
        return 0
    start = ordinary[-keep_count] if keep_count else len(turns)
    paired = list(exchanges(turns))
    last_asked = max((place for place, turn in enumerate(turns) if turn.calls), default=None)
    if last_asked is not None and _is_waiting(turns, last_asked, paired):
        start = min(start, last_asked)
    spans, still_open = _tied(turns)
    start = min([start, *still_open])
    spans += [(each.asked, each.answered) for each in paired]
    inside = {place for first, last in spans for place in range(first + 1, last + 1)}
    while 0 < start < len(turns) and (start in inside or _is_joined(*turns[start - 1 : start + 1])):
        start -= 1
    return start


def _tied(turns: Sequence[Turn]) -> tuple[list[tuple[int, int]], list[int]]:
    """The first and last of turns that need each other, and those that a later one will need."""
    spans: list[tuple[int, int]] = []
    begun: dict[str, int] = {}
    waiting: dict[str, Step] = {}
    for place, turn in enumerate(turns):
        if turn.role == "user" and not turn.results:  # the turn in which an answer was due is over
            waiting = {name: step for name, step in waiting.items() if step == "runs_on"}
        for tie in turn.ties:
            if tie.step == "opens" or (tie.step == "runs_on" and tie.id not in waiting):
                begun[tie.id], waiting[tie.id] = place, tie.step
            elif tie.id in begun:
                spans.append((begun[tie.id], place))
                if tie.step == "closes":
                    waiting.pop(tie.id, None)
                    del begun[tie.id]
    return spans, [begun[name] for name in waiting]


def _is_waiting(turns: Sequence[Turn], asked: int, paired: Sequence[Exchange]) -> bool:
    """Whether the history ends on calls whose results the caller is yet to append."""
    first = asked
    while first and turns[first - 1].calls:
        first -= 1
    answers = sum(each.asked >= first for each in paired)
    ends_there = all(turn.results or turn.role in SYSTEM_ROLES for turn in turns[asked + 1 :])
    return ends_there and answers < sum(len(turn.calls) for turn in turns[first : asked + 1])


def _is_joined(before: Turn, after: Turn) -> bool:
    """The Responses API gives one reply as several items, and wants them back together."""
    is_reply = [turn.is_item or turn.role == "assistant" for turn in (before, after)]
    return all(is_reply) and (before.is_item or after.is_item or bool(after.calls))
