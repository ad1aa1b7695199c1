import subprocess
import sys
from datetime import datetime

import numpy as np
import pytest
from msgspec.structs import replace

from memcomp import MemcompError, MemoryStore, UsageError
from memcomp.store.memories import buckets
from memcomp.store.memories.leases import lease
from memcomp.store.memories.log import Log
from memcomp.store.memories.purging import StoreBusy
from tests.sample_stores import Nights, WordEmbedder, chat

LISBON = chat("c1", "I live in Lisbon.", "I love jazz.")
OSLO = chat("c2", "I live in Oslo now.", "I love jazz.", "I bought a cello.", day=40)


def test_history_time_travel_and_diff(nights):
    nights(LISBON)
    nights(OSLO)
    nights(chat("b", "I sing in a choir.", user="bo"))
    store = nights.store
    assert [commit.operation for commit in store.history()] == [*["consolidate"] * 3, "init"]
    second, first = store.history("ada")
    assert (second.version, first.version) == (2, 1)
    assert "Oslo" not in store.show("ada", version=1).text
    assert store.show("ada", as_of=first.time).version == 1
    assert store.diff("ada") == []
    changed = {
        (change.action, change.note.split(": ")[1]) for change in store.diff("ada", version=2)
    }
    assert {action for action, _ in changed} == {"added", "superseded", "repeated"}
    assert {("added", "bought cello"), ("repeated", "loves jazz")} < changed
    with pytest.raises(UsageError, match="newest is 3"):
        store.show("ada", version=4)
    with pytest.raises(UsageError, match="not yet exist"):
        store.show("ada", as_of=datetime(2001, 1, 1))


def test_rollback_clear_and_vacuum(nights):
    nights(LISBON)
    first, store = nights.text(), nights.store
    nights(OSLO, chat("b", "I sing in a choir.", user="bo"))
    assert store.rollback(1) == 3
    assert (nights.text(), list(store.users())) == (first, ["ada"])
    assert nights(OSLO)["metrics"]["conversations_added"] == 1
    assert store.clear() == 5
    assert store.stats()["users"] == 0
    assert store.vacuum().files == 0
    store.rollback(4)
    with lease(Log(nights.path).folder), pytest.raises(StoreBusy):
        store.vacuum(0)
    assert store.vacuum(0).oldest_version == 6
    assert len(list(nights.path.glob("bucket=*/*"))) == 1
    assert "Oslo" in nights.text()


def test_a_newer_format_is_refused(nights):
    nights(LISBON)
    first = nights.path / "_delta_log" / f"{0:020}.json"
    first.write_text(first.read_text().replace('format_version":"1', 'format_version":"2'))
    for use in (lambda: nights.store, lambda: nights(OSLO)):
        with pytest.raises(UsageError, match=r"format version 2.*upgrade"):
            use()


def damage(nights, **columns):
    log = Log(nights.path)
    base = log.latest()
    ((bucket, file),) = base.user_files.items()
    table = buckets.read_bucket(log.folder, file)
    rows = [
        replace(row, **columns) if row.kind == "memory" else row
        for row in buckets.rows_of(table, "ada")
    ]
    table = buckets.with_users(table, {"ada": rows})
    log.commit(
        base, {bucket: buckets.write_bucket(log.folder, bucket, table, file.settings)}, "x", {}
    )


@pytest.mark.parametrize(
    "columns",
    [
        {"vector": None, "note_vectors": None, "lexicon": None},
        {"vector": [1.0, 2.0], "note_vectors": b"junk", "lexicon": b"junk"},
        {"embedder": "another"},
        {"text": None},
        {"text": "garbled"},
        {"ir": "{"},
    ],
    ids=str,
)
def test_what_is_derived_is_rebuilt_when_it_is_lost(nights, columns):
    nights(LISBON, OSLO, embedder=WordEmbedder())
    store = MemoryStore(nights.path, embedder=WordEmbedder())

    def readings():
        return store.show("ada").text, store.vector("ada"), store.recall("cello", "ada").text

    before = readings()
    assert np.linalg.norm(before[1]) == pytest.approx(1)
    damage(nights, **columns)
    assert readings() == before
    assert [(fault.user_id, fault.is_repairable) for fault in store.validate()] == [("ada", True)]
    assert store.repair() == 1
    assert store.validate() == []


def test_another_embedder_gets_a_vector_of_its_own(nights):
    nights(LISBON, embedder=WordEmbedder())
    same, other = WordEmbedder(), WordEmbedder("other")
    vectors = [MemoryStore(nights.path, embedder=each).vector("ada") for each in (same, other)]
    assert vectors[0] != vectors[1]
    assert (same.asked, other.asked) == ([], ["lives in Lisbon", "loves jazz"])


def test_a_damaged_file_is_named_and_a_rollback_mends_it(nights):
    nights(LISBON)
    nights(OSLO)
    file = nights.path / Log(nights.path).latest().file_of("ada").path
    file.write_bytes(file.read_bytes()[:100])
    with pytest.raises(MemcompError, match="store validate"):
        nights.text()
    assert [fault.is_repairable for fault in nights.store.validate()] == [False]
    nights.store.rollback(1)
    assert "Lisbon" in nights.text()


def test_odd_ids_and_paths_are_only_text(tmp_path, tokenizer):
    with pytest.raises(UsageError, match="plainer name"):
        MemoryStore.create(tmp_path / "a%20b")
    nights = Nights(tmp_path, tokenizer, tmp_path / "a store #1 5%?é")
    users = ["../../x", "' OR 1=1 --", "用户", "u" * 900, "Ada", "ada"]
    MemoryStore.create(nights.path, buckets=3)
    nights(*(chat("c", f"I own {n + 11} goats.", user=user) for n, user in enumerate(users)))
    for n, user in enumerate(users):
        assert f"{n + 11} goats" in nights.text(user)


def test_the_store_needs_neither_ray_nor_mlflow(nights):
    nights(LISBON)
    script = (
        "import sys, memcomp; memcomp.MemoryStore(sys.argv[1]).recall('jazz', 'ada');"
        "assert not {'ray', 'mlflow', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, nights.path], check=True)
