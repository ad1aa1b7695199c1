"""OpenAI's chat completion format, which servers and batch files share."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from memcomp.llm.chat import Finish, Reply, Request

_FINISHES: dict[str | None, Finish] = {
    "stop": "stop",
    "length": "cut_off",
    "repetition": "loop",
    "content_filter": "refused",
}
_TOO_LONG = re.compile(r"context.(length|size|window)|max_model_len|too (long|many tokens)", re.I)
_REFUSED = re.compile(r"content.(filter|policy|management)|usage polic|invalid_prompt", re.I)


class _Message(Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


def request_body(model: str, request: Request, overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The body of a request. An override of None removes its field."""
    body: dict[str, Any] = {
        "model": model,
        "messages": request.messages,
        "max_tokens": request.max_tokens,
        "temperature": request.temperature,
    }
    if request.schema is not None:
        described = {"name": "reply", "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": described}
    if "max_completion_tokens" in overrides:  # the newer name of the same limit
        del body["max_tokens"]
    return {name: value for name, value in (body | dict(overrides)).items() if value is not None}


def read_completion(body: object) -> Reply | None:
    """The reply in a response's body, or None if that is no chat completion."""
    try:
        completion = msgspec.convert(body, _Completion)
    except msgspec.ValidationError:
        return None
    if not completion.choices:
        return None
    choice, usage = completion.choices[0], completion.usage or _Usage()
    finish = _FINISHES.get(choice.finish_reason or "stop", "failed")
    return Reply(
        (choice.message.content or "").encode(errors="replace").decode(),
        "refused" if choice.message.refusal else finish,
        usage.prompt_tokens or 0,
        usage.completion_tokens or 0,
    )


def read_rejection(message: str) -> Reply | None:
    """The outcome of an error that is about this one request, or None for any other error."""
    if _TOO_LONG.search(message):
        return Reply("", "too_long")
    return Reply("", "refused") if _REFUSED.search(message) else None
