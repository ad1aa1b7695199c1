"""The ids by which one message depends on another, beyond a plain call and its result."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

Step = Literal["opens", "runs_on", "needs", "closes"]

# What the provider answers itself, perhaps in a later reply.
_SERVER_CALLS = ("server_tool_use", "mcp_tool_use", "mcp_approval_request", "program")


@dataclass(frozen=True, slots=True)
class Tie:
    """What `opens` an id is answered in the same turn. What `runs_on` may be answered after it."""

    step: Step
    id: str


def read_ties(message: Mapping[str, Any]) -> tuple[Tie, ...]:
    content = message.get("content")
    parts = (message, *content) if isinstance(content, list | tuple) else (message,)
    return tuple(
        Tie(step, str(name))
        for part in parts
        if isinstance(part, Mapping)
        for step, name in _steps(part)
        if name is not None
    )


def _steps(part: Mapping[str, Any]) -> Iterator[tuple[Step, object]]:
    kind = str(part.get("type"))
    if isinstance(caller := part.get("caller"), Mapping):  # code that the provider runs
        yield "needs", caller.get("tool_id") or caller.get("caller_id")
    if kind in _SERVER_CALLS or kind == "local_shell_call":
        yield "opens", part.get("call_id") or part.get("id")
    elif part.get("async"):
        yield "runs_on", part.get("call_id")
    elif kind == "tool_result":
        yield "runs_on" if part.get("status") == "running" else "closes", part.get("tool_use_id")
    elif kind.endswith("_tool_result"):
        yield "closes", part.get("tool_use_id")
    elif kind.endswith("_output"):  # a local shell's has its call's id as its own
        yield "closes", part.get("call_id") or part.get("id")
    elif kind == "mcp_approval_response":
        yield "needs" if part.get("approve") else "closes", part.get("approval_request_id")
    elif kind == "mcp_call":
        yield "closes", part.get("approval_request_id")
