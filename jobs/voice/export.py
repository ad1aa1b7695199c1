"""Writes the fitted networks as the ONNX files that the package runs."""

from pathlib import Path

import torch
from encoder import SIZE, Encoder
from model import SPAN_INPUTS, SpanReader
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from memcomp.frontend.voice.features import LAYOUT
from memcomp.frontend.voice.network import SpanReading, WordReading


def export(encoder: Encoder, reader: SpanReader, folder: Path) -> None:
    rows = torch.arange(5)
    words = folder / "words.onnx"
    given = {"vectors": torch.ones(5, SIZE), "shapes": rows, "layout": torch.ones(5, LAYOUT)}
    _write(encoder, {**given, "firsts": rows[1:]}, WordReading._fields, words)
    # Seven bits: with eight, processors that lack VNNI overflow, and would hear otherwise.
    quantize_dynamic(
        words, words, ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
    )
    given = {"spans": torch.ones(4, SPAN_INPUTS), "turns": torch.tensor([0, 0, 1, 2])}
    _write(reader, given, SpanReading._fields, folder / "spans.onnx")


def _write(
    network: nn.Module, given: dict[str, Tensor], outputs: tuple[str, ...], path: Path
) -> None:
    axes = {name: {0: f"rows of {name}"} for name in (*given, *outputs)}
    torch.onnx.export(
        network.eval(),
        tuple(given.values()),
        path,
        input_names=list(given),
        output_names=list(outputs),
        dynamic_axes=axes,
        opset_version=20,
        dynamo=False,
    )
