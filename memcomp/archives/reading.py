"""What the format modules know about the file that a record came from."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, Literal, cast
from urllib.parse import unquote

from memcomp.archives.limits import MAX_ID_CHARS
from memcomp.archives.options import DateOrder, ReadOptions
from memcomp.archives.records import Note, Origin, Unreadable
from memcomp.archives.roles import ROLES
from memcomp.archives.times import Clock
from memcomp.archives.values import Json, as_id, dig, quote, squash
from memcomp.conversation import Role

_PARTITION = re.compile(r"(?:^|/)(\w+)=([^/]+)(?=/)")
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_MAX_NOTES = 100

NoteKind = Literal["warning", "columns", "unknown_type"]


class Reading:
    """The options, clock and notes of one file.

    `account` is the owner of the export that the file belongs to. `partitions` are the
    `column=value` folders in its path. `scope` tells apart the arrays of a file that has several.
    `tabular` is set for CSV and Parquet, and `has_ids` once a row has named its conversation.
    `row_shape` is the fields of the last message row, which spares the next one its detection.
    """

    def __init__(
        self,
        options: ReadOptions,
        file: str = "",
        account: str | None = None,
        look_ahead: Callable[[], DateOrder | None] | None = None,
    ) -> None:
        self.options = options
        self.file = file
        self.scope = 0
        self.tabular = False
        self.has_ids = False
        self.columns: dict[str, str] | None = None
        self.row_shape: frozenset[str] | None = None
        self.clock = Clock(options.date_order, options.zone(), self.warn, look_ahead)
        self.partitions = {
            key: unquote(value)[:MAX_ID_CHARS]
            for key, value in _PARTITION.findall(file)
            if value != _NULL_PARTITION
        }
        self._roles = {value.strip().casefold(): role for value, role in options.roles}
        self._notes: Counter[tuple[NoteKind, str]] = Counter()
        pattern = options.path_pattern()
        found = pattern.search(file) if pattern else None
        self._path_user = as_id((found[1] or "")[:MAX_ID_CHARS]) if found else None
        self._misses_path = pattern is not None and self._path_user is None
        self._seeks_user = self._has_user_field = False
        folders = {squash(key): value for key, value in self.partitions.items()}
        self._file_user = as_id(folders.get("userid") or folders.get("user") or account)

    def user(self, record: Json, own: str | None = None) -> str | None:
        """Whose record this is: by the flags, then by its `own` id, then by where it lies."""
        field = self.options.user_field
        self._seeks_user = True
        if field and (found := as_id(dig(record, field))):
            self._has_user_field = True
            return found
        return self._path_user or own or self._file_user

    def role(self, label: Any) -> Role | None:
        """The role that a label means, or None if the user asked to skip it."""
        if not self._roles and type(label) is str and label in ROLES:
            return ROLES[label]
        text = "" if label is None else str(label).strip()
        role = self.known_role(text) or self._roles.get("*")
        if role is None and not text:
            raise Unreadable("a message has no role", "unknown_role")
        if role is None:
            raise Unreadable(
                f"the role {quote(text)} is unknown; say what it is with "
                f"--role {quote(f'{text[:40]}=user')} (or =assistant, =tool, =system, =skip)",
                "unknown_role",
            )
        return None if role == "skip" else cast(Role, role)

    def known_role(self, label: str) -> str | None:
        return self._roles.get(label.casefold()) or ROLES.get(squash(label))

    def speaker(self, label: Any) -> str | None:
        """The label as a speaker's name, if only a flag made it a role."""
        if self._roles and isinstance(label, str) and squash(label) not in ROLES:
            return label.strip() if any(map(str.isalpha, label)) and len(label) > 1 else None
        return None

    def warn(self, text: str) -> None:
        self.note("warning", text)

    def warn_once(self, text: str) -> None:
        if ("warning", text) not in self._notes:
            self.warn(text)

    def unknown(self, what: str, name: object) -> None:
        self.note("unknown_type", f"{what} {quote(name)}")

    def note(self, kind: NoteKind, text: str) -> None:
        if (kind, text) in self._notes or len(self._notes) < _MAX_NOTES:
            self._notes[kind, text] += 1

    def notes(self) -> Iterator[Note]:
        if self._seeks_user and not self._has_user_field:
            if self._misses_path:
                self.warn_once("--user-from-path does not match this path")
            elif (field := self.options.user_field) and not self._path_user:
                self.warn_once(f"--user-field {field} names nothing in the records")
        for (kind, text), count in self._notes.items():
            yield Note(kind, text, Origin(self.file), count)
