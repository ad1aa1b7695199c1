"""Cuts people's turns into spans, and says of each whose words they are and what they are about."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from memcomp.conversation import Message
from memcomp.frontend.voice.edges import with_whole_clauses
from memcomp.frontend.voice.features import Sentence, read_sentences
from memcomp.frontend.voice.heard import Heard
from memcomp.frontend.voice.labels import CHANGES, TOPICS, VALUES, VOICES
from memcomp.frontend.voice.network import Floats, Networks, trained_networks
from memcomp.frontend.voice.passages import read_passages
from memcomp.frontend.voice.plain_changes import with_plain_changes
from memcomp.frontend.voice.plain_topics import with_plain_topics
from memcomp.frontend.voice.priors import weighed

_OPENING = 600  # characters of an earlier turn
_OPENS, _OPENS_AFTER_A_COMMA = 0.4, 0.02
_NEW_CLAUSE = re.compile(r"(?<=, )(?:i|im|ive|how|what|whats|which|ich|wie|was|qué|cómo)\b", re.I)
_SECOND_TOPIC = 0.2
_NAMED = 0.35


def hear(messages: Sequence[Message], networks: Networks | None = None) -> list[list[Heard]]:
    """The spans of each message, in order. Only a person's has any."""
    heard: list[list[Heard]] = [[] for _ in messages]
    sentences = read_sentences(messages)
    if not sentences:
        return heard
    networks = networks or trained_networks()
    words = networks.read_words(read_passages(sentences, messages))
    cuts = list(_cuts(sentences, messages, words.openings.tolist()))
    layout = [[*each.layout, start == 0, end == len(each.words)] for each, _, start, end in cuts]
    spans = networks.read_spans(
        words.states,
        [end - start for _, _, start, end in cuts],
        np.array(layout, np.float32),
        [sentence.turn for sentence, *_ in cuts],
    )
    between_people = len({each.name for each in messages if each.role == "user"}) > 1 and not any(
        each.role == "assistant" for each in messages
    )
    for turn, group in groupby(range(len(cuts)), lambda at: cuts[at][0].turn):
        if messages[turn].role != "user":
            continue
        text, rows = messages[turn].content, list(group)
        edges = [_edges(*cuts[at]) for at in rows]
        before = [each.content[:_OPENING] for each in messages[:turn] if each.role == "user"][-2:]
        voices = weighed(text, edges, spans.voices[rows], before, between_people).tolist()
        for at, (opening, close), chances in zip(rows, edges, voices, strict=True):
            sentence, first, start, end = cuts[at]
            places, values = sentence.words[start:end], words.values[first + start : first + end]
            heard[turn].append(
                Heard(
                    opening,
                    close,
                    "own" if chances[0] >= 0.5 else VOICES[chances.index(max(chances[1:]), 1)],
                    round(chances[0], 3),
                    *_topics(spans.topics[at].tolist()),
                    CHANGES[spans.changes[at].argmax()],
                    *(_named(text, places, values, kind) for kind in VALUES[1:]),
                )
            )
        whole = with_whole_clauses(text, heard[turn])
        heard[turn] = [with_plain_changes(text, with_plain_topics(text, span)) for span in whole]
    return heard


def _edges(sentence: Sentence, _first: int, start: int, end: int) -> tuple[int, int]:
    words = sentence.words
    return words[start][0], words[end][0] if end < len(words) else sentence.end


def _cuts(
    sentences: Sequence[Sentence], messages: Sequence[Message], openings: list[float]
) -> Iterator[tuple[Sentence, int, int, int]]:
    """Each span's sentence, the place of that one's first word, and its own words in it."""
    first = 0
    for sentence in sentences:
        words, starts = sentence.words, [0]
        message = messages[sentence.turn]
        if message.role == "user":
            for at in range(1, len(words)):
                chance, is_apart = openings[first + at], words[at][0] > words[at - 1][1]
                opens = chance > _OPENS or (
                    chance > _OPENS_AFTER_A_COMMA
                    and _NEW_CLAUSE.match(message.content, words[at][0])
                )
                if is_apart and opens:
                    if at - starts[-1] > 1 or at == 1:
                        starts.append(at)
                    elif chance > openings[first + at - 1]:
                        starts[-1] = at
        for start, end in pairwise([*starts, len(words)]):
            yield sentence, first, start, end
        first += len(words)


def _topics(chances: list[float]) -> tuple[tuple[str, ...], float, float]:
    """The likeliest label, or the lasting topics if together they are likelier than any other."""
    first = TOPICS.index("name")
    lasting, other = sum(chances[first:]), max(chances[:first])
    if other >= lasting:
        return (TOPICS[chances.index(other)],), other, other
    ranked = sorted(range(first, len(TOPICS)), key=chances.__getitem__, reverse=True)[:3]
    named = [at for at in ranked if at == ranked[0] or chances[at] >= _SECOND_TOPIC]
    return tuple(TOPICS[at] for at in named), lasting, sum(chances[at] for at in named)


def _named(text: str, words: Sequence[tuple[int, int]], values: Floats, kind: str) -> str:
    """Each run of the words that name a value of this kind, as it was written."""
    is_named = values[:, VALUES.index(kind)] >= values[:, 1:].max(1).clip(_NAMED)
    runs = (list(run) for named, run in groupby(range(len(words)), is_named.item) if named)
    return " ".join(
        " ".join(text[words[run[0]][0] : words[run[-1]][1]].split()).strip(".,;:-") for run in runs
    ).strip()
