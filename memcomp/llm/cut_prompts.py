"""Notices that a server has silently cut a prompt down to its context, as Ollama does."""

import asyncio
from collections.abc import Awaitable, Callable

# No context that is long enough to be used is cut to fewer tokens.
_LEAST_CUT_TOKENS = 500
_SAME_WITHIN = 8
_PADDINGS = (" x" * 8, " y" * 136)


class CutWatch:
    """A low count in `usage` proves nothing: tokenizers differ, and some leave out cached tokens.

    So a doubtful prompt is sent twice more, with different padding. A cut one's count stays put.
    """

    def __init__(self) -> None:
        self._checking = asyncio.Lock()
        self._largest_whole = 0
        self._whole_counts: set[int] = set()
        self._least_cut_by_count: dict[int, int] = {}

    async def was_cut(
        self, size: int, counted: int, count_padded: Callable[[str], Awaitable[int]]
    ) -> bool:
        """`size` is our count, and `counted` the server's. `count_padded` gives 0 if it fails."""
        if not self._is_doubtful(size, counted):
            return False
        async with self._checking:
            if size >= self._least_cut_by_count.get(counted, size + 1):
                return True
            if not self._is_doubtful(size, counted):
                return False
            short, long = [await count_padded(padding) for padding in _PADDINGS]
            if not (short and long):
                return _is_round(counted) and _is_low(size, counted)
            if abs(long - short) <= _SAME_WITHIN:
                self._least_cut_by_count[counted] = size
                return True
            self._largest_whole = max(self._largest_whole, size)
            self._whole_counts.add(counted)
            return False

    def _is_doubtful(self, size: int, counted: int) -> bool:
        if counted in self._least_cut_by_count:
            return True
        is_new_limit = _is_round(counted) and counted not in self._whole_counts
        is_new_size = _is_low(size, counted) and size > self._largest_whole
        return counted >= _LEAST_CUT_TOKENS and (is_new_limit or is_new_size)


def _is_low(size: int, counted: int) -> bool:
    return counted < 0.95 * size


def _is_round(counted: int) -> bool:
    """Ollama keeps the context's length, one token less, or half of it and a few more."""
    return any((counted + 1) % step <= 4 for step in (512, 1000))
