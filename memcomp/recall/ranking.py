"""How much each unit bears on a question: by its words, meaning, neighbours, speaker and date."""

import calendar
import re
from datetime import date
from itertools import compress

import numpy as np

from memcomp.ir.tags import NOT_CURRENT
from memcomp.ir.topics import PLAN
from memcomp.ir.units import Memory, Unit
from memcomp.language.times import resolve_times
from memcomp.linking.fading import COARSE
from memcomp.recall.lexicon import Lexicon, Scores, terms_of
from memcomp.recall.vectors import NoteVectors, normalized

# What a note gains from the best score in its own turn, the two before, the two after, and its
# episode: an answer often shares no word with the question, though the talk around it does.
_SAME_TURN, _BEFORE, _AFTER, _SAME_EPISODE = 0.5, 0.3, 0.1, 0.2
_NEARBY_WORD = 0.5
_IN_PERIOD = 0.5
_OTHER_SPEAKER = 0.5
_UNRELATED_SIMILARITY = 0.15
_OUTDATED = 0.8
_ASSISTANT = 0.75
_DAYS_TOLD_LATE = 7
_MOST_SUCCESSORS = 3
_MONTHS = {name: number for number, name in enumerate(calendar.month_name) if number}
_MONTH = re.compile(rf"(?<=\s)({'|'.join(_MONTHS)})\b(?:,? (\d{{4}}))?")
_TO_THE_ASSISTANT = re.compile(r"\b(?:you|your|assistant)\b", re.I)


class Searcher:
    """One user's linked IR, ready for any number of questions."""

    def __init__(self, memory: Memory, lexicon: Lexicon, vectors: NoteVectors | None) -> None:
        units = memory.units
        self.memory, self._lexicon = memory, lexicon
        self._embedder = vectors.embedder if vectors else None
        searched = list(map(is_searched, units))
        self._searched = np.array(searched, bool)
        texts = [unit.text for unit in compress(units, searched)]
        self._vectors = vectors.of(texts) if vectors and texts else None
        self._turns = np.array([unit.turns[0] for unit in units], np.int64)
        self._episodes = np.searchsorted(memory.episodes, self._turns, side="right")
        self._speakers = np.array([unit.speaker for unit in units], object)
        self._outdated = np.array([not NOT_CURRENT.isdisjoint(unit.tags) for unit in units], bool)
        self._successors = _successors(units)
        self._said = np.array([unit.said.toordinal() if unit.said else 0 for unit in units])

    def scores(self, question: str) -> Scores:
        """Above 0 for the units that may bear on it."""
        if not self._searched.any():
            return np.zeros(len(self._searched))
        named, topic = self._people_in(question)
        languages = {"en", self.memory.language, *(unit.language for unit in self.memory.units)}
        terms = {term for each in languages - {""} for term in terms_of(topic, each)}
        matches = self._lexicon.matches(terms)
        # A question's words are often spread over the clauses of a turn, and the turn before.
        words = sum(
            (np.maximum(each, _NEARBY_WORD * self._near(each, (-1, 0))) for each in matches),
            np.zeros(len(self._turns)),
        )
        own = (words / (words.max() or 1) + self._meaning(topic)) * self._searched
        by_episode = np.zeros(self._episodes.max() + 1)
        np.maximum.at(by_episode, self._episodes, own)
        context = (
            _SAME_TURN * self._near(own, (0,))
            + _BEFORE * self._near(own, (-1, -2))
            + _AFTER * self._near(own, (1, 2))
        )
        scores = own + context + _SAME_EPISODE * by_episode[self._episodes] * (own + context > 0)
        self._lift_successors(scores, question.casefold())
        scores += _IN_PERIOD * (scores.max() or 1) * self._in_period(question)
        for entity in self.memory.entities:
            if entity.kind == "user" and named and entity.id not in named:
                scores[self._speakers == entity.id] *= _OTHER_SPEAKER
            elif entity.kind in ("assistant", "tool") and not _TO_THE_ASSISTANT.search(question):
                scores[self._speakers == entity.id] *= _ASSISTANT
        scores[self._outdated] *= _OUTDATED
        return np.asarray(scores * self._searched)

    def _lift_successors(self, scores: Scores, question: str) -> None:
        """A question that finds an old value is about the present one, unless it names the old."""
        for old, current in self._successors:
            unit = self.memory.units[old]
            if (
                unit.field_value or unit.object or unit.value or unit.text
            ).casefold() not in question:
                scores[current] = np.maximum(scores[current], scores[old])

    def _people_in(self, question: str) -> tuple[set[str], str]:
        """The speakers whom it names, and the rest of it: their own notes leave their name out."""
        named, topic = set(), question
        for entity in self.memory.entities:
            if entity.kind == "user" and (entity.id != "user" or entity.aliases):
                names = [*entity.aliases, *([entity.name] if entity.id != "user" else [])]
                pattern = rf"\b(?:{'|'.join(map(re.escape, names))})\b(?:['’]s)?"
                topic, count = re.subn(pattern, "", topic, flags=re.I)
                if count:
                    named.add(entity.id)
        return named, " ".join(topic.split()) or question

    def _meaning(self, question: str) -> Scores:
        scores = np.zeros(len(self._turns))
        if self._embedder and self._vectors is not None:
            asked = normalized(np.array(self._embedder.embed([question]), np.float32))[0]
            similarity = (self._vectors @ asked - _UNRELATED_SIMILARITY).clip(0)
            scores[self._searched] = similarity / max(similarity.max(), _UNRELATED_SIMILARITY)
        return scores

    def _near(self, scores: Scores, offsets: tuple[int, ...]) -> Scores:
        """For each unit, the best score in the turns that lie `offsets` from its own."""
        by_turn = np.zeros(self._turns.max() + 5)
        np.maximum.at(by_turn, self._turns + 2, scores)
        return np.asarray(np.max([by_turn[self._turns + 2 + each] for each in offsets], axis=0))

    def _in_period(self, question: str) -> Scores:
        """1 for what was said in a period that the question names, or just after it."""
        found = np.zeros(len(self._said))
        if self._said.any():
            today = date.fromordinal(int(self._said.max()))
            for start, end in _periods(question, today, self.memory.language):
                late = end.toordinal() + _DAYS_TOLD_LATE
                found[(start.toordinal() <= self._said) & (self._said <= late)] = 1
        return found


