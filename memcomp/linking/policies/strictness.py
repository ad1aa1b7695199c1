"""How two policies compare in what they keep."""

import math
from dataclasses import replace

from memcomp.policy import Policy


def loosens(old: Policy, new: Policy) -> bool:
    """Whether `new` keeps anything that `old` does not."""
    return not set(old.exclude) <= set(new.exclude) or keeps_longer(old, new)


def keeps_longer(old: Policy, new: Policy) -> bool:
    def days(policy: Policy, field: str) -> float:
        return policy.lifetime_days(field) or math.inf

    names = ("", *(each.name for each in old.fields))
    return any(days(new, name) > days(old, name) for name in names)


def stricter_of(policy: Policy, other: Policy) -> Policy:
    """`policy`, which also excludes what `other` does, and keeps nothing for longer."""
    fields = {each.name: each for each in policy.fields}
    for theirs in (each for each in other.fields if each.ttl_days):
        ours = fields.get(theirs.name, theirs)
        fields[ours.name] = replace(ours, ttl_days=_least(ours.ttl_days, theirs.ttl_days))
    return replace(
        policy,
        exclude=tuple(sorted({*policy.exclude, *other.exclude}, key=lambda t: (t.name, repr(t)))),
        fields=tuple(fields[name] for name in sorted(fields)),
        max_age_days=_least(policy.max_age_days, other.max_age_days),
    )


def _least(*days: int | None) -> int | None:
    return min(filter(None, days), default=None)
