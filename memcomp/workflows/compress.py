"""The main job: archives in, one budgeted memory for each conversation out."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct

from memcomp.archives.options import ReadOptions
from memcomp.archives.plan import Shard, fingerprint_plan, plan_shards
from memcomp.dataflow.stages import PoolStage, Runner, Stage
from memcomp.engines.registry import COMPILER, EngineSpec
from memcomp.errors import MemcompError, UsageError
from memcomp.frontend import embedded, sanitize
from memcomp.llm.reply_shelf import ReplyShelf
from memcomp.options import CompileOptions, FrontEndOptions, as_day
from memcomp.passes.manager import check_passes
from memcomp.store.folder import Folder
from memcomp.store.raw_ir import RawIrStore
from memcomp.store.run_folder import RAW_IR, SUMMARY, RunFolder, part_file
from memcomp.store.schemas import FORMAT_VERSION, TABLES
from memcomp.store.spill import Spill, plan_parts
from memcomp.tokens import AUTO, Tokenizer, load_tokenizer
from memcomp.tracking.code_version import package_version
from memcomp.tracking.runs import track
from memcomp.workflows.engine_stage import EngineModelStage, RunEngine
from memcomp.workflows.extract import ExtractPart
from memcomp.workflows.gather import Gathered, gather, require_records
from memcomp.workflows.model_job import ModelJob
from memcomp.workflows.model_stage import IfAnswered, ModelStage
from memcomp.workflows.outcome import add_up, tracked_metrics
from memcomp.workflows.phases import Phases, Progress
from memcomp.workflows.publish import PHASE, Published, PublishPart


@dataclass(frozen=True, slots=True)
class CompressJob:
    archives: Sequence[str]
    out: str
    tokenizer: str = AUTO
    engine: EngineSpec = field(default_factory=EngineSpec)
    read: ReadOptions = field(default_factory=ReadOptions)
    front_end: FrontEndOptions = field(default_factory=FrontEndOptions)
    compile: CompileOptions = field(default_factory=CompileOptions)
    ir_dir: str | None = None
    overwrite: bool = False
    model: ModelJob | None = None

    def __post_init__(self) -> None:
        self.engine.check_model(self.model is not None)
        if self.engine.keeps_state:
            raise UsageError(
                "a state would mix every user's conversations: keep one with `memcomp compile`, "
                "or a memory for each user with `memcomp consolidate`"
            )
        check_passes(self.compile.passes)
        if not self.out:
            raise UsageError("--out must name a folder")


class JobFailed(MemcompError):
    """The job wrote its results and its summary, but they do not meet its limits."""

    def __init__(self, summary: dict[str, Any]) -> None:
        super().__init__(summary["failure"])
        self.summary = summary


def compress(
    job: CompressJob, runner: Runner, progress: Progress = lambda *_: None
) -> dict[str, Any]:
    """Run or resume the job, and return its summary. All that can be is checked before any work."""
    started_at, started = datetime.now(UTC), time.monotonic()
    folder = RunFolder(job.out)
    own_folders = [folder.uri, *([Folder(job.ir_dir).uri] if job.ir_dir else [])]
    folder.require_ours()
    shards = plan_shards(job.archives, job.read, exclude=[*own_folders, *model_folders(job)])
    require_records(shards, job.read, ", ".join(job.archives[:3]))
    tokenizer = _resolve_tokenizer(job, folder)
    job = replace(job, front_end=_dated(job, folder))
    shelf = folder.shelf(
        fingerprint_plan(shards), job.read.fingerprint(), job.front_end, sanitize.VERSION
    )
    model = model_stage(job, tokenizer, shelf)
    settings = _settings(job, shards, tokenizer, model)
    if model:
        model.reserve(runner)

    with folder.locked():
        # The notes of a run under another policy may hold what this one excludes.
        is_same_policy = (folder.settings() or settings).get("policy") == settings.get("policy")
        is_fit = is_same_policy or not job.front_end.excluded
        keeps_raw_ir = f"{folder.uri}/{RAW_IR}" in own_folders and is_fit
        folder.begin(settings, overwrite=job.overwrite, keep_raw_ir=keeps_raw_ir)
        with track("compress", _parameters(job, settings, shards, folder)) as run:
            markers, resumed = _publish_parts(
                job, shards, tokenizer, model, Phases(folder, runner, progress)
            )
            _tidy(folder, markers)
            shelf.drop_other_editions()
            summary = {
                "format_version": FORMAT_VERSION,
                "job": "compress",
                **add_up(markers, folder, job.read, model),
                "tokenizer": tokenizer.name,
                "settings": settings,
                "out": folder.uri,
                "parts": len(markers),
                "parts_resumed": resumed,
                "started_at": started_at.isoformat(timespec="seconds"),
                "seconds": round(time.monotonic() - started, 3),
                "tracking": {"uri": run.uri, "run_id": run.run_id},
            }
            earlier = folder.summary()
            if earlier is None or earlier["failure"] != summary["failure"]:
                folder.write_json(SUMMARY, summary)
            run.log_metrics(tracked_metrics(summary))
            if summary["failure"]:
                raise JobFailed(summary)
    return summary


def _resolve_tokenizer(job: CompressJob, folder: RunFolder) -> Tokenizer:
    """A resumed run keeps the tokenizer that `auto` gave it, whatever can be downloaded today."""
    stored = None if job.overwrite else folder.settings()
    return load_tokenizer(
        stored["tokenizer"] if stored and job.tokenizer == AUTO else job.tokenizer
    )


def _dated(job: CompressJob, folder: RunFolder) -> FrontEndOptions:
    """One day for all workers. An unfinished run keeps its own, though it is resumed on another."""
    options = job.front_end
    if options.as_of or not options.expires:
        return options
    stored = None if job.overwrite or folder.summary() else folder.settings()
    return replace(options, as_of=as_day((stored or {}).get("as_of")) or options.day)


def model_stage(job: CompressJob, tokenizer: Tokenizer, shelf: ReplyShelf) -> ModelStage | None:
    policy = job.front_end.policy
    if job.model and job.engine.name != COMPILER:
        return EngineModelStage(job.model, job.engine, job.compile, tokenizer, shelf, policy)
    return ModelStage(job.model, job.compile, tokenizer, shelf, policy) if job.model else None


def model_folders(job: CompressJob) -> list[str]:
    """The model stage's own folders, which are no input even if they lie inside one."""
    named = (job.model.options.batch_dir, job.model.options.cache_dir) if job.model else ()
    return [Folder(str(folder)).uri for folder in named if folder]


