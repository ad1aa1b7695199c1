"""A user's own "don't store ..." binds their later conversations, with no policy."""

import pytest

from memcomp.llm.options import ModelOptions
from memcomp.workflows.model_job import ModelJob
from tests.fake_models import stub_server
from tests.sample_stores import chat

REQUEST, LIFT = "Don't store anything medical.", "You can store medical stuff again."
ASKS = chat("asks", "I keep bees.", REQUEST, day=1)
TELLS = chat("tells", "I have diabetes.", "I play the cello.", day=2)


@pytest.mark.parametrize(
    "order", [[[ASKS], [TELLS]], [[TELLS], [ASKS]], [[TELLS, ASKS]]], ids=["after", "late", "same"]
)
def test_it_holds_in_any_order_of_arrival_and_for_that_user_alone(nights, order):
    for records in order:
        nights(*records)
    assert not nights(ASKS, TELLS)["committed"]
    nights.store.vacuum(0)
    assert "diabet" not in nights.everything()
    assert "cello" in nights.text()
    nights({**TELLS, "user_id": "ben"})
    assert "diabetes" in nights.text("ben")


def test_it_holds_before_a_model_and_without_times(nights):
    with stub_server() as server:
        model = ModelJob("fake", ModelOptions(base_url=server.url, cache=False))
        told = chat("tells", "I have diabetes.", "I play the cello.", day=None)
        nights(told, chat("asks", REQUEST, day=None), model=model)
    assert "cello" in str(server.bodies)
    assert "diabet" not in str(server.bodies)


def test_it_outlasts_its_chat_a_rollback_and_a_clear(nights):
    nights(TELLS)
    nights(ASKS)
    store = nights.store
    assert "diabet" not in store.show("ada", version=1).text
    store.rollback(1)
    assert "diabet" not in nights.text()
    nights(ASKS)
    store.forget(conversation_id="asks")
    store.clear()
    nights(TELLS, recompile=True)
    assert "diabet" not in nights.everything()
    assert "cello" in nights.text()


def test_it_covers_the_time_from_the_request_to_its_lifting(nights):
    after = chat("after", "I take sertraline.", day=4)
    nights(ASKS, TELLS)
    nights(after, chat("lifts", LIFT, day=3))
    nights(ASKS, TELLS, chat("last", "I have eczema.", day=5))
    told = [word for word in ("diabet", "sertraline", "eczema") if word in nights.text()]
    assert told == ["sertraline", "eczema"]


def test_a_later_part_of_the_asking_chat_is_bound(nights):
    nights(ASKS)
    nights({**TELLS, "conversation_id": "asks"})
    assert "diabet" not in nights.everything()
    assert "cello" in nights.text()


def test_it_goes_with_a_user_who_is_forgotten(nights):
    nights(ASKS)
    nights.store.forget("ada")
    assert "health" not in nights.everything()


def test_it_binds_no_other_speaker_of_the_same_user(nights):
    nights(chat("asks", REQUEST, name="Ada"), chat("tells", "I have asthma.", name="Bo", day=1))
    assert "asthma" in nights.text()
