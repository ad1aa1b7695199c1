"""Whether a memory follows from its conversation, by a natural language inference model."""

import functools
import importlib.util
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from memcomp.errors import MemcompError, UsageError
from memcomp.evaluation.matching.alignment import align
from memcomp.evaluation.matching.source import Sentence, Source
from memcomp.evaluation.metrics.support import likely_sources
from memcomp.evaluation.scores import Case, Score, Setup
from memcomp.speaker_names import speaker_label

_MOST_STATEMENTS = 64  # of one memory, evenly spaced: each costs a pass of the model
_BATCH = 8
_MOST_TOKENS = 384


class Nli:
    """The shares of statements that the conversation does not contradict, and that it entails."""

    def __init__(self, setup: Setup) -> None:
        if not all(map(importlib.util.find_spec, ("torch", "transformers"))):
            raise MemcompError('the nli metric needs the extra: pip install ".[nli]"')
        self._model = setup.options.nli_model
        _labels(self._model)

    def __call__(self, case: Case) -> Iterator[Score]:
        alignment = align(case)
        source, every = alignment.source, alignment.statements
        count = min(len(every), _MOST_STATEMENTS)
        premises, claims = [], []
        for statement in (every[at * len(every) // count] for at in range(count)):
            stretches = likely_sources(statement, source) or [source.sentences[:1]]
            premises.append(_transcript(stretches[0], source))
            claims.append(f"{statement.label}: {statement.text}".removeprefix(": "))
        if verdicts := list(_infer(self._model, premises, claims)):
            contradicted = verdicts.count("contradiction") / count
            yield Score("nli_consistency", 1 - contradicted, weight=len(every))
            yield Score("nli_entailment", verdicts.count("entailment") / count, weight=len(every))


def _transcript(stretch: Sequence[Sentence], source: Source) -> str:
    lines = []
    for turn, sentences in groupby(stretch, key=lambda sentence: sentence.turn):
        message = source.messages[turn]
        said = " ".join(sentence.text for sentence in sentences)
        lines.append(f"{speaker_label(message, message.role.capitalize())}: {said}")
    return "\n".join(lines)


def _infer(name: str, premises: list[str], claims: list[str]) -> Iterator[str]:
    import torch

    for at in range(0, len(claims), _BATCH):
        tokenizer, model = _load(name)
        batch = (premises[at : at + _BATCH], claims[at : at + _BATCH])
        inputs = tokenizer(
            *batch, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt"
        )
        with torch.inference_mode():
            classes = model(**inputs.to(model.device)).logits.argmax(dim=-1).tolist()
        yield from (_labels(name)[each] for each in classes)


@functools.cache
def _labels(name: str) -> dict[int, str]:
    from transformers import AutoConfig

    try:
        config = AutoConfig.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise _unavailable(name, error) from error
    labels = {int(index): str(label).lower() for index, label in (config.id2label or {}).items()}
    if not {"entailment", "contradiction"} <= set(labels.values()):
        raise UsageError(f"{name} is no NLI model: its classes lack entailment or contradiction")
    return labels


@functools.cache
def _load(name: str) -> tuple[Any, Any]:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModelForSequenceClassification.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise _unavailable(name, error) from error
    return tokenizer, model.to("cuda" if torch.cuda.is_available() else "cpu").eval()


def _unavailable(name: str, error: Exception) -> MemcompError:
    return MemcompError(
        f"the NLI model {name} cannot be loaded ({type(error).__name__}): give --nli-model a "
        "Hugging Face name or folder"
    )
