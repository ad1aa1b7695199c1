"""Notes as sentences, a paragraph a day."""

from collections.abc import Sequence

from memcomp.ir.units import Memory, Unit
from memcomp.language.english.verbs import with_auxiliary
from memcomp.render.layout import (
    Blocks,
    Headings,
    Note,
    Wordbook,
    day_of,
    follows_name,
    with_opening,
)


class NarrativeLayout:
    """8 May 2023. Ada moved to Lisbon. Ada said sister Ana is a nurse."""

    def __init__(self, memory: Memory) -> None:
        self._words, self._blocks = Wordbook(memory), Blocks(memory)
        self._stop = self._words.labels.full_stop.rstrip()

    def headings(self, unit: Unit) -> Headings:
        block = self._blocks[unit]
        day = day_of(block)
        return ((block, self._words.day(day) + self._stop + "\n"),) if day else ()

    def entry(self, unit: Unit, text: str) -> str:
        return " " + self._sentence(unit, text)

    def _sentence(self, unit: Unit, text: str) -> str:
        words = self._words
        name, note = words.names[unit.speaker], words.marked(unit, text)
        stop = "" if note.endswith((".", "!", "?", "。")) else self._stop
        if (unit.language or words.language) != "en":
            return f"{name}{words.labels.colon}{note}{stop}"
        if unit.needs and "linked" in unit.tags and "own" not in unit.tags:
            return f"{note[:1].upper()}{note[1:]}{stop}"
        return f"{name} {_as_predicate(unit, note)}{stop}"

    def render(self, notes: Sequence[Note]) -> str:
        paragraphs = []
        for day, by_speaker in self._blocks.group(notes):
            dated = [self._words.day(day) + self._stop] if day else []
            said = [self._sentence(*note) for each in by_speaker.values() for note in each]
            paragraphs.append(" ".join(dated + said))
        return "\n\n".join(paragraphs)


def _as_predicate(unit: Unit, note: str) -> str:
    """What follows the speaker's name, to make a sentence of the note."""
    if "media" in unit.tags:
        return f"shared a {note}"
    if "instruction" in unit.tags:
        return f"gave the {note}"
    if "request" in unit.tags and note.startswith("asked"):
        return note
    note = with_opening(unit, note)
    return with_auxiliary(note) if follows_name(unit, note) else f"said: {note}"
