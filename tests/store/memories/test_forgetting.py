import pytest

from memcomp import MemoryStore, UsageError
from memcomp.archives.options import ReadOptions
from tests.sample_stores import Nights, WordEmbedder, chat

ZELDA = chat("talk-zq1", "I live in Timbuktu.", user="zelda")
FALCON = chat("talk-zq2", "I adopted a falcon.", user="zelda", day=2)
BO = chat("b1", "I bought a red kayak.", user="bo")


@pytest.fixture
def filled(nights):
    MemoryStore.create(nights.path, buckets=1)
    nights(ZELDA, BO)
    nights(FALCON)
    return nights


def test_a_forgotten_user_is_in_no_file_and_does_not_come_back(filled):
    store, other = filled.store, filled.text("bo")
    assert store.recall("falcon", "zelda").notes
    result = filled.store.forget("zelda")
    assert (result.conversations, result.is_purged) == (2, True)
    assert filled(ZELDA, FALCON)["reasons"] == {"skipped:forgotten": 2}
    for trace in ("zelda", "timbuktu", "falcon", "talk-zq"):
        assert trace not in filled.everything()
    assert filled.text("bo") == other
    with pytest.raises(LookupError):
        store.recall("falcon", "zelda")
    with pytest.raises(UsageError, match="purge or vacuum"):
        store.rollback(2)
    with pytest.raises(UsageError, match="purge or vacuum"):
        store.show("bo", version=1)


def test_lifting_lets_new_input_in_but_restores_nothing(filled):
    store = filled.store
    store.forget("zelda", purge=False)
    store.lift("zelda")
    store.rollback(2)
    assert list(store.users()) == ["bo"]
    filled(FALCON)
    assert "falcon" in filled.text("zelda")
    assert "Timbuktu" not in filled.text("zelda")
    with pytest.raises(UsageError, match="not blocked"):
        store.lift("zelda")


def test_a_deferred_purge_hides_at_once_and_keeps_time_travel_until_the_vacuum(filled):
    store = filled.store
    assert not store.forget("zelda", purge=False).is_purged
    assert "kayak" in store.show("bo", version=1).text
    with pytest.raises(LookupError):
        store.show("zelda", version=1)
    with pytest.raises(LookupError):
        store.diff("zelda")
    store.rollback(1)
    assert filled(ZELDA)["reasons"] == {"skipped:forgotten": 1}
    assert store.stats()["pending_purges"] == 1
    store.vacuum()
    assert "timbuktu" not in filled.everything()
    assert store.stats()["pending_purges"] == 0


def test_one_conversation_is_forgotten_in_every_version(filled):
    store = filled.store
    assert store.forget(conversation_id="talk-zq1", purge=False).conversations == 1
    assert "Timbuktu" not in store.show("zelda", version=2).text
    store.rollback(2)
    filled(ZELDA, chat("talk-zq1", "I bought a tuba.", user="bo"))
    assert store.forget("bo", conversation_id="talk-zq1").conversations == 1
    assert "falcon" in filled.text("zelda")
    assert not any(trace in filled.everything() for trace in ("timbuktu", "talk-zq1"))


def test_forgetting_a_conversation_makes_the_value_before_it_current_again(nights):
    embedder = WordEmbedder()
    nights(ZELDA, chat("c", "I live in Oslo now.", user="zelda", day=9), embedder=embedder)
    store = MemoryStore(nights.path, embedder=embedder)
    store.forget(conversation_id="c")
    assert nights.text("zelda").endswith("lives in Timbuktu (1 January 2024)")
    assert store.validate() == []


def test_an_id_that_two_users_share_needs_the_user(filled):
    filled(chat("b1", "I sing.", user="cy"))
    with pytest.raises(UsageError, match="add --user"):
        filled.store.forget(conversation_id="b1")
    for subject in ({}, {"user_id": ""}, {"user_id": "bo", "conversation_id": ""}):
        with pytest.raises(UsageError, match="give --user"):
            filled.store.forget(**subject)
    assert filled.store.stats()["users"] == 3


