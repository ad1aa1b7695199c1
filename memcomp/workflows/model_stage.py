"""The model stage of a job: a pool of workers, each with one front end and so one engine."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from memcomp.compiler import compile_memory
from memcomp.dataflow.stages import PoolStage, Step
from memcomp.errors import UsageError
from memcomp.frontend.model import draft_budget
from memcomp.frontend.model.counts import ModelCounts
from memcomp.frontend.model.front_end import ModelFrontEnd, fingerprint, window_tokens
from memcomp.frontend.sanitize import TurnChange
from memcomp.llm.chat import Request
from memcomp.llm.reply_shelf import ReplyShelf
from memcomp.options import CompileOptions
from memcomp.policy import Policy
from memcomp.tokens import Tokenizer
from memcomp.workflows.extract import ExtractedPart, Extraction
from memcomp.workflows.model_job import ModelJob
from memcomp.workflows.model_pool import ModelPool, Unanswered

MODEL_COUNTS = "model_"


class ModelStage(ModelPool):
    def __init__(
        self,
        job: ModelJob,
        options: CompileOptions,
        tokenizer: Tokenizer,
        shelf: ReplyShelf,
        policy: Policy | None,
    ) -> None:
        if job.options.rewrite and options.style != "notes":
            raise UsageError("--rewrite works on the notes style only")
        super().__init__(job, shelf)
        self._options, self._tokenizer, self._policy = options, tokenizer, policy
        window_tokens(self.profile, policy)
        self.fingerprint = fingerprint(self.profile, policy)

    def under(self, policy: Policy) -> "ModelStage":
        """With the same workers."""
        stage = copy.copy(self)
        stage._policy, stage.fingerprint = policy, fingerprint(self.profile, policy)
        return stage

    def settings(self) -> dict[str, Any]:
        """What shapes the output besides the fingerprint, and what names the model for a reader."""
        return {
            "model": self.job.name,
            "model_backend": self.job.options.backend,
            "model_revision": self.profile.revision,
            "model_tokenizer": self.profile.tokenizer.name,
            "model_window_tokens": window_tokens(self.profile, self._policy),
            "model_rewrite": self.job.options.rewrite,
        }

    def open(self) -> "EnrichPart":
        front_end = ModelFrontEnd(self.open_client(), self._policy, defers=True)
        return EnrichPart(front_end, self._options, self._tokenizer)

    def pool(self) -> PoolStage:
        return self.stage(self.open)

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
        extracted.counts.update({MODEL_COUNTS + name: n for name, n in counts.as_dict().items()})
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
            item.memory, item.excluded_turns = result.memory, result.excluded_turns
            item.changes += tuple(TurnChange(at, "excluded_by_model") for at in item.excluded_turns)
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
        item.expire()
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
    ours = (name for name in counts if name.startswith(MODEL_COUNTS) and name != "model_ms")
    return ModelCounts.from_dict({name.removeprefix(MODEL_COUNTS): counts[name] for name in ours})
