"""The nightly job: new conversations in, one commit of their users' memories out."""

import logging
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import msgspec
import pyarrow.compute as pc

from memcomp.archives.options import ReadOptions
from memcomp.archives.plan import Shard, fingerprint_plan, plan_shards
from memcomp.archives.records import Whole
from memcomp.archives.totals import Totals
from memcomp.dataflow.stages import PoolStage, Runner, Stage
from memcomp.errors import UsageError
from memcomp.frontend import embedded, sanitize
from memcomp.linking.policies.keeping import PURGED
from memcomp.linking.policies.strictness import loosens
from memcomp.linking.settings import MemorySettings, Retention, decode_settings
from memcomp.llm.embeddings import DEFAULT_EMBEDDER, Embedder, open_embedder
from memcomp.options import CompileOptions, FrontEndOptions, Style, today
from memcomp.passes.manager import check_passes
from memcomp.policy import Policy
from memcomp.store.folder import Folder
from memcomp.store.memories.buckets import RULES_BUCKET, TOMBSTONE_BUCKET, first_slot, read_bucket
from memcomp.store.memories.edits.orders import WITH_LAST_DAY
from memcomp.store.memories.leases import Lease, count_live_runs, lease
from memcomp.store.memories.log import Conflict, Log, Snapshot
from memcomp.store.memories.purging import (
    pending_purges,
    purge_if_due,
    request_purge,
    request_sweep,
)
from memcomp.store.memories.replies import kept_until_committed, shelf_of
from memcomp.store.memories.rules import load_policy, load_rules, write_rules
from memcomp.store.memories.writing import (
    ATTEMPTS,
    discard,
    gave_up,
    load_tombstones,
    write_tombstones,
)
from memcomp.store.run_folder import RunFolder
from memcomp.store.spill import Part, Spill, plan_parts
from memcomp.tokens import AUTO, Tokenizer, load_tokenizer
from memcomp.tracking.runs import track
from memcomp.workflows.compress import JobFailed
from memcomp.workflows.consolidate_admit import AdmitPart
from memcomp.workflows.consolidate_model import UserStage
from memcomp.workflows.consolidate_parts import LinkedPart, LinkPart, buckets_of
from memcomp.workflows.consolidate_policy import POLICY_COUNTS, PolicyChoice, Tonight
from memcomp.workflows.consolidate_users import Merger
from memcomp.workflows.gather import Gathered, gather, require_records
from memcomp.workflows.model_job import ModelJob
from memcomp.workflows.model_stage import IfAnswered, ModelStage
from memcomp.workflows.phases import Phases, Progress

