"""Deletes the files that no version needs any more, and with them what was forgotten."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from memcomp.errors import MemcompError, UsageError
from memcomp.linking.policies.keeping import PURGED
from memcomp.store.folder import Folder
from memcomp.store.memories.leases import count_live_runs
from memcomp.store.memories.log import STATE, Log

DEFAULT_RETAIN_HOURS = 168.0
NOTES_ERASED = "notes_erased"  # counted by edits
UNHELD = "unknown_ids"  # counted by a `forget` that only blocked

_REQUESTS = f"{STATE}/purges"
_DUE, _DEFERRED, _STRAYS = "due-", "deferred-", "strays-"
_CENTURY_HOURS = 876_000


class StoreBusy(MemcompError):
    """A run is in flight, and deleting files could harm it."""


@dataclass(frozen=True, slots=True)
class Vacuumed:
    files: int
    oldest_version: int  # that can still be read


def request_purge(folder: Folder, *, deferred: bool) -> None:
    """Call it under a lease and before the commit, so that no crash leaves a purge unasked."""
    folder.write(f"{_REQUESTS}/{_DEFERRED if deferred else _DUE}{uuid.uuid4().hex}", b"purge")


def request_sweep(folder: Folder) -> None:
    """Of the files that no version has, which a run in flight may yet leave. It ends no history."""
    folder.write(f"{_REQUESTS}/{_STRAYS}{uuid.uuid4().hex}", b"purge")


def pending_purges(folder: Folder) -> list[str]:
    return folder.entries(_REQUESTS)


def purge_if_due(log: Log) -> None:
    """Every writer ends with this, so a purge that had to wait is done by the last one out."""
    pending = pending_purges(log.folder)
    with suppress(StoreBusy):
        if any(name.startswith(_DUE) for name in pending):
            vacuum(log, 0)
        elif pending and all(name.startswith(_STRAYS) for name in pending):
            vacuum(log, _CENTURY_HOURS)


def vacuum(log: Log, retain_hours: float = DEFAULT_RETAIN_HOURS) -> Vacuumed:
    """Keep the versions that were current in the last hours; after a `forget`, none before it."""
    if not retain_hours >= 0:
        raise UsageError(f"--retain-hours must be 0 or more, not {retain_hours}")
    folder = log.folder
    while True:
        # In this order. A run that starts after the check reads `latest` or newer, and none of
        # its files is listed.
        requests, listed, latest = pending_purges(folder), data_files(folder), log.latest()
        if count_live_runs(folder):
            raise StoreBusy(f"a run is writing to {folder.uri}: try again when it has ended")
        if log.latest().version == latest.version:
            break
    oldest = latest.version
    if retain_hours:
        has_forgotten = not all(name.startswith(_STRAYS) for name in requests)
        oldest = min(oldest, _oldest_kept(log, retain_hours, has_forgotten))
    kept = {
        file.path
        for version in range(oldest, latest.version + 1)
        for file in log.at(version).files.values()
    }
    unneeded = sorted(set(listed) - kept)
    folder.map(folder.delete, unneeded)
    folder.map(folder.delete, [f"{_REQUESTS}/{name}" for name in requests])
    return Vacuumed(len(unneeded), oldest)


def _oldest_kept(log: Log, retain_hours: float, after_forgetting: bool) -> int:
    cutoff = datetime.now(UTC) - timedelta(hours=min(retain_hours, _CENTURY_HOURS))
    for commit in log.history():
        has_erased = commit.operation == "forget" and UNHELD not in commit.counts
        has_erased |= PURGED in commit.counts or NOTES_ERASED in commit.counts
        if commit.time <= cutoff or (after_forgetting and has_erased):
            return commit.version
    return 0


def data_files(folder: Folder, only_bucket: int | None = None) -> Sequence[str]:
    buckets = [name for name in folder.entries() if name.startswith("bucket=")]
    if only_bucket is not None:
        buckets = [name for name in buckets if name == f"bucket={only_bucket}"]
    listings = zip(buckets, folder.map(folder.entries, buckets), strict=True)
    return [f"{bucket}/{name}" for bucket, names in listings for name in names]
