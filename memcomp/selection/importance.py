"""What a note is worth: the specific words in it, times how much its kind of statement matters."""

import math
from collections.abc import Hashable, Mapping

from memcomp.ir.tags import NOT_CURRENT, PRIORITY
from memcomp.ir.units import Memory, Unit
from memcomp.language.english.stance import is_about_health
from memcomp.language.english.words import keys_of
from memcomp.language.terms import Wording, wording
from memcomp.options import Weights
from memcomp.selection.discourse import Discourse
from memcomp.selection.memorability import Chances
from memcomp.selection.statement_types import LEAST_WEIGHT, type_factor

SCALE = 1000  # the solver works in integers

# Each is more than everything below it can add up to.
_PRIORITY_VALUE: dict[str, int] = {tag: 10 ** (13 - 2 * rank) for rank, tag in enumerate(PRIORITY)}

# Specificity.
_NAME = 1.2
_MOST_TITLE_WORDS = 3
_DATE = 0.3  # however it is written
_BARE_DATE = 0.3
_ENOUGH_TERMS = 3  # with fewer, a reader cannot tell what the note is about

# Novelty.
_NEW_NAME = 1.8
_ECHOED = 0.5
_PICKED_UP = 1.5
_OCCASION_SHARE = 0.6  # of a word's worth, the part that it earns again on another occasion
_RESTATED_SHARE = 0.4  # the same, where no event is told and so the news is old

# Memorability.
_LEARNED_SHARE = 0.5  # of a word's weight, in the geometric mean with the signals above
_PLAIN_CHANCE = 0.4  # what the network gives a word of weight 1
_FURTHER = 0.85  # a note is asked about once or twice, so each word counts less than a better one
_TALK_WEIGHT = 0.15
_TELLING_CHANCE = 0.05

_LEAST_VALUE_A_TOKEN = 0.01  # below this a note is left out, however much room there is
_STATEMENT = 0.1  # what a note says by joining its words, even if each has been used before
_SHORTENED = 0.9  # of that, so that the full wording wins where there is room
_SALIENCE_VALUE = 12
_HEAVIEST = 100.0  # of a field's weight, so that values stay within the solver's integers

Gains = dict[Hashable, int]
# A note's episode, wording, standing, weighed terms, and the value that no rendering changes.
_Profile = tuple[int, Wording, float, list[tuple[str, float]], float]


