"""The store as applications use it. It needs no Ray."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, TypeVar

from memcomp.errors import UsageError
from memcomp.ids import normal_id, spellings
from memcomp.linking.settings import MemorySettings
from memcomp.llm.embeddings import Embedder, open_embedder
from memcomp.llm.options import ModelOptions
from memcomp.options import DEFAULT_BUDGET_TOKENS
from memcomp.policy import Policy
from memcomp.recall.answering import Answer, answer
from memcomp.recall.packing import Recollection, check_budget
from memcomp.recall.resuming import Shares
from memcomp.recall.vectors import NoteVectors
from memcomp.render.profile import Entries, Entry
from memcomp.store.memories import forgetting, maintenance, purging, replies
from memcomp.store.memories.buckets import DEFAULT_BUCKETS, read_bucket, read_user
from memcomp.store.memories.changes import Change, Linked, compare
from memcomp.store.memories.log import Commit, Log, Snapshot
from memcomp.store.memories.open_user import SEARCH_COLUMNS, OpenUser
from memcomp.store.memories.reading import UnknownUser, derived_again, load_user, snapshot_at
from memcomp.store.memories.rules import load_policy
from memcomp.store.memories.users import StoredUser, embedder_for

_TEXT_COLUMNS = (
    "ir",
    *("text", "text_checksum", "tokens", "source_tokens", "budget_tokens", "tokenizer"),
    "last_message_at",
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

    def __str__(self) -> str:
        return self.text


class MemoryStore:
    """Every call sees the newest commit, and threads may share one store.

    `embedder` is a Hugging Face name, a folder, "none", or an object with `name` and `embed`.
    By default each memory is searched with the embedder that it was stored with.
    """

    def __init__(
        self, location: str | os.PathLike[str], *, embedder: Embedder | str | None = None
    ) -> None:
        self._log = Log(location)
        self._given = embedder
        self._embedders: dict[str, Embedder | None] = {}
        self._last_opened: tuple[object, OpenUser] | None = None

    @classmethod
    def create(
        cls, location: str | os.PathLike[str], *, buckets: int | None = None
    ) -> "MemoryStore":
        """Make an empty store, or open the one that is there."""
        found = Log.create(location, DEFAULT_BUCKETS if buckets is None else buckets).latest()
        if buckets not in (None, found.buckets):
            raise UsageError(f"this store exists with {found.buckets} buckets, which is fixed")
        return cls(location)

    @property
    def policy(self) -> Policy:
        """The one that `consolidate` was last given. It is empty if there is none."""
        return self._read_latest(partial(load_policy, self._log.folder))

    def show(
        self, user_id: str, *, version: int | None = None, as_of: datetime | None = None
    ) -> UserMemory:
        """Raises UnknownUser, which is a LookupError, as do the other calls about one user."""
        user_id = self._spelt(user_id)

        def read(snapshot: Snapshot) -> UserMemory:
            user = self._with_text(snapshot, user_id, (*_TEXT_COLUMNS, "details"))
            if user.links is None:
                user = derived_again(self._log, snapshot, user_id)
            row, entries = user.row, user.links.entries if user.links else Entries()
            last = row.last_message_at
            return UserMemory(
                *(user_id, snapshot.version, row.text or "", row.tokens or 0),
                *(row.source_tokens or 0, row.budget_tokens or 0, row.tokenizer or ""),
                None if last is None else _EPOCH + timedelta(microseconds=last),
                *(entries.profile, entries.open_items),
            )

        if version is None and as_of is None:
            return self._read_latest(read)
        return read(snapshot_at(self._log, version, as_of))

    def vector(self, user_id: str) -> list[float] | None:
        """The memory's vector summary, of length 1. None without an embedder, or any text."""
        user_id, columns = self._spelt(user_id), (*_TEXT_COLUMNS, *_VECTOR_COLUMNS)
        user = self._read_latest(lambda snapshot: self._with_text(snapshot, user_id, columns))
        if (embedder := self._embedder(user.settings)) is None:
            return None
        if user.has_sound_vector(embedder.name):
            return user.row.vector
        summary = NoteVectors(embedder).summary(user.row.text or "")
        return None if summary is None else list(summary.tolist())

    def recall(
        self, question: str, user_id: str, *, budget_tokens: int = DEFAULT_BUDGET_TOKENS
    ) -> Recollection:
        """What bears on the question, from all of the user's conversations."""
        check_budget(budget_tokens)
        if not question.strip():
            raise UsageError("the question is empty")
        user_id = self._spelt(user_id)
        return self._read_latest(lambda at: self._open(at, user_id).recall(question, budget_tokens))

    def query(
        self,
        question: str,
        user_id: str,
        *,
        model: str,
        model_options: ModelOptions | Mapping[str, Any] | None = None,
        budget_tokens: int = DEFAULT_BUDGET_TOKENS,
    ) -> Answer:
        """A model's answer from what `recall` finds, with the notes that it cites."""
        recalled = self.recall(question, user_id, budget_tokens=budget_tokens)
        return answer(question, recalled, model, ModelOptions.coerce(model_options))

    def resume(
        self,
        user_id: str,
        message: str = "",
        *,
        budget_tokens: int = DEFAULT_BUDGET_TOKENS,
        conversation_id: str | None = None,
        shares: Shares | Sequence[float] = (),
    ) -> list[dict[str, str]]:
        """The messages to put before `message`: key points, what it recalls, the newest turns.

        The turns are those of `conversation_id`, or of the latest one. A new user has none.
        """
        check_budget(budget_tokens)
        parts = shares if isinstance(shares, Shares) else Shares(*shares)
        user_id, conversation_id = self._spelt(user_id), _normal(conversation_id)

        def read(snapshot: Snapshot) -> list[dict[str, str]]:
            opened = self._open(snapshot, user_id)
            return opened.resume(message, budget_tokens, conversation_id, parts)

        try:
            return self._read_latest(read)
        except UnknownUser:
            return []

    def users(self) -> Iterator[str]:
        for file in self._log.latest().user_files.values():
            yield from read_bucket(self._log.folder, file, ["user_id"])[0].unique().to_pylist()

    def history(self, user_id: str | None = None) -> list[Commit]:
        """The commits, newest first; for a user, the readable ones that changed their memory."""
        commits = self._log.history()
        if user_id is None:
            return commits
        user_id = self._spelt(user_id)
        changed: list[Commit] = []
        seen_file, seen = None, None
        for commit in reversed(commits):
            snapshot = self._log.at(commit.version)
            if (file := snapshot.file_of(user_id)) == seen_file:
                continue
            seen_file = file
            if file is None or self._log.folder.exists(file.path):
                row = load_user(self._log, snapshot, user_id, ("text", "ir")).row
                state = (row.text, row.ir) if row.ir else None
                changed += [commit] if state != seen else []
                seen = state
        if not changed:
            raise self._unknown()
        return changed[::-1]

    def diff(
        self, user_id: str, *, since: int | None = None, version: int | None = None
    ) -> list[Change]:
        """From the version `since` to `version`: by default, from before the last night's run."""
        user_id, after = self._spelt(user_id), snapshot_at(self._log, version, None)
        if since is None:
            nights = (each.version for each in self.history() if each.operation == "consolidate")
            since = next((night - 1 for night in nights if night <= after.version), 0)
        old, new = (self._linked(each, user_id) for each in (self._log.at(since), after))
        if old is None and new is None:
            raise self._unknown()
        return compare(old, new)

    def forget(
        self, user_id: str | None = None, *, conversation_id: str | None = None, purge: bool = True
    ) -> forgetting.Forgotten:
        """Erase a user or one conversation, and block it. `vacuum` does a purge left out."""
        self._last_opened = None
        users = dict.fromkeys((*(self._held(user_id) if user_id else ()), _normal(user_id)))
        results = [
            forgetting.forget(self._log, each, _normal(conversation_id), purge, self._embedder)
            for each in users
        ]
        replies.drop_forgotten(self._log)
        erased = sum(each.conversations for each in results)
        return replace(results[0], version=results[-1].version, conversations=erased)

    def lift(self, user_id: str | None = None, *, conversation_id: str | None = None) -> int:
        """End the block that `forget` made. Like the other writers, it returns the version."""
        return forgetting.lift(self._log, _normal(user_id), _normal(conversation_id))

    def rollback(self, version: int) -> int:
        return maintenance.rollback(self._log, version, self._embedder)

    def clear(self) -> int:
        return maintenance.clear(self._log)

    def vacuum(self, retain_hours: float = purging.DEFAULT_RETAIN_HOURS) -> purging.Vacuumed:
        vacuumed = purging.vacuum(self._log, retain_hours)
        replies.shelf_of(self._log).drop_older_than(retain_hours)
        replies.drop_forgotten(self._log)
        return vacuumed

    def stats(self) -> dict[str, int]:
        return maintenance.count(self._log)

    def validate(self) -> list[maintenance.Fault]:
        return maintenance.validate(self._log, self._embedder)

    def repair(self) -> int:
        """Mend the faults that `is_repairable`, and return for how many users."""
        return maintenance.repair(self._log, self._embedder)

    def _spelt(self, user_id: str) -> str:
        """As the readers spell it, unless the store holds it as it is written."""
        if (normal := normal_id(user_id)) == user_id:
            return user_id
        return user_id if user_id in self._held(user_id) else normal

    def _held(self, user_id: str) -> list[str]:
        folder, latest = self._log.folder, self._log.latest()
        return [s for s in spellings(user_id) if read_user(folder, latest.file_of(s), s, ())]

    def _read_latest(self, read: Callable[[Snapshot], T]) -> T:
        snapshot = self._log.latest()
        try:
            return read(snapshot)
        except UsageError:
            if self._log.latest().version == snapshot.version:
                raise
        return self._read_latest(read)  # a purge took the file from under it

    def _with_text(self, snapshot: Snapshot, user_id: str, columns: Sequence[str]) -> StoredUser:
        user = load_user(self._log, snapshot, user_id, columns)
        if not user.rows:
            raise self._unknown()
        if user.has_misleading_text:
            user = load_user(self._log, snapshot, user_id)
            return user.rebuilt(list(user.sources.values()), None)
        return user if user.has_sound_text else derived_again(self._log, snapshot, user_id)

    def _linked(self, snapshot: Snapshot, user_id: str) -> Linked | None:
        user = load_user(self._log, snapshot, user_id, ("ir", "details"))
        if user.rows and user.linked is None:
            user = derived_again(self._log, snapshot, user_id)
        return user.linked

    def _open(self, snapshot: Snapshot, user_id: str) -> OpenUser:
        """A chat asks about one user many times, so the last one stays decoded."""
        key, last = (snapshot.file_of(user_id), user_id), self._last_opened
        if last and last[0] == key:
            return last[1]
        user = self._with_text(snapshot, user_id, (*_TEXT_COLUMNS, *SEARCH_COLUMNS))
        if user.linked is None:
            user = derived_again(self._log, snapshot, user_id)
        whole = partial(load_user, self._log, snapshot, user_id)
        opened = OpenUser(user, self._embedder(user.settings), whole)
        self._last_opened = key, opened
        return opened

    def _embedder(self, settings: MemorySettings) -> Embedder | None:
        if not isinstance(self._given, str | None):
            return self._given
        name = self._given or settings.embedder
        if name not in self._embedders:
            self._embedders[name] = open_embedder(name) if self._given else embedder_for(settings)
        return self._embedders[name]

    def _unknown(self) -> UnknownUser:
        return UnknownUser(f"{self._log.folder.uri} has no memory of this user")


def _normal(written: str | None) -> str | None:
    return written and normal_id(written)
