"""The sweep job: each data set's grid as nested MLflow runs, then its table, plots and report."""

import logging
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memcomp.dataflow.stages import Runner
from memcomp.engines import EngineSpec
from memcomp.evaluation.report.exhibits import Exhibit, Shown, exhibit_of
from memcomp.evaluation.report.findings import Findings, Measured
from memcomp.evaluation.report.page import render_page
from memcomp.evaluation.report.plots import draw_plots
from memcomp.evaluation.report.tables import as_markdown, results_table
from memcomp.llm.reply_shelf import ReplyShelf
from memcomp.store.evaluation import shelf_in
from memcomp.store.folder import Folder
from memcomp.tokens import load_tokenizer
from memcomp.tracking.code_version import git_commit, package_version
from memcomp.tracking.runs import TrackedRun, track
from memcomp.workflows import sweep_folder as files
from memcomp.workflows.evaluate import evaluate_cells, record
from memcomp.workflows.evaluate_job import Evaluation, Sample
from memcomp.workflows.phases import Progress
from memcomp.workflows.sweep_config import SweepPlan, Trial

# The first that a data set's labels allow ranks its cells, unless the file names another.
RANKING_METRICS = ("reader_accuracy", "persona_recall", "slot_recall", "answer_retention")
# Any other engine may hand the next one a document, whose turns are not the conversation's.
_KEEP_TURNS = frozenset({"recent", "first_last", "stopwords", "lsa"})

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class SweepOutcome:
    """`failures` name the cells whose model failed too often for the figures to be its own."""

    out: str
    table: str
    index: files.Index
    failures: list[str]


def sweep(
    plan: SweepPlan,
    out: str,
    runner: Runner | None = None,
    progress: Progress = lambda *_: None,
    *,
    overwrite: bool = False,
) -> SweepOutcome:
    """Without a `runner` it runs in this process. A data set is stored as soon as it is done."""
    started = time.monotonic()
    tokenizer = load_tokenizer(plan.trials[0].job.tokenizer).name
    cells = sum(len(trial.cells) for trial in plan.trials)
    parameters = {
        "datasets": ", ".join(trial.name for trial in plan.trials),
        "cells": cells,
        "tokenizer": tokenizer,
        "config_fingerprint": plan.fingerprint,
    }
    if policy := plan.trials[0].job.front_end.policy:
        parameters["policy"] = policy.fingerprint
    findings, entries, exhibits, failures = [], [], [], []
    with (
        files.claim_folder(out, plan.name, overwrite=overwrite) as folder,
        track("sweep", parameters | {"output": folder.uri}, name=plan.name) as run,
    ):
        shelf = shelf_in(folder)
        subfolders = files.folder_names(trial.name for trial in plan.trials)
        for trial, subfolder in zip(plan.trials, subfolders, strict=True):
            evaluations = _evaluate(trial, len(plan.trials) > 1, runner, progress, shelf)
            found = _findings(trial, evaluations)
            entries.append(_record(found, evaluations, folder, subfolder, run))
            findings.append(found)
            exhibits += _exhibits(found, evaluations)
            failures += [
                f"{each.cell.name}: {each.failure}" for each in evaluations if each.failure
            ]
        facts = {"Cells": f"{cells:,}", "Tokenizer": tokenizer, "Version": _version()}
        facts |= {"MLflow run": run.run_id} if run.run_id else {}
        facts |= {"Failed": "; ".join(failures)} if failures else {}
        table = _publish(plan.name, facts, findings, exhibits, folder, run)
        seconds = round(time.monotonic() - started, 1)
        run.log_metrics({"seconds": seconds})
        index = files.Index(
            files.FORMAT_VERSION, "sweep", plan.name, True, run.run_id, seconds, entries
        )
        shelf.drop_other_editions()
        files.write_index(folder, index)
        run.has_failed = bool(failures)
    return SweepOutcome(folder.uri, table, index, failures)


