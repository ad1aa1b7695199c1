"""The folder of offloaded content. A file is named by its hash, and only its owner may read it."""

import hashlib
import json
import os
import re
import stat
import tempfile
from pathlib import Path
from typing import Any

from memcomp.errors import InputError, MemcompError, UsageError
from memcomp.offloading.messages import as_plain

FORMAT = 1
HANDLE = re.compile(r"[0-9a-f]{16}")
_TEXT, _JSON = ".txt", ".json"

StoreDir = str | os.PathLike[str]


class OffloadFiles:
    """Text is stored as it is. Anything else is JSON: `{"format": 1, KIND: value}`."""

    def __init__(self, store_dir: StoreDir) -> None:
        if not isinstance(store_dir, str | os.PathLike) or not os.fspath(store_dir):
            raise UsageError("store_dir must name a folder")
        if "://" in os.fspath(store_dir):
            raise UsageError("store_dir must be a folder of this machine or a shared mount")
        self.folder = Path(store_dir).expanduser().absolute()

    def put(self, kind: str, value: Any) -> str:
        """Store `value`, unless it is there already, and return its handle."""
        data, suffix = encode(kind, value)
        handle = handle_of(data, suffix)
        path = self.folder / f"{handle}{suffix}"
        try:
            if _read(path) != data:
                self._write(path, data)
        except OSError as error:
            raise MemcompError(f"cannot write to {self.folder}: {error.strerror}") from None
        return handle

    def get(self, handle: str) -> tuple[str, Any]:
        """The kind, which is `content`, `messages` or `unbound`, and the value."""
        if not HANDLE.fullmatch(handle):
            raise InputError("a handle is the 16 letters and digits in an [offloaded ...] line")
        for suffix in (_TEXT, _JSON):
            path = self.folder / f"{handle}{suffix}"
            try:
                data = _read(path)
            except OSError as error:
                raise InputError(f"cannot read {path}: {error.strerror}") from None
            if data is None:
                continue
            if handle_of(data, suffix) != handle:
                raise InputError(f"{path} has been changed or damaged since it was stored")
            return _decode(data, path)
        raise InputError(f"{self.folder} has nothing under the handle {handle}")

    def handles(self) -> list[str]:
        """The newest first."""
        files = (path for suffix in (_TEXT, _JSON) for path in self.folder.glob(f"*{suffix}"))
        own = [path for path in files if HANDLE.fullmatch(path.stem)]
        return [path.stem for path in sorted(own, key=lambda path: -path.lstat().st_mtime_ns)]

    def _write(self, path: Path, data: bytes) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=self.folder, prefix=".")  # its mode is 0600
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)  # the caller is about to drop the only other copy
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)


def encode(kind: str, value: Any) -> tuple[bytes, str]:
    if isinstance(value, str):
        return value.encode("utf-8", "surrogatepass"), _TEXT
    record = {"format": FORMAT, kind: as_plain(value)}
    try:
        text = json.dumps(record, ensure_ascii=False, allow_nan=False)
        is_exact = json.loads(text) == record
    except (TypeError, ValueError):
        is_exact = False
    if not is_exact:
        raise InputError("a message holds a value that JSON cannot keep, such as bytes or a tuple")
    return text.encode("utf-8", "surrogatepass"), _JSON


def handle_of(data: bytes, suffix: str) -> str:
    """A text's is the start of its SHA-256. A record's differs from that of the same text."""
    return hashlib.sha256(data if suffix == _TEXT else b"\xff" + data).hexdigest()[:16]


def _decode(data: bytes, path: Path) -> tuple[str, Any]:
    text = data.decode("utf-8", "surrogatepass")
    if path.suffix == _TEXT:
        return "content", text
    record = json.loads(text)
    if record.pop("format") != FORMAT:
        raise InputError(f"{path} was written by a newer memcomp; upgrade to read it")
    [(kind, value)] = record.items()
    return kind, value


def _read(path: Path) -> bytes | None:
    """None unless it is a plain file: a link could lead out of the folder."""
    try:
        return path.read_bytes() if stat.S_ISREG(path.lstat().st_mode) else None
    except FileNotFoundError:
        return None
