"""The store's benchmarks; docs/consolidate.md and docs/recall.md have the commands and figures."""

import gzip
import json
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import typer

from memcomp import MemoryStore
from memcomp.dataflow.ray_runner import RayRunner
from memcomp.dataflow.stages import InProcessRunner
from memcomp.llm.embeddings import DEFAULT_EMBEDDER
from memcomp.workflows.consolidate import ConsolidateJob, consolidate

Record = dict[str, Any]
Night = Callable[[Iterable[Record]], tuple[float, dict[str, int]]]

_CITIES = ("Lisbon", "Oslo", "Nairobi", "Quito", "Hanoi", "Perth", "Tartu", "Recife", "Busan")
_THINGS = ("kayak", "piano", "telescope", "bicycle", "camera", "tent", "guitar", "drone", "loom")
_KIN = ("sister Ana", "brother Tomas", "friend Mei", "cousin Ravi", "neighbour Olga")

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def recall(
    store: str, questions: Path, out: Path, budget: int = 512, embedder: str | None = None
) -> None:
    """Write a row of recalled text for each question, whose conversation_id is the user."""
    opened = MemoryStore(store, embedder=embedder)
    rows = [json.loads(line) for line in questions.read_text().splitlines()]
    for row in rows:
        found = opened.recall(row["question"], row["conversation_id"], budget_tokens=budget)
        row["text"] = found.text
    _write(out, rows)


