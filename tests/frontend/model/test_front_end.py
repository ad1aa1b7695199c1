import json

import pytest

from memcomp.archives.plain import parse_conversation
from memcomp.compiler import compile_memory
from memcomp.errors import UsageError
from memcomp.frontend.embedded import lower
from memcomp.frontend.model import open_front_end, prompts
from memcomp.frontend.model.counts import ModelCounts
from memcomp.frontend.model.units import without_read
from memcomp.frontend.model.windows import Line
from memcomp.ir.units import Memory, Unit
from memcomp.llm.batch_files import WaitingForBatch
from memcomp.llm.chat import ModelFailure, Reply
from memcomp.options import CompileOptions
from tests.fake_models import (
    DEEDS,
    FakeBackend,
    answer_batch,
    diary,
    diligent,
    fake_front_end,
    note,
    notes,
)


def pair(record):
    conversation = parse_conversation(record)
    return conversation, lower(conversation)


def said(*texts):
    return [{"role": "user", "name": "Ada", "content": text} for text in texts]


def enrich(backend, record=None, **options):
    with fake_front_end(backend, **options) as front_end:
        return front_end.enrich([pair(record or diary())])[0]


def model_units(result, *, summaries=False):
    ours = (unit for unit in result.memory.units if unit.origin == "model")
    return [unit for unit in ours if (unit.kind == "summary") == summaries]


def text_of(result, tokenizer, budget=500):
    options = CompileOptions(budget_tokens=budget)
    return compile_memory(result.memory, source_tokens=1, tokenizer=tokenizer, options=options).text


def test_an_accepted_reply_replaces_the_rule_made_notes():
    result = enrich(FakeBackend(), summaries=False)
    assert [unit.text for unit in result.memory.units] == DEEDS
    cello = result.memory.units[2]
    assert (cello.speaker, cello.turns, str(cello.said)) == ("user:Ada", (4,), "2024-03-03")


def test_only_a_refused_window_keeps_its_rule_made_notes():
    def balks(instructions, data):
        return "no" if "library" in data else diligent(instructions, data)

    result = enrich(FakeBackend(balks), window_tokens=128, summaries=False)
    for word, origin in (("greyhound", "model"), ("library", "embedded")):
        assert [unit.origin for unit in result.memory.units if word in unit.text] == [origin]
    assert result.counts.fallbacks == 1 < result.counts.windows


def test_of_a_long_turn_only_the_part_that_was_read_is_replaced():
    lines = [Line(0, "Ada", "I keep bees.", 8), Line(0, "Ada", "I sold the boat.", 8)]
    units = [Unit(text, "fact", "user", text, (0,)) for text in ("keeps bees", "sold boat")]
    assert without_read(Memory(units=tuple(units)), lines[:1], lines).units == (units[1],)


def test_an_empty_reply_replaces_nothing():
    record = said(
        "The old bridge across the river near the market square was painted bright green."
    )
    result = enrich(FakeBackend(lambda *_: notes()), record)
    assert result.memory == pair(record)[1]
    assert result.memory.units


def test_a_reply_that_passes_over_most_facts_is_refused():
    reply = notes(note([1], DEEDS[0]))
    result = enrich(FakeBackend(lambda *_: reply), attempts=1)
    assert result.memory == pair(diary())[1]
    assert result.counts.faults == {"empty": 1}


def test_tool_calls_and_results_stay():
    call = {"id": "1", "function": {"name": "book", "arguments": '{"seat": "14C"}'}}
    record = [
        *said("I booked a flight to Lima."),
        {"role": "assistant", "content": "", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "confirmed as QX7Z2"},
    ]
    units = enrich(FakeBackend(), record).memory.units
    assert [unit.origin for unit in units] == ["model", "embedded", "embedded"]
    assert "QX7Z2" in units[-1].text


def test_code_and_not_the_model_resolves_dates(tokenizer):
    turn = said("I moved to Lisbon yesterday.")[0] | {"timestamp": "2023-05-08T10:00:00"}
    result = enrich(FakeBackend(), [turn])
    assert model_units(result)[0].text == "moved to Lisbon yesterday"
    assert "7 May" in text_of(result, tokenizer)
    assert text_of(result, tokenizer).count("Lisbon") == 1


def test_a_summary_is_an_alternative_to_its_notes():
    result = enrich(FakeBackend())
    (summary,), (first, second, *_) = model_units(result, summaries=True), model_units(result)
    assert set(summary.covers) == {first.id, second.id}
    assert (summary.turns, summary.tags) == ((0, 2), ("profile",))


def test_a_long_conversation_gets_a_call_for_each_period_and_one_for_the_profile():
    record = diary()
    record["messages"] *= 4

    def as_facts(instructions, data):
        return diligent(instructions, data).replace('"event"', '"fact"')

    backend = FakeBackend(as_facts)
    result = enrich(backend, record, window_tokens=256)
    asked = [each.data for each in backend.requests if each.instructions == prompts.SUMMARISE]
    assert len(asked) > 2
    assert ["profile summaries" in data for data in asked] == [False] * (len(asked) - 1) + [True]
    summaries = model_units(result, summaries=True)
    assert any(other.id in unit.covers for unit in summaries for other in summaries)


def test_an_invented_summary_is_retried_and_then_left_out():
    def invents(instructions, data):
        summary = {"notes": [1, 2], "level": "profile", "text": "greyhound in Oslo", "score": 9}
        is_summary = instructions == prompts.SUMMARISE
        return json.dumps({"summaries": [summary]}) if is_summary else diligent(instructions, data)

    result = enrich(FakeBackend(invents))
    assert model_units(result, summaries=True) == []
    assert (result.counts.summary_fallbacks, result.counts.faults["unsupported"]) == (1, 3)


