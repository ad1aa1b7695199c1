"""The compiler's two halves, with or without a model: extract once, then compile at any budget."""

import dataclasses
import logging
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from memcomp.compiler.pipeline import CompiledMemory, compile_memory
from memcomp.compiler.withdrawal.expiry import without_expired
from memcomp.conversation import Conversation
from memcomp.errors import MemcompError
from memcomp.frontend.embedded import lower
from memcomp.frontend.fields import sort_into_fields
from memcomp.frontend.model import draft_budget
from memcomp.frontend.sanitize import TurnChange
from memcomp.ir.remarks import Remark
from memcomp.ir.units import Memory
from memcomp.options import CompileOptions, FrontEndOptions
from memcomp.passes.manager import Step
from memcomp.policy import Field
from memcomp.tokens import Tokenizer

if TYPE_CHECKING:
    from memcomp.frontend.model.counts import ModelCounts
    from memcomp.frontend.model.front_end import ModelFrontEnd
    from memcomp.llm.chat import Request

logger = logging.getLogger(__name__)


class RepliesPending(MemcompError):
    """The work needs replies that only a later run will have. Its caller writes the batch.

    `counts` has the calls that are still to come, for a dry run.
    """

    def __init__(self, requests: Sequence["Request"], counts: "ModelCounts | None" = None) -> None:
        super().__init__(f"{len(requests)} requests wait for a batch")
        self.requests, self.counts = list(requests), counts


@dataclass(frozen=True, slots=True)
class Extracted:
    """A raw IR. `counts` is None where no model took part."""

    memory: Memory = field(repr=False)
    counts: "ModelCounts | None" = None
    seconds: float = 0.0
    remarks: tuple[Remark, ...] = ()
    excluded_turns: tuple[int, ...] = ()

    def unexpired(self, options: FrontEndOptions) -> "Extracted":
        memory, remarks = without_expired(self.memory, options)
        return dataclasses.replace(self, memory=memory, remarks=(*self.remarks, *remarks))

    @property
    def step(self) -> Step:
        return Step("extract", 0, len(self.memory.units), self.remarks, self.seconds)


def extract(
    clean: Conversation,
    model: "ModelFrontEnd | None",
    fields: Sequence[Field] = (),
    embedded: Memory | None = None,
    first_turn: int = 0,
) -> Extracted:
    """The raw IR of a sanitized conversation, of which `embedded` may be made already."""
    started = time.perf_counter()
    memory = sort_into_fields(lower(clean), fields) if embedded is None else embedded
    if model is None:
        return Extracted(memory, None, time.perf_counter() - started)
    [enriched] = model.enrich([(clean, memory)], first_turn)
    if enriched.pending:
        raise RepliesPending(enriched.pending, enriched.counts)
    if enriched.counts.fallbacks:
        logger.warning(
            "%d of %d windows fell back to the embedded front end",
            enriched.counts.fallbacks,
            enriched.counts.windows,
        )
    seconds = time.perf_counter() - started
    marked = enriched.excluded_turns
    remarks = redaction_remarks(TurnChange(turn, "excluded_by_model") for turn in marked)
    return Extracted(enriched.memory, enriched.counts, seconds, remarks, marked)


def compile_extracted(
    extracted: Extracted,
    model: "ModelFrontEnd | None",
    *,
    source_tokens: int,
    tokenizer: Tokenizer,
    options: CompileOptions,
) -> CompiledMemory:
    """As `compile_memory`, followed by the model's rewrite if its options ask for one."""

    def at(options: CompileOptions) -> CompiledMemory:
        return compile_memory(
            extracted.memory, source_tokens=source_tokens, tokenizer=tokenizer, options=options
        )

    compiled, counts = at(options), extracted.counts
    if model is None or counts is None:
        return compiled
    budget = compiled.budget_tokens
    if model.options.rewrite and budget and compiled.solver.status != "all_fit":
        roomy = draft_budget(budget)
        draft = at(dataclasses.replace(options, budget_tokens=roomy, compression_ratio=None))
        result = model.rewrite(draft.text, budget_tokens=budget, tokenizer=tokenizer)
        if result.pending:
            raise RepliesPending(result.pending, counts + result.counts)
        counts += result.counts
        if result.text is not None:
            compiled = dataclasses.replace(
                draft, text=result.text, tokens=tokenizer.count(result.text), budget_tokens=budget
            )
    return dataclasses.replace(compiled, model_counts=counts.as_dict())


def redaction_remarks(changes: Iterable[TurnChange]) -> tuple[Remark, ...]:
    return tuple(Remark(change.action, change.reason, f"u{change.turn}") for change in changes)
