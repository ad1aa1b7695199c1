"""Keeps Python's cycle collector out of the compiler's hot stages."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """These stages make many short-lived objects and no cycles worth looking for.

    Left on, the collector walks the whole process's heap every few conversations.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
