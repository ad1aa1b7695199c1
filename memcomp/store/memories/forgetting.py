"""Erases a user or a conversation, and keeps it from coming back."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from memcomp.errors import UsageError
from memcomp.ids import spellings
from memcomp.linking.drop_echoes import without_echoes_of
from memcomp.linking.erasures import carry_out, requests_within
from memcomp.linking.settings import MemorySettings
from memcomp.llm.embeddings import Embedder
from memcomp.store.folder import Folder, StorageError
from memcomp.store.memories.buckets import (
    TOMBSTONE_BUCKET,
    BucketFile,
    bucket_for,
    read_bucket,
    rows_of,
    with_users,
    write_bucket,
)
from memcomp.store.memories.leases import count_live_runs
from memcomp.store.memories.log import Changes, Log, Snapshot
from memcomp.store.memories.purging import (
    UNHELD,
    data_files,
    pending_purges,
    request_purge,
    request_sweep,
)
from memcomp.store.memories.rules import rules_without
from memcomp.store.memories.tombstones import Tombstones
from memcomp.store.memories.users import StoredUser, without_marked
from memcomp.store.memories.writing import load_tombstones, transact, write_tombstones

Embedders = Callable[[MemorySettings], Embedder | None]


@dataclass(frozen=True, slots=True)
class Forgotten:
    """Until `is_purged`, memcomp serves none of it, but files of earlier versions hold it.

    An id that no version holds is not `was_held`: it is blocked, and there is nothing to purge.
    """

    version: int
    conversations: int
    is_purged: bool
    was_held: bool = True


def forget(
    log: Log, user_id: str | None, conversation_id: str | None, purge: bool, embedders: Embedders
) -> Forgotten:
    _require_subject(user_id, conversation_id)
    # Counting the runs also deletes the input that dead ones have left.
    was_held, is_busy = False, count_live_runs(log.folder) > 0

    def plan(folder: Folder, base: Snapshot) -> tuple[Changes, Mapping[str, int]]:
        nonlocal was_held
        owner = user_id if user_id is not None else _owner(folder, base, conversation_id)
        file = None if owner is None else base.file_of(owner)
        table, version = read_bucket(folder, file), base.version + 1
        before = StoredUser(owner or "", rows_of(table, owner or ""))
        tombstones, names = load_tombstones(log, base), [conversation_id]
        if conversation_id in before.conversation_ids:
            described = before.described
            names += described[conversation_id].transcript.aliases
            tombstones = keeping_requests(tombstones, [before], version)
        for name in names:
            tombstones = tombstones.adding(owner, name, version)
        after = surviving(before, tombstones, base.version, embedders)
        was_held = after is not before or _is_in_any_file(folder, base, owner, conversation_id)
        if was_held:
            request_purge(folder, deferred=not purge)
        elif is_busy:
            request_sweep(folder)
        changes = {TOMBSTONE_BUCKET: write_tombstones(folder, tombstones)}
        if owner and conversation_id is None:
            changes |= rules_without(log, folder, base, owner)
        if file and after is not before:
            bucket = bucket_for(after.user_id, base.buckets)
            rest = with_users(table, {after.user_id: after.rows})
            changes[bucket] = write_bucket(folder, bucket, rest, file.settings)
        erased = sum(each.kind == "conversation" for each in before.rows)
        erased -= sum(each.kind == "conversation" for each in after.rows)
        return changes, {"conversations": erased} if was_held else {"conversations": 0, UNHELD: 1}

    version, counts = transact(log, "forget", plan)
    is_purged = not (was_held and pending_purges(log.folder))
    return Forgotten(version, counts["conversations"], is_purged, was_held)


def lift(log: Log, user_id: str | None, conversation_id: str | None) -> int:
    """Let it in again. What was erased stays erased."""
    _require_subject(user_id, conversation_id)

    def plan(folder: Folder, base: Snapshot) -> tuple[Changes, Mapping[str, int]]:
        before = load_tombstones(log, base)
        after = before.lifting(user_id, conversation_id)
        if after.entries == before.entries:
            what = "user" if conversation_id is None else "conversation"
            raise UsageError(f"this {what} is not blocked, so there is nothing to lift")
        return {TOMBSTONE_BUCKET: write_tombstones(folder, after)}, {}

    return transact(log, "lift", plan)[0]


def surviving(
    user: StoredUser, tombstones: Tombstones, version: int, embedders: Embedders
) -> StoredUser:
    """The user of `version` without what was forgotten since; `user` itself if nothing was."""
    name = user.user_id
    if user.rows and tombstones.hides(version, name):
        return StoredUser(name, [])
    gone = {each for each in user.conversation_ids if tombstones.hides(version, name, each)}
    requests = tombstones.requests(name, since=version)
    if not (gone or requests):
        return user
    rest = StoredUser(name, [row for row in user.rows if row.conversation_id not in gone])
    stored = list(rest.sources.values())
    if gone and stored:
        with suppress(StorageError):  # a damaged conversation can be forgotten too
            stored = without_echoes_of([user.sources[each] for each in gone], stored)
    sources = carry_out(stored, requests, {each.key for each in requests})[0]
    if not gone and sources == stored:
        return user
    profile = without_marked(user.profile, requests)
    return rest.rebuilt(sources, embedders(user.settings), profile=profile)


def keeping_requests(
    tombstones: Tombstones, users: Iterable[StoredUser], version: int
) -> Tombstones:
    """With the requests that these users' conversations still hold themselves."""
    found = {}
    for user in users:
        # A damaged conversation must not stand in the way of the rollback that mends it.
        with suppress(StorageError):
            if any(each.erasures for each in user.described.values()):
                known = {each.key for each in tombstones.requests(user.user_id)}
                within = requests_within(user.sources.values())
                found[user.user_id] = [each for each in within if each.key not in known]
    return tombstones.recording(found, version) if any(found.values()) else tombstones


def _require_subject(user_id: str | None, conversation_id: str | None) -> None:
    if not (user_id or conversation_id) or "" in (user_id, conversation_id):
        raise UsageError("give --user, --conversation or both, and leave neither empty")


def _owner(folder: Folder, base: Snapshot, conversation_id: str | None) -> str | None:
    def holders(file: BucketFile) -> list[str]:
        ids = read_bucket(folder, file, ["user_id", "conversation_id"])
        return list(ids.filter(pc.is_in(ids["conversation_id"], names))[0].unique().to_pylist())

    names = pa.array(spellings(conversation_id or ""))
    owners = [user for found in folder.map(holders, base.user_files.values()) for user in found]
    if len(owners) > 1:
        raise UsageError(f"{len(owners)} users have a conversation with this id: add --user")
    return owners[0] if owners else None


def _is_in_any_file(
    folder: Folder, base: Snapshot, user_id: str | None, conversation_id: str | None
) -> bool:
    """Of whatever version, or of a run that is in flight or died before its commit."""
    given = {"user_id": user_id, "conversation_id": conversation_id}
    wanted = {column: value for column, value in given.items() if value is not None}

    def holds(path: str) -> bool:
        try:
            table = read_bucket(folder, BucketFile(path, 0, 0), list(wanted))
        except StorageError:
            return folder.exists(path)  # a damaged file may hold anything
        for column, value in wanted.items():
            table = table.filter(pc.is_in(table[column], pa.array(spellings(value))))
        return bool(table.num_rows)

    bucket = None if user_id is None else bucket_for(user_id, base.buckets)
    return any(folder.map(holds, data_files(folder, bucket)))
