"""A user of an earlier version, as the store's rules now have them."""

from dataclasses import replace
from datetime import date

from memcomp.linking.policies.keeping import Change, keep
from memcomp.linking.policies.terms import Terms
from memcomp.store.memories.forgetting import Embedders
from memcomp.store.memories.rules import Rules
from memcomp.store.memories.users import StoredUser


def conforming(user: StoredUser, rules: Rules, version: int, embedders: Embedders) -> StoredUser:
    """Without what was excluded or has expired since `version`, or else `user` itself."""
    ledger = rules.ledger
    # An undated turn without a day was stored before expiry began, and was given that day then.
    since = ledger.expiring_since or date.min
    as_of = max(since, ledger.expired_through or since)
    asked = rules.own_exclusions(user.user_id, since=version)
    is_due = rules.policy.expires and user.expires <= as_of
    if not user.rows or (user.policy == rules.policy and not asked and not is_due):
        return user
    settings = user.settings
    terms = Terms(rules.policy, ledger.era, as_of, since, rules.own_exclusions(user.user_id))
    kept = keep(user.sources, Change(settings.policy, asked), terms, settings.compile.passes)
    settings = replace(settings, policy=rules.policy)
    return user.rebuilt(kept.merged.sources, embedders(settings), settings)