def is_searched(unit: Unit) -> bool:
    """A line that only strings other units together says nothing that they do not."""
    return COARSE not in unit.tags and "timeline" not in unit.tags


def searched_texts(memory: Memory) -> list[str]:
    return [unit.text for unit in memory.units if is_searched(unit)]


def _successors(units: tuple[Unit, ...]) -> list[tuple[int, list[int]]]:
    """The place of each replaced value, with those of the later ones that still stand."""
    standing: dict[tuple[str, str], list[int]] = {}
    found = []
    for at in reversed(range(len(units))):
        unit = units[at]
        slots = [slot for slot in unit.slots if slot != PLAN]
        if unit.predicate and unit.modality == "actual":
            slots.append(unit.predicate.rpartition(":")[2])  # "changed:rent" ends "attribute:rent"
        for slot in slots if unit.kind != "relation" else ():
            later = standing.setdefault((unit.about, slot), [])
            if NOT_CURRENT.isdisjoint(unit.tags):
                later.append(at)
            elif later:
                found.append((at, later[-_MOST_SUCCESSORS:]))
    return found


def _periods(question: str, today: date, language: str) -> list[tuple[date, date]]:
    if mentions := resolve_times(question, today, language, "past"):
        return [(mention.start, mention.end) for mention in mentions]
    periods = []
    for name, written in _MONTH.findall(question):
        month = _MONTHS[name]
        year = max(1, int(written or today.year - (month > today.month)))
        periods.append(
            (date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1]))
        )
    return periods
