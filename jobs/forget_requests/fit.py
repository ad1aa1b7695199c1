"""Fits the classifier of requests to forget on the model-written sentences in this folder."""

import random
import re
import tomllib
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression

from memcomp.frontend.forget.composed.classifier import WEIGHTS, Odds, features, words_of
from memcomp.frontend.forget.composed.clauses import clauses_of

HERE = Path(__file__).parent
SLOTS: dict[str, list[str]] = tomllib.loads((HERE / "slots.toml").read_text())
VARIANTS = 6


def varied(sentence: str, is_request: bool, is_bare: bool, dice: random.Random) -> str:
    parts = [sentence]
    if not is_bare:
        if sentence.split()[0] in SLOTS["verbs"] and dice.random() < 0.5:
            parts = [f"{dice.choice(SLOTS['leads'])} {sentence[0].lower()}{sentence[1:]}"]
        if dice.random() < (0.45 if is_request else 0.12):
            parts.insert(dice.choice((0, 0, 1)), dice.choice(SLOTS["reasons"]))
        if dice.random() < 0.35:
            parts.insert(0, dice.choice(SLOTS["before"]))
        if dice.random() < 0.3:
            parts.append(dice.choice(SLOTS["after"]))
    return re.sub(r"\{(\w)\}", lambda slot: dice.choice(SLOTS[slot[1]]), " ".join(parts))


def words_in(sentences: list[str]) -> set[str]:
    return set(words_of(re.sub(r"\{\w\}", "", " ".join(sentences)).lower()))


def main() -> None:
    dice = random.Random(0)
    kinds = {kind: (HERE / f"{kind}.txt").read_text().splitlines() for kind in Odds._fields}
    asking = words_in([*kinds["last"], *kinds["topic"], *kinds["all"]])
    known = asking | words_in([*kinds["none"], *SLOTS["w"], *SLOTS["leads"], *SLOTS["reasons"]])
    examples = [
        (varied(sentence, kind != "none", not variant, dice), label)
        for label, (kind, sentences) in enumerate(kinds.items())
        for sentence in sentences
        for variant in range(VARIANTS)
    ]
    rows = vstack([csr_matrix(features(list(clauses_of(text)), known)) for text, _ in examples])
    model = LogisticRegression(C=3, max_iter=300).fit(rows, [label for _, label in examples])
    np.savez_compressed(
        WEIGHTS,
        weights=model.coef_.astype(np.float16),
        bias=model.intercept_,
        known=sorted(known),
        asking=sorted(asking),
    )
    print(f"Fitted on {len(examples)} variants of {len(examples) // VARIANTS} sentences")


if __name__ == "__main__":
    main()
