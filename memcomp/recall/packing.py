"""The best units for a question as text within a budget, with their dates and sources."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from memcomp.errors import UsageError
from memcomp.invisible import visible
from memcomp.ir.profile import field_of
from memcomp.ir.units import Memory, Unit
from memcomp.linking.link import Stretch, locate
from memcomp.recall.lexicon import Scores
from memcomp.render.layout import Note, Wordbook
from memcomp.render.profile import under_field
from memcomp.tokens import Tokenizer

_LEAST_SHARE = 0.15  # of the best score
_SMALLEST_NOTE_TOKENS = 2
_MISSES = 40

_Heading = tuple[date, str]  # a day and a conversation


@dataclass(frozen=True, slots=True)
class RecalledNote:
    """`source` is the number in brackets in the text. `turn` counts its messages from 0."""

    text: str
    speaker: str
    said: date | None
    conversation_id: str
    turn: int
    source: int
    is_current: bool
    score: float
    unit_id: str
    id: str  # the note's, as `show` gives it
    field: str = ""


@dataclass(frozen=True, slots=True)
class Recollection:
    text: str
    tokens: int
    notes: tuple[RecalledNote, ...]  # the best first

    def __str__(self) -> str:
        return self.text


def check_budget(budget_tokens: int) -> None:
    if isinstance(budget_tokens, bool) or not isinstance(budget_tokens, int) or budget_tokens < 1:
        raise UsageError(f"the budget must be at least 1 token, not {budget_tokens!r}")


class Packer:
    def __init__(self, memory: Memory, stretches: Sequence[Stretch], tokenizer: Tokenizer) -> None:
        self._units, self._stretches, self._tokenizer = memory.units, stretches, tokenizer
        self._places = {unit.id: at for at, unit in enumerate(memory.units)}
        self._words = Wordbook(memory)

    def pack(self, scores: Scores, budget_tokens: int) -> Recollection:
        groups = self._choose(scores, budget_tokens)
        while True:  # tokens can merge or split where two pieces meet
            chosen = [at for group in groups for at in group]
            text, numbers = self._render(chosen)
            if (tokens := self._tokenizer.count(text)) <= budget_tokens:
                notes = tuple(self._describe(at, numbers, scores[at]) for at in chosen)
                return Recollection(text, tokens, notes)
            groups.pop()

    def _choose(self, scores: Scores, budget_tokens: int) -> list[list[int]]:
        groups: list[list[int]] = []
        paid: set[object] = set()
        taken, barred = set[str](), set[str]()
        room, misses = budget_tokens, 0
        floor = _LEAST_SHARE * scores.max(initial=0)
        for at in np.argsort(-scores, kind="stable").tolist():
            if scores[at] <= floor or room < _SMALLEST_NOTE_TOKENS or misses > _MISSES:
                break
            unit = self._units[at]
            if unit.id in barred or not taken.isdisjoint(unit.covers):
                continue
            group = [each for each in self._with_needs(unit) if each.id not in taken]
            pieces = {
                k: v for each in group for k, v in self._pieces(each).items() if k not in paid
            }
            cost = sum(self._tokenizer.count_each(pieces.values()))
            if cost > room:
                misses += 1
                continue
            room -= cost
            paid.update(pieces)
            taken.update(each.id for each in group)
            barred.update(name for each in group for name in (each.id, *each.covers))
            groups.append([self._places[each.id] for each in group])
        return groups

    def _with_needs(self, unit: Unit) -> list[Unit]:
        group = [unit]
        for each in group:
            needed = (self._units[self._places[name]] for name in each.needs)
            group += [other for other in needed if other not in group]
        return group

    def _heading(self, unit: Unit) -> _Heading:
        turn = unit.turns[-1 if unit.kind == "summary" else 0]
        return unit.said or date.min, locate(self._stretches, turn)[0]

    def _pieces(self, unit: Unit) -> dict[object, str]:
        """The text that a unit brings with it, each piece under a key that others may share."""
        heading = self._heading(unit)
        return {
            "sources": "Sources:",
            ("source", heading[1]): f" [1] {_one_line(heading[1])}",
            heading: self._title(heading[0], 1) + "\n",
            (heading, unit.speaker): f" {self._words.names[unit.speaker]}:",
            ("unit", unit.id): f" {self._words.marked(unit, under_field(unit, unit.text))};",
        }

    def _title(self, day: date, number: int) -> str:
        return f"[{number}]" if day == date.min else f"{self._words.day(day)} [{number}]"

    def _render(self, chosen: Sequence[int]) -> tuple[str, dict[str, int]]:
        blocks: dict[_Heading, dict[str, list[Note]]] = {}
        for unit in (self._units[at] for at in sorted(chosen)):
            by_speaker = blocks.setdefault(self._heading(unit), {})
            by_speaker.setdefault(unit.speaker, []).append((unit, under_field(unit, unit.text)))
        words, lines, numbers = self._words, [], dict[str, int]()
        for day, source in sorted(blocks, key=lambda heading: heading[0]):
            lines.append(self._title(day, numbers.setdefault(source, len(numbers) + 1)))
            for speaker, notes in blocks[day, source].items():
                said = words.labels.note_separator.join(words.in_a_row(notes))
                lines.append(f" {words.names[speaker]}: {said}")
        if numbers:
            listed = (f"[{number}] {_one_line(source)}" for source, number in numbers.items())
            lines.append(f"Sources: {' '.join(listed)}")
        return "\n".join(lines), numbers

    def _describe(self, at: int, numbers: dict[str, int], score: float) -> RecalledNote:
        unit = self._units[at]
        source, turn = locate(self._stretches, unit.turns[-1 if unit.kind == "summary" else 0])
        return RecalledNote(
            self._words.marked(unit, unit.text),
            self._words.names[unit.speaker],
            unit.said,
            source,
            turn,
            numbers[source],
            "superseded" not in unit.tags,
            round(float(score), 4),
            unit.id,
            unit.note_id,
            field_of(unit),
        )


def _one_line(text: str) -> str:
    return " ".join(visible(text).split())
