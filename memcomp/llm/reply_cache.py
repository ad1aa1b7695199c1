"""A cache that the user names and many runs share. A reply is a file, found without an index."""

import os
import uuid
from pathlib import Path

import msgspec

from memcomp.archives.files.locations import is_remote, normalize, open_filesystem
from memcomp.errors import MemcompError
from memcomp.llm.chat import Reply, Subject
from memcomp.llm.options import ModelOptions

FORMAT = "v1"


def named_cache_dir(options: ModelOptions) -> str | None:
    named = options.cache_dir or os.environ.get("MEMCOMP_MODEL_CACHE")
    return normalize(os.fspath(named)) if named else None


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

    def put(self, key: str, reply: Reply, about: Subject | None = None) -> None:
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
