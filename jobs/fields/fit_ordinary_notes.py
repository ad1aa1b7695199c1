"""Writes the vectors of ordinary notes, against which a team's own fields must stand out.

PYTHONPATH=jobs/voice python jobs/fields/fit_ordinary_notes.py
"""

from collections.abc import Iterator

import numpy as np
from labelled_chats import CHATS, read_chats
from sklearn.cluster import KMeans

from memcomp.frontend.fields.ordinary import ORDINARY, STEPS
from memcomp.frontend.fields.statements import without_lead
from memcomp.frontend.voice.labels import DISOWN, NOTHING, THEM, TOPICS
from memcomp.ir.tags import NOISE
from memcomp.language.english.messages import analyse
from memcomp.language.english.notes import Audience
from memcomp.llm.embeddings import OnnxEmbedder

CLUSTERS = 1536


def _own_clauses() -> Iterator[tuple[str, str]]:
    for turn in (turn for chat in read_chats(CHATS) for turn in chat):
        text = turn.message.content
        ends = [*(label.start for label in turn.labels[1:]), len(text)]
        for label, end in zip(turn.labels, ends, strict=True):
            words = " ".join(text[label.start : end].split())
            if turn.message.role == "user" and not label.voice and 12 < len(words) < 140:
                yield words, TOPICS[label.topics[0]]


def _notes() -> Iterator[str]:
    for words, topic in _own_clauses():
        for note in analyse(words, Audience(is_assistant=True)):
            tells = topic != NOTHING or ("self" in note.tags and "request" not in note.tags)
            if tells and topic not in (THEM, DISOWN) and NOISE.isdisjoint(note.tags):
                yield without_lead(note.text)


def main() -> None:
    notes = list(dict.fromkeys(_notes()))
    vectors = OnnxEmbedder().embed(notes)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    clusters = KMeans(CLUSTERS, init="random", n_init=1, max_iter=15, random_state=0).fit(vectors)
    np.save(ORDINARY, np.round(clusters.cluster_centers_ * STEPS).astype(np.int8))
    print(f"{len(notes)} notes in {CLUSTERS} clusters")


if __name__ == "__main__":
    main()
