"""From an offloaded history back to the whole one."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from memcomp.offloading.files import OffloadFiles, StoreDir
from memcomp.offloading.markers import result_handle, snapshot_handle, unbound_handle
from memcomp.offloading.messages import SYSTEM_ROLES, Turn, as_plain, read_turns, with_result
from memcomp.offloading.unbinding import rebind


def restore(messages: Sequence[Any], store_dir: StoreDir) -> list[Any]:
    """The history as it was before every offload, with whatever has been appended since.

    Raises InputError if `store_dir` lacks something that the history refers to.
    """
    return restore_from(messages, OffloadFiles(store_dir))


def restore_from(messages: Sequence[Any], files: OffloadFiles) -> list[Any]:
    turns = read_turns(messages)
    waiting: deque[tuple[Any, Turn]] = deque(zip(messages, turns, strict=True))
    restored = []
    while waiting:
        message, turn = waiting.popleft()
        if handle := snapshot_handle(turn):
            if unbound := unbound_handle(turn.content.text):
                rebind(waiting, unbound, files)
            originals = files.get(handle)[1]
            replaced = list(zip(originals, read_turns(originals), strict=True))
            # System messages from among the originals were kept, right after the snapshot.
            for original, its_turn in replaced:
                is_next = bool(waiting) and as_plain(waiting[0][0]) == original
                if its_turn.role in SYSTEM_ROLES and is_next:
                    waiting.popleft()
            waiting.extendleft(reversed(replaced))
            continue
        for result in turn.results:
            if handle := result_handle(result):
                message = with_result(message, result, files.get(handle)[1])
                if unbound := unbound_handle(result.content.text):
                    rebind(waiting, unbound, files)
        restored.append(message)
    return restored
