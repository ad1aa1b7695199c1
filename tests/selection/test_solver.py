import itertools
import random

import pytest

from memcomp.selection.problem import Ledger, Option, Problem
from memcomp.selection.solver import solve


def random_problem(seed, units):
    rng = random.Random(seed)
    options, needs, rivals = [], {}, {}
    for unit in range(units):
        day = rng.randrange(1 + units // 4)
        headings = (3 * day, 3 * day + rng.choice([1, 2]))
        for _ in range(rng.choice([1, 1, 2])):
            gains = {rng.randrange(units): rng.randint(1, 40) for _ in range(rng.randint(0, 3))}
            options.append(Option(unit, rng.randint(1, 9), rng.randint(0, 30), gains, headings))
        if unit and rng.random() < 0.25:
            needs[unit] = [rng.randrange(unit)]
        if unit and rng.random() < 0.25:
            other = rng.randrange(unit)
            rivals.setdefault(unit, []).append(other)
            rivals.setdefault(other, []).append(unit)
    heading_costs = [rng.randint(1, 4) for _ in range(3 * units + 3)]
    return Problem(options, rng.randint(1, 4 * units), heading_costs, needs, rivals)


def judged(problem, chosen):
    """The value of a choice by the definition, or None if it is not allowed."""
    units = {option.unit for option in chosen}
    headings = {heading for option in chosen for heading in option.headings}
    cost = sum(option.cost for option in chosen) + sum(problem.heading_costs[h] for h in headings)
    if cost > problem.budget or any(
        not units.issuperset(problem.needs.get(unit, ()))
        or not units.isdisjoint(problem.rivals.get(unit, ()))
        for unit in units
    ):
        return None
    facets = {facet for option in chosen for facet in option.gains}
    paid_once = sum(max(option.gains.get(facet, 0) for option in chosen) for facet in facets)
    return paid_once + sum(option.value for option in chosen)


def brute_force(problem):
    by_unit = itertools.groupby(problem.options, key=lambda option: option.unit)
    choices = itertools.product(*([None, *options] for _, options in by_unit))
    values = (judged(problem, [option for option in each if option]) for each in choices)
    return max(value for value in values if value is not None)


@pytest.mark.parametrize("seed", range(80))
def test_small_problems_are_solved_to_the_optimum(seed):
    problem = random_problem(seed, units=8)
    ledger, report = solve(problem)
    assert judged(problem, list(ledger.chosen.values())) == report.value == brute_force(problem)
    assert report.status in ("optimal", "all_fit")
    assert report.gap == 0


def test_large_problems_are_feasible_repeatable_and_never_below_greedy():
    improved = 0
    for seed in range(25):
        problem = random_problem(seed, units=150)
        ledger, report = solve(problem)
        assert judged(problem, list(ledger.chosen.values())) == report.value >= report.greedy_value
        again, _ = solve(problem)
        assert again.chosen == ledger.chosen
        improved += report.value > report.greedy_value
    assert improved


def test_the_solver_finds_what_greedy_misses():
    options = [Option(0, 6, 70, {}), Option(1, 5, 50, {}), Option(2, 5, 50, {})]
    ledger, report = solve(Problem(options, budget=10))
    assert sorted(ledger.chosen) == [1, 2]
    assert (report.status, report.greedy_value, report.value) == ("optimal", 70, 100)


def test_a_thing_said_twice_is_paid_once():
    options = [
        Option(0, 5, 0, {"cat": 50}),
        Option(1, 5, 0, {"cat": 49}),
        Option(2, 5, 0, {"dog": 9}),
    ]
    assert sorted(solve(Problem(options, budget=10))[0].chosen) == [0, 2]


def test_removing_everything_returns_a_ledger_to_zero():
    problem = random_problem(1, units=30)
    options = list({option.unit: option for option in problem.options}.values())
    ledger = Ledger(problem, options)
    for option in options:
        ledger.remove(option)
    assert (ledger.cost, ledger.value) == (0, 0)
