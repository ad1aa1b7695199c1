"""Nights of conversations for the store's tests, and an embedder that needs no model."""

import zlib
from datetime import date, timedelta

import numpy as np
import pyarrow.parquet as pq
import pytest

from memcomp import MemoryStore
from memcomp.dataflow.stages import InProcessRunner
from memcomp.options import FrontEndOptions
from memcomp.policy_file import policy_from
from memcomp.workflows.consolidate import ConsolidateJob, consolidate
from memcomp.workflows.consolidate_parts import LinkPart
from tests.sample_runs import write_archive

LATER = 30_000  # a `day` that is after any edit


class WordEmbedder:
    """Counts hashed words, and remembers what it was asked."""

    def __init__(self, name="words"):
        self.name, self.asked = name, []

    def embed(self, texts):
        self.asked += texts
        vectors = np.zeros((len(texts), 256), np.float32)
        for row, text in zip(vectors, texts, strict=True):
            for word in text.lower().split():
                row[zlib.crc32(f"{self.name}{word}".encode()) % 256] += 1
        return vectors


def chat(conversation_id, *texts, user="ada", day=0, name=None):
    """`day` counts from 1 January 2024; None leaves the messages undated."""
    when = None if day is None else f"{date(2024, 1, 1) + timedelta(day)}T09:00:00"
    messages = [
        {"role": "user", "content": text, "timestamp": when, "name": name}
        if isinstance(text, str)
        else {"timestamp": when, **text}
        for text in texts
    ]
    return {"conversation_id": conversation_id, "user_id": user, "messages": messages}


def reply(text):
    return {"role": "assistant", "content": text}


def under(policy=None, day=None, **keys):
    """A night's arguments: a policy, or the keys of its file, and its as-of date as in `chat`."""
    as_of = None if day is None else date(2024, 1, 1) + timedelta(day)
    return {"front_end": FrontEndOptions(policy=policy_from(keys) if keys else policy, as_of=as_of)}


def meanwhile(act):
    """A runner that does `act` once, after the night has linked and before it commits."""
    pending = [act]

    class Interrupted(InProcessRunner):
        def run(self, items, stages):
            yield from list(super().run(items, stages))
            if pending and isinstance(stages[-1].step, LinkPart):
                pending.pop()()

    return Interrupted()


class Nights:
    """Calling it runs one night in this process."""

    def __init__(self, folder, tokenizer, path=None):
        self.folder, self.path = folder, path or folder / "store"
        self._tokenizer, self._count = tokenizer, 0

    def archive(self, *records):
        self._count += 1
        return str(write_archive(self.folder / f"night-{self._count:03}.jsonl", records))

    def __call__(self, *records, archives=None, runner=None, progress=lambda *_: None, **fields):
        defaults = {"tokenizer": self._tokenizer.name, "embedder": "none"}
        archives = [self.archive(*records)] if archives is None else archives
        job = ConsolidateJob(archives, str(self.path), **defaults | fields)
        return consolidate(job, runner or InProcessRunner(), progress)

    def idle(self, **fields):
        """A night without archives."""
        return self(archives=[], **fields)

    @property
    def store(self):
        return MemoryStore(self.path)

    def text(self, user="ada"):
        return self.store.show(user).text

    def profile(self, user="ada"):
        return [entry.text for entry in self.store.show(user).profile]

    def ids(self, user="ada"):
        """Of the notes in the text, by their words."""
        return {note.text: note.id for note in self.store.show(user).notes}

    def id_of(self, words, user="ada"):
        return next(name for text, name in self.ids(user).items() if words in text)

    def everything(self):
        """Every name and byte under the store, and what its Parquet files decompress to."""
        files = [file for file in self.path.rglob("*") if file.is_file()]
        raw = [f"{file.relative_to(self.path)} {file.read_bytes()!r}" for file in files]
        tables = (pq.ParquetFile(file).read() for file in files if file.suffix == ".parquet")
        return "\n".join([*raw, *(repr(table.to_pylist()) for table in tables)]).lower()


@pytest.fixture
def nights(tmp_path, tokenizer, monkeypatch):
    monkeypatch.delenv("MEMCOMP_STORE_KEY", raising=False)
    return Nights(tmp_path, tokenizer)
