"""A first answer: take the best value per token until nothing more fits."""

import heapq

from memcomp.selection.problem import Ledger, Option

# Later notes will share a new heading, so the first is ranked as if it paid this part of it.
_HEADING_SHARE = 0.4


def fill_greedily(ledger: Ledger, budget: int) -> list[Option]:
    """Add to `ledger` up to `budget`. Returns the options that did not fit, best first.

    A gain can only shrink as others are chosen, so it is recomputed only at the top of the heap.
    """
    options = ledger.problem.options
    cheapest: dict[int, Option] = {}
    waiting: dict[tuple[str, int], list[int]] = {}  # options that get cheaper when this is paid
    for at, option in enumerate(options):
        if option.unit not in cheapest or option.cost < cheapest[option.unit].cost:
            cheapest[option.unit] = option
        for unit in ledger.problem.needs.get(option.unit, ()):
            waiting.setdefault(("unit", unit), []).append(at)
        if option.headings:
            waiting.setdefault(("heading", option.headings[-1]), []).append(at)
    heap = [(-_best_case(ledger, option), at) for at, option in enumerate(options)]
    heapq.heapify(heap)
    left_out: dict[int, float] = {}
    while heap:
        _, at = heapq.heappop(heap)
        option = options[at]
        if ledger.chosen.get(option.unit) is option:
            continue
        move = _plan(ledger, option, cheapest)
        if move is None:
            continue
        added, removed, gain, cost, density = move
        if gain <= 0:
            continue
        if ledger.cost + cost > budget:
            left_out[at] = density
            continue
        if heap and density < -heap[0][0]:
            heapq.heappush(heap, (-density, at))
            continue
        _apply(ledger, added, removed)
        for each in added:
            paid = [("unit", each.unit), *(("heading", heading) for heading in each.headings[-1:])]
            for other in (other for key in paid for other in waiting.pop(key, ())):
                heapq.heappush(heap, (-_best_case(ledger, options[other]), other))
    ranked = sorted(left_out, key=lambda at: (-left_out[at], at))
    return [options[at] for at in ranked if ledger.chosen.get(options[at].unit) is not options[at]]


def _best_case(ledger: Ledger, option: Option) -> float:
    return ledger.gain(option) / option.cost


def _plan(
    ledger: Ledger, option: Option, cheapest: dict[int, Option]
) -> tuple[list[Option], list[Option], int, int, float] | None:
    """What choosing `option` adds and displaces, and that move's gain, cost and density."""
    problem, unit = ledger.problem, option.unit
    if unit not in problem.needs and unit not in problem.rivals and unit not in ledger.chosen:
        gain, headings = ledger.gain(option), ledger.unpaid_headings(option)
        density = gain / (option.cost + _HEADING_SHARE * headings)
        return [option], [], gain, option.cost + headings, density
    added = {unit: option}
    pending = [unit]
    while pending:
        for needed in problem.needs.get(pending.pop(), ()):
            if needed not in ledger.chosen and needed not in added:
                if needed not in cheapest:
                    return None
                added[needed] = cheapest[needed]
                pending.append(needed)
    rivals = {rival for each in added for rival in problem.rivals.get(each, ())}
    required = {needed for each in added for needed in problem.needs.get(each, ())}
    if not rivals.isdisjoint(added) or not rivals.isdisjoint(required):
        return None
    if any(ledger.dependants.get(rival) for rival in rivals):
        return None
    removed = [ledger.chosen[each] for each in sorted(rivals | {unit}) if each in ledger.chosen]
    headings = ledger.unpaid_headings(option)
    value, cost = ledger.value, ledger.cost
    _apply(ledger, list(added.values()), removed)
    gain, cost = ledger.value - value, ledger.cost - cost
    _apply(ledger, removed, list(added.values()))
    density = gain / max(0.5, cost - (1 - _HEADING_SHARE) * headings)
    return list(added.values()), removed, gain, cost, density


def _apply(ledger: Ledger, added: list[Option], removed: list[Option]) -> None:
    for option in removed:
        ledger.remove(option)
    for option in added:
        ledger.add(option)
