"""The model front end: a model's notes and summaries, in place of the embedded front end's."""

import asyncio
import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from memcomp.conversation import Conversation
from memcomp.errors import UsageError
from memcomp.frontend.fields import with_field_settings
from memcomp.frontend.model.asking import Asker, together
from memcomp.frontend.model.briefing import Briefing
from memcomp.frontend.model.counts import ModelCounts
from memcomp.frontend.model.excluding import with_replies, without_turns
from memcomp.frontend.model.extraction import NOTE_TOKENS, Expected, extract
from memcomp.frontend.model.rewriting import rewrite
from memcomp.frontend.model.summaries import plan_summaries, summarise
from memcomp.frontend.model.units import combine, to_units, without_read
from memcomp.frontend.model.windows import cut_windows
from memcomp.ir.units import Memory
from memcomp.ir.verify import verify
from memcomp.llm.batch_files import BatchFiles
from memcomp.llm.chat import Request, Subject
from memcomp.llm.client import ModelClient
from memcomp.llm.options import MIN_WINDOW_TOKENS, ModelOptions
from memcomp.llm.profile import TEMPLATE_TOKENS, ModelProfile
from memcomp.policy import Policy
from memcomp.tokens import Tokenizer

# Raise it when the same replies would give other units, or the prompt on exclusion changes.
VERSION = 3


@dataclass(frozen=True, slots=True)
class Enriched:
    """`memory` is the raw IR. It is incomplete while any request is `pending`.

    It has nothing of the `excluded_turns`, which the caller must not keep either.
    """

    memory: Memory
    counts: ModelCounts
    pending: tuple[Request, ...] = ()
    excluded_turns: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Rewritten:
    """`text` is None where the guards refused every reply, or a request is `pending`."""

    text: str | None
    counts: ModelCounts
    pending: tuple[Request, ...] = ()


class ModelFrontEnd:
    """Threads may share one, and their requests then share the engine's batch.

    With batch files a call raises WaitingForBatch until its results are there. One that
    `defers` returns its pending requests instead, for a job to collect from all its workers.
    """

    def __init__(
        self, client: ModelClient, policy: Policy | None = None, *, defers: bool = False
    ) -> None:
        self.client, self.briefing = client, Briefing(policy)
        self._window_tokens = window_tokens(client.profile, policy)
        is_batch = self.options.backend == "batch"
        self._batch = BatchFiles(client.profile) if is_batch and not defers else None

    @property
    def options(self) -> ModelOptions:
        return self.client.profile.options

    def enrich(
        self, conversations: Iterable[tuple[Conversation, Memory]], first_turn: int = 0
    ) -> list[Enriched]:
        """Each pair is a sanitized conversation and the embedded front end's IR of it.

        The turns before `first_turn` have their notes already.
        """
        if self._batch:
            self._batch.load_results()
        pairs = list(conversations)
        results = self.client.run(together(self._enrich(*pair, first_turn) for pair in pairs))
        self._wait_for([request for result in results for request in result.pending])
        return results

    def count_windows(self, conversation: Conversation, raw: Memory) -> int:
        """How many windows the model reads of a conversation."""
        windows = cut_windows(conversation, self.client.profile.tokenizer, self._window_tokens)
        expected = Expected.of(raw, conversation, self.briefing)
        return sum(not expected.is_trivial(window) for window in windows)

    def rewrite(self, draft: str, *, budget_tokens: int, tokenizer: Tokenizer) -> Rewritten:
        """Have the model shorten a memory in the notes style, compiled at `draft_budget`."""
        return self.rewrite_each([(draft, budget_tokens)], tokenizer)[0]

    def rewrite_each(
        self, drafts: Sequence[tuple[str, int]], tokenizer: Tokenizer
    ) -> list[Rewritten]:
        async def rewrite_one(draft: str, budget_tokens: int) -> Rewritten:
            asker = Asker(self.client)
            text = await rewrite(asker, draft, budget_tokens, tokenizer)
            return Rewritten(text, asker.counts, tuple(asker.pending))

        if self._batch:
            self._batch.load_results()
        results = self.client.run(together(rewrite_one(*draft) for draft in drafts))
        self._wait_for([request for result in results for request in result.pending])
        return results

    def close(self) -> None:
        """Stop the engine, or close the connections."""
        self.client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _enrich(
        self, conversation: Conversation, embedded: Memory, first_turn: int
    ) -> Enriched:
        about = Subject(conversation.user_id or "", conversation.conversation_id)
        asker = Asker(self.client, about=about, briefing=self.briefing)
        # Off the loop, which has other conversations' replies to take in meanwhile.
        tokenizer = self.client.profile.tokenizer
        windows = await asyncio.to_thread(
            cut_windows, conversation, tokenizer, self._window_tokens, first_turn
        )
        expected = Expected.of(embedded, conversation, self.briefing)
        reading = await extract(asker, windows, expected)
        marked = with_replies(reading.marked, conversation, expected.excluded)
        embedded = without_turns(embedded, marked) if marked else embedded
        claims = [claim for claim in reading.claims if marked.isdisjoint(claim.turns)]
        units = to_units(claims, conversation, embedded)
        if self.options.summaries and asker.pending:
            plan_summaries(asker, len(units) + asker.counts.planned_output_tokens // NOTE_TOKENS)
        elif self.options.summaries:
            names = {entity.id: entity.name for entity in embedded.entities}
            units += await summarise(asker, units, names, embedded.language)
        lines = [line for window in windows for line in window.own_lines]
        memory = combine(without_read(embedded, reading.read, lines), units)
        memory = with_field_settings(memory, self.briefing.fields)
        verify(memory, after="the model stage")
        return Enriched(memory, asker.counts, tuple(asker.pending), tuple(sorted(marked)))

    def _wait_for(self, pending: list[Request]) -> None:
        if pending and self._batch:
            raise self._batch.submit(pending)


def window_tokens(profile: ModelProfile, policy: Policy | None = None) -> int:
    """The window's size: as asked for, but with room in the context for a reply as long."""
    briefing = Briefing(policy)
    fixed = profile.tokenizer.count(briefing.extract) + 2 * TEMPLATE_TOKENS
    fitting = (profile.context_tokens - fixed) * 55 // 100
    if fitting < MIN_WINDOW_TOKENS:
        added = briefing.added_tokens(profile.tokenizer)
        share = f", {added} of them for the policy: shorten it, or give the model more context"
        raise UsageError(
            f"a context of {profile.context_tokens} tokens is too short: the model stage "
            f"needs {fixed + 2 * MIN_WINDOW_TOKENS}{share if added else ''}"
        )
    return min(profile.options.window_tokens, fitting)


def fingerprint(profile: ModelProfile, policy: Policy | None = None) -> str:
    """Covers everything of the model stage that shapes the raw IR.

    The excluded topics are no part of it, since each sanitized conversation carries its own.
    """
    options, briefing = profile.options, Briefing(policy, topics=())
    parts = [VERSION, briefing.extract, briefing.summarise, profile.identity]
    parts += [
        profile.tokenizer.name,
        profile.context_tokens,
        options.window_tokens,
        options.max_attempts,
        options.summaries,
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
