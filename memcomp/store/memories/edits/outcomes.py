"""What one edit came to, read from the user as it left them."""

from memcomp.errors import UsageError
from memcomp.ir.profile import field_of
from memcomp.ir.tags import NOT_CURRENT
from memcomp.linking.compile_user import stored_draft
from memcomp.linking.edits.marking import Notes
from memcomp.linking.edits.marks import NoteMarks
from memcomp.linking.link import id_prefix, locate
from memcomp.linking.note_ids import raw_notes
from memcomp.render.profile import Entries
from memcomp.store.memories.edits.editor import Done
from memcomp.store.memories.edits.orders import Erased, Remembered
from memcomp.store.memories.users import StoredUser


def remembered(before: StoredUser, user: StoredUser, done: Done, version: int) -> Remembered:
    """Where the user had said the same, the note keeps the id that it had."""
    user = user if user.linked else user.rebuilt([*user.sources.values()], None)
    assert user.linked is not None
    memory, links = user.linked
    prefix = id_prefix(f"edit:{done.note_id}")
    note = next((unit for unit in memory.units if unit.id.startswith(prefix)), None)
    if note is None:
        draft = stored_draft([*user.sources.values()], user.settings, user.profile, user.linked)
        note = Notes(draft).find(done.note_id)
    if note is None:
        raise UsageError("the note was not kept: this user is at the bound of --max-units")
    field = field_of(note)
    is_current, is_shown = NOT_CURRENT.isdisjoint(note.tags), note.id in links.selected
    had = before.links.entries if before.links else Entries()
    stay = {each.id for each in links.entries.profile}
    displaced = tuple(each for each in had.profile if had.notes and each.id not in stay)
    return Remembered(
        note.note_id, note.text, field, version, done.is_new, is_current, is_shown, displaced
    )


def erased(
    before: StoredUser, user: StoredUser, done: Done, version: int, is_purged: bool
) -> Erased:
    marks, units = done.marks, user.linked[0].units if user.linked else ()
    assert marks is not None
    ended = {each.id for each in marks.ended}
    still_ended = tuple(unit.note_id for unit in units if unit.note_id in ended)
    left = {"", *marks.ids, *(unit.note_id for unit in units)}
    had = before.linked[0].units if before.linked else ()
    went_too = tuple(unit.note_id for unit in had if unit.note_id not in left and not unit.covers)
    return Erased(version, done.is_new, is_purged, still_ended, _alike(user, marks), went_too)


def _alike(user: StoredUser, marks: NoteMarks) -> tuple[str, ...]:
    """A note that the passes dropped is in no text, but is stored all the same."""
    if user.linked is None:
        return ()
    memory, links = user.linked
    shown = [unit for unit in memory.units if not unit.covers and marks.is_named_in(unit.text)]
    told = {locate(links.stretches, turn) for unit in shown for turn in unit.turns}
    dropped = (
        note.id
        for note in raw_notes(user.sources.values()).values()
        if (note.source.conversation_id, note.unit.turns[0]) not in told
        and not note.unit.covers
        and marks.is_named_in(note.unit.text)
    )
    return tuple(dict.fromkeys((*(unit.note_id for unit in shown), *dropped)))
