"""What one speaker's "me too" or "that's wrong" does to the other's last words."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from memcomp.ir.edit import joined_turns
from memcomp.ir.remarks import Remark
from memcomp.ir.tags import NOISE
from memcomp.ir.units import Memory, Unit
from memcomp.language import foreign
from memcomp.language.english import reactions, replies

_SAME = re.compile(r"me too|me neither|same here|(?:so|neither|nor) (?:do|am|did|have) i", re.I)
_ACCEPTS = re.compile(r"(?:\w+\W+)?let'?s (?:go with|do|use) (?:that|it)", re.I)
_WORKED = re.compile(r"(?:that|it) (?:fixed|solved|worked|helped|did it)\b", re.I)
_PROPOSAL = re.compile(r"let's |(?:can|could|shall|should) we |(?:do you )?want to ", re.I)
_SECOND_THOUGHT = re.compile(r"n't\b(?! wait)|\b(?:not|actually|kidding|jk|but)\b", re.I)
_LONGEST_TURN_UNITS = 12
_PROPOSAL_REACH_TURNS = 2


def apply_reactions(memory: Memory) -> tuple[Memory, list[Remark]]:
    """Mark what was denied as dead, and give "me too" the words that it agrees with.

    A request and the assistant's direct yes or no to it are shown together.
    """
    units, remarks = list(memory.units), []
    for at, unit in enumerate(memory.units):
        opens_turn = at > 0 and units[at - 1].speaker != unit.speaker
        if not opens_turn or unit.origin != "embedded":
            continue
        if "reply" in unit.tags:
            if not unit.needs and "request" in units[at - 1].tags:
                units[at] = replace(unit, needs=(units[at - 1].id,))
                remarks.append(Remark("rewritten", "follows_antecedent", unit.id, units[at - 1].id))
            continue
        if _WORKED.match(unit.text) and not unit.needs and "order" in units[at - 1].tags:
            units[at] = replace(
                unit,
                needs=(units[at - 1].id,),
                tags=unit.tagged("linked", "self", without=("anaphoric",)),
            )
            remarks.append(Remark("rewritten", "follows_antecedent", unit.id, units[at - 1].id))
            continue
        if "denial" in unit.tags:
            for place in _denied(units, at):
                units[place] = replace(units[place], tags=units[place].tagged("denied"))
                remarks.append(Remark("closed", "denied_by", units[place].id, unit.id))
        said = units[at - 1]
        if said.origin != "embedded" or (NOISE.isdisjoint(unit.tags) and not _is_brief(unit)):
            continue
        if "question" in said.tags:
            remarks += _agree_on_time(units, at)
        elif NOISE.isdisjoint(said.tags) and (
            note := _shared(said, unit, unit.language or memory.language)
        ):
            units[at] = note
            remarks.append(Remark("rewritten", "agrees_with", unit.id, said.id))
    return replace(memory, units=tuple(units)), remarks


def _is_brief(unit: Unit) -> bool:
    """As "7 works" is."""
    return "own" not in unit.tags and unit.text.count(" ") < 4


def _last_turn(units: list[Unit], at: int) -> list[int]:
    turn = units[at - 1].turns[-1]
    places = range(max(0, at - _LONGEST_TURN_UNITS), at)
    return [place for place in places if units[place].turns[-1] == turn]


def _denied(units: list[Unit], at: int) -> list[int]:
    """A plain "no" denies only what was said about its speaker, and never answers a question."""
    places = _last_turn(units, at)
    if any("question" in units[place].tags or "request" in units[place].tags for place in places):
        return []
    denied = ("addressed", "information") if "objection" in units[at].tags else ("addressed",)
    said = [place for place in places if NOISE.isdisjoint(units[place].tags)]
    if "objection" not in units[at].tags:
        said = [place for place in said[-1:] if units[place].modality == "actual"]
    return [place for place in said if any(tag in units[place].tags for tag in denied)]


def _shared(said: Unit, reaction: Unit, language: str) -> Unit | None:
    words = reaction.text.rstrip(".! ")
    if NOISE.isdisjoint(reaction.tags):
        return None
    tags: tuple[str, ...]
    if language != "en":
        if not foreign.is_agreement(words, language) or not _is_own_health(said):
            return None
        text, tags = said.text, ("health", "own", "self")
    elif _SAME.fullmatch(words) and _holds_for_anyone(said):
        if said.kind == "event" or said.predicate:
            return None  # "me too" after a story is sympathy
        text, tags = said.text, ("health",) * ("health" in said.tags) + ("own", "self")
    elif _ACCEPTS.fullmatch(words) and said.text.startswith("recommends "):
        text, tags = "chose " + said.text.removeprefix("recommends "), ("own", "self")
    else:
        return None
    return replace(
        reaction, text=text, negated=said.negated, turns=joined_turns(said, reaction), tags=tags
    )


def _holds_for_anyone(said: Unit) -> bool:
    if "own" not in said.tags or "addressed" in said.tags or "anaphoric" in said.tags:
        return False
    return not reactions.is_tied_to_speaker(said.text)


def _is_own_health(said: Unit) -> bool:
    """Outside English, where a note's relatives go unseen, only this is worth the risk."""
    return said.kind == "fact" and {"own", "health"} <= set(said.tags)


def _is_taken_back(units: Sequence[Unit], at: int) -> bool:
    """As in "Sure. Actually no, I can't"."""
    following = [each for each in units[at + 1 : at + 3] if each.turns[-1] == units[at].turns[-1]]
    return any("denial" in each.tags or _SECOND_THOUGHT.search(each.text) for each in following)


def _agree_on_time(units: list[Unit], at: int) -> list[Remark]:
    """ "Sure" after "Let's meet at 6" and "Can we do 7?" replaces the proposal."""
    question, reply = units[at - 1], units[at]
    if not reactions.is_counter_proposal(question.text) or not replies.consents(reply.text):
        return []
    if _is_taken_back(units, at):
        return []
    for place in reversed(range(max(0, at - _LONGEST_TURN_UNITS), at - 1)):
        proposal = units[place]
        if proposal.turns[-1] < question.turns[-1] - _PROPOSAL_REACH_TURNS:
            break
        proposes = "question" in proposal.tags or _PROPOSAL.match(proposal.text)
        if proposes and (text := reactions.rescheduled(proposal.text, question.text)):
            opening = _PROPOSAL.match(text)
            text = f"agreed to {text[opening.end() :]}" if opening else f"agreed: {text}"
            turns = joined_turns(proposal, question, reply)
            tags = reply.tagged("own", "self", without=(*NOISE, "affirmation", "fragment"))
            units[at] = replace(
                reply,
                text=text,
                short="",
                turns=turns,
                negated=False,
                modality="planned",
                tags=tags,
            )
            units[place] = replace(proposal, tags=proposal.tagged("denied"))
            return [
                Remark("closed", "denied_by", proposal.id, reply.id),
                Remark("rewritten", "agrees_with", reply.id, question.id),
            ]
    return []
