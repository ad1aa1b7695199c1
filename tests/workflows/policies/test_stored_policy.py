"""A store remembers its policy, and a stricter one erases what it excludes."""

import shutil
from pathlib import Path

import pytest

from memcomp.errors import UsageError
from memcomp.llm.embeddings import DEFAULT_EMBEDDER
from memcomp.llm.options import ModelOptions
from memcomp.options import CompileOptions
from memcomp.policy import Policy, Topic
from memcomp.tracking.runs import open_client
from memcomp.workflows.model_job import ModelJob
from tests.fake_models import stub_server
from tests.sample_stores import WordEmbedder, chat, reply, under

RELEASED = Path(__file__).parents[2] / "released" / "nights"
HEALTH = Policy((Topic("health"),))
ILL = chat(
    "ill",
    "I live in Leeds.",
    "I have diabetes. I play the cello.",
    reply("Diabetes takes some managing."),
)
BEN = chat("b1", "I keep bees.", "I was diagnosed with asthma.", user="ben")
LATER = chat("later", "I bought a kayak.", "I take sertraline for depression.", day=5)


def holds(nights, *words):
    everything = nights.everything()
    return [word for word in words if word in everything]


def test_a_night_without_the_flag_keeps_the_policy(nights, tracked):
    nights(ILL, **under(HEALTH))
    summary = nights(LATER)
    assert holds(nights, "diabet", "sertraline", "kayak", "cello") == ["kayak", "cello"]
    assert nights.store.policy == HEALTH
    parameters = open_client().get_run(summary["tracking"]["run_id"]).data.params
    assert parameters["policy"] == summary["policy"] == HEALTH.fingerprint
    assert not nights(ILL, LATER)["committed"]


def test_a_stricter_policy_erases_from_idle_users_and_counts_it(nights, tracked):
    nights(ILL, BEN, embedder=WordEmbedder())
    summary = nights.idle(**under(HEALTH), embedder=WordEmbedder())
    assert holds(nights, "diabet", "asthma") == []
    assert all(word in nights.text() for word in ("Leeds", "cello"))
    assert "bees" in nights.text("ben")
    metrics = open_client().get_run(summary["tracking"]["run_id"]).data.metrics
    assert (metrics["users_screened"], metrics["turns_excluded"]) == (2, 3)
    assert metrics["units_excluded"] >= 2
    assert not summary["purge_pending"]
    assert not nights(ILL, BEN, embedder=WordEmbedder())["committed"]


def test_a_conversation_that_goes_on_that_night_is_screened_too(nights):
    nights(ILL)
    nights(chat("ill", "I bought a kayak.", day=1), **under(HEALTH))
    longer = {**ILL, "messages": ILL["messages"] + chat("ill", "I keep goats.", day=2)["messages"]}
    nights(longer)
    assert holds(nights, "diabet", "kayak", "goats") == ["kayak", "goats"]
    assert nights.store.validate() == []


def test_notes_and_tails_go_whose_turns_are_no_longer_kept(nights):
    filler = [f"I planted {count} tulips." for count in range(2, 12)]
    noted = chat("noted", *filler[:2], "I have diabetes.", *filler)
    asked = chat("asked", *filler[:2], reply("How is your asthma?"), *filler[:5])
    nights(noted, asked, chat("new", "I keep bees.", day=90))
    assert holds(nights, "i have diabetes", "diabetes", "your asthma") == [
        "diabetes",
        "your asthma",
    ]
    nights.idle(**under(HEALTH))
    assert holds(nights, "diabet", "asthma", "tulips") == ["tulips"]


def test_stored_notes_are_sorted_into_new_fields_and_expire_with_them(nights):
    nights(chat("seat", "I prefer an aisle seat on flights.", "I am a nurse."))
    seat = {"description": "Which seat they like on a plane", "examples": ["I take a window seat"]}
    nights.idle(**under(day=5, fields={"seat_preference": {**seat, "ttl_days": 10}}))
    assert "seat_preference" in [entry.field for entry in nights.store.show("ada").profile]
    nights.idle(**under(day=11))
    assert holds(nights, "aisle", "nurse") == ["nurse"]


