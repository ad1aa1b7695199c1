"""Who and what was forgotten, known only by a keyed hash of the id.

No rollback takes these back, so the requests that users made in their chats are kept here too.
"""

import hmac
import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import product, starmap
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from memcomp.errors import UsageError
from memcomp.ids import spellings
from memcomp.linking.erasures import Request
from memcomp.store.memories.rows import Row

KEY_VARIABLE = "MEMCOMP_STORE_KEY"

T = TypeVar("T")

_KEY, _KEY_CHECK = "memcomp.key", "memcomp.key_check"


class Tombstone(Struct, frozen=True):
    """It hides its subject in the versions before `version`, even once it is `lifted`."""

    subject: str
    owner: str  # of a conversation; empty for a user, and for a conversation of anyone's
    version: int
    lifted: bool = False


class Asked(Struct, frozen=True):
    """A user's request to forget, which the versions before `version` have not carried out."""

    asker: str
    version: int
    request: Request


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
    def __init__(
        self, key: str, entries: Iterable[Tombstone] = (), asked: Iterable[Asked] = ()
    ) -> None:
        self._key = key
        self.entries, self._asked = tuple(entries), tuple(asked)
        self._by_subject: dict[str, list[Tombstone]] = {}
        for entry in self.entries:
            self._by_subject.setdefault(entry.subject, []).append(entry)
        self._by_asker: dict[str, list[Asked]] = {}
        for each in self._asked:
            self._by_asker.setdefault(each.asker, []).append(each)

    @classmethod
    def from_rows(cls, key: str, rows: Sequence[Row]) -> "Tombstones":
        def decoded(kind: str, form: type[T]) -> list[T]:
            return [msgspec.json.decode(r.details or "", type=form) for r in rows if r.kind == kind]

        return cls(key, decoded("tombstone", Tombstone), decoded("request", Asked))

    def to_rows(self) -> list[Row]:
        rows = [Row("tombstone", details=msgspec.json.encode(e).decode()) for e in self.entries]
        return rows + [Row("request", details=msgspec.json.encode(e).decode()) for e in self._asked]

    def requests(self, user_id: str, since: int = -1) -> list[Request]:
        """The user's requests that were stored after the version `since`."""
        found = self._by_asker.get(self._asker(user_id), ()) if self._asked else ()
        return [each.request for each in found if since < each.version]

    def erased_notes(self, user_id: str) -> list[tuple[int, tuple[str, ...]]]:
        """For each note that `forget --note` erased: in which version, and the ids that went."""
        found = self._by_asker.get(self._asker(user_id), ())
        return [(each.version, each.request.note.gone) for each in found if each.request.note]

    def recording(self, requests: Mapping[str, Sequence[Request]], version: int) -> "Tombstones":
        """With these requests of each user. One that is known keeps its version."""
        asked = {(each.asker, each.request.key): each for each in self._asked}
        for user_id, made in requests.items():
            for request in made:
                key = (self._asker(user_id), request.key)
                asked[key] = Asked(key[0], asked[key].version if key in asked else version, request)
        return Tombstones(self._key, self.entries, asked.values())

    def blocks(self, user_id: str, conversation_id: str) -> bool:
        found = self._on(user_id, None) + self._on(user_id, conversation_id)
        return any(not entry.lifted for entry in found)

    def hides(self, version: int, user_id: str, conversation_id: str | None = None) -> bool:
        return any(version < entry.version for entry in self._on(user_id, conversation_id))

    def adding(
        self, user_id: str | None, conversation_id: str | None, version: int
    ) -> "Tombstones":
        subject, owner = self._hashes(user_id, conversation_id)
        others = (each for each in self.entries if (each.subject, each.owner) != (subject, owner))
        leaving = self._asker(user_id) if conversation_id is None else None
        asked = (each for each in self._asked if each.asker != leaving)
        return Tombstones(self._key, (*others, Tombstone(subject, owner, version)), asked)

    def lifting(self, user_id: str | None, conversation_id: str | None) -> "Tombstones":
        # One `forget` blocks every id under which a conversation is known.
        versions = {each.version for each in self._on(user_id, conversation_id)}
        lifted = (replace(e, lifted=True) if e.version in versions else e for e in self.entries)
        return Tombstones(self._key, lifted, self._asked)

    def digest(self, text: str) -> str:
        return _keyed(self._key, f"digest\0{text}")

    def _asker(self, user_id: str | None) -> str:
        return _keyed(self._key, f"asker\0{user_id}")

    def _on(self, user_id: str | None, conversation_id: str | None) -> list[Tombstone]:
        if not self.entries:
            return []
        ids = ([None] if each is None else spellings(each) for each in (user_id, conversation_id))
        return [
            each
            for subject, owner in starmap(self._hashes, product(*ids))
            for each in self._by_subject.get(subject, ())
            if not owner or each.owner in ("", owner)
        ]

    def _hashes(self, user_id: str | None, conversation_id: str | None) -> tuple[str, str]:
        if conversation_id is None:
            return _keyed(self._key, f"user\0{user_id}"), ""
        # Salted with the conversation, so that one user's tombstones cannot be told together.
        owner = "" if user_id is None else _keyed(self._key, f"{conversation_id}\0of\0{user_id}")
        return _keyed(self._key, f"conversation\0{conversation_id}"), owner


def _keyed(key: str, text: str) -> str:
    return hmac.digest(key.encode(), text.encode(), "sha256").hex()[:32]
