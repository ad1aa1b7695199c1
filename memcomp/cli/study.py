"""`memcomp study`: how a store or a fine-tuned model remembers, period after period."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer

from memcomp.cli.compile_options import TokenizerName, with_compile_options
from memcomp.cli.evaluate_options import named_model
from memcomp.cli.flag_groups import flag_group
from memcomp.cli.job_report import show_progress
from memcomp.cli.model_options import ModelName, model_job, with_model_options, with_pool_settings
from memcomp.cli.ray_options import LocalCpus, RayAddress, WorkerWait
from memcomp.cli.runner_options import NoRay, Overwrite, job_runner, print_closing
from memcomp.cli.store_options import with_embedder
from memcomp.dataflow.placement import WORKER_WAIT_S
from memcomp.errors import UsageError
from memcomp.linking.settings import DEFAULT_HALF_LIFE_DAYS, DEFAULT_MAX_UNITS, Retention
from memcomp.llm.options import ModelOptions
from memcomp.options import CompileOptions
from memcomp.workflows.model_job import ModelJob


def _flag(metavar: str, help_text: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text)


def _retention(
    half_life: Annotated[
        float, _flag("DAYS", "Halves the worth of trivia; 0 for never.")
    ] = DEFAULT_HALF_LIFE_DAYS,
    max_units: Annotated[
        int, _flag("N", "Units kept for a user; the least valuable go.")
    ] = DEFAULT_MAX_UNITS,
) -> Retention:
    return Retention(half_life, max_units)


@with_pool_settings
@with_model_options
@with_embedder
@flag_group("retention", _retention)
@with_compile_options
def study_command(
    data: Annotated[str, typer.Argument(metavar="DIR", help="What `memcomp generate` wrote.")],
    out: Annotated[str, _flag("DIR", "Where the results go: a folder or s3://.")],
    probe: Annotated[
        str, _flag("A,B", "What to test of a store: its memory, recall, or both.")
    ] = "memory,recall",
    recall_budget: Annotated[int, _flag("N", "Tokens that recall may give a question.")] = 256,
    reader: Annotated[
        str | None, _flag("NAME", "A model that answers from what the store gives.")
    ] = None,
    reader_option: Annotated[
        list[str] | None, _flag("NAME=VALUE", "Its own back end, as in base_url=URL. Repeatable.")
    ] = None,
    checkpoint: Annotated[
        list[str] | None,
        _flag("PERIOD=NAME", "Study this fine-tuned model instead of a store. Repeatable."),
    ] = None,
    judge: Annotated[
        str | None,
        _flag("NAME", "A model that marks answers.  [default: the reader; else, by their words]"),
    ] = None,
    judge_option: Annotated[
        list[str] | None, _flag("NAME=VALUE", "The judge's own back end. Repeatable.")
    ] = None,
    overwrite: Overwrite = False,
    address: RayAddress = None,
    cpus: LocalCpus = None,
    worker_wait: WorkerWait = WORKER_WAIT_S,
    no_ray: NoRay = False,
    *,
    compile_options: CompileOptions,
    tokenizer: TokenizerName = "auto",
    retention: Retention,
    chosen_embedder: Any,
    model: ModelName = None,
    model_options: ModelOptions,
    model_job_settings: dict[str, Any],
) -> None:
    """Measure what a store or a fine-tuned model recalls of generated data, as a Ray job.

    The questions are asked after each period. The flags from --budget on are those of
    `consolidate`; its back end also runs the checkpoints, the reader and the judge. The same
    command resumes a study that was stopped.

    \b
    Examples:
      memcomp study data/lives --out studies/store --budget 512
      memcomp study data/lives --out studies/tuned --checkpoint 'tuned-{period}' \\
          --base-url http://localhost:8000/v1
    """
    from memcomp.llm.embeddings import DEFAULT_EMBEDDER
    from memcomp.workflows.compress import JobFailed
    from memcomp.workflows.study import study
    from memcomp.workflows.study_job import ModelSubject, StoreSubject, StudyJob

    def on_shared_back_end(name: str) -> ModelJob:
        return ModelJob(name, model_options, **model_job_settings)

    def chosen(flag: str, name: str | None, own: list[str] | None) -> ModelJob | None:
        return on_shared_back_end(name) if name and not own else named_model(flag, name, own)

    reading = chosen("--reader", reader, reader_option)
    judging = (
        chosen("--judge", judge, judge_option or (reader_option if judge else None)) or reading
    )
    is_for_others = model is None and (reader or checkpoint or judge)
    noting = None if is_for_others else model_job(model, model_options, model_job_settings)
    subject: ModelSubject | StoreSubject
    if checkpoint:
        if noting or reading:
            raise UsageError("--model and --reader are for a store, and --checkpoint studies none")
        subject = ModelSubject(checkpoint, on_shared_back_end(checkpoint[0]))
    else:
        subject = StoreSubject(
            probes=tuple(name.strip() for name in probe.split(",")),
            compile=compile_options,
            retention=retention,
            recall_budget=recall_budget,
            tokenizer=tokenizer,
            embedder=DEFAULT_EMBEDDER if chosen_embedder is None else chosen_embedder,
            model=noting,
            reader=reading,
        )
    job = StudyJob(data, out, subject, judging, overwrite)
    try:
        with job_runner(address, cpus, worker_wait, no_ray) as runner, show_progress() as progress:
            summary = study(job, runner, progress)
    except JobFailed as failure:
        if failure.summary.get("job") == "study":  # a night of consolidation may fail too
            _print_results(failure.summary)
        raise
    _print_results(summary)


def _print_results(summary: Mapping[str, Any]) -> None:
    from memcomp.evaluation.study.tables import as_text
    from memcomp.workflows.study_results import StudyResults

    if summary["notice"]:
        print(f"Note: {summary['notice']}.\n")
    print(as_text(StudyResults(summary["out"]).findings))
    failed = f", {summary['failed_probes']:,} without a reply" if summary["failed_probes"] else ""
    print_closing({"probes": f"{summary['probes']:,}{failed}"}, summary)