@app.command()
def scale(users: int = 20_000, embedder: str = DEFAULT_EMBEDDER) -> None:
    """A first run over generated users, a night that touches 1% of them, and reading times."""
    rng = random.Random(0)
    touched = rng.sample(range(users), max(1, users // 100))
    with _nights(embedder) as (night, location, _):
        first_s, _ = night(_chat(rng, user, 0) for user in range(users))
        night_s, counts = night(_chat(rng, user, 1) for user in touched)
        print(f"first run {first_s:.1f} s; 1% night {night_s:.1f} s ({night_s / first_s:.1%})")
        print(f"compiled {counts['users_compiled']} users, in {counts['buckets_written']} buckets")
        _time_reads(location, [f"user-{user}" for user in rng.choices(range(users), k=200)])


@app.command()
def largest(units: int = 20_000, embedder: str = DEFAULT_EMBEDDER) -> None:
    """Two users at the retention bound: the cost of a night for one, and reading times."""
    rng, days = random.Random(0), units // 2
    with _nights(embedder, on_ray=False) as (night, location, _):
        night(_chat(rng, user, day) for user in range(2) for day in range(days))
        night_s, counts = night([_chat(rng, 0, days)])
        print(f"a night for one user {night_s:.1f} s of CPU; evicted {counts['units_evicted']}")
        _time_reads(location, ["user-0", "user-1"] * 10)


@app.command()
def edits(units: list[int], users: int = 1000, embedder: str = DEFAULT_EMBEDDER) -> None:
    """Single edits on an open store, for a user of each size, and a file for many new users."""
    rng = random.Random(0)
    with _nights(embedder, on_ray=False) as (night, location, _):
        night(_chat(rng, size, day) for size in units for day in range(max(1, size // 2)))
        store = MemoryStore(location)
        store.remember("Has a cat", "warm-up")
        for size in units:
            _time_edits(store, f"user-{size}")
        records = [{"user": f"new-{n}", "text": f"Holds voucher {n}"} for n in range(users)]
        for run in ("first", "second"):
            used_s = time.process_time()
            store.edit(records)
            print(f"{users} users, {run} time: {time.process_time() - used_s:.1f} s of CPU")


@app.command()
def locco(data: Path, embedder: str = DEFAULT_EMBEDDER) -> None:
    """LOCCO-L, a night for each calendar month."""
    months: dict[str, list[Record]] = {}
    for chats in _read_locco(data):
        for month, chat in chats:
            months.setdefault(month, []).append(chat)
    seconds, most_tokens = [], 0
    with _nights(embedder) as (night, location, start_s):
        for month, records in sorted(months.items()):
            night_s, counts = night(records)
            store = MemoryStore(location)
            most_tokens = max(most_tokens, *(store.show(user).tokens for user in store.users()))
            seconds.append(night_s)
            print(f"{month} {night_s:6.2f} s {counts['users_compiled']:3} users", flush=True)
    first_s, last_s = seconds[0], seconds[-1]
    print(f"largest memory {most_tokens} tokens; slowest night {max(seconds):.2f} s")
    print(f"first night {first_s:.2f} s, last {last_s:.2f} s ({last_s / first_s:.2f} times)")
    print(f"starting Ray, its workers and MLflow took {start_s:.1f} s, which is not counted")


@app.command()
def locco_ends(data: Path, embedder: str = DEFAULT_EMBEDDER) -> None:
    """LOCCO-L with all users in step: everyone's first month against everyone's last."""
    first, between, last = list[Record](), list[Record](), list[Record]()
    for chats in _read_locco(data):
        ends = {chats[0][0]: first, chats[-1][0]: last}
        for month, chat in chats:
            ends.get(month, between).append(chat)
    with _nights(embedder, on_ray=False) as (night, _, _):
        first_s, _, last_s = (night(records)[0] for records in (first, between, last))
    print(f"first {len(first)} chats {first_s:.2f} s, last {len(last)} chats {last_s:.2f} s of CPU")


@contextmanager
def _nights(embedder: str, on_ray: bool = True) -> Iterator[tuple[Night, str, float]]:
    """Nights on one Ray, whose workers have already done a small job on another store.

    Without Ray they run in this process, and their cost is its CPU time.
    """
    with tempfile.TemporaryDirectory() as scratch, RayRunner(None) as ray_runner:

        def night(records: Iterable[Record], store: str = "store") -> tuple[float, dict[str, int]]:
            archive = Path(scratch, "night.jsonl")
            _write(archive, records)
            job = ConsolidateJob([str(archive)], f"{scratch}/{store}", embedder=embedder)
            used_s = time.process_time()
            summary = consolidate(job, ray_runner if on_ray else InProcessRunner())
            return summary["seconds"] if on_ray else time.process_time() - used_s, summary[
                "metrics"
            ]

        rng = random.Random(1)
        start_s, _ = night((_chat(rng, user, 0) for user in range(600 if on_ray else 5)), "warm-up")
        yield night, f"{scratch}/store", start_s


def _time_reads(location: str, users: list[str]) -> None:
    """Each call is about another user than the one before, so that none is already decoded."""
    store = MemoryStore(location)
    print(store.stats())
    store.recall("warm up", users[-1])
    reads: dict[str, Callable[[str], object]] = {
        "show": store.show,
        "recall": lambda user: store.recall("How much did the piano cost?", user),
    }
    for name, read in reads.items():
        times_ms = []
        for user in users:
            started = time.perf_counter()
            read(user)
            times_ms.append(1000 * (time.perf_counter() - started))
        print(f"{name}: median {statistics.median(times_ms):.1f} ms, most {max(times_ms):.1f} ms")


def _time_edits(store: MemoryStore, user: str) -> None:
    times_s: dict[str, list[tuple[float, float]]] = {}

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        used_s, started = time.process_time(), time.perf_counter()
        yield
        spent = time.process_time() - used_s, time.perf_counter() - started
        times_s.setdefault(name, []).append(spent)

    for number in range(3):
        with timed("remember"):
            note = store.remember(f"Holds voucher {number}", user)
        with timed("replace"):
            note = store.remember(f"Holds ticket {number}", user, replaces=note.id)
        with timed("forget"):
            store.forget(user, note_id=note.id)
    for name, each in times_s.items():
        cpu_s, wall_s = map(statistics.median, zip(*each, strict=True))
        print(f"{user} {name}: median {cpu_s:.2f} s of CPU, {wall_s:.2f} s in all", flush=True)


def _chat(rng: random.Random, user: int, day: int) -> Record:
    city, thing, kin = rng.choice(_CITIES), rng.choice(_THINGS), rng.choice(_KIN)
    said = [
        f"Hi! I live in {city}, and I love hiking." if day == 0 else "Hello again!",
        f"Yesterday I bought a {thing} for {rng.randrange(20, 9000)} euros.",
        f"My {kin} ran {rng.randrange(3, 400)} kilometres in {rng.choice(_CITIES)}.",
    ]
    turns = [turn for text in said for turn in (("user", text), ("assistant", "That is great!"))]
    return _record(user, day, datetime(2000, 1, 1, 9) + timedelta(day), turns)


def _read_locco(data: Path) -> list[list[tuple[str, Record]]]:
    """For each user, each chat with its month."""
    with (gzip.open if data.suffix == ".gz" else open)(data, "rt", encoding="utf-8") as file:
        return [
            [(day[:7], _locco_chat(user, n, day, text)) for n, (day, text) in enumerate(dialogues)]
            for user, dialogues in enumerate(json.load(file))
        ]


def _locco_chat(user: int, number: int, day: str, dialogue: str) -> Record:
    rounds = json.JSONDecoder(strict=False).raw_decode(dialogue.strip())[0].values()
    roles = {"User": "user", "Chatbot": "assistant"}
    turns = [(roles[who], text) for pair in rounds for who, text in pair.items() if who in roles]
    return _record(user, number, datetime.fromisoformat(day), turns)


def _record(user: int, number: int, when: datetime, turns: list[tuple[str, str]]) -> Record:
    stamp = when.isoformat()
    messages = [{"role": role, "content": text, "timestamp": stamp} for role, text in turns]
    return {"conversation_id": f"{user}-{number}", "user_id": f"user-{user}", "messages": messages}


def _write(path: Path, records: Iterable[Record]) -> None:
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))


if __name__ == "__main__":
    app()
