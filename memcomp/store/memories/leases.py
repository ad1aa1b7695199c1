"""Tells writers that are at work from those that died, so that a purge harms no run in flight.

A lease excludes nobody: the Delta log decides between writers. Locally it is a lock, which ends
with its process. On S3 it is an object that is written again and again.
"""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import filelock

from memcomp.atomic_file import make_private_folder
from memcomp.store.folder import Folder, StorageError
from memcomp.store.memories.log import STATE

RUNS = f"{STATE}/runs"
HEARTBEAT_S = 30.0
SILENT_FOR_S = 600.0

_SUFFIX = ".lease"
_FIRST = "first"
_LONGEST_WAIT_S, _POLL_S = 600.0, 0.25


@dataclass(frozen=True, slots=True)
class Lease:
    """`folder` is the store, with its drafts under `scratch`, which ends with the lease."""

    folder: Folder
    scratch: str

    def ask_to_go_first(self) -> None:
        """A long run would never get to commit between quick edits."""
        Folder(self.scratch).write(_FIRST, b"first")


def give_way(store: Folder) -> None:
    """Wait, though not for ever, for the runs that have asked to go first."""
    deadline = time.monotonic() + _LONGEST_WAIT_S
    for run in (f"{RUNS}/{name}" for name in store.entries(RUNS) if not name.endswith(_SUFFIX)):
        while store.exists(f"{run}/{_FIRST}") and not _sweep_if_dead(store, run):
            if time.monotonic() > deadline:
                return
            time.sleep(_POLL_S)


@contextmanager
def lease(store: Folder) -> Iterator[Lease]:
    with (_locked if store.is_local else _renewed)(store) as run:
        scratch = f"{RUNS}/{run}"
        try:
            if store.is_local:
                make_private_folder(Path(store.uri, scratch))
            yield Lease(Folder(store.uri, staging=f"{scratch}/staging"), f"{store.uri}/{scratch}")
        finally:
            with suppress(StorageError):  # a later run's sweep takes what is left
                store.delete(scratch)


def count_live_runs(store: Folder) -> int:
    """Also deletes the scratch files of dead runs, which hold their input unredacted."""
    runs = {name.removesuffix(_SUFFIX) for name in store.entries(RUNS)}
    return sum(not _sweep_if_dead(store, f"{RUNS}/{run}") for run in sorted(runs))


def _sweep_if_dead(store: Folder, run: str) -> bool:
    if store.is_local:
        try:
            with filelock.FileLock(Path(store.uri, run + _SUFFIX), blocking=False):
                store.delete(run)
                store.delete(run + _SUFFIX)
        except filelock.Timeout:
            return False
        except OSError as error:
            raise StorageError(f"cannot write {store.uri}: {error.strerror}") from error
        return True
    renewed_ns = store.filesystem.get_file_info(store.path(run + _SUFFIX)).mtime_ns or 0
    if time.time() - renewed_ns / 1e9 < SILENT_FOR_S:
        return False
    store.delete(run)
    store.delete(run + _SUFFIX)
    return True


@contextmanager
def _locked(store: Folder) -> Iterator[str]:
    while True:
        run = uuid.uuid4().hex
        path = Path(store.uri, RUNS, run + _SUFFIX)
        lock = filelock.FileLock(path)
        try:
            lock.acquire()
        except OSError as error:
            raise StorageError(f"cannot write {store.uri}: {error.strerror}") from error
        if path.exists():  # else a sweep came between its creation and the lock
            break
        lock.release()
    try:
        yield run
    finally:
        path.unlink(missing_ok=True)
        lock.release()


@contextmanager
def _renewed(store: Folder) -> Iterator[str]:
    run, ended = uuid.uuid4().hex, threading.Event()
    name = f"{RUNS}/{run}{_SUFFIX}"

    def renew() -> None:
        while not ended.wait(HEARTBEAT_S):
            with suppress(StorageError):
                store.write(name, b"alive")

    store.write(name, b"alive")
    heart = threading.Thread(target=renew, daemon=True)
    heart.start()
    try:
        yield run
    finally:
        ended.set()
        heart.join()
        with suppress(StorageError):
            store.delete(name)
