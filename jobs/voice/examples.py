"""A labelled chat as the arrays that the networks are given, and those that they should give."""

import re
from bisect import bisect_right
from typing import NamedTuple

import numpy as np
from labelled_chats import Chat, Label
from numpy.typing import NDArray

from memcomp.frontend.voice.features import read_sentences
from memcomp.frontend.voice.labels import NOTHING, TOPICS
from memcomp.frontend.voice.passages import Arrays, read_passages

UNLABELLED = -100
_CLAUSE_START = re.compile(r"(?<=, )\w|(?:and|but|so|because|who)\b|(?<=\w\w\w\w )(?:i|im)\b", re.I)


class Example(NamedTuple):
    passages: list[Arrays]
    openings: list[int]  # for each word, whether a span begins with it
    values: list[int]
    span_lengths: list[int]
    layout: NDArray[np.float32]  # for each span, that of its sentence
    places: list[tuple[bool, bool]]  # whether it opens and closes its sentence
    turns: list[int]
    voices: list[int]
    topics: NDArray[np.float32]  # all 0 for what is not a person's own words
    changes: list[int]


def to_example(chat: Chat, finely: bool = False) -> Example:
    """`finely` also cuts at conjunctions, as the network may: else only own words would be."""
    messages = [turn.message for turn in chat]
    sentences = read_sentences(messages)
    openings, values, layout, places, turns = [], [], [], [], []
    lengths: list[int] = []
    labels: list[Label | None] = []
    for sentence in sentences:
        turn, previous = chat[sentence.turn], None
        is_person = turn.message.role == "user"
        starts = [label.start for label in turn.labels]
        for at, (start, _) in enumerate(sentence.words):
            label = turn.labels[bisect_right(starts, start) - 1]
            opens = label is not previous
            is_known = is_person and at and (opens or not label.voice)
            openings.append(int(opens) if is_known else UNLABELLED)
            if finely and is_person and not opens and lengths[-1] > 1:
                may_cut = label.voice or label.topics == (TOPICS.index(NOTHING),)
                opens = bool(may_cut and _CLAUSE_START.match(turn.message.content, start))
            value = next((kind for a, b, kind in turn.values if a <= start < b), 0)
            values.append(value if is_person and not label.voice else UNLABELLED)
            if opens:
                lengths.append(0)
                layout.append(sentence.layout)
                places.append((at == 0, False))
                turns.append(sentence.turn)
                labels.append(label if is_person else None)
            lengths[-1] += 1
            previous = label
        places[-1] = (places[-1][0], True)
    topics = np.zeros((len(labels), len(TOPICS)), np.float32)
    for row, each in enumerate(labels):
        topics[row, list(each.topics if each else ())] = 1
    return Example(
        [passage.arrays() for passage in read_passages(sentences, messages)],
        *(openings, values, lengths, np.array(layout, np.float32), places, turns),
        [each.voice if each else UNLABELLED for each in labels],
        topics,
        [each.change if each and not each.voice else UNLABELLED for each in labels],
    )
