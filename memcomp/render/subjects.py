"""Notes grouped by whom they are about."""

from collections.abc import Sequence

from memcomp.ir.units import Memory, Unit
from memcomp.render.layout import Blocks, Headings, Note, Wordbook, day_of


class SubjectsLayout:
    """Ada
    - 8 May 2023: moved to Lisbon

    Ada > Ana
    - 8 May 2023: sister Ana is a nurse

    A third person stands under whoever spoke of them, because "my" in a note is the speaker.
    """

    def __init__(self, memory: Memory) -> None:
        self._words, self._blocks = Wordbook(memory), Blocks(memory)
        self._subjects: dict[str, tuple[str, str]] = {}
        for unit in memory.units:
            anchor = self._subjects.get(unit.needs[0]) if unit.needs else None
            self._subjects[unit.id] = anchor or (unit.speaker, unit.about)

    def _title(self, subject: tuple[str, str]) -> str:
        return " > ".join(self._words.names[entity] for entity in dict.fromkeys(subject))

    def _lead(self, unit: Unit) -> str:
        day = day_of(self._blocks[unit])
        return f"- {self._words.day(day)}{self._words.labels.colon}" if day else "- "

    def headings(self, unit: Unit) -> Headings:
        subject = self._subjects[unit.id]
        line = (subject, self._blocks[unit])
        return ((subject, self._title(subject) + "\n"), (line, self._lead(unit).rstrip()))

    def entry(self, unit: Unit, text: str) -> str:
        return f" {self._words.marked(unit, text)};"

    def render(self, notes: Sequence[Note]) -> str:
        grouped: dict[tuple[str, str], list[Note]] = {}
        for note in notes:
            grouped.setdefault(self._subjects[note[0].id], []).append(note)
        speakers = list(self._words.names)
        sections = []
        for subject in sorted(grouped, key=lambda key: (speakers.index(key[0]), key[0] != key[1])):
            lines = [self._title(subject)]
            for _, by_speaker in self._blocks.group(grouped[subject]):
                for said in by_speaker.values():
                    marked = self._words.in_a_row(said)
                    lines.append(
                        self._lead(said[0][0]) + self._words.labels.note_separator.join(marked)
                    )
            sections.append("\n".join(lines))
        return "\n\n".join(sections)
