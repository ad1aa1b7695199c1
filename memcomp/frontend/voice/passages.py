"""Sentences as the runs of word pieces that the encoder reads at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memcomp.conversation import Message
from memcomp.frontend.voice.features import LAYOUT, Sentence
from memcomp.frontend.voice.vocabulary import NEW_TURN, OPENING, pieces_of

SHAPES = 8
MOST_PIECES = 384  # more than any passage has

_MOST_WORDS = 84  # attention takes time by the square of a passage's length


class Arrays(NamedTuple):
    """The first three have a row for each piece."""

    pieces: NDArray[np.int64]
    shapes: NDArray[np.int64]
    layout: NDArray[np.float32]
    firsts: NDArray[np.int64]  # the first piece of each word


class Line(NamedTuple):
    words: tuple[str, ...]
    layout: tuple[float, ...]
    opens_turn: bool


class Passage(NamedTuple):
    lines: tuple[Line, ...]

    def arrays(self) -> Arrays:
        rows, firsts = [(OPENING, 0, 0)], []
        for number, line in enumerate(self.lines, 1):
            if line.opens_turn and number > 1:
                rows.append((NEW_TURN, 0, 0))
            for word in line.words:
                firsts.append(len(rows))
                shape = _shape(word)
                rows += [(piece, shape, number) for piece in pieces_of(word)]
        pieces, shapes, numbers = np.array(rows, np.int64).T.copy()
        layouts = np.array([(0,) * LAYOUT, *(line.layout for line in self.lines)], np.float32)
        return Arrays(pieces, shapes, layouts[numbers], np.array(firsts, np.int64))


def read_passages(sentences: Sequence[Sentence], messages: Sequence[Message]) -> Iterator[Passage]:
    """A passage is a person's turn and the assistant's reply to it, or as much of them as fits."""
    lines: list[Line] = []
    size = 0
    for at, sentence in enumerate(sentences):
        message = messages[sentence.turn]
        words = tuple(message.content[start:end] for start, end in sentence.words)
        opens_turn = not at or sentences[at - 1].turn != sentence.turn
        if lines and (size + len(words) > _MOST_WORDS or (opens_turn and message.role == "user")):
            yield Passage(tuple(lines))
            lines, size = [], 0
        lines.append(Line(words, sentence.layout, opens_turn))
        size += len(words)
    if lines:
        yield Passage(tuple(lines))


def _shape(word: str) -> int:
    """What the pieces lose: capitals, above all."""
    if word[0].isdigit():
        return 1 if word.isdigit() else 2
    if word[0].isupper():
        return 3 if len(word) == 1 else 4 if word.isupper() else 5
    return 0 if word.isalpha() and word.islower() else 6 if word[0].isalpha() else 7
