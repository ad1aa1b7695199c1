"""The model stage of a job: a pool of workers, each with one front end and so one engine."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from memcomp.compiler import compile_memory
from memcomp.dataflow.stages import PoolStage, Runner, Step
from memcomp.errors import UsageError
from memcomp.frontend.model import draft_budget
from memcomp.frontend.model.counts import ModelCounts
from memcomp.frontend.model.front_end import ModelFrontEnd, fingerprint, window_tokens
from memcomp.llm.batch_files import BatchFiles
from memcomp.llm.chat import Request
from memcomp.llm.client import ModelClient
from memcomp.llm.profile import resolve_model
from memcomp.llm.vllm_engine import is_cpu_build, require_vllm
from memcomp.options import CompileOptions
from memcomp.tokens import Tokenizer
from memcomp.workflows.extract import ExtractedPart, Extraction
from memcomp.workflows.model_job import ModelJob

# Parts that one worker has in hand, so that the next has begun before the last one's tail.
PARTS_AT_ONCE = 4
_MOST_WORKERS = 1024
_COUNTS = "model_"


@dataclass(frozen=True, slots=True)
class Unanswered:
    """Stands in for the marker of a part whose requests wait for a batch."""

    index: int
    requests: list[Request] = field(repr=False)


class ModelStage:
    """Made on the driver, before Ray starts: whatever can be checked here fails here."""

    def __init__(self, job: ModelJob, options: CompileOptions, tokenizer: Tokenizer) -> None:
        if job.options.rewrite and options.style != "notes":
            raise UsageError("--rewrite works on the notes style only")
        if job.options.backend == "vllm" and not job.dry_run:
            require_vllm()
        self.job, self._options, self._tokenizer = job, options, tokenizer
        self._profile = resolve_model(job.name, job.options, offline_ok=job.dry_run)
        self._most_workers = job.max_workers or job.min_workers
        # It travels with the stage, not in Ray's runtime environment, which Ray logs and shows.
        self._key = os.environ.get(job.options.api_key_env) if job.options.base_url else None
        window_tokens(self._profile)
        self.fingerprint = fingerprint(self._profile)
        if job.options.backend == "batch":
            BatchFiles(self._profile).load_results()

    def settings(self) -> dict[str, Any]:
        """What shapes the output besides the fingerprint, and what names the model for a reader."""
        return {
            "model": self.job.name,
            "model_backend": self.job.options.backend,
            "model_revision": self._profile.revision,
            "model_tokenizer": self._profile.tokenizer.name,
            "model_window_tokens": window_tokens(self._profile),
            "model_rewrite": self.job.options.rewrite,
        }

    def open(self) -> "EnrichPart":
        options = self._profile.options
        if self._key:
            os.environ[options.api_key_env] = self._key
        shared = replace(options, concurrency=max(1, options.concurrency // self._most_workers))
        client = ModelClient(replace(self._profile, options=shared), dry_run=self.job.dry_run)
        return EnrichPart(ModelFrontEnd(client, defers=True), self._options, self._tokenizer)

    def reserve(self, runner: Runner) -> None:
        """Size the pool, and raise at once if the cluster can never hold its workers."""
        job = self.job
        if gpus := self._gpus():
            capacity = runner.gpu_workers(job.min_workers, gpus, job.accelerator_type)
            self._most_workers = min(job.max_workers or _MOST_WORKERS, capacity)
        elif job.accelerator_type:
            raise UsageError("--accelerator-type needs workers with GPUs, and these have none")

    def pool(self) -> PoolStage:
        job, gpus = self.job, self._gpus()
        return PoolStage(
            self.open,
            min_size=job.min_workers,
            max_size=self._most_workers,
            num_cpus=1 if gpus else 0,
            num_gpus=gpus,
            accelerator_type=job.accelerator_type,
            concurrent_calls=PARTS_AT_ONCE,
        )

    def wait_for(self, outcomes: Iterable[object]) -> None:
        """Write the requests of unanswered parts, if there are any, and raise WaitingForBatch."""
        waiting = [outcome for outcome in outcomes if isinstance(outcome, Unanswered)]
        if waiting:
            requests = (request for part in waiting for request in part.requests)
            raise BatchFiles(self._profile).submit(requests)

    def failure(self, counts: Mapping[str, int]) -> str | None:
        """Why a job with these summed counts has failed, if it has."""
        total = model_counts(counts)
        if total.fallback_rate <= self.job.max_fallback_rate:
            return None
        return (
            f"{total.fallbacks:,} of {total.windows:,} windows fell back to the embedded notes "
            f"({total.describe_faults()}), above --max-fallback-rate "
            f"{self.job.max_fallback_rate:g}: the results are written, but try a stronger model "
            "or a smaller --window-tokens"
        )

    def _gpus(self) -> float:
        options = self.job.options
        if self.job.gpus is not None:
            return self.job.gpus
        return options.tensor_parallel if options.backend == "vllm" and not is_cpu_build() else 0


@dataclass(frozen=True, slots=True)
class EnrichPart:
    front_end: ModelFrontEnd
    options: CompileOptions
    tokenizer: Tokenizer

    def __call__(self, extracted: ExtractedPart) -> ExtractedPart | Unanswered:
        with extracted.timing("model"):
            counts, pending = self.enrich(extracted.extractions)
        if pending:
            return Unanswered(extracted.part.index, pending)
        extracted.counts.update({_COUNTS + name: n for name, n in counts.as_dict().items()})
        return extracted

    def enrich(self, extractions: Sequence[Extraction]) -> tuple[ModelCounts, list[Request]]:
        """Put the model's units into the extractions, and its rewrite if one is asked for."""
        counts, pending = ModelCounts(), list[Request]()
        fresh = [item for item in extractions if not item.is_stored]
        complete = [item for item in extractions if item.is_stored]
        for item in complete:  # they count towards the fallback rate as they did when first run
            counts.windows += self.front_end.count_windows(item.conversation, item.memory)
        results = self.front_end.enrich((item.conversation, item.memory) for item in fresh)
        for item, result in zip(fresh, results, strict=True):
            item.memory = result.memory
            counts += result.counts
            pending += result.pending
            if not result.pending:
                complete.append(item)
            if result.counts.fallbacks or result.counts.summary_fallbacks:
                # No later run finds this key, so each counts the fallbacks or mends them.
                item.key += "-partial"
        if self.front_end.options.rewrite:
            counts += self._rewrite(complete, pending)
        return counts, pending

    def _rewrite(self, extractions: Sequence[Extraction], pending: list[Request]) -> ModelCounts:
        drafts = [(item, *self._draft(item)) for item in extractions]
        drafts = [each for each in drafts if 0 < each[2] < self.tokenizer.count(each[1])]
        results = self.front_end.rewrite_each([each[1:] for each in drafts], self.tokenizer)
        for (item, _, _), result in zip(drafts, results, strict=True):
            item.rewritten = result.text
            pending += result.pending
        return sum((result.counts for result in results), ModelCounts())

    def _draft(self, item: Extraction) -> tuple[str, int]:
        budget = self.options.budget_for(item.source_tokens)
        wide = replace(
            self.options, budget_tokens=draft_budget(budget) or 1, compression_ratio=None
        )
        compiled = compile_memory(
            item.memory, source_tokens=item.source_tokens, tokenizer=self.tokenizer, options=wide
        )
        return compiled.text, budget


@dataclass(frozen=True, slots=True)
class IfAnswered:
    """Runs `step` on the parts that are complete, and passes the others on."""

    step: Step

    def __call__(self, part: ExtractedPart | Unanswered) -> Any:
        return part if isinstance(part, Unanswered) else self.step(part)


def model_counts(counts: Mapping[str, Any]) -> ModelCounts:
    """The model stage's share of a job's summed counts."""
    ours = (name for name in counts if name.startswith(_COUNTS) and name != "model_ms")
    return ModelCounts.from_dict({name.removeprefix(_COUNTS): counts[name] for name in ours})
