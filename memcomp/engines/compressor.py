"""Runs any engine under the rules that hold for all: no secret in, and no token over the budget."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self, TypeVar

from memcomp.compiler import CompiledMemory
from memcomp.compiler.memory_compiler import Dialogue, as_conversation
from memcomp.compiler.stages import RepliesPending
from memcomp.engines.blame import blaming, run_engine
from memcomp.engines.compiler import Compiler
from memcomp.engines.pipeline import Pipeline
from memcomp.engines.preparing import Prepared, prepare
from memcomp.engines.protocol import Compressed, Engine, EngineContext, EngineError
from memcomp.engines.registry import PIPELINE, UNCOMPRESSED, EngineSpec
from memcomp.engines.transcript import as_document
from memcomp.errors import UsageError
from memcomp.frontend.exclude import emptied
from memcomp.llm.options import ModelOptions
from memcomp.options import CompileOptions, FrontEndOptions
from memcomp.passes.manager import Step
from memcomp.policy_file import PolicySource, as_policy
from memcomp.tokens import Tokenizer, load_tokenizer

if TYPE_CHECKING:
    from memcomp.llm.client import ModelClient

# Conversations that wait for a model at one time, so that their requests share its batch.
CONVERSATIONS_AT_ONCE = 64

Source = Dialogue | str | Prepared
T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True, slots=True)
class EngineResult:
    """`compiled` is there if the compiler wrote the text."""

    text: str
    tokens: int
    source_tokens: int
    budget_tokens: int
    engine: str
    tokenizer: str
    trace: tuple[Step, ...] = field(repr=False)
    compiled: CompiledMemory | None = field(default=None, repr=False)
    model_counts: Mapping[str, int] = field(default_factory=dict, repr=False)

    @property
    def compression_ratio(self) -> float:
        """Output tokens over input tokens; 0 for an empty input."""
        return self.tokens / self.source_tokens if self.source_tokens else 0.0

    def __str__(self) -> str:
        return self.text


class Compressor:
    """An engine that is ready to run; see `open_engine`.

    With batch files a call writes all its requests and raises WaitingForBatch. One that `defers`
    raises RepliesPending instead, for a job to collect from all its workers.
    """

    def __init__(
        self,
        spec: EngineSpec,
        context: EngineContext,
        front_end_options: FrontEndOptions,
        *,
        owns_model: bool = False,
        defers: bool = False,
    ) -> None:
        self.spec, self.tokenizer = spec, context.tokenizer
        self._context, self._front_end_options = context, front_end_options
        self._owns_model, self._defers = owns_model, defers
        self._engine = _build(spec, context)

    @property
    def has_model(self) -> bool:
        return self._context.model is not None

    def compress(self, source: Source, budget_tokens: int | None = None) -> EngineResult:
        """A string is a document. Without a budget, that of the compile options holds."""
        return self.compress_each([source], budget_tokens)[0]

    def compress_each(
        self, sources: Iterable[Source], budget_tokens: int | None = None
    ) -> list[EngineResult]:
        """As `compress`, with the requests of all in a model's batch together."""
        if budget_tokens is not None and (type(budget_tokens) is not int or budget_tokens < 0):
            raise UsageError(f"the budget must be a whole number of tokens, not {budget_tokens!r}")
        return self._each(lambda one: self._compress(self._prepare(one), budget_tokens), sources)

    def prepare(self, source: Source) -> Prepared:
        """Sanitize, preprocess and, for the compiler, extract: once for any budgets and passes."""
        return self.prepare_each([source])[0]

    def prepare_each(self, sources: Iterable[Source]) -> list[Prepared]:
        return self._each(self._prepare, sources)

    def with_options(self, compile_options: CompileOptions) -> "Compressor":
        """The same engine and running model, with another budget, style, passes or weights."""
        context = replace(self._context, compile_options=compile_options)
        return Compressor(self.spec, context, self._front_end_options, defers=self._defers)

    def close(self) -> None:
        if self._owns_model and self._context.model:
            self._context.model.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _prepare(self, source: Source) -> Prepared:
        if not isinstance(source, Prepared):
            given = as_document(source) if isinstance(source, str) else as_conversation(source)
            source = prepare(given, self.spec, self._front_end_options, self.tokenizer)
        if source.raw is None and isinstance(self._engine, Compiler):
            raw = self._engine.extract(source.conversation)
            return replace(
                source, conversation=emptied(source.conversation, raw.excluded_turns), raw=raw
            )
        return source

    def _compress(self, prepared: Prepared, budget: int | None) -> EngineResult:
        name, source_tokens = self.spec.name, prepared.source_tokens
        if budget is None:
            budget = self._context.compile_options.budget_for(source_tokens)
        if prepared.to_forget and (forget := getattr(self._engine, "forget", None)):
            with blaming(f"the engine {name}"):
                forget(prepared.to_forget)
        if budget == 0 and name != UNCOMPRESSED:  # a small share of a short conversation
            if self.spec.keeps_state:  # which must learn of it, although nothing is written now
                run_engine(name, self._engine, prepared.conversation, 1)
            answer = Compressed("", ())
        elif prepared.raw and isinstance(self._engine, Compiler):
            answer = self._engine.compile(prepared.raw, source_tokens, budget)
        else:
            answer = run_engine(name, self._engine, prepared.conversation, budget)
        tokens = self.tokenizer.count(answer.text)
        if tokens > budget and name != UNCOMPRESSED:
            raise EngineError(
                f"the engine {name} wrote {tokens:,} tokens for a budget of {budget:,}"
            )
        trace = (*prepared.trace, *answer.trace)
        compiled = answer.compiled and replace(answer.compiled, trace=trace)
        return EngineResult(
            *(answer.text, tokens, source_tokens, budget, name, self.tokenizer.name),
            *(trace, compiled, answer.model_counts),
        )

    def _each(self, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
        model = self._context.model
        if model is None:
            return [work(item) for item in items]
        from memcomp.llm.batch_files import BatchFiles

        is_batch = model.profile.options.backend == "batch"
        batch = BatchFiles(model.profile) if is_batch and not self._defers else None
        if batch:
            batch.load_results()
        try:
            return side_by_side(work, list(items), 1 if self.spec.keeps_state else None)
        except RepliesPending as pending:
            if batch is None:
                raise
            raise batch.submit(pending.requests) from None


def side_by_side(work: Callable[[T], R], items: Sequence[T], threads: int | None = None) -> list[R]:
    """Each item's result, or one RepliesPending with the requests of all."""

    def attempt(item: T) -> R | RepliesPending:
        try:
            return work(item)
        except RepliesPending as pending:
            return pending

    if len(items) == 1:  # on this thread, where Ctrl-C arrives
        return [work(items[0])]
    with ThreadPoolExecutor(threads or CONVERSATIONS_AT_ONCE) as pool:
        outcomes = list(pool.map(attempt, items))
    if waiting := [each for each in outcomes if isinstance(each, RepliesPending)]:
        raise RepliesPending([request for each in waiting for request in each.requests])
    return [each for each in outcomes if not isinstance(each, RepliesPending)]


def open_engine(
    engine: EngineSpec | str = "compiler",
    tokenizer: Tokenizer | str = "auto",
    *,
    compile_options: CompileOptions | None = None,
    front_end_options: FrontEndOptions | None = None,
    policy: PolicySource = None,
    model: "str | ModelClient | None" = None,
    model_options: ModelOptions | Mapping[str, Any] | None = None,
    defers: bool = False,
) -> Compressor:
    """Close it, or use it in a `with`, to stop a model that it started from a name."""
    spec = EngineSpec(engine) if isinstance(engine, str) else engine
    spec.check_model(model is not None)
    options = front_end_options or FrontEndOptions()
    if policy is not None:
        options = replace(options, policy=as_policy(policy))
    if options.expires and spec.keeps_state:
        raise UsageError(
            "nothing expires from an engine's state: give a policy without max_age_days and "
            "ttl_days, or keep the memory with `memcomp consolidate`"
        )
    context = EngineContext(
        load_tokenizer(tokenizer) if isinstance(tokenizer, str) else tokenizer,
        compile_options=compile_options or CompileOptions(),
        model=_open_model(model, model_options) if isinstance(model, str) else model,
        policy=options.policy,
        as_of=options.as_of,
    )
    return Compressor(spec, context, options, owns_model=isinstance(model, str), defers=defers)


def _open_model(name: str, options: ModelOptions | Mapping[str, Any] | None) -> "ModelClient":
    from memcomp.frontend.model import open_front_end

    return open_front_end(name, options).client


def _build(spec: EngineSpec, shared: EngineContext) -> Engine:
    options, stages = spec.built_options(), list[tuple[str, Engine]]()
    # An engine that cannot do without the model has it to itself: compiler+summary extracts
    # with the embedded front end.
    for stage in spec.stages:
        kind = stage.load()
        model = shared.model if getattr(kind, "uses_model", "never") == spec.uses_model else None
        own = replace(
            shared, options=options[stage.name], chunker=spec.chunker_for(kind), model=model
        )
        with blaming(f"the engine {stage.name}"):
            stages.append((stage.name, kind(own)))
    return stages[0][1] if len(stages) == 1 else Pipeline(stages, options[PIPELINE])
