"""OpenAI's chat completion format, which servers and batch files share."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from memcomp.llm.chat import Finish, Reply, Request

# Providers pass on their engine's own word. The first match counts, and none is a failure.
_FINISHES: dict[Finish, re.Pattern[str]] = {
    "refused": re.compile(r"filter|safety|refus|recitation|block|prohibit|guardrail|sensitive"),
    "cut_off": re.compile(r"length|max.*token|limit|context|incomplete|truncat"),
    "loop": re.compile(r"repetit"),
    "stop": re.compile(r"^(stop|eo[stg]|end|complete|finish|done|natural)(?!.*(err|fail))"),
}
_TOO_LONG = re.compile(r"context.(length|size|window)|max_model_len|too (long|many tokens)", re.I)
_REFUSED = re.compile(r"content.(filter|policy|management)|usage polic|invalid_prompt", re.I)


class _Part(Struct):
    type: str = "text"
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None


class _Choice(Struct):
    message: _Message | None = None  # Gemini gives none if thinking took every token
    finish_reason: str | None = None


class _OutputDetails(Struct):
    reasoning_tokens: int | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    completion_tokens_details: _OutputDetails | None = None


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
    choice = next(iter(completion.choices), _Choice())
    if choice.message is None and choice.finish_reason is None:
        return None
    message, usage = choice.message or _Message(), completion.usage or _Usage()
    parts = message.content or []
    parts = [_Part(text=parts)] if isinstance(parts, str) else parts
    text = "".join(part.text for part in parts if part.type in ("text", "output_text"))
    return Reply(
        text.encode(errors="replace").decode(),
        "refused" if message.refusal else read_finish(choice.finish_reason or "stop"),
        usage.prompt_tokens or 0,
        usage.completion_tokens or 0,
        thought=bool(message.reasoning or message.reasoning_content)
        or any(part.type in ("thinking", "reasoning") for part in parts)
        or _counts_thoughts(usage),
    )


def read_finish(reason: str) -> Finish:
    word = reason.lower().removeprefix("finish_reason_")
    return next((finish for finish, words in _FINISHES.items() if words.search(word)), "failed")


def _counts_thoughts(usage: _Usage) -> bool:
    """Thoughts that are never shown still show in the details, or only in the total."""
    details = usage.completion_tokens_details or _OutputDetails()
    shown = (usage.prompt_tokens or 0) + (usage.completion_tokens or 0)
    return bool(details.reasoning_tokens) or 0 < shown < (usage.total_tokens or 0)


def read_rejection(message: str) -> Reply | None:
    """The outcome of an error that is about this one request, or None for any other error."""
    if _TOO_LONG.search(message):
        return Reply("", "too_long")
    return Reply("", "refused") if _REFUSED.search(message) else None
