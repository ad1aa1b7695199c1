"""The size of a vector file, and how well a chat from it agrees with one from the text.

    python jobs/benchmarks/model_vectors.py MEMORY.txt --model M

Agreement is the share of greedy replies that are the same, and the mean share of words that
they have in common, in order. A chat with no memory at all gives the floor.
"""

import argparse
import difflib
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from memcomp.llm.vector_resume import Resumed, VectorChat, export_vectors

POOLS = (1, 2, 4)
REPLY_TOKENS = 32
QUESTIONS = (
    "Who are the people in your notes?",
    "What happened most recently?",
    "Which places were visited?",
    "What hobbies are mentioned?",
    "What do your notes say about health?",
    "What do your notes say about family?",
    "What was bought or sold?",
    "What plans were made?",
)


def agreement(replies: list[Resumed], reference: list[Resumed]) -> str:
    pairs = [(a.text.split(), b.text.split()) for a, b in zip(replies, reference, strict=True)]
    shared = statistics.mean(difflib.SequenceMatcher(None, a, b).ratio() for a, b in pairs)
    return f"{sum(a == b for a, b in pairs)} of {len(pairs)} the same, {shared:.0%} of words shared"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memory", type=Path)
    parser.add_argument("--model", required=True)
    arguments = parser.parse_args()
    text = arguments.memory.read_text(encoding="utf-8")
    chats = [[{"role": "user", "content": question}] for question in QUESTIONS]
    with (
        VectorChat(arguments.model) as chat,
        ThreadPoolExecutor(len(chats)) as threads,
        tempfile.TemporaryDirectory() as scratch,
    ):
        from_text = partial(chat.reply_from_text, max_tokens=REPLY_TOKENS)
        reference = list(threads.map(partial(from_text, text), chats))
        print(f"text: {len(text.encode()):,} bytes")
        for pool in POOLS:
            path = Path(scratch, f"pool-{pool}")
            size = export_vectors(text, arguments.model, path, pool=pool)
            replies = list(threads.map(partial(chat.reply, path, max_tokens=REPLY_TOKENS), chats))
            assert all(reply.source == "vectors" for reply in replies)
            print(f"pool {pool}: {size:,} bytes, {agreement(replies, reference)}")
        print(
            f"no memory: {agreement(list(threads.map(partial(from_text, ''), chats)), reference)}"
        )


if __name__ == "__main__":
    main()
