import json
import random
import re

import duckdb
import polars as pl
import pytest
from deltalake import DeltaTable

from memcomp import InputError, MemoryStore, UsageError
from memcomp.archives.options import ReadOptions
from memcomp.linking.settings import Retention
from memcomp.llm.batch_files import WaitingForBatch
from memcomp.llm.options import ModelOptions
from memcomp.options import CompileOptions
from memcomp.store.memories.log import Conflict
from memcomp.tracking.runs import open_client
from memcomp.workflows.model_job import ModelJob
from tests.fake_models import DEEDS, answer_batch, diary, note, notes, stub_server
from tests.sample_runs import sentences
from tests.sample_stores import Nights, WordEmbedder, chat, reply

LISBON = chat("c1", "I live in Lisbon.", "I'm allergic to peanuts.")
OSLO = chat("c2", "I live in Oslo now.", day=40)
BO = chat("b1", "I bought a red kayak.", user="bo")


def test_a_newer_value_supersedes_whichever_night_brings_it(nights):
    nights(OSLO)
    nights(LISBON)
    text = nights.text()
    assert "Lisbon (until 10 Feb" in text
    assert "Oslo" in text.partition("\nNotes")[0]
    assert "peanuts" in text


def test_the_same_night_twice_changes_nothing(nights):
    first = nights(LISBON, BO)
    files = sorted(nights.path.rglob("*.*"))
    second = nights(LISBON, BO)
    assert (first["committed"], second["committed"]) == (True, False)
    assert second["metrics"]["conversations_unchanged"] == 2
    assert sorted(nights.path.rglob("*.*")) == files


def test_a_night_compiles_and_embeds_only_what_it_touches(nights):
    MemoryStore.create(nights.path, buckets=1)
    nights(LISBON, BO, embedder=WordEmbedder())
    before, embedder = nights.text("bo"), WordEmbedder()
    summary = nights(chat("c3", "I adopted a greyhound.", day=1), BO, embedder=embedder)
    assert summary["metrics"]["users_compiled"] == 1
    assert embedder.asked == ["adopted greyhound"]
    assert nights.text("bo") == before


def test_of_two_records_of_one_moment_the_later_input_wins(nights):
    nights(chat("c", "I bought a cello.", day=5))
    assert nights(chat("c", "I bought a harp.", day=5))["metrics"]["conversations_updated"] == 1
    assert nights(chat("c", "I bought a cello.", day=5))["metrics"]["conversations_outdated"] == 1
    assert "harp" in nights.text()
    assert "cello" not in nights.text()


def test_a_conversation_that_is_taken_up_again_is_newer_than_those_between(nights):
    continued = chat("c1", "I have a cat.")
    continued["messages"] += chat("", "I live in Quito now.", day=90)["messages"]
    nights(continued, OSLO)
    assert "lived in Oslo" in nights.text()


def random_nights(seed, count):
    rng = random.Random(seed)
    said = [
        *(f"I live in {city}." for city in ("Lisbon", "Oslo", "Quito")),
        *(f"I {deed}." for deed in DEEDS),
        *("I'm allergic to peanuts.", "My sister Ana is a nurse.", "I work at Acme."),
        "Please forget what I said about the greyhound.",
    ]
    known, result = [], []
    for night in range(count):
        records = []
        for _ in range(rng.randint(1, 3)):
            fate = rng.choice(["new", "new", "late", "undated", "again", "continued", "edited"])
            texts, day = rng.sample(said, rng.randint(1, 3)), night * 15
            if fate in ("new", "late", "undated") or not known:
                day = {"late": rng.randint(0, day), "undated": None}.get(fate, day)
                user, name = rng.choice(["ada", "bo"]), rng.choice([None, "Ada"])
                record = chat(f"c{rng.random()}", *texts, user=user, day=day, name=name)
            else:
                record = dict(rng.choice(known))
                old, plain = record["messages"], rng.choice(said[:-1])
                if any("forget" in message["content"] for message in old):
                    fate = "again"  # an erasure is for good, even if its request is edited away
                if fate == "continued" and old[0]["timestamp"]:
                    record["messages"] = old + chat("", plain, day=day)["messages"]
                elif fate == "edited":
                    record["messages"] = [*old[:-1], old[-1] | {"content": plain}]
            known.append(record)
            records.append(record)
        result.append(records)
    return result


