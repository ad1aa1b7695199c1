"""Notes and turns that outlive the policy's limits are erased from a store."""

import shutil
from datetime import date
from pathlib import Path

import pytest

from memcomp.llm.options import ModelOptions
from memcomp.options import today
from memcomp.policy import Policy
from memcomp.store.memories.users import StoredUser
from memcomp.workflows import consolidate_parts
from memcomp.workflows.model_job import ModelJob
from tests.fake_models import stub_server
from tests.sample_stores import chat, reply, under

RELEASED = Path(__file__).parents[2] / "released" / "nights"
MONTH, HOME = {"max_age_days": 30}, {"fields": {"home": {"ttl_days": 30}}}
LEEDS = chat("leeds", "I live in Leeds.", reply("Leeds has fine markets."), "I am a nurse.")
KAYAK = chat("kayak", "I bought a kayak.", day=20)


def holds(nights, *words):
    everything = nights.everything()
    return [word for word in words if word in everything]


def test_an_idle_user_expires_on_the_day_and_is_then_gone(nights):
    nights(LEEDS, KAYAK, **under(day=20, **MONTH))
    assert not nights.idle(**under(day=30))["committed"]
    assert nights.idle(**under(day=31))["metrics"]["units_expired"] >= 2
    assert holds(nights, "leeds", "nurse", "kayak") == ["kayak"]
    assert nights.idle(**under(day=51))["metrics"]["users_expired"] == 1
    assert list(nights.store.users()) == []
    assert holds(nights, "kayak", "'ada'") == []
    for day in (20, 60):  # the first night's own command, too
        replay = nights(LEEDS, KAYAK, **under(day=day, **MONTH))
        assert (replay["committed"], replay["metrics"]["conversations_expired"]) == (False, 2)


def test_a_field_expires_with_its_turns_and_echoes_and_stays_gone(nights):
    first = {**LEEDS, "conversation_id": "first"}
    echo = chat("echo", "Any ideas for Sunday?", reply("Try the art gallery in Leeds."), day=25)
    nights(first, **under(day=1, **HOME))
    nights(echo, **under(day=31))
    assert holds(nights, "leeds") == []
    assert "nurse" in nights.text()
    assert not nights(first, echo)["committed"]
    for each in (first, echo):
        more = chat("", "I keep goats.", day=26)["messages"]
        nights({**each, "messages": each["messages"] + more})
    assert holds(nights, "leeds", "goats") == ["goats"]
    assert nights.store.validate() == []


def test_a_fact_is_as_old_as_its_last_telling(nights):
    nights(LEEDS, chat("again", "I live in Leeds.", day=25), **under(day=25, **HOME))
    before = {entry.id: entry.field for entry in nights.store.show("ada").profile}
    assert nights.idle(**under(day=40))["metrics"]["units_expired"]
    assert {entry.id: entry.field for entry in nights.store.show("ada").profile} == before
    assert "home" in before.values()
    nights.idle(**under(day=56))
    assert "Leeds" not in nights.text()


def test_open_items_expire_by_their_own_limit(nights):
    plan = chat("plan", "I am going to fly to Lima next month.", "I am a nurse.")
    nights(plan, **under(day=1, fields={"open_items": {"ttl_days": 10}}))
    assert nights.store.show("ada").open_items
    nights.idle(**under(day=11))
    assert holds(nights, "lima", "nurse") == ["nurse"]


def test_a_value_that_an_expired_note_had_ended_stays_ended(nights):
    earlier = [chat(city, f"I live in {city} now.", day=None) for city in ("Ghent", "Porto")]
    nights(*earlier, chat("c", "I live in Oslo now."), **under(day=40, **MONTH))
    assert holds(nights, "oslo", "porto") == ["porto"]
    nights(*earlier, recompile=True, **under(day=41))
    assert nights.store.show("ada").profile == ()


def test_an_undated_note_counts_from_its_first_night_and_no_replay_renews_it(nights):
    undated = chat("undated", "I keep bees.", day=None)
    nights(undated, **under(day=100, **MONTH))
    assert not nights(undated, **under(day=130))["committed"]
    nights.idle(**under(day=131))
    assert not nights(undated, **under(day=132))["committed"]
    assert holds(nights, "bees") == []
    nights(chat("undated", "I keep goats.", day=None), **under(day=133))
    assert "goats" in nights.text()


