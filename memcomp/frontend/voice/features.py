"""A stretch of a chat as the network sees it: its sentences, their words and their layout."""

import math
import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from memcomp.conversation import Message
from memcomp.language.cues import Span
from memcomp.language.sentence_spans import sentence_spans

LAYOUT = 30

_WORD = re.compile(r"\w+(?:['’]\w+)?|[^\w\s]")
_ITEM = re.compile(r"(?:[-*•]|\(?\w{1,2}[.)]) ")
_HEADER = re.compile(r"[\w ]{1,24}:")
_OPENING_TAG = re.compile(r"<([\w-]+)[^<>\n]*>")
_MOST_WORDS = 80  # of one sentence
_HEAD, _TAIL = 24, 10  # the sentences that are read of a longer message
_REPLY_CHARACTERS = 240
_OPENING_WORDS, _QUESTION_WORDS = 16, 12


class Sentence(NamedTuple):
    """`turn` is the message's place among those given, and `words` are offsets in it."""

    turn: int
    start: int
    end: int
    words: list[Span]
    layout: tuple[float, ...]


def read_sentences(messages: Sequence[Message]) -> list[Sentence]:
    """All that people said, and how each of an assistant's replies opens and closes."""
    with_assistant = any(message.role == "assistant" for message in messages)
    found: list[Sentence] = []
    for turn, message in enumerate(messages):
        if message.role == "user":
            found += _of_person(turn, message.content, with_assistant)
        elif message.role == "assistant":
            found += _of_assistant(turn, message.content)
    return found


def _words(text: str, start: int, end: int, most: int) -> list[Span]:
    return [word.span() for word in islice(_WORD.finditer(text, start, end), most)]


def _of_assistant(turn: int, text: str) -> list[Sentence]:
    text = text.rstrip()
    parts = [_words(text, 0, _REPLY_CHARACTERS, _OPENING_WORDS)]
    if parts[0] and text.endswith("?"):
        offset = max(0, len(text) - _REPLY_CHARACTERS)
        start = max(offset + sentence_spans(text[offset:])[-1][0], parts[0][-1][1])
        parts.append(_words(text, start, len(text), _QUESTION_WORDS))
    layout = (1.0,) + (0.0,) * (LAYOUT - 1)
    return [Sentence(turn, words[0][0], words[-1][1], words, layout) for words in parts if words]


def _of_person(turn: int, text: str, with_assistant: bool) -> list[Sentence]:
    spans = sentence_spans(text)
    if len(spans) > _HEAD + _TAIL:
        spans = spans[:_HEAD] + spans[-_TAIL:]
    if not spans:
        return []
    gaps = [
        text[before[1] : span[0]] for before, span in zip([(0, 0), *spans], spans, strict=False)
    ]
    paragraphs = np.cumsum([gap.count("\n") > 1 for gap in gaps]).tolist()
    enclosed = _enclosed(text)
    capitals = [text[start].isupper() for start, _ in spans]
    found, quotes = [], 0
    for at, (start, end) in enumerate(spans):
        said, gap = text[start:end], gaps[at]
        after = gaps[at + 1] if at + 1 < len(spans) else ""
        line = text[text.rfind("\n", max(0, start - 2000), start) + 1 : end][:4].lstrip()
        before = text[spans[at - 1][1] - 1] if at else ""
        layout = [
            *(0.0, with_assistant, at == 0, at == len(spans) - 1),
            *("\n" in gap, gap.count("\n") > 1, "\n" in after, after.count("\n") > 1),
            *(paragraphs[at] == 0, paragraphs[at] == paragraphs[-1], paragraphs[-1] > 0),
            *(line.startswith(">"), line.startswith(("<", "[", "{", "#", "=", "--"))),
            *(bool(_ITEM.match(line)), bool(_HEADER.match(said)), before == ":"),
            *(quotes % 2, said[0] in "\"“'", any(a <= start < b for a, b in enclosed)),
            *(capitals[at], said.islower(), said.isupper(), said[-1] == ".", "?" in said[-3:]),
            # Pasted text is tidier than what its sender types around it.
            *(capitals[0], capitals[-1], capitals[at] - sum(capitals) / len(capitals)),
            *(min(math.log(len(spans)), 3) / 3, min(math.log(len(said)), 6) / 6, turn == 0),
        ]
        words = _words(text, start, end, _MOST_WORDS)
        found.append(Sentence(turn, start, end, words, tuple(map(float, layout))))
        quotes += said.count('"') + said.count("“") + said.count("”")
    return found


def _enclosed(text: str) -> list[Span]:
    """From the first fence, rule or tag of each kind to its last counterpart."""
    pairs = [(mark, mark) for mark in ("```", '"""', "---") if text.count(mark) > 1]
    tags = islice(_OPENING_TAG.finditer(text), 8) if "</" in text else ()
    pairs += [(tag[0], f"</{tag[1]}>") for tag in tags]
    return [(text.find(opening), text.rfind(closing)) for opening, closing in pairs]
