"""The store's policy and its users' own exclusions. No rollback or `clear` touches their file."""

import hmac
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

import msgspec
import pyarrow.compute as pc
from msgspec import Struct, structs

from memcomp.linking.policies.own_exclusions import OwnExclusion
from memcomp.linking.policies.strictness import keeps_longer, loosens
from memcomp.linking.transcript import Turn
from memcomp.policy import Policy
from memcomp.store.folder import Folder
from memcomp.store.memories.buckets import RULES_BUCKET, BucketFile, read_bucket, write_bucket
from memcomp.store.memories.log import Changes, Log, Snapshot
from memcomp.store.memories.rows import Row, to_table
from memcomp.store.memories.tombstones import key_of


class Ledger(Struct, frozen=True, omit_defaults=True):
    """Users and turns are known only by keyed hashes."""

    era: int = 1  # see `Terms`
    expiring_since: date | None = None
    expired_through: date | None = None  # the latest as-of date under which anything expired
    lapsed: tuple[str, ...] = ()  # turns that are gone, and whose own dates would not tell so
    own: dict[str, tuple[tuple[int, OwnExclusion], ...]] = {}  # with the versions that took them


@dataclass(frozen=True, slots=True)
class Rules:
    key: str
    policy: Policy = field(default_factory=Policy)
    ledger: Ledger = field(default_factory=Ledger)

    def under(self, policy: Policy, as_of: date) -> "Rules":
        """With another policy, from this day on."""
        ledger = self.ledger
        if loosens(self.policy, policy):
            ledger = structs.replace(ledger, era=ledger.era + 1)
        if keeps_longer(self.policy, policy):
            ledger = structs.replace(ledger, expired_through=None, lapsed=())
        since = (ledger.expiring_since or as_of) if policy.expires else None
        return Rules(self.key, policy, structs.replace(ledger, expiring_since=since))

    def own_exclusions(self, user_id: str, since: int = -1) -> tuple[OwnExclusion, ...]:
        """Those that were stored after the version `since`."""
        found = self.ledger.own.get(self._asker(user_id), ()) if self.ledger.own else ()
        return tuple(each for version, each in found if since < version)

    def recording(self, asked: Mapping[str, Sequence[OwnExclusion]], version: int) -> "Rules":
        own = dict(self.ledger.own)
        for user_id, new in asked.items():
            asker = self._asker(user_id)
            own[asker] = (*own.get(asker, ()), *((version, each) for each in new))
        return self._with(own=own)

    def without_user(self, user_id: str) -> "Rules":
        leaving = self._asker(user_id)
        return self._with(own={a: each for a, each in self.ledger.own.items() if a != leaving})

    def after_expiry(self, as_of: date, lapsed: Iterable[str]) -> "Rules":
        return self._with(
            expired_through=max(as_of, self.ledger.expired_through or as_of),
            lapsed=tuple(sorted({*self.ledger.lapsed, *lapsed})),
        )

    def name_of(self, user_id: str, conversation_id: str, turn: Turn, mark: str) -> str:
        """Of a turn among the `lapsed`, by its full or its weak mark."""
        return self._hashed("lapsed", user_id, conversation_id, mark, turn.time)[:16]

    def _asker(self, user_id: str) -> str:
        return self._hashed("excluder", user_id)[:32]

    def _hashed(self, *parts: object) -> str:
        return hmac.digest(self.key.encode(), ascii(parts).encode(), "sha256").hex()

    def _with(self, **changes: object) -> "Rules":
        return replace(self, ledger=structs.replace(self.ledger, **changes))


def load_policy(folder: Folder, snapshot: Snapshot) -> Policy:
    """It needs no key."""
    return msgspec.json.decode(_details(folder, snapshot, "policy"), type=Policy)


def load_rules(log: Log, snapshot: Snapshot) -> Rules:
    ledger = msgspec.json.decode(_details(log.folder, snapshot, "rules"), type=Ledger)
    return Rules(key_of(log.properties), load_policy(log.folder, snapshot), ledger)


def write_rules(folder: Folder, rules: Rules) -> BucketFile | None:
    rows = [
        Row("policy", details=msgspec.json.encode(rules.policy).decode()),
        Row("rules", details=msgspec.json.encode(rules.ledger).decode()),
    ]
    return write_bucket(folder, RULES_BUCKET, to_table(rows), "rules")


def rules_without(log: Log, folder: Folder, base: Snapshot, user_id: str) -> Changes:
    """A forgotten user's own exclusions go with them, as a topic may be in their words."""
    rules = load_rules(log, base)
    if not rules.own_exclusions(user_id):
        return {}
    return {RULES_BUCKET: write_rules(folder, rules.without_user(user_id))}


def _details(folder: Folder, snapshot: Snapshot, kind: str) -> str:
    table = read_bucket(folder, snapshot.files.get(RULES_BUCKET), ["kind", "details"])
    return next(iter(table.filter(pc.equal(table["kind"], kind))["details"].to_pylist()), "{}")
