"""Asks the model on behalf of one conversation, and keeps its accounts."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from memcomp.frontend.model.briefing import Briefing
from memcomp.frontend.model.counts import ModelCounts
from memcomp.frontend.model.prompts import hint
from memcomp.frontend.model.replies import BadReply
from memcomp.llm.chat import Reply, Request, Subject
from memcomp.llm.client import ModelClient
from memcomp.llm.profile import TEMPLATE_TOKENS

_WARMER_BY = 0.35
_LEAST_REPLY_TOKENS = 64

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Question:
    """A request before the changes that a retry makes to it."""

    instructions: str
    data: str
    max_tokens: int
    expected_tokens: int
    schema: dict[str, Any] | None = None
    scrub: Callable[[Reply], Reply] | None = None


@dataclass(slots=True)
class Asker:
    client: ModelClient
    counts: ModelCounts = field(default_factory=ModelCounts)
    pending: list[Request] = field(default_factory=list)
    about: Subject | None = None
    briefing: Briefing = field(default_factory=Briefing)

    async def ask(
        self, question: Question, read: Callable[[Reply], T], attempt: int = 0, fault: str = ""
    ) -> T | None:
        """What `read` makes of the reply, or None while there is none. Raises BadReply."""
        try:
            request, prompt_tokens = self._request(question, attempt, fault)
            answer = await self.client.ask(request, self.about, question.scrub)
            if answer is None:
                self.pending.append(request)
                self.plan(prompt_tokens, question.expected_tokens)
                return None
            if answer.cached:
                self.counts.cached_calls += 1
            else:
                self.counts.calls += 1
                self.counts.prompt_tokens += answer.reply.prompt_tokens
                self.counts.output_tokens += answer.reply.output_tokens
            return read(answer.reply)
        except BadReply as bad:
            self.counts.faults[bad.reason] += 1
            raise

    def plan(self, prompt_tokens: int, output_tokens: int, calls: int = 1) -> None:
        self.counts.planned_calls += calls
        self.counts.planned_prompt_tokens += prompt_tokens
        self.counts.planned_output_tokens += output_tokens

    def _request(self, question: Question, attempt: int, fault: str) -> tuple[Request, int]:
        profile = self.client.profile
        data = f"{question.data} {hint(fault)}".rstrip()
        prompt_tokens = profile.prompt_tokens(Request(question.instructions, data, 0))
        room = profile.context_tokens - prompt_tokens - TEMPLATE_TOKENS
        if room < _LEAST_REPLY_TOKENS:
            raise BadReply("too_long")
        request = Request(
            question.instructions,
            data,
            min(question.max_tokens, room),
            question.schema,
            temperature=round(1 - (1 - _WARMER_BY) ** attempt, 4),
        )
        return request, prompt_tokens


async def together(work: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Like `asyncio.gather`, but a failure cancels the rest, so that no request is left running."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(each) for each in work]
    return [task.result() for task in tasks]
