"""What the small writers share: a lease, and a change that is made again if another came first."""

import random
import time
from collections.abc import Callable, Iterable, Mapping

from memcomp.store.folder import Folder
from memcomp.store.memories.buckets import TOMBSTONE_BUCKET, BucketFile, read_bucket, write_bucket
from memcomp.store.memories.leases import give_way, lease
from memcomp.store.memories.log import Changes, Conflict, Log, Snapshot
from memcomp.store.memories.purging import purge_if_due
from memcomp.store.memories.rows import to_rows, to_table
from memcomp.store.memories.tombstones import Tombstones, key_of

ATTEMPTS = 8

_EDIT_ATTEMPTS = 40  # many processes may edit at once
_LONGEST_PAUSE_S = 0.05  # for each attempt that was lost

Plan = Callable[[Folder, Snapshot], tuple[Changes, Mapping[str, int]]]


def load_tombstones(log: Log, snapshot: Snapshot) -> Tombstones:
    table = read_bucket(log.folder, snapshot.files.get(TOMBSTONE_BUCKET), ["kind", "details"])
    return Tombstones.from_rows(key_of(log.properties), to_rows(table))


def write_tombstones(folder: Folder, tombstones: Tombstones) -> BucketFile | None:
    return write_bucket(folder, TOMBSTONE_BUCKET, to_table(tombstones.to_rows()), "tombstones")


def transact(
    log: Log, operation: str, plan: Plan, is_edit: bool = False
) -> tuple[int, Mapping[str, int]]:
    """Commit the files that `plan` writes for the newest version. Gives the version and counts."""
    attempts = _EDIT_ATTEMPTS if is_edit else ATTEMPTS
    try:
        with lease(log.folder) as held:
            for lost in range(attempts):
                if is_edit:
                    time.sleep(random.uniform(0, lost * _LONGEST_PAUSE_S))
                    give_way(log.folder)
                base = log.latest()
                changes, counts = plan(held.folder, base)
                try:
                    version = log.commit(base, changes, operation, counts) if changes else None
                except Conflict:
                    discard(log.folder, changes.values())
                else:
                    return version or base.version, counts
        raise gave_up(log, attempts)
    finally:
        purge_if_due(log)


def discard(folder: Folder, files: Iterable[BucketFile | None]) -> None:
    """Delete files that were written for a commit which did not happen."""
    folder.map(folder.delete, [file.path for file in files if file])


def gave_up(log: Log, attempts: int = ATTEMPTS) -> Conflict:
    return Conflict(
        f"other runs changed {log.folder.uri} first, {attempts} times over, and this one has "
        "changed nothing: run it again when they are done"
    )
