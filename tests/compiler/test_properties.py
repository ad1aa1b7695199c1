import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memcomp import MemoryCompiler
from memcomp.ir.codec import decode_memory, encode_memory
from memcomp.ir.text import parse_memory, print_memory
from memcomp.passes.manager import PASSES
from tests.dialogues import dialogues

seeded = settings(
    derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck)
)


@seeded
@given(
    dialogues(), st.integers(1, 150), st.sampled_from(["notes", "subjects", "narrative", "json"])
)
def test_never_over_budget_and_the_same_twice(tokenizer, dialogue, budget, style):
    compiler = MemoryCompiler(budget, style=style)
    memory = compiler.compress(dialogue)
    assert tokenizer.count(memory.text) == memory.tokens <= budget
    assert compiler.compress(dialogue).text == memory.text
    assert style != "json" or isinstance(json.loads(memory.text), list)
    chosen = set(memory.selected)
    for unit in memory.ir.units:
        assert unit.id not in chosen or (
            chosen >= set(unit.needs) and chosen.isdisjoint(unit.covers)
        )


@seeded
@given(dialogues(), st.integers(1, 150))
def test_every_unit_has_a_source_and_every_removal_a_remark(dialogue, budget):
    memory = MemoryCompiler(budget).compress(dialogue)
    units = (*memory.raw_ir.units, *memory.ir.units)
    for unit in units:
        assert unit.turns
        assert all(dialogue[turn]["role"] != "system" for turn in unit.turns)
    removed = {
        remark.unit
        for step in memory.trace[1:]
        for remark in step.remarks
        if remark.action in ("dropped", "merged")
    }
    assert removed == {unit.id for unit in units} - set(memory.selected)


@seeded
@given(dialogues())
def test_passes_are_idempotent_and_the_ir_round_trips(dialogue):
    memory = MemoryCompiler().compress(dialogue).raw_ir
    for run in PASSES.values():
        memory, _ = run(memory)
        assert run(memory) == (memory, []), run.__name__
    assert parse_memory(print_memory(memory)) == memory
    assert decode_memory(encode_memory(memory)) == memory


@seeded
@given(dialogues(), st.lists(st.sampled_from(list(PASSES)), max_size=9))
def test_passes_may_run_in_any_order(dialogue, passes):
    assert MemoryCompiler(60, passes=passes).compress(dialogue).tokens <= 60
