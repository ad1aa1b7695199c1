"""Operations on the whole store: counting, checking, mending, rolling back and clearing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from memcomp.errors import MemcompError, UsageError
from memcomp.ir.verify import InvalidMemoryError, verify
from memcomp.llm.embeddings import Embedder
from memcomp.store.folder import Folder, StorageError
from memcomp.store.memories.buckets import (
    TOMBSTONE_BUCKET,
    BucketFile,
    bucket_for,
    read_bucket,
    with_users,
    write_bucket,
)
from memcomp.store.memories.conforming import conforming
from memcomp.store.memories.forgetting import Embedders, keeping_requests, surviving
from memcomp.store.memories.log import Changes, Log, Snapshot
from memcomp.store.memories.purging import pending_purges
from memcomp.store.memories.rows import FORMAT_VERSION, to_rows
from memcomp.store.memories.rules import load_rules
from memcomp.store.memories.tombstones import Tombstones
from memcomp.store.memories.users import StoredUser
from memcomp.store.memories.writing import load_tombstones, transact, write_tombstones
from memcomp.tokens import load_tokenizer


@dataclass(frozen=True, slots=True)
class Fault:
    """`is_repairable` if it lies in what is derived from the raw IR."""

    file: str
    user_id: str | None
    problem: str
    is_repairable: bool = False


def users_in(table: pa.Table) -> Iterator[StoredUser]:
    start = 0
    for counted in pc.value_counts(table["user_id"]).to_pylist():  # the rows are sorted by user
        yield StoredUser(counted["values"], to_rows(table.slice(start, counted["counts"])))
        start += counted["counts"]


def count(log: Log) -> dict[str, int]:
    snapshot, sums = log.latest(), ("units", "tokens", "source_tokens")

    def count_file(file: BucketFile) -> Counter[str]:
        table = read_bucket(log.folder, file, ["kind", *sums])
        memories = table.filter(pc.equal(table["kind"], "memory"))
        totals = Counter({name: pc.sum(memories[name]).as_py() or 0 for name in sums})
        kinds = Counter(table["kind"].to_pylist())
        totals.update(users=kinds["memory"], conversations=kinds["conversation"])
        return totals

    totals = sum(log.folder.map(count_file, snapshot.user_files.values()), Counter[str]())
    return {
        "version": snapshot.version,
        "format_version": FORMAT_VERSION,
        **{name: totals[name] for name in ("users", "conversations", *sums)},
        "buckets": snapshot.buckets,
        "bytes": sum(file.size for file in snapshot.files.values()),
        "blocked": sum(not each.lifted for each in load_tombstones(log, snapshot).entries),
        "pending_purges": len(pending_purges(log.folder)),
    }


def validate(log: Log, embedders: Embedders) -> list[Fault]:
    snapshot, faults = log.latest(), []
    tombstones = load_tombstones(log, snapshot)
    load_rules(log, snapshot)  # it raises if their file is damaged
    for bucket, file in snapshot.user_files.items():
        try:
            table = read_bucket(log.folder, file)
        except StorageError as error:
            faults.append(Fault(file.path, None, str(error).rpartition(";")[0]))
            continue
        for user in users_in(table):
            name = user.user_id
            try:
                if bucket_for(name, snapshot.buckets) != bucket:
                    raise StorageError("the user is in the wrong bucket")
                if any(tombstones.blocks(name, each) for each in user.sources):
                    raise StorageError("something that was forgotten is stored")
                for source in user.sources.values():
                    verify(source.ir, after="reading the raw IR")
                if problem := _derived_fault(user, embedders(user.settings)):
                    faults.append(Fault(file.path, name, problem, is_repairable=True))
            except (StorageError, InvalidMemoryError) as error:
                faults.append(Fault(file.path, name, str(error)))
    return faults


def repair(log: Log, embedders: Embedders) -> int:
    """Derive again whatever is lost or damaged. Returns for how many users."""

    def plan(folder: Folder, base: Snapshot) -> tuple[Changes, Mapping[str, int]]:
        changes, repaired = {}, 0
        for bucket, file in base.user_files.items():
            if file.path not in faulty:
                continue
            table = read_bucket(folder, file)
            mended = {
                user.user_id: user.rebuilt([*user.sources.values()], embedders(user.settings)).rows
                for user in users_in(table)
                if user.user_id in faulty[file.path]
            }
            repaired += len(mended)
            changes[bucket] = write_bucket(folder, bucket, with_users(table, mended), file.settings)
        return changes, {"users": repaired}

    faulty: dict[str, set[str | None]] = {}
    for fault in validate(log, embedders):
        if fault.is_repairable:
            faulty.setdefault(fault.file, set()).add(fault.user_id)
    return transact(log, "repair", plan)[1]["users"]


def rollback(log: Log, version: int, embedders: Embedders) -> int:
    """Commit an earlier version as the newest, less what was forgotten, excluded or expired."""
    target = log.at(version)

    def plan(folder: Folder, base: Snapshot) -> tuple[Changes, Mapping[str, int]]:
        leaving = [file for at, file in base.user_files.items() if target.files.get(at) != file]
        tombstones, changes = _outlasting(log, folder, base, leaving)
        wanted = {at: file for at, file in target.user_files.items() if base.files.get(at) != file}
        if not all(folder.map(folder.exists, [file.path for file in wanted.values()])):
            raise version_gone(version)
        changes |= dict.fromkeys(base.user_files.keys() - target.files)
        rules = load_rules(log, base)
        # The files are copied, since a vacuum may already have marked the old ones for deletion.
        for bucket, file in wanted.items():
            table, erased, settings = read_bucket(folder, file), {}, file.settings
            for user in users_in(table):
                rest = surviving(user, tombstones, version, embedders)
                if (rest := conforming(rest, rules, version, embedders)) is not user:
                    erased[user.user_id] = rest.rows
                    settings = rest.settings.fingerprint if rest.rows else settings
            changes[bucket] = write_bucket(folder, bucket, with_users(table, erased), settings)
        return changes, {"to_version": version}

    return transact(log, "rollback", plan)[0]


def clear(log: Log) -> int:
    """Commit a version without users. Tombstones stay."""

    def plan(folder: Folder, base: Snapshot) -> tuple[Changes, Mapping[str, int]]:
        _, changes = _outlasting(log, folder, base, base.user_files.values())
        return changes | dict.fromkeys(base.user_files), {}

    return transact(log, "clear", plan)[0]


def _outlasting(
    log: Log, folder: Folder, base: Snapshot, leaving: Iterable[BucketFile]
) -> tuple[Tombstones, dict[int, BucketFile | None]]:
    """The tombstones, with the requests to forget that only the `leaving` files hold."""
    before = tombstones = load_tombstones(log, base)
    for file in leaving:
        with suppress(StorageError):  # a rollback is how a damaged file is mended
            table = read_bucket(
                folder, file, ["kind", "user_id", "conversation_id", "ir", "details"]
            )
            tombstones = keeping_requests(tombstones, users_in(table), base.version + 1)
    if tombstones is before:
        return tombstones, {}
    return tombstones, {TOMBSTONE_BUCKET: write_tombstones(folder, tombstones)}


def version_gone(version: int) -> MemcompError:
    return UsageError(f"version {version} can no longer be read: a purge or vacuum has removed it")


def _derived_fault(user: StoredUser, embedder: Embedder | None) -> str | None:
    row = user.row
    if user.linked is None:
        return "the linked IR is lost or damaged"
    if not user.has_sound_text:
        return "the text is lost or damaged"
    if load_tokenizer(user.settings.tokenizer).count(row.text or "") > (row.budget_tokens or 0):
        return "the text is over its budget"
    if embedder and not user.has_sound_vector(embedder.name):
        return "the vector is missing, damaged or from another embedder"
    return None
