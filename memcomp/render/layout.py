"""What every style tells the selection, and the parts that styles share."""

import re
from collections.abc import Hashable, Sequence
from datetime import date
from typing import Protocol

from memcomp.invisible import visible
from memcomp.ir.units import Memory, Unit
from memcomp.language.english.grammar import PREPOSITIONS, SUBORDINATORS
from memcomp.language.english.verbs import is_past, with_auxiliary
from memcomp.language.foreign import labels
from memcomp.language.times import format_day

Note = tuple[Unit, str]  # a unit and the rendering that was chosen for it
Headings = Sequence[tuple[Hashable, str]]
Block = tuple[date, int]

_CLAUSE_OPENERS = PREPOSITIONS | SUBORDINATORS | {"prior", "last", "next", "maybe"}
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|myself|mine|we|us|our)\b")
_SINGULAR = re.compile(r"\b(?:I|[Mm]y|me|myself)\b")


class Layout(Protocol):
    def headings(self, unit: Unit) -> Headings:
        """The text that the unit shares with others, outermost first, each under its own key."""

    def entry(self, unit: Unit, text: str) -> str:
        """The text that the unit adds by itself, with its separator."""

    def render(self, notes: Sequence[Note]) -> str: ...


class Wordbook:
    """Names, dates and marks, in a memory's language."""

    def __init__(self, memory: Memory) -> None:
        self.language = memory.language
        self.labels = labels(memory.language)
        self.names = {entity.id: entity.name for entity in memory.entities}
        self._days: dict[tuple[date, bool], str] = {}

    def day(self, day: date, with_year: bool = True) -> str:
        if (day, with_year) not in self._days:
            self._days[day, with_year] = format_day(day, self.language, with_year)
        return self._days[day, with_year]

    def marked(self, unit: Unit, text: str) -> str:
        """The note on one line, saying so if it is no longer true."""
        text = visible(text)
        if "\n" in text:
            text = " ".join(text.split())
        if "superseded" not in unit.tags:
            return text
        if unit.closed is None or unit.closed == unit.said:
            return f"{text} ({self.labels.outdated})"
        other_year = unit.said is None or unit.said.year != unit.closed.year
        return f"{text} ({self.labels.until.format(self.day(unit.closed, other_year))})"

    def in_a_row(self, notes: Sequence[Note]) -> list[str]:
        """One speaker's notes for one line. After a note on someone else, theirs names them."""
        texts: list[str] = []
        elsewhere = False
        for passage in self.passages(notes):
            says_i = any(_SINGULAR.search(text) for _, text in passage)
            for at, (unit, text) in enumerate(passage):
                if elsewhere and (unit.language or self.language) == "en":
                    text = _with_subject(unit, text, self.names[unit.speaker], says_i)
                elsewhere = "third_party" in unit.tags or bool(unit.subject)
                if at:
                    texts[-1] += " " if text.startswith("because ") else " - "
                    texts[-1] += self.marked(unit, text)
                else:
                    texts.append(self.marked(unit, text))
        return texts

    def passages(self, notes: Sequence[Note]) -> list[list[Note]]:
        """The notes that read alone, each followed by those that lean on it."""
        units = {unit.id: unit for unit, _ in notes}
        found: dict[str, list[Note]] = {}
        for note in notes:
            head = note[0]
            while head.needs and head.needs[0] in units:
                head = units[head.needs[0]]
            passage = found.setdefault(head.id, [])
            passage.insert(0 if head is note[0] else len(passage), note)
        return list(found.values())


def with_opening(unit: Unit, text: str) -> str:
    """A short rendering with the "is" or "we" that it left to its line's speaker."""
    first, _, rest = unit.text.partition(" ")
    is_left_out = first in ("is", "we", "we're") and rest.split(" ")[0] == text.split(" ")[0]
    return f"{first} {text}" if is_left_out else text


def _with_subject(unit: Unit, text: str, name: str, says_i: bool) -> str:
    """Where the passage `says_i`, the name can only be a label, or it would mix persons."""
    text = with_opening(unit, text)
    if follows_name(unit, text):
        return f"{name}: {text}" if says_i else f"{name} {with_auxiliary(text)}"
    return f"I {text}" if "own" in unit.tags and is_past(text.split(" ", 1)[0]) else text


def follows_name(unit: Unit, text: str) -> bool:
    """Whether the note is the speaker's and opens with its verb, not with "prior week"."""
    return (
        "own" in unit.tags
        and text.split(" ", 1)[0].rstrip(",") not in _CLAUSE_OPENERS
        and not text[0].isdigit()
        and not _FIRST_PERSON.search(text)
    )


class Blocks:
    """Each unit's day and episode. A note stays with the one that it needs. Undated ones lead."""

    def __init__(self, memory: Memory) -> None:
        self._blocks: dict[str, Block] = {}
        for unit in memory.units:
            anchor = self._blocks.get(unit.needs[0]) if unit.needs else None
            self._blocks[unit.id] = anchor or (unit.said or date.min, memory.episode_of(unit))

    def __getitem__(self, unit: Unit) -> Block:
        return self._blocks[unit.id]

    def group(self, notes: Sequence[Note]) -> list[tuple[date | None, dict[str, list[Note]]]]:
        """The notes by block in order of time, and within a block by speaker."""
        grouped: dict[Block, dict[str, list[Note]]] = {}
        for note in notes:
            grouped.setdefault(self[note[0]], {}).setdefault(note[0].speaker, []).append(note)
        return [(day_of(block), grouped[block]) for block in sorted(grouped)]


def day_of(block: Block) -> date | None:
    return None if block[0] == date.min else block[0]
