"""Where a client finds replies that were paid for already: by default with its run, or nowhere."""

import threading
from collections import OrderedDict
from typing import Protocol

import msgspec

from memcomp.llm.chat import Reply, Subject
from memcomp.llm.options import ModelOptions
from memcomp.llm.reply_cache import ReplyCache, named_cache_dir
from memcomp.llm.reply_shelf import Entry, ReplyShelf

_RECENT_REPLIES = 4096
# An object cannot be appended to, so it is uploaded again as it grows, up to this size.
_OBJECT_BYTES = 512 << 10


class KeptReplies(Protocol):
    """Threads may share one."""

    def get(self, key: str) -> Reply | None: ...

    def put(self, key: str, reply: Reply, about: Subject | None = None) -> None:
        """When it returns, a kill no longer loses the reply, if it is kept in a file at all."""


def open_kept_replies(
    options: ModelOptions, shelf: ReplyShelf | None, namespace: str, *, read_only: bool = False
) -> KeptReplies | None:
    if not options.cache or options.backend == "batch":
        return None
    if folder := named_cache_dir(options):
        return ReplyCache(folder, namespace)
    return ShelvedReplies(shelf, namespace, read_only=read_only) if shelf else RecentReplies()


class RecentReplies:
    """The latest replies, in memory alone."""

    def __init__(self) -> None:
        self._replies: OrderedDict[str, Reply] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> Reply | None:
        with self._lock:
            if key in self._replies:
                self._replies.move_to_end(key)
            return self._replies.get(key)

    def put(self, key: str, reply: Reply, about: Subject | None = None) -> None:
        with self._lock:
            self._replies[key] = reply
            if len(self._replies) > _RECENT_REPLIES:
                self._replies.popitem(last=False)


class ShelvedReplies:
    """One worker's view of a shelf: what was there at its first request, and its own replies."""

    def __init__(self, shelf: ReplyShelf, namespace: str, *, read_only: bool = False) -> None:
        self._shelf, self._namespace, self._read_only = shelf, namespace, read_only
        self._recent = RecentReplies()
        self._places: dict[str, tuple[str, int, int]] | None = None
        self._indexing, self._writing = threading.Lock(), threading.Lock()
        self._unwritten: list[bytes] = []
        self._file, self._uploaded = shelf.new_file(namespace), b""

    def get(self, key: str) -> Reply | None:
        if recent := self._recent.get(key):
            return recent
        place = self._index().get(key)
        entry = place and self._shelf.entry_at(*place)
        if place and not (entry and entry.key == key):  # `forget` has rewritten the file
            found = (each for each, _, _ in self._shelf.entries(place[0]) if each.key == key)
            entry = next(found, None)
        if not (place and entry):
            return None
        if not self._shelf.is_own(place[0]):
            self.put(key, entry.reply, entry.about)
        return entry.reply

    def put(self, key: str, reply: Reply, about: Subject | None = None) -> None:
        self._recent.put(key, reply)
        if self._read_only:
            return
        self._unwritten.append(msgspec.json.encode(Entry(key, about, reply)) + b"\n")
        with self._writing:  # one write serves all the threads that waited for it
            if count := len(self._unwritten):
                self._write(b"".join(self._unwritten[:count]))
                del self._unwritten[:count]

    def _write(self, lines: bytes) -> None:
        if self._shelf.is_local:
            self._shelf.append(self._file, lines)
            return
        if len(self._uploaded) >= _OBJECT_BYTES:
            self._file, self._uploaded = self._shelf.new_file(self._namespace), b""
        self._shelf.write(self._file, self._uploaded + lines)
        self._uploaded += lines

    def _index(self) -> dict[str, tuple[str, int, int]]:
        with self._indexing:
            if self._places is None:
                names = sorted(self._shelf.files(self._namespace), key=self._shelf.is_own)
                self._places = {
                    entry.key: (name, offset, length)
                    for name in names
                    for entry, offset, length in self._shelf.entries(name)
                }
            return self._places
