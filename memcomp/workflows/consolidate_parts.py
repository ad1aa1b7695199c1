"""The last work on a range of buckets: link in what was admitted, and write the buckets."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from memcomp.archives.records import Dropped
from memcomp.archives.totals import Totals
from memcomp.ir.remarks import Remark
from memcomp.linking.erasures import Request
from memcomp.linking.migration import with_topics_where_missing
from memcomp.linking.policies.keeping import Kept
from memcomp.linking.settings import MemorySettings
from memcomp.linking.sources import Source
from memcomp.linking.verdicts import with_verdicts
from memcomp.llm.embeddings import Embedder
from memcomp.store.folder import Folder
from memcomp.store.memories.buckets import (
    BucketFile,
    bucket_for,
    expiring,
    read_bucket,
    rows_of,
    with_users,
    write_bucket,
)
from memcomp.store.memories.log import Snapshot
from memcomp.store.memories.rows import Row
from memcomp.store.memories.users import StoredUser, build_rows, expiry_in, has_lapsed_edit
from memcomp.store.spill import SLOTS, Part
from memcomp.tokens import Tokenizer
from memcomp.workflows.consolidate_admit import AdmittedPart
from memcomp.workflows.consolidate_policy import Learnt
from memcomp.workflows.consolidate_users import Merger


@dataclass(frozen=True, slots=True)
class LinkedPart:
    index: int
    files: dict[int, BucketFile | None]
    totals: Totals
    counts: Counter[str]
    rejects: list[Dropped]
    requests: dict[str, list[Request]]  # by user: those to forget that are new, or erased more
    learnt: Learnt


def buckets_of(part: Part, buckets: int) -> range:
    return range(part.start * buckets // SLOTS, part.stop * buckets // SLOTS)


@dataclass(frozen=True, slots=True)
class LinkPart:
    store: Folder
    base: Snapshot
    merger: Merger
    settings: MemorySettings
    tokenizer: Tokenizer
    embedder: Embedder | None
    recompiles_all: bool
    edits_may_lapse: bool

    def __call__(self, admitted: AdmittedPart) -> LinkedPart:
        by_bucket: dict[int, list[str]] = {}
        for user in (*admitted.joined, *admitted.learnt.asked):
            by_bucket.setdefault(bucket_for(user, self.base.buckets), []).append(user)
        files, fingerprint, tonight = {}, self.settings.fingerprint, self.merger.tonight
        requests: dict[str, list[Request]] = {}
        for bucket in buckets_of(admitted.part, self.base.buckets):
            file = self.base.files.get(bucket)
            is_stale = file is not None and (self.recompiles_all or file.settings != fingerprint)
            may_expire = file and tonight.policy.expires and file.expires <= tonight.as_of
            lapsed = self._with_lapsed_edits(file) if self.edits_may_lapse else []
            if not (is_stale or may_expire or lapsed or bucket in by_bucket):
                continue
            with admitted.timing("write"):
                table = read_bucket(self.store, file)
            due = set(pc.unique(table["user_id"]).to_pylist() if is_stale else lapsed)
            if may_expire:
                due.update(name for name, day in _expiries(table) if day <= tonight.as_of)
            with admitted.timing("compile"):
                users = dict.fromkeys([*by_bucket.get(bucket, ()), *sorted(due)])
                linked = ((u, self._link(admitted, table, u, u in due, requests)) for u in users)
                changed = {user: rows for user, rows in linked if rows is not None}
            if changed:
                with admitted.timing("write"):
                    files[bucket] = self._write(bucket, with_users(table, changed))
        for record in sorted(admitted.dropped, key=lambda record: record.origin.order):
            admitted.totals.count(record)
        dropped = (record for record in admitted.dropped if isinstance(record, Dropped))
        rejects = [record for record in dropped if record.status == "rejected"]
        return LinkedPart(
            *(admitted.part.index, files, admitted.totals, admitted.counts),
            *(rejects, requests, admitted.learnt),
        )

    def _with_lapsed_edits(self, file: BucketFile | None) -> list[str]:
        """Even idle users, for the programs that read the table themselves."""
        if (
            not file
            or "edit" not in pc.unique(read_bucket(self.store, file, ["kind"])[0]).to_pylist()
        ):
            return []
        table = read_bucket(self.store, file, ["kind", "user_id", "details"])
        _, names, links = table.filter(pc.equal(table["kind"], "memory")).to_pydict().values()
        return [name for name, each in zip(names, links, strict=True) if has_lapsed_edit(each)]

    def _write(self, bucket: int, table: pa.Table) -> BucketFile | None:
        name = self.settings.fingerprint
        if self.settings.policy.expires:
            name = expiring(name, min((day for _, day in _expiries(table)), default=date.max))
        return write_bucket(self.store, bucket, table, name)

    def _link(
        self,
        admitted: AdmittedPart,
        table: pa.Table,
        name: str,
        is_due: bool,
        requests: dict[str, list[Request]],
    ) -> list[Row] | None:
        """The user's new rows, or None if they stay as they are."""
        user, counts = StoredUser(name, rows_of(table, name)), admitted.counts
        stored = list(with_topics_where_missing(user.sources).values())

        def rows_after(kept: Kept) -> list[Row] | None:
            merged, rows = kept.merged, None
            sources = merged.sources
            if name in admitted.verdicts:
                sources = with_verdicts(sources, admitted.verdicts[name])
            if is_due or sources != stored:
                rows = self._build(admitted, user, sources, merged.remarks)
            counts.update(merged.counts)
            if merged.requests:
                requests[name] = merged.requests
            admitted.learnt.lapsed |= self.merger.tonight.names_for(name, kept.lapsed)
            return rows

        if name in admitted.joined:
            wholes = [extraction.source for extraction, _ in admitted.joined[name]]
            together = replace(wholes[0], records=sum(whole.records for whole in wholes))
            with admitted.rejecting_on_failure(together):
                kept = self.merger(admitted, user)
                rows, staying = rows_after(kept), {s.conversation_id for s in kept.merged.sources}
                is_same = rows is None or kept.merged.sources == stored
                for whole in wholes:
                    conversation_id = whole.conversation.conversation_id
                    fate = "updated" if conversation_id in user.sources else "added"
                    fate = "unchanged" if is_same else fate
                    counts[
                        f"conversations_{fate if conversation_id in staying else 'expired'}"
                    ] += 1
                    admitted.totals.count(whole)
                return rows
        if not (is_due or name in admitted.learnt.asked):
            return None
        return rows_after(self.merger(admitted, user, with_new=False))

    def _build(
        self, admitted: AdmittedPart, user: StoredUser, sources: list[Source], erased: list[Remark]
    ) -> list[Row]:
        profile = admitted.profiles.get(user.user_id) or user.profile
        rows = build_rows(
            user, sources, self.settings, self.tokenizer, self.embedder, profile, erased
        )
        if rows:
            remarks = msgspec.json.decode(rows[-1].remarks or "[]", type=list[Remark])
            reasons = Counter(remark.reason for remark in remarks)
            admitted.counts.update(
                users_compiled=1,
                users_added=int(not user.rows),
                tokens=rows[-1].tokens or 0,
                units_evicted=reasons["evicted"],
            )
        return rows


def _expiries(table: pa.Table) -> Iterator[tuple[str, date]]:
    memories = table.select(["user_id", "details"]).filter(pc.equal(table["kind"], "memory"))
    names, links = memories.to_pydict().values()
    return zip(names, map(expiry_in, links), strict=True)
