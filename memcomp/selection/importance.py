"""What a note is worth: the specific words in it, times how much its kind of statement matters."""

import math
from collections import Counter
from collections.abc import Hashable

from memcomp.ir.tags import PRIORITY
from memcomp.ir.units import Memory, Unit
from memcomp.language.terms import Wording, wording
from memcomp.options import Weights

SCALE = 1000  # the solver works in integers
_PRIORITY_VALUE = {tag: 10 ** (9 - 2 * rank) for rank, tag in enumerate(PRIORITY)}

P = dict(
    own=1.0,
    self=0.8,
    third=0.5,
    addressed=0.35,
    event=1.3,
    dated=1.3,
    answer=1.3,
    planned=1.0,
    possible=0.8,
    preference=1.2,
    linked=0.9,
    unresolved=0.3,
    generic=0.2,
    order=0.3,
    media=0.3,
    request=0.35,
    superseded=0.5,
    assistant=0.3,
    list=0.6,
    action=2.5,
    name=0.6,
    number=0.3,
    power=1.0,
    local=0.3,
    echo=0.5,
    spread=0.0,
    later=0.9,
    recency=0.1,
    uptake=0.3,
    centrality=0.05,
    floor=0.004,
    base=0.1,
    length=0.0,
    light=0.0,
    place=0.0,
    ask=1.0,
)


class Importance:
    """Values the notes of one memory, each in the light of all the others."""

    def __init__(self, memory: Memory, weights: Weights) -> None:
        self._weights = weights
        self._language = memory.language
        self._kinds = {entity.id: entity.kind for entity in memory.entities}
        self._last_turn = max((unit.turns[-1] for unit in memory.units), default=0) or 1
        self._first_use: dict[str, Unit] = {}
        self._uses: Counter[str] = Counter()
        self._taken_up: set[str] = set()
        self._degree: Counter[str] = Counter()
        self._turn_units: Counter[int] = Counter()
        self._place: dict[str, int] = {}
        for unit in memory.units:
            self._degree.update(unit.mentions * (3 if unit.kind == "relation" else 1))
            if unit.kind in ("relation", "summary") or self._kinds[unit.speaker] != "user":
                continue
            self._place[unit.id] = self._turn_units[unit.turns[-1]]
            self._turn_units[unit.turns[-1]] += 1
            for term in self._wording(unit, unit.text).weights:
                self._uses[term] += 1
                first = self._first_use.setdefault(term, unit)
                if first.speaker != unit.speaker and unit.turns[-1] - first.turns[-1] <= 2:
                    self._taken_up.add(term)

    def _wording(self, unit: Unit, text: str) -> Wording:
        return wording(text, unit.language or self._language)

    def appraise(self, unit: Unit, text: str, cost: int) -> tuple[int, dict[Hashable, int]]:
        """The value of `text` as a rendering of `unit`, and what it offers for each facet."""
        said, weights = self._wording(unit, text), self._weights
        standing = SCALE * self._standing(unit)
        gains: dict[Hashable, int] = {}
        occasion = unit.start or unit.said or unit.turns[0] // 40
        for term, weight in said.weights.items():
            if weight <= 0.1 and term not in said.names:
                continue
            if term in said.names:
                weight = max(weight, 0.7) + P["name"]
            elif term in said.numbers:
                weight += P["number"]
            weight = weight ** (P["power"] * weights.specificity)
            first = self._first_use.get(term, unit)
            novelty = 1 / (1 + P["spread"] * math.log(self._uses[term] or 1))
            if first.turns[0] < unit.turns[0]:
                echoed = first.speaker != unit.speaker and first.said == unit.said
                novelty *= P["echo"] if echoed else P["later"]
            elif term in self._taken_up:
                novelty *= 1 + P["uptake"]
            worth = standing * weight * novelty**weights.novelty
            local = 1.0 if term in said.numbers else P["local"]
            owner = unit.speaker if self._kinds[unit.speaker] == "user" else "user"
            gains[owner, term] = round(worth * (1 - local))
            gains[owner, term, occasion] = round(worth * local)
        value = 0.0 if unit.kind == "relation" else standing * P["base"]
        value -= SCALE * P["floor"] * (cost if text == unit.text else cost + 8)
        urgent = [_PRIORITY_VALUE[tag] for tag in PRIORITY if tag in unit.tags]
        if urgent and "superseded" not in unit.tags and text == unit.text:
            value += urgent[0]
        return round(value), gains

    def _standing(self, unit: Unit) -> float:
        weights, tags = self._weights, unit.tags
        kind = P["own"] if "own" in tags else P["self"] if "self" in tags else P["third"]
        if "addressed" in tags and self._kinds[unit.speaker] == "user" and "own" not in tags:
            kind *= P["addressed"]
        if unit.kind == "event":
            kind *= P["event"]
        if unit.modality != "actual":
            kind *= P[unit.modality]
        for tag in (
            "dated",
            "answer",
            "preference",
            "linked",
            "generic",
            "order",
            "media",
            "request",
            "superseded",
            "list",
        ):
            if tag in tags:
                kind *= P[tag]
        if "anaphoric" in tags or "fragment" in tags or "dependent" in tags:
            kind *= P["unresolved"]
        if self._kinds[unit.speaker] != "user":
            kind *= P["assistant"]
            if "action" in tags or "recommendation" in tags:
                kind *= P["action"]
        words = self._wording(unit, unit.text).words
        if words:
            kind *= 1 - P["light"] * min(
                1, 3 * sum(0 < each.weight < 0.1 for each in words) / len(words)
            )
        kind /= 1 + P["place"] * self._place.get(unit.id, 0)
        if unit.salience is not None:
            kind = 0.8 + 2 * unit.salience
        recency = 1 + P["recency"] * unit.turns[-1] / self._last_turn
        frequency = 1 + 0.2 * math.log(len(unit.turns)) if "repeated" in tags else 1
        degree = max((self._degree[entity] for entity in unit.mentions), default=1)
        centrality = 1 + P["centrality"] * math.log(degree)
        return float(
            kind**weights.type
            * recency**weights.recency
            * frequency**weights.frequency
            * centrality**weights.centrality
        )
