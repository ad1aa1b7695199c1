"""`memcomp consolidate`: the nightly Ray job."""

import logging
import sys
from collections.abc import Mapping
from typing import Annotated, Any, cast

import typer

from memcomp.archives.options import ReadOptions
from memcomp.cli.compile_options import (
    STYLES,
    TokenizerName,
    with_compile_options_but_style,
    with_front_end_options,
)
from memcomp.cli.job_report import print_forecast, show_progress
from memcomp.cli.model_options import (
    ModelName,
    model_job,
    with_model_job_settings,
    with_model_options,
)
from memcomp.cli.ray_options import INTERRUPTED_EXIT_CODE, LocalCpus, RayAddress, WorkerWait
from memcomp.cli.read_options import with_read_options
from memcomp.cli.store_options import StorePath, with_embedder
from memcomp.dataflow.placement import WORKER_WAIT_S
from memcomp.errors import UsageError
from memcomp.linking.settings import DEFAULT_HALF_LIFE_DAYS, DEFAULT_MAX_UNITS, Retention
from memcomp.llm.options import ModelOptions
from memcomp.options import CompileOptions, FrontEndOptions, Style

logger = logging.getLogger(__name__)


@with_model_job_settings
@with_model_options
@with_embedder
@with_read_options
@with_front_end_options
@with_compile_options_but_style
def consolidate_command(
    archives: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ARCHIVE]...", help="Files, folders, globs or s3://. None: apply the policy."
        ),
    ] = None,
    *,
    store: StorePath,
    tokenizer: TokenizerName = "auto",
    style: Annotated[
        str | None,
        typer.Option(
            "--style", metavar="STYLE", help=f"{STYLES}  [default: the store's, or profile]"
        ),
    ] = None,
    half_life: Annotated[
        float, typer.Option(metavar="DAYS", help="Halves the worth of trivia; 0 for never.")
    ] = DEFAULT_HALF_LIFE_DAYS,
    max_units: Annotated[
        int, typer.Option(metavar="N", help="Units kept for a user; the least valuable go.")
    ] = DEFAULT_MAX_UNITS,
    recompile: Annotated[
        bool, typer.Option("--recompile", help="Compile every user again, as after an upgrade.")
    ] = False,
    rejects: Annotated[
        str | None, typer.Option(metavar="FILE", help="List the rejected records here, as JSONL.")
    ] = None,
    defer_purge: Annotated[
        bool,
        typer.Option(
            "--defer-purge", help="Leave what the policy takes in old files, until a vacuum."
        ),
    ] = False,
    address: RayAddress = None,
    cpus: LocalCpus = None,
    worker_wait: WorkerWait = WORKER_WAIT_S,
    compile_options: CompileOptions,
    front_end_options: FrontEndOptions,
    read_options: ReadOptions,
    chosen_embedder: Any,
    model: ModelName = None,
    refresh_profiles: Annotated[
        bool,
        typer.Option("--refresh-profiles", help="Have the model sum up each user who changed."),
    ] = False,
    model_options: ModelOptions,
    model_job_settings: dict[str, Any],
) -> None:
    """Link new conversations into one stored memory for each user, as a Ray job.

    The store changes in one commit. Input that it already holds changes nothing.

    \b
    Examples:
      memcomp consolidate logs/2026-03-14/ --store memory/
      memcomp consolidate conversations.json --store memory/ --user me --budget 1024
      memcomp consolidate --store memory/ --policy policy.toml
    """
    from memcomp.dataflow.ray_runner import RayRunner
    from memcomp.llm.embeddings import DEFAULT_EMBEDDER
    from memcomp.workflows.compress import CompressJob, JobFailed
    from memcomp.workflows.consolidate import ConsolidateJob, consolidate
    from memcomp.workflows.dry_run import forecast

    job = ConsolidateJob(
        archives or [],
        store,
        tokenizer,
        DEFAULT_EMBEDDER if chosen_embedder is None else chosen_embedder,
        read_options,
        front_end_options,
        compile_options,
        Retention(half_life, max_units),
        style=cast(Style | None, style),
        recompile=recompile,
        rejects=rejects,
        model=model_job(model, model_options, model_job_settings),
        refresh_profiles=refresh_profiles,
        defer_purge=defer_purge,
    )
    if job.model and job.model.dry_run:
        if not archives:
            raise UsageError("--dry-run counts the model's calls for archives, and none is given")
        alike = CompressJob(
            archives, store, tokenizer, read=job.read, front_end=job.front_end, model=job.model
        )
        print_forecast(forecast(alike))
        return
    try:
        with (
            RayRunner(address, num_cpus=cpus, worker_wait_s=worker_wait) as runner,
            show_progress() as progress,
        ):
            summary = consolidate(job, runner, progress)
    except JobFailed as failure:
        _print_summary(failure.summary)
        raise
    except KeyboardInterrupt:
        logger.warning("interrupted; the store is whole, and the same command runs the night again")
        raise typer.Exit(INTERRUPTED_EXIT_CODE) from None
    _print_summary(summary)


def _print_summary(summary: Mapping[str, Any]) -> None:
    counts, records, tracking = summary["metrics"], summary["records"], summary["tracking"]
    fates = ["added", "updated", "unchanged", "outdated"]
    fates += ["expired"] * bool(counts["conversations_expired"])
    blocked = summary["reasons"].get("skipped:forgotten")
    lines = {
        "records": f"{records['total']:,}: "
        + ", ".join(f"{count:,} {fate}" for fate, count in records.items() if fate != "total"),
        "conversations": ", ".join(f"{counts[f'conversations_{fate}']:,} {fate}" for fate in fates),
        "blocked": blocked and f"{blocked:,} records of what was forgotten",
        "users": f"{counts['users_compiled']:,} compiled, {counts['users_added']:,} of them new",
        "erased": (counts["erasure_requests"] or counts["units_forgotten"])
        and f"{counts['erasure_requests']:,} requests to forget, "
        f"{counts['units_forgotten']:,} notes, {counts['users_wiped']:,} users wiped",
        "policy": summary["policy"],
        "excluded": (counts["exclusion_requests"] or counts["users_screened"])
        and f"{counts['units_excluded']:,} notes and {counts['turns_excluded']:,} turns of "
        f"{counts['users_screened']:,} stored users, {counts['exclusion_requests']:,} requests",
        "expired": (counts["units_expired"] or counts["users_expired"])
        and f"{counts['units_expired']:,} notes, {counts['users_expired']:,} users gone",
        "purge": counts["users_purged"]
        and (
            "pending: earlier versions' files hold the text until then"
            if summary["purge_pending"]
            else "done: earlier versions are gone"
        ),
        "evicted": counts["units_evicted"] and f"{counts['units_evicted']:,} units",
        "model calls": counts.get("model_windows") and f"{counts.get('model_calls', 0):,}",
        "time": f"{summary['seconds']:,.1f} s",
        "store": f"{summary['store']}, {'now' if summary['committed'] else 'still'} "
        f"at version {summary['version']}",
        "MLflow run": tracking["run_id"] and f"{tracking['run_id']} in {tracking['uri']}",
    }
    for label, value in lines.items():
        if value:
            print(f"{label:<15}{value}", file=sys.stderr)
