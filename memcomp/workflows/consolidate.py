"""The nightly job: new conversations in, one commit of their users' memories out."""

import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from memcomp.archives.plan import Shard, fingerprint_plan, plan_shards
from memcomp.archives.records import Whole
from memcomp.dataflow.stages import Runner
from memcomp.errors import UsageError
from memcomp.linking.settings import MemorySettings
from memcomp.llm.embeddings import Embedder, open_embedder
from memcomp.options import today
from memcomp.store.folder import Folder
from memcomp.store.memories.leases import count_live_runs, lease
from memcomp.store.memories.log import Log
from memcomp.store.memories.purging import (
    pending_purges,
    purge_if_due,
)
from memcomp.store.memories.replies import kept_until_committed, shelf_of
from memcomp.store.memories.rules import load_policy, load_rules
from memcomp.store.run_folder import RunFolder
from memcomp.tokens import AUTO, load_tokenizer
from memcomp.tracking.runs import track
from memcomp.workflows.compress import JobFailed
from memcomp.workflows.consolidate_job import ConsolidateJob, with_stored_choices
from memcomp.workflows.consolidate_night import Night
from memcomp.workflows.consolidate_policy import PolicyChoice, hash_of
from memcomp.workflows.gather import gather, require_records
from memcomp.workflows.model_stage import ModelStage
from memcomp.workflows.phases import Phases, Progress

__all__ = ["ConsolidateJob", "consolidate"]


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
    given = _embedder_of(job) if job.archives else None  # a wrong name leaves no new store
    log = Log.create(job.store)
    count_live_runs(log.folder)
    summary: dict[str, Any] = {}
    try:
        with lease(log.folder) as held:
            job = with_stored_choices(job, log)
            tokenizer, embedder = named or load_tokenizer(job.tokenizer), given or _embedder_of(job)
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
                night = Night(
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
                if summary["policy"] != hash_of(policy):
                    run.log_parameters({"policy_committed": summary["policy"]})
                if summary["failure"]:
                    raise JobFailed(summary)
    finally:
        purge_if_due(log)
        summary["purge_pending"] = bool(pending_purges(log.folder))
    return summary


def _embedder_of(job: ConsolidateJob) -> Embedder | None:
    return open_embedder(job.embedder) if isinstance(job.embedder, str) else job.embedder


def _require_work(job: ConsolidateJob, log: Log) -> None:
    if not (job.recompile or load_policy(log.folder, log.latest()).is_set):
        raise UsageError("there is nothing to do: give archives, --policy or --recompile")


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
