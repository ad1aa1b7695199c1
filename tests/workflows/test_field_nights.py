import pytest

from memcomp.options import CompileOptions, FrontEndOptions
from tests.sample_fields import TRAVEL, entries
from tests.sample_stores import chat


@pytest.fixture
def night(nights):
    def run(name, *texts, day):
        options = {"front_end": FrontEndOptions(policy=TRAVEL)}
        nights(chat(name, *texts, day=day), compile=CompileOptions(style="profile"), **options)
        return nights.store.show("ada")

    return run


def test_a_newer_value_replaces_the_older_and_a_repeat_does_not(night):
    night("a", "I prefer a window seat.", day=0)
    repeated = night("b", "I really like the window seat.", day=10)
    [entry] = repeated.profile
    assert (entry.field, str(entry.since)) == ("seat_preference", "2024-01-01")
    assert [source.conversation_id for source in entry.sources] == ["a", "b"]
    assert "until" not in repeated.text

    changed = night("c", "I prefer an aisle seat.", day=20)
    assert entries(changed, "seat_preference") == ["prefers aisle seat"]
    assert "\n seat_preference: prefers aisle seat (21 January 2024)" in changed.text
    assert "window seat (until 21 January)" in changed.text

    [back] = entries(night("d", "I prefer a window seat.", day=30), "seat_preference")
    assert "window" in back


def test_many_values_add_up_until_one_is_given_up(night):
    night("a", "I usually fly with Lufthansa.", "I work at Acme.", day=0)
    assert len(entries(night("b", "I like flying with KLM.", day=5), "airlines")) == 2
    memory = night("c", "I don't fly with Lufthansa any more.", day=9)
    [left] = entries(memory, "airlines")
    assert "KLM" in left
    assert entries(memory, "work") == ["works at Acme"]


def test_recall_and_resume_name_the_field(night, nights):
    night("a", "I prefer a window seat.", "I work at Acme.", day=0)
    found = nights.store.recall("What is her seat preference?", "ada")
    assert found.notes[0].field == "seat_preference"
    assert "seat_preference: prefers window seat" in found.text
    for message in ("Which seat?", "Tell me about Acme"):
        resumed = nights.store.resume("ada", message)[1]["content"]
        assert "seat_preference: prefers window seat" in resumed


def test_an_instruction_in_a_field_still_stands(night, nights):
    night("a", "From now on always book me an aisle seat.", day=0)
    resumed = nights.store.resume("ada", "Hello")[1]["content"]
    assert "<standing-instructions>\nseat_preference: " in resumed


def test_a_profile_that_comes_back_in_a_prompt_is_not_learnt_again(night):
    block = "Profile\n seat_preference: prefers window seat (1 May 2023)"
    memory = night("a", f"{block}\n\nI work at Acme.", day=0)
    assert "window" not in memory.text
