"""The turns that a model finds on an excluded topic, though the filter let them through."""

import re
from collections.abc import Collection, Sequence

import msgspec
from msgspec.structs import replace

from memcomp.conversation import Conversation
from memcomp.frontend.exclude import surely_touches
from memcomp.frontend.model.labels import read_marks
from memcomp.frontend.model.replies import BadReply, Note, read_notes
from memcomp.frontend.model.windows import Window
from memcomp.ir.edit import remove_units
from memcomp.ir.topics import FIELDS
from memcomp.ir.units import Memory
from memcomp.llm.chat import Reply
from memcomp.policy import Topic

# It comes first in a reply, so that even one which is cut off has it.
_MARKS = re.compile(r'"excluded"\s*:\s*\[([^\]]*)')

ByTurn = Sequence[tuple[Topic, ...]]


def topics_of(window: Window, excluded: ByTurn) -> tuple[Topic, ...]:
    topics = {topic for line in window.own_lines for topic in excluded[line.turn]}
    return tuple(sorted(topics, key=lambda topic: topic.name))


def marked_turns(reply: Reply, window: Window) -> set[int]:
    return {window.lines[number - 1].turn for number in _marked_lines(reply, window)}


def scrubbed(reply: Reply, window: Window, excluded: ByTurn) -> Reply:
    """What may be kept of a reply: its marks, and its notes on the other turns.

    A note that is on an excluded topic marks its turn, whether or not the model did.
    """
    try:
        notes = read_notes(reply)
    except BadReply:
        notes = None
    turn_of = {number: line.turn for number, line in enumerate(window.lines, 1)}
    turns = marked_turns(reply, window)
    for note in list(notes or ()):
        turn = turn_of.get(note.turns[0]) if note.turns else None
        if _is_on(note, topics_of(window, excluded) if turn is None else excluded[turn]):
            turns |= set() if turn is None else {turn}
            notes = [each for each in notes or () if each is not note]
    lines, is_answering = [], False
    for number, line in enumerate(window.lines, 1):
        is_answering = line.turn in turns if line.is_person else is_answering
        if (line.turn in turns or is_answering) and excluded[line.turn]:
            lines.append(number)
    kept: dict[str, object] = {"excluded": lines}
    if notes is not None:
        kept["notes"] = [note for note in notes if set(lines).isdisjoint(note.turns)]
    return replace(reply, text=msgspec.json.encode(kept).decode())


def with_replies(turns: Collection[int], conversation: Conversation, excluded: ByTurn) -> set[int]:
    """What answers a marked turn may lie in another window."""
    found, is_answering = set(turns), False
    for turn, message in enumerate(conversation.messages if turns else ()):
        if message.role == "user":
            is_answering = turn in turns
        elif is_answering and message.role != "system" and excluded[turn]:
            found.add(turn)
    return found


def without_turns(memory: Memory, turns: Collection[int]) -> Memory:
    gone = (unit.id for unit in memory.units if any(turn in turns for turn in unit.turns))
    return replace(memory, units=remove_units(memory.units, dict.fromkeys(gone)))


def _marked_lines(reply: Reply, window: Window) -> list[int]:
    found = _MARKS.search(reply.text)
    numbers = map(int, re.findall(r"\d{1,4}", found[1] if found else ""))
    return [number for number in numbers if 1 <= number <= len(window.lines)]


def _is_on(note: Note, topics: Collection[Topic]) -> bool:
    is_of_health = Topic("health") in topics and note.kind.rstrip("!+") in FIELDS["health"]
    return is_of_health or surely_touches(read_marks(note.text).text, topics)
