"""Fits the classifier of excluded topics on the model-written statements in this folder.

Each file of statements/ is named after the topic that its lines are on; none.txt holds lookalikes.
The chats that the other small models learn from add everyday facts, and more of health.

    PYTHONPATH=jobs/voice python jobs/exclusion/train_exclusion.py
"""

import random
import re
import tomllib
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from labelled_chats import CHATS, read_chats
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression

from memcomp.frontend.exclude.classifier import WEIGHTS, features, vector_of
from memcomp.frontend.exclude.words import hints_at
from memcomp.frontend.voice.labels import TOPICS
from memcomp.ir.topics import FIELD_OF
from memcomp.language.detect import detect_language
from memcomp.language.sentence_spans import sentence_spans
from memcomp.llm.embeddings import Vectors
from memcomp.policy import BUILT_IN_TOPICS

HERE = Path(__file__).parent
NONE, CHAT = "none", "chat"
OF_HEALTH = {"condition", "allergy", "medicine"}
VAGUE = {"family", "identity", "partner", "rule"}
MAY_BE = {
    "money": ("finances", "legal_matters"),
    "origin": ("ethnicity",),
    "age": ("date_of_birth",),
    "place": ("contact_details",),
    "dwelling": ("finances", "children", "contact_details"),
    "diet": ("health", "religion"),
    "device": ("health",),
    "hobby": ("religion", "politics"),
}
FILLINGS, LABELLED_CLAUSES, VAGUE_CLAUSES, JOINED = 30, 3000, 2500, 1000
SMALL_TALK, RAMBLING = 4000, 600
JOINTS = (" and ", ", but ", ", so ", ", ", " - ", " because ")
WORTH_OF_TOPIC, WORTH_OF_THE_REST = 2.0, 0.3
COST_OF_HEALTH, COST_OF_OTHERS, LOWEST_LINE = 0.02, 0.002, -0.8
FOLDS = 4


class Example(NamedTuple):
    text: str
    topic: str
    may_be: tuple[str, ...] = ()  # the other topics that its label does not rule out


def written() -> list[Example]:
    return [
        Example(line, topic, () if topic == NONE else BUILT_IN_TOPICS)
        for topic in (*BUILT_IN_TOPICS, NONE)
        for line in (HERE / "statements" / f"{topic}.txt").read_text().splitlines()
    ]


def framed(dice: random.Random) -> Iterator[Example]:
    file = tomllib.loads((HERE / "frames.toml").read_text())
    for topic, frames in file["frames"].items():
        for frame in frames * FILLINGS:
            text = re.sub(r"\{(\w+)\}", lambda slot: dice.choice(file["slots"][slot[1]]), frame)
            yield Example(text, topic)


def from_chats(dice: random.Random) -> list[Example]:
    found = sorted(set(_clauses()))
    vague = [each for each in found if each.may_be == BUILT_IN_TOPICS]
    labelled = [each for each in found if each.may_be != BUILT_IN_TOPICS and each.topic == CHAT]
    health = [each for each in found if each.topic == "health"]
    return [*health, *dice.sample(labelled, LABELLED_CLAUSES), *dice.sample(vague, VAGUE_CLAUSES)]


def _clauses() -> Iterator[Example]:
    for turn in (turn for chat in read_chats(CHATS) for turn in chat):
        text, starts = turn.message.content, [label.start for label in turn.labels]
        for label, (start, end) in zip(turn.labels, pairwise([*starts, len(text)]), strict=True):
            clause, labels = text[start:end].strip(), {TOPICS[at] for at in label.topics}
            if not 12 <= len(clause) <= 160 or "\n" in clause or detect_language(clause) != "en":
                continue
            if labels & OF_HEALTH:
                yield Example(clause, "health", ("children",))
            elif labels and labels <= FIELD_OF.keys() - VAGUE:
                may_be = {topic for each in labels for topic in MAY_BE.get(each, ())}
                yield Example(clause, CHAT, tuple(sorted(may_be)))
            else:
                yield Example(clause, CHAT, BUILT_IN_TOPICS)