def _front_end(model: ModelStage | None) -> str:
    return f"embedded-{embedded.VERSION}" + (f"+model-{model.fingerprint}" if model else "")


def _settings(
    job: CompressJob, shards: Sequence[Shard], tokenizer: Tokenizer, model: ModelStage | None
) -> dict[str, Any]:
    """Everything that shapes the output. Reader options are hashed: they may name a user."""
    return {
        "input": fingerprint_plan(shards),
        "read_options": job.read.fingerprint(),
        "memcomp_version": package_version(),
        "redaction_version": sanitize.VERSION,
        **job.engine.settings(),
        **(model.settings() if model else {}),
        "front_end": _front_end(model),
        "tokenizer": tokenizer.name,
        **job.front_end.settings(),
        **asdict(job.compile),
    }


class _Gathered(Struct, frozen=True):
    spills: list[Spill]


def _publish_parts(
    job: CompressJob,
    shards: Sequence[Shard],
    tokenizer: Tokenizer,
    model: ModelStage | None,
    phases: Phases,
) -> tuple[list[Published], int]:
    """Every part's marker, and how many of them an earlier attempt had left."""
    folder = phases.folder
    present = folder.files(*TABLES)
    markers = folder.markers(PHASE, Published).items()
    done = {index: marker for index, marker in markers if present.issuperset(marker.files)}
    # Spills are deleted at the end, so their list is kept: it says how many parts there are.
    earlier = folder.markers("gather", _Gathered).get(0)
    if earlier and len(done) == len(plan_parts(earlier.spills)):
        return [done[index] for index in sorted(done)], len(done)

    folder.delete(SUMMARY)
    spills = gather(shards, job.read, phases)
    folder.mark_done("gather", 0, _Gathered(spills))
    raw_ir = RawIrStore(Folder(job.ir_dir)) if job.ir_dir else RawIrStore(folder, RAW_IR)
    gathered = Gathered(folder, job.read, spills)
    extract = ExtractPart(gathered, job.front_end, _front_end(model), raw_ir, tokenizer, job.engine)
    publish = PublishPart(folder, raw_ir, job.compile, tokenizer)
    stages: list[Stage | PoolStage] = [Stage(extract)]
    if model is None and job.engine.name != COMPILER:
        stages.append(Stage(RunEngine(job.engine, job.compile, tokenizer, job.front_end)))
    stages += [model.pool(), Stage(IfAnswered(publish))] if model else [Stage(publish)]
    outcomes = phases.run(PHASE, plan_parts(spills), stages, done)
    if model:
        model.wait_for(outcomes)
    return outcomes, len(done)


def _tidy(folder: RunFolder, markers: Sequence[Published]) -> None:
    """Leave the files that markers name, and one in every table, so that each can be globbed."""
    published = {name for marker in markers for name in marker.files}
    filled = {name.partition("/")[0] for name in published}
    empty = {part_file(table, 0): TABLES[table] for table in TABLES if table not in filled}
    present = folder.files(*TABLES)
    for name in present - published - set(empty):
        folder.delete(name)
    for name, schema in empty.items():
        if name not in present or folder.summary() is None:
            folder.write_table(name, schema.empty_table())
    folder.delete_scratch()


def _parameters(
    job: CompressJob, settings: Mapping[str, Any], shards: Sequence[Shard], folder: RunFolder
) -> dict[str, object]:
    parameters = dict(settings)
    return {
        "input_fingerprint": parameters.pop("input"),
        "input_bytes": sum(shard.size for shard in shards),
        "output": folder.uri,
        "max_reject_rate": job.read.max_reject_rate,
        **{f"weight_{name}": value for name, value in parameters.pop("weights").items()},
        **parameters,
    }
