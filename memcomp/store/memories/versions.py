"""What happened to one user from version to version."""

import logging

from memcomp.linking.transcript import PARTS_A_RUN
from memcomp.store.folder import StorageError
from memcomp.store.memories.changes import Change, Linked, compare
from memcomp.store.memories.log import Commit, Log, Snapshot
from memcomp.store.memories.reading import derived_again, load_user, up_to_date
from memcomp.store.memories.writing import load_tombstones

logger = logging.getLogger(__name__)


def commits_of(log: Log, user_id: str) -> list[Commit]:
    """The newest first: the readable ones that changed the memory, and edits, even if purged."""
    commits, changed = log.history(), _edited_in(log, user_id)
    seen_file, seen = None, None
    for commit in reversed(commits):
        snapshot = log.at(commit.version)
        if (file := snapshot.file_of(user_id)) != seen_file and _is_readable(
            log, snapshot, user_id
        ):
            row = load_user(log, snapshot, user_id, ("text", "ir")).row
            if (state := (row.text, row.ir) if row.ir else None) != seen:
                changed.add(commit.version)
            seen = state
        seen_file = file
    return [commit for commit in commits if commit.version in changed]


def changes_of(log: Log, user_id: str, since: int | None, after: Snapshot) -> list[Change] | None:
    """None if the user is in neither version. By default, from before the last night's run."""
    if since is not None:
        start = since
    else:
        nights = (each.version for each in log.history() if each.operation == "consolidate")
        since = start = next((night - 1 for night in nights if night <= after.version), 0)
        while start < after.version and not _is_readable(log, log.at(start), user_id):
            start += 1
        if start > since:
            logger.info("earlier versions are purged, so this compares with version %d", start)
    old, new = (_linked(log, each, user_id) for each in (log.at(start), after))
    if old is None and new is None:
        return None
    gone = (
        Change("erased", "", ids[0])
        for at, ids in _erased(log, user_id)
        if since < at <= after.version
    )
    return [*compare(old, new), *gone]


def _edited_in(log: Log, user_id: str) -> set[int]:
    latest = log.latest()
    try:
        sources = load_user(log, latest, user_id).described.values()
    except StorageError:  # `history` is how the version to roll back to is found
        return set()
    erased = (version for version, _ in _erased(log, user_id))
    return {*erased, *(each.arrival // PARTS_A_RUN for each in sources if each.edit)}


def _erased(log: Log, user_id: str) -> list[tuple[int, tuple[str, ...]]]:
    return load_tombstones(log, log.latest()).erased_notes(user_id)


def _is_readable(log: Log, snapshot: Snapshot, user_id: str) -> bool:
    return (file := snapshot.file_of(user_id)) is None or log.folder.exists(file.path)


def _linked(log: Log, snapshot: Snapshot, user_id: str) -> Linked | None:
    user = load_user(log, snapshot, user_id, ("ir", "details"))
    if user.rows and user.linked is None:
        user = derived_again(log, snapshot, user_id)
    return up_to_date(log, snapshot, user).linked