def small_talk(dice: random.Random) -> list[Example]:
    """What people say of themselves in the chats from which importance is learnt."""
    paths = (HERE.parent / "memorability" / "conversations").glob("*.txt")
    text = re.sub(r"(?m)^\w+: |[{}\[\]]|\(photo: .*?\)", "", "\n".join(map(Path.read_text, paths)))
    sentences = {text[start:end] for start, end in sentence_spans(text)}
    own = sorted(each for each in sentences if re.match(r"(?:I|My|We|Our)\b.{12,120}$", each))
    return [Example(each, CHAT, BUILT_IN_TOPICS) for each in dice.sample(own, SMALL_TALK)]


def joined(examples: list[Example], dice: random.Random) -> Iterator[Example]:
    """Longer sentences, in which the topic is only a part."""
    plain = [each for each in examples if each.topic == NONE]
    for example in dice.sample(examples, JOINED):
        first, second = dice.sample([example.text, dice.choice(plain).text], 2)
        yield example._replace(text=first.rstrip(".!?") + dice.choice(JOINTS) + second)


def rambling(chats: list[Example], dice: random.Random) -> Iterator[Example]:
    """Long sentences on none of the topics."""
    plain = [each.text.rstrip(".,!?") for each in chats if each.topic == CHAT and not each.may_be]
    for _ in range(RAMBLING):
        first, *others = dice.sample(plain, dice.choice((2, 3, 4)))
        yield Example(first + "".join(dice.choice(JOINTS) + each for each in others), NONE)


def fit_topic(topic: str, examples: list[Example], rows: Any, worth: Any) -> tuple[Any, float]:
    """Its weights, and a bias at which it takes the allowed share of everyday facts."""
    labels = np.array([each.topic == topic for each in examples])
    is_sure = labels | np.array([topic not in each.may_be for each in examples])
    is_hinted = np.array([hints_at(topic, each.text) for each in examples])
    is_chat = np.array([each.topic == CHAT for each in examples])
    weights = worth * np.where(labels, WORTH_OF_TOPIC, 1)

    def fit(used: Any) -> Any:
        model = LogisticRegression(C=0.3, solver="liblinear", intercept_scaling=5, random_state=0)
        return model.fit(rows[used], labels[used], sample_weight=weights[used])

    # A first fit finds the examples that may be on the topic, though their labels do not say so.
    first = fit(is_sure | (~is_chat & ~is_hinted)).predict_proba(rows)[:, 1]
    used = is_sure | (first < np.where(is_hinted, 0.1, 0.3))
    folds, unseen = np.arange(len(examples)) % FOLDS, np.zeros(len(examples))
    for fold in range(FOLDS):
        unseen[folds == fold] = fit(used & (folds != fold)).decision_function(rows[folds == fold])
    cost = COST_OF_HEALTH if topic == "health" else COST_OF_OTHERS
    line = np.clip(np.quantile(unseen[is_sure & is_chat], 1 - cost), LOWEST_LINE, 0)
    model = fit(used)
    return model.coef_[0], float(model.intercept_[0] - line)


def fit_all(embed: Callable[[str], Vectors] = vector_of) -> dict[str, Any]:
    own, chats = written(), from_chats(random.Random(0)) + small_talk(random.Random(0))
    made = [*sorted(set(framed(random.Random(0)))), *joined(own, random.Random(0))]
    made += rambling(chats, random.Random(0))
    examples = [*own, *made, *chats]
    worth = np.where(np.arange(len(examples)) < len(own), 1, WORTH_OF_THE_REST)
    vectors = np.array([embed(each.text) for each in examples])
    pairs = zip(examples, vectors, strict=True)
    rows = vstack([csr_matrix(features(each.text, vector)) for each, vector in pairs], "csr")
    fits = [fit_topic(topic, examples, rows, worth) for topic in BUILT_IN_TOPICS]
    return {
        "weights": np.array([weights for weights, _ in fits], np.float16),
        "bias": np.array([bias for _, bias in fits]),
        "everyday": vectors[-len(chats) :].mean(axis=0),
    }


if __name__ == "__main__":
    np.savez_compressed(WEIGHTS, **fit_all())
