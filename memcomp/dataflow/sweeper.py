"""Ends what is left of a local Ray, however its driver went.

After a kill, or a Ctrl-C at a bad moment, Ray's agents linger for a minute, and a model's engine
may hold its GPU for good. So a small process of its own waits for the driver's end of a pipe to
close, and then ends every process that carries this Ray's mark in its environment.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

_MARK = "MEMCOMP_LOCAL_RAY"
_GIVE_UP_S = 10


@contextmanager
def swept() -> Iterator[tuple[str, dict[str, str]]]:
    """A private folder, and the environment that marks a process. Both go with the block."""
    folder = tempfile.mkdtemp(prefix="memcomp-ray-")
    command = [sys.executable, "-P", __file__, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True):
        # Without SPT_NOENV, a process that changes its title writes over its environment.
        yield folder, {_MARK: folder, "SPT_NOENV": "1"}


def _sweep(folder: str) -> None:
    sys.stdin.read()
    deadline = time.monotonic() + _GIVE_UP_S
    while (marked := _marked(folder)) and time.monotonic() < deadline:
        for process in marked:
            with suppress(psutil.Error):
                process.kill()
        time.sleep(0.1)
    shutil.rmtree(folder, ignore_errors=True)


def _marked(folder: str) -> list[psutil.Process]:
    processes = psutil.process_iter(["environ"])
    return [each for each in processes if (each.info["environ"] or {}).get(_MARK) == folder]


if __name__ == "__main__":
    _sweep(sys.argv[1])
