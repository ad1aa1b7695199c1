"""A sweep's TOML file, checked whole before any work starts. docs/experiments.md lists its keys."""

import dataclasses
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct

from memcomp.archives.files.locations import is_remote
from memcomp.archives.options import ReadOptions
from memcomp.engines import EngineSpec
from memcomp.engines.registry import UNCOMPRESSED
from memcomp.errors import UsageError
from memcomp.evaluation.comparison import needs_reader
from memcomp.evaluation.datasets import DatasetSpec, check_dataset
from memcomp.evaluation.datasets.spec import ARCHIVE
from memcomp.evaluation.grid import NO_MODEL, Grid, Setting
from memcomp.evaluation.metrics import NEUTRAL, find_metrics
from memcomp.evaluation.scores import MetricOptions
from memcomp.llm.options import ModelOptions
from memcomp.options import FrontEndOptions
from memcomp.plugins import BUILT_IN
from memcomp.policy import Policy
from memcomp.settings.toml_tables import (
    check_fields,
    hint,
    parse,
    read_toml,
    refuse_unknown,
    within,
)
from memcomp.tokens import AUTO
from memcomp.workflows.evaluate_job import Cell, EvaluateJob
from memcomp.workflows.model_job import ModelJob

T = TypeVar("T")
Some = Annotated[list[T], Meta(min_length=1)]


class _Engine(Struct):
    engine: str
    name: str = ""
    options: dict[str, Any] = {}
    chunker: str | None = None
    preprocess: list[str] = []


class _Axes(Struct, kw_only=True):
    """What a data set may set for itself. None takes the file's value, or the usual one."""

    engines: Some[str | dict[str, Any]] | None = None
    budgets: Some[int] | None = None
    compression_ratios: Some[float] | None = None
    models: Some[str] | None = None
    styles: Some[str] | None = None
    weights: Some[dict[str, float]] | None = None
    passes: Some[str] | None = None
    ablate: bool | None = None
    metrics: list[str] | None = None
    rank_by: str | None = None
    reader: str | None = None
    judge: str | None = None
    limit: int | None = None
    seed: int | None = None


class _Dataset(_Axes, kw_only=True):
    data: str | list[str]
    dataset: str = ARCHIVE
    name: str = ""
    questions: str | None = None
    read: dict[str, Any] = {}


class _File(_Axes, kw_only=True):
    datasets: Some[dict[str, Any]]
    name: str = ""
    tokenizer: str = AUTO
    samples: Annotated[int, Meta(ge=0)] = 3
    redact_secrets: bool = True
    redact_contacts: bool = False
    model: dict[str, dict[str, Any]] = {}
    nli_model: str = MetricOptions().nli_model
    embedder: str = MetricOptions().embedder


@dataclass(frozen=True, slots=True)
class Trial:
    """One data set with its grid. Without `rank_by`, its labels decide."""

    name: str
    job: EvaluateJob
    cells: dict[Setting, Cell]
    rank_by: str | None


@dataclass(frozen=True, slots=True)
class SweepPlan:
    name: str
    trials: tuple[Trial, ...]
    fingerprint: str  # of the file, which itself stays out of MLflow because it holds paths

    def check_data(self) -> int:
        """Raise if any file is missing. Returns the bytes of the data sets that are read whole."""
        total = 0
        for trial in self.trials:
            with within(f"data set {trial.name}"):
                size = check_dataset(trial.job.dataset)
            total += 0 if trial.job.dataset.limit else size
        return total


def read_plan(
    path: Path, data_dir: str | None = None, policy: Policy | None = None, as_of: date | None = None
) -> SweepPlan:
    """Relative data paths start from `data_dir`, or else from the file's own folder."""
    document = read_toml(path)
    trials: dict[str, Trial] = {}
    with within(str(path)):
        file = parse(document, _File)
        front_end = FrontEndOptions(file.redact_secrets, file.redact_contacts, policy, as_of)
        root = data_dir or str(path.parent)
        models = {name: _model(name, table) for name, table in file.model.items()}
        for number, table in enumerate(file.datasets, 1):
            with within(f"data set {table.get('name') or table.get('dataset') or number}"):
                trial = _trial(file, parse(table, _Dataset), models, root, front_end)
            if trials.setdefault(trial.name, trial) is not trial:
                raise UsageError(f"two data sets are called {trial.name!r}: give each a `name`")
    shaped_by = repr(document) + (policy.fingerprint if policy else "")
    shaped_by += str(as_of) if as_of and front_end.expires else ""
    fingerprint = hashlib.sha256(shaped_by.encode()).hexdigest()[:16]
    return SweepPlan(file.name or path.stem, tuple(trials.values()), fingerprint)


