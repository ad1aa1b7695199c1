"""Overlapping requests and replies, merged so that each turn appears once."""

from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from memcomp.archives.records import Call
from memcomp.conversation import Message

# Bounds the work where a message such as "OK" has been seen thousands of times.
_MAX_CANDIDATES = 64

Mark = tuple[object, ...]


@dataclass(eq=False, slots=True)
class Thread:
    """Calls that continue each other. `replies` are the places of what a logged call answered."""

    session_id: str | None
    calls: list[Call] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    replies: set[int] = field(default_factory=set)


class _Overlap(NamedTuple):
    """The request's turn `sent` is the thread's turn `held`, and `length` turns agree up to it."""

    thread: Thread
    sent: int
    held: int
    length: int
    reaches_request_start: bool
    reaches_thread_start: bool

    @property
    def at_end(self) -> bool:
        return self.held == len(self.thread.marks) - 1


class Threads:
    """The threads of one user. Add calls in the order in which they were made."""

    def __init__(self) -> None:
        self.threads: list[Thread] = []
        self._places: dict[tuple[str | None, Mark], list[tuple[Thread, int]]] = {}

    def add(self, call: Call, session_id: str | None) -> None:
        """`session_id` is None where the call's own says nothing about its neighbours."""
        request = [message for message in call.request if message.role != "system"]
        marks = list(map(mark, request))
        # What follows the last reply in a request is new, even if it repeats earlier words.
        history = 1 + max((i for i, m in enumerate(request) if m.role == "assistant"), default=-1)
        overlap = self._find_overlap(marks, history, session_id, call.user_id is None)
        if overlap is None:
            thread, sent, held = Thread(session_id), 0, 0
            self.threads.append(thread)
        else:
            thread, sent, held = overlap.thread, overlap.sent + 1, overlap.held + 1
            while sent < len(marks) and thread.marks[held : held + 1] == [marks[sent]]:
                sent, held = sent + 1, held + 1
            # What the request leaves out was regenerated or edited away.
            thread.replies.difference_update(range(held, len(thread.marks)))
            del thread.messages[held:], thread.marks[held:]
        thread.calls.append(call)
        prompt = max((i for i, m in enumerate(request) if m.role == "user"), default=0)
        for index, message in enumerate((*request[sent:], *call.reply), sent):
            if index >= len(request):
                thread.replies.add(len(thread.marks))
            if index >= prompt and message.timestamp is None:
                message = replace(message, timestamp=call.said)
            # A reply whose request was lost cannot vouch for the turns before it.
            self._append(thread, message, is_anchor=bool(request))

    def _append(self, thread: Thread, message: Message, is_anchor: bool) -> None:
        place, own = (thread, len(thread.marks)), mark(message)
        thread.messages.append(message)
        thread.marks.append(own)
        before = thread.marks[-2] if len(thread.marks) > 1 else ()
        for scope in {thread.session_id, None} if is_anchor else ():
            self._places.setdefault((scope, own), []).append(place)
            self._places.setdefault((scope, (before, own)), []).append(place)

    def _find_overlap(
        self, marks: list[Mark], history: int, session_id: str | None, anonymous: bool
    ) -> _Overlap | None:
        for sent in reversed(range(history)):
            own = marks[sent]
            pairs = self._places.get((session_id, (marks[sent - 1] if sent else (), own)), [])
            singles = self._places.get((session_id, own), [])
            overlaps = [
                _measure(thread, held, marks, sent)
                for thread, held in (*pairs[-_MAX_CANDIDATES:], *singles[-_MAX_CANDIDATES:])
                if thread.marks[held : held + 1] == [own]
            ]
            overlaps = [o for o in overlaps if _is_convincing(o, session_id, anonymous)]
            if overlaps:
                return max(reversed(overlaps), key=lambda o: (o.length, o.at_end))
        return None


def mark(message: Message) -> Mark:
    """What stays the same when an application sends a message again."""
    calls = tuple(call.id or call.name for call in message.tool_calls)
    return message.role, message.content.strip(), calls, message.tool_call_id


def _measure(thread: Thread, held: int, marks: list[Mark], sent: int) -> _Overlap:
    length, mine, theirs = 0, sent, held
    while mine >= 0 and theirs >= 0:
        if marks[mine] == thread.marks[theirs]:
            length, mine = length + 1, mine - 1
        elif thread.messages[theirs].role != "tool" and not thread.messages[theirs].tool_calls:
            break  # applications often drop tool traffic from the history, but nothing else
        theirs -= 1
    return _Overlap(thread, sent, held, length, mine < 0, theirs < 0)


def _is_convincing(overlap: _Overlap, session_id: str | None, anonymous: bool) -> bool:
    if session_id is not None:
        near_end = overlap.held >= len(overlap.thread.marks) - 2
        return near_end or overlap.length > 1 or overlap.reaches_request_start
    if not overlap.reaches_request_start or overlap.held not in overlap.thread.replies:
        return False
    if anonymous:  # strangers can open alike, so only a whole transcript identifies one
        return overlap.at_end and overlap.reaches_thread_start
    return overlap.length > 1 or (overlap.at_end and len(str(overlap.thread.marks[-1][1])) > 20)
