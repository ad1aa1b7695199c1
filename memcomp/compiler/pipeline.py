"""From a raw IR to a memory. It is a pure function, so a stored IR serves any budget."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from memcomp.collector import collector_paused
from memcomp.conversation import Conversation
from memcomp.ir.units import Memory
from memcomp.options import CompileOptions
from memcomp.passes.manager import Step, optimize
from memcomp.render import layout_for
from memcomp.render.profile import Entries, Entry, ProfileLayout, entries_of
from memcomp.selection.importance import Importance
from memcomp.selection.memorability import word_chances
from memcomp.selection.prune import prune_by_importance
from memcomp.selection.solver import SolverReport
from memcomp.selection.weightless import without_weightless
from memcomp.selection.whole import keep_whole, may_fit_whole
from memcomp.tokens import Tokenizer

_LEADING = 1000.0  # the factor by which a profile comes before the dated notes


@dataclass(frozen=True, slots=True)
class CompiledMemory:
    """A memory, and how it came about.

    `raw_ir` is what the front end extracted and `ir` what the passes made of it. `selected` names
    the units of `ir` that are in `text`, and `wordings` gives each as it is printed there.
    """

    text: str
    tokens: int
    source_tokens: int
    budget_tokens: int
    tokenizer: str
    solver: SolverReport
    ir: Memory = field(repr=False)
    raw_ir: Memory = field(repr=False)
    selected: tuple[str, ...] = field(repr=False)
    wordings: Mapping[str, str] = field(repr=False)
    importance: Mapping[str, float] = field(repr=False)
    trace: tuple[Step, ...] = field(repr=False)
    model_counts: Mapping[str, int] = field(default_factory=dict, repr=False)

    @property
    def compression_ratio(self) -> float:
        """Output tokens over input tokens; 0 for an empty conversation."""
        return self.tokens / self.source_tokens if self.source_tokens else 0.0

    @property
    def profile(self) -> tuple[Entry, ...]:
        """The lasting facts and standing instructions that are true now, whatever the budget."""
        return self._entries().profile

    @property
    def open_items(self) -> tuple[Entry, ...]:
        return self._entries().open_items

    def _entries(self) -> Entries:
        return entries_of(self.ir, lambda turn: ("", turn))

    def __str__(self) -> str:
        return self.text


def count_source_tokens(conversation: Conversation, tokenizer: Tokenizer) -> int:
    """The tokens of every message's content and tool-call arguments, without any chat template."""
    messages = conversation.messages
    texts = [message.content for message in messages]
    texts += [call.arguments for message in messages for call in message.tool_calls]
    return sum(tokenizer.count_each(texts))


@collector_paused()
def compile_memory(
    memory: Memory,
    *,
    source_tokens: int,
    tokenizer: Tokenizer,
    options: CompileOptions,
    emphasis: Mapping[str, float] | None = None,
    raw: Memory | None = None,
) -> CompiledMemory:
    """`emphasis` maps unit ids to a factor on their importance.

    A caller that has run passes itself gives the IR from before them as `raw`.
    """
    raw = raw or memory
    optimized, steps = optimize(memory, options.passes)
    started, budget = time.perf_counter(), options.budget_for(source_tokens)
    eligible, weightless = without_weightless(optimized)
    layout = layout_for(options.style, eligible)
    if isinstance(layout, ProfileLayout):
        emphasis = {**(emphasis or {}), **dict.fromkeys(layout.leading_units(), _LEADING)}
    chosen = None
    if may_fit_whole(eligible, budget):
        importance = Importance(eligible, raw, options.weights, emphasis)
        chosen = keep_whole(eligible, importance, budget, layout, tokenizer)
    if chosen is None:
        chances = word_chances(eligible, raw) if options.weights.memorability else None
        importance = Importance(eligible, raw, options.weights, emphasis, chances)
        chosen = prune_by_importance(eligible, importance, budget, layout, tokenizer)
    pruning = Step(
        "prune_by_importance",
        len(optimized.units),
        len(chosen.wordings),
        (*weightless, *chosen.remarks),
        time.perf_counter() - started,
    )
    return CompiledMemory(
        text=chosen.text,
        tokens=chosen.tokens,
        source_tokens=source_tokens,
        budget_tokens=budget,
        tokenizer=tokenizer.name,
        solver=chosen.solver,
        ir=optimized,
        raw_ir=raw,
        selected=tuple(chosen.wordings),
        wordings=chosen.wordings,
        importance=chosen.importance,
        trace=(*steps, pruning),
    )
