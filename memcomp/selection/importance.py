"""What a note is worth: the specific words in it, times how much its kind of statement matters."""

import math
from collections.abc import Hashable

from memcomp.ir.tags import PRIORITY
from memcomp.ir.units import Memory, Unit
from memcomp.language.terms import Wording, wording
from memcomp.options import Weights
from memcomp.selection.discourse import Discourse

SCALE = 1000  # the solver works in integers
_PRIORITY_VALUE = {tag: 10 ** (9 - 2 * rank) for rank, tag in enumerate(PRIORITY)}

P = dict(
    third=0.65,
    addressed=0.5,
    event=1.4,
    dated=1.7,
    answer=1.5,
    planned=1.2,
    linked=0.9,
    anaphoric=0.4,
    fragment=0.4,
    dependent=0.4,
    generic=0.4,
    order=0.6,
    media=0.4,
    request=0.25,
    superseded=0.5,
    verdict=0.5,
    pasted=0.3,
    assistant=0.6,
    list=1.0,
    action=3,
    recommendation=2,
    call=0.5,
    result=0.7,
    near=0.3,
    told=0.3,
    intent=0.5,
    athird=1.0,
    name=1.2,
    namefirst=1.8,
    local=0.7,
    echo=0.5,
    recency=0.1,
    uptake=1.5,
    centrality=0.05,
    floor=0.004,
    light=0.5,
    thin=3,
    aname=1.0,
)
TAGS = (
    "dated",
    "linked",
    "anaphoric",
    "fragment",
    "dependent",
    "generic",
    "order",
    "media",
    "request",
    "superseded",
    "verdict",
    "pasted",
    "list",
    "action",
    "recommendation",
    "call",
    "result",
)


class Importance:
    """Values the notes of one memory, each in the light of all the others."""

    def __init__(self, memory: Memory, raw: Memory, weights: Weights) -> None:
        self._memory, self._weights = memory, weights
        self._discourse = Discourse(memory, raw)
        self._units = {unit.id: unit for unit in memory.units}

    def _wording(self, unit: Unit, text: str) -> Wording:
        return wording(text, unit.language or self._memory.language)

    def appraise(self, unit: Unit, text: str, cost: int) -> tuple[int, dict[Hashable, int]]:
        """The value of `text` as a rendering of `unit`, and what it offers for each facet."""
        said, weights, discourse = self._wording(unit, text), self._weights, self._discourse
        context = (self._units[need] for need in unit.needs)
        size = len(said.weights) + sum(
            len(self._wording(each, each.text).weights) for each in context
        )
        standing = SCALE * self._standing(unit) * min(1, size / P["thin"])
        gains: dict[Hashable, int] = {}
        person = unit.speaker in discourse.people
        owner = unit.speaker if len(discourse.people) > 1 else ""
        occasion = unit.start or (unit.said, self._memory.episode_of(unit))
        before, after = discourse.heard(unit, -1), discourse.heard(unit, 1)
        for term, weight in said.weights.items():
            novelty = 1.0
            if term in said.names:
                weight = P["name"]
                if discourse.introduces(unit, term):
                    novelty = P["namefirst"] if person else P["aname"]
            elif weight <= 0.1:
                continue
            if term in before:
                novelty *= P["echo"]
            elif term in after:
                novelty *= P["uptake"]
            worth = standing * weight**weights.specificity * novelty**weights.novelty
            local = 1.0 if term in said.numbers else P["local"]
            gains[owner, term] = round(worth * (1 - local))
            gains[owner, term, occasion] = round(worth * local)
        value = -SCALE * P["floor"] * (cost if text == unit.text else cost + 8)
        if unit.salience is not None:
            value += SCALE * 12 * unit.salience**2
        urgent = [_PRIORITY_VALUE[tag] for tag in PRIORITY if tag in unit.tags]
        if urgent and "superseded" not in unit.tags and text == unit.text:
            value += urgent[0]
        return round(value), gains

    def _standing(self, unit: Unit) -> float:
        weights, tags, discourse = self._weights, unit.tags, self._discourse
        kind = 1.0 if "own" in tags or "self" in tags else P["third"]
        if unit.kind == "event":
            kind *= P["event"]
        for tag in tags:
            if tag in TAGS:
                kind *= P[tag]
        if unit.speaker not in discourse.people:
            episode = self._memory.episode_of(unit)
            kind *= (
                P["assistant"]
                / (1 + P["near"] * discourse.personal_notes[episode])
                / discourse.assistant_notes[episode] ** P["told"]
            )
        elif discourse.with_assistant:
            if unit.modality != "actual":
                kind *= P["intent"]
            if "self" not in tags:
                kind *= P["athird"]
        else:
            if unit.modality == "planned":
                kind *= P["planned"]
            if "addressed" in tags:
                kind *= P["addressed"]
            if "answer" in tags:
                kind *= P["answer"]
        terms = self._wording(unit, unit.text).weights
        if terms:
            kind *= 1 - P["light"] * sum(each < 0.1 for each in terms.values()) / len(terms)
        if unit.salience is not None:
            kind = 0.8 + 2 * unit.salience
        recency = 1 + P["recency"] * unit.turns[-1] / (discourse.last_turn or 1)
        frequency = 1 + 0.2 * math.log(len(unit.turns)) if "repeated" in tags else 1
        degree = max((discourse.links[entity] for entity in unit.mentions), default=1)
        centrality = 1 + P["centrality"] * math.log(degree)
        return float(
            kind**weights.type
            * recency**weights.recency
            * frequency**weights.frequency
            * centrality**weights.centrality
        )
