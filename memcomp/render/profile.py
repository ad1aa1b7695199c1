"""The style for a system prompt: what is true now and what is ahead, then the dated notes."""

from collections.abc import Callable, Collection, Sequence
from datetime import date

from msgspec import Struct

from memcomp.ir.profile import field_of, open_units, profile_units
from memcomp.ir.topics import labelled, labelled_by
from memcomp.ir.units import Memory, Unit
from memcomp.render.layout import Headings, Note, Wordbook
from memcomp.render.notes import NotesLayout

PROFILE, OPEN_ITEMS, NOTES = "Profile", "Open items", "Notes"


class EntrySource(Struct, frozen=True):
    conversation_id: str
    turn: int


class Entry(Struct, frozen=True):
    """A lasting fact; in the field `open_items`, a plan; in none, a dated note."""

    id: str
    field: str
    text: str
    since: date | None
    sources: tuple[EntrySource, ...]
    speaker: str
    due: date | None = None


class Entries(Struct, frozen=True):
    profile: tuple[Entry, ...] = ()
    open_items: tuple[Entry, ...] = ()
    notes: tuple[Entry, ...] | None = None  # all that are in the text; None before notes had ids


def entries_of(
    memory: Memory, locate: Callable[[int], tuple[str, int]], selected: Collection[str] = ()
) -> Entries:
    """`locate` gives a turn's conversation, and its place there. `selected` are in the text."""
    layout = ProfileLayout(memory)

    def entry(unit: Unit, field: str, due: date | None) -> Entry:
        sources = tuple(EntrySource(*locate(turn)) for turn in unit.turns)
        speaker, text = layout.words.names[unit.speaker], layout.alone(unit, unit.text)
        text = f"{speaker}: {text}" if layout.has_several_people else text
        return Entry(unit.note_id or unit.id, field, text, unit.said, sources, speaker, due)

    facts = {
        unit.id: entry(unit, field_of(unit), unit.end if unit.origin == "edit" else None)
        for unit in layout.facts
    }
    plans = {unit.id: entry(unit, "open_items", unit.end) for unit in layout.plans}
    notes = (
        facts.get(unit.id) or plans.get(unit.id) or entry(unit, "", None)
        for unit in memory.units
        if unit.id in selected
    )
    return Entries(tuple(facts.values()), tuple(plans.values()), tuple(notes))


class ProfileLayout:
    """Profile
     home: lives in Porto (16 June 2025)
    Open items
     flies to Lima on 9 July (16 June 2025)
    Notes
    3 March 2025
     User: lived in Leeds (until 16 June)
    """

    def __init__(self, memory: Memory) -> None:
        self.words, self._notes = Wordbook(memory), NotesLayout(memory)
        self.facts, self.plans = profile_units(memory), open_units(memory)
        self.has_several_people = sum(entity.kind == "user" for entity in memory.entities) > 1
        self._fields = {unit.id: field_of(unit) for unit in self.facts}
        self._fields |= {unit.id: "" for unit in self.plans}

    def leading_units(self) -> list[str]:
        return list(self._fields)

    def alone(self, unit: Unit, text: str) -> str:
        """A bare "Gdansk" says of what it is the value."""
        text = self.words.marked(unit, text)
        if unit.field:
            return text.removeprefix("instruction: ")
        is_bare = unit.topics and {"terse", "fragment"} & {*unit.tags}
        if is_bare and ": " not in text and len(text.split()) <= len(unit.value.split()):
            return labelled(unit.topics[0], text)
        return text

    def headings(self, unit: Unit) -> Headings:
        if unit.id not in self._fields:
            notes = [(NOTES, f"{NOTES}\n")] if self._fields else []
            return [*notes, *self._notes.headings(unit)]
        title, label = self._place(unit)
        return ((title, f"{title}\n"), ((title, label), label.rstrip()))

    def entry(self, unit: Unit, text: str) -> str:
        if unit.id not in self._fields:
            return self._notes.entry(unit, text)
        return f" {self._dated(unit, text)};"

    def render(self, notes: Sequence[Note]) -> str:
        chosen = {unit.id: text for unit, text in notes}
        sections: dict[str, dict[str, list[str]]] = {}
        for unit in (*self.facts, *self.plans):
            if unit.id in chosen:
                title, label = self._place(unit)
                row = sections.setdefault(title, {}).setdefault(label, [])
                row.append(self._dated(unit, chosen[unit.id]))
        lines = []
        for title, rows in sorted(sections.items(), key=lambda each: each[0] != PROFILE):
            lines += [title, *(label + "; ".join(row) for label, row in rows.items())]
        # A note that leans on an entry has it said again, as the entry stands far above.
        rest = {unit.id for unit, _ in notes if unit.id not in self._fields}
        rest.update(need for unit, _ in notes if unit.id in rest for need in unit.needs)
        if dated := self._notes.render([note for note in notes if note[0].id in rest]):
            lines += [NOTES, dated] if lines else [dated]
        return "\n".join(lines)

    def _place(self, unit: Unit) -> tuple[str, str]:
        field = self._fields[unit.id]
        name = self.words.names[unit.speaker] if self.has_several_people else ""
        label = ", ".join(filter(None, (name, field)))
        return PROFILE if field else OPEN_ITEMS, f" {label}: " if label else " "

    def _dated(self, unit: Unit, text: str) -> str:
        text = _without_label(unit, self.alone(unit, text))
        text = text.removeprefix(f"{self._fields[unit.id]}: ")
        return f"{text} ({self.words.day(unit.said)})" if unit.said else text


def under_field(unit: Unit, text: str) -> str:
    """Outside a profile, a note in a team's own field says so: "seat_preference: aisle"."""
    return f"{unit.field}: {_without_label(unit, text)}" if unit.field else text


def _without_label(unit: Unit, text: str) -> str:
    text = text.removeprefix("instruction: ")
    return text.removeprefix(labelled_by(unit.field, "")) if unit.field else text
