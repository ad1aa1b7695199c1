"""Brings a user's conversations, stored and new, under the terms that hold tonight."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from memcomp.frontend.fields import sort_into_fields
from memcomp.linking.arrivals import Arrival, Merged, merge
from memcomp.linking.erasures import Request
from memcomp.linking.migration import with_topics_where_missing
from memcomp.linking.policies.expiring import expire
from memcomp.linking.policies.own_exclusions import OwnExclusion, bound_turns
from memcomp.linking.policies.screening import Bound, screen
from memcomp.linking.policies.terms import Terms
from memcomp.linking.policies.withholding import tail_only, text_of
from memcomp.linking.sources import Source, transcript_of
from memcomp.linking.transcript import Turn
from memcomp.policy import Policy

PURGED = "users_purged"  # counts those whose stored text the policy took, and not they themselves


@dataclass(frozen=True, slots=True)
class Change:
    """What is new since a user was stored, which was under `earlier`."""

    earlier: Policy
    own: Collection[OwnExclusion] = ()
    arrivals: Sequence[Arrival] = ()
    requests: Sequence[Request] = ()  # to forget, all that stand


@dataclass(frozen=True, slots=True)
class Kept:
    merged: Merged
    lapsed: list[tuple[str, Turn]] = field(default_factory=list)


def keep(
    stored: Mapping[str, Source], change: Change, terms: Terms, passes: Sequence[str] | None
) -> Kept:
    """Expiry comes last, so that it finds the echoes in tonight's conversations too."""
    counts, before = Counter[str](), list(with_topics_where_missing(stored).values())
    topics = [each for each in terms.policy.exclude if each not in change.earlier.exclude]
    asked = {each.topic for each in change.own if not each.lifts}

    def by_policy(source: Source) -> Bound:
        return dict.fromkeys(topics, range(source.turns))

    def by_user(source: Source) -> Bound:
        own = (each for each in terms.own if each.topic in asked)
        return bound_turns(own, source.conversation_id, transcript_of(source).turns)

    if terms.policy.fields != change.earlier.fields:
        fields = (terms.policy.fields, change.earlier.fields)
        before = [replace(each, ir=sort_into_fields(each.ir, *fields)) for each in before]
    allowed = screen(before, by_policy, terms.era, passes)
    sources = screen(allowed, by_user, terms.era, passes) if asked else allowed
    counts["units_excluded"], counts["turns_excluded"] = _lost(before, sources, before)
    counts["users_screened"] = int(sources != before)
    merged = Merged(sources, [], [], Counter())
    if change.arrivals:
        merged = merge({s.conversation_id: s for s in sources}, change.requests, change.arrivals)
    # A stored conversation that goes on has its turns as they were before the screening.
    goes_on = {each.conversation.conversation_id for each in change.arrivals}.intersection(stored)
    joined = merged.sources
    for bound_in in (by_policy, by_user) if sources != before and goes_on else ():
        joined = screen(joined, bound_in, terms.era, passes)
    left = expire(joined, terms, passes)
    counts["units_expired"], turns = _lost(joined, left.sources, before)
    counts["users_expired"] = int(bool(stored) and not left.sources)
    staying = {each.conversation_id for each in left.sources}
    has_lost = counts["units_expired"] or turns or not staying.issuperset(stored)
    counts[PURGED] = int(allowed != before or bool(has_lost))
    return Kept(
        Merged(left.sources, merged.remarks, merged.requests, merged.counts + counts), left.lapsed
    )


def _lost(
    before: Sequence[Source], after: Sequence[Source], stored: Sequence[Source]
) -> tuple[int, int]:
    """How many notes and turns went from `before` to `after`, of those that were `stored`."""
    if before == after:
        return 0, 0
    ids = {(each.conversation_id, unit.id) for each in after for unit in each.ir.units}
    held = {(each.conversation_id, unit.text) for each in stored for unit in each.ir.units}
    notes = sum(
        (each.conversation_id, unit.id) not in ids and (each.conversation_id, unit.text) in held
        for each in before
        for unit in each.ir.units
    )
    return notes, ((_turns(before) - _turns(after)) & _turns(stored)).total()


def _turns(sources: Sequence[Source]) -> Counter[tuple[str, str]]:
    return Counter(
        (each.conversation_id, text)
        for each in sources
        for message in (*(turn.message for turn in transcript_of(each).turns), *tail_only(each))
        if (text := text_of(message))
    )
