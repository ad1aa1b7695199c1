"""What is asked of a model, what comes back, and the interface of a back end."""

import hashlib
from typing import Any, Literal, NamedTuple, Protocol

import msgspec
from msgspec import Struct

from memcomp.errors import MemcompError

# `failed` is a fault of the transport, so it says nothing about the model and is never cached.
Finish = Literal["stop", "cut_off", "loop", "too_long", "refused", "failed"]


class ModelFailure(MemcompError):
    """The engine or server cannot answer at all. This fails a job; it is never a fallback."""


class Request(Struct, frozen=True):
    """One chat completion. The fixed instructions come first, where prefix caching finds them."""

    instructions: str
    data: str
    max_tokens: int
    schema: dict[str, Any] | None = None
    temperature: float = 0.0

    @property
    def key(self) -> str:
        """Names the request by its content."""
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:32]

    @property
    def messages(self) -> list[dict[str, str]]:
        return [
            {"role": "system", "content": self.instructions},
            {"role": "user", "content": self.data},
        ]


class Reply(Struct, frozen=True):
    """Token counts are the back end's own, or 0 where it gave none.

    `thought` says that the model reasoned first. Callers get the `text` without that reasoning.
    """

    text: str
    finish: Finish
    prompt_tokens: int = 0
    output_tokens: int = 0
    thought: bool = False


class Subject(NamedTuple):
    """The conversation that a request is about."""

    user_id: str
    conversation_id: str


class Backend(Protocol):
    """Takes any number of requests at once, and batches or queues them itself."""

    async def complete(self, request: Request) -> Reply | None:
        """The reply, or None if it will only come in a later run. Raises ModelFailure."""

    async def close(self) -> None: ...
