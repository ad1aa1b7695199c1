"""Who and what was forgotten, known only by a keyed hash of the id."""

import hmac
import os
from collections.abc import Iterable, Mapping

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from memcomp.errors import UsageError
from memcomp.store.memories.rows import Row

KEY_VARIABLE = "MEMCOMP_STORE_KEY"

_KEY, _KEY_CHECK = "memcomp.key", "memcomp.key_check"


class Tombstone(Struct, frozen=True):
    """It hides its subject in the versions before `version`, even once it is `lifted`."""

    subject: str
    owner: str  # of a conversation; empty for a user, and for a conversation of anyone's
    version: int
    lifted: bool = False


def key_properties(random_key: str) -> dict[str, str]:
    """A new table keeps its key, unless the environment has one: then it keeps a check of that."""
    if secret := os.environ.get(KEY_VARIABLE):
        return {_KEY_CHECK: _keyed(secret, "check")}
    return {_KEY: random_key}


def key_of(properties: Mapping[str, str]) -> str:
    if _KEY in properties:
        return properties[_KEY]
    secret = os.environ.get(KEY_VARIABLE, "")
    if not hmac.compare_digest(_keyed(secret, "check"), properties.get(_KEY_CHECK, "")):
        raise UsageError(f"set {KEY_VARIABLE} to the key with which this store was made")
    return secret


class Tombstones:
    def __init__(self, key: str, entries: Iterable[Tombstone] = ()) -> None:
        self._key = key
        self.entries = tuple(entries)
        self._by_subject: dict[str, list[Tombstone]] = {}
        for entry in self.entries:
            self._by_subject.setdefault(entry.subject, []).append(entry)

    @classmethod
    def from_rows(cls, key: str, rows: Iterable[Row]) -> "Tombstones":
        return cls(key, (msgspec.json.decode(row.details or "", type=Tombstone) for row in rows))

    def to_rows(self) -> list[Row]:
        return [Row("tombstone", details=msgspec.json.encode(e).decode()) for e in self.entries]

    def blocks(self, user_id: str, conversation_id: str) -> bool:
        found = self._on(user_id, None) + self._on(user_id, conversation_id)
        return any(not entry.lifted for entry in found)

    def hides(self, version: int, user_id: str, conversation_id: str | None = None) -> bool:
        return any(version < entry.version for entry in self._on(user_id, conversation_id))

    def any_since(self, version: int) -> bool:
        return any(version < entry.version for entry in self.entries)

    def adding(
        self, user_id: str | None, conversation_id: str | None, version: int
    ) -> "Tombstones":
        subject, owner = self._hashes(user_id, conversation_id)
        others = (each for each in self.entries if (each.subject, each.owner) != (subject, owner))
        return Tombstones(self._key, (*others, Tombstone(subject, owner, version)))

    def lifting(self, user_id: str | None, conversation_id: str | None) -> "Tombstones":
        found = self._on(user_id, conversation_id)
        lifted = (replace(each, lifted=True) if each in found else each for each in self.entries)
        return Tombstones(self._key, lifted)

    def _on(self, user_id: str | None, conversation_id: str | None) -> list[Tombstone]:
        if not self.entries:
            return []
        subject, owner = self._hashes(user_id, conversation_id)
        found = self._by_subject.get(subject, ())
        return [each for each in found if not owner or each.owner in ("", owner)]

    def _hashes(self, user_id: str | None, conversation_id: str | None) -> tuple[str, str]:
        if conversation_id is None:
            return _keyed(self._key, f"user\0{user_id}"), ""
        # Salted with the conversation, so that one user's tombstones cannot be told together.
        owner = "" if user_id is None else _keyed(self._key, f"{conversation_id}\0of\0{user_id}")
        return _keyed(self._key, f"conversation\0{conversation_id}"), owner


def _keyed(key: str, text: str) -> str:
    return hmac.digest(key.encode(), text.encode(), "sha256").hex()[:32]