def test_no_version_serves_it_and_no_rollback_or_clear_loosens_it(nights):
    nights(ILL)
    assert nights.idle(**under(HEALTH), defer_purge=True)["purge_pending"]
    store = nights.store
    assert "diabet" not in store.show("ada", version=1).text.lower()
    store.rollback(1)
    assert "diabet" not in nights.text().lower()
    assert "cello" in nights.text()
    assert not nights(ILL)["committed"]
    store.clear()
    nights(ILL, LATER)
    store.forget(conversation_id="later", purge=False)
    store.vacuum()
    assert store.policy == HEALTH
    assert holds(nights, "diabet", "sertraline", "cello") == ["cello"]


def test_an_empty_policy_lifts_it_and_only_the_archives_restore(nights):
    nights(ILL)
    nights(LATER, **under(HEALTH))
    assert nights.idle(**under(Policy()))["policy"] is None
    assert holds(nights, "diabet", "sertraline") == []
    nights(ILL, LATER)
    assert "diabetes" in nights.text()
    assert "sertraline" in nights.text()
    assert not nights(ILL, LATER)["committed"]


def test_a_model_reads_again_only_what_a_looser_policy_lets_back(nights):
    records = (ILL, chat("pets", "I adopted a greyhound called Pixel.", day=2))
    with stub_server() as server:
        model = ModelJob("fake", ModelOptions(base_url=server.url, cache=False))
        nights(*records, model=model)
        server.bodies.clear()
        nights(*records, model=model, **under(HEALTH))
        assert server.bodies == []
        assert holds(nights, "diabet") == []
        nights(*records, model=model, **under(Policy()))
    asked = [body["messages"][1]["content"] for body in server.bodies]
    assert any("I have diabetes" in each for each in asked)
    assert not any("I adopted" in each for each in asked)


def test_the_replies_and_files_of_an_unfinished_night_go(nights, monkeypatch):
    monkeypatch.delenv("MEMCOMP_MODEL_CACHE")

    def interrupt(phase, done, _):
        if phase == "link" and done:
            raise KeyboardInterrupt

    with stub_server() as server, pytest.raises(KeyboardInterrupt):
        nights(ILL, model=ModelJob("fake", ModelOptions(base_url=server.url)), progress=interrupt)
    assert "diabet" in "".join(file.read_text() for file in nights.path.glob("_memcomp/replies/*"))
    nights.idle(**under(HEALTH))
    assert holds(nights, "diabet") == []


@pytest.mark.parametrize("slower", [None, Policy(), Policy((Topic("finances"),))])
def test_a_night_that_is_overtaken_obeys_the_other_nights_policy_too(nights, slower):
    overtaken = []

    def overtake(phase, done, _):
        if phase == "link" and done and not overtaken:
            overtaken.append(nights(BEN, **under(HEALTH)))

    nights(ILL, progress=overtake, **under(slower))
    assert holds(nights, "diabet", "asthma", "cello", "bees") == ["cello", "bees"]
    assert {*nights.store.policy.exclude} == {*HEALTH.exclude, *(slower or HEALTH).exclude}


def test_a_store_of_the_release_is_screened(nights):
    shutil.copytree(RELEASED / "store", nights.path)
    nights.idle(**under(HEALTH))
    assert holds(nights, "penicillin") == []
    assert "Leeds" in nights.text()
    assert "Leeds" in nights.text("una")
    assert nights.store.validate() == []
    nights(archives=[str(RELEASED / "night1.jsonl")])
    assert holds(nights, "penicillin", "lithium") == []


def test_a_night_without_archives_needs_something_to_do(nights):
    with pytest.raises(UsageError, match="no memory store"):
        nights.idle()
    nights(BEN)
    with pytest.raises(UsageError, match="nothing to do"):
        nights.idle()


def test_a_night_without_archives_keeps_the_stores_settings(nights):
    nights(BEN, compile=CompileOptions(budget_tokens=300))
    nights.idle(embedder=DEFAULT_EMBEDDER, **under(HEALTH))
    assert (nights.store.show("ben").budget_tokens, nights.store.vector("ben")) == (300, None)
