"""Where an assistant or a tool repeats a person's notes that are about to go."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from memcomp.compiler.withdrawal.reading import Reading
from memcomp.frontend.forget.stems import content_stems
from memcomp.ir.units import Unit
from memcomp.language.terms import wording

Stems = frozenset[str]


@dataclass(frozen=True, slots=True)
class _Value:
    stems: Stems
    turn: int


class Echoes:
    """In a reply, any word of its turn that goes will do. Elsewhere it takes a value or a name.

    A value that a person or a tool gives in the same conversation is no echo there.
    """

    def __init__(
        self, reading: Reading, gone: Collection[str], conversation_of: Callable[[int], str]
    ) -> None:
        self._conversation_of = conversation_of
        raw = reading.raw
        self._others = {at for each in raw.entities if each.kind != "user" for at in each.turns}
        self._tools = {at for each in raw.entities if each.kind == "tool" for at in each.turns}
        self._replied_to: dict[int, set[str]] = {}
        self._values: dict[str, list[_Value]] = {}
        self._given: dict[str, set[str]] = {}
        told = [unit for unit in raw.units if unit.speaker in reading.people]
        staying: dict[int, set[str]] = {u.turns[-1]: set() for u in told if u.id in gone}
        for unit in told:
            if unit.turns[-1] in staying and unit.id not in gone:
                staying[unit.turns[-1]].update(content_stems(unit.text))
        for unit in told:
            if unit.id in gone:
                self._add(reading, unit, staying[unit.turns[-1]])
        for unit in raw.units if self._values else ():
            turn = unit.turns[0]
            is_result = turn in self._tools and turn not in self._replied_to
            if unit.id not in gone and (is_result or unit.speaker in reading.people):
                given = self._given.setdefault(conversation_of(turn), set())
                given.update(content_stems(f"{unit.text} {reading.note(unit).text}"))

    def repeats(self, turn: int, text: str) -> bool:
        if turn not in self._others or not (self._values or turn in self._replied_to):
            return False
        stems = content_stems(text)
        if not stems.isdisjoint(self._replied_to.get(turn, ())):
            return True
        where = self._conversation_of(turn)
        given = self._given.get(where, set())
        return turn not in self._tools and any(
            value.stems <= stems
            and not value.stems <= given
            and (value.turn < turn or self._conversation_of(value.turn) == where)
            for stem in stems
            for value in self._values.get(stem, ())
        )

    def _add(self, reading: Reading, unit: Unit, staying: set[str]) -> None:
        note, turn = reading.note(unit), unit.turns[-1]
        said = content_stems(f"{unit.text} {note.text}") - staying
        reply = turn + 1
        while reply in self._others:
            self._replied_to.setdefault(reply, set()).update(said)
            reply += 1
        for stems in values_of(note, reading.raw.language) if reading.field(unit) else ():
            self._values.setdefault(min(stems), []).append(_Value(stems, turn))


def values_of(note: Unit, language: str) -> list[Stems]:
    """The words by which a fact is known: its value, and each name in it."""
    said = wording(note.text, note.language or language)
    names = [word.key for word in said.words if word.term in said.names] or said.names
    value = note.field_value or note.value or note.object or note.text
    return [stems for each in (value, *names) if (stems := content_stems(each))]
