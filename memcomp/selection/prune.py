"""From a memory and a budget to the text: price every rendering, solve, and recount."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from memcomp.ir.remarks import Remark
from memcomp.ir.tags import PRIORITY
from memcomp.ir.units import Memory, Unit
from memcomp.language.english.shorten import shorter
from memcomp.language.terms import wording
from memcomp.render.layout import Layout
from memcomp.selection.greedy import fill_greedily
from memcomp.selection.importance import SCALE, Importance
from memcomp.selection.problem import Ledger, Option, Problem
from memcomp.selection.solver import SolverReport, solve
from memcomp.tokens import Tokenizer

_USE_AT_LEAST = 0.99
_SMALLEST_NOTE_TOKENS = 4
_REFILLS = 3
_SHORTLIST_BUDGETS = 1.2
_SHORTLIST_SPARE_TOKENS = 600
_CHARACTERS_A_TOKEN = 5  # rather too many, so that the shortlist errs on the long side
_THING_WEIGHT = 0.5
_KEPT_WHOLE = frozenset({*PRIORITY, "call", "result", "list", "quotation", "error", "timeline"})


@dataclass(frozen=True, slots=True)
class Selection:
    text: str
    tokens: int
    importance: dict[str, float]
    remarks: tuple[Remark, ...]
    solver: SolverReport
    wordings: dict[str, str]  # of the selected notes, as they are printed


def prune_by_importance(
    memory: Memory, importance: Importance, budget_tokens: int, layout: Layout, tokenizer: Tokenizer
) -> Selection:
    worths = [importance.estimate(unit) for unit in memory.units]
    room = _SHORTLIST_BUDGETS * budget_tokens + _SHORTLIST_SPARE_TOKENS
    while True:
        listed = _shortlist(memory.units, worths, budget_tokens, room)
        ledger, report = solve(_pose(memory, listed, importance, budget_tokens, layout, tokenizer))
        full = ledger.cost >= _USE_AT_LEAST * budget_tokens - _SMALLEST_NOTE_TOKENS
        settled = full and report.status not in ("all_fit", "optimal")
        if settled or len(listed) == len(memory.units):
            break
        room *= 4  # the best notes left room, or were too few to prove anything

    def written() -> tuple[str, int]:
        chosen = sorted(ledger.chosen.items())
        text = layout.render([(memory.units[at], option.text) for at, option in chosen])
        return text, tokenizer.count(text)

    # Tokens can merge or split where two pieces meet, so only the final text's count is trusted.
    text, tokens = written()
    margin = 0  # by how much refills have overshot
    for refills_left in range(_REFILLS, -1, -1):
        while tokens > budget_tokens and ledger.chosen:
            margin += (tokens - budget_tokens) * (refills_left < _REFILLS)
            _shed(ledger, tokens - budget_tokens)
            text, tokens = written()
        has_all = report.status == "all_fit" and ledger.value == report.value
        if has_all or not refills_left or tokens >= _USE_AT_LEAST * budget_tokens:
            break
        value = ledger.value
        fill_greedily(ledger, ledger.cost + budget_tokens - tokens - margin)
        if ledger.value == value:
            break
        text, tokens = written()
    if tokens > budget_tokens:
        text, tokens = "", 0
    by_id = {unit.id: worth / SCALE for unit, worth in zip(memory.units, worths, strict=True)}
    wordings = {memory.units[at].id: option.text for at, option in sorted(ledger.chosen.items())}
    return Selection(text, tokens, by_id, _remarks(memory, ledger), report, wordings)


def _pose(
    memory: Memory,
    listed: list[int],
    importance: Importance,
    budget_tokens: int,
    layout: Layout,
    tokenizer: Tokenizer,
) -> Problem:
    units = memory.units
    places = {unit.id: at for at, unit in enumerate(units)}
    needed = {need for unit in units for need in unit.needs}
    renderings = {
        at: _renderings(units[at], units[at].language or memory.language, units[at].id in needed)
        for at in listed
    }
    costs = iter(
        tokenizer.count_each(
            layout.entry(units[at], text) for at, texts in renderings.items() for text in texts
        )
    )
    heading_places: dict[Hashable, int] = {}
    heading_texts: list[str] = []
    options = []
    for at, texts in renderings.items():
        unit, headings = units[at], []
        for key, heading in layout.headings(unit):
            if key not in heading_places:
                heading_places[key] = len(heading_texts)
                heading_texts.append(heading)
            headings.append(heading_places[key])
        priced = [(text, max(1, next(costs))) for text in texts]
        for (text, cost), (value, gains) in zip(
            priced, importance.appraise(unit, priced), strict=True
        ):
            options.append(Option(at, cost, value, gains, tuple(headings), text))
    rivals: dict[int, list[int]] = {}
    for at, unit in enumerate(units):
        for covered in unit.covers:
            rivals.setdefault(at, []).append(places[covered])
            rivals.setdefault(places[covered], []).append(at)
    needs = {
        at: [places[need] for need in unit.needs] for at, unit in enumerate(units) if unit.needs
    }
    return Problem(options, budget_tokens, tokenizer.count_each(heading_texts), needs, rivals)


def _shortlist(
    units: Sequence[Unit], worths: list[float], budget_tokens: int, room: float
) -> list[int]:
    """The places of the best notes, enough to fill `room` tokens, and of all they need."""
    sizes = [max(1.0, len(unit.text) / _CHARACTERS_A_TOKEN) for unit in units]
    if sum(sizes) <= room:
        return list(range(len(units)))
    densities = [worth / size for worth, size in zip(worths, sizes, strict=True)]
    places = {unit.id: at for at, unit in enumerate(units)}
    listed: set[int] = set()
    for best in sorted(range(len(units)), key=densities.__getitem__, reverse=True):
        if room <= 0:
            break
        if sizes[best] <= _SHORTLIST_BUDGETS * budget_tokens and not units[best].covers:
            room -= sizes[best]  # what cannot fit, or only stands in for others, fills no budget
        pending = [best]
        while pending:
            if (at := pending.pop()) not in listed:
                listed.add(at)
                pending += [places[need] for need in units[at].needs]
    return sorted(listed)


def _renderings(unit: Unit, language: str, is_needed: bool) -> tuple[str, ...]:
    if unit.field:  # any of its words may be the value
        return (unit.text,)
    texts = [unit.short] if unit.short else []
    is_prose = _KEPT_WHOLE.isdisjoint(unit.tags) and "?" not in unit.text
    if language == "en" and unit.origin == "embedded" and is_prose:
        words = wording(unit.short or unit.text, language).words
        texts += shorter(words, unit.kind == "event", "own" in unit.tags)
    if texts and (is_needed or unit.value):
        required = set(wording(unit.value, language).weights)
        full = wording(unit.text, language).weights
        if is_needed:  # what follows may refer to any thing in it
            required.update(term for term, weight in full.items() if weight > _THING_WEIGHT)
        required.intersection_update(full)
        texts = [text for text in texts if required <= wording(text, language).weights.keys()]
    return tuple(dict.fromkeys([unit.text, *texts]))


def _shed(ledger: Ledger, excess_tokens: int) -> None:
    target = ledger.cost - excess_tokens
    weakest = ledger.weakest_first()
    for option in [each for each in weakest if not ledger.dependants.get(each.unit)] or weakest:
        ledger.remove(option)
        if ledger.cost <= target:
            return


def why_kept(unit: Unit, text: str) -> str:
    if text != unit.text:
        return "shortened"
    return next((tag for tag in PRIORITY if tag in unit.tags), "selected")


def _remarks(memory: Memory, ledger: Ledger) -> tuple[Remark, ...]:
    remarks = []
    full_wordings = {option.unit: option for option in reversed(ledger.problem.options)}
    for at, unit in enumerate(memory.units):
        rivals = [rival for rival in ledger.problem.rivals.get(at, ()) if rival in ledger.chosen]
        if chosen := ledger.chosen.get(at):
            remarks.append(Remark("kept", why_kept(unit, chosen.text), unit.id))
        elif rivals:
            remarks.append(Remark("dropped", "covered", unit.id, memory.units[rivals[0]].id))
        elif not (option := full_wordings.get(at)):
            remarks.append(Remark("dropped", "over_budget", unit.id))
        else:
            alone, gain = option.most, ledger.gain(option)
            reason = "trivial" if not alone else "redundant" if 2 * gain < alone else "over_budget"
            remarks.append(Remark("dropped", reason, unit.id))
    return tuple(remarks)
