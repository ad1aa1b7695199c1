"""A night's work on the store, done again where another writer came first, and its commit."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

import msgspec

from memcomp.archives.totals import Totals
from memcomp.dataflow.stages import PoolStage, Stage
from memcomp.frontend import embedded, sanitize
from memcomp.linking.policies.keeping import PURGED
from memcomp.linking.policies.strictness import loosens
from memcomp.linking.settings import MemorySettings
from memcomp.llm.embeddings import Embedder
from memcomp.store.folder import Folder
from memcomp.store.memories.buckets import RULES_BUCKET, TOMBSTONE_BUCKET, first_slot
from memcomp.store.memories.edits.orders import WITH_LAST_DAY
from memcomp.store.memories.leases import Lease
from memcomp.store.memories.log import Conflict, Log, Snapshot
from memcomp.store.memories.purging import (
    request_purge,
    request_sweep,
)
from memcomp.store.memories.rules import load_rules, write_rules
from memcomp.store.memories.writing import (
    ATTEMPTS,
    discard,
    gave_up,
    load_tombstones,
    write_tombstones,
)
from memcomp.store.spill import Part, Spill, plan_parts
from memcomp.tokens import Tokenizer
from memcomp.workflows.consolidate_admit import AdmitPart
from memcomp.workflows.consolidate_job import ConsolidateJob
from memcomp.workflows.consolidate_model import UserStage
from memcomp.workflows.consolidate_parts import LinkedPart, LinkPart, buckets_of
from memcomp.workflows.consolidate_policy import POLICY_COUNTS, PolicyChoice, Tonight, hash_of
from memcomp.workflows.consolidate_users import Merger
from memcomp.workflows.gather import Gathered
from memcomp.workflows.model_stage import IfAnswered, ModelStage
from memcomp.workflows.phases import Phases

_STORED_BYTES_A_PART = 8 << 20
_COUNTS = (
    *(f"conversations_{fate}" for fate in ("added", "updated", "unchanged", "outdated")),
    *("users_compiled", "users_added", "units_evicted"),
    *("erasure_requests", "units_forgotten", "users_wiped"),
    *POLICY_COUNTS,
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Night:
    job: ConsolidateJob
    log: Log
    held: Lease
    phases: Phases
    spills: list[Spill]
    settings: MemorySettings
    tokenizer: Tokenizer
    embedder: Embedder | None
    model: ModelStage | None
    choice: PolicyChoice

    def run(self) -> dict[str, Any]:
        """After another writer's commit, only the parts whose buckets it changed are done again."""
        base = self.log.latest()
        parts, done = self._plan(base), dict[int, LinkedPart]()
        for lost in range(ATTEMPTS):
            if lost == ATTEMPTS // 2:
                self.held.ask_to_go_first()
            tonight = self.choice.tonight(load_rules(self.log, base))
            linked = self.phases.run("link", parts, self._stages(base, tonight), done)
            finished = [part for part in linked if isinstance(part, LinkedPart)]
            try:
                if self.model:
                    self.model.wait_for(linked)
                totals, counts = self._add_up(finished)
            except Exception:
                self._discard(finished)
                raise
            try:
                return self._commit(base, tonight, finished, totals, counts)
            except Conflict:
                logger.info("another run committed first; linking into its result")
            earlier, base = base, self.log.latest()
            done = {
                part.index: result
                for part, result in zip(parts, finished, strict=True)
                if all(
                    earlier.files.get(bucket) == base.files.get(bucket)
                    for bucket in (TOMBSTONE_BUCKET, RULES_BUCKET, *buckets_of(part, base.buckets))
                )
            }
            self._discard([part for part in finished if part.index not in done])
        self._discard(list(done.values()))
        raise gave_up(self.log)

    def _plan(self, base: Snapshot) -> list[Part]:
        """Whole buckets, in as many parts as tonight's input or the stored users call for."""
        stored = sum(file.size for file in base.user_files.values())
        wanted = max(len(plan_parts(self.spills)), stored // _STORED_BYTES_A_PART, 1)
        count = min(wanted, base.buckets)
        edges = [first_slot(n * base.buckets // count, base.buckets) for n in range(count + 1)]
        return [Part(n, edges[n], edges[n + 1]) for n in range(count)]

    def _stages(self, base: Snapshot, tonight: Tonight) -> list[Stage | PoolStage]:
        job, store = self.job, self.held.folder
        model = self.model.under(tonight.policy) if self.model else None
        settings = replace(self.settings, policy=tonight.policy)
        options, fingerprint = replace(job.front_end, policy=tonight.policy), settings.fingerprint
        if any(file.settings != fingerprint for file in base.user_files.values()):
            logger.info("the settings differ from the stored ones, so every user is compiled again")
        front_end = f"{sanitize.VERSION}/{embedded.VERSION}/{model.fingerprint if model else ''}"
        tombstones = load_tombstones(self.log, base)
        admit = AdmitPart(
            Gathered(self.phases.folder, job.read, self.spills),
            *(store, base, tombstones, options, front_end),
            *(self.tokenizer, tonight),
        )
        merger = Merger(tombstones, tonight, settings)
        may_lapse = any(WITH_LAST_DAY in each.counts for each in self.log.history())
        link = LinkPart(
            store, base, merger, settings, self.tokenizer, self.embedder, job.recompile, may_lapse
        )
        if model is None:
            return [Stage(admit), Stage(link)]
        users = UserStage(model, store, base, merger, settings, job.refresh_profiles)
        return [Stage(admit), model.stage(users.open), Stage(IfAnswered(link))]

    def _add_up(self, parts: Sequence[LinkedPart]) -> tuple[Totals, Counter[str]]:
        totals, counts = Totals(), Counter(dict.fromkeys(_COUNTS, 0))
        for part in parts:
            totals.add(part.totals)
            counts.update(part.counts)
        if self.job.rejects:
            self._write_rejects(self.job.rejects, parts)
        if totals.kept or totals.rejected:  # a night of nothing but blocked users is no failure
            totals.check(self.job.read)
        return totals, counts

    def _write_rejects(self, location: str, parts: Sequence[LinkedPart]) -> None:
        rejects = sorted((r for part in parts for r in part.rejects), key=lambda r: r.origin.order)
        rows = [
            {"file": r.origin.file, "line": r.origin.line, "reason": r.reason, "detail": r.detail}
            for r in rejects
        ]
        uri = Folder(location).uri
        folder = Folder(uri.rpartition("/")[0] or "/", staging=".")
        lines = msgspec.json.Encoder().encode_lines(rows)
        folder.write_private(PurePosixPath(uri).name, lines)

    def _commit(
        self,
        base: Snapshot,
        tonight: Tonight,
        parts: Sequence[LinkedPart],
        totals: Totals,
        counts: Counter[str],
    ) -> dict[str, Any]:
        changes = {bucket: file for part in parts for bucket, file in part.files.items()}
        version = base.version
        if requests := {user: found for part in parts for user, found in part.requests.items()}:
            tombstones = load_tombstones(self.log, base).recording(requests, version + 1)
            changes[TOMBSTONE_BUCKET] = write_tombstones(self.held.folder, tombstones)
        rules = tonight.after([part.learnt for part in parts], counts, version + 1)
        if rules != (stored := load_rules(self.log, base)):
            changes[RULES_BUCKET] = write_rules(self.held.folder, rules)
        if counts[PURGED]:
            request_purge(self.held.folder, deferred=self.job.defer_purge)
        elif loosens(rules.policy, stored.policy):  # stricter, so a dead run's files may break it
            request_sweep(self.held.folder)
        if changes:
            logged = {name: counts[name] for name in _COUNTS if counts[name]}
            try:
                version = self.log.commit(base, changes, "consolidate", logged)
            except Conflict:
                discard(self.log.folder, map(changes.get, (TOMBSTONE_BUCKET, RULES_BUCKET)))
                raise
        for warning in totals.warnings():
            logger.warning("%s", warning)
        fates = ("kept", "merged", "skipped", "rejected")
        return {
            "store": self.log.folder.uri,
            "version": version,
            "committed": bool(changes),
            "policy": hash_of(tonight.policy),
            "failure": self.model.failure(counts) if self.model else None,
            "records": {"total": totals.records} | {fate: getattr(totals, fate) for fate in fates},
            "reasons": totals.reasons,
            "metrics": {**counts, "buckets_written": len(changes)},
        }

    def _discard(self, parts: Sequence[LinkedPart]) -> None:
        discard(self.log.folder, (file for part in parts for file in part.files.values()))