def _trial(
    file: _File,
    entry: _Dataset,
    models: Mapping[str, ModelJob],
    root: str,
    front_end: FrontEndOptions,
) -> Trial:
    axes = _given(file)
    own = _given(entry)
    if own.keys() & {"budgets", "compression_ratios"}:  # the two are one axis
        axes |= {"budgets": [], "compression_ratios": []}
    if entry.reader == NO_MODEL:  # as for a data set without questions
        axes["judge"] = NO_MODEL
    axes |= own
    paths = [entry.data] if isinstance(entry.data, str) else entry.data
    dataset = DatasetSpec(
        entry.dataset,
        tuple(_located(each, root) for each in paths),
        entry.questions and _located(entry.questions, root),
        _read_options(entry.read),
        axes.pop("limit", None),
        axes.pop("seed", 0),
    )
    rank_by, metrics = axes.pop("rank_by", None), tuple(axes.pop("metrics", ()))
    job = EvaluateJob(
        dataset,
        file.tokenizer,
        front_end,
        _with_metric(metrics, rank_by),
        MetricOptions(file.nli_model, file.embedder),
        reader=_named_model(axes.pop("reader", None), models),
        judge=_named_model(axes.pop("judge", None), models),
        samples=file.samples,
    )
    _check_reader(job)
    engines = _engines(axes.pop("engines", ["compiler"]))
    cells = {
        setting: Cell(
            engines[setting.engine],
            setting.compile_options(),
            _named_model(setting.model, models),
            setting.name,
        )
        for setting in Grid(engines, **axes).settings()
    }
    return Trial(entry.name or entry.dataset, job, cells, rank_by)


def _given(axes: _Axes) -> dict[str, Any]:
    values = {name: getattr(axes, name) for name in _Axes.__struct_fields__}
    return {name: value for name, value in values.items() if value is not None}


def _with_metric(metrics: tuple[str, ...], score: str | None) -> tuple[str, ...]:
    """Ranking by a score asks for its metric. A plugin's scores are known only once it has run."""
    if score is None:
        return metrics
    if score in NEUTRAL:
        raise UsageError(f"`rank_by` needs a score that can be better or worse, not {score}")
    try:
        find_metrics([score])
    except UsageError:
        if all(plugin.origin == BUILT_IN for plugin in find_metrics(metrics)):
            raise
        return metrics
    return (*metrics, score)


def _check_reader(job: EvaluateJob) -> None:
    """The evaluation would find these too, but only after the data sets before it had run."""
    if job.reader:
        if job.dataset.name == ARCHIVE and job.dataset.questions is None:
            raise UsageError('a reader needs `questions`: name a file, or set reader = "none"')
        return
    for name in job.metrics:
        if needs_reader(name):
            raise UsageError(f"{name} needs a `reader`")


def _engines(entries: list[str | dict[str, Any]]) -> dict[str, EngineSpec]:
    engines: dict[str, EngineSpec] = {}
    for entry in entries:
        given = _Engine(entry) if isinstance(entry, str) else parse(entry, _Engine)
        name = given.name or ("uncompressed" if given.engine == UNCOMPRESSED else given.engine)
        if name in engines:
            raise UsageError(f"two engines are called {name!r}: give each a `name`")
        engines[name] = EngineSpec(given.engine, given.options, given.chunker, given.preprocess)
    return engines


def _model(alias: str, table: dict[str, Any]) -> ModelJob:
    """One flat table holds the model's options and those of its workers."""
    options = {field.name for field in dataclasses.fields(ModelOptions)}
    pool = {field.name for field in dataclasses.fields(ModelJob)} - {"options", "dry_run"}
    with within(f"[model.{alias}]"):
        if alias == NO_MODEL:
            raise UsageError(f"{NO_MODEL!r} stands for no model, so it cannot name one")
        refuse_unknown(table, options | pool)
        own = {key: value for key, value in table.items() if key in pool}
        rest = {key: value for key, value in table.items() if key in options}
        return ModelJob(
            **check_fields({"name": alias, **own}, ModelJob),
            options=ModelOptions(**check_fields(rest, ModelOptions)),
        )


def _named_model(name: str | None, models: Mapping[str, ModelJob]) -> ModelJob | None:
    if name is None or name == NO_MODEL:
        return None
    if name not in models:
        raise UsageError(f"no [model.NAME] table is called {name!r}; {hint(name, models)}")
    return models[name]


def _read_options(table: dict[str, Any]) -> ReadOptions:
    pairs = {key: list(value.items()) for key, value in table.items() if isinstance(value, dict)}
    with within("read"):
        return parse(table | pairs, ReadOptions)


def _located(path: str, root: str) -> str:
    is_whole = is_remote(path) or path.startswith("~") or Path(path).is_absolute()
    return path if is_whole else f"{root.rstrip('/')}/{path}"
