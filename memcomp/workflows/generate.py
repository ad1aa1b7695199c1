"""The generator as a job: characters, diaries, dialogues, a data set by period, and questions."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import msgspec

from memcomp.dataflow.stages import PoolStage, Runner, Stage
from memcomp.errors import UsageError
from memcomp.evaluation.generation.authors import TemplateAuthor
from memcomp.evaluation.generation.design import STAGES, Design
from memcomp.store.run_folder import RunFolder
from memcomp.tracking.runs import track
from memcomp.workflows.generate_parts import FOLDERS, Cast, Recipe, StageMarker, WriteCast
from memcomp.workflows.model_job import ModelJob
from memcomp.workflows.model_pool import ModelPool
from memcomp.workflows.own_folder import begin, finish, own_folder
from memcomp.workflows.phases import Phases, Progress

JOB = "generate"
SEEDED_NOTICE = "this data is seeded from templates, so its figures say nothing of quality"
# Enough to keep an engine's batch full, and few enough that a killed job loses little.
_ENTRIES_A_PART = {"model": 256, "templates": 4096}


@dataclass(frozen=True, slots=True)
class GenerateJob:
    """Without a `model`, templates write the text, and all output is marked as seeded."""

    out: str
    design: Design = field(default_factory=Design)
    model: ModelJob | None = None
    until: str = STAGES[-1]
    max_drop_rate: float = 0.25
    overwrite: bool = False

    def __post_init__(self) -> None:
        if self.until not in STAGES:
            raise UsageError(f"unknown stage {self.until!r}; choose from {', '.join(STAGES)}")
        if not 0 <= self.max_drop_rate <= 1:
            raise UsageError(f"--max-drop-rate is from 0 to 1, not {self.max_drop_rate}")


def generate(
    job: GenerateJob, runner: Runner, progress: Progress = lambda *_: None
) -> dict[str, Any]:
    """Run the job, or what an earlier run left of it, and return its summary."""
    started = time.monotonic()
    pool = ModelPool(job.model, RunFolder(job.out).shelf()) if job.model else None
    settings = {
        **msgspec.to_builtins(job.design),
        "seeded": pool is None,
        "model": job.model and job.model.name,
    }
    with own_folder(job.out, JOB) as folder:
        begin(folder, JOB, settings, FOLDERS, overwrite=job.overwrite)
        with track(JOB, settings | {"output": folder.uri, "until": job.until}) as run:
            casts = _write(job, folder, pool, Phases(folder, runner, progress))
            outcome = _summarize(job, casts)
            for stage, counts in outcome["stages"].items():
                run.log_metrics({f"{stage}/{name}": count for name, count in counts.items()})
            notice = None if pool else SEEDED_NOTICE
            described = {"job": JOB, "settings": settings, "notice": notice}
            return finish(folder, described | outcome, run, started)


def _write(
    job: GenerateJob, folder: RunFolder, pool: ModelPool | None, phases: Phases
) -> Sequence[Cast]:
    recipe, casts = Recipe(folder, job.design, job.until, pool is None), _casts(job, folder)
    done = {cast.index: cast for cast in folder.map(recipe.finished, casts) if cast}
    if len(done) == len(casts):
        return casts
    stage: Stage | PoolStage = Stage(WriteCast(recipe, TemplateAuthor(job.design.seed)))
    if pool:
        pool.reserve(phases.runner)
        stage = pool.stage(partial(recipe.with_model, pool))
    outcomes = phases.run(JOB, casts, [stage], done)
    if pool:
        pool.wait_for(outcomes)
    return outcomes


def _casts(job: GenerateJob, folder: RunFolder) -> list[Cast]:
    design = job.design
    entries = _ENTRIES_A_PART["model" if job.model else "templates"]
    size, everyone = max(1, entries // (design.periods * design.entries)), range(design.characters)
    markers = {stage: folder.markers(stage, StageMarker) for stage in STAGES}
    return [
        Cast(
            index,
            everyone[first : first + size],
            {stage: found[index] for stage, found in markers.items() if index in found},
        )
        for index, first in enumerate(everyone[::size])
    ]


def _summarize(job: GenerateJob, casts: Sequence[Cast]) -> dict[str, Any]:
    stages, failure = {}, None
    for stage in STAGES[: STAGES.index(job.until) + 1]:
        counts = sum((Counter(cast.markers[stage].counts) for cast in casts), Counter[str]())
        stages[stage] = {"records": 0} | dict(sorted(counts.items()))
        is_lost = counts["dropped"] > job.max_drop_rate * counts["tasks"] or not counts["records"]
        if is_lost and not failure:
            faults = describe_counts(counts, "faults_") or "none were asked for"
            failure = (
                f"{counts['dropped']:,} of {counts['tasks']:,} {stage} were dropped ({faults}), "
                f"and --max-drop-rate is {job.max_drop_rate:g}: the rest is written, but try a "
                "stronger model"
            )
    return {"failure": failure, "stages": stages}


def describe_counts(counts: Mapping[str, int], prefix: str) -> str:
    chosen = Counter({name: n for name, n in counts.items() if name.startswith(prefix)})
    return ", ".join(f"{n:,} {name.removeprefix(prefix)}" for name, n in chosen.most_common())
