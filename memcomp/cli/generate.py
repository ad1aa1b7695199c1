"""`memcomp generate`: long-term conversations with known answers."""

from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any

import typer

from memcomp.cli.flag_groups import flag_group
from memcomp.cli.job_report import show_progress
from memcomp.cli.model_options import model_job, with_backend_options, with_pool_settings
from memcomp.cli.ray_options import LocalCpus, RayAddress, WorkerWait
from memcomp.cli.runner_options import NoRay, Overwrite, job_runner, print_closing
from memcomp.dataflow.placement import WORKER_WAIT_S
from memcomp.errors import UsageError
from memcomp.evaluation.generation.design import STAGES, Design
from memcomp.llm.options import ModelOptions

_USUAL = Design()


def _count(help_text: str) -> Any:
    return typer.Option(metavar="N", help=help_text)


def _design(
    characters: Annotated[int, _count("People to invent.")] = _USUAL.characters,
    periods: Annotated[
        int, _count("Equal periods that the years are split into.")
    ] = _USUAL.periods,
    entries: Annotated[int, _count("Diary entries a character and period.")] = _USUAL.entries,
    facts: Annotated[
        str, typer.Option(metavar="A,B", help="Facts in an entry; each count comes equally often.")
    ] = ",".join(map(str, _USUAL.facts)),
    years: Annotated[int, _count("Years that the diaries span.")] = _USUAL.years,
    end: Annotated[
        str, typer.Option(metavar="DATE", help="The last day of the last period.")
    ] = _USUAL.end.isoformat(),
    seed: Annotated[int, _count("Decides names, dates, themes and retellings.")] = _USUAL.seed,
) -> Design:
    try:
        counts = tuple(int(count) for count in facts.split(","))
    except ValueError:
        raise UsageError(f"--facts takes counts, as in 1,3,5, not {facts!r}") from None
    try:
        last_day = date.fromisoformat(end)
    except ValueError:
        raise UsageError(f"--end takes a date, as in 2025-12-31, not {end!r}") from None
    return Design(characters, periods, entries, counts, years, last_day, seed)


@with_pool_settings
@with_backend_options
@flag_group("design", _design)
def generate_command(
    out: Annotated[
        str, typer.Option(metavar="DIR", help="Where the data goes: a folder or s3://.")
    ],
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The model that writes. It runs in vLLM by default."),
    ] = None,
    seeded: Annotated[
        bool, typer.Option("--seeded", help="Use templates instead: for tests and load only.")
    ] = False,
    *,
    design: Design,
    until: Annotated[
        str, typer.Option(metavar="STAGE", help=f"Stop after one of: {', '.join(STAGES)}.")
    ] = STAGES[-1],
    max_drop_rate: Annotated[
        float, typer.Option(metavar="RATE", help="Exit 1 if a stage loses a larger share.")
    ] = 0.25,
    overwrite: Overwrite = False,
    address: RayAddress = None,
    cpus: LocalCpus = None,
    worker_wait: WorkerWait = WORKER_WAIT_S,
    no_ray: NoRay = False,
    model_options: ModelOptions,
    model_job_settings: dict[str, Any],
) -> None:
    """Generate years of conversations with known answers, as a Ray job.

    The stages are characters, diaries, dialogues, a data set by period, and questions. The same
    command resumes a job that was stopped.

    \b
    Examples:
      memcomp generate --out data/lives --model Qwen/Qwen2.5-7B-Instruct
      memcomp generate --out data/lives --model gpt-4.1-mini --batch-dir batches/
      memcomp generate --out data/load --seeded --characters 1000
    """
    from memcomp.workflows.compress import JobFailed
    from memcomp.workflows.generate import GenerateJob, generate

    if seeded == (model is not None):
        raise UsageError("give either --model NAME, or --seeded for test data from templates")
    chosen = model_job(model, model_options, model_job_settings)
    job = GenerateJob(out, design, chosen, until, max_drop_rate, overwrite)
    try:
        with job_runner(address, cpus, worker_wait, no_ray) as runner, show_progress() as progress:
            summary = generate(job, runner, progress)
    except JobFailed as failure:
        _print_summary(failure.summary)
        raise
    _print_summary(summary)


def _print_summary(summary: Mapping[str, Any]) -> None:
    stages = summary["stages"]

    def total(name: str) -> str:
        return f"{sum(counts.get(name, 0) for counts in stages.values()):,}"

    lines = {stage: _describe(counts) for stage, counts in stages.items()}
    if not summary["notice"]:
        lines["model calls"] = f"{total('calls')}, and {total('cached_calls')} from the cache"
        lines["model tokens"] = f"{total('prompt_tokens')} in, {total('output_tokens')} out"
    print_closing(lines, summary)


def _describe(counts: Mapping[str, int]) -> str:
    from memcomp.workflows.generate import describe_counts

    extras = {
        "cloze_items": "cloze items",
        "dropped": "dropped",
        "partial": "sets kept in part",
        "ambiguous": "dialogues left out for a shared occasion",
    }
    parts = [f"{counts['records']:,}"]
    if categories := describe_counts(counts, "category_"):
        parts[0] += f" ({categories})"
    parts += [f"{counts[name]:,} {words}" for name, words in extras.items() if counts.get(name)]
    if faults := describe_counts(counts, "faults_"):
        parts.append(f"drafts refused: {faults}")
    return "; ".join(parts)
