"""Archives for the job's tests to read, and ways to compare what it wrote."""

import json
import random
from pathlib import Path

from memcomp.store.results import RunResults
from memcomp.store.schemas import TABLES

REPOSITORY = Path(__file__).resolve().parents[1]
SAMPLE = REPOSITORY / "jobs" / "sample_archive.jsonl"

_CITIES = ["Lisbon", "Oslo", "Nairobi", "Quito", "Hanoi", "Perth", "Tartu", "Recife"]
_THINGS = ["a red kayak", "an old piano", "two goats", "a telescope", "a pottery wheel"]


def conversation(conversation_id, *texts, user_id="u1", day=1):
    time = f"2024-03-{day:02}T09:00:00"
    messages = [{"role": "user", "content": text, "timestamp": time} for text in texts]
    return {"conversation_id": conversation_id, "user_id": user_id, "messages": messages}


def sentences(count, seed=0):
    rng = random.Random(seed)
    return [
        f"I bought {rng.choice(_THINGS)} in {rng.choice(_CITIES)} for {rng.randrange(9999)} euros."
        for _ in range(count)
    ]


def write_archive(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def archive_of_many_parts(folder, conversations=200):
    """A system prompt gives each conversation bulk that costs the compiler little."""
    records = [
        conversation(f"c{n}", *sentences(8, n), user_id=f"u{n % 7}") for n in range(conversations)
    ]
    for record in records:
        record["messages"].insert(0, {"role": "system", "content": "Be brief and kind. " * 300})
    return write_archive(folder / "many.jsonl", [*records, "{cut off", records[0]])


def table(out, name):
    return RunResults(out).scan(name).collect()


def tables(out):
    """Every row of every table, in a form that compares across runs."""
    return {name: sorted(map(repr, table(out, name).rows())) for name in TABLES}


def texts(out):
    return dict(table(out, "memories").select("conversation_id", "text").rows())


def file_versions(folder, pattern):
    """Changes whenever a file is written again, even with the same content."""
    return {file: (file.stat().st_ino, file.stat().st_mtime_ns) for file in folder.glob(pattern)}
