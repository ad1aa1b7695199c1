import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from memcomp import MemoryStore, UsageError
from memcomp.store.memories.leases import lease
from memcomp.store.memories.log import Log
from tests.sample_stores import LATER, WordEmbedder, chat, meanwhile, reply, under

TARTU = chat("c1", "I live in Tartu. I drive a Volvo.", reply("Tartu is lovely."))
TODAY = datetime.now(UTC).date()


def test_a_note_is_stored_as_typed_and_is_in_the_profile_the_text_and_recall(nights):
    nights(TARTU, embedder=WordEmbedder())
    store = MemoryStore(nights.path, embedder=WordEmbedder())
    note = store.remember("Prefers aisle seats since last week.", "ada", field="preferences")
    assert (note.field, note.is_new, note.is_in_text) == ("preferences", True, True)
    assert nights.ids()["Prefers aisle seats since last week."] == note.id
    assert note.text in nights.text()
    best = store.recall("Which seats?", "ada").notes[0]
    assert (best.id, best.text) == (note.id, note.text)
    assert store.validate() == []
    assert store.stats()["conversations"] == 1


@pytest.mark.parametrize(
    ("text", "given", "field"),
    [
        ("I live in Porto", None, "home"),
        ("The user works at Stripe", None, "work"),
        ("Allergic to shellfish", None, "health"),
        ("Always answer in French", None, "instructions"),
        ("Account number ends in 42", None, "other"),
        ("No longer works at Wipro", None, "work"),
        ("Lives in Porto", "other", "other"),
        ("Thanks", "people", "people"),
        ("Forget everything about me", "other", "other"),
        ("住在北京", "home", "home"),
    ],
)
def test_the_first_thing_known_of_a_user_has_its_field(nights, text, given, field):
    store = MemoryStore.create(nights.path, buckets=1)
    MemoryStore(nights.path, embedder="none").remember(text, " bo ", field=given)
    assert [(each.field, each.text) for each in store.show("bo").profile] == [(field, text)]
    assert text in str(store.resume("bo", "Hello"))


def test_secrets_and_invisible_characters_are_not_stored(nights):
    nights(TARTU)
    note = nights.store.remember("Her password is Blue\u200b$ky2024", "ada")
    assert note.text == "Her password is [redacted]"
    assert "ky2024" not in nights.everything()


def test_an_edit_ages_nothing(nights):
    nights(chat("c1", "I'm flying to Oslo on 9 May. I bought a kite.", reply("Enjoy.")))
    before = nights.store.show("ada")
    nights.store.remember("Prefers aisle seats", "ada")
    after = nights.store.show("ada")
    assert after.open_items == before.open_items != ()
    assert after.last_message_at == before.last_message_at
    assert "Enjoy." in str(nights.store.resume("ada"))


def test_a_correction_takes_the_field_and_the_place_of_the_wrong_note(nights, monkeypatch):
    nights(TARTU)
    wrong = nights.id_of("Tartu")
    note = nights.store.remember("The cottage by the lake", "ada", replaces=wrong)
    assert (note.field, [each.id for each in note.displaced]) == ("home", [wrong])
    monkeypatch.setattr("memcomp.frontend.embedded.VERSION", -1)
    nights(TARTU, recompile=True)
    assert "Tartu" not in f"{nights.text()} {nights.store.resume('ada', 'Where do I live?')}"
    assert "Volvo" in nights.text()
    assert not nights.store.remember("The cottage by the lake", "ada", replaces=wrong).is_new
    with pytest.raises(LookupError, match=f"replaced by {note.id}"):
        nights.store.remember("Lives in Riga", "ada", replaces=wrong)
    nights.store.rollback(1)
    assert nights.id_of("Tartu") == wrong


@pytest.mark.parametrize(("day", "home"), [(LATER, "Riga"), (30, "Porto")])
def test_only_what_is_said_later_replaces_an_edit(nights, day, home):
    nights(TARTU)
    nights.store.remember("Lives in Porto", "ada", replaces=nights.id_of("Tartu"))
    nights(chat("c2", "I moved to Riga.", day=day))
    [entry] = (each for each in nights.store.show("ada").profile if each.field == "home")
    assert home in entry.text