@pytest.mark.parametrize("seed", range(3))
def test_thirty_nights_one_by_one_equal_one_run_over_them_all(nights, tokenizer, seed):
    options = {"compile": CompileOptions(120)}
    archives = [nights.archive(*records) for records in random_nights(seed, 30)]
    for archive in archives:
        nights(archives=[archive], **options)
    at_once = Nights(nights.folder, tokenizer, nights.folder / "at-once")
    at_once(archives=archives, **options)

    def memories(path):
        table = pl.read_delta(str(path), columns=["kind", "text", "ir"])
        unnamed = pl.col("ir").str.replace_all(r'"note_id":"\w+"', "")  # ids go by arrival
        return sorted(table.filter(kind="memory").with_columns(unnamed).rows())

    assert len(memories(nights.path)) == 2
    assert memories(nights.path) == memories(at_once.path)


def test_a_conversation_without_a_user_is_rejected_or_takes_the_given_one(nights):
    nameless, listed = chat("n", "I bought a tuba.", user=None), nights.folder / "rejects.jsonl"
    assert nights(LISBON, nameless, rejects=str(listed))["reasons"] == {"rejected:no_user": 1}
    assert json.loads(listed.read_text())["line"] == 2
    assert "tuba" not in nights.everything()
    with pytest.raises(InputError, match="--user"):
        nights(nameless)
    nights(nameless, BO, read=ReadOptions(user="cy"))
    assert sorted(nights.store.users()) == ["ada", "bo", "cy"]
    assert "tuba" in nights.text("cy")


def test_too_many_rejects_commit_nothing(nights):
    with pytest.raises(InputError, match="max-reject-rate"):
        nights(LISBON, *(chat(f"n{n}", "I sing.", user=None) for n in range(50)))
    assert nights.store.stats()["version"] == 0
    assert "lisbon" not in nights.everything()


def test_other_settings_compile_idle_users_again(nights):
    nights(chat("c", *sentences(30)), BO)
    summary = nights(BO, compile=CompileOptions(40))
    assert summary["metrics"]["users_compiled"] == 2
    assert 0 < nights.store.show("ada").tokens <= 40
    assert not nights(BO, compile=CompileOptions(40), retention=Retention(180))["committed"]


def test_polars_and_duckdb_read_the_store_and_its_log_holds_no_text(nights):
    nights(LISBON, BO, embedder=WordEmbedder())
    nights(OSLO, embedder=WordEmbedder())
    frame = pl.read_delta(str(nights.path)).filter(kind="memory").sort("user_id")
    expected = [(user, nights.text(user)) for user in ("ada", "bo")]
    assert frame.select("user_id", "text").rows() == expected
    assert frame["vector"].list.len().to_list() == [256, 256]
    query = "SELECT user_id, text FROM read_parquet(?) WHERE kind = 'memory' ORDER BY 1"
    assert duckdb.execute(query, [DeltaTable(nights.path).file_uris()]).fetchall() == expected
    log = "".join(file.read_text() for file in nights.path.glob("_delta_log/*.json"))
    assert "Lisbon" not in log
    assert '"bo\\"' not in log


def test_the_run_is_tracked_without_ids(nights):
    run = open_client().get_run(nights(chat("c", "I sing.", user="zelda"))["tracking"]["run_id"])
    assert (run.info.status, run.data.tags["job"]) == ("FINISHED", "consolidate")
    assert run.data.metrics["users_compiled"] == 1
    assert "zelda" not in repr(run.data)


def once_linked(action):
    """A progress callback that acts once, between a run's last task and its commit."""
    waiting = [action]
    return lambda phase, done, total: (
        phase == "link" and done == total and waiting and waiting.pop()()
    )


@pytest.mark.parametrize("other", [OSLO, BO])
def test_of_two_runs_at_once_the_loser_links_into_the_winners_result(nights, other):
    nights(LISBON, progress=once_linked(lambda: nights(other)))
    stats = nights.store.stats()
    assert (stats["version"], stats["conversations"]) == (2, 2)
    assert len(list(nights.path.glob("bucket=*/*"))) == 2


