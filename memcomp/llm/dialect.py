"""Words requests as one provider takes them, learning from its refusals and its replies."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from memcomp.llm.chat import Reply, Request
from memcomp.llm.completions import read_rejection, request_body
from memcomp.llm.profile import TEMPLATE_TOKENS, ModelProfile, TokenEstimate
from memcomp.llm.thinking_room import ThinkingRoom

Body = dict[str, Any]

_LIMITS = ("max_tokens", "max_completion_tokens")
_BOUNDS = ("minimum", "maximum", "minItems", "maxItems")
_NAMED_BY = {
    "max_tokens": re.compile("max_completion_tokens"),
    "temperature": re.compile("temperature", re.I),
    # Gemini finds "too many states" in bounded lists, or says no more than "invalid argument".
    "response_format": re.compile(
        r"response.?format|schema|grammar|structured.output|many states|invalid argument", re.I
    ),
}
_ABOUT_LIMIT = re.compile(r"max\w*.?tokens|(output|completion) tokens", re.I)


class Dialect:
    """The `after_` methods give the body to send next, or None if another try would not help."""

    def __init__(self, profile: ModelProfile, warn: Callable[[str], None] = lambda _: None) -> None:
        self._profile, self._warn = profile, warn
        self._overrides = profile.options.request_args
        self._unsupported: set[str] = set()
        self._takes_bounds = True
        self.room = ThinkingRoom(profile.full_context_tokens)

    def body(self, request: Request, limit: int | None = None) -> Body:
        limit = limit or self.room.limit(request, self._prompt_tokens(request))
        schema = request.schema if self._takes_bounds else _without_bounds(request.schema)
        adapted: Body = dict.fromkeys(self._unsupported)
        if "max_tokens" in adapted:
            adapted["max_completion_tokens"] = limit
        worded = Request(request.instructions, request.data, limit, schema, request.temperature)
        return request_body(self._profile.name, worded, adapted | dict(self._overrides))

    def after_reply(self, request: Request, sent: Body, reply: Reply) -> Body | None:
        self.room.notice(reply)
        if (limit := self._own_limit(sent)) is None or (reply.finish == "stop" and reply.text):
            return None
        higher = self.room.raised(request, self._prompt_tokens(request), limit, reply)
        return self.body(request, higher) if higher else None

    def after_refusal(self, request: Request, sent: Body, said: str) -> Body | None:
        if self.learn_unsupported(sent, said):
            return self.body(request)
        rejection, limit = read_rejection(said), self._own_limit(sent)
        is_too_long = rejection.finish == "too_long" if rejection else _ABOUT_LIMIT.search(said)
        if not (is_too_long and limit):
            return None
        lower = self.room.lowered(request, self._prompt_tokens(request), limit)
        return self.body(request, lower) if lower else None

    def learn_unsupported(self, sent: Body, said: str) -> bool:
        """Servers differ in the fields that they take, and name the one that they do not."""
        ours = (name for name in _NAMED_BY if name in sent and name not in self._overrides)
        name = next((name for name in ours if _NAMED_BY[name].search(said)), None)
        if name is None or read_rejection(said):
            return False
        if name == "response_format" and sent[name] != _without_bounds(sent[name]):
            self._takes_bounds = False  # replies are checked for all that the bounds ensured
            return True
        if name not in self._unsupported and name != "max_tokens":
            self._warn(f"the server does not take {name}, so it is left out")
        self._unsupported.add(name)
        return True

    def _own_limit(self, sent: Body) -> int | None:
        """None where the user has set the limit."""
        if any(name in self._overrides for name in _LIMITS):
            return None
        return next((int(sent[name]) for name in _LIMITS if name in sent), None)

    def _prompt_tokens(self, request: Request) -> int:
        """At most: room for thinking fills the context, and must not overshoot it."""
        tokens = self._profile.prompt_tokens(request)
        doubt = tokens // 10 if isinstance(self._profile.tokenizer, TokenEstimate) else 0
        return tokens + doubt + TEMPLATE_TOKENS


def _without_bounds(schema: Any) -> Any:
    if not isinstance(schema, Mapping):
        return schema
    return {name: _without_bounds(value) for name, value in schema.items() if name not in _BOUNDS}
