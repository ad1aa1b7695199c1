"""The stage of a job in which an engine other than the compiler writes the memories."""

import uuid
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field, replace

from memcomp.compiler.stages import RepliesPending
from memcomp.dataflow.stages import PoolStage
from memcomp.engines import Compressor, EngineSpec, Prepared, open_engine
from memcomp.engines.compressor import side_by_side
from memcomp.llm.client import ModelClient
from memcomp.llm.reply_shelf import ReplyShelf
from memcomp.options import CompileOptions, FrontEndOptions
from memcomp.policy import Policy
from memcomp.tokens import Tokenizer
from memcomp.workflows.extract import ExtractedPart, Extraction
from memcomp.workflows.model_job import ModelJob
from memcomp.workflows.model_pool import Unanswered
from memcomp.workflows.model_stage import MODEL_COUNTS, ModelStage

_opened: dict[str, Compressor] = {}


@dataclass(frozen=True, slots=True)
class RunEngine:
    """For an engine without a model. A worker makes it once, since a plugin may be slow to load."""

    spec: EngineSpec
    options: CompileOptions
    tokenizer: Tokenizer
    front_end: FrontEndOptions
    key: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __call__(self, part: ExtractedPart) -> ExtractedPart:
        if self.key not in _opened:
            _opened.clear()
            _opened[self.key] = open_engine(
                self.spec,
                self.tokenizer,
                compile_options=self.options,
                front_end_options=self.front_end,
            )
        with part.timing("engine"):
            for extraction in part.extractions:
                _compress(_opened[self.key], part, extraction)
        return _without_rejects(part)


class EngineModelStage(ModelStage):
    """For an engine with a model, which runs whole in the model's pool."""

    def __init__(
        self,
        job: ModelJob,
        spec: EngineSpec,
        options: CompileOptions,
        tokenizer: Tokenizer,
        shelf: ReplyShelf,
        policy: Policy | None,
    ) -> None:
        super().__init__(job, options, tokenizer, shelf, policy)
        self._spec = spec
        # Making the engine checks its settings. No back end starts before the first request.
        with closing(self.open_client()) as client:
            self._open_engine(client)

    def pool(self) -> PoolStage:
        return self.stage(self._open_step)

    def _open_step(self) -> "AskEngine":
        return AskEngine(self._open_engine(self.open_client()))

    def _open_engine(self, client: ModelClient) -> Compressor:
        return open_engine(
            self._spec,
            self._tokenizer,
            compile_options=self._options,
            front_end_options=FrontEndOptions(policy=self._policy),
            model=client,
            defers=True,
        )


@dataclass(frozen=True, slots=True)
class AskEngine:
    engine: Compressor

    def __call__(self, part: ExtractedPart) -> ExtractedPart | Unanswered:
        try:
            with part.timing("model"):
                side_by_side(lambda each: _compress(self.engine, part, each), part.extractions)
        except RepliesPending as pending:
            return Unanswered(part.part.index, pending.requests)
        counts = Counter[str]()
        for extraction in part.extractions:
            counts.update(extraction.result.model_counts if extraction.result else {})
        part.counts.update({MODEL_COUNTS + name: count for name, count in counts.items()})
        return _without_rejects(part)


def _compress(engine: Compressor, part: ExtractedPart, extraction: Extraction) -> None:
    with part.rejecting_on_failure(extraction.source):
        extraction.result = engine.compress(
            Prepared(extraction.conversation, extraction.source_tokens)
        )


def _without_rejects(part: ExtractedPart) -> ExtractedPart:
    return replace(part, extractions=[each for each in part.extractions if each.result])
