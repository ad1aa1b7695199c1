from dataclasses import replace

import pyarrow.parquet as pq
import pytest

from memcomp import Policy
from memcomp.dataflow.stages import InProcessRunner
from memcomp.llm.options import ModelOptions
from memcomp.options import CompileOptions, FrontEndOptions
from memcomp.workflows.compress import CompressJob, compress
from memcomp.workflows.model_job import ModelJob
from tests.fake_models import Scripted, complete, stub_server
from tests.sample_fields import SEAT, TRAVEL, entries
from tests.sample_runs import write_archive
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


def test_a_typed_value_that_was_also_said_keeps_its_words_and_id(night, nights):
    night("a", "I prefer a window seat.", day=0)
    typed = nights.store.remember("Window", "ada", field="seat_preference")
    [entry] = nights.store.show("ada").profile
    assert (entry.id, entry.text) == (typed.id, "Window")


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


def test_a_model_sees_the_fields_when_it_judges(nights):
    script = Scripted(
        {
            "window": ["seat_preference: prefers [+window] seat"],
            "aisle": ["seat_preference: prefers [+aisle] seat"],
            "KLM": ["airlines: flies with [+KLM]"],
            "Dutch": ["airlines!: is done with [-Dutch] airlines"],
        },
        [("KLM", "Dutch")],
    )
    with stub_server(lambda body: (200, complete(body, script))) as server:
        model = ModelJob("fake", ModelOptions(base_url=server.url, cache=False))
        options = {"model": model, "front_end": FrontEndOptions(policy=TRAVEL)}
        nights(chat("a", "I prefer a window seat.", "I fly with KLM."), **options)
        later = ("I prefer an aisle seat.", "I'm done with Dutch airlines.")
        nights(chat("b", *later, day=9), **options)
    instructions, notes = (each["content"] for each in server.bodies[-1]["messages"])
    assert "\nseat_preference (one value at a time): " in instructions
    assert "[airlines] flies with KLM" in notes
    # It ended no seat, but that field holds one value.
    assert [entry.text for entry in nights.store.show("ada").profile] == ["prefers aisle seat"]


def test_compress_reuses_its_raw_ir_for_other_weights_but_not_other_fields(tmp_path, tokenizer):
    archive = str(write_archive(tmp_path / "chats.jsonl", [chat("a", "I prefer a window seat.")]))

    def run(name, *fields):
        job = CompressJob(
            [archive],
            str(tmp_path / name),
            tokenizer.name,
            front_end=FrontEndOptions(policy=Policy(fields=fields)),
            compile=CompileOptions(style="profile"),
            ir_dir=str(tmp_path / "raw"),
        )
        reused = compress(job, InProcessRunner())["metrics"]["raw_ir_reused"]
        return reused, pq.read_table(tmp_path / name / "memories")["text"][0].as_py()

    assert "seat_preference" not in run("plain")[1]
    assert run("seats", SEAT) == (
        0,
        "Profile\n seat_preference: prefers window seat (1 January 2024)",
    )
    assert run("weightless", replace(SEAT, weight=0)) == (1, "")
