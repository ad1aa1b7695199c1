"""A model as its callers see it: cached, started on demand, and shared between threads."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec.structs import replace

from memcomp.errors import MemcompError
from memcomp.llm.chat import Backend, Reply, Request, Subject
from memcomp.llm.kept_replies import open_kept_replies
from memcomp.llm.profile import ModelProfile, keep_description
from memcomp.llm.thoughts import without_thoughts

# Enough to fill an engine's batch twice over, without holding a whole archive's prompts in it.
MAX_IN_FLIGHT = 1024

T = TypeVar("T")
Scrub = Callable[[Reply], Reply]


@dataclass(frozen=True, slots=True)
class Answer:
    reply: Reply
    cached: bool


class ModelClient:
    """Runs coroutines on a loop of its own, so the requests of many threads share one batch.

    The back end starts at the first request that the cache cannot answer. With `dry_run` it
    never does, and such a request gets None, as one that waits for a batch file does.
    """

    def __init__(
        self, profile: ModelProfile, *, dry_run: bool = False, backend: Backend | None = None
    ) -> None:
        self.profile = profile
        options = profile.options
        self._dry_run = dry_run and options.backend != "batch"  # reading results costs nothing
        self._backend = backend
        self._start_failure: MemcompError | None = None
        self._cache = open_kept_replies(options, profile.shelf, profile.identity, read_only=dry_run)
        self._is_described = dry_run
        self._slots = asyncio.Semaphore(MAX_IN_FLIGHT)
        self._asking: dict[str, asyncio.Event] = {}
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Run `work` to its end, from any thread but the loop's."""
        if self._loop.is_closed():
            work.close()
            raise MemcompError(f"the client of {self.profile.name} is closed")
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        except BaseExceptionGroup as group:  # the first failure cancelled the other requests
            first: BaseException = group
            while isinstance(first, BaseExceptionGroup):
                first = first.exceptions[0]
            raise first from first.__cause__
        finally:
            future.cancel()

    async def ask(
        self, request: Request, about: Subject | None = None, scrub: Scrub | None = None
    ) -> Answer | None:
        """`scrub` takes out of a new reply what must be neither used nor kept."""
        key = request.key
        # The same request twice at once is made once, so that both get the reply that is cached.
        while self._cache and (earlier := self._asking.get(key)):
            await earlier.wait()
        done = self._asking[key] = asyncio.Event()
        try:
            async with self._slots:
                return await self._ask(request, key, about, scrub)
        finally:
            self._asking.pop(key, None)
            done.set()

    def backend(self) -> Backend:
        """The back end, started if need be. Call it on the loop."""
        if self._start_failure:
            raise self._start_failure
        if self._backend is None:
            try:
                self._backend = _start(self.profile)
            except MemcompError as failure:
                self._start_failure = failure
                raise
        return self._backend

    def close(self) -> None:
        if self._loop.is_closed():
            return
        if self._backend is not None:
            self.run(self._backend.close())
        self.run(self._loop.shutdown_default_executor())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _ask(
        self, request: Request, key: str, about: Subject | None, scrub: Scrub | None
    ) -> Answer | None:
        if not self._is_described:  # not sooner: by now a job has claimed its folder
            self._is_described = True
            await asyncio.to_thread(keep_description, self.profile)
        if self._cache and (kept := await asyncio.to_thread(self._cache.get, key)):
            return Answer(without_thoughts(kept, request.data), cached=True)
        reply = None if self._dry_run else await self.backend().complete(request)
        if reply is None:
            return None
        if reply.text and not reply.prompt_tokens:
            reply = replace(
                reply,
                prompt_tokens=self.profile.prompt_tokens(request),
                output_tokens=self.profile.tokenizer.count(reply.text),
            )
        reply = without_thoughts(reply, request.data)
        if scrub:
            reply = await asyncio.to_thread(scrub, reply)
        if self._cache and reply.finish != "failed":
            # It is paid for, so it is kept even if another request's failure cancels this one.
            await asyncio.shield(asyncio.to_thread(self._cache.put, key, reply, about))
        return Answer(reply, cached=False)


def _start(profile: ModelProfile) -> Backend:
    if profile.options.backend == "batch":
        from memcomp.llm.batch_files import BatchFiles

        return BatchFiles(profile)
    if profile.options.backend == "server":
        from memcomp.llm.server import ServerBackend

        return ServerBackend(profile.name, profile.options, profile=profile)
    from memcomp.llm.vllm_engine import VllmBackend

    return VllmBackend(profile)
