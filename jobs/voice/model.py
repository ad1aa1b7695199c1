"""The network that reads spans, and what it and the encoder are fitted to."""

import torch
from batches import Batch
from encoder import SIZE, Encoder, within_each
from examples import UNLABELLED
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import rnn

from memcomp.frontend.voice.features import LAYOUT
from memcomp.frontend.voice.labels import CHANGES, TOPICS, VOICES

SPAN_INPUTS = 2 * SIZE + LAYOUT + 2

_SPAN_SIZE, _MEMORY_SIZE, _HEADS = 192, 64, 4
_REACH = 4  # turns that are further apart than this are all alike
_OUTPUTS = [len(VOICES), len(TOPICS), len(CHANGES)]


class SpanReader(nn.Module):  # type: ignore[misc,unused-ignore]
    """Reads the spans in order, and then lets each look at those of the turns around it."""

    def __init__(self) -> None:
        super().__init__()
        self.drop = nn.Dropout(0.15)
        self.span = nn.Linear(SPAN_INPUTS, _SPAN_SIZE)
        self.memory = nn.GRU(_SPAN_SIZE, _MEMORY_SIZE, bidirectional=True)
        self.ask = nn.Linear(_SPAN_SIZE + 2 * _MEMORY_SIZE, 3 * 2 * _MEMORY_SIZE)
        # The heads begin by looking back, at the span's own turn, and ahead.
        offsets = torch.arange(-_REACH, _REACH + 1)[:, None] - torch.tensor([-1.5, 0, 0, 1.5])
        self.nearness = nn.Parameter(-offsets.abs())
        self.context = nn.Linear(_SPAN_SIZE + 4 * _MEMORY_SIZE, _SPAN_SIZE)
        self.out = nn.Linear(2 * _SPAN_SIZE, sum(_OUTPUTS))

    def logits(self, given: Tensor, turns: Tensor, chats: list[int] | None = None) -> list[Tensor]:
        spans = self.drop(functional.gelu(self.span(self.drop(given))))
        if chats is None:
            memory = self.memory(spans[:, None])[0][:, 0]
            around = self._around(torch.cat([spans, memory], 1)[None], turns[None])[0]
        else:
            packed = rnn.pack_sequence(spans.split(chats), enforce_sorted=False)
            memory, lengths = rnn.pad_packed_sequence(self.memory(packed)[0], batch_first=True)
            is_real = torch.arange(max(chats)) < lengths[:, None]
            memory = memory[is_real]
            rows = (is_real.flatten().cumsum(0) - 1).view_as(is_real)
            around = self._around(torch.cat([spans, memory], 1)[rows], turns[rows], is_real)[
                is_real
            ]
        context = functional.gelu(self.context(torch.cat([spans, memory, around], 1)))
        return list(self.out(torch.cat([spans, self.drop(context)], 1)).split(_OUTPUTS, 1))

    def _around(self, spans: Tensor, turns: Tensor, is_real: Tensor | None = None) -> Tensor:
        """Each has a row for each chat."""
        parts = self.ask(spans).reshape(len(spans), -1, 3, _HEADS, 2 * _MEMORY_SIZE // _HEADS)
        queries, keys, values = parts.permute(2, 0, 3, 1, 4).unbind()
        apart = (turns[:, None] - turns[:, :, None]).clamp(-_REACH, _REACH) + _REACH
        nearness = functional.one_hot(apart, 2 * _REACH + 1).float() @ self.nearness
        scores = queries @ keys.transpose(2, 3) / 6 + nearness.permute(0, 3, 1, 2)
        if is_real is not None:
            scores = scores.masked_fill(~is_real[:, None, None], -1e4)
        return (scores.softmax(3) @ values).transpose(1, 2).flatten(2)

    def forward(self, spans: Tensor, turns: Tensor) -> list[Tensor]:
        """One chat, as it is exported."""
        return [each.softmax(1) for each in self.logits(spans, turns)]


def loss(encoder: Encoder, reader: SpanReader, batch: Batch) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        attend = within_each(batch.passage_lengths)
        states = encoder.read(batch.vectors, batch.shapes, batch.layout, batch.positions, attend)
    states = states.float().index_select(0, batch.firsts)
    words, sizes = encoder.word(states), batch.span_of.bincount()
    pooled = [torch.segment_reduce(states, how, lengths=sizes) for how in ("mean", "max")]
    spans = torch.hstack([*pooled, batch.span_layout])
    voices, topics, changes = reader.logits(spans, batch.turns, batch.chat_lengths)
    inner, own = batch.openings != UNLABELLED, batch.voices == 0
    wanted = batch.topics[own] / batch.topics[own].sum(1, keepdim=True)
    opens = functional.binary_cross_entropy_with_logits(
        words[inner, 0], batch.openings[inner].float()
    )
    return (
        3 * opens
        + 1.5 * functional.cross_entropy(words[:, 1:], batch.values)
        + 2 * functional.cross_entropy(voices, batch.voices, label_smoothing=0.02)
        + functional.cross_entropy(topics[own], wanted, label_smoothing=0.02)
        + 1.5 * functional.cross_entropy(changes, batch.changes)
    )
