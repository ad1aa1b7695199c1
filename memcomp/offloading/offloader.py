"""The entry points: decide what to do with a history, and never hand back a broken one."""

import asyncio
import logging
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from memcomp.errors import MemcompError, UsageError
from memcomp.llm.options import ModelOptions
from memcomp.offloading.compaction import compact
from memcomp.offloading.compression import compress
from memcomp.offloading.exchanges import recent_start
from memcomp.offloading.files import OffloadFiles, StoreDir
from memcomp.offloading.messages import SYSTEM_ROLES, Turn, read_turns
from memcomp.offloading.options import OffloadOptions
from memcomp.tokens import Tokenizer, load_tokenizer

if TYPE_CHECKING:
    from memcomp.offloading.model_notes import ModelNotes

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class OffloadResult:
    """`messages` is what to send: after a failure, the history as it was given.

    `steps` has `compact` and `compress` if they changed anything, and `handles` what they stored.
    """

    messages: list[Any] = field(repr=False)
    success: bool = True
    error: str | None = None
    tokens_before: int = 0
    tokens_after: int = 0
    steps: tuple[str, ...] = ()
    handles: tuple[str, ...] = ()

    @property
    def ratio(self) -> float:
        return self.tokens_after / self.tokens_before if self.tokens_before else 1.0


class Offloader:
    """Checks its settings once, and keeps its model loaded between calls. Threads may share one.

    `settings` are the fields of OffloadOptions.
    """

    def __init__(
        self,
        store_dir: StoreDir,
        *,
        tokenizer: str | Tokenizer = "auto",
        model: str | None = None,
        model_options: ModelOptions | Mapping[str, Any] | None = None,
        **settings: Any,
    ) -> None:
        self.options = OffloadOptions.from_mapping(settings)
        self._files = OffloadFiles(store_dir)
        if model is None and model_options:
            raise UsageError("model_options needs a model")
        self._model, self._model_options = model, ModelOptions.coerce(model_options)
        self._model_notes: ModelNotes | None = None
        self._opening = threading.Lock()
        self.tokenizer = load_tokenizer(tokenizer) if isinstance(tokenizer, str) else tokenizer

    def count(self, messages: Sequence[Any]) -> int:
        """A history's tokens, as the trigger and the budget count them."""
        return sum(turn.tokens(self.tokenizer) for turn in read_turns(messages))

    def offload(self, messages: Sequence[Any]) -> OffloadResult:
        tokens = 0
        try:
            turns = read_turns(messages)
            tokens = sum(turn.tokens(self.tokenizer) for turn in turns)
            return self._shrink(list(messages), turns, tokens)
        except Exception as error:  # an agent must be able to go on, whatever went wrong here
            return _failure(messages, error, tokens)

    async def offload_async(self, messages: Sequence[Any]) -> OffloadResult:
        return await asyncio.to_thread(self.offload, messages)

    def close(self) -> None:
        """Stop the model's engine, if there is one."""
        if self._model_notes:
            self._model_notes.client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _shrink(self, messages: list[Any], turns: list[Turn], before: int) -> OffloadResult:
        options, tokenizer, after = self.options, self.tokenizer, before
        budget = options.hard_budget_tokens or before
        if before <= min(options.max_total_tokens, budget):
            return OffloadResult(messages, tokens_before=before, tokens_after=before)
        older = recent_start(turns, options.keep_recent_count)
        protected = [t for at, t in enumerate(turns) if at >= older or t.role in SYSTEM_ROLES]
        if before > budget and (least := sum(t.tokens(tokenizer) for t in protected)) > budget:
            raise MemcompError(
                f"the system and recent messages alone take {least:,} tokens, over the hard budget "
                f"of {budget:,}: raise it, or lower keep_recent_count"
            )
        given, stored = messages, dict[str, list[str]]()
        if options.mode != "compress":
            messages, stored["compact"] = compact(
                messages, turns, older, self._files, options, tokenizer
            )
            after = self.count(messages)
        is_enough = after <= min(options.compact_ratio_threshold * before, budget)
        if options.mode == "compress" or (options.mode == "auto" and not is_enough):
            messages, stored["compress"] = compress(
                messages, older, self._files, options, tokenizer, self._take_notes
            )
            after = self.count(messages)
        if after > before == budget:  # what had to go with a short result outweighed it
            return OffloadResult(given, tokens_before=before, tokens_after=before)
        if after > budget:
            remedy = ", or lower keep_recent_count" * (older < len(turns))
            remedy = ", or use the mode auto" if options.mode == "compact" else remedy
            raise MemcompError(
                f"the history still takes {after:,} tokens, over the hard budget of {budget:,}: "
                f"raise it{remedy}"
            )
        steps = tuple(step for step, handles in stored.items() if handles)
        handles = tuple(handle for step in steps for handle in stored[step])
        return OffloadResult(messages, True, None, before, after, steps, handles)

    def _take_notes(self, turns: Sequence[Turn], quoted: set[str], limit: int) -> str:
        # Most calls need neither the compiler nor a model, and both take a while to import.
        if self._model is None:
            from memcomp.offloading.notes import compile_notes

            return compile_notes(turns, quoted, limit, self.tokenizer)
        from memcomp.offloading.model_notes import ModelNotes, open_client

        with self._opening:
            if self._model_notes is None:
                client = open_client(self._model, self._model_options, self._files.folder)
                self._model_notes = ModelNotes(client, self.options.group_tokens, self.tokenizer)
        return self._model_notes(turns, limit)


def offload(messages: Sequence[Any], store_dir: StoreDir, **settings: Any) -> OffloadResult:
    """Shrink a history in OpenAI's or Anthropic's form. It takes the settings of Offloader.

    It raises nothing: after a failure the result has the original messages and the error.
    """
    try:
        with Offloader(store_dir, **settings) as offloader:
            return offloader.offload(messages)
    except Exception as error:
        return _failure(messages, error, 0)


async def offload_async(
    messages: Sequence[Any], store_dir: StoreDir, **settings: Any
) -> OffloadResult:
    """`offload`, on a thread of its own."""
    return await asyncio.to_thread(offload, messages, store_dir, **settings)


def _failure(messages: Any, error: Exception, tokens: int) -> OffloadResult:
    is_expected = isinstance(error, MemcompError)
    cause = str(error) if is_expected else f"{type(error).__name__}: {error}"
    logger.warning("the history is unchanged: %s", cause, exc_info=None if is_expected else error)
    given = list(messages) if isinstance(messages, list | tuple) else messages
    return OffloadResult(given, False, cause, tokens, tokens)
