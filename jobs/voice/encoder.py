"""The network that reads words: MiniLM, told also of capitals and layout."""

from collections.abc import Callable, Sequence
from itertools import groupby

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from memcomp.frontend.voice.features import LAYOUT
from memcomp.frontend.voice.labels import VALUES
from memcomp.frontend.voice.passages import MOST_PIECES, SHAPES

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
SIZE, HEAD_SIZE = 384, 32

_PADDED_TO = 24

Attention = Callable[[Tensor], Tensor]


class Layer(nn.Module):  # type: ignore[misc,unused-ignore]
    def __init__(self, pretrained: dict[str, Tensor], number: int) -> None:
        super().__init__()

        def taken(module: nn.Module, *names: str) -> nn.Module:
            for kind, weight in module.named_parameters():
                parts = [pretrained[f"encoder.layer.{number}.{name}.{kind}"] for name in names]
                weight.data = torch.cat(parts)
            return module

        asked = (f"attention.self.{part}" for part in ("query", "key", "value"))
        self.ask = taken(nn.Linear(SIZE, 3 * SIZE), *asked)
        self.mix = taken(nn.Linear(SIZE, SIZE), "attention.output.dense")
        self.mixed = taken(nn.LayerNorm(SIZE, 1e-12), "attention.output.LayerNorm")
        self.widen = taken(nn.Linear(SIZE, 4 * SIZE), "intermediate.dense")
        self.narrow = taken(nn.Linear(4 * SIZE, SIZE), "output.dense")
        self.norm = taken(nn.LayerNorm(SIZE, 1e-12), "output.LayerNorm")

    def forward(self, states: Tensor, attend: Attention) -> Tensor:
        states = self.mixed(states + self.mix(attend(self.ask(states))))
        return self.norm(states + self.narrow(functional.gelu(self.widen(states))))


class Encoder(nn.Module):  # type: ignore[misc,unused-ignore]
    def __init__(self, layers: int) -> None:
        super().__init__()
        pretrained = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        positions = pretrained["embeddings.position_embeddings.weight"][:MOST_PIECES]
        self.register_buffer(
            "positions", positions + pretrained["embeddings.token_type_embeddings.weight"][0]
        )
        self.shapes = nn.Parameter(torch.zeros(SHAPES, SIZE))
        self.layout = nn.Parameter(torch.zeros(LAYOUT, SIZE))
        self.norm = nn.LayerNorm(SIZE, 1e-12)
        self.norm.load_state_dict(
            {kind: pretrained[f"embeddings.LayerNorm.{kind}"] for kind in ("weight", "bias")}
        )
        self.layers = nn.ModuleList(Layer(pretrained, number) for number in range(layers))
        self.word = nn.Linear(SIZE, 1 + len(VALUES))

    def read(
        self, vectors: Tensor, shapes: Tensor, layout: Tensor, positions: Tensor, attend: Attention
    ) -> Tensor:
        states = vectors + self.positions[positions] + functional.embedding(shapes, self.shapes)
        states = states + layout @ self.layout
        states = self.norm(states)
        for layer in self.layers:
            states = layer(states, attend)
        return states

    def forward(
        self, vectors: Tensor, shapes: Tensor, layout: Tensor, firsts: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """One passage, as it is exported."""
        positions = torch.arange(vectors.shape[0])
        states = self.read(vectors, shapes, layout, positions, _within_one)[firsts]
        logits = self.word(states)
        return states, logits[:, 0].sigmoid(), logits[:, 1:].softmax(1)


def _within_one(asked: Tensor) -> Tensor:
    heads = int(asked.shape[1]) // (3 * HEAD_SIZE)
    queries, keys, values = (
        part.reshape(-1, heads, HEAD_SIZE) for part in asked.split(heads * HEAD_SIZE, 1)
    )
    scores = queries.transpose(0, 1) @ keys.permute(1, 2, 0) * HEAD_SIZE**-0.5
    mixed = scores.softmax(-1) @ values.transpose(0, 1)
    return mixed.transpose(0, 1).reshape(-1, heads * HEAD_SIZE)


def within_each(lengths: Sequence[int]) -> Attention:
    """Attention for passages that lie end to end. Those of like length are padded together."""
    sizes = torch.tensor(lengths)
    starts, padded = sizes.cumsum(0) - sizes, [-(-each // _PADDED_TO) for each in lengths]
    rows, masks = [], []
    for steps, group in groupby(
        sorted(range(len(lengths)), key=padded.__getitem__), padded.__getitem__
    ):
        members, places = torch.tensor(list(group))[:, None], torch.arange(steps * _PADDED_TO)
        masks.append(places < sizes[members])
        rows.append((starts[members] + places * masks[-1]).flatten())
    taken, is_real = torch.cat(rows), torch.cat([mask.flatten() for mask in masks])
    back = is_real.nonzero()[:, 0][taken[is_real].argsort()]

    def attend(asked: Tensor) -> Tensor:
        mixed = []
        groups = asked.index_select(0, taken).float().split([len(each) for each in rows])
        for group, mask in zip(groups, masks, strict=True):
            parts = group.view(*mask.shape, 3, -1, HEAD_SIZE).permute(2, 0, 3, 1, 4).unbind()
            with torch.autocast("cpu", enabled=False):  # in bfloat16 it is several times slower
                heads = functional.scaled_dot_product_attention(*parts, mask[:, None, None])
            mixed.append(heads.transpose(1, 2).reshape(len(group), -1))
        return torch.cat(mixed).index_select(0, back)

    return attend
