"""Scores the memories of one or more settings, called cells, against a data set's labels."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from msgspec.structs import replace

from memcomp.dataflow.stages import InProcessRunner, PoolStage, Runner, Stage, Step
from memcomp.errors import UsageError
from memcomp.evaluation import reader
from memcomp.evaluation.datasets import fingerprint, load_dataset
from memcomp.evaluation.examples import Example
from memcomp.evaluation.metrics import NEED_REFERENCES, USUAL, find_metrics
from memcomp.evaluation.scores import Setup
from memcomp.evaluation.scoring import Scorer
from memcomp.frontend.model.counts import ModelCounts
from memcomp.llm.client import ModelClient
from memcomp.llm.reply_shelf import ReplyShelf
from memcomp.plugins import BUILT_IN
from memcomp.store.evaluation import Results
from memcomp.tokens import load_tokenizer
from memcomp.workflows.evaluate_job import Cell, EvaluateJob, Evaluation, Sample
from memcomp.workflows.evaluate_record import default_output, record
from memcomp.workflows.evaluate_results import label_table, tabulate
from memcomp.workflows.evaluate_steps import Part, Quiz, Remember, ScorePart, Trial, plan_parts
from memcomp.workflows.model_job import ModelJob
from memcomp.workflows.model_pool import ModelPool
from memcomp.workflows.phases import Progress

__all__ = ["default_output", "evaluate_cells", "record"]

MAX_READER_FAILURES = 0.5

logger = logging.getLogger(__name__)


def evaluate_cells(
    job: EvaluateJob,
    cells: Sequence[Cell],
    runner: Runner | None = None,
    progress: Progress = lambda *_: None,
    shelf: ReplyShelf | None = None,
) -> list[Evaluation]:
    """One result a cell. A conversation is extracted once for each model, whatever the cells.

    Without a runner it all happens in this process. It writes only a model's replies, to the
    `shelf`: see `record`.
    """
    tokenizer, examples = load_tokenizer(job.tokenizer), load_dataset(job.dataset)
    _check_labels(job, examples)
    metrics = (*USUAL, *(("f1", "rouge") if job.reader else ()), *job.metrics)
    scorer = Scorer(metrics, Setup(examples, job.metric_options))
    phases = _Phases(runner or InProcessRunner(), progress, shelf)
    # Every model is looked up and sized before any of them runs.
    groups = [(phases.reserve(model) if model else None, own) for model, own in _by_model(cells)]
    quizzes = [(phases.reserve(model), reads, judges) for model, reads, judges in _quiz_roles(job)]

    parts = plan_parts(examples, job.samples)
    for pool, group in groups:
        remember = partial(Remember, group, tokenizer, job.front_end)
        parts = phases.run("compress", parts, (pool, remember) if pool else None, remember())
    for pool, reads, judges in quizzes:
        parts = phases.run(
            "read" if reads else "judge", parts, (pool, partial(Quiz, reads, judges))
        )
    parts = phases.run("score", parts, None, ScorePart(scorer))

    shared = {**_parameters(job, examples, scorer), "tokenizer": tokenizer.name}
    labels, evaluations = label_table(examples), []
    for number, cell in enumerate(cells):
        trials = [trial for part in parts for trial in part.trials[number]]
        results, counts = tabulate(examples, labels, trials), Counter[str]()
        for trial in trials:
            counts.update(trial.model_counts)
        parameters, samples = _cell_parameters(cell) | shared, tuple(_samples(examples, trials))
        failure = _failure(cell, counts, results)
        evaluations.append(Evaluation(cell, parameters, results, samples, dict(counts), failure))
    return evaluations


def _check_labels(job: EvaluateJob, examples: Sequence[Example]) -> None:
    if job.reader and not any(example.questions for example in examples):
        raise UsageError(f"--reader needs questions, and this {job.dataset.name} data has none")
    if any(example.is_seeded for example in examples):
        logger.warning("this data is seeded, from templates: its figures say nothing of quality")
    asked = [each.name for each in find_metrics(job.metrics)]
    if not job.reader and "reader_accuracy" in asked:
        raise UsageError("reader_accuracy and abstention need a --reader")
    idle = [name for name in asked if name in NEED_REFERENCES]
    if idle and not job.reader and not any(example.summaries for example in examples):
        names = ", ".join(idle)
        logger.warning("%s: no scores without reference summaries or a --reader", names)


_WithModel = Callable[[ModelClient], Step]


@dataclass(frozen=True, slots=True)
class _Phases:
    """One model runs at a time, so that all may use the same GPUs."""

    runner: Runner
    progress: Progress
    shelf: ReplyShelf | None

    def reserve(self, model: ModelJob) -> ModelPool:
        pool = ModelPool(model, self.shelf)
        pool.reserve(self.runner)
        return pool

    def run(
        self,
        phase: str,
        parts: list[Part],
        model: tuple[ModelPool, _WithModel] | None,
        then: Step | None = None,
    ) -> list[Part]:
        outcomes = []
        report = self.progress if len(parts) > 1 else lambda *_: None
        report(phase, 0, len(parts))
        with ExitStack() as clients:
            stages: list[Stage | PoolStage] = [Stage(then)] if then else []
            if model:
                stages.insert(0, model[0].stage(partial(_open, *model, clients)))
            for outcome in self.runner.run(parts, stages):
                outcomes.append(outcome)
                report(phase, len(outcomes), len(parts))
        outcomes.sort(key=lambda outcome: outcome.index)
        if model:
            model[0].wait_for(outcomes)
        return outcomes


def _open(pool: ModelPool, step: _WithModel, clients: ExitStack) -> Step:
    client = pool.open_client()
    clients.callback(client.close)  # in this process; a Ray worker's ends with the worker
    return step(client)


def _by_model(cells: Sequence[Cell]) -> list[tuple[ModelJob | None, dict[int, Cell]]]:
    models = [cell.model for cell in cells]
    return [
        (model, {number: cell for number, cell in enumerate(cells) if cell.model == model})
        for at, model in enumerate(models)
        if models.index(model) == at
    ]


def _quiz_roles(job: EvaluateJob) -> list[tuple[ModelJob, bool, bool]]:
    """Each model, whether it reads, and whether it judges."""
    if job.reader and job.judge and job.judge != job.reader:
        return [(job.reader, True, False), (job.judge, False, True)]
    return [(job.reader, True, True)] if job.reader else []


def _samples(examples: Sequence[Example], trials: Sequence[Trial]) -> Iterator[Sample]:
    for example, trial in zip(examples, trials, strict=True):
        if trial.shown:
            sanitized, made = trial.shown
            conversation = replace(example.conversation, messages=sanitized.messages)
            shown = replace(example, conversation=conversation)
            yield Sample(shown, made.text, made.compiled, made.trace)


def _failure(cell: Cell, counts: Counter[str], results: Results) -> str | None:
    total = ModelCounts.from_dict({n: counts[n] for n in ("windows", "fallbacks")})
    if cell.model and total.fallback_rate > cell.model.max_fallback_rate:
        return (
            f"{total.fallbacks:,} of {total.windows:,} windows fell back from {cell.model.name}, "
            f"above --max-fallback-rate {cell.model.max_fallback_rate:g}: try a stronger model"
        )
    if (failed := results.value("reader_failures") or 0) > MAX_READER_FAILURES:
        return (
            f"the reader or the judge gave no usable reply to {failed:.0%} of the questions: "
            "give the model a longer context, or try a stronger one"
        )
    return None


def _parameters(job: EvaluateJob, examples: Sequence[Example], scorer: Scorer) -> dict[str, Any]:
    questions = [question for example in examples for question in example.questions]
    labels = "facts" if any(example.facts for example in examples) else "names and numbers"
    names = [plugin.name for plugin in scorer.plugins]
    optional = {
        "limit": job.dataset.limit,
        "seed": job.dataset.seed if job.dataset.limit else None,
        "seeded": any(example.is_seeded for example in examples) or None,
        "reader": job.reader and job.reader.name,
        "judge": job.reader and (job.judge or job.reader).name,
        "reader_prompts": job.reader and reader.VERSION,
        "nli_model": job.metric_options.nli_model if "nli" in names else None,
        "embedder": job.metric_options.embedder if "embedding_similarity" in names else None,
    }
    return {
        "dataset": job.dataset.name,
        "dataset_fingerprint": fingerprint(examples),
        "conversations": len(examples),
        "questions": len(questions),
        "unanswerable_questions": sum(not question.is_answerable for question in questions),
        "retention_of": "answers" if questions else labels,
        "metrics": ",".join(names),
        **{
            f"metric.{each.name}": each.version
            for each in scorer.plugins
            if each.origin != BUILT_IN
        },
        **{name: value for name, value in optional.items() if value is not None},
        **job.front_end.settings(),
    }


def _cell_parameters(cell: Cell) -> dict[str, Any]:
    options, parameters = cell.compile, cell.spec.settings()
    if options.compression_ratio is None:
        parameters["budget_tokens"] = options.budget_tokens
    else:
        parameters["compression_ratio"] = options.compression_ratio
    if cell.spec.uses_compiler:
        parameters["style"] = options.style
        parameters["passes"] = (
            "all" if options.passes is None else ",".join(options.passes) or "none"
        )
        parameters |= {f"weight_{name}": value for name, value in asdict(options.weights).items()}
    if cell.model:
        parameters["model"] = cell.model.name
        for name in ("backend", "window_tokens", "summaries", "rewrite"):
            parameters[f"model_{name}"] = getattr(cell.model.options, name)
    return parameters