def test_a_user_whose_only_note_expires_is_gone(nights):
    only = [chat("a", "I live in Leeds.", reply("Noted.")), chat("b", "Hello!", day=3)]
    nights(*only, **under(day=3, **HOME))
    nights.idle(**under(day=40))
    assert not nights(only[1])["committed"]
    assert list(nights.store.users()) == []


def test_only_the_users_who_are_due_are_decoded(nights, monkeypatch):
    others = [chat("c", "I keep bees.", user=f"user{n}", day=20) for n in range(4)]
    nights(LEEDS, *others, **under(day=20, **MONTH))
    decoded, read = [], []
    reading = consolidate_parts.read_bucket
    monkeypatch.setattr(
        consolidate_parts,
        "StoredUser",
        lambda *given: decoded.append(given[0]) or StoredUser(*given),
    )
    monkeypatch.setattr(
        consolidate_parts, "read_bucket", lambda *given: read.append(given) or reading(*given)
    )
    nights.idle(**under(day=31))
    assert (decoded, len(read)) == (["ada"], 1)


@pytest.mark.parametrize("day", [0, None])
def test_with_a_deferred_purge_no_version_serves_it_until_the_vacuum_takes_it(nights, day):
    nights(chat("first", "I live in Leeds.", day=day), KAYAK)
    nights.idle(**under(day=0, **MONTH))
    nights.idle(**under(day=31), defer_purge=True)
    store = nights.store
    assert "Leeds" not in store.show("ada", version=1).text
    store.rollback(1)
    assert "Leeds" not in nights.text()
    assert "kayak" in nights.text()
    assert holds(nights, "leeds") == ["leeds"]
    store.vacuum()
    assert holds(nights, "leeds") == []


def test_a_longer_life_and_the_archives_restore_it(nights):
    nights(LEEDS, **under(day=40, **HOME))
    nights.idle(**under(Policy()))
    assert "Leeds" not in nights.text()
    nights(LEEDS)
    assert "Leeds" in nights.text()


def test_a_model_is_not_shown_what_is_too_old(nights):
    with stub_server() as server:
        model = ModelJob("fake", ModelOptions(base_url=server.url, cache=False))
        nights(LEEDS, KAYAK, model=model, **under(day=40, **MONTH))
    assert "kayak" in str(server.bodies)
    assert "Leeds" not in str(server.bodies)
    assert holds(nights, "leeds", "kayak") == ["kayak"]


def test_a_store_of_the_release_expires(nights):
    shutil.copytree(RELEASED / "store", nights.path)
    nights.idle(**under(day=900, **HOME))
    assert "Leeds" not in nights.text()
    assert "penicillin" in nights.text()
    assert "Leeds" in nights.text("una")  # undated
    nights.idle(**under(day=931))
    assert holds(nights, "leeds") == []
    assert nights.store.validate() == []
    nights.idle(**under(day=931, **MONTH))
    assert list(nights.store.users()) == []


def test_answers_outlast_the_echoes_that_asked_for_them(nights):
    first = chat("first", "I live in Leeds.")
    pet = chat("pet", "I live in Leeds.", reply("Leeds is green. Do you have a dog?"), "Yes.")
    still = chat("still", "Hi.", reply("Do you still live in Leeds?"), "Yes.", day=25)
    nights(pet, {**first, "user_id": "ben"}, {**still, "user_id": "ben"}, **under(day=40, **HOME))
    assert "dog" in nights.text()
    assert "Leeds" not in nights.text()
    assert "lives in Leeds" in nights.text("ben")
    nights.idle(**under(day=56))
    assert holds(nights, "leeds") == []


def test_a_remembered_note_expires_and_what_it_replaced_stays_out(nights):
    undated = chat("undated", "I live in Leeds.", "I am a nurse.", day=None)
    nights(undated)
    store, now = nights.store, (today() - date(2024, 1, 1)).days
    store.remember("Lives in Oslo", "ada", replaces=store.show("ada").profile[0].id)
    nights.idle(**under(day=now + 20, **MONTH))
    store.remember("Keeps bees", "ben")
    assert "Oslo" in nights.text()
    nights.idle(**under(day=now + 32))
    assert not nights.idle(**under(day=now + 33))["committed"]
    more = chat("", "I keep goats.", day=None)["messages"]
    nights({**undated, "messages": undated["messages"] + more}, **under(day=now + 33))
    assert holds(nights, "oslo", "leeds", "bees", "nurse", "goats") == ["nurse", "goats"]
