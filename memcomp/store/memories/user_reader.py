"""Serves one user of a store: finds them, and mends or updates what is stored as it is read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TypeVar

from memcomp.errors import UsageError
from memcomp.ids import normal_id, spellings
from memcomp.recall.vectors import NoteVectors
from memcomp.render.profile import Entries, Entry
from memcomp.store.memories.buckets import read_user
from memcomp.store.memories.forgetting import Embedders
from memcomp.store.memories.log import Log, Snapshot
from memcomp.store.memories.open_user import SEARCH_COLUMNS, OpenUser
from memcomp.store.memories.reading import (
    UnknownUser,
    derived_again,
    load_user,
    up_to_date,
)
from memcomp.store.memories.users import StoredUser

_TEXT_COLUMNS = (
    "ir",
    *("text", "text_checksum", "tokens", "source_tokens", "budget_tokens", "tokenizer"),
    *("last_message_at", "details"),
)
_VECTOR_COLUMNS = ("vector", "vector_checksum", "embedder", "settings")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class UserMemory:
    user_id: str
    version: int
    text: str = field(repr=False)
    tokens: int
    source_tokens: int
    budget_tokens: int
    tokenizer: str
    last_message_at: datetime | None
    profile: tuple[Entry, ...] = field(repr=False)
    open_items: tuple[Entry, ...] = field(repr=False)
    notes: tuple[Entry, ...] = field(repr=False)  # all that are in the text

    def __str__(self) -> str:
        return self.text


class UserReader:
    def __init__(self, log: Log, embedders: Embedders) -> None:
        self._log, self._embedder = log, embedders
        self._last_opened: tuple[object, OpenUser] | None = None

    def memory(self, snapshot: Snapshot, user_id: str) -> UserMemory:
        user = self._with_text(snapshot, user_id, _TEXT_COLUMNS)
        if user.links is None:
            user = derived_again(self._log, snapshot, user_id)
        row, entries = user.row, user.links.entries if user.links else Entries()
        last = row.last_message_at
        return UserMemory(
            *(user_id, snapshot.version, row.text or "", row.tokens or 0),
            *(row.source_tokens or 0, row.budget_tokens or 0, row.tokenizer or ""),
            None if last is None else _EPOCH + timedelta(microseconds=last),
            *(entries.profile, entries.open_items, entries.notes or ()),
        )

    def vector(self, snapshot: Snapshot, user_id: str) -> list[float] | None:
        user = self._with_text(snapshot, user_id, (*_TEXT_COLUMNS, *_VECTOR_COLUMNS))
        if (embedder := self._embedder(user.settings)) is None:
            return None
        if user.has_sound_vector(embedder.name):
            return user.row.vector
        summary = NoteVectors(embedder).summary(user.row.text or "")
        return None if summary is None else list(summary.tolist())

    def drop_cached(self) -> None:
        """Before an erasure, so that this process does not hold the text either."""
        self._last_opened = None

    def spelt(self, user_id: str) -> str:
        """As the readers spell it, unless the store holds it as it is written."""
        if (normal := normal_id(user_id)) == user_id:
            return user_id
        return user_id if user_id in self.held(user_id) else normal

    def held(self, user_id: str) -> list[str]:
        folder, latest = self._log.folder, self._log.latest()
        return [s for s in spellings(user_id) if read_user(folder, latest.file_of(s), s, ())]

    def newest(self, read: Callable[[Snapshot], T]) -> T:
        snapshot = self._log.latest()
        try:
            return read(snapshot)
        except UsageError:
            if self._log.latest().version == snapshot.version:
                raise
        return self.newest(read)  # a purge took the file from under it

    def _with_text(self, snapshot: Snapshot, user_id: str, columns: Sequence[str]) -> StoredUser:
        user = load_user(self._log, snapshot, user_id, columns)
        if not user.rows:
            raise self.unknown()
        if user.has_misleading_text:
            user = load_user(self._log, snapshot, user_id)
            return user.rebuilt(list(user.sources.values()), None)
        if not user.has_sound_text:
            return derived_again(self._log, snapshot, user_id)
        return up_to_date(self._log, snapshot, user)

    def opened(self, snapshot: Snapshot, user_id: str) -> OpenUser:
        """A chat asks about one user many times, so the last one stays decoded."""
        key, last = (
            (snapshot.file_of(user_id), user_id, datetime.now(UTC).date()),
            self._last_opened,
        )
        if last and last[0] == key:
            return last[1]
        user = self._with_text(snapshot, user_id, (*_TEXT_COLUMNS, *SEARCH_COLUMNS))
        if user.linked is None:
            user = derived_again(self._log, snapshot, user_id)
        whole = partial(load_user, self._log, snapshot, user_id)
        opened = OpenUser(user, self._embedder(user.settings), whole)
        self._last_opened = key, opened
        return opened

    def unknown(self) -> UnknownUser:
        return UnknownUser(f"{self._log.folder.uri} has no memory of this user")