def test_a_run_that_keeps_losing_fails_clearly(nights):
    def interfere(phase, done, total):
        if phase == "link" and done == total:
            nights.store.forget(f"someone-{random.random()}", purge=False)

    with pytest.raises(Conflict, match="changed nothing"):
        nights(LISBON, progress=interfere)
    assert "lisbon" not in nights.everything()


def test_a_forget_during_a_run_holds_and_is_purged_when_the_run_ends(nights):
    nights(LISBON, BO)
    results = []
    forget = once_linked(lambda: results.append(nights.store.forget("ada")))
    nights(OSLO, chat("b2", "I sold the kayak.", user="bo", day=3), progress=forget)
    assert not results[0].is_purged
    assert "sold" in nights.text("bo")
    assert not any(word in nights.everything() for word in ("lisbon", "oslo"))


def test_a_memory_that_is_put_into_a_later_chat_is_no_new_evidence(nights):
    nights(LISBON, chat("c3", "I bought a cello in Porto.", reply("Lovely."), day=2))
    memory, framed = nights.text(), nights.store.resume("ada", "cello")
    nights(OSLO)
    nights(
        chat("c4", *framed, "I adopted a greyhound.", day=50),
        chat("c5", f"What you know of me: {memory}\n\nI joined a rowing club.", day=51),
    )
    changes = nights.store.diff("ada")
    assert [(change.action, change.note.split(": ")[1]) for change in changes] == [
        ("added", "adopted greyhound"),
        ("added", "joined rowing club"),
    ]


def test_a_request_to_forget_reaches_earlier_conversations_even_late_ones(nights):
    nights(chat("c1", "My sister's divorce is final.", "I bought a cello."))
    request = chat("c2", "Please forget what I said about my sister's divorce.", day=9)
    assert nights(request)["metrics"]["units_forgotten"] >= 1
    nights(chat("c0", "My sister's divorce was in court.", day=3))
    nights.store.vacuum(0)
    assert "divorc" not in nights.everything()
    assert "cello" in nights.text()
    nights(chat("c3", "My sister's divorce party is in Porto.", day=20))
    assert "divorce" in nights.text()


def test_a_model_adds_its_notes_once(nights):
    with stub_server() as server:
        model = ModelJob("fake", ModelOptions(base_url=server.url, cache=False))
        assert nights(diary(), model=model)["metrics"]["model_calls"] > 0
        calls = len(server.bodies)
        assert not nights(diary(), model=model)["committed"]
        assert len(server.bodies) == calls
    assert '"origin":"model"' in nights.everything()


def test_a_profile_is_refreshed_across_conversations_and_ends_with_its_notes(nights):
    hobbies = "chess jazz sushi kayaks tulips origami cycling cinema poetry pottery tennis curry"
    records = [
        chat(f"h{n}", f"Honestly I really love {h}.", day=n) for n, h in enumerate(hobbies.split())
    ]
    folder = nights.folder / "batch"
    model = ModelJob("fake", ModelOptions(batch_dir=str(folder)))
    for round_number in range(1, 6):
        try:
            summary = nights(*records, model=model, refresh_profiles=True)
            break
        except WaitingForBatch:
            assert nights.store.stats()["version"] == 0
            answer_batch(folder, round_number, profiler)
    assert summary["metrics"]["profiles_refreshed"] == 1
    assert "loves chess, jazz" in nights.everything()
    nights.store.forget(conversation_id="h0")
    assert "chess" not in nights.everything()


def profiler(instructions, data):
    if hobby := re.search(r"really love (\w+)", data):
        return notes(note([1], f"loves [+{hobby[1]}]", kind="likes"))
    if "Which have ended" in data:
        return json.dumps({"ended": []})
    line = {"notes": [1, 2], "level": "profile", "text": "loves chess, jazz", "score": 6}
    return json.dumps({"summaries": [line]})


def test_a_folder_of_other_files_is_refused(nights):
    nights.path.mkdir()
    (nights.path / "thesis.txt").write_text("mine")
    with pytest.raises(UsageError, match=r"thesis\.txt"):
        nights(LISBON)
