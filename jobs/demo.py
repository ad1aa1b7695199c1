"""Runs the Ray job on the sample archive, and shows one conversation beside its memory."""

import subprocess
import sys
import textwrap
from pathlib import Path

import polars as pl

from memcomp.archives.local import read_archives
from memcomp.archives.options import ReadOptions
from memcomp.archives.records import Whole
from memcomp.conversation import Conversation
from memcomp.store.results import RunResults

ARCHIVE = Path(__file__).with_name("sample_archive.jsonl")
SHOWN = "maya-move"
BUDGET_TOKENS = 160


def main(out: str = "runs/demo") -> int:
    command = ["compress", str(ARCHIVE), "--out", out, "--budget", str(BUDGET_TOKENS)]
    print("$ memcomp", *command, "--overwrite", flush=True)
    if code := subprocess.call([sys.executable, "-m", "memcomp", *command, "--overwrite"]):
        return code
    memories = RunResults(out).scan("memories")
    memory = memories.filter(pl.col("conversation_id") == SHOWN).collect().row(0, named=True)
    print(f"\nBefore: {memory['source_tokens']} tokens\n")
    for record in read_archives([str(ARCHIVE)], ReadOptions()):
        if isinstance(record, Whole) and record.conversation.conversation_id == SHOWN:
            _print_transcript(record.conversation)
    print(f"\nAfter: {memory['tokens']} tokens\n")
    for line in memory["text"].splitlines():
        _print_wrapped(line)
    return 0


def _print_transcript(conversation: Conversation) -> None:
    for message in conversation.messages:
        calls = " ".join(f"{call.name}({call.arguments})" for call in message.tool_calls)
        speaker = message.name or message.role
        _print_wrapped(f"{message.timestamp:%Y-%m-%d} {speaker}: {message.content or calls}")


def _print_wrapped(line: str) -> None:
    print(textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="      "))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
