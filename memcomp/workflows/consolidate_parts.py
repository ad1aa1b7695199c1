"""The last work on a range of buckets: link in what was admitted, and write the buckets."""

from collections import Counter
from dataclasses import dataclass

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from memcomp.archives.records import Dropped
from memcomp.archives.totals import Totals
from memcomp.ir.remarks import Remark
from memcomp.linking.arrivals import merge
from memcomp.linking.erasures import Request
from memcomp.linking.migration import with_topics_where_missing
from memcomp.linking.settings import MemorySettings
from memcomp.linking.sources import Source
from memcomp.linking.verdicts import with_verdicts
from memcomp.llm.embeddings import Embedder
from memcomp.store.folder import Folder
from memcomp.store.memories.buckets import (
    BucketFile,
    bucket_for,
    read_bucket,
    rows_of,
    with_users,
    write_bucket,
)
from memcomp.store.memories.log import Snapshot
from memcomp.store.memories.rows import Row
from memcomp.store.memories.tombstones import Tombstones
from memcomp.store.memories.users import StoredUser, build_rows
from memcomp.store.spill import SLOTS, Part
from memcomp.tokens import Tokenizer
from memcomp.workflows.consolidate_admit import AdmittedPart


@dataclass(frozen=True, slots=True)
class LinkedPart:
    index: int
    files: dict[int, BucketFile | None]
    totals: Totals
    counts: Counter[str]
    rejects: list[Dropped]
    requests: dict[str, list[Request]]  # by user: those to forget that are new, or erased more


def buckets_of(part: Part, buckets: int) -> range:
    return range(part.start * buckets // SLOTS, part.stop * buckets // SLOTS)


@dataclass(frozen=True, slots=True)
class LinkPart:
    store: Folder
    base: Snapshot
    tombstones: Tombstones
    settings: MemorySettings
    tokenizer: Tokenizer
    embedder: Embedder | None
    recompiles_all: bool

    def __call__(self, admitted: AdmittedPart) -> LinkedPart:
        by_bucket: dict[int, list[str]] = {}
        for user in admitted.joined:
            by_bucket.setdefault(bucket_for(user, self.base.buckets), []).append(user)
        files, fingerprint = {}, self.settings.fingerprint
        requests: dict[str, list[Request]] = {}
        for bucket in buckets_of(admitted.part, self.base.buckets):
            file = self.base.files.get(bucket)
            is_stale = file is not None and (self.recompiles_all or file.settings != fingerprint)
            if not is_stale and bucket not in by_bucket:
                continue
            with admitted.timing("write"):
                table = read_bucket(self.store, file)
            everyone = pc.unique(table["user_id"]).to_pylist() if is_stale else []
            with admitted.timing("compile"):
                users = dict.fromkeys([*by_bucket.get(bucket, ()), *everyone])
                changed = {
                    user: rows
                    for user in users
                    if (rows := self._link(admitted, table, user, is_stale, requests))
                }
            if changed:
                with admitted.timing("write"):
                    table = with_users(table, changed)
                    files[bucket] = write_bucket(self.store, bucket, table, fingerprint)
        for record in sorted(admitted.dropped, key=lambda record: record.origin.order):
            admitted.totals.count(record)
        dropped = (record for record in admitted.dropped if isinstance(record, Dropped))
        rejects = [record for record in dropped if record.status == "rejected"]
        return LinkedPart(
            admitted.part.index, files, admitted.totals, admitted.counts, rejects, requests
        )

    def _link(
        self,
        admitted: AdmittedPart,
        table: pa.Table,
        name: str,
        is_stale: bool,
        requests: dict[str, list[Request]],
    ) -> list[Row]:
        """The user's new rows, or none if they stay as they are."""
        user, counts = StoredUser(name, rows_of(table, name)), admitted.counts
        stored = with_topics_where_missing(user.sources)
        if name in admitted.joined:
            wholes = [extraction.source for extraction, _ in admitted.joined[name]]
            together = replace(wholes[0], records=sum(whole.records for whole in wholes))
            with admitted.rejecting_on_failure(together):
                merged = merge(stored, self.tombstones.requests(name), admitted.arrivals(name))
                sources, remarks = merged.sources, merged.remarks
                if name in admitted.verdicts:
                    sources = with_verdicts(sources, admitted.verdicts[name])
                is_same = sources == list(stored.values())
                rows = (
                    []
                    if is_same and not is_stale
                    else self._build(admitted, user, sources, remarks)
                )
                counts.update(merged.counts)
                if merged.requests:
                    requests[name] = merged.requests
                for whole in wholes:
                    is_known = whole.conversation.conversation_id in user.sources
                    fate = "unchanged" if is_same else "updated" if is_known else "added"
                    counts[f"conversations_{fate}"] += 1
                    admitted.totals.count(whole)
                return rows
        return self._build(admitted, user, list(stored.values()), []) if is_stale else []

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
