"""The back end for any OpenAI-compatible server."""

import asyncio
import json
import logging
import os
import random
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from functools import partial

import openai
from msgspec.structs import replace

from memcomp.llm.chat import ModelFailure, Reply, Request
from memcomp.llm.completions import read_completion, read_rejection
from memcomp.llm.cut_prompts import CutWatch
from memcomp.llm.dialect import Body, Dialect
from memcomp.llm.ollama import ollama_context
from memcomp.llm.options import ModelOptions
from memcomp.llm.profile import MAX_CONTEXT_TOKENS, ModelProfile, TokenEstimate
from memcomp.llm.thoughts import without_thoughts

FIRST_PAUSE_S = 0.5
MAX_PAUSE_S = 30.0
MAX_FAULTS = 6
MAX_TIMEOUTS = 2
MAX_RATE_LIMITED_S = 900.0
_PROBE_TOKENS = 16

logger = logging.getLogger(__name__)


class _Fault(Exception):
    """A request failed in a way that may pass."""

    def __init__(self, cause: str, wait_s: float | None = None, *, kind: str = "fault") -> None:
        super().__init__(cause)
        self.wait_s, self.kind = wait_s, kind


class _Refusal(Exception):
    """The server will not take a request as it is worded."""

    def __init__(self, cause: str, said: str) -> None:
        super().__init__(cause)
        self.said = said


class ServerBackend:
    def __init__(
        self,
        model: str,
        options: ModelOptions,
        pause_s: float = FIRST_PAUSE_S,
        *,
        profile: ModelProfile | None = None,
    ) -> None:
        self._profile = profile or ModelProfile(model, options, TokenEstimate(), MAX_CONTEXT_TOKENS)
        self._dialect = Dialect(self._profile, logger.warning)
        self._cuts, self._has_warned_of_cuts = CutWatch(), False
        self._model, self._options, self._first_pause_s = model, options, pause_s
        self._key = _api_key(options)
        self._client = openai.AsyncOpenAI(
            base_url=options.base_url, api_key=self._key, timeout=options.timeout_s, max_retries=0
        )
        self._slots = asyncio.Semaphore(options.concurrency)
        self._quiet_until = 0.0
        self._answered = 0
        self._failure: str | None = None

    async def complete(self, request: Request) -> Reply:
        # A request keeps its slot while it backs off, which takes load off a struggling server.
        async with self._slots:
            try:
                return await self._ask(request)
            except ModelFailure as failure:
                self._failure = str(failure)
                raise

    async def close(self) -> None:
        await self._client.close()

    async def _ask(self, request: Request) -> Reply:
        body = self._dialect.body(request)
        while True:
            try:
                reply = without_thoughts(await self._persist(body), request.data)
            except _Refusal as refusal:
                if again := self._dialect.after_refusal(request, body, refusal.said):
                    body = again
                    continue
                if rejection := read_rejection(refusal.said):
                    return rejection
                raise self._dead(f"refused the request for {self._model}: {refusal}") from None
            if await self._was_cut(request, reply.prompt_tokens):
                return replace(reply, text="", finish="too_long")
            if not (again := self._dialect.after_reply(request, body, reply)):
                return self._dialect.room.settled(request, reply)
            body = again

    async def _was_cut(self, request: Request, counted: int) -> bool:
        size = self._profile.prompt_tokens(request)
        was_cut = await self._cuts.was_cut(size, counted, partial(self._count_padded, request))
        if was_cut and not self._has_warned_of_cuts:
            self._has_warned_of_cuts = True
            logger.warning(
                "the server cut a prompt to %d tokens, so such replies are not used: give the "
                "model more context there, or name its real one with --context-tokens",
                counted,
            )
        return was_cut

    async def _count_padded(self, request: Request, padding: str) -> int:
        padded = replace(request, data=request.data + padding)
        try:
            return (await self._persist(self._dialect.body(padded, _PROBE_TOKENS))).prompt_tokens
        except _Refusal:
            return 0

    async def _persist(self, body: Body) -> Reply:
        started, answered_before = time.monotonic(), self._answered
        seen = {"fault": 0, "timeout": 0, "limit": 0}
        while True:
            while (quiet_s := self._quiet_until - time.monotonic()) > 0:
                await asyncio.sleep(quiet_s)
            if self._failure and self._answered == answered_before and any(seen.values()):
                raise ModelFailure(self._failure)
            try:
                reply = await self._send(body)
            except _Refusal:
                self._answered += 1
                raise
            except _Fault as fault:
                pause_s = min(self._first_pause_s * 2 ** min(sum(seen.values()), 8), MAX_PAUSE_S)
                pause_s = max(fault.wait_s or 0, pause_s * random.uniform(0.75, 1.25))
                seen[fault.kind] += 1
                out_of_time = time.monotonic() + pause_s - started > MAX_RATE_LIMITED_S
                gave_up = seen["fault"] >= MAX_FAULTS or seen["timeout"] >= MAX_TIMEOUTS
                if gave_up and self._answered > answered_before:
                    return Reply("", "failed")  # the server lives: the fault is this request's
                if gave_up or (out_of_time and (fault.wait_s or fault.kind == "limit")):
                    raise self._dead(f"keeps failing: {fault}") from None
                if fault.wait_s:  # Retry-After speaks for every request
                    self._quiet_until = max(self._quiet_until, time.monotonic() + fault.wait_s)
                await asyncio.sleep(pause_s)
            else:
                self._answered += 1
                self._failure = None
                return reply

    async def _send(self, body: Body) -> Reply:
        try:
            async with asyncio.timeout(self._options.timeout_s):  # also for a reply that trickles
                text = await self._client.post("/chat/completions", body=body, cast_to=str)
        except (TimeoutError, openai.APITimeoutError):
            raise _Fault(f"no reply within {self._options.timeout_s:g} s", kind="timeout") from None
        except openai.APIConnectionError:
            raise _Fault("it cannot be reached") from None
        except openai.APIStatusError as error:
            raise self._problem(error) from None
        try:
            reply = read_completion(json.loads(text))
        except ValueError:
            reply = None
        if reply is None:
            raise _Fault("its reply is not a chat completion")
        return replace(reply, text=self._scrub(reply.text))

    def _problem(self, error: openai.APIStatusError) -> Exception:
        status, said = error.status_code, error.response.text
        cause = f"HTTP {status}: {' '.join(self._scrub(said).split())[:200]}"
        if status in (401, 403):  # the body may quote part of the key
            return self._dead(f"refused the key (HTTP {status}); set {self._options.api_key_env}")
        if status == 429 and "insufficient_quota" not in said:
            return _Fault(cause, retry_after_s(error.response.headers), kind="limit")
        if status >= 500 or status in (408, 409):
            return _Fault(cause, retry_after_s(error.response.headers))
        if status in (400, 413, 422):
            return _Refusal(cause, "too long" if status == 413 else said)
        return self._dead(f"refused the request for {self._model}: {cause}")

    def _scrub(self, text: str) -> str:
        # A key of a few letters is a placeholder for a local server, and may be an ordinary word.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text

    def _dead(self, cause: str) -> ModelFailure:
        return ModelFailure(f"the model server at {self._options.base_url} {cause}")


