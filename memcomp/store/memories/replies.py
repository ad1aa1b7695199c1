"""A store keeps a model's replies only so that a night which failed can go on where it was."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from memcomp.linking.policies.strictness import loosens
from memcomp.llm.reply_shelf import ReplyShelf
from memcomp.store.memories.buckets import TOMBSTONE_BUCKET, bucket_for, read_bucket
from memcomp.store.memories.log import STATE, Log, Snapshot
from memcomp.store.memories.purging import DEFAULT_RETAIN_HOURS
from memcomp.store.memories.rules import load_policy
from memcomp.store.memories.writing import load_tombstones


def shelf_of(log: Log, night: str = "") -> ReplyShelf:
    return ReplyShelf(f"{log.folder.uri}/{STATE}/replies", night)


@contextmanager
def kept_until_committed(log: Log, shelf: ReplyShelf) -> Iterator[None]:
    """Run a night within it, under its lease."""
    before = log.latest()
    try:
        yield
    except BaseException:
        _drop_if_stricter(log, shelf, before)
        if log.latest().files.get(TOMBSTONE_BUCKET) != before.files.get(TOMBSTONE_BUCKET):
            drop_forgotten(log)  # its workers may have written after `forget` had swept
        raise
    _drop_if_stricter(log, shelf, before)
    shelf.drop_files(shelf.is_own)
    shelf.drop_older_than(DEFAULT_RETAIN_HOURS)
    _drop_outdated(log, shelf, before)
    drop_forgotten(log)


def drop_forgotten(log: Log) -> None:
    """A reply about no single conversation, such as a profile, may draw on a forgotten one."""
    shelf, swept = shelf_of(log), None
    # Once more after another `forget`, whose sweep this one may have written over.
    while shelf.files() and (latest := log.latest()).version != swept:
        _drop_blocked(log, shelf, latest)
        swept = latest.version


def _drop_if_stricter(log: Log, shelf: ReplyShelf, before: Snapshot) -> None:
    """An unfinished night's replies may be about users whom the store does not have yet."""
    if loosens(load_policy(log.folder, log.latest()), load_policy(log.folder, before)):
        shelf.drop_files(lambda _: True)


def _drop_blocked(log: Log, shelf: ReplyShelf, snapshot: Snapshot) -> None:
    tombstones = load_tombstones(log, snapshot)
    shelf.drop_replies(
        lambda about: (
            about is None
            or tombstones.blocks(*about)
            or bool(tombstones.erased_notes(about.user_id))
        )
    )


def _drop_outdated(log: Log, shelf: ReplyShelf, before: Snapshot) -> None:
    """What an unfinished night holds of tonight's users, who may have erased it in a chat."""
    after = log.latest()

    def rows(snapshot: Snapshot, bucket: int) -> set[tuple[str, ...]]:
        table = read_bucket(log.folder, snapshot.files.get(bucket), ["user_id", "details", "ir"])
        return set(zip(*table.to_pydict().values(), strict=True))

    @cache
    def changed_users(bucket: int) -> set[str]:
        if before.files.get(bucket) == after.files.get(bucket):
            return set()
        return {row[0] for row in rows(before, bucket) ^ rows(after, bucket)}

    shelf.drop_replies(
        lambda about: (
            not about or about.user_id in changed_users(bucket_for(about.user_id, after.buckets))
        )
    )
