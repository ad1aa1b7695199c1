"""A labelled turn, taken apart by its labels and put together again."""

from collections.abc import Iterable
from typing import NamedTuple

from labelled_chats import Label, Turn
from msgspec.structs import replace

from memcomp.conversation import Message


class Piece(NamedTuple):
    """The words under one label."""

    text: str
    label: Label
    values: list[tuple[int, int, int]]


def pieces_of(turn: Turn) -> list[Piece]:
    ends = [*(label.start for label in turn.labels[1:]), len(turn.message.content)]
    return [
        Piece(
            turn.message.content[(start := label.start) : end],
            label,
            [(a - start, b - start, kind) for a, b, kind in turn.values if start <= a < b <= end],
        )
        for label, end in zip(turn.labels, ends, strict=True)
    ]


def joined(message: Message, pieces: Iterable[Piece]) -> Turn:
    text, labels, values = "", [], []
    for piece in pieces:
        labels.append(piece.label._replace(start=len(text)))
        values += [(a + len(text), b + len(text), kind) for a, b, kind in piece.values]
        text += piece.text
    return Turn(replace(message, content=text), labels, values)


def part_of(turn: Turn, start: int, end: int) -> list[Piece]:
    found = []
    for piece in pieces_of(turn):
        first, last = (max(0, edge - piece.label.start) for edge in (start, end))
        values = [
            (a - first, b - first, kind) for a, b, kind in piece.values if first <= a < b <= last
        ]
        if text := piece.text[first:last]:
            found.append(Piece(text, piece.label, values))
    return found
