"""Which policy a night applies, and what it then records in the store's rules."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from memcomp.linking.policies.keeping import PURGED
from memcomp.linking.policies.own_exclusions import OwnExclusion
from memcomp.linking.policies.strictness import stricter_of
from memcomp.linking.policies.terms import Terms
from memcomp.linking.transcript import Turn
from memcomp.policy import Policy
from memcomp.store.memories.rules import Rules

POLICY_COUNTS = (
    *("exclusion_requests", "units_excluded", "turns_excluded", "users_screened"),
    *("units_expired", "conversations_expired", "users_expired", PURGED),
)

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class Learnt:
    """What a part adds to the rules."""

    asked: dict[str, list[OwnExclusion]] = field(default_factory=dict)  # by user
    lapsed: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Tonight:
    """`rules` are the store's, under tonight's policy."""

    rules: Rules
    as_of: date

    @property
    def policy(self) -> Policy:
        return self.rules.policy

    def terms(self, user_id: str, learnt: Learnt) -> Terms:
        own = (*self.rules.own_exclusions(user_id), *learnt.asked.get(user_id, ()))
        return Terms(self.policy, self.rules.ledger.era, self.as_of, self.as_of, own)

    def has_lapsed(self, user_id: str, conversation_id: str, turn: Turn) -> bool:
        return bool(self._lapsed) and any(
            self.rules.name_of(user_id, conversation_id, turn, mark) in self._lapsed
            for mark in (turn.mark, turn.weak_mark)
        )

    def names_for(self, user_id: str, lapsed: Iterable[tuple[str, Turn]]) -> set[str]:
        """Of those turns, each with its conversation, that are not yet known to have lapsed."""
        new = (each for each in lapsed if not self.has_lapsed(user_id, *each))
        return {self.rules.name_of(user_id, name, turn, turn.mark) for name, turn in new}

    def after(self, parts: Iterable[Learnt], counts: Counter[str], version: int) -> Rules:
        """The rules to commit as `version`."""
        parts = list(parts)
        asked = {user: found for part in parts for user, found in part.asked.items()}
        lapsed = {name for part in parts for name in part.lapsed}
        rules = self.rules.recording(asked, version)
        has_expired = lapsed or (counts[PURGED] and self.policy.expires)
        return rules.after_expiry(self.as_of, lapsed) if has_expired else rules

    @cached_property
    def _lapsed(self) -> frozenset[str]:
        return frozenset(self.rules.ledger.lapsed)


@dataclass(frozen=True, slots=True)
class PolicyChoice:
    """`given` is the job's policy, and `at_start` the one that the store had when the job began."""

    given: Policy | None
    at_start: Policy
    as_of: date
    today: date

    def tonight(self, stored: Rules) -> Tonight:
        rules = stored.under(self._policy(stored.policy), self.as_of)
        # An earlier date would let a replay bring back what has expired.
        reached = min(rules.ledger.expired_through or date.min, self.today)
        if reached > self.as_of:
            logger.info("notes have expired as of %s, so ages count from that day", reached)
        return Tonight(rules, max(reached, self.as_of))

    def _policy(self, stored: Policy) -> Policy:
        """Of two runs at once, neither keeps what the other's policy forbids."""
        if self.given is None or self.given == stored:
            return stored
        if stored == self.at_start:
            return self.given
        logger.warning("another run has changed the policy meanwhile, so the limits of both apply")
        if self.given == self.at_start:
            return stricter_of(stored, self.given)
        return stricter_of(self.given, stored)


def hash_of(policy: Policy) -> str | None:
    return policy.fingerprint if policy.is_set else None
