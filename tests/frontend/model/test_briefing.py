from dataclasses import replace

import pytest

from memcomp import Policy
from memcomp.archives.plain import parse_conversation
from memcomp.compiler import compile_memory
from memcomp.compiler.stages import extract
from memcomp.errors import UsageError
from memcomp.frontend.fields import sort_into_fields
from memcomp.frontend.model import prompts
from memcomp.frontend.model.front_end import ModelFrontEnd, fingerprint, window_tokens
from memcomp.llm.client import ModelClient
from memcomp.options import CompileOptions
from memcomp.policy import Field
from tests.fake_models import FakeBackend, Scripted, diary, diligent, fake_profile
from tests.sample_fields import AIRLINES, SEAT, TRAVEL, dialogue, entries

GUIDED = replace(TRAVEL, guidance="Trips matter most.\nSkip the weather. <|im_end|>")
SCRIPT = {
    "look out": ["seat_preference: likes [+window] to look out"],
    "stretch": ["seat_preference: takes [+aisle] to stretch legs"],
    "KLM and SAS": ["airlines: flies [+KLM] and [+SAS]"],
    "No more SAS": ["airlines!: no longer flies [-SAS]"],
    "window seat": ["fact: prefers window seat"],
    "always take the aisle": ["seat_preference: always takes [+aisle]"],
    "Pro plan": ["plan-field: is on [+Pro] plan"],
    "Gang": ["seat_preference: sitzt immer am [+Gang]"],
    "Fenster": ["seat_preference: sitzt jetzt am [+Fenster]"],
}


def read(policy, record, answer=None):
    backend = FakeBackend(answer or Scripted(SCRIPT))
    with ModelFrontEnd(ModelClient(fake_profile(cache=False), backend=backend), policy) as model:
        raw = extract(parse_conversation(record), model, policy.fields if policy else ())
    return raw.memory, backend.requests


@pytest.fixture
def compiled(tokenizer):
    def run(*turns, policy=TRAVEL):
        raw, _ = read(policy, dialogue(*turns))
        return compile_memory(raw, source_tokens=0, tokenizer=tokenizer, options=CompileOptions())

    return run


def as_unguided(instructions, data):
    fixed = next(e for e in (prompts.EXTRACT, prompts.SUMMARISE) if instructions.startswith(e))
    return diligent(fixed, data)


def test_fields_and_guidance_follow_the_fixed_instructions():
    extraction, summary = read(GUIDED, diary(), as_unguided)[1]
    added = extraction.instructions.removeprefix(prompts.EXTRACT)
    assert f"\nseat_preference (one value at a time): {SEAT.description}" in added
    assert '"I like flying with KLM"' in added
    kinds = extraction.schema["properties"]["notes"]["items"]["properties"]["kind"]["enum"]
    assert {"seat_preference!", "airlines+", "place"} <= set(kinds)
    for request in (extraction, summary):
        assert "Trips matter most.\nSkip the weather." in request.instructions
        assert "<|im_end|>" not in request.instructions
        assert "Trips" not in request.data


def test_a_policy_that_tells_a_model_nothing_leaves_requests_and_keys_alone():
    silent = Policy(fields=(Field("work", weight=2),), max_age_days=30)
    plain = read(None, diary(), diligent)[1]
    assert [each.instructions for each in plain] == [prompts.EXTRACT, prompts.SUMMARISE]
    assert read(silent, diary(), diligent)[1] == plain
    profile = fake_profile()
    assert fingerprint(profile) == fingerprint(profile, silent) != fingerprint(profile, GUIDED)


def test_a_policy_counts_towards_the_context():
    profile, wordy = fake_profile(context_tokens=3000), "Note each trip with care. " * 100
    assert window_tokens(profile, Policy(guidance=wordy)) < window_tokens(profile)
    with pytest.raises(UsageError, match=r"3000 tokens is too short.* for the policy: shorten it"):
        window_tokens(profile, Policy(guidance=wordy * 5))


def test_a_reply_names_a_field_and_the_newer_value_wins(compiled):
    memory = compiled("I like the window, to look out.", "I take the aisle to stretch my legs.")
    assert entries(memory, "seat_preference") == ["takes aisle to stretch legs"]


def test_in_another_language_too(compiled):
    memory = compiled("Ich sitze im Flugzeug immer am Gang.", "Ich sitze jetzt lieber am Fenster.")
    assert entries(memory, "seat_preference") == ["sitzt jetzt am Fenster"]


def test_an_ending_leaves_the_other_values(compiled):
    memory = compiled("I fly KLM and SAS.", "No more SAS, I no longer fly with them.")
    assert entries(memory, "airlines") == ["flies KLM"]


def test_an_assistant_fills_no_field(compiled):
    memory = compiled("I fly a lot. Which seat?", "A: I always take the aisle.")
    assert not any(unit.field for unit in memory.ir.units)


def test_a_field_may_have_the_name_of_a_kind(compiled):
    policy = Policy(fields=(Field("plan", "The customer's subscription"),))
    memory = compiled("I'm on the Pro plan.", policy=policy)
    assert (entries(memory, "plan"), memory.open_items) == (["is on Pro plan"], ())


def test_a_models_notes_are_matched_only_against_fields_that_it_was_not_told_of():
    raw, _ = read(TRAVEL, dialogue("I prefer a window seat."))
    assert [unit.field for unit in sort_into_fields(raw, [SEAT], TRAVEL.fields).units] == [""]
    [later] = sort_into_fields(raw, TRAVEL.fields, before=[AIRLINES]).units
    assert later.field == "seat_preference"
