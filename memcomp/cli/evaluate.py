"""`memcomp evaluate`: what one setting keeps of a data set's answers."""

import json
import sys
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memcomp.archives.options import ReadOptions
from memcomp.cli.compile_options import (
    warn_of_unused,
    with_compile_options,
    with_engine,
    with_front_end_options,
)
from memcomp.cli.evaluate_options import SHARED_BACK_END, UseRay, open_runner, with_evaluate_job
from memcomp.cli.job_report import show_progress
from memcomp.cli.model_options import (
    ModelName,
    model_job,
    with_evaluated_model_settings,
    with_model_options,
)
from memcomp.cli.ray_options import LocalCpus, RayAddress, WorkerWait
from memcomp.cli.read_options import with_read_options
from memcomp.dataflow.placement import WORKER_WAIT_S
from memcomp.errors import MemcompError
from memcomp.llm.options import ModelOptions
from memcomp.options import CompileOptions, FrontEndOptions
from memcomp.workflows.model_job import ModelJob

if TYPE_CHECKING:
    from memcomp.evaluation.figures import Figure
    from memcomp.workflows.evaluate_job import Evaluation

_WITHOUT_CATEGORIES = ("reader_failures", "reader_declined")


@with_evaluated_model_settings
@with_model_options
@with_read_options
@with_front_end_options
@with_compile_options
@with_engine
@with_evaluate_job
def evaluate_command(
    *,
    job: Any,
    engine: Any,
    compile_options: CompileOptions,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="DIR",
            help="For the tables.  [default: a new folder in ~/.local/share/memcomp/evaluations]",
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    ray: UseRay = None,
    address: RayAddress = None,
    cpus: LocalCpus = None,
    worker_wait: WorkerWait = WORKER_WAIT_S,
    front_end_options: FrontEndOptions,
    read_options: ReadOptions,
    model: ModelName = None,
    model_options: ModelOptions,
    model_job_settings: dict[str, Any],
) -> None:
    """Score an engine's memories against a data set's labels, as an MLflow run.

    \b
    Examples:
      memcomp evaluate --dataset locomo --data locomo10.json --budget 2048
      memcomp evaluate --dataset archive --data logs/ --questions qa.jsonl --compression-ratio 0.3
      memcomp evaluate --dataset locomo --data locomo10.json --reader gpt-4.1 --batch-dir batch
    """
    from memcomp.evaluation.datasets import check_dataset
    from memcomp.store.evaluation import claim_output, shelf_in
    from memcomp.workflows.evaluate import default_output, evaluate_cells, record
    from memcomp.workflows.evaluate_job import Cell

    def on_shared_back_end(named: ModelJob | None) -> ModelJob | None:
        if named is None or named.options is not SHARED_BACK_END:
            return named
        return ModelJob(named.name, model_options, **model_job_settings)

    job = replace(
        job,
        dataset=replace(job.dataset, read=read_options),
        front_end=front_end_options,
        reader=on_shared_back_end(job.reader),
        judge=on_shared_back_end(job.judge),
    )
    is_for_reader = job.reader and model is None
    maker = None if is_for_reader else model_job(model, model_options, model_job_settings)
    warn_of_unused(compile_options, engine)
    cell = Cell(engine, compile_options, maker)
    data_bytes = check_dataset(job.dataset)
    with claim_output(default_output() if out is None else out) as folder:
        shelf = None if out is None else shelf_in(folder)  # no later run finds a default folder
        read_bytes = 0 if job.dataset.limit else data_bytes
        with (
            open_runner(address, cpus, worker_wait, ray, read_bytes) as runner,
            show_progress() as progress,
        ):
            [evaluation] = evaluate_cells(job, [cell], runner, progress, shelf)
        run_id = record(evaluation, folder)
        if shelf:
            shelf.drop_other_editions()
    out = folder.uri
    figures = evaluation.results.figures
    if as_json:
        described = {"parameters": evaluation.parameters, "output": out, "run_id": run_id}
        print(json.dumps(described | {"figures": list(map(asdict, figures))}, indent=2))
    else:
        print_figures(figures)
    _print_closing(evaluation, out, run_id)
    if evaluation.failure:
        raise MemcompError(evaluation.failure)


def print_figures(figures: Iterable["Figure"]) -> None:
    rows = [("", "value", "95% interval", "scores")]
    for figure in figures:
        if figure.category and figure.name in _WITHOUT_CATEGORIES:
            continue
        form = ",.0f" if figure.name == "tokens" else ".3f"
        spread = "" if figure.low is None else f"{figure.low:{form}} to {figure.high:{form}}"
        label = f"  {figure.category}" if figure.category else figure.name
        printable = "".join(each if each.isprintable() else " " for each in label)
        rows.append((printable, f"{figure.value:{form}}", spread, f"{figure.items:,}"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *cells in rows:
        print(label.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")


def _print_closing(evaluation: "Evaluation", out: str, run_id: str | None) -> None:
    given, retention = evaluation.parameters, evaluation.results.figure("answer_retention")
    asked, unanswerable = given["questions"], given["unanswerable_questions"]
    questions = f"none, so answer_retention is that of the {given['retention_of']}"
    if not asked and not retention:
        questions = "none, nor any name or number, so there is no answer_retention"
    if asked:
        questions = f"{asked:,}"
        if unanswerable:
            how = "scored as abstention" if "reader" in given else "which only --reader scores"
            questions += f"; {unanswerable:,} unanswerable, {how}"
        if unstated := asked - unanswerable - (retention.items if retention else 0):
            questions += f"; {unstated:,} outside answer_retention, as no turn states their answer"
    lines = {
        "conversations": f"{given['conversations']:,}, counted in {given['tokenizer']}",
        "questions": questions,
        "results": out,
        "MLflow run": run_id or "not recorded",
    }
    sys.stdout.flush()
    for label, value in lines.items():
        print(f"{label:<15}{value}", file=sys.stderr)
