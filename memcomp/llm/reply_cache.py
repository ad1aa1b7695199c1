"""Replies on disk or in an object store, one small file each, named by their request."""

import os
import uuid
from pathlib import Path

import msgspec

from memcomp.archives.files.locations import is_remote, normalize, open_filesystem
from memcomp.errors import MemcompError
from memcomp.llm.chat import Reply

FORMAT = "v1"


def default_cache_dir() -> str:
    caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return os.environ.get("MEMCOMP_MODEL_CACHE") or str(Path(caches, "memcomp", "replies"))


class ReplyCache:
    """Safe for any number of readers and writers. A damaged entry is a miss."""

    def __init__(self, location: str | os.PathLike[str], namespace: str) -> None:
        self._location = os.fspath(location)
        self._is_local = not is_remote(normalize(self._location))
        self._files, self._root = open_filesystem(self._location)
        self._folder = f"{self._root}/{FORMAT}/{namespace}"

    def get(self, key: str) -> Reply | None:
        try:
            with self._files.open_input_stream(self._path(key)) as file:
                return msgspec.json.decode(file.read(), type=Reply)
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        except OSError as error:
            raise self._unusable(error) from error

    def put(self, key: str, reply: Reply) -> None:
        path = self._path(key)
        # An object appears whole or not at all; a local file must be moved into place.
        staged = f"{path}.{uuid.uuid4().hex}" if self._is_local else path
        try:
            if self._is_local:
                Path(self._root).mkdir(0o700, parents=True, exist_ok=True)  # it holds users' facts
                Path(path).parent.mkdir(parents=True, exist_ok=True)
            with self._files.open_output_stream(staged) as file:
                file.write(msgspec.json.encode(reply))
            if staged != path:
                self._files.move(staged, path)
        except OSError as error:
            raise self._unusable(error) from error

    def _path(self, key: str) -> str:
        return f"{self._folder}/{key[:2]}/{key[2:]}.json"

    def _unusable(self, error: OSError) -> MemcompError:
        return MemcompError(f"model replies cannot be kept in {self._location}: {error}")
