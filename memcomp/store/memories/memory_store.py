"""The store as applications use it. It needs no Ray."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from types import EllipsisType
from typing import Any, overload

from memcomp.errors import UsageError
from memcomp.ids import normal_id
from memcomp.linking.settings import MemorySettings
from memcomp.llm.embeddings import DEFAULT_EMBEDDER, Embedder, open_embedder
from memcomp.llm.options import ModelOptions
from memcomp.options import DEFAULT_BUDGET_TOKENS
from memcomp.policy import Policy
from memcomp.recall.answering import Answer, answer
from memcomp.recall.packing import Recollection, check_budget
from memcomp.recall.resuming import Shares
from memcomp.store.memories import forgetting, maintenance, purging, replies, versions
from memcomp.store.memories.buckets import DEFAULT_BUCKETS, read_bucket
from memcomp.store.memories.changes import Change
from memcomp.store.memories.edits.editing import Editing, Edits
from memcomp.store.memories.edits.explaining import Explanation, explain
from memcomp.store.memories.edits.orders import Applied, Erased, Remembered, edit_of, note_id_of
from memcomp.store.memories.log import Commit, Log, Snapshot
from memcomp.store.memories.reading import (
    UnknownUser,
    load_user,
    snapshot_at,
    up_to_date,
)
from memcomp.store.memories.rules import load_policy
from memcomp.store.memories.user_reader import UserMemory, UserReader
from memcomp.store.memories.users import embedder_for
from memcomp.store.memories.writing import load_tombstones


class MemoryStore:
    """Every call sees the newest commit, and threads may share one store.

    `embedder` is a Hugging Face name, a folder, "none", or an object with `name` and `embed`.
    By default each memory is searched with the embedder that it was stored with.
    """

    def __init__(
        self, location: str | os.PathLike[str], *, embedder: Embedder | str | None = None
    ) -> None:
        self._log = Log(location)
        self._embedder = _embedders(embedder)
        self._reader = UserReader(self._log, self._embedder)
        first = embedder if isinstance(embedder, str | None) else embedder.name
        self._editing = Editing(
            self._log, self._embedder, first or DEFAULT_EMBEDDER, self._reader.spelt
        )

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
        return self._reader.newest(partial(load_policy, self._log.folder))

    def show(
        self, user_id: str, *, version: int | None = None, as_of: datetime | None = None
    ) -> UserMemory:
        """Raises UnknownUser, which is a LookupError, as do the other calls about one user."""
        read = partial(self._reader.memory, user_id=self._reader.spelt(user_id))
        if version is None and as_of is None:
            return self._reader.newest(read)
        return read(snapshot_at(self._log, version, as_of))

    def vector(self, user_id: str) -> list[float] | None:
        """The memory's vector summary, of length 1. None without an embedder, or any text."""
        return self._reader.newest(
            partial(self._reader.vector, user_id=self._reader.spelt(user_id))
        )

    def recall(
        self, question: str, user_id: str, *, budget_tokens: int = DEFAULT_BUDGET_TOKENS
    ) -> Recollection:
        """What bears on the question, from all of the user's conversations."""
        check_budget(budget_tokens)
        if not question.strip():
            raise UsageError("the question is empty")
        user_id = self._reader.spelt(user_id)
        return self._reader.newest(
            lambda at: self._reader.opened(at, user_id).recall(question, budget_tokens)
        )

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
        user_id, conversation_id = self._reader.spelt(user_id), _normal(conversation_id)

        def read(snapshot: Snapshot) -> list[dict[str, str]]:
            opened = self._reader.opened(snapshot, user_id)
            return opened.resume(message, budget_tokens, conversation_id, parts)

        try:
            return self._reader.newest(read)
        except UnknownUser:
            return []

    def users(self) -> Iterator[str]:
        for file in self._log.latest().user_files.values():
            yield from read_bucket(self._log.folder, file, ["user_id"])[0].unique().to_pylist()

    def history(self, user_id: str | None = None) -> list[Commit]:
        """The commits, newest first; for a user, the readable ones that changed their memory."""
        if user_id is None:
            return self._log.history()
        if not (changed := versions.commits_of(self._log, self._reader.spelt(user_id))):
            raise self._reader.unknown()
        return changed

    def diff(
        self, user_id: str, *, since: int | None = None, version: int | None = None
    ) -> list[Change]:
        """From the version `since` to `version`: by default, from before the last night's run."""
        after = snapshot_at(self._log, version, None)
        if (
            changes := versions.changes_of(self._log, self._reader.spelt(user_id), since, after)
        ) is None:
            raise self._reader.unknown()
        return changes

    def explain(
        self, user_id: str, words: str = "", *, note_id: str | None = None
    ) -> list[Explanation]:
        """Where notes came from and how they fared: all, those with these words, or one."""
        if note_id is not None and words:
            raise UsageError("give --note or words, not both")
        user_id, note_id = (
            self._reader.spelt(user_id),
            None if note_id is None else note_id_of(note_id),
        )

        def read(snapshot: Snapshot) -> list[Explanation]:
            if not (user := load_user(self._log, snapshot, user_id)).rows:
                raise self._reader.unknown()
            user = up_to_date(self._log, snapshot, user)
            return explain(user, load_tombstones(self._log, snapshot), words, note_id)

        return self._reader.newest(read)

    def remember(
        self,
        text: str,
        user_id: str,
        *,
        field: str | None = None,
        replaces: str | None = None,
        until: date | str | None = None,
    ) -> Remembered:
        """Add one note as it is typed, perhaps in place of another, or with a last day."""
        return self._editing.remember(edit_of(user_id, text, field, replaces, until))

    def edit(self, edits: Edits, *, purge: bool = True) -> Applied:
        """Apply a file of edits, or dictionaries with its columns, in one commit: all or none."""
        self._reader.drop_cached()
        return self._editing.apply(edits, purge)

    @overload
    def forget(self, user_id: str, *, note_id: str, purge: bool = True) -> Erased: ...

    @overload
    def forget(
        self, user_id: str | None = None, *, conversation_id: str | None = None, purge: bool = True
    ) -> forgetting.Forgotten: ...

    def forget(
        self,
        user_id: str | None = None,
        *,
        conversation_id: str | None = None,
        note_id: str | EllipsisType = ...,
        purge: bool = True,
    ) -> forgetting.Forgotten | Erased:
        """Erase a user, conversation or note, and block it. `vacuum` does a purge left out."""
        self._reader.drop_cached()
        if note_id is not ...:  # an id that is None by mistake must not erase the whole user
            if user_id is None or conversation_id is not None:
                raise UsageError("--note needs --user, and takes no --conversation")
            return self._editing.forget(edit_of(user_id, forget=note_id_of(note_id)), purge)
        users = dict.fromkeys((*(self._reader.held(user_id) if user_id else ()), _normal(user_id)))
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


def _normal(written: str | None) -> str | None:
    return written and normal_id(written)


def _embedders(given: Embedder | str | None) -> forgetting.Embedders:
    """Each is loaded when a memory first needs it."""
    if not isinstance(given, str | None):
        return lambda _: given
    loaded: dict[str, Embedder | None] = {}

    def embedder(settings: MemorySettings) -> Embedder | None:
        if (name := given or settings.embedder) not in loaded:
            loaded[name] = open_embedder(name) if given else embedder_for(settings)
        return loaded[name]

    return embedder
