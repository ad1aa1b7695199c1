"""The default style, and the densest: a heading a day and a line a speaker."""

from collections.abc import Sequence

from memcomp.ir.units import Memory, Unit
from memcomp.render.layout import Blocks, Headings, Note, Wordbook, day_of


class NotesLayout:
    """8 May 2023
     Ada: moved to Lisbon; sister Ana is a nurse

    The year stands on the first heading of each year. The indent is free, and often saves a token:
    vocabularies hold most names only with a space in front.
    """

    def __init__(self, memory: Memory) -> None:
        self._words, self._blocks = Wordbook(memory), Blocks(memory)
        labels = self._words.labels
        self._gap = " " if labels.note_separator.endswith(" ") else ""
        self._separator = labels.note_separator.rstrip()

    def headings(self, unit: Unit) -> Headings:
        block = self._blocks[unit]
        label = self._words.names[unit.speaker] + self._words.labels.colon.rstrip()
        if (day := day_of(block)) is None:
            return (((block, unit.speaker), label),)
        line = ((block, unit.speaker), self._gap + label)
        return ((day.year, f" {day.year}"), (day, self._words.day(day, False) + "\n"), line)

    def entry(self, unit: Unit, text: str) -> str:
        return self._gap + self._words.marked(unit, text) + self._separator

    def render(self, notes: Sequence[Note]) -> str:
        words, lines, latest = self._words, [], None
        for day, by_speaker in self._blocks.group(notes):
            if day and day != latest:
                lines.append(words.day(day, with_year=not latest or day.year != latest.year))
                latest = day
            for speaker, said in by_speaker.items():
                label = (self._gap if day else "") + words.names[speaker] + words.labels.colon
                lines.append(label + words.labels.note_separator.join(words.in_a_row(said)))
        return "\n".join(lines)