def test_no_call_is_made_for_what_is_trivial():
    backend = FakeBackend()
    assert enrich(backend, said("Hi!", "Thanks, bye.")).counts.trivial_windows == 1
    assert backend.requests == []
    enrich(backend, said("I moved to Lisbon."))
    assert [request.instructions for request in backend.requests] == [prompts.EXTRACT]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply('{"notes": [', "cut_off"), "cut_off"),
        (notes(), "empty"),
        (notes(note([1], "a diary", kind="quoted")), "unsupported"),
        (notes(note([1], "adopted beagle Zorblat")), "example"),
        (notes(note([1], "won 3 medals in Oslo")), "unsupported"),
        (Reply("", "failed"), "failed"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_a_bad_reply_is_retried_with_a_change_and_then_falls_back(reply, reason):
    backend = FakeBackend(lambda *_: reply)
    result = enrich(backend)
    assert result.memory == pair(diary())[1]
    assert (result.counts.windows, result.counts.fallbacks) == (1, 1)
    assert set(result.counts.faults) == {reason}
    assert len({request.key for request in backend.requests}) == len(backend.requests)
    assert len({request.temperature for request in backend.requests}) == 3


def test_a_reply_that_is_honestly_too_long_is_mended_by_smaller_windows():
    def short_of_breath(instructions, data):
        return Reply("", "cut_off") if data.count(" Ada: ") > 12 else diligent(instructions, data)

    result = enrich(FakeBackend(short_of_breath), summaries=False)
    assert [unit.text for unit in model_units(result)] == DEEDS
    assert (result.counts.fallbacks, result.counts.faults) == (0, {"cut_off": 1})


def test_a_dead_engine_is_an_error_and_no_fallback():
    def dies(*_):
        raise ModelFailure("the engine died")

    with pytest.raises(ModelFailure, match="died"):
        enrich(FakeBackend(dies), window_tokens=128)


def test_every_request_leaves_room_for_its_reply():
    backend = FakeBackend()
    with fake_front_end(backend, context_tokens=1536) as front_end:
        front_end.enrich([pair(diary())])
        count = front_end.client.profile.prompt_tokens
    assert all(count(each) + each.max_tokens < 1536 for each in backend.requests)
    with pytest.raises(UsageError, match="too short"):
        fake_front_end(backend, context_tokens=512)


def test_the_same_content_under_another_id_makes_no_call():
    backend = FakeBackend()
    first, second = enrich(backend), enrich(backend, diary("another"))
    assert second.memory == first.memory
    assert (second.counts.calls, second.counts.cached_calls) == (0, len(backend.requests))


def test_a_part_of_a_pinned_fact_cannot_stand_in_for_it(tokenizer):
    turn = said("I am allergic to peanuts and penicillin.")[0] | {"pin": True}
    result = enrich(FakeBackend(lambda *_: notes(note([1], "allergic to peanuts"))), [turn])
    assert "penicillin" in text_of(result, tokenizer, budget=16)


def test_a_note_does_not_bring_back_a_value_that_was_replaced(tokenizer):
    turns = said("I live in Porto.", "I like rain.", "I live in Lisbon now.")
    reply = notes(note([1], "lives in Porto", 9), note([3], "lives in Lisbon now", 2))
    text = text_of(enrich(FakeBackend(lambda *_: reply), turns), tokenizer)
    assert "Lisbon" in text
    assert "lives in Porto" not in text


def test_batch_files_take_a_round_for_notes_and_one_for_summaries(tmp_path):
    with open_front_end("any/model", {"batch_dir": tmp_path}) as front_end:
        for number in (1, 2):
            with pytest.raises(WaitingForBatch, match=f"results-{number}.jsonl"):
                front_end.enrich([pair(diary())])
            answer_batch(tmp_path, number)
        (result,) = front_end.enrich([pair(diary())])
    assert result.memory == enrich(FakeBackend()).memory


def test_counts_add_up_and_survive_a_flat_form():
    counts = enrich(FakeBackend(lambda *_: notes())).counts
    doubled = ModelCounts.from_dict((counts + counts).as_dict())
    assert (doubled.windows, doubled.faults["empty"]) == (2, 2 * counts.faults["empty"])


def test_a_summary_that_is_too_long_costs_only_itself():
    def rambling(instructions, data):
        reply = json.loads(diligent(instructions, data))
        if "summaries" in reply:
            reply["summaries"].append(reply["summaries"][0] | {"text": "adopted " * 60})
        return json.dumps(reply)

    assert enrich(FakeBackend(rambling)).memory == enrich(FakeBackend()).memory


def test_notes_that_overflow_the_context_are_summarised_in_halves():
    def short_sighted(instructions, data):
        is_long = instructions == prompts.SUMMARISE and data.count(" Ada: ") > len(DEEDS)
        return Reply("", "too_long") if is_long else diligent(instructions, data)

    record = said(*(f"I {deed}{again}." for again in ("", " again") for deed in DEEDS))
    counts = enrich(FakeBackend(short_sighted), record).counts
    assert (counts.summaries, counts.summary_fallbacks, counts.faults) == (2, 0, {"too_long": 1})


@pytest.mark.parametrize(
    ("text", "is_kept"),
    [("adopted Pixel, repaired fence in March", True), ("adopted Pixel, repaired fence", False)],
)
def test_a_summary_of_several_days_events_must_date_them(text, is_kept):
    def sums_up(instructions, data):
        summary = {"notes": [1, 2], "level": "period", "text": text, "score": 7}
        is_summary = instructions == prompts.SUMMARISE
        return json.dumps({"summaries": [summary]}) if is_summary else diligent(instructions, data)

    assert bool(model_units(enrich(FakeBackend(sums_up)), summaries=True)) == is_kept