def _evaluate(
    trial: Trial, is_one_of_many: bool, runner: Runner | None, progress: Progress, shelf: ReplyShelf
) -> list[Evaluation]:
    prefix = f"{trial.name}: " if is_one_of_many else ""
    cells = [replace(cell, name=prefix + cell.name) for cell in trial.cells.values()]
    return evaluate_cells(
        trial.job,
        cells,
        runner,
        lambda phase, done, total: progress(prefix + phase, done, total),
        shelf,
    )


def _findings(trial: Trial, evaluations: Sequence[Evaluation]) -> Findings:
    cells = [
        Measured(setting, evaluation.results.scores, evaluation.results.figures)
        for setting, evaluation in zip(trial.cells, evaluations, strict=True)
    ]
    scored = dict.fromkeys(figure.name for cell in cells for figure in cell.figures)
    metric = next((name for name in (trial.rank_by, *RANKING_METRICS) if name in scored), "tokens")
    if trial.rank_by not in (None, metric) or metric == "tokens":
        logger.warning(
            "%s gives no %s, so the table shows %s; it gives %s",
            *(trial.name, trial.rank_by or RANKING_METRICS[-1], metric, ", ".join(scored)),
        )
    return Findings(trial.name, metric, cells)


def _record(
    found: Findings,
    evaluations: Sequence[Evaluation],
    folder: Folder,
    subfolder: str,
    parent: TrackedRun,
) -> files.DatasetEntry:
    names = files.folder_names(cell.setting.name for cell in found.cells)
    entries = []
    for cell, evaluation, name in zip(found.cells, evaluations, names, strict=True):
        place = f"{files.CELLS}/{subfolder}/{name}"
        groups = {"series": cell.setting.series, "dataset_name": found.dataset}  # for MLflow's UI
        labelled = replace(evaluation, parameters=evaluation.parameters | groups)
        run_id = record(labelled, folder.subfolder(place), parent)
        entries.append(files.CellEntry(cell.setting, place, run_id))
    return files.DatasetEntry(found.dataset, found.metric, entries)


def _exhibits(found: Findings, evaluations: Sequence[Evaluation]) -> list[Exhibit]:
    exhibits = []
    for samples in zip(*(evaluation.samples for evaluation in evaluations), strict=True):
        shown = [
            _shown(cell, evaluation.cell.spec, sample)
            for cell, evaluation, sample in zip(found.cells, evaluations, samples, strict=True)
            if cell.setting.is_bounded  # the uncompressed one would only repeat the conversation
        ]
        if shown:
            exhibits.append(exhibit_of(found.dataset, found.metric, samples[0].example, shown))
    return exhibits


def _shown(cell: Measured, engine: EngineSpec, sample: Sample) -> Shown:
    is_traceable = all(stage.name in _KEEP_TURNS for stage in engine.stages[:-1])
    compiled, trace = (sample.compiled, sample.trace) if is_traceable else (None, ())
    return Shown(cell, sample.example.conversation, sample.text, compiled, trace)


def _publish(
    title: str,
    facts: dict[str, str],
    findings: Sequence[Findings],
    exhibits: Sequence[Exhibit],
    folder: Folder,
    run: TrackedRun,
) -> str:
    """MLflow escapes a user's deletion, so its report is the one without conversations."""
    table, plots = as_markdown(results_table(findings)), draw_plots(findings)
    textless = {f"{files.PLOTS}/{name}.png": image for name, image in plots.items()}
    textless[files.TABLE] = table.encode()
    textless[files.REPORT] = render_page(title, facts, findings, plots)
    for name, content in textless.items():
        folder.write(name, content)
    if exhibits:
        folder.write_private(files.REPORT, render_page(title, facts, findings, plots, exhibits))
    for name, content in textless.items():
        run.log_file(name, content)
    run.describe(re.sub(r"(?<![-:]) \|", "&emsp; |", table))  # MLflow pads no table's cells
    return table


def _version() -> str:
    commit = git_commit() or ""
    short = commit[:9] + commit[40:]  # with `-dirty`, if it is there
    return f"{package_version()} ({short})" if short else package_version()
