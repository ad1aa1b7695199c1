"""How a user's memory differs between two versions, note by note."""

from dataclasses import dataclass
from typing import Literal

from memcomp.ir.units import Memory, Unit
from memcomp.linking.compile_user import Links
from memcomp.recall.ranking import is_searched
from memcomp.render.layout import Wordbook

Action = Literal[
    "added",
    "superseded",
    "repeated",
    "removed",
    "entered",
    "left",
    "remembered",
    "replaced",
    "erased",
]
Linked = tuple[Memory, Links]


@dataclass(frozen=True, slots=True)
class Change:
    """`entered` and `left` are of the rendered text: the note was in the IR both times.

    `remembered`, `replaced` and `erased` are edits. Of an erased note only the id is left.
    """

    action: Action
    note: str
    id: str


def compare(before: Linked | None, after: Linked | None) -> list[Change]:
    empty = (Memory(), Links((), ()))
    (old_ir, old_links), (new_ir, new_links) = before or empty, after or empty
    old_words, new_words = Wordbook(old_ir), Wordbook(new_ir)
    was_shown, is_shown = set(old_links.selected), set(new_links.selected)
    earlier = {unit.note_id: unit for unit in old_ir.units if _counts(unit, was_shown)}
    changes = []
    for unit in new_ir.units:
        if not _counts(unit, is_shown):
            continue
        old = earlier.get(unit.note_id)
        action: Action | None = None
        closes = old and "superseded" in unit.tags and "superseded" not in old.tags
        if old is None or (old.text != unit.text and not closes):
            action = "remembered" if unit.origin == "edit" else "added"
            changes.append(Change(action, _spelt(unit, new_words), unit.note_id))
            continue
        del earlier[unit.note_id]
        if closes:
            action = "superseded"
        elif len(unit.turns) > len(old.turns):
            action = "repeated"
        elif (unit.id in is_shown) != (old.id in was_shown):
            action = "entered" if unit.id in is_shown else "left"
        if action:
            changes.append(Change(action, _spelt(unit, new_words), unit.note_id))
    return changes + [
        Change(
            "replaced" if name in new_links.replaced else "removed", _spelt(unit, old_words), name
        )
        for name, unit in earlier.items()
    ]


def _counts(unit: Unit, shown: set[str]) -> bool:
    """A line that restates others is news only where it stands in the text."""
    return unit.id in shown or (is_searched(unit) and unit.kind != "relation")


def _spelt(unit: Unit, words: Wordbook) -> str:
    day = f"{unit.said} " if unit.said else ""
    return f"{day}{words.names[unit.speaker]}: {words.marked(unit, unit.text)}"
