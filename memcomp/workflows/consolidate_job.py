"""What a night is asked to do, and what it takes over from the store."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import TypeVar

import msgspec
import pyarrow.compute as pc

from memcomp.archives.options import ReadOptions
from memcomp.errors import UsageError
from memcomp.linking.settings import MemorySettings, Retention, decode_settings
from memcomp.llm.embeddings import DEFAULT_EMBEDDER, ENDPOINT_PREFIX, Embedder
from memcomp.options import CompileOptions, FrontEndOptions, Style
from memcomp.passes.manager import check_passes
from memcomp.store.folder import Folder
from memcomp.store.memories.buckets import read_bucket
from memcomp.store.memories.log import Log
from memcomp.tokens import AUTO
from memcomp.workflows.model_job import ModelJob

_NEW_STYLE: Style = "profile"

T = TypeVar("T", CompileOptions, Retention)


@dataclass(frozen=True, slots=True)
class ConsolidateJob:
    """`style` prevails over that of `compile`. None keeps the store's, as it does for the policy.

    Without `archives` the job only applies the policy and the settings to the stored users.
    """

    archives: Sequence[str]
    store: str
    tokenizer: str = AUTO
    embedder: Embedder | str = DEFAULT_EMBEDDER
    read: ReadOptions = field(default_factory=ReadOptions)
    front_end: FrontEndOptions = field(default_factory=FrontEndOptions)
    compile: CompileOptions = field(default_factory=CompileOptions)
    retention: Retention = field(default_factory=Retention)
    style: Style | None = None
    recompile: bool = False
    rejects: str | None = None
    model: ModelJob | None = None
    refresh_profiles: bool = False
    defer_purge: bool = False

    def __post_init__(self) -> None:
        check_passes(replace(self.compile, style=self.style or _NEW_STYLE).passes)
        if not self.store:
            raise UsageError("--store must name a folder")
        if self.refresh_profiles and not self.model:
            raise UsageError("--refresh-profiles needs --model")
        if self.model and self.model.options.rewrite:
            raise UsageError("--rewrite is for compress: a stored text is derived from its IR")
        if self.rejects and Folder(self.rejects).uri.startswith(f"{Folder(self.store).uri}/"):
            raise UsageError("--rejects must lie outside the store, as it can name users")
        if self.model:
            self.model.require_folders_outside(Folder(self.store).uri)


def with_stored_choices(job: ConsolidateJob, log: Log) -> ConsolidateJob:
    """A store keeps its style, and the tokenizer that `auto` gave it, whatever loads tonight.

    A job without archives also keeps each setting that it leaves at its default.
    """
    tokenizer, stored = _stored_choices(log)
    style = job.style or (stored.compile.style if stored else _NEW_STYLE)
    if stored and not job.archives:
        is_kept = job.embedder == DEFAULT_EMBEDDER and not stored.embedder.startswith(
            ENDPOINT_PREFIX
        )
        job = replace(
            job,
            embedder=stored.embedder if is_kept else job.embedder,
            compile=_over(stored.compile, job.compile),
            retention=_over(stored.retention, job.retention),
        )
    tokenizer = tokenizer if job.tokenizer == AUTO else job.tokenizer
    return replace(job, tokenizer=tokenizer, compile=replace(job.compile, style=style))


def _over(stored: T, given: T) -> T:
    usual = type(given)()
    values = {each.name: getattr(given, each.name) for each in fields(given)}
    return replace(stored, **{name: v for name, v in values.items() if v != getattr(usual, name)})


def _stored_choices(log: Log) -> tuple[str, MemorySettings | None]:
    file = next(iter(log.latest().user_files.values()), None)
    names, settings = (
        pc.drop_null(column).to_pylist()
        for column in read_bucket(log.folder, file, ["tokenizer", "settings"])
    )
    for each in settings:
        with suppress(msgspec.DecodeError):  # --recompile is the cure for damaged settings
            return next(iter(names), AUTO), decode_settings(each)
    return next(iter(names), AUTO), None