_NEW_STYLE: Style = "profile"
_STORED_BYTES_A_PART = 8 << 20
_COUNTS = (
    *(f"conversations_{fate}" for fate in ("added", "updated", "unchanged", "outdated")),
    *("users_compiled", "users_added", "units_evicted"),
    *("erasure_requests", "units_forgotten", "users_wiped"),
    *POLICY_COUNTS,
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ConsolidateJob:
    """`style` prevails over that of `compile`. None keeps the store's, as it does for the policy.

    Without `archives` the job only applies the policy and the settings to the stored users.
    """

    archives: Sequence[str]
    store: str
    tokenizer: str = AUTO
    embedder: Embedder | str = DEFAULT_EMBEDDER
    read: ReadOptions = field(default_factory=ReadOptions)
    front_end: FrontEndOptions = field(default_factory=FrontEndOptions)
    compile: CompileOptions = field(default_factory=CompileOptions)
    retention: Retention = field(default_factory=Retention)
    style: Style | None = None
    recompile: bool = False
    rejects: str | None = None
    model: ModelJob | None = None
    refresh_profiles: bool = False
    defer_purge: bool = False

    def __post_init__(self) -> None:
        check_passes(replace(self.compile, style=self.style or _NEW_STYLE).passes)
        if not self.store:
            raise UsageError("--store must name a folder")
        if self.refresh_profiles and not self.model:
            raise UsageError("--refresh-profiles needs --model")
        if self.model and self.model.options.rewrite:
            raise UsageError("--rewrite is for compress: a stored text is derived from its IR")
        if self.rejects and Folder(self.rejects).uri.startswith(f"{Folder(self.store).uri}/"):
            raise UsageError("--rejects must lie outside the store, as it can name users")
        if self.model:
            self.model.require_folders_outside(Folder(self.store).uri)


def consolidate(
    job: ConsolidateJob, runner: Runner, progress: Progress = lambda *_: None
) -> dict[str, Any]:
    """Run the job, and return its summary. Until its one commit, the store is as it was."""
    started = time.monotonic()
    options = job.model.options if job.model else None
    own = (job.store, job.rejects, options and options.batch_dir, options and options.cache_dir)
    shards: Sequence[Shard] = ()
    if job.archives:
        shards = plan_shards(job.archives, job.read, exclude=[Folder(str(f)).uri for f in own if f])
        require_records(shards, job.read, ", ".join(job.archives[:3]))
    elif job.front_end.policy is None:
        _require_work(job, Log(job.store))
    named = None if job.tokenizer == AUTO else load_tokenizer(job.tokenizer)
    embedder = open_embedder(job.embedder) if isinstance(job.embedder, str) else job.embedder
    log = Log.create(job.store)
    count_live_runs(log.folder)
    summary: dict[str, Any] = {}
    try:
        with lease(log.folder) as held:
            stored_tokenizer, stored_style = _stored_choices(log)
            tokenizer = named or load_tokenizer(stored_tokenizer)
            job = replace(job, compile=replace(job.compile, style=job.style or stored_style))
            name = embedder.name if embedder else str(job.embedder)
            stored = load_rules(log, log.latest())
            choice = PolicyChoice(job.front_end.policy, stored.policy, job.front_end.day, today())
            policy = choice.tonight(stored).policy
            settings = MemorySettings(tokenizer.name, name, job.compile, job.retention, policy)
            shelf = shelf_of(log, fingerprint_plan(shards))
            model = (
                ModelStage(job.model, job.compile, tokenizer, shelf, policy) if job.model else None
            )
            if model:
                model.reserve(runner)
            with track("consolidate", _parameters(job, shards, settings, model)) as run:
                phases = Phases(RunFolder(held.scratch), runner, progress)
                spills = gather(shards, job.read, phases, partial(_user_of, job.read.user))
                night = _Night(
                    *(job, log, held, phases, spills),
                    *(settings, tokenizer, embedder, model, choice),
                )
                with kept_until_committed(log, shelf):
                    summary = night.run()
                summary["seconds"] = round(time.monotonic() - started, 3)
                summary["tracking"] = {"uri": run.uri, "run_id": run.run_id}
                records = {f"records_{fate}": count for fate, count in summary["records"].items()}
                overall = {name: summary[name] for name in ("version", "seconds")}
                run.log_metrics(summary["metrics"] | records | overall)
                if summary["policy"] != _hash_of(policy):
                    run.log_parameters({"policy_committed": summary["policy"]})
                if summary["failure"]:
                    raise JobFailed(summary)
    finally:
        purge_if_due(log)
        summary["purge_pending"] = bool(pending_purges(log.folder))
    return summary


def _require_work(job: ConsolidateJob, log: Log) -> None:
    if not (job.recompile or load_policy(log.folder, log.latest()).is_set):
        raise UsageError("there is nothing to do: give archives, --policy or --recompile")


def _hash_of(policy: Policy) -> str | None:
    return policy.fingerprint if policy.is_set else None


def _parameters(
    job: ConsolidateJob, shards: Sequence[Shard], settings: MemorySettings, model: ModelStage | None
) -> dict[str, object]:
    policy = settings.policy if settings.policy.is_set else None
    return {
        "store": Folder(job.store).uri,
        "input_fingerprint": fingerprint_plan(shards),
        "input_bytes": sum(shard.size for shard in shards),
        "tokenizer": settings.tokenizer,
        "embedder": settings.embedder,
        **(model.settings() if model else {}),
        **replace(job.front_end, policy=policy).settings(),
        **asdict(job.compile) | asdict(job.retention),
    }


def _user_of(default_user: str | None, whole: Whole) -> str:
    return whole.conversation.user_id or default_user or whole.key


def _stored_choices(log: Log) -> tuple[str, Style]:
    """A store keeps its style, and the tokenizer that `auto` gave it, whatever loads tonight."""
    file = next(iter(log.latest().user_files.values()), None)
    names, settings = (
        pc.drop_null(column).to_pylist()
        for column in read_bucket(log.folder, file, ["tokenizer", "settings"])
    )
    for each in settings:
        with suppress(msgspec.DecodeError):  # --recompile is the cure for damaged settings
            return next(iter(names), AUTO), decode_settings(each).compile.style
    return next(iter(names), AUTO), _NEW_STYLE


@dataclass(frozen=True, slots=True)
class _Night:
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
            "policy": _hash_of(tonight.policy),
            "failure": self.model.failure(counts) if self.model else None,
            "records": {"total": totals.records} | {fate: getattr(totals, fate) for fate in fates},
            "reasons": totals.reasons,
            "metrics": {**counts, "buckets_written": len(changes)},
        }

    def _discard(self, parts: Sequence[LinkedPart]) -> None:
        discard(self.log.folder, (file for part in parts for file in part.files.values()))
