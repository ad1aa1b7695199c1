"""What a user has had erased in a chat stays erased, and what they say afterwards stays."""

import pytest

from memcomp.tracking.runs import open_client
from tests.sample_stores import Nights, chat, reply

FACTS = ("I was diagnosed with HIV in 2019.", "I bought a cello.")
REQUEST = "Forget what I said about HIV."


def is_erased(nights):
    served = nights.text(), nights.store.recall("HIV diagnosis", "ada").text
    return "cello" in served[0] and "HIV" not in repr((served, nights.store.resume("ada", "HIV")))


@pytest.mark.parametrize(("told", "asked"), [(0, None), (0, 0), (None, None), (None, 0), (0, 1)])
def test_a_request_reaches_what_was_known_and_not_what_is_said_after(
    nights, tokenizer, told, asked
):
    again = chat("a0", "My HIV clinic is in Leeds.", day=None if told is None else asked or 0)
    archives = [
        nights.archive(each)
        for each in (chat("c", *FACTS, day=told), chat("b", REQUEST, day=asked), again)
    ]
    for archive in archives[:2]:
        nights(archives=[archive])
    assert is_erased(nights)
    nights(archives=archives[2:])
    assert "clinic" in nights.text()
    assert not nights(archives=archives)["committed"]
    at_once = Nights(nights.folder, tokenizer, nights.folder / "at-once")
    at_once(archives=archives)
    assert at_once.text() == nights.text()


def test_an_undated_request_reaches_a_latecomer_older_than_what_was_known(nights):
    nights(chat("c", "I sing.", day=9))
    nights(chat("b", REQUEST, day=None))
    nights(chat("late", *FACTS, day=3))
    assert is_erased(nights)


def test_a_later_part_of_an_undated_conversation_is_said_afterwards(nights):
    nights(chat("c", *FACTS, day=None))
    nights(chat("b", REQUEST, day=None))
    nights(chat("c", *FACTS, "My HIV clinic is in Leeds.", day=None))
    assert "clinic" in nights.text()
    assert "diagnosed" not in nights.text()


@pytest.mark.parametrize("day", [0, None])
@pytest.mark.parametrize("asker", ["c", "other"])
def test_no_version_rollback_or_replay_serves_it_again(nights, day, asker):
    told = chat("c", *FACTS, day=day)
    nights(told)
    nights(chat(asker, REQUEST, day=None if day is None else 1))
    store = nights.store
    assert "HIV" not in store.show("ada", version=1).text
    assert "HIV" not in repr([store.diff("ada"), store.diff("ada", since=0, version=1)])
    store.rollback(1)
    assert is_erased(nights)
    for undo in (store.clear, lambda: store.rollback(0)):
        undo()
        nights(told)
        assert is_erased(nights)
    store.vacuum(0)
    assert "diagnosed" not in nights.everything()


def test_forget_that_after_midnight_outlasts_a_rollback(nights):
    told = chat("c", *reversed(FACTS), reply("I am sorry about the HIV diagnosis."))
    nights(told)
    summary = nights(chat("c", "Please forget that.", day=1))
    assert summary["metrics"]["units_forgotten"] >= 1
    assert is_erased(nights)
    assert "HIV" not in nights.store.show("ada", version=1).text
    nights.store.rollback(1)
    assert is_erased(nights)
    nights(chat("c", *told["messages"], "I sing."))
    assert is_erased(nights)


@pytest.mark.parametrize("how", ["forgotten", "edited"])
def test_it_outlasts_the_conversation_that_asked(nights, how):
    nights(chat("c", *FACTS))
    nights(chat("asking-zq", REQUEST, day=5))
    if how == "forgotten":
        nights.store.forget(conversation_id="asking-zq")
        assert "asking-zq" not in nights.everything()
    else:
        nights(chat("asking-zq", "I sing.", day=5))
    nights(chat("c", *FACTS, "I row."), chat("late", "My HIV test was positive.", day=2))
    assert is_erased(nights)
    nights.store.vacuum(0)
    assert "hiv " not in nights.everything()


def test_forgetting_the_user_takes_their_requests_too(nights):
    nights(chat("c", *FACTS), chat("b", REQUEST, day=5))
    assert "'request'" in nights.everything()
    nights.store.forget("ada")
    assert "'request'" not in nights.everything()


def test_a_run_that_loses_to_another_keeps_both_runs_requests(nights):
    nights(chat("c", *FACTS), chat("c", *FACTS, user="bo"))
    rivals = [chat("b", REQUEST, user="bo", day=5)]

    def interfere(phase, done, total):
        if phase == "link" and done == total and rivals:
            nights(rivals.pop())

    nights(chat("b", REQUEST, day=5), progress=interfere)
    nights.store.rollback(1)
    assert "HIV" not in nights.text() + nights.text("bo")
    assert len(list(nights.path.glob("bucket=-1/*"))) == 2


def test_the_summary_and_mlflow_count_erasures(nights):
    nights(chat("c", *FACTS), chat("c", *FACTS, user="bo"))
    asked = [
        chat("b", REQUEST, day=5),
        chat("b", "Forget everything you know about me.", user="bo", day=5),
        chat("b", "I own a yacht.", "Please forget that.", user="cy"),
    ]
    expected = {"erasure_requests": 3, "units_forgotten": 3, "users_wiped": 1}
    summary = nights(*asked)
    logged = open_client().get_run(summary["tracking"]["run_id"]).data.metrics
    assert expected.items() <= summary["metrics"].items()
    assert expected.items() <= logged.items()
    assert not any(nights(*asked)["metrics"][name] for name in expected)
