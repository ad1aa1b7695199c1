"""The memory study as a job: probe a subject after each period, then sum up and plot."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from memcomp.dataflow.stages import PoolStage, Runner, Stage
from memcomp.errors import InputError
from memcomp.evaluation import reader
from memcomp.evaluation.report.look import to_png
from memcomp.evaluation.study.findings import EXPERIMENTS, MEASURES, as_metrics, find
from memcomp.evaluation.study.plots import plot
from memcomp.llm.batch_files import WaitingForBatch
from memcomp.llm.embeddings import open_embedder
from memcomp.store.memories.memory_store import MemoryStore
from memcomp.store.run_folder import RunFolder
from memcomp.tokens import load_tokenizer
from memcomp.tracking.runs import TrackedRun, track
from memcomp.workflows.consolidate import ConsolidateJob, consolidate
from memcomp.workflows.generate import SEEDED_NOTICE
from memcomp.workflows.generated import GeneratedData
from memcomp.workflows.model_job import ModelJob
from memcomp.workflows.model_pool import ModelPool
from memcomp.workflows.own_folder import begin, finish, own_folder
from memcomp.workflows.phases import Phases, Progress
from memcomp.workflows.study_job import ModelSubject, StoreSubject, StudyJob
from memcomp.workflows.study_results import FINDINGS, JOB, PLOTS
from memcomp.workflows.study_steps import (
    ANSWER,
    JUDGE,
    POSE,
    PROBES,
    STORE,
    ProbeModel,
    ProbeStore,
    Sheet,
    open_asker,
)

MAX_FAILED_SHARE = 0.1
_READER = "reader"


def study(job: StudyJob, runner: Runner, progress: Progress = lambda *_: None) -> dict[str, Any]:
    """Run the study, or what an earlier run left of it, and return its summary."""
    started, data = time.monotonic(), GeneratedData.open(job.data)
    subject, settings = _resolved(job.subject, data)
    settings |= {
        "data_fingerprint": data.fingerprint(),
        "data_model": data.model,
        "seeded": data.seeded,
        "characters": data.design.characters,
        "periods": data.design.periods,
        "judge": job.judge and job.judge.name,
        "reader_version": reader.VERSION,
    }
    pools = _pools(job, data)
    with own_folder(job.out, JOB) as folder:
        begin(folder, JOB, settings, (PROBES, STORE, FINDINGS, PLOTS), overwrite=job.overwrite)
        with track(JOB, settings | {"output": folder.uri}) as run:
            work = _Study(data, Phases(folder, runner, progress), pools)
            if isinstance(subject, StoreSubject):
                sheets = work.probe_store(subject)
            else:
                sheets = work.probe_models(subject)
            if job.judge:
                work.ask(JUDGE, {JUDGE: sheets})
            folder.shelf(settings["data_fingerprint"]).drop_other_editions()
            notice = SEEDED_NOTICE if data.seeded else None
            described = {"job": JOB, "settings": settings, "notice": notice}
            return finish(folder, described | _conclude(folder, sheets, run), run, started)


def _resolved(
    subject: StoreSubject | ModelSubject, data: GeneratedData
) -> tuple[StoreSubject | ModelSubject, dict[str, Any]]:
    """The subject with its defaults settled for all periods, and its settings."""
    if isinstance(subject, ModelSubject):
        names = subject.names(data.design.periods)
        return subject, {"subject": "model", "checkpoints": [f"{n}={names[n]}" for n in names]}
    given = subject.embedder
    embedder = open_embedder(given) if isinstance(given, str) else given
    tokenizer = load_tokenizer(subject.tokenizer).name
    named = {"tokenizer": tokenizer, "embedder": embedder.name if embedder else "none"}
    settled = replace(subject, tokenizer=tokenizer, embedder=embedder or "none")
    return settled, subject.settings() | named


@dataclass(frozen=True, slots=True)
class _Study:
    data: GeneratedData
    phases: Phases
    pools: Mapping[str, ModelPool]

    def probe_store(self, subject: StoreSubject) -> list[Sheet]:
        """Each period is probed before the next is consolidated, as recall sees only the newest."""
        folder, sheets = self.phases.folder, list[Sheet]()
        store = f"{folder.uri}/{STORE}"
        embedder = None if isinstance(subject.embedder, str) else subject.embedder
        step = ProbeStore(
            self.data, folder, subject.probes, subject.recall_budget, embedder, bool(subject.reader)
        )
        for period in range(1, self.data.design.periods + 1):
            sheets += (current := self._sheets(period))
            if not self._left(POSE, current):
                continue
            MemoryStore.create(store)
            if archive := self.data.archive(period):
                night = ConsolidateJob(
                    *([archive], store, subject.tokenizer, subject.embedder),
                    compile=subject.compile,
                    retention=subject.retention,
                    model=subject.model and _in_folder(subject.model, "notes"),
                )
                consolidate(night, self.phases.runner)
            self._run(POSE, f"period {period}", current, Stage(step))
        if subject.reader:
            self.ask(ANSWER, {_READER: sheets})
        return sheets

    def probe_models(self, subject: ModelSubject) -> list[Sheet]:
        periods = subject.names(self.data.design.periods)
        work = {_checkpoint(period): self._sheets(period) for period in periods}
        sheets = [sheet for some in work.values() for sheet in some]
        self._run(POSE, POSE, sheets, Stage(ProbeModel(self.data, self.phases.folder)))
        self.ask(ANSWER, work)
        return sheets

    def ask(self, phase: str, work: Mapping[str, Sequence[Sheet]]) -> None:
        """One pool after another. With batch files, all their requests are written in one run."""
        waiting = []
        for name, sheets in work.items():
            pool = self.pools[name]
            if self._left(phase, sheets):
                pool.reserve(self.phases.runner)
            stage = pool.stage(partial(open_asker, pool, self.phases.folder, phase))
            try:
                pool.wait_for(self._run(phase, name, sheets, stage))
            except WaitingForBatch as batch:
                waiting.append(str(batch))
        if waiting:
            raise WaitingForBatch("\n".join(waiting))

    def _sheets(self, checkpoint: int) -> list[Sheet]:
        parts = self.data.parts
        return [Sheet(checkpoint * len(parts) + at, checkpoint, p) for at, p in enumerate(parts)]

    def _left(self, phase: str, sheets: Sequence[Sheet]) -> list[Sheet]:
        done = self.phases.folder.markers(phase, Sheet)
        return [sheet for sheet in sheets if sheet.index not in done]

    def _run(
        self, phase: str, title: str, sheets: Sequence[Sheet], stage: Stage | PoolStage
    ) -> list[Sheet]:
        return self.phases.run(title, self._left(phase, sheets), [stage], dict[int, Sheet]())


def _pools(job: StudyJob, data: GeneratedData) -> dict[str, ModelPool]:
    """Made before any work, so that a misspelt name costs none."""
    subject, models = job.subject, {JUDGE: job.judge}
    if isinstance(subject, StoreSubject):
        models[_READER] = subject.reader
    else:
        # A model that was trained again keeps its name, so cached replies would be the old one's.
        options = replace(subject.backend.options, cache=False)
        for period, name in subject.names(data.design.periods).items():
            models[_checkpoint(period)] = replace(subject.backend, name=name, options=options)
    shelf = RunFolder(job.out).shelf(data.fingerprint())
    return {
        role: ModelPool(_in_folder(model, role), shelf) for role, model in models.items() if model
    }


def _checkpoint(period: int) -> str:
    return f"checkpoint-{period:02}"


def _in_folder(model: ModelJob, name: str) -> ModelJob:
    """A batch is for one model, so each has a folder of its own."""
    if model.options.batch_dir is None:
        return model
    options = replace(model.options, batch_dir=Path(model.options.batch_dir, name))
    return replace(model, options=options)


def _conclude(folder: RunFolder, sheets: Sequence[Sheet], run: TrackedRun) -> dict[str, Any]:
    probes = pl.concat(folder.map(lambda each: each.read(folder)[*MEASURES, "failed"], sheets))
    findings = find(probes)
    if findings.is_empty():
        raise InputError("the data has no question that these checkpoints can be asked")
    folder.write_table(FINDINGS, findings.to_arrow())
    for name, image in _images(findings):
        folder.write(name, image)
        run.log_file(name, image)
    run.log_file(FINDINGS, folder.read(FINDINGS))
    by_step: dict[int, dict[str, float]] = {}
    for name, value, step in as_metrics(findings):
        by_step.setdefault(step, {})[name] = value
    for step, metrics in sorted(by_step.items()):
        run.log_metrics(metrics, step)
    failed, failure = int(probes["failed"].sum()), None
    if failed > MAX_FAILED_SHARE * len(probes):
        failure = (
            f"{failed:,} of {len(probes):,} questions got no usable reply and count as wrong, so "
            "the figures are too low: mend the model or its results, and add --overwrite"
        )
    return {
        "failure": failure,
        "probes": len(probes),
        "failed_probes": failed,
        "unmarked_probes": probes["value"].null_count(),
    }


def _images(findings: pl.DataFrame) -> Iterator[tuple[str, bytes]]:
    for experiment in EXPERIMENTS:
        if figure := plot(findings, experiment):
            yield f"{PLOTS}/{experiment}.png", to_png(figure)
