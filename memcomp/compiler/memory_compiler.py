"""The library's entry point. It needs no Ray."""

import dataclasses
import time
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Self

from msgspec.structs import replace

from memcomp.archives.plain import parse_conversation
from memcomp.compiler.incremental import Admitted, LiveMemory, admit
from memcomp.compiler.pipeline import CompiledMemory, count_source_tokens
from memcomp.compiler.stages import Extracted, compile_extracted, extract, redaction_remarks
from memcomp.compiler.withdrawal.expired_turns import without_expired_turns
from memcomp.conversation import Conversation, Message
from memcomp.errors import UsageError
from memcomp.frontend.embedded import lower_more
from memcomp.frontend.exclude import exclusion_requests
from memcomp.frontend.fields import sort_into_fields
from memcomp.frontend.forget import forget_requests
from memcomp.frontend.model import ModelOptions, open_front_end
from memcomp.frontend.sanitize import sanitize_with_changes
from memcomp.ir.units import Memory
from memcomp.options import (
    DEFAULT_BUDGET_TOKENS,
    CompileOptions,
    FrontEndOptions,
    Style,
    Weights,
    as_day,
)
from memcomp.passes.manager import Step, check_passes
from memcomp.policy_file import PolicySource, as_policy
from memcomp.tokens import Tokenizer, load_tokenizer

Dialogue = Sequence[Mapping[str, Any]] | Mapping[str, Any] | Conversation


class MemoryCompiler:
    """Compiles a dialogue into the most useful memory that fits `token_budget`.

    Without `model_name` it uses the embedded front end alone. A `compression_ratio` replaces the
    budget by that share of each dialogue's tokens. `policy` is a Policy, or its file's path.
    Its expiry counts from `as_of`, or else from the day of each call.
    """

    def __init__(
        self,
        token_budget: int = DEFAULT_BUDGET_TOKENS,
        model_name: str | None = None,
        *,
        compression_ratio: float | None = None,
        tokenizer: str | Tokenizer = "auto",
        style: Style = "notes",
        passes: Sequence[str] | None = None,
        weights: Weights | Mapping[str, float] | None = None,
        redact_secrets: bool = True,
        redact_contacts: bool = False,
        policy: PolicySource = None,
        as_of: date | str | None = None,
        model_options: ModelOptions | Mapping[str, Any] | None = None,
    ) -> None:
        check_passes(passes)
        self.options = CompileOptions(
            token_budget,
            compression_ratio,
            style,
            None if passes is None else tuple(passes),
            weights if isinstance(weights, Weights) else Weights.from_mapping(weights or {}),
        )
        self.front_end_options = FrontEndOptions(
            redact_secrets, redact_contacts, as_policy(policy), as_day(as_of)
        )
        self.tokenizer = load_tokenizer(tokenizer) if isinstance(tokenizer, str) else tokenizer
        self.model_name = model_name
        self._model = (
            open_front_end(model_name, model_options, self.front_end_options.policy)
            if model_name
            else None
        )
        if self._model and self._model.options.rewrite and style != "notes":
            raise UsageError("a model's rewrite works on the notes style only")

    @property
    def token_budget(self) -> int:
        return self.options.budget_tokens

    def compress(self, dialogue: Dialogue) -> CompiledMemory:
        """Compile a list of role/content dicts, or one record of an archive's plain form."""
        conversation = as_conversation(dialogue)
        started, turns = time.perf_counter(), len(conversation.messages)
        clean, changes = sanitize_with_changes(conversation, self.front_end_options)
        clean, expired = without_expired_turns(clean, self.front_end_options, by_field=False)
        remarks, seconds = redaction_remarks((*changes, *expired)), time.perf_counter() - started
        sanitizing = Step("sanitize", turns, turns, remarks, seconds)
        raw = extract(clean, self._model, self.front_end_options.fields)
        raw = raw.unexpired(self.front_end_options)
        compiled = self._compile(raw, count_source_tokens(conversation, self.tokenizer))
        return dataclasses.replace(compiled, trace=(sanitizing, raw.step, *compiled.trace))

    def compress_incremental(
        self, new_turns: Dialogue, live: LiveMemory | None = None, *, every_tokens: int = 0
    ) -> LiveMemory:
        """Add a live chat's new turns to `live`, the result of the previous call.

        Turns wait in `pending` until they come to `every_tokens`, and are then folded into the
        memory. A request to forget something, or never to store it, is folded at once.
        """
        if every_tokens < 0:
            raise UsageError(f"every_tokens cannot be negative, and is {every_tokens}")
        live = live or LiveMemory(self._compile(Extracted(Memory()), 0))
        pending = (*live.pending, *as_conversation(new_turns).messages)
        tokens = count_source_tokens(Conversation("", pending), self.tokenizer)
        may_wait = tokens < every_tokens and not (
            forget_requests(pending) or exclusion_requests(pending)
        )
        if not pending or may_wait:
            return dataclasses.replace(live, pending=pending)
        admitted = admit(live, pending, self.front_end_options)
        raw = self._extract_more(admitted, live.folded_turns)
        raw = raw.unexpired(self.front_end_options)
        compiled = self._compile(raw, live.memory.source_tokens + tokens)
        folded_turns = live.folded_turns + len(pending)
        return LiveMemory(compiled, folded_turns, (), admitted.context, admitted.asked)

    def close(self) -> None:
        """Stop the model's engine, if there is one."""
        if self._model:
            self._model.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _extract_more(self, admitted: Admitted, first_turn: int) -> Extracted:
        old, before, clean = admitted.raw, admitted.before, admitted.clean
        raw = lower_more(old, clean, first_turn, before)
        raw = sort_into_fields(raw, self.front_end_options.fields)
        if self._model is None:
            return Extracted(raw)
        gap = (Message("system", ""),) * (first_turn - len(before))  # keeps the turn numbers
        excluded = admitted.excluded and ((),) * len(gap) + admitted.excluded
        padded = Conversation("", (*gap, *before, *clean), excluded=excluded)
        fresh = replace(raw, units=raw.units[len(old.units) :])
        added = extract(padded, self._model, embedded=fresh, first_turn=first_turn)
        new = added.memory
        names = {unit.id: f"{unit.id}.{first_turn}" for unit in new.units if unit.origin == "model"}
        renamed = (
            replace(
                unit,
                id=names.get(unit.id, unit.id),
                covers=tuple(names.get(covered, covered) for covered in unit.covers),
            )
            for unit in new.units
        )
        return Extracted(replace(new, units=(*old.units, *renamed)), added.counts)

    def _compile(self, raw: Extracted, source_tokens: int) -> CompiledMemory:
        return compile_extracted(
            raw,
            self._model,
            source_tokens=source_tokens,
            tokenizer=self.tokenizer,
            options=self.options,
        )


def as_conversation(dialogue: Dialogue) -> Conversation:
    if isinstance(dialogue, Conversation):
        return dialogue
    if isinstance(dialogue, list | tuple):
        return parse_conversation(list(dialogue)) if dialogue else Conversation("", ())
    return parse_conversation(dialogue)
