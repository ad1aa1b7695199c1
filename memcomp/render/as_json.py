"""Notes as a JSON array, for programs."""

import json
from collections.abc import Sequence
from datetime import date

from memcomp.ir.units import Memory, Unit
from memcomp.render.layout import Blocks, Headings, Note, Wordbook, day_of


class JsonLayout:
    """[{"date":"2023-05-08","speaker":"Ada","notes":["moved to Lisbon"]}]"""

    def __init__(self, memory: Memory) -> None:
        self._words, self._blocks = Wordbook(memory), Blocks(memory)

    def _record(self, day: date | None, speaker: str, notes: list[str]) -> dict[str, object]:
        dated = {"date": day.isoformat()} if day else {}
        return {**dated, "speaker": self._words.names[speaker], "notes": notes}

    def headings(self, unit: Unit) -> Headings:
        block = self._blocks[unit]
        empty = _compact(self._record(day_of(block), unit.speaker, []))
        return (((block, unit.speaker), empty.removesuffix("]}")),)

    def entry(self, unit: Unit, text: str) -> str:
        return _compact(self._words.marked(unit, text))[1:] + ',"'

    def render(self, notes: Sequence[Note]) -> str:
        return _compact(
            [
                self._record(day, speaker, self._words.in_a_row(said))
                for day, by_speaker in self._blocks.group(notes)
                for speaker, said in by_speaker.items()
            ]
        )


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
