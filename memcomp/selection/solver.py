"""Improves the greedy answer with CP-SAT, on the choices near the margin.

The whole model takes CP-SAT seconds. The notes that are clearly in stay in, those clearly out
stay out, and the rest are decided exactly.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from memcomp.selection.greedy import fill_greedily
from memcomp.selection.problem import Ledger, Option, Problem

_CORE_CHOSEN = 10
_CORE_LEFT_OUT = 14
_EFFORT = 0.01  # in CP-SAT's deterministic seconds, so that a busy machine gives the same answer

Status = Literal["all_fit", "optimal", "core_optimal", "feasible", "greedy"]


@dataclass(frozen=True, slots=True)
class SolverReport:
    """How the selection ended.

    `optimal` is proven over every option and `core_optimal` over those near the margin.
    `feasible` and `greedy` mean that the effort ran out, with or without a better answer.
    `gap` is the share by which the bound on those options still exceeds the answer.
    """

    status: Status
    gap: float
    value: int
    greedy_value: int


def solve(problem: Problem) -> tuple[Ledger, SolverReport]:
    ledger = Ledger(problem)
    left_out = fill_greedily(ledger, problem.budget)
    greedy_value = ledger.value
    if not left_out and not problem.rivals:
        return ledger, SolverReport("all_fit", 0.0, greedy_value, greedy_value)
    whole = len(problem.options) <= _CORE_CHOSEN + _CORE_LEFT_OUT
    if not left_out and not whole:
        return ledger, SolverReport("all_fit", 0.0, greedy_value, greedy_value)
    released = list(ledger.chosen.values()) if whole else _marginal(ledger)
    for option in released:
        ledger.remove(option)
    core = list(problem.options) if whole else _core(ledger, released, left_out)
    greedy_gain = greedy_value - ledger.value
    picked, gain, bound = _decide(ledger, core)
    improved = picked is not None and gain > greedy_gain
    for option in picked if improved and picked is not None else released:
        ledger.add(option)
    gain = max(gain, greedy_gain)
    status: Status = "feasible" if improved else "greedy"
    if picked is not None and bound <= gain:
        status = "optimal" if whole else "core_optimal"
    gap = max(0.0, (bound - gain) / bound) if bound > 0 else 0.0
    return ledger, SolverReport(status, gap, ledger.value, greedy_value)


def _marginal(ledger: Ledger) -> list[Option]:
    loose = (each for each in ledger.weakest_first() if not ledger.dependants.get(each.unit))
    return [option for _, option in zip(range(_CORE_CHOSEN), loose, strict=False)]


def _core(ledger: Ledger, released: list[Option], left_out: list[Option]) -> list[Option]:
    core, problem = list(released), ledger.problem
    for option in left_out:
        if len(core) >= len(released) + _CORE_LEFT_OUT:
            break
        blocked = (option.unit, *problem.rivals.get(option.unit, ()))
        if not any(unit in ledger.chosen for unit in blocked):
            core.append(option)
    return core


def _decide(fixed: Ledger, core: Sequence[Option]) -> tuple[list[Option] | None, int, float]:
    """The best of `core` to add to `fixed`, what that gains, and a bound on any such gain."""
    from ortools.sat.python import cp_model  # slow to import, and not needed when all fits

    problem, model = fixed.problem, cp_model.CpModel()
    takes = [model.new_bool_var("") for _ in core]
    by_unit: dict[int, list[Any]] = {}
    by_heading: dict[int, list[Any]] = {}
    offers: dict[Hashable, list[tuple[int, int]]] = {}
    for at, (option, take) in enumerate(zip(core, takes, strict=True)):
        by_unit.setdefault(option.unit, []).append(take)
        for heading in option.headings:
            if not fixed.heading_uses[heading]:
                by_heading.setdefault(heading, []).append(take)
        for facet, offer in option.gains.items():
            if (extra := offer - fixed.earned.get(facet, 0)) > 0:
                offers.setdefault(facet, []).append((extra, at))

    for unit, renderings in by_unit.items():
        if len(renderings) > 1:
            model.add_at_most_one(renderings)
        for rival in problem.rivals.get(unit, ()):
            if rival > unit and rival in by_unit:
                model.add_at_most_one(renderings + by_unit[rival])
        for needed in problem.needs.get(unit, ()):
            if needed not in fixed.chosen:
                for take in renderings:
                    model.add_bool_or([~take, *by_unit.get(needed, ())])

    spent, costs = list(takes), [option.cost for option in core]
    for heading, users in by_heading.items():
        paid = model.new_bool_var("")
        for take in users:
            model.add_implication(take, paid)
        spent.append(paid)
        costs.append(problem.heading_costs[heading])
    model.add(cp_model.LinearExpr.weighted_sum(spent, costs) <= problem.budget - fixed.cost)

    earners, values = list(takes), [option.value for option in core]
    for takers, value in _layers(offers).items():
        if len({core[at].unit for at in takers}) == 1:
            for at in takers:
                values[at] += value
            continue
        earned = model.new_bool_var("")
        model.add_bool_or([~earned, *(takes[at] for at in takers)])
        earners.append(earned)
        values.append(value)
    model.maximize(cp_model.LinearExpr.weighted_sum(earners, values))

    solver = cp_model.CpSolver()
    settings = solver.parameters
    settings.num_workers, settings.random_seed, settings.max_deterministic_time = 1, 0, _EFFORT
    settings.cp_model_presolve = False  # it takes longer than the search, at this size
    settings.symmetry_level = settings.cp_model_probing_level = 0
    settings.catch_sigint_signal = False  # Ctrl-C belongs to the caller
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None, 0, float(sum(value for value in values if value > 0))
    picked = [
        option for option, take in zip(core, takes, strict=True) if solver.boolean_value(take)
    ]
    return picked, round(solver.objective_value), round(solver.best_objective_bound)


def _layers(offers: dict[Hashable, list[tuple[int, int]]]) -> dict[tuple[int, ...], int]:
    """A facet pays its best chosen offer: each step up is earned by any offer that high."""
    layers: dict[tuple[int, ...], int] = {}
    for made in offers.values():
        made.sort(reverse=True)
        for count, (offer, _) in enumerate(made, 1):
            step = offer - (made[count][0] if count < len(made) else 0)
            if step:
                takers = tuple(sorted(at for _, at in made[:count]))
                layers[takers] = layers.get(takers, 0) + step
    return layers
