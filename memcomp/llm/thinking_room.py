"""Learns how many tokens a model needs for thinking, beyond those that its answer may have."""

from msgspec.structs import replace

from memcomp.llm.chat import Reply, Request

_ROOMS = (4096, 16_384)
_LEAST_ROOM = 1024


class ThinkingRoom:
    """A model gets none until it is seen to think, so that one which loops still ends early.

    A `limit` is the number of tokens that one call may write. `context_tokens` may be unknown.
    """

    def __init__(self, context_tokens: int | None, *, thoughts_are_tagged: bool = False) -> None:
        self._most_tokens = context_tokens
        self._thoughts_are_tagged = thoughts_are_tagged
        self._has_answered_at_once = False
        self._room = 0

    def expect_thoughts(self) -> None:
        self._room = max(self._room, _ROOMS[0])

    def notice(self, reply: Reply) -> None:
        if reply.thought:
            self.expect_thoughts()
        elif reply.finish == "stop":
            self._has_answered_at_once = True

    def limit(self, request: Request, prompt_tokens: int, room: int = 0) -> int:
        wanted = request.max_tokens + max(room, self._room)
        fitting = self._most_tokens - prompt_tokens if self._most_tokens else wanted
        return max(request.max_tokens, min(wanted, fitting))

    def raised(self, request: Request, prompt_tokens: int, limit: int, reply: Reply) -> int | None:
        """The limit for another call, if thinking may have cost this one its answer."""
        self.notice(reply)
        spare = limit - request.max_tokens
        room = next((room for room in _ROOMS if room > spare), 0)
        is_cut, is_empty = reply.finish == "cut_off", not reply.text
        if (is_cut and is_empty) or (reply.thought and (is_cut or is_empty)):
            self._room = max(self._room, room)
        elif not self._may_be_thoughts(request, reply) or (spare and not self._room):
            return None
        higher = self.limit(request, prompt_tokens, room)
        return higher if higher > limit else None

    def lowered(self, request: Request, prompt_tokens: int, limit: int) -> int | None:
        """The limit for another call, after a server refused this one as too high."""
        if limit <= request.max_tokens:
            return None
        half = (limit - request.max_tokens) // 2
        lower = request.max_tokens + (half if half >= _LEAST_ROOM else 0)
        self._most_tokens = min(prompt_tokens + lower, self._most_tokens or prompt_tokens + lower)
        return lower

    def settled(self, request: Request, reply: Reply) -> Reply:
        """The last reply to a request, without text that is not known to be its answer."""
        return replace(reply, text="") if self._may_be_thoughts(request, reply) else reply

    def _may_be_thoughts(self, request: Request, reply: Reply) -> bool:
        """Thoughts that the prompt opened and the limit ended have neither tag."""
        if reply.finish != "cut_off" or reply.thought or self._thoughts_are_tagged:
            return False
        if request.schema and reply.text.lstrip().startswith(("{", "```")):
            return False
        return bool(self._room) or not self._has_answered_at_once
