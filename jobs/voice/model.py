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

_SPAN_SIZE, _MEMORY_SIZE = 192, 64
_OUTPUTS = [len(VOICES), len(TOPICS), len(CHANGES)]


class SpanReader(nn.Module):  # type: ignore[misc,unused-ignore]
    def __init__(self) -> None:
        super().__init__()
        self.drop = nn.Dropout(0.15)
        self.span = nn.Linear(SPAN_INPUTS, _SPAN_SIZE)
        self.memory = nn.GRU(_SPAN_SIZE, _MEMORY_SIZE, bidirectional=True)
        self.around = nn.Linear(3 * _SPAN_SIZE, _MEMORY_SIZE)
        self.context = nn.Linear(_SPAN_SIZE + 3 * _MEMORY_SIZE, _SPAN_SIZE)
        self.out = nn.Linear(2 * _SPAN_SIZE, sum(_OUTPUTS))

    def logits(
        self, given: Tensor, shares: Tensor, around: Tensor, chats: list[int] | None = None
    ) -> list[Tensor]:
        spans = self.drop(functional.gelu(self.span(self.drop(given))))
        if chats is None:
            memory = self.memory(spans[:, None])[0][:, 0]
        else:
            packed = rnn.pack_sequence(spans.split(chats), enforce_sorted=False)
            memory = torch.cat(rnn.unpack_sequence(self.memory(packed)[0]))
        turns = self.around((shares @ spans)[around].flatten(1)).tanh()
        context = functional.gelu(self.context(torch.cat([spans, memory, turns], 1)))
        return list(self.out(torch.cat([spans, self.drop(context)], 1)).split(_OUTPUTS, 1))

    def forward(self, spans: Tensor, shares: Tensor, around: Tensor) -> list[Tensor]:
        """One chat, as it is exported."""
        return [each.softmax(1) for each in self.logits(spans, shares, around)]


def loss(encoder: Encoder, reader: SpanReader, batch: Batch) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        attend = within_each(batch.passage_lengths)
        states = encoder.read(batch.vectors, batch.shapes, batch.layout, batch.positions, attend)
    states = states.float().index_select(0, batch.firsts)
    words, sizes = encoder.word(states), batch.span_of.bincount()
    pooled = [torch.segment_reduce(states, how, lengths=sizes) for how in ("mean", "max")]
    spans = torch.hstack([*pooled, batch.span_layout])
    voices, topics, changes = reader.logits(spans, batch.shares, batch.around, batch.chat_lengths)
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
