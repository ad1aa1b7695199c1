"""Reads one user as of any version, without what has been forgotten since."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from msgspec.structs import replace

from memcomp.errors import MemcompError, UsageError
from memcomp.store.folder import StorageError
from memcomp.store.memories.buckets import read_user
from memcomp.store.memories.conforming import conforming
from memcomp.store.memories.forgetting import keeping_requests, surviving
from memcomp.store.memories.log import Log, Snapshot
from memcomp.store.memories.maintenance import version_gone
from memcomp.store.memories.rules import load_rules
from memcomp.store.memories.users import StoredUser, has_lapsed_edit
from memcomp.store.memories.writing import load_tombstones

logger = logging.getLogger(__name__)


class UnknownUser(MemcompError, LookupError):
    """The store has no memory of this user."""


def snapshot_at(log: Log, version: int | None, as_of: datetime | None) -> Snapshot:
    """A time without a zone is in UTC."""
    if as_of is not None:
        if version is not None:
            raise UsageError("give --version or --as-of, not both")
        moment = as_of if as_of.tzinfo else as_of.replace(tzinfo=UTC)
        version = next((each.version for each in log.history() if each.time <= moment), None)
        if version is None:
            raise UsageError(f"the store did not yet exist at {moment.isoformat()}")
    return log.latest() if version is None else log.at(version)


def load_user(
    log: Log, snapshot: Snapshot, user_id: str, columns: Sequence[str] | None = None
) -> StoredUser:
    """With `columns`, at least those of the memory's row. A user who is not there has no rows."""
    file, latest = snapshot.file_of(user_id), log.latest()
    try:
        if snapshot.version < latest.version:
            user = StoredUser(user_id, read_user(log.folder, file, user_id))
            tombstones = load_tombstones(log, latest)
            with suppress(StorageError):  # the newest file may be the damaged one
                newest = StoredUser(
                    user_id, read_user(log.folder, latest.file_of(user_id), user_id)
                )
                tombstones = keeping_requests(tombstones, [newest], latest.version)
            user = surviving(user, tombstones, snapshot.version, lambda _: None)
            return conforming(user, load_rules(log, latest), snapshot.version, lambda _: None)
        return StoredUser(user_id, read_user(log.folder, file, user_id, columns))
    except StorageError:
        if file and log.latest().file_of(user_id) != file and not log.folder.exists(file.path):
            raise version_gone(snapshot.version) from None
        raise


def up_to_date(log: Log, snapshot: Snapshot, user: StoredUser) -> StoredUser:
    """With ids for its notes, and without an edit whose last day has passed since its commit."""
    if user.links is None:
        return user
    if has_lapsed_edit(user.row.details):
        stored = load_user(log, snapshot, user.user_id)
        *rows, row = stored.rebuilt(list(stored.sources.values()), None).rows
        return StoredUser(user.user_id, [*rows, replace(row, note_vectors=stored.row.note_vectors)])
    if user.links.entries.notes is None and user.linked:
        return load_user(log, snapshot, user.user_id).with_note_ids()
    return user


def derived_again(log: Log, snapshot: Snapshot, user_id: str) -> StoredUser:
    """For a user whose text or linked IR is damaged. A reader does not write it back."""
    logger.warning(
        "this memory is damaged and was rebuilt from its raw IR; "
        "`memcomp store validate --repair` mends the store"
    )
    user = load_user(log, snapshot, user_id)
    return user.rebuilt(list(user.sources.values()), None)
