"""The part of `MemoryStore` that edits."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import msgspec

from memcomp.linking.settings import MemorySettings, decode_settings
from memcomp.options import CompileOptions
from memcomp.store.memories import replies
from memcomp.store.memories.buckets import read_bucket
from memcomp.store.memories.edits import outcomes
from memcomp.store.memories.edits.applying import Attempt, Batch
from memcomp.store.memories.edits.edit_file import edits_of, read_edits
from memcomp.store.memories.edits.orders import Applied, Edit, Erased, Remembered
from memcomp.store.memories.forgetting import Embedders
from memcomp.store.memories.log import Log, Snapshot
from memcomp.store.memories.purging import NOTES_ERASED, pending_purges, purge_if_due, request_purge
from memcomp.store.memories.rules import load_policy
from memcomp.tokens import AUTO, load_tokenizer

Edits = str | os.PathLike[str] | Iterable[Mapping[str, object]]


class Editing:
    """`first_embedder` names that of a store without users. `spelt` gives a user's stored id."""

    def __init__(
        self, log: Log, embedders: Embedders, first_embedder: str, spelt: Callable[[str], str]
    ) -> None:
        self._spelt = spelt
        self._log, self._embedders, self._first_embedder = log, embedders, first_embedder
        self._lock = threading.Lock()  # or threads would only make each other start again

    def remember(self, edit: Edit) -> Remembered:
        version, attempt = self._commit([edit], is_file=False, purge=False)
        assert attempt.last is not None
        return outcomes.remembered(*attempt.last, attempt.done[0], version)

    def forget(self, edit: Edit, purge: bool) -> Erased:
        version, attempt = self._commit([edit], is_file=False, purge=purge)
        assert attempt.last is not None
        if purge and not attempt.requests and pending_purges(self._log.folder):
            request_purge(self._log.folder, deferred=False)  # it was deferred the first time
            purge_if_due(self._log)
        is_purged = not pending_purges(self._log.folder)
        return outcomes.erased(*attempt.last, attempt.done[0], version, is_purged)

    def apply(self, given: Edits, purge: bool) -> Applied:
        if isinstance(given, str | os.PathLike):
            edits = read_edits(given)
        else:
            edits = edits_of((f"edit {number}", each) for number, each in enumerate(given, 1))
        version, attempt = self._commit(edits, is_file=True, purge=purge)
        remembered, erased = attempt.counts["notes_remembered"], attempt.counts[NOTES_ERASED]
        return Applied(
            *(version, attempt.counts["users"], remembered, erased),
            len(edits) - remembered - erased,
            not (erased and pending_purges(self._log.folder)),
            tuple(attempt.done[at].note_id for at in range(len(edits))),
        )

    def _commit(self, edits: Sequence[Edit], is_file: bool, purge: bool) -> tuple[int, Attempt]:
        edits = [replace(each, user_id=self._spelt(each.user_id)) for each in edits]
        batch = Batch(self._log, edits, is_file, purge, self._embedders, self._usual_settings)
        with self._lock:
            version, attempt = batch.commit()
        if attempt.requests:
            replies.drop_forgotten(self._log)
        return version, attempt

    def _usual_settings(self, base: Snapshot) -> MemorySettings:
        """Those of the other users, or else those that a first night has by default."""
        file = next(iter(base.user_files.values()), None)
        for stored in read_bucket(self._log.folder, file, ["settings"])[0].drop_null():
            with suppress(msgspec.DecodeError):
                return decode_settings(stored.as_py())
        tokenizer, policy = load_tokenizer(AUTO).name, load_policy(self._log.folder, base)
        options = CompileOptions(style="profile")
        return MemorySettings(tokenizer, self._first_embedder, options, policy=policy)
