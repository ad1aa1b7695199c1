"""What an edit asks for, and what came of it."""

import re
from dataclasses import dataclass
from dataclasses import field as attribute
from datetime import date, datetime

from memcomp.errors import MemcompError, UsageError
from memcomp.frontend.typed_notes import cleaned
from memcomp.ids import normal_id
from memcomp.render.profile import Entry

WITH_LAST_DAY = "users_with_until"  # without this count in its log, no night looks for such edits

_LONGEST_CHARACTERS = 2000
_NOTE_ID = re.compile(r"n[0-9a-f]{12}")


class UnknownNote(MemcompError, LookupError):
    """The user has no note with this id."""


@dataclass(frozen=True, slots=True)
class Edit:
    """It remembers `text`, or erases the note `forget`. `place` is where errors say it stood."""

    user_id: str
    text: str | None = attribute(default=None, repr=False)
    field: str | None = None
    replaces: str | None = None
    until: date | None = None
    forget: str | None = None
    place: str = ""


@dataclass(frozen=True, slots=True)
class Remembered:
    """`is_new` is false if the store held this already. A full budget can keep it from the text.

    `displaced` are the entries that have left the profile because of it.
    """

    id: str
    text: str = attribute(repr=False)
    field: str
    version: int
    is_new: bool
    is_current: bool
    is_in_text: bool
    displaced: tuple[Entry, ...] = attribute(repr=False)


@dataclass(frozen=True, slots=True)
class Erased:
    """`still_ended` are the ids of the notes that it had ended, and which stay so.

    `alike` are those of other notes, which stay though they hold one of its telling words.
    `went_too` are those of its echoes, and of notes that could not be read without it.
    """

    version: int
    is_new: bool
    is_purged: bool
    still_ended: tuple[str, ...]
    alike: tuple[str, ...]
    went_too: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Applied:
    """`ids` has the note's id for each edit, in their order."""

    version: int
    users: int
    remembered: int
    erased: int
    unchanged: int
    is_purged: bool
    ids: tuple[str, ...] = attribute(repr=False)


def edit_of(
    user_id: object,
    text: object = None,
    field: object = None,
    replaces: object = None,
    until: object = None,
    forget: object = None,
    place: str = "",
) -> Edit:
    """Checks what can be checked without the store."""
    if not normal_id(user := _text("the user", user_id)):
        raise UsageError("the user is missing")
    if forget is not None:
        if any(each is not None for each in (text, field, replaces, until)):
            raise UsageError("an edit that forgets a note takes no text, field, replaces or until")
        return Edit(user, forget=note_id_of(forget), place=place)
    typed = _text("the text", text)
    if len(typed) > _LONGEST_CHARACTERS:
        raise UsageError(
            f"the text has {len(typed):,} characters, and a note at most {_LONGEST_CHARACTERS:,}: "
            "remember one fact at a time"
        )
    if not any(map(str.isalnum, typed := cleaned(typed))):
        raise UsageError("the text is empty")
    return Edit(
        user,
        typed,
        None if field is None else _text("the field", field).strip(),
        None if replaces is None else note_id_of(replaces),
        None if until is None else _day(until),
        place=place,
    )


def note_id_of(written: object) -> str:
    if not _NOTE_ID.fullmatch(name := _text("a note's id", written).strip().lower()):
        raise UsageError("a note's id looks like n3f2a9c01b7de; `memcomp explain` lists them")
    return name


def _text(what: str, value: object) -> str:
    if not isinstance(value, str | None):
        raise UsageError(f"{what} must be a string, not {type(value).__name__}")
    try:
        return (value or "").encode().decode()
    except UnicodeEncodeError:
        raise UsageError(f"{what} is not valid Unicode") from None


def _day(value: object) -> date:
    """A CRM may export a day as its midnight."""
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    try:
        return datetime.fromisoformat(str(value).strip()).date()
    except ValueError:
        raise UsageError(f"until takes a day such as 2026-03-14, not {value!r}") from None