def test_a_key_from_the_environment_is_not_stored_and_is_needed_to_write(nights, monkeypatch):
    monkeypatch.setenv("MEMCOMP_STORE_KEY", "correct-horse")
    nights(ZELDA, BO)
    nights.store.forget("zelda")
    assert "correct-horse" not in nights.everything()
    monkeypatch.delenv("MEMCOMP_STORE_KEY")
    assert "kayak" in nights.text("bo")
    with pytest.raises(UsageError, match="MEMCOMP_STORE_KEY"):
        nights(ZELDA)


@pytest.mark.s3
def test_a_store_on_s3_commits_retries_and_purges(tmp_path, tokenizer, s3_folder, s3_server):
    import pyarrow.fs

    nights, rivals = Nights(tmp_path, tokenizer, s3_folder), [FALCON]

    def interfere(phase, done, total):
        if phase == "link" and done == total and rivals:
            nights(rivals.pop())

    assert nights(ZELDA, BO, progress=interfere)["version"] == 2
    assert all(word in nights.text("zelda") for word in ("falcon", "Timbuktu"))
    assert nights.store.forget("zelda").is_purged
    assert "kayak" in nights.store.recall("kayak", "bo").text
    copy = Nights(tmp_path, tokenizer, tmp_path / "copy")
    pyarrow.fs.copy_files(s3_folder[len("s3://") :], str(copy.path), s3_server[1])
    assert "kayak" in copy.everything()
    assert "zelda" not in copy.everything()


@pytest.mark.parametrize(
    "subject",
    [{"user_id": "zeldaa"}, {"conversation_id": "zq"}, {"user_id": "bo", "conversation_id": "x"}],
    ids=str,
)
def test_an_id_that_no_version_holds_is_blocked_and_nothing_is_purged(filled, subject):
    store = filled.store
    result = store.forget(**subject)
    assert (result.conversations, result.was_held) == (0, False)
    assert (store.stats()["blocked"], store.stats()["pending_purges"]) == (1, 0)
    late = chat(subject.get("conversation_id", "c"), "I sing.", user=subject.get("user_id", "bo"))
    assert filled(late)["reasons"] == {"skipped:forgotten": 1}
    assert store.vacuum().oldest_version == 0
    assert "Timbuktu" in store.show("zelda", version=1).text


@pytest.mark.parametrize(
    "subject", [{"user_id": "zelda"}, {"conversation_id": "talk-zq2"}], ids=str
)
def test_an_id_that_only_an_earlier_version_holds_is_purged(filled, subject):
    filled.store.clear()
    result = filled.store.forget(**subject)
    assert (result.was_held, result.is_purged) == (True, True)
    assert "falcon" not in filled.everything()


def test_every_call_spells_an_id_as_the_readers_do(nights):
    user, name = " Zoe\u0308\t", "cafe\u0301 "
    nights(chat(name, "I adopted a falcon.", user=None), read=ReadOptions(user=user))
    nights(chat("other", "I sing.", user=user, day=1))
    store = nights.store
    assert list(store.users()) == ["Zo\u00eb"]
    assert store.show(user).user_id == "Zo\u00eb"
    assert store.vector(user) is None
    assert store.recall("falcon", user).notes
    assert "falcon" in store.resume(user, conversation_id=name)[1]["content"]
    assert len(store.history(user)) == len(store.diff(user, since=0)) == 2
    assert store.forget(conversation_id=name).conversations == 1
    assert store.forget(user).conversations == 1
    store.lift(user)
    store.lift(conversation_id=name)
    assert store.stats()["blocked"] == 0
    with pytest.raises(UsageError, match="neither empty"):
        store.forget(" ")


def test_ids_that_were_stored_with_loose_accents_are_erased_and_stay_blocked(nights, monkeypatch):
    told = [
        chat("cafe\u0301", "I keep goats."),
        chat("c", "I keep yaks.", user="Jose\u0301"),
        chat("c", "I keep bees.", user="Zoe\u0308"),
    ]
    with monkeypatch.context() as as_released:
        as_released.setattr("memcomp.ids.normalize", lambda _, written: written)
        nights(*told)
        nights.store.forget("Zoe\u0308")
    assert nights.store.forget(conversation_id="cafe\u0301").conversations == 1
    assert nights.store.forget("Jos\u00e9").conversations == 1
    assert not nights(*told)["committed"]
    assert not any(word in nights.everything() for word in ("goats", "yaks", "bees"))