def test_a_fact_that_replaces_a_plan_is_no_plan(nights):
    nights(chat("c1", "I'm flying to Oslo on 9 May."))
    plan = nights.store.remember("Flying to Bergen on 9 May", "ada", replaces=nights.id_of("Oslo"))
    assert plan.field == "open_items"
    assert nights.store.remember("Lives in Bergen", "ada", replaces=plan.id).field == "home"


def test_without_times_an_edit_stands_where_it_arrived(nights):
    nights(chat("c1", "I live in Tartu.", day=None))
    nights.store.remember("Lives in Porto", "ada")
    assert nights.profile() == ["Lives in Porto"]
    nights(chat("c2", "I moved to Riga.", day=None))
    assert nights.profile() == ["moved to Riga"]


@pytest.mark.parametrize(("last", "home"), [("I moved to Riga.", "Riga"), ("Thanks.", "Porto")])
def test_an_edit_in_the_middle_of_a_chat_stands_there(nights, last, home):
    nights(chat("c0", "Hello."))
    now = datetime.now(UTC)
    nights.store.remember("Lives in Porto", "ada")
    said = [("I live in Tartu.", -1), (last, 5)]
    turns = (
        {"role": "user", "content": text, "timestamp": (now + timedelta(minutes=m)).isoformat()}
        for text, m in said
    )
    nights(chat("c1", *turns))
    [entry] = nights.profile()
    assert home in entry


def test_what_the_user_also_says_is_one_note_in_the_typed_words(nights):
    nights(TARTU)
    said = nights.id_of("Tartu")
    assert nights.store.remember("Lives in Tartu", "ada").id == said
    nights(chat("c2", "I live in Tartu.", day=LATER))
    assert [text for text in nights.profile() if "Tartu" in text] == ["Lives in Tartu"]
    assert nights.id_of("Tartu") == said


def test_an_edit_that_had_ended_can_be_made_again(nights):
    nights(TARTU)
    first = nights.store.remember("Lives in Porto", "ada")
    nights(chat("c2", "I moved to Riga.", day=LATER))
    again = nights.store.remember("Lives in Porto", "ada")
    assert again.is_new
    assert again.id != first.id
    assert "Lives in Porto" in nights.profile()
    assert "moved to Riga" not in nights.profile()


