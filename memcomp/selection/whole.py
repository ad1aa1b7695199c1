"""The selection where there is nothing to choose, as in most of an archive's conversations."""

from memcomp.ir.remarks import Remark
from memcomp.ir.units import Memory, Unit
from memcomp.render.layout import Layout
from memcomp.selection.importance import SCALE, Importance
from memcomp.selection.prune import Selection, why_kept
from memcomp.selection.solver import SolverReport
from memcomp.tokens import Tokenizer

_CHARACTERS_A_TOKEN = 4


def may_fit_whole(memory: Memory, budget_tokens: int) -> bool:
    """A quick guess. A summary is an alternative to its notes, so it always calls for a choice."""
    characters = sum([len(unit.text) for unit in memory.units])
    return characters <= _CHARACTERS_A_TOKEN * budget_tokens and not any(
        unit.covers and unit.kind != "relation" for unit in memory.units
    )


def keep_whole(
    memory: Memory, importance: Importance, budget_tokens: int, layout: Layout, tokenizer: Tokenizer
) -> Selection | None:
    """Every note that is worth its tokens, in its full wording. None if that is over budget."""
    worths = {unit.id: importance.estimate(unit) for unit in memory.units}
    kept = _worth_saying(memory, importance)
    notes = [(unit, unit.text) for unit in memory.units if unit.id in kept]
    text = layout.render(notes)
    if (tokens := tokenizer.count(text)) > budget_tokens:
        return None
    value = int(sum(worths[unit.id] for unit, _ in notes))
    return Selection(
        text,
        tokens,
        {unit: worth / SCALE for unit, worth in worths.items()},
        tuple(_remark(unit, kept) for unit in memory.units),
        SolverReport("all_fit", 0.0, value, value),
        {unit.id: wording for unit, wording in notes},
    )


def _worth_saying(memory: Memory, importance: Importance) -> set[str]:
    by_id = {unit.id: unit for unit in memory.units}
    worthy = [
        unit
        for unit in memory.units
        if not importance.is_trivial(unit, 1 + len(unit.text) // _CHARACTERS_A_TOKEN)
    ]
    kept: set[str] = set()
    pending = [unit.id for unit in worthy if not unit.covers]
    while pending:
        if (each := pending.pop()) not in kept:
            kept.add(each)
            pending += by_id[each].needs
    return kept | {unit.id for unit in worthy if unit.covers and kept.isdisjoint(unit.covers)}


def _remark(unit: Unit, kept: set[str]) -> Remark:
    if unit.id in kept:
        return Remark("kept", why_kept(unit, unit.text), unit.id)
    if rival := next((each for each in unit.covers if each in kept), None):
        return Remark("dropped", "covered", unit.id, rival)
    return Remark("dropped", "trivial", unit.id)
