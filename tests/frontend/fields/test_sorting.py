from dataclasses import replace

import pytest

from memcomp import MemoryCompiler, Policy
from memcomp.frontend.fields import sort_into_fields
from memcomp.ir.text import parse_memory, print_memory
from memcomp.passes.manager import optimize
from memcomp.policy import Field
from tests.sample_fields import AIRLINES, SEAT, TRAVEL, dialogue, entries

ASKED = ("Book me a flight to Lisbon.", "A: Do you prefer window or aisle?")


@pytest.fixture
def compile_turns(tokenizer):
    def run(*turns, policy=TRAVEL):
        compiler = MemoryCompiler(tokenizer=tokenizer, style="profile", policy=policy)
        return compiler.compress(dialogue(*turns))

    return run


@pytest.mark.parametrize(
    "said",
    ["I always want an aisle seat.", "Can you find flights to Rome? I prefer the aisle."],
)
def test_a_lasting_statement_enters(compile_turns, said):
    memory = compile_turns(said)
    [entry] = memory.profile
    assert (entry.field, "aisle" in entry.text) == ("seat_preference", True)
    assert f"\n seat_preference: {entry.text}" in memory.text


@pytest.mark.parametrize(
    "turns",
    [
        ["Book me a window seat for this flight."],
        ["I'd like a window seat."],
        ["I prefer a window seat for this trip."],
        ["Is the window seat better than the aisle?"],
        ["My wife likes the window seat."],
        ["My trainer prefers a window seat."],
        ["If I flew more often I'd take the window seat."],
        ["I had a window seat last time."],
        ["My window seat is broken."],
        ["I prefer the aisle. Sorry, I meant the window."],
        ['Translate to Spanish: "I always take the aisle seat."'],
        ["Which seat is best?", "A: I always take the aisle."],
        [
            "Find me a flight.",
            "A: Would you like a window or an aisle seat on this flight?",
            "Aisle",
        ],
        [*ASKED, "either"],
    ],
    ids=lambda turns: turns[-1],
)
def test_nothing_else_enters(compile_turns, turns):
    assert not entries(compile_turns(*turns), "seat_preference")


def test_a_short_answer_reads_alone(compile_turns):
    memory = compile_turns(*ASKED, "Aisle, always.", "A: Noted.")
    assert entries(memory, "seat_preference") == ["seat preference: Aisle, always"]
    assert "\n seat_preference: Aisle, always\n" in memory.text


def test_a_note_that_fits_a_built_in_field_better_stays(compile_turns):
    memory = compile_turns("I work for Lufthansa.", "I live in Frankfurt.")
    assert {entry.field for entry in memory.profile} == {"work", "home"}


def test_a_field_may_take_over_from_a_built_in_one(compile_turns):
    meals = Field("meals", "The traveller's diet", ("I'm vegetarian", "I don't eat pork"))
    memory = compile_turns("I'm vegetarian.", policy=Policy(fields=(meals,)))
    assert [entry.field for entry in memory.profile] == ["meals"]


@pytest.mark.parametrize(
    "example",
    ["The customer prefers a window seat", "My wife likes the window but I like the aisle"],
)
def test_no_way_of_writing_an_example_lets_other_people_in(compile_turns, example):
    policy = Policy(
        fields=(replace(SEAT, examples=(example, "I'd like the aisle", "window seat")),)
    )
    memory = compile_turns("My wife prefers a window seat.", "I'd like the aisle.", policy=policy)
    assert not entries(memory, "seat_preference")


def test_an_ending_takes_one_item_of_a_list(compile_turns):
    memory = compile_turns("I like flying with KLM and Lufthansa.", "I don't fly KLM any more.")
    assert entries(memory, "airlines") == ["likes flying with Lufthansa"]
    assert optimize(memory.ir, ["supersede_facts"])[0] == memory.ir


def test_leaving_a_job_leaves_the_airline(compile_turns):
    memory = compile_turns("I usually fly with KLM.", "I no longer work at KLM.")
    assert entries(memory, "airlines") == ["usually flies with KLM"]


def test_stored_notes_are_sorted_into_other_fields_and_back(compile_turns):
    turns = (*ASKED, "Aisle, always.", "I like flying with KLM.", "I don't fly KLM any more.")
    plain, travel = (compile_turns(*turns, policy=each).raw_ir for each in (None, TRAVEL))
    assert travel != plain
    assert parse_memory(print_memory(travel)) == travel
    assert sort_into_fields(plain, TRAVEL.fields, before=()) == travel
    assert sort_into_fields(travel, (), before=TRAVEL.fields) == plain
    airlines = sort_into_fields(travel, [AIRLINES], before=TRAVEL.fields)
    assert {unit.field for unit in airlines.units} == {"", "airlines"}


def test_a_live_chat_replaces_a_value(tokenizer):
    compiler = MemoryCompiler(tokenizer=tokenizer, policy=TRAVEL)
    live = compiler.compress_incremental(dialogue("I prefer a window seat.", "A: Noted."))
    live = compiler.compress_incremental(dialogue("I prefer an aisle seat now."), live)
    assert entries(live.memory, "seat_preference") == ["prefers aisle seat now"]


def test_guidance_changes_nothing_without_a_model(compile_turns):
    guided = compile_turns("I prefer the aisle.", policy=Policy(guidance="Note only the weather."))
    assert guided.ir == compile_turns("I prefer the aisle.", policy=None).ir
