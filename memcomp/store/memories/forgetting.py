"""Erases a user or a conversation, and keeps it from coming back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pyarrow.compute as pc

from memcomp.errors import UsageError
from memcomp.linking.settings import MemorySettings
from memcomp.llm.embeddings import Embedder
from memcomp.store.folder import Folder
from memcomp.store.memories.buckets import (
    TOMBSTONE_BUCKET,
    BucketFile,
    bucket_for,
    read_bucket,
    rows_of,
    with_users,
    write_bucket,
)
from memcomp.store.memories.log import Changes, Log, Snapshot
from memcomp.store.memories.purging import pending_purges, request_purge
from memcomp.store.memories.rows import to_table
from memcomp.store.memories.tombstones import Tombstones
from memcomp.store.memories.users import StoredUser
from memcomp.store.memories.writing import load_tombstones, transact

Embedders = Callable[[MemorySettings], Embedder | None]


@dataclass(frozen=True, slots=True)
class Forgotten:
    """Until `is_purged`, memcomp serves none of it, but files of earlier versions hold it."""

    version: int
    conversations: int
    is_purged: bool


def forget(
    log: Log, user_id: str | None, conversation_id: str | None, purge: bool, embedders: Embedders
) -> Forgotten:
    _require_subject(user_id, conversation_id)

    def plan(folder: Folder, base: Snapshot) -> tuple[Changes, Mapping[str, int]]:
        owner = user_id if user_id is not None else _owner(folder, base, conversation_id)
        tombstones = load_tombstones(log, base).adding(owner, conversation_id, base.version + 1)
        request_purge(folder, deferred=not purge)
        changes, erased = {TOMBSTONE_BUCKET: _write(folder, tombstones)}, 0
        if owner is not None and (file := base.file_of(owner)):
            table = read_bucket(folder, file)
            before = StoredUser(owner, rows_of(table, owner))
            after = surviving(before, tombstones, base.version, embedders)
            if after is not before:
                erased = _conversations(before) - _conversations(after)
                bucket, rest = (
                    bucket_for(owner, base.buckets),
                    with_users(table, {owner: after.rows}),
                )
                changes[bucket] = write_bucket(folder, bucket, rest, file.settings)
        return changes, {"conversations": erased}

    version, counts = transact(log, "forget", plan)
    return Forgotten(version, counts["conversations"], not pending_purges(log.folder))


def lift(log: Log, user_id: str | None, conversation_id: str | None) -> int:
    """Let it in again. What was erased stays erased."""
    _require_subject(user_id, conversation_id)

    def plan(folder: Folder, base: Snapshot) -> tuple[Changes, Mapping[str, int]]:
        before = load_tombstones(log, base)
        after = before.lifting(user_id, conversation_id)
        if after.entries == before.entries:
            what = "user" if conversation_id is None else "conversation"
            raise UsageError(f"this {what} is not blocked, so there is nothing to lift")
        return {TOMBSTONE_BUCKET: _write(folder, after)}, {}

    return transact(log, "lift", plan)[0]


def surviving(
    user: StoredUser, tombstones: Tombstones, version: int, embedders: Embedders
) -> StoredUser:
    """The user of `version` without what was forgotten since; `user` itself if nothing was."""
    name = user.user_id
    if user.rows and tombstones.hides(version, name):
        return StoredUser(name, [])
    listed = [row.conversation_id for row in user.rows if row.conversation_id is not None]
    gone = {each for each in listed if tombstones.hides(version, name, each)}
    if not gone:
        return user
    rest = StoredUser(name, [row for row in user.rows if row.conversation_id not in gone])
    return rest.rebuilt(list(rest.sources.values()), embedders(user.settings))


def _require_subject(user_id: str | None, conversation_id: str | None) -> None:
    if not (user_id or conversation_id) or "" in (user_id, conversation_id):
        raise UsageError("give --user, --conversation or both, and leave neither empty")


def _owner(folder: Folder, base: Snapshot, conversation_id: str | None) -> str | None:
    def holders(file: BucketFile) -> list[str]:
        ids = read_bucket(folder, file, ["user_id", "conversation_id"])
        return list(ids.filter(pc.equal(ids["conversation_id"], conversation_id))[0].to_pylist())

    owners = [user for found in folder.map(holders, base.user_files.values()) for user in found]
    if len(owners) > 1:
        raise UsageError(f"{len(owners)} users have a conversation with this id: add --user")
    return owners[0] if owners else None


def _conversations(user: StoredUser) -> int:
    return sum(row.kind == "conversation" for row in user.rows)


def _write(folder: Folder, tombstones: Tombstones) -> BucketFile | None:
    return write_bucket(folder, TOMBSTONE_BUCKET, to_table(tombstones.to_rows()), "tombstones")
