"""What happens to a conversation before any engine sees it."""

import time
from dataclasses import dataclass, field
from itertools import chain

from memcomp.compiler import count_source_tokens
from memcomp.compiler.stages import Extracted, redaction_remarks
from memcomp.compiler.withdrawal.expired_turns import without_expired_turns
from memcomp.conversation import Conversation
from memcomp.engines.blame import blaming
from memcomp.engines.protocol import EngineError, Forgetting
from memcomp.engines.registry import COMPILER, EngineSpec, loaded, name_of
from memcomp.engines.transcript import passages_of
from memcomp.frontend.forget import forget_requests
from memcomp.frontend.sanitize import sanitize_with_changes
from memcomp.ir.remarks import Remark
from memcomp.options import FrontEndOptions
from memcomp.passes.manager import Step
from memcomp.tokens import Tokenizer


@dataclass(frozen=True, slots=True)
class Prepared:
    """The work that no budget, pass or style changes. It pickles.

    `source_tokens` counts the input as it was given. `raw` is there for the compiler alone,
    and `to_forget` for an engine with a state.
    """

    conversation: Conversation = field(repr=False)
    source_tokens: int
    trace: tuple[Step, ...] = field(default=(), repr=False)
    raw: Extracted | None = None
    to_forget: tuple[Forgetting, ...] = field(default=(), repr=False)


def prepare(
    conversation: Conversation, spec: EngineSpec, options: FrontEndOptions, tokenizer: Tokenizer
) -> Prepared:
    """Redact and forget, and then run the preprocessors, which therefore see no secret."""
    started, turns = time.perf_counter(), len(conversation.messages)
    clean, changes = sanitize_with_changes(conversation, options)
    clean, expired = without_expired_turns(clean, options, by_field=spec.name != COMPILER)
    remarks = redaction_remarks((*changes, *expired))
    step = Step("sanitize", turns, turns, remarks, time.perf_counter() - started)
    clean, steps = preprocess(clean, spec)
    requests = _requests(conversation) if spec.keeps_state else ()
    source_tokens = count_source_tokens(conversation, tokenizer)
    return Prepared(clean, source_tokens, (step, *steps), None, requests)


def preprocess(clean: Conversation, spec: EngineSpec) -> tuple[Conversation, tuple[Step, ...]]:
    steps = []
    for hook in spec.hooks:
        started, before, name = time.perf_counter(), clean, name_of(hook)
        with blaming(f"the preprocessor {name}"):
            clean = loaded(hook)(before)
        if not isinstance(clean, Conversation):
            raise EngineError(f"the preprocessor {name} must return a Conversation")
        messages, excluded = tuple(clean.messages), before.excluded
        if excluded and len(messages) != len(excluded):  # the turns cannot be paired
            excluded = (tuple(dict.fromkeys(chain(*excluded))),) * len(messages)
        clean = Conversation(before.conversation_id, messages, before.user_id, excluded)
        sizes, remarks = (len(before.messages), len(clean.messages)), _changes(before, clean)
        steps.append(Step(name, *sizes, remarks, time.perf_counter() - started))
    return clean, tuple(steps)


def _changes(before: Conversation, after: Conversation) -> tuple[Remark, ...]:
    if len(before.messages) != len(after.messages):  # the turns cannot be paired
        return ()
    return tuple(
        Remark("rewritten" if new.content or new.tool_calls else "dropped", "preprocessed", f"u{n}")
        for n, (old, new) in enumerate(zip(before.messages, after.messages, strict=True))
        if old != new
    )


def _requests(conversation: Conversation) -> tuple[Forgetting, ...]:
    speakers = {passage.turn: passage.speaker for passage in passages_of(conversation)}
    requests = forget_requests(conversation.messages)
    return tuple(Forgetting(speakers[request.turn], request) for request in requests)
