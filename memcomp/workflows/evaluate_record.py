"""An evaluation as a folder, and then as an MLflow run, which gets no user's text."""

import uuid
from contextlib import suppress
from datetime import UTC, datetime

from memcomp.errors import MemcompError
from memcomp.store.evaluation import claim_output, write_results
from memcomp.store.folder import Folder
from memcomp.tracking import location
from memcomp.tracking.code_version import package_version
from memcomp.tracking.runs import TrackedRun, track
from memcomp.workflows.evaluate_job import Evaluation

# A user's categories may be as many as the questions, and would bury the run's other metrics.
_MOST_CATEGORIES = 50


def default_output() -> str:
    """A new folder beside the local MLflow database."""
    name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:6]}"
    return str(location.local_folder() / "evaluations" / name)


def record(
    evaluation: Evaluation, out: str | Folder, parent: TrackedRun | None = None
) -> str | None:
    """Returns the run's id, or None if MLflow is down. A `failure` marks the run as failed.

    A Folder is one that the caller has claimed.
    """
    if not isinstance(out, Folder):
        with claim_output(out) as folder:
            return record(evaluation, folder, parent)
    parameters = {**evaluation.parameters, "output": out.uri}
    summary = {
        "name": evaluation.cell.name or _name(evaluation),
        "memcomp_version": package_version(),
        "parameters": parameters,
        "model_counts": evaluation.model_counts,
        "failure": evaluation.failure,
    }
    write_results(out, evaluation.results, summary)
    with (
        suppress(_Failed),
        track("evaluate", parameters, name=str(summary["name"]), parent=parent) as run,
    ):
        run.log_metrics(tracked_metrics(evaluation))
        if evaluation.failure:
            raise _Failed
    return run.run_id


def tracked_metrics(evaluation: Evaluation) -> dict[str, float]:
    figures = evaluation.results.figures
    has_few_categories = len({figure.category for figure in figures}) <= _MOST_CATEGORIES
    metrics = {f"model_{name}": float(count) for name, count in evaluation.model_counts.items()}
    for figure in figures:
        if not figure.category:
            metrics[figure.name] = figure.value
            if figure.low is not None and figure.high is not None:
                metrics |= {f"{figure.name}/low": figure.low, f"{figure.name}/high": figure.high}
        elif has_few_categories:
            metrics[f"{figure.name}/by/{figure.category}"] = figure.value
    return metrics


class _Failed(MemcompError):
    pass


def _name(evaluation: Evaluation) -> str:
    given = evaluation.parameters
    size = given.get("budget_tokens") or f"ratio {given['compression_ratio']:g}"
    return f"{given['dataset']} {given['engine']} {size}"
