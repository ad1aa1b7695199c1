"""Reads the labelled chats, whose form is in README.md."""

import re
from pathlib import Path
from typing import NamedTuple

from memcomp.conversation import Message
from memcomp.frontend.voice.labels import CHANGES, NOTHING, TOPICS, VALUES

CHATS = Path(__file__).parent / "chats"

_VOICES = {"q": 1, "f": 2, "u": 3, "i": 4}
_NAME = "|".join(map(re.escape, sorted([*TOPICS, *_VOICES], key=len, reverse=True)))
_MARK = re.compile(
    rf"\{{(?P<label>(?:{_NAME})[!+]?(?:, ?(?:{_NAME})[!+]?)*)\}}"
    r"|\[(?P<sign>[+-])(?P<value>[^\s\[\]][^\[\]\n]*)\]"
)
_TURN = re.compile(r"^([UVA]): ", re.M)


class Label(NamedTuple):
    """It holds from the offset `start` to the next label. The rest are places in their lists."""

    start: int
    voice: int
    topics: tuple[int, ...]
    change: int


class Turn(NamedTuple):
    message: Message
    labels: list[Label]
    values: list[tuple[int, int, int]]  # start, end, and the place in VALUES


Chat = list[Turn]


def read_chats(folder: Path) -> list[Chat]:
    chats = []
    for path in sorted(folder.glob("*.txt")):
        for text in re.split(r"^===$", path.read_text(), flags=re.M):
            parts = _TURN.split(text)[1:]
            if parts:
                chats.append([_turn(*pair) for pair in zip(parts[::2], parts[1::2], strict=True)])
    return chats


def _turn(speaker: str, marked: str) -> Turn:
    marked = marked.strip()
    text, read_to = "", 0
    labels, values = [Label(0, 0, (TOPICS.index(NOTHING),), 0)], []
    for mark in _MARK.finditer(marked):
        text, read_to = text + marked[read_to : mark.start()], mark.end()
        if mark["label"]:
            labels.append(_label(len(text), mark["label"]))
        else:
            kind = VALUES.index("present" if mark["sign"] == "+" else "ended")
            values.append((len(text), len(text) + len(mark["value"]), kind))
            text += mark["value"]
    text += marked[read_to:]
    return Turn(Message("assistant" if speaker == "A" else "user", text), labels, values)


def _label(start: int, written: str) -> Label:
    names = [name.strip(" !+") for name in written.split(",")]
    voice = max(_VOICES.get(name, 0) for name in names)
    change = "replaces" if "!" in written else "adds" if "+" in written else ""
    topics = () if voice else tuple(map(TOPICS.index, names))
    return Label(start, voice, topics, CHANGES.index(change))