class Importance:
    """Values the notes of one memory, each in the light of all the others.

    `emphasis` maps unit ids to a further factor, by which a caller can let old notes fade.
    Notes that are not in `chances` are valued by the formula alone.
    """

    def __init__(
        self,
        memory: Memory,
        raw: Memory,
        weights: Weights,
        emphasis: Mapping[str, float] | None = None,
        chances: Chances | None = None,
    ) -> None:
        self._memory, self._weights, self._emphasis = memory, weights, emphasis or {}
        self._chances = chances or {}
        self._learned_share = min(1.0, _LEARNED_SHARE * weights.memorability)
        self._discourse = Discourse(memory, raw)
        self._units = {unit.id: unit for unit in memory.units}
        self._profiles: dict[str, _Profile] = {}

    def estimate(self, unit: Unit) -> float:
        """About what the full wording is worth by itself, for much less work than `appraise`."""
        if "timeline" in unit.tags:
            return sum(self.estimate(self._units[event]) for event in unit.covers)
        _, _, standing, weighed, fixed = self._profile(unit)
        words = sum([weight for _, weight in weighed])
        return fixed + standing * (_STATEMENT + words) + self._priority(unit)

    def is_trivial(self, unit: Unit, cost: int) -> bool:
        """Whether the full wording is left out, however much room there is."""
        _, full, standing, weighed, fixed = self._profile(unit)
        placed = min(1, (len(full.weights) + self._context_terms(unit)) / _ENOUGH_TERMS)
        words = placed * sum([weight for _, weight in weighed])
        value = fixed + standing * (_STATEMENT + words) + self._priority(unit)
        return value < _least_value(unit, cost)

    def _profile(self, unit: Unit) -> _Profile:
        if profile := self._profiles.get(unit.id):
            return profile
        emphasis = SCALE * self._emphasis.get(unit.id, 1.0) * min(unit.weight, _HEAVIEST)
        episode, full = self._memory.episode_of(unit), self._wording(unit)
        standing = emphasis * self._standing(unit, full, episode)
        weighed = self._term_weights(unit, full)
        fixed = standing * _DATE if full.numbers and not weighed and not unit.start else 0
        if unit.start:  # "something happened on 3 May" dates nothing
            fixed = standing * _DATE * min(1, max(_BARE_DATE, sum([each for _, each in weighed])))
        if unit.salience is not None:  # a model can see that a note in common words matters
            worth = emphasis * _SALIENCE_VALUE * unit.salience**2
            if weighed and standing:  # on its words, so that a repeat or a cut note earns less
                share = worth / standing / math.sqrt(len(weighed))
                weighed = [(term, weight + share) for term, weight in weighed]
            else:
                fixed += worth
        profile = self._profiles[unit.id] = (episode, full, standing, weighed, fixed)
        return profile

    def appraise(self, unit: Unit, renderings: list[tuple[str, int]]) -> list[tuple[int, Gains]]:
        """For each text and its cost: its own value, and what it offers for shared facets.

        A facet is a word of one person's, once for the whole memory and once for each occasion.
        """
        if "timeline" in unit.tags and unit.covers:
            return [self._appraise_timeline(unit) for _ in renderings]
        discourse = self._discourse
        episode, full, standing, weighed, fixed = self._profile(unit)
        statement = 0 if unit.kind == "relation" else standing * _STATEMENT
        context = self._context_terms(unit)
        owner = unit.speaker if len(discourse.people) > 1 else ""
        occasion = unit.start or (unit.said, episode)
        again = _OCCASION_SHARE if unit.kind == "event" or unit.start else _RESTATED_SHARE
        appraisals = []
        for text, cost in renderings:
            if text == unit.text:
                terms, value = full.weights, fixed + statement + self._priority(unit)
            else:
                terms, value = self._wording(unit, text).weights, fixed + statement * _SHORTENED
            scale = standing * min(1, (len(terms) + context) / _ENOUGH_TERMS)
            gains: Gains = {}
            for term, weight in weighed:
                if term not in terms:
                    continue
                if discourse.notes_with[term] < 2:
                    value += scale * weight
                elif term in full.numbers:
                    gains[owner, term, occasion] = int(scale * weight)
                else:
                    gains[owner, term] = int(scale * weight * (1 - again))
                    gains[owner, term, occasion] = int(scale * weight * again)
            trivial = value + sum(gains.values()) < _least_value(unit, cost)
            appraisals.append((0, {}) if trivial else (int(value), gains))
        return appraisals

    def _priority(self, unit: Unit) -> int:
        tags = _PRIORITY_VALUE.keys() & unit.tags
        if not tags or not NOT_CURRENT.isdisjoint(unit.tags):
            return 0
        if len(self._discourse.people) > 1 and (words := self._wording(unit).words):
            # Friends talk of diets and moods at length, and only an illness comes before all else.
            tags -= set() if is_about_health(set(keys_of(words))) else {"health"}
        if unit.weight < 1:  # a team has said that it matters less than other facts
            tags &= {"pinned"}
        return max((_PRIORITY_VALUE[tag] for tag in tags), default=0)

    def _context_terms(self, unit: Unit) -> int:
        """The terms that help a reader to place the note, besides its own."""
        describes = self._discourse.with_assistant and unit.text.startswith(("is ", "has "))
        claims = unit.field or (unit.predicate and unit.kind != "relation")
        if claims or describes:  # "is vegetarian" needs no more
            return _ENOUGH_TERMS
        if not unit.needs:
            return 0
        return sum(len(self._wording(self._units[each]).weights) for each in unit.needs)

    def _appraise_timeline(self, unit: Unit) -> tuple[int, Gains]:
        """It says all that its events say."""
        total, offers = 0, Gains()
        for event in map(self._units.__getitem__, unit.covers):
            [(value, gains)] = self.appraise(event, [(event.text, 0)])
            total += value
            offers |= {facet: max(gain, offers.get(facet, 0)) for facet, gain in gains.items()}
        return total + 1, offers

    def _wording(self, unit: Unit, text: str = "") -> Wording:
        return wording(text or unit.text, unit.language or self._memory.language)

    def _term_weights(self, unit: Unit, said: Wording) -> list[tuple[str, float]]:
        discourse, weights = self._discourse, self._weights
        before, after = discourse.heard(unit, -1), discourse.heard(unit, 1)
        chances, share = self._chances.get(unit.id), self._learned_share
        found = []
        for term, weight in said.weights.items():
            if term in discourse.speaker_terms:
                continue
            novelty = _ECHOED if term in before else _PICKED_UP if term in after else 1.0
            if term in said.names:
                weight = _NAME
                if discourse.introduces(unit, term):
                    novelty *= _NEW_NAME
            elif weight <= LEAST_WEIGHT:
                # Talk counts where the network says so: "it stands for strength". Dates do not.
                if not chances or chances[term] < _TELLING_CHANCE or _is_time(term, said):
                    continue
                weight = _TALK_WEIGHT
            weight = weight**weights.specificity * novelty**weights.novelty
            if chances:
                # The network has no vector for most names and titles, so it cannot lower them.
                learned = max(chances[term] / _PLAIN_CHANCE, term in said.names)
                weight = weight ** (1 - share) * learned**share
            if " " in term and term in said.names:
                weight *= _title_words(term, unit.text)
            found.append((term, weight))
        if chances:
            found.sort(key=lambda each: -each[1])
            found = [(term, weight * _FURTHER**rank) for rank, (term, weight) in enumerate(found)]
        return found

    def _standing(self, unit: Unit, said: Wording, episode: int) -> float:
        weights, discourse = self._weights, self._discourse
        recency = 1 + 0.1 * unit.turns[-1] / (discourse.last_turn or 1)
        learned_share = self._learned_share if unit.id in self._chances else 0
        kind = type_factor(unit, said, episode, discourse, learned_share)
        standing = kind**weights.type * recency**weights.recency
        if "repeated" in unit.tags:
            standing *= (1 + 0.2 * math.log(len(unit.turns))) ** weights.frequency
        if unit.mentions:
            links = max(discourse.links[entity] for entity in unit.mentions)
            standing *= (1 + 0.05 * math.log(links)) ** weights.centrality
        return float(standing)


def _least_value(unit: Unit, cost: int) -> float:
    """A low weight decides what gives way, and costs no note its place where there is room."""
    return SCALE * _LEAST_VALUE_A_TOKEN * cost * min(1.0, unit.weight)


def _title_words(term: str, note: str) -> int:
    """A quoted title is one term, where the same words without quotes would be a name each."""
    at = note.lower().find(term)
    capitals = sum(word[:1].isupper() for word in note[at : at + len(term)].split())
    return min(_MOST_TITLE_WORDS, max(1, capitals))


def _is_time(term: str, said: Wording) -> bool:
    return said.weights[term] == LEAST_WEIGHT or term in said.numbers
