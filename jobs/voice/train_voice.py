"""Retrain the networks that read the voice and topic of each clause.

python jobs/voice/train_voice.py [--chats DIR] [--out DIR] [--hold-out 10]

It needs PyTorch and safetensors, and downloads MiniLM.
"""

import argparse
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from batches import Batch, to_batch
from documents import own_documents, with_another_document
from encoder import Encoder
from examples import to_example
from export import export
from labelled_chats import CHATS, Chat, read_chats
from model import SpanReader, loss
from narrowing import Narrowing
from scores import report
from variations import foreign_facts, plainly_stated, plainly_stated_abroad, varied, whole_facts

from memcomp.frontend.voice.network import SHIPPED, Networks

_BATCH_CHATS = 28
_PRETRAINED_RATE, _NEW_RATE = 3e-4, 2e-3
_WEIGHT_DECAY = 0.05
_PLAIN_CHATS = 3  # more in each batch
_CUT_FINELY, _ANOTHER_DOCUMENT = 0.4, 0.35


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chats", type=Path, default=CHATS)
    parser.add_argument("--out", type=Path, default=SHIPPED)
    parser.add_argument("--hold-out", type=int, default=0, help="score every n-th chat, unseen")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--layers", type=int, default=6)
    parser.add_argument("--heads", type=int, default=4, help="of a layer's 12, those that stay")
    parser.add_argument("--units", type=int, default=512, help="of its 1,536, those that stay")
    options = parser.parse_args()
    chats = read_chats(options.chats)
    held = chats[:: options.hold_out] if options.hold_out else []
    seen = [chat for at, chat in enumerate(chats) if not held or at % options.hold_out]
    torch.manual_seed(0)
    encoder, reader = Encoder(options.layers), SpanReader()
    fit(encoder, reader, seen, options.epochs, (options.heads, options.units))
    export(encoder, reader, options.out)
    if held:
        print(f"held out: {len(held)} chats\n{report(held, Networks(options.out))}")


def fit(
    encoder: Encoder, reader: SpanReader, chats: Sequence[Chat], epochs: int, width: tuple[int, int]
) -> None:
    pretrained = [weight for name, weight in encoder.named_parameters() if "word" not in name]
    groups = [
        {"params": pretrained},
        {"params": [*encoder.word.parameters(), *reader.parameters()]},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=_WEIGHT_DECAY, fused=True)
    narrowing, steps = (
        Narrowing(encoder, optimizer, *width),
        epochs * -(-len(chats) // _BATCH_CHATS),
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer,
        [_PRETRAINED_RATE, _NEW_RATE],
        total_steps=steps,
        pct_start=0.04,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for epoch in range(epochs):
        losses = []
        for batch in _batches(chats, epoch):
            optimizer.zero_grad()
            (error := loss(encoder, reader, batch)).backward()
            torch.nn.utils.clip_grad_norm_([*encoder.parameters(), *reader.parameters()], 2.0)
            optimizer.step()
            schedule.step()
            narrowing.step(schedule.last_epoch / steps)
            losses.append(error.item())
        print(f"epoch {epoch + 1}: loss {np.mean(losses):.3f}", file=sys.stderr)


def _batches(chats: Sequence[Chat], seed: int) -> Iterator[Batch]:
    chance, noise, facts = random.Random(seed), np.random.default_rng(seed), whole_facts(chats)
    shuffled, documents = chance.sample(chats, len(chats)), own_documents(chats)
    abroad = [each for each in foreign_facts(chats) if each]
    for at, chat in enumerate(shuffled):
        if chance.random() < _ANOTHER_DOCUMENT:
            shuffled[at] = [with_another_document(turn, documents, chance) for turn in chat]
    for start in range(0, len(chats), _BATCH_CHATS):
        batch = [varied(each, chats, facts, chance) for each in shuffled[start:][:_BATCH_CHATS]]
        batch += [plainly_stated(facts, chance) for _ in range(_PLAIN_CHATS)]
        batch += [plainly_stated_abroad(each, chance) for each in abroad if chance.random() < 0.3]
        yield to_batch([to_example(each, chance.random() < _CUT_FINELY) for each in batch], noise)


if __name__ == "__main__":
    main()
