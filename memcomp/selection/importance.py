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
    self=1.0,
    third=0.65,
    addressed=0.5,
    event=1.4,
    dated=1.7,
    answer=1.5,
    planned=1.2,
    possible=1.0,
    preference=1.0,
    linked=0.9,
    unresolved=0.4,
    generic=0.4,
    order=0.6,
    media=0.35,
    request=0.35,
    superseded=0.5,
    verdict=0.5,
    assistant=0.3,
    list=0.6,
    action=2.5,
    name=1.2,
    namefirst=1.8,
    number=1.0,
    power=1.0,
    local=0.7,
    echo=0.5,
    spread=0.0,
    recency=0.1,
    uptake=1.5,
    centrality=0.05,
    floor=0.004,
    base=0.0,
    light=0.5,
    thin=3,
    ctx=1.0,
    turn=0.0,
    burst=0.0,
    near=0.3,
    intent=0.6,
    reply=1.0,
)


class Importance:
    """Values the notes of one memory, each in the light of all the others."""

    def __init__(self, memory: Memory, raw: Memory, weights: Weights) -> None:
        self._weights = weights
        self._language = memory.language
        self._kinds = {entity.id: entity.kind for entity in memory.entities}
        self._last_turn = max((unit.turns[-1] for unit in memory.units), default=0) or 1
        self._first_use: dict[str, int] = {}
        self._uses: Counter[str] = Counter()
        self._days: dict[str, set] = {}
        self._degree: Counter[str] = Counter()
        self._said: dict[int, set[str]] = {}
        self._speaker: dict[int, str] = {}
        self._size: dict[str, int] = {}
        self._news: set[int] = set()
        self._personal: Counter[int] = Counter()
        self._assisted = "assistant" in self._kinds.values()
        for unit in raw.units:
            if (
                self._kinds[unit.speaker] != "user"
                or "filler" in unit.tags
                or unit.origin == "model"
            ):
                continue
            turn, terms = unit.turns[0], self._wording(unit, unit.text).weights
            self._speaker[turn] = unit.speaker
            self._said.setdefault(turn, set()).update(terms)
            for term in terms:
                self._first_use.setdefault(term, turn)
                self._uses[term] += 1
                self._days.setdefault(term, set()).add(unit.said)
        for unit in memory.units:
            self._degree.update(unit.mentions * (3 if unit.kind == "relation" else 1))
            self._size[unit.id] = len(self._wording(unit, unit.text).weights)
            if (
                "self" in unit.tags
                and self._kinds[unit.speaker] == "user"
                and "request" not in unit.tags
            ):
                self._personal[unit.turns[-1]] += 1
            if "dated" in unit.tags and "self" in unit.tags:
                self._news.add(unit.turns[-1])

    def _wording(self, unit: Unit, text: str) -> Wording:
        return wording(text, unit.language or self._language)

    def _heard(self, unit: Unit, turn: int) -> set[str]:
        if self._speaker.get(turn, unit.speaker) == unit.speaker:
            return set()
        return self._said[turn]

    def appraise(self, unit: Unit, text: str, cost: int) -> tuple[int, dict[Hashable, int]]:
        """The value of `text` as a rendering of `unit`, and what it offers for each facet."""
        said, weights = self._wording(unit, text), self._weights
        standing = SCALE * self._standing(unit)
        size = len(said.weights) + sum(self._size[need] for need in unit.needs)
        standing *= min(1, size / P["thin"]) ** P["ctx"]
        gains: dict[Hashable, int] = {}
        occasion = unit.start or unit.said or unit.turns[0] // 40
        before, after = self._heard(unit, unit.turns[-1] - 1), self._heard(unit, unit.turns[-1] + 1)
        for term, weight in said.weights.items():
            novelty = 1.0
            if term in said.names:
                weight = P["name"]
                if self._first_use.get(term, 1 << 30) >= unit.turns[0]:
                    novelty = P["namefirst"]
            elif weight <= 0.1:
                continue
            elif term in said.numbers:
                weight = P["number"]
            weight = weight ** (P["power"] * weights.specificity)
            uses = self._uses[term] or 1
            novelty *= uses ** -P["spread"] * (uses / len(self._days.get(term, "x"))) ** P["burst"]
            if term in before:
                novelty *= P["echo"]
            elif term in after:
                novelty *= P["uptake"]
            worth = standing * weight * novelty**weights.novelty
            local = 1.0 if term in said.numbers else P["local"]
            owner = unit.speaker if self._kinds[unit.speaker] == "user" else "user"
            gains[owner, term] = round(worth * (1 - local))
            gains[owner, term, occasion] = round(worth * local)
        value = 0.0 if unit.kind == "relation" else standing * P["base"]
        value -= SCALE * P["floor"] * (cost if text == unit.text else cost + 8)
        if unit.salience is not None:
            value += SCALE * 12 * unit.salience**2
        urgent = [_PRIORITY_VALUE[tag] for tag in PRIORITY if tag in unit.tags]
        if urgent and "superseded" not in unit.tags and text == unit.text:
            value += urgent[0]
        return round(value), gains

    def _standing(self, unit: Unit) -> float:
        weights, tags = self._weights, unit.tags
        kind = P["own"] if "own" in tags else P["self"] if "self" in tags else P["third"]
        if "addressed" in tags and self._kinds[unit.speaker] == "user":
            kind *= P["addressed"]
        if unit.kind == "event":
            kind *= P["event"]
        if unit.modality != "actual":
            kind *= P["intent"] if self._assisted else P[unit.modality]
        if self._assisted and "answer" in tags:
            kind *= P["reply"] / P["answer"]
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
            "verdict",
        ):
            if tag in tags:
                kind *= P[tag]
        if "anaphoric" in tags or "fragment" in tags or "dependent" in tags:
            kind *= P["unresolved"]
        if self._kinds[unit.speaker] != "user":
            near = sum(
                self._personal[turn] for turn in range(unit.turns[-1] - 5, unit.turns[-1] + 6)
            )
            kind *= P["assistant"] / (1 + P["near"] * near)
            if "action" in tags or "recommendation" in tags:
                kind *= P["action"]
        terms = self._wording(unit, unit.text).weights
        if terms:
            kind *= 1 - P["light"] * sum(each < 0.1 for each in terms.values()) / len(terms)
        if unit.turns[-1] in self._news and "dated" not in tags:
            kind *= 1 + P["turn"]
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
