"""Examples side by side, as tensors."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from examples import Example
from torch import Tensor

from memcomp.frontend.voice.vocabulary import UNKNOWN, vocabulary

_HIDDEN_PIECES = 0.04  # so that typos and rare words are learnt too
_ROUNDED_TO = 256  # pieces: each new size of matrix costs PyTorch a new kernel


class Batch(NamedTuple):
    vectors: Tensor
    shapes: Tensor
    layout: Tensor
    positions: Tensor
    passage_lengths: list[int]
    firsts: Tensor
    span_of: Tensor
    span_layout: Tensor
    turns: Tensor
    chat_lengths: list[int]
    openings: Tensor
    values: Tensor
    voices: Tensor
    topics: Tensor
    changes: Tensor


def to_batch(examples: Sequence[Example], chance: np.random.Generator) -> Batch:
    def joined(name: str) -> Tensor:
        return torch.from_numpy(np.concatenate([getattr(each, name) for each in examples]))

    passages = [passage for each in examples for passage in each.passages]
    lengths = [len(each.pieces) for each in passages]
    filler = -sum(lengths) % _ROUNDED_TO

    def filled(rows: Sequence[np.ndarray]) -> np.ndarray:
        return np.concatenate([*rows, np.zeros((filler, *rows[0].shape[1:]), rows[0].dtype)])

    pieces, shapes, layout = (filled([each[at] for each in passages]) for at in range(3))
    pieces[chance.random(len(pieces)) < _HIDDEN_PIECES] = UNKNOWN
    starts = accumulate(lengths, initial=0)
    return Batch(
        torch.from_numpy(vocabulary().vectors(pieces)),
        torch.from_numpy(shapes),
        torch.from_numpy(layout),
        torch.from_numpy(filled([np.arange(length) for length in lengths])),
        lengths + [len(each) for each in np.array_split(range(filler), 8) if len(each)],
        torch.from_numpy(np.concatenate([p.firsts + next(starts) for p in passages])),
        torch.repeat_interleave(joined("span_lengths")),
        torch.hstack([joined("layout"), joined("places")]),
        joined("turns"),
        [len(each.turns) for each in examples],
        *map(joined, ("openings", "values", "voices", "topics", "changes")),
    )
