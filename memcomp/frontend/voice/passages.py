"""Sentences as the runs of word pieces that the encoder reads at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memcomp.conversation import Message
from memcomp.frontend.voice.features import LAYOUT, Sentence
from memcomp.frontend.voice.vocabulary import NEW_TURN, OPENING, pieces_of

SHAPES = 8
MOST_PIECES = 256  # the longest sentence fits

_USUAL_PIECES = 96  # attention takes time by the square of a passage's length


class Passage(NamedTuple):
    """The first three have a row for each piece."""

    pieces: NDArray[np.int64]
    shapes: NDArray[np.int64]
    layout: NDArray[np.float32]
    firsts: NDArray[np.int64]  # the first piece of each word


def read_passages(sentences: Sequence[Sentence], messages: Sequence[Message]) -> Iterator[Passage]:
    """A passage is a person's turn and the assistant's reply to it, or as much of them as fits."""
    rows: list[tuple[int, int, int]] = []
    firsts: list[int] = []
    layouts = np.array([[0] * LAYOUT, *(each.layout for each in sentences)], np.float32)

    def passage() -> Passage:
        pieces, shapes, places = np.array(rows, np.int64).T.copy()
        return Passage(pieces, shapes, layouts[places], np.array(firsts, np.int64))

    for at, sentence in enumerate(sentences):
        message = messages[sentence.turn]
        words = [message.content[start:end] for start, end in sentence.words]
        pieces = list(map(pieces_of, words))
        opens_turn = not at or sentences[at - 1].turn != sentence.turn
        is_full = len(rows) + sum(map(len, pieces)) > _USUAL_PIECES
        if rows and (is_full or (opens_turn and message.role == "user")):
            yield passage()
            rows, firsts = [], []
        if not rows or opens_turn:
            rows.append((NEW_TURN if rows else OPENING, 0, 0))
        for word, each in zip(words, pieces, strict=True):
            firsts.append(len(rows))
            shape = _shape(word)
            rows += [(piece, shape, at + 1) for piece in each]
    if rows:
        yield passage()


def _shape(word: str) -> int:
    """What the pieces lose: capitals, above all."""
    if word[0].isdigit():
        return 1 if word.isdigit() else 2
    if word[0].isupper():
        return 3 if len(word) == 1 else 4 if word.isupper() else 5
    return 0 if word.isalpha() and word.islower() else 6 if word[0].isalpha() else 7