def retry_after_s(headers: Mapping[str, str]) -> float | None:
    """Retry-After is seconds or a date. OpenAI also sends milliseconds."""
    for name, unit_s in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        try:
            return max(0.0, float(headers[name]) * unit_s)
        except (KeyError, ValueError):
            continue
    try:
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    except (KeyError, ValueError):
        return None


def describe_served_model(
    name: str, options: ModelOptions, *, may_load: bool = True
) -> tuple[str, int | None]:
    """The model behind a served name, and its context length, as far as the server says."""
    with openai.OpenAI(base_url=options.base_url, api_key=_api_key(options), timeout=20) as client:
        try:
            listed = json.loads(client.get("/models", cast_to=str))["data"]
            model = next(entry for entry in listed if entry["id"] in (name, f"{name}:latest"))
        except openai.APIConnectionError:
            raise ModelFailure(
                f"the model server at {options.base_url} cannot be reached"
            ) from None
        except (openai.APIError, ValueError, KeyError, TypeError, StopIteration):
            model = {}  # many servers list no models, or list them under other names
        context = model.get("max_model_len") or model.get("context_length")
        if not context and not options.context_tokens:
            wait_s = options.timeout_s if may_load else None
            context = ollama_context(client, name, model.get("owned_by"), load_within_s=wait_s)
    return str(model.get("root") or name), context if isinstance(context, int) else None


def _api_key(options: ModelOptions) -> str:
    key = os.environ.get(options.api_key_env, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ModelFailure(f"{options.api_key_env} holds characters that no key has")
    return key or "none"  # the client insists on one, and local servers ignore it
