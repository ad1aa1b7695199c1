"""The selection problem in integers, and a ledger that prices a set of choices."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct


class Option(Struct, eq=False, gc=False):
    """One rendering of a unit. At most one option of a unit is chosen.

    An option earns `value`, and each of its `gains` unless a chosen option earns as much for that
    facet already: a thing said twice is paid once. It costs `cost`, and each of its `headings`
    that is not yet paid for.
    """

    unit: int
    cost: int
    value: int
    gains: Mapping[Hashable, int]
    headings: tuple[int, ...] = ()
    text: str = ""
    most: int = 0  # what it earns when chosen alone

    def __post_init__(self) -> None:
        self.most = self.value + sum(self.gains.values())


@dataclass(frozen=True)
class Problem:
    options: Sequence[Option]
    budget: int
    heading_costs: Sequence[int] = ()
    needs: Mapping[int, Sequence[int]] = field(default_factory=dict)
    rivals: Mapping[int, Sequence[int]] = field(default_factory=dict)  # symmetric; never both


class Ledger:
    """The cost and value of the chosen options, kept up to date as they come and go."""

    def __init__(self, problem: Problem, options: Iterable[Option] = ()) -> None:
        self.problem = problem
        self.chosen: dict[int, Option] = {}
        self.cost = 0
        self.value = 0
        self.earned: dict[Hashable, int] = {}
        self.heading_uses = [0] * len(problem.heading_costs)
        self.dependants: dict[int, int] = {}
        self._offers: dict[Hashable, list[int]] = {}
        for option in options:
            self.add(option)

    def gain(self, option: Option) -> int:
        gain, earned = option.value, self.earned
        for facet, offer in option.gains.items():
            before = earned.get(facet, 0)
            if offer > before:
                gain += offer - before
        return gain

    def unpaid_headings(self, option: Option) -> int:
        costs, uses = self.problem.heading_costs, self.heading_uses
        return sum([costs[heading] for heading in option.headings if not uses[heading]])

    def add(self, option: Option) -> None:
        self.value += self.gain(option)
        self.cost += option.cost + self.unpaid_headings(option)
        self.chosen[option.unit] = option
        for facet, offer in option.gains.items():
            self._offers.setdefault(facet, []).append(offer)
            if offer > self.earned.get(facet, 0):
                self.earned[facet] = offer
        self._count(option, 1)

    def remove(self, option: Option) -> None:
        del self.chosen[option.unit]
        for facet, offer in option.gains.items():
            offers = self._offers[facet]
            offers.remove(offer)
            self.earned[facet] = max(offers, default=0)
        self._count(option, -1)
        self.value -= self.gain(option)
        self.cost -= option.cost + self.unpaid_headings(option)

    def _count(self, option: Option, step: int) -> None:
        for heading in option.headings:
            self.heading_uses[heading] += step
        for needed in self.problem.needs.get(option.unit, ()):
            self.dependants[needed] = self.dependants.get(needed, 0) + step

    def weakest_first(self) -> list[Option]:
        """The chosen options, by the value per token that would be lost with each."""

        def loss(option: Option) -> float:
            lost = option.value
            for facet, offer in option.gains.items():
                offers = self._offers[facet]
                lost += offer if len(offers) == 1 else max(0, offer - sorted(offers)[-2])
            alone = [each for each in option.headings if self.heading_uses[each] == 1]
            return lost / (option.cost + sum(self.problem.heading_costs[each] for each in alone))

        return sorted(self.chosen.values(), key=lambda option: (loss(option), option.unit))
