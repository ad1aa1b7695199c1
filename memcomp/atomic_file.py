"""Writes a file whole or not at all, and for its owner alone where it holds unredacted text."""

import os
import uuid
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from memcomp.errors import MemcompError


def create_file(path: Path, mode: int) -> BinaryIO:
    """A new file that never allows more than `mode`."""
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))


def make_private_folder(path: Path) -> None:
    """One that is there already is closed to others, with whatever it holds."""
    path.mkdir(0o700, parents=True, exist_ok=True)
    if path.stat().st_mode & 0o077:
        with suppress(PermissionError):  # a mount that has no modes, or another owner's folder
            path.chmod(0o700)


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    """A `private` file is readable by its owner only. A link or a device is written through."""
    try:
        # /dev/stdout may lead to a plain file, which the shell has open and must not be replaced.
        is_stream = path.parent in (Path("/dev"), Path("/dev/fd"))
        if path.exists() and (is_stream or not path.is_file()):
            with path.open("ab") as stream:
                stream.write(content)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        usual = target.stat().st_mode & 0o777 if target.exists() else 0o666
        mode = 0o600 if private else usual
        draft = target.with_name(f".{uuid.uuid4().hex}.part")
        try:
            with create_file(draft, mode) as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise MemcompError(f"cannot write {path}: {error.strerror}") from None
