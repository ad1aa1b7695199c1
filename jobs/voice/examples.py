"""Labelled chats as tensors, and the changes of style that multiply them."""

import random
import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from labelled_chats import Chat, Label, Turn
from msgspec.structs import replace
from numpy.typing import NDArray

from memcomp.frontend.voice.features import read_sentences
from memcomp.frontend.voice.labels import NOTHING, TOPICS
from memcomp.frontend.voice.passages import Passage, read_passages
from memcomp.ir.topics import FIELD_OF

UNLABELLED = -100
_FIRST_PERSON = re.compile(r"(?:i|im|ive|my|we|our)\b", re.I)
_OWN_SENTENCE = re.compile(r"(?:^|(?<=[.!?] ))(?:i|im|ive|my|we)\b[^.!?\n]{8,}", re.I | re.M)
_CLAUSE_START = re.compile(r"(?<=, )\w|(?:and|but|so|because|who)\b|(?<=\w\w\w\w )(?:i|im)\b", re.I)
_BLAND_REPLIES = ("Noted.", "Sure.", "OK.", "Got it.", "Understood.", "Will do.", "Thanks.")


class Example(NamedTuple):
    passages: list[Passage]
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
    openings, values, lengths, layout, places, turns = [], [], [], [], [], []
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
        list(read_passages(sentences, messages)),
        *(openings, values, lengths, np.array(layout, np.float32), places, turns),
        [each.voice if each else UNLABELLED for each in labels],
        topics,
        [each.change if each and not each.voice else UNLABELLED for each in labels],
    )


class Fact(NamedTuple):
    """A clause that may stand in any chat."""

    text: str
    label: Label
    values: list[tuple[int, int, int]]


def _pieces(turn: Turn) -> list[Fact]:
    ends = [*(label.start for label in turn.labels[1:]), len(turn.message.content)]
    return [
        Fact(
            turn.message.content[label.start : end],
            label,
            [
                (a - label.start, b - label.start, kind)
                for a, b, kind in turn.values
                if label.start <= a < end
            ],
        )
        for label, end in zip(turn.labels, ends, strict=True)
    ]


def _is_whole_fact(piece: Fact) -> bool:
    is_lasting = any(TOPICS[at] in FIELD_OF for at in piece.label.topics)
    return is_lasting and bool(_FIRST_PERSON.match(piece.text)) and "\n" not in piece.text.strip()


def whole_facts(chats: Sequence[Chat]) -> list[Fact]:
    return [p for chat in chats for turn in chat for p in _pieces(turn) if _is_whole_fact(p)]


def recombined(chat: Chat, facts: Sequence[Fact], chance: random.Random) -> Chat:
    """Other facts in its sentences' places, so that voice is learnt from context, not content."""

    def like(old: str, new: str) -> str:
        new = new.rstrip(" \n.,;!?")
        new = new[0].upper() + new[1:] if old[0].isupper() else new.lower()
        return new + old[len(old.rstrip(' \n.,;!?"')) :]

    def swapped(sentence: re.Match[str]) -> str:
        return (
            like(sentence[0], chance.choice(facts).text) if chance.random() < 0.7 else sentence[0]
        )

    changed = []
    for turn in chat:
        text, labels, values = "", [], []
        for piece in _pieces(turn):
            if piece.label.voice:
                piece = piece._replace(text=_OWN_SENTENCE.sub(swapped, piece.text), values=[])
            elif _is_whole_fact(piece) and chance.random() < 0.5:
                other = chance.choice(facts)
                piece = other._replace(text=like(piece.text, other.text))
            labels.append(piece.label._replace(start=len(text)))
            values += [(a + len(text), b + len(text), kind) for a, b, kind in piece.values]
            text += piece.text
        changed.append(Turn(replace(turn.message, content=text), labels, values))
    return changed


def varied(chat: Chat, others: Sequence[Chat], chance: random.Random) -> Chat:
    """The same chat as someone else might have typed or logged it. Offsets stay as they are."""
    if chance.random() < 0.2:  # real chats are longer, and change their subject
        other = chance.choice(others)
        chat = [*other, *chat] if chance.random() < 0.5 else [*chat, *other]
    style, bland = chance.random(), chance.random() < 0.15
    if chance.random() < 0.15 and chat[-1].message.role == "assistant":
        chat = chat[:-1]
    changed = []
    for turn in chat:
        text = turn.message.content
        if turn.message.role == "assistant":
            text = chance.choice(_BLAND_REPLIES) if bland else text
        elif style < 0.1:
            text = "".join(each if len(each.lower()) > 1 else each.lower() for each in text)
        elif style < 0.35:
            text = re.sub(r"(?:^|(?<=[.?!] ))[a-z]|\bi(?=m?\b)", lambda at: at[0].upper(), text)
            text += "." if text[-1:].isalnum() else ""
        elif style < 0.42:
            text = text.replace("\n", " ")
        changed.append(Turn(replace(turn.message, content=text), turn.labels, turn.values))
    return changed
