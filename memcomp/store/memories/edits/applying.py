"""Commits the edits of any number of users as one version, or none of them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from memcomp.collector import collector_paused
from memcomp.errors import UsageError
from memcomp.linking.edits.remembered import last_day
from memcomp.linking.erasures import Request
from memcomp.linking.settings import MemorySettings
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
from memcomp.store.memories.edits.edit_file import refusal
from memcomp.store.memories.edits.editor import Done, Editor
from memcomp.store.memories.edits.orders import WITH_LAST_DAY, Edit, UnknownNote
from memcomp.store.memories.forgetting import Embedders
from memcomp.store.memories.log import Changes, Log, Snapshot
from memcomp.store.memories.purging import NOTES_ERASED, request_purge
from memcomp.store.memories.rows import Row
from memcomp.store.memories.rules import Rules, load_rules
from memcomp.store.memories.tombstones import Tombstones
from memcomp.store.memories.users import StoredUser, build_rows, without_marked
from memcomp.store.memories.writing import discard, load_tombstones, transact, write_tombstones
from memcomp.tokens import load_tokenizer


@dataclass(slots=True)
class Attempt:
    """The edits on top of one version. `done` and `problems` are by each edit's index."""

    tombstones: Tombstones
    rules: Rules
    base: Snapshot
    done: dict[int, Done] = field(default_factory=dict)
    problems: dict[int, Exception] = field(default_factory=dict)
    requests: dict[str, list[Request]] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    last: tuple[StoredUser, StoredUser] | None = None  # the last user, before and after


@dataclass(frozen=True, slots=True)
class Batch:
    """`settings_at` gives those of a user who is new. The edits of a file may be a replay."""

    log: Log
    edits: Sequence[Edit]
    is_file: bool
    purges: bool
    embedders: Embedders
    settings_at: Callable[[Snapshot], MemorySettings]

    def commit(self) -> tuple[int, Attempt]:
        attempts: list[Attempt] = []

        def plan(folder: Folder, base: Snapshot) -> tuple[Changes, Mapping[str, int]]:
            attempt = Attempt(load_tombstones(self.log, base), load_rules(self.log, base), base)
            attempts[:] = [attempt]
            changes: dict[int, BucketFile | None] = {}
            try:
                self._write(folder, attempt, changes)
            except Exception:
                discard(folder, changes.values())
                raise
            return changes, attempt.counts

        operation = "edit" if self.is_file else "forget" if self.edits[0].forget else "remember"
        return transact(self.log, operation, plan, is_edit=True)[0], attempts[0]

    def _write(
        self, folder: Folder, attempt: Attempt, changes: dict[int, BucketFile | None]
    ) -> None:
        base, by_bucket = attempt.base, dict[int, dict[str, list[int]]]()
        for at, edit in enumerate(self.edits):
            users = by_bucket.setdefault(bucket_for(edit.user_id, base.buckets), {})
            users.setdefault(edit.user_id, []).append(at)
        usual = cache(partial(self.settings_at, base))
        for bucket, users in by_bucket.items():
            table, changed = read_bucket(folder, file := base.files.get(bucket)), {}
            for name, own in users.items():
                user = StoredUser(name, rows_of(table, name))
                if rows := self._edit(attempt, user, user.settings if user.rows else usual(), own):
                    changed[name] = rows
            if changed and not attempt.problems:
                fingerprint = file.settings if file else usual().fingerprint
                changes[bucket] = write_bucket(
                    folder, bucket, with_users(table, changed), fingerprint
                )
        if problems := sorted(attempt.problems.items()):
            placed = [(self.edits[at].place, error) for at, error in problems]
            raise refusal(placed) if self.is_file else placed[0][1]
        if attempt.requests:
            request_purge(folder, deferred=not self.purges)
            tombstones = attempt.tombstones.recording(attempt.requests, base.version + 1)
            changes[TOMBSTONE_BUCKET] = write_tombstones(folder, tombstones)

    @collector_paused()
    def _edit(
        self, attempt: Attempt, user: StoredUser, settings: MemorySettings, own: Sequence[int]
    ) -> Sequence[Row]:
        """The user's new rows, or none if they stay as they are."""
        excluded = attempt.rules.own_exclusions(user.user_id)
        editor = Editor(user, settings, attempt.tombstones, excluded, attempt.base.version)
        edits, news, attempt.last = [self.edits[at] for at in own], Counter[str](), (user, user)
        for place, (at, edit) in enumerate(zip(own, edits, strict=True)):
            try:
                attempt.done[at] = editor.apply(edit, edits[place + 1 :] if self.is_file else None)
            except (UsageError, UnknownNote) as error:
                attempt.problems[at] = error
            else:
                news[NOTES_ERASED if edit.forget else "notes_remembered"] += attempt.done[at].is_new
        if attempt.problems or not news.total():
            return []
        news[WITH_LAST_DAY] = int(bool(news["notes_remembered"] and last_day(editor.sources)))
        attempt.counts.update(+news, users=1)
        if editor.requests:
            attempt.requests[user.user_id] = editor.requests
        tokenizer, embedder = load_tokenizer(settings.tokenizer), self.embedders(settings)
        profile = without_marked(user.profile, editor.requests)
        rows = build_rows(user, editor.sources, settings, tokenizer, embedder, profile)
        attempt.last = user, StoredUser(user.user_id, rows)
        return rows