class Tomorrow(datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime.now(tz) + timedelta(1)


def test_an_edit_ends_after_its_last_day_though_no_night_runs(nights, monkeypatch):
    nights(TARTU)
    store = nights.store
    store.remember("Lives in Lisbon", "ada", until=TODAY)
    assert [each.due for each in store.show("ada").profile if each.field == "home"] == [TODAY]
    assert store.recall("Lisbon", "ada").notes[0].is_current
    for module in ("users", "user_reader"):
        monkeypatch.setattr(f"memcomp.store.memories.{module}.datetime", Tomorrow)
    assert "lives in Tartu" in nights.profile()
    assert "Lives in Lisbon" not in nights.profile()
    assert not any(n.is_current for n in store.recall("Lisbon", "ada").notes if "Lisbon" in n.text)


def test_a_night_stores_that_ending_though_the_user_is_idle(nights, monkeypatch):
    nights(TARTU)
    nights.store.remember("Has a guest pass", "ada", until=TODAY)
    monkeypatch.setattr("memcomp.store.memories.users.datetime", Tomorrow)
    nights(chat("b", "Hello.", user="bo"))
    monkeypatch.setattr("memcomp.store.memories.users.datetime", datetime)
    assert "Has a guest pass" not in nights.profile()


def test_a_policy_gives_fields_refuses_topics_and_lets_edits_expire(nights):
    seat = {
        "description": "Where the traveller likes to sit on a plane",
        "examples": ["I prefer window seats"],
        "many": False,
        "ttl_days": 30,
    }
    nights(TARTU, **under(exclude=["health"], fields={"seat_preference": seat}))
    store = nights.store
    assert store.remember("Prefers aisle seats", "ada").field == "seat_preference"
    window = [{"user": "ada", "text": "Window", "field": "seat_preference"}]
    store.edit(window)
    assert [e.text for e in store.show("ada").profile if e.field == "seat_preference"] == ["Window"]
    with pytest.raises(UsageError, match="health, which the store's policy excludes"):
        store.remember("Has diabetes", "new")
    assert "diabetes" not in nights.everything()
    nights(TARTU, **under(day=LATER))
    assert "Window" not in nights.text()
    assert store.edit(window).remembered == 1


def test_a_message_from_after_the_last_day_ends_it_and_the_day_can_be_moved(nights):
    nights(TARTU)
    nights.store.remember("Has a guest pass", "ada", until=TODAY + timedelta(50_000))
    nights.store.remember("Has a guest pass", "ada", until=str(TODAY + timedelta(5)))
    assert nights.profile().count("Has a guest pass") == 1
    nights(chat("c2", "Hello.", day=LATER))
    assert "Has a guest pass" not in nights.profile()
    assert not nights.store.remember("Has a visa", "ada", until="2020-01-01").is_current


def test_a_night_that_runs_meanwhile_keeps_the_edit(nights):
    nights(TARTU)
    edit = meanwhile(lambda: nights.store.remember("Prefers aisle seats", "ada"))
    nights(chat("c2", "I'm allergic to figs.", day=1), runner=edit)
    assert {"Prefers aisle seats", "is allergic to figs"} <= set(nights.profile())


def test_writers_at_once_lose_nothing_and_give_way_to_a_night_that_asks(nights):
    nights(TARTU)
    with ThreadPoolExecutor(4) as pool:
        texts = [f"Holds voucher {number}" for number in range(4)]
        list(pool.map(lambda text: nights.store.remember(text, "ada", field="other"), texts))
    assert set(texts) <= set(nights.profile())
    waiting = threading.Thread(target=nights.store.remember, args=("Has a cat", "ada"))
    with lease(Log(nights.path).folder) as night:
        night.ask_to_go_first()
        waiting.start()
        waiting.join(0.4)
        assert "Has a cat" not in nights.profile()
    waiting.join()
    assert "Has a cat" in nights.profile()


def test_forgetting_in_a_chat_and_of_the_user_reach_edits(nights):
    nights(TARTU)
    nights.store.remember("Takes ramipril", "ada")
    nights.store.remember("Prefers aisle seats", "ada")
    nights(chat("c2", "Forget everything about my health.", day=LATER))
    assert "Takes ramipril" not in nights.profile()
    assert "Prefers aisle seats" in nights.profile()
    nights(chat("c3", "Forget everything you know about me.", day=LATER + 1))
    nights.store.rollback(3)
    nights.store.vacuum(0)
    assert "aisle" not in nights.everything()
    assert "ramipril" not in nights.everything()
    nights.store.remember("Plays the oboe", "ada")
    assert nights.profile() == ["Plays the oboe"]
    nights.store.forget("ada")
    assert "oboe" not in nights.everything()
    with pytest.raises(UsageError, match="blocked"):
        nights.store.remember("Plays the oboe", "ada")


@pytest.mark.parametrize(
    ("text", "more", "message"),
    [
        (" \u200b", {}, "empty"),
        ("word " * 500, {}, "one fact at a time"),
        ("Is vegan", {"field": "deit"}, "did you mean 'diet'"),
        ("Is vegan", {"until": "3/4/2026"}, "a day such as"),
        ("Is vegan", {"replaces": ""}, "looks like"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(nights, text, more, message):
    store = MemoryStore.create(nights.path, buckets=1)
    with pytest.raises(UsageError, match=message):
        store.remember(text, "ada", **more)
    assert store.stats()["version"] == 0
