"""What the terms keep of tonight's turns, decided before a model reads any of them."""

from collections.abc import Callable, Collection
from dataclasses import replace as with_fields

from msgspec.structs import replace

from memcomp.conversation import Conversation
from memcomp.frontend.exclude import emptied
from memcomp.linking.arrivals import Joined
from memcomp.linking.parts.join import Join
from memcomp.linking.parts.seams import Sanitized
from memcomp.linking.policies.ages import days_of
from memcomp.linking.policies.expiring import is_too_old
from memcomp.linking.policies.own_exclusions import OwnExclusion, asked_in, bound_turns
from memcomp.linking.policies.screening import without_bound
from memcomp.linking.policies.terms import Terms
from memcomp.linking.policies.withholding import withheld
from memcomp.linking.sources import Source, transcript_of
from memcomp.linking.transcript import Turn


def hold_back(join: Join, era: int, has_lapsed: Callable[[Turn], bool]) -> bool:
    """Leave unread what was withheld in this era. True if an earlier one's can be read again."""
    is_released = False
    for slot in join.slots:
        turn = slot.turn
        if slot.stored_at is None and has_lapsed(turn):
            slot.turn, slot.read = withheld(turn, era, expired=True), None
        elif turn.withheld == era and turn.sealed:
            slot.read = None
        elif slot.read and 0 < turn.withheld < era:
            is_released = True
    return is_released


def asked_tonight(conversation_id: str, join: Join) -> list[OwnExclusion]:
    slots = join.slots
    messages = [
        replace(
            slot.turn.message, content=(slot.read or slot.turn.message).content or slot.turn.frame
        )
        for slot in slots
    ]
    return asked_in(conversation_id, [slot.turn for slot in slots], messages)


def asked_earlier(source: Source) -> list[OwnExclusion]:
    """In a conversation whose front end took such a request for an instruction like any other."""
    turns, told = transcript_of(source).turns, dict[int, str]()
    for unit in source.ir.units:
        if "instruction" in unit.tags:
            said = unit.text.removeprefix("instruction: ")
            told[unit.turns[-1]] = f"{told.get(unit.turns[-1], '')} {said}.".strip()
    messages = [
        replace(turn.message, content=turn.message.content or told.get(at, turn.frame))
        for at, turn in enumerate(turns)
    ]
    return asked_in(source.conversation_id, turns, messages)


def under_terms(conversation_id: str, sanitized: Sanitized, terms: Terms) -> Sanitized:
    """Without what the user has excluded elsewhere, and with each turn that lost text marked."""
    turns = sanitized.turns
    bound = bound_turns(terms.own, conversation_id, turns)
    messages = without_bound([turn.message for turn in turns], bound)
    excluded = {change.turn for change in sanitized.changes if change.reason == "excluded"}
    marked = tuple(
        replace(turn, message=message, mark=turn.weak_mark, withheld=terms.era)
        if at in excluded or message != turn.message
        else turn
        for at, (turn, message) in enumerate(zip(turns, messages, strict=True))
    )
    return with_fields(sanitized, turns=marked)


def for_a_model(clean: Conversation, sanitized: Sanitized, terms: Terms) -> Conversation:
    """With the topics that each turn must not hold.

    It lacks the turns that are too old to be kept, whose echoes the embedded notes will find.
    """
    bound = bound_turns(terms.own, clean.conversation_id, sanitized.turns)
    if bound or terms.policy.exclude:
        excluded = (
            (*terms.policy.exclude, *(topic for topic, among in bound.items() if at in among))
            for at in range(len(clean.messages))
        )
        clean = replace(clean, excluded=tuple(excluded))
    days = days_of(sanitized.turns, terms.undated_on) if terms.policy.max_age_days else ()
    return emptied(clean, {at for at, day in enumerate(days) if is_too_old(day, terms)})


def without_marked(joined: Joined, marked: Collection[int], era: int) -> Joined:
    """The turns in which a model found an excluded topic lose their text and their stored notes."""
    turns = tuple(
        withheld(turn, era, expired=False) if at in marked else turn
        for at, turn in enumerate(joined.transcript.turns)
    )
    return with_fields(
        joined,
        transcript=replace(joined.transcript, turns=turns),
        settled=frozenset(was for was in joined.settled if joined.moved[was] not in marked),
    )
