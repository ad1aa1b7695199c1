"""The work on one range of buckets: admit what is new, link it in, and write the buckets."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from memcomp.archives.assemble import assemble, with_default_user
from memcomp.archives.records import Dropped, Note, Status, Whole, decode_record
from memcomp.archives.totals import Totals
from memcomp.compiler import count_source_tokens
from memcomp.frontend import embedded
from memcomp.frontend.sanitize import sanitize_with_changes
from memcomp.ir.remarks import Remark
from memcomp.linking.erasure_topics import Erasure, find_erasures
from memcomp.linking.erasures import erase_requested
from memcomp.linking.injected import without_injected
from memcomp.linking.profile import ProfileLine
from memcomp.linking.settings import MemorySettings
from memcomp.linking.sources import Source, describe, last_time_of
from memcomp.llm.embeddings import Embedder
from memcomp.options import FrontEndOptions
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
from memcomp.store.spill import SLOTS, Part, read_part
from memcomp.tokens import Tokenizer
from memcomp.workflows.extract import ExtractedPart, Extraction
from memcomp.workflows.gather import Gathered


@dataclass(slots=True)
class Arrival:
    """A conversation that is new or changed. `order` is where the input first had its id."""

    extraction: Extraction
    erasures: tuple[Erasure, ...]
    order: tuple[int, ...]


@dataclass(slots=True)
class AdmittedPart(ExtractedPart):
    arrivals: dict[str, list[Arrival]] = field(default_factory=dict)  # by user
    profiles: dict[str, tuple[ProfileLine, ...]] = field(default_factory=dict)
    totals: Totals = field(default_factory=Totals)  # of the conversations that change nothing

    def drop(self, whole: Whole, status: Status, reason: str, detail: str) -> None:
        self.dropped.append(Dropped(status, reason, detail, whole.origin, whole.records))


@dataclass(frozen=True, slots=True)
class LinkedPart:
    index: int
    files: dict[int, BucketFile | None]
    totals: Totals
    counts: Counter[str]
    rejects: list[Dropped]


def buckets_of(part: Part, buckets: int) -> range:
    return range(part.start * buckets // SLOTS, part.stop * buckets // SLOTS)


@dataclass(frozen=True, slots=True)
class AdmitPart:
    """Extracts only what the store lacks. Nothing that is blocked gets as far as a model."""

    gathered: Gathered
    store: Folder
    base: Snapshot
    tombstones: Tombstones
    options: FrontEndOptions
    front_end: str
    tokenizer: Tokenizer

    def __call__(self, part: Part) -> AdmittedPart:
        admitted = AdmittedPart(part)
        with admitted.timing("extract"):
            orders: dict[str, tuple[int, ...]] = {}
            by_bucket: dict[int, dict[str, list[Whole]]] = {}
            for user, whole in self._conversations(admitted, orders):
                users = by_bucket.setdefault(bucket_for(user, self.base.buckets), {})
                users.setdefault(user, []).append(whole)
            for bucket, users in by_bucket.items():
                columns = ["kind", "user_id", "conversation_id", "text", "details"]
                table = read_bucket(self.store, self.base.files.get(bucket), columns)
                for user, wholes in users.items():
                    rows = {row.conversation_id: row for row in rows_of(table, user)}
                    for whole in wholes:
                        with admitted.rejecting_on_failure(whole):
                            self._admit(admitted, user, whole, rows, orders[whole.key])
        return admitted

    def _conversations(
        self, admitted: AdmittedPart, orders: dict[str, tuple[int, ...]]
    ) -> Iterator[tuple[str, Whole]]:
        options, records = self.gathered.options, []
        for line in read_part(self.gathered.folder, self.gathered.spills, admitted.part):
            records.append(record := with_default_user(decode_record(line), options))
            if isinstance(record, Whole):
                order = record.origin.order
                orders[record.key] = min(order, orders.get(record.key, order))
        for record in assemble(records, options):
            if isinstance(record, Dropped) and record.reason == "conflicting_duplicate":
                # Here an edited conversation is no fault of the input.
                record = replace(record, status="merged", reason="earlier_version")
            if isinstance(record, Dropped | Note):
                admitted.dropped.append(record)
                continue
            assert isinstance(record, Whole)  # the final stage yields no fragments
            user = record.conversation.user_id
            if not user:
                detail = "the conversation names no user: give --user or --user-field"
                admitted.drop(record, "rejected", "no_user", detail)
            elif self.tombstones.blocks(user, record.conversation.conversation_id):
                admitted.drop(record, "skipped", "forgotten", "blocked until `forget --lift`")
            else:
                yield user, record

    def _admit(
        self,
        admitted: AdmittedPart,
        user: str,
        whole: Whole,
        rows: Mapping[str | None, Row],
        order: tuple[int, ...],
    ) -> None:
        conversation = whole.conversation
        content = msgspec.json.encode((self.front_end, self.options, conversation))
        digest = hashlib.sha256(content).hexdigest()[:32]
        if row := rows.get(conversation.conversation_id):
            stored = msgspec.json.decode(row.details or "", type=Source)
            if stored.digest == digest or stored.outlasts(last_time_of(conversation)):
                fate = "unchanged" if stored.digest == digest else "outdated"
                admitted.counts[f"conversations_{fate}"] += 1
                admitted.totals.count(whole)
                return
        memory_text = (rows[None].text or "") if None in rows else ""
        said = without_injected(conversation, memory_text)
        sanitized, changes = sanitize_with_changes(said, self.options)
        extraction = Extraction(
            replace(whole, conversation=sanitized),
            changes,
            count_source_tokens(conversation, self.tokenizer),
            digest,
            embedded.lower(sanitized),
            is_stored=False,
        )
        arrival = Arrival(extraction, find_erasures(said), order)
        admitted.extractions.append(extraction)
        admitted.arrivals.setdefault(user, []).append(arrival)


def merge(user: StoredUser, arrivals: list[Arrival]) -> tuple[list[Source], list[Remark]]:
    """The user's conversations with tonight's, after every request to forget."""
    sources = dict(user.sources)
    rank = max((source.arrival for source in sources.values()), default=0)
    for arrival in sorted(arrivals, key=lambda arrival: arrival.order):
        item = arrival.extraction
        source = describe(item.conversation, item.memory, item.key, item.source_tokens)
        earlier = sources.get(source.conversation_id)
        rank += earlier is None
        sources[source.conversation_id] = replace(
            source, arrival=earlier.arrival if earlier else rank, erasures=arrival.erasures
        )
    fresh = {arrival.extraction.conversation.conversation_id for arrival in arrivals}
    return erase_requested(list(sources.values()), fresh)


@dataclass(frozen=True, slots=True)
class LinkPart:
    store: Folder
    base: Snapshot
    settings: MemorySettings
    tokenizer: Tokenizer
    embedder: Embedder | None
    recompiles_all: bool

    def __call__(self, admitted: AdmittedPart) -> LinkedPart:
        by_bucket: dict[int, list[str]] = {}
        for user in admitted.arrivals:
            by_bucket.setdefault(bucket_for(user, self.base.buckets), []).append(user)
        files, fingerprint = {}, self.settings.fingerprint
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
                    if (rows := self._link(admitted, table, user, is_stale))
                }
            if changed:
                with admitted.timing("write"):
                    table = with_users(table, changed)
                    files[bucket] = write_bucket(self.store, bucket, table, fingerprint)
        for record in sorted(admitted.dropped, key=lambda record: record.origin.order):
            admitted.totals.count(record)
        dropped = (record for record in admitted.dropped if isinstance(record, Dropped))
        rejects = [record for record in dropped if record.status == "rejected"]
        return LinkedPart(admitted.part.index, files, admitted.totals, admitted.counts, rejects)

    def _link(
        self, admitted: AdmittedPart, table: pa.Table, name: str, is_stale: bool
    ) -> list[Row]:
        """The user's new rows, or none if they stay as they are."""
        user, counts = StoredUser(name, rows_of(table, name)), admitted.counts
        if arrivals := admitted.arrivals.get(name):
            wholes = [arrival.extraction.source for arrival in arrivals]
            together = replace(wholes[0], records=sum(whole.records for whole in wholes))
            with admitted.rejecting_on_failure(together):
                sources, remarks = merge(user, arrivals)
                is_same = sources == list(user.sources.values())
                rows = (
                    []
                    if is_same and not is_stale
                    else self._build(admitted, user, sources, remarks)
                )
                for whole in wholes:
                    is_known = whole.conversation.conversation_id in user.sources
                    fate = "unchanged" if is_same else "updated" if is_known else "added"
                    counts[f"conversations_{fate}"] += 1
                    admitted.totals.count(whole)
                return rows
        return self._build(admitted, user, list(user.sources.values()), []) if is_stale else []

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
                units_forgotten=reasons["forgotten"],
            )
        return rows
