"""The back end for any OpenAI-compatible server."""

import asyncio
import json
import logging
import os
import random
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

import openai

from memcomp.llm.chat import ModelFailure, Reply, Request
from memcomp.llm.completions import read_completion, read_rejection, request_body
from memcomp.llm.options import ModelOptions

FIRST_PAUSE_S = 0.5
MAX_PAUSE_S = 30.0
MAX_FAULTS = 6
MAX_TIMEOUTS = 2
MAX_RATE_LIMITED_S = 900.0

logger = logging.getLogger(__name__)


class _Fault(Exception):
    """A request failed in a way that may pass."""

    def __init__(self, cause: str, wait_s: float | None = None, *, kind: str = "fault") -> None:
        super().__init__(cause)
        self.wait_s, self.kind = wait_s, kind


class ServerBackend:
    def __init__(self, model: str, options: ModelOptions, pause_s: float = FIRST_PAUSE_S) -> None:
        self._model, self._options, self._first_pause_s = model, options, pause_s
        self._key = _api_key(options)
        self._client = openai.AsyncOpenAI(
            base_url=options.base_url, api_key=self._key, timeout=options.timeout_s, max_retries=0
        )
        self._slots = asyncio.Semaphore(options.concurrency)
        self._quiet_until = 0.0
        self._answered = 0
        self._unsupported: set[str] = set()
        self._failure: str | None = None

    async def complete(self, request: Request) -> Reply:
        # A request keeps its slot while it backs off, which takes load off a struggling server.
        async with self._slots:
            try:
                return await self._persist(request)
            except ModelFailure as failure:
                self._failure = str(failure)
                raise

    async def close(self) -> None:
        await self._client.close()

    async def _persist(self, request: Request) -> Reply:
        started, answered_before = time.monotonic(), self._answered
        seen = {"fault": 0, "timeout": 0, "limit": 0}
        while True:
            while (quiet_s := self._quiet_until - time.monotonic()) > 0:
                await asyncio.sleep(quiet_s)
            if self._failure and self._answered == answered_before and any(seen.values()):
                raise ModelFailure(self._failure)
            try:
                reply = await self._send(request)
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

    async def _send(self, request: Request) -> Reply:
        body = self._body(request)
        try:
            async with asyncio.timeout(self._options.timeout_s):  # also for a reply that trickles
                text = await self._client.post("/chat/completions", body=body, cast_to=str)
        except (TimeoutError, openai.APITimeoutError):
            raise _Fault(f"no reply within {self._options.timeout_s:g} s", kind="timeout") from None
        except openai.APIConnectionError:
            raise _Fault("it cannot be reached") from None
        except openai.APIStatusError as error:
            return await self._handle_status(error, request, body)
        try:
            reply = read_completion(json.loads(text))
        except ValueError:
            reply = None
        if reply is None:
            raise _Fault("its reply is not a chat completion")
        return Reply(
            self._scrub(reply.text), reply.finish, reply.prompt_tokens, reply.output_tokens
        )

    async def _handle_status(
        self, error: openai.APIStatusError, request: Request, body: Mapping[str, Any]
    ) -> Reply:
        status, said = error.status_code, error.response.text
        cause = f"HTTP {status}: {' '.join(self._scrub(said).split())[:200]}"
        if status in (401, 403):  # the body may quote part of the key
            raise self._dead(
                f"refused the key (HTTP {status}); set {self._options.api_key_env}"
            ) from None
        if status == 429 and "insufficient_quota" not in said:
            raise _Fault(cause, retry_after_s(error.response.headers), kind="limit") from None
        if status >= 500 or status in (408, 409):
            raise _Fault(cause, retry_after_s(error.response.headers)) from None
        if status == 413:
            return Reply("", "too_long")
        if status in (400, 422):
            if rejection := read_rejection(said):
                return rejection
            if self._learn_unsupported(said, body):
                return await self._send(request)
        raise self._dead(f"refused the request for {self._model}: {cause}") from None

    def _body(self, request: Request) -> dict[str, Any]:
        adapted: dict[str, Any] = dict.fromkeys(self._unsupported)
        if "max_tokens" in adapted:
            adapted["max_completion_tokens"] = request.max_tokens
        return request_body(self._model, request, adapted | dict(self._options.request_args))

    def _learn_unsupported(self, said: str, body: Mapping[str, Any]) -> bool:
        """Servers differ in the fields that they take, and name the one that they do not."""
        hints = {
            "max_tokens": ("max_completion_tokens",),
            "temperature": ("temperature",),
            "response_format": ("response_format", "json_schema"),
        }
        for name, words in hints.items():
            ours = name in body and name not in self._options.request_args
            if ours and any(word in said for word in words):
                if name not in self._unsupported and name != "max_tokens":
                    logger.warning("the server does not take %s, so it is left out", name)
                self._unsupported.add(name)
                return True
        return False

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


def describe_served_model(name: str, options: ModelOptions) -> tuple[str, int | None]:
    """The model behind a served name, and its context length, as far as the server says."""
    key = _api_key(options)
    try:
        with openai.OpenAI(base_url=options.base_url, api_key=key, timeout=20) as client:
            listed = json.loads(client.get("/models", cast_to=str))["data"]
        model = next(entry for entry in listed if entry["id"] == name)
    except openai.APIConnectionError:
        raise ModelFailure(f"the model server at {options.base_url} cannot be reached") from None
    except (openai.APIError, ValueError, KeyError, TypeError, StopIteration):
        return name, None  # many servers list no models, or list them under other names
    context = model.get("max_model_len") or model.get("context_length")
    return str(model.get("root") or name), context if isinstance(context, int) else None


def _api_key(options: ModelOptions) -> str:
    key = os.environ.get(options.api_key_env, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ModelFailure(f"{options.api_key_env} holds characters that no key has")
    return key or "none"  # the client insists on one, and local servers ignore it
