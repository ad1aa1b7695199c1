"""Facts about a whole conversation that bear on what any one note is worth."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from memcomp.ir.units import Memory, Unit
from memcomp.language.terms import wording

_RELATION_LINKS = 3  # a relation ties an entity to the speaker as three mentions would
_SILENT: frozenset[str] = frozenset()


class Discourse:
    """`raw` still has the questions and replies that show which words were picked up."""

    def __init__(self, memory: Memory, raw: Memory) -> None:
        self.people = {entity.id for entity in memory.entities if entity.kind == "user"}
        self.with_assistant = any(entity.kind == "assistant" for entity in memory.entities)
        # Saying the listener's name adds nothing.
        self.speaker_terms = {
            term
            for entity in memory.entities
            if entity.id.startswith("user:")
            for name in (entity.name, *entity.aliases)
            for term in wording(name, memory.language).weights
        }
        self.last_turn = max((unit.turns[-1] for unit in memory.units), default=0)
        self.links: Counter[str] = Counter()  # by entity
        self.personal_notes: Counter[int] = Counter()  # by episode
        self.assistant_notes: Counter[int] = Counter()
        self._openings: dict[int, str] = {}  # by an assistant's turn, its first note
        wordings = (wording(unit.text, unit.language or memory.language) for unit in memory.units)
        self.notes_with = Counter(chain.from_iterable(each.weights for each in wordings))
        for unit in memory.units:
            for entity in unit.mentions:
                self.links[entity] += _RELATION_LINKS if unit.kind == "relation" else 1
            if unit.speaker not in self.people:
                self.assistant_notes[memory.episode_of(unit)] += 1
                self._openings.setdefault(unit.turns[-1], unit.id)
            elif "self" in unit.tags and "request" not in unit.tags:
                self.personal_notes[memory.episode_of(unit)] += 1
        self._first_use: dict[str, int] = {}
        self._turns: dict[int, tuple[str, set[str]]] = {}
        for unit in raw.units:
            if unit.speaker in self.people and unit.origin == "embedded" and _has_content(unit):
                turn = unit.turns[0]
                terms = wording(unit.text, unit.language or raw.language).weights
                self._turns.setdefault(turn, (unit.speaker, set()))[1].update(terms)
                for term in terms:
                    self._first_use.setdefault(term, turn)

    def introduces(self, unit: Unit, term: str) -> bool:
        """Whether the note is a person's, and nobody had used the term before it."""
        first = unit.turns[0]
        return unit.speaker in self.people and self._first_use.get(term, first) >= first

    def names_an_answer(self, unit: Unit, names: Sequence[str]) -> bool:
        """Whether it opens an assistant's reply, with a name that no person had brought up."""
        turn = unit.turns[-1]
        is_new = (self._first_use.get(name, turn) >= turn for name in names)
        return self._openings.get(turn) == unit.id and any(is_new)

    def heard(self, unit: Unit, offset: int) -> frozenset[str] | set[str]:
        """The terms of the turn `offset` away from the unit's, if another person spoke it."""
        speaker, terms = self._turns.get(unit.turns[-1] + offset, (unit.speaker, _SILENT))
        return _SILENT if speaker == unit.speaker else terms


def _has_content(unit: Unit) -> bool:
    return "filler" not in unit.tags and "greeting" not in unit.tags
