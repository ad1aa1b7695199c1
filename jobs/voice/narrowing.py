"""Narrows the encoder while it is fitted, by dropping the heads and units that matter least.

A deep and narrow network hears better than a shallow one that costs as much.
"""

import torch
from encoder import HEAD_SIZE, SIZE, Encoder, Layer
from torch import Tensor, nn

_FROM, _UNTIL = 0.05, 0.3  # shares of the training
_ALL_HEADS, _ALL_UNITS = SIZE // HEAD_SIZE, 4 * SIZE
_FADING = 0.98


class Narrowing:
    def __init__(
        self, encoder: Encoder, optimizer: torch.optim.Optimizer, heads: int, units: int
    ) -> None:
        self._layers: list[Layer] = list(encoder.layers)
        self._optimizer, self._heads, self._units = optimizer, heads, units
        self._worth: dict[nn.Linear, Tensor] = {}

    def step(self, progress: float) -> None:
        """Call it after each of the optimizer's steps, while the gradients are still there."""
        cuts = _ALL_HEADS - self._heads
        due = int(min(max((progress - _FROM) / (_UNTIL - _FROM), 0), 1) * cuts)
        for layer in self._layers:
            heads = layer.mix.weight.shape[1] // HEAD_SIZE
            if heads == self._heads:
                continue
            self._weigh(layer.mix, HEAD_SIZE)
            self._weigh(layer.narrow, 1)
            if heads > _ALL_HEADS - due:
                units = _ALL_UNITS * (self._units / _ALL_UNITS) ** (due / cuts)
                self._cut(layer.ask, layer.mix, _ALL_HEADS - due, HEAD_SIZE)
                self._cut(layer.widen, layer.narrow, round(units / 32) * 32, 1)

    def _weigh(self, reader: nn.Linear, size: int) -> None:
        """By how much the loss would change, to a first order, without each `size` inputs."""
        change = (reader.weight.data * reader.weight.grad).sum(0).view(-1, size).sum(1).abs()
        self._worth[reader] = _FADING * self._worth.get(reader, 0) + change

    def _cut(self, writer: nn.Linear, reader: nn.Linear, count: int, size: int) -> None:
        best = self._worth[reader].topk(count).indices.sort().values
        self._worth[reader] = self._worth[reader][best]
        columns, width = (
            (best[:, None] * size + torch.arange(size)).flatten(),
            reader.weight.shape[1],
        )
        rows = torch.cat([columns + start for start in range(0, len(writer.weight), width)])
        self._keep(writer, "weight", 0, rows)
        self._keep(writer, "bias", 0, rows)
        self._keep(reader, "weight", 1, columns)

    def _keep(self, module: nn.Linear, name: str, axis: int, kept: Tensor) -> None:
        old = getattr(module, name)
        new = nn.Parameter(old.data.index_select(axis, kept))
        setattr(module, name, new)
        self._optimizer.state[new] = {
            key: value.index_select(axis, kept) if value.dim() else value
            for key, value in self._optimizer.state.pop(old).items()
        }
        for group in self._optimizer.param_groups:
            group["params"] = [new if each is old else each for each in group["params"]]
