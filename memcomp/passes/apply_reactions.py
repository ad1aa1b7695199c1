"""What one speaker's "me too" or "that's wrong" does to the other's last words."""

import re

from msgspec.structs import replace

from memcomp.ir.edit import joined_turns
from memcomp.ir.remarks import Remark
from memcomp.ir.tags import NOISE
from memcomp.ir.units import Memory, Unit

_SAME = re.compile(r"me too|me neither|same here|(?:so|neither|nor) (?:do|am|did|have) i", re.I)
_ACCEPTS = re.compile(r"(?:\w+\W+)?let'?s (?:go with|do|use) (?:that|it)", re.I)
_LONGEST_TURN_UNITS = 12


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
        elif "denial" in unit.tags:
            for place in _denied(units, at):
                units[place] = replace(units[place], tags=units[place].tagged("denied"))
                remarks.append(Remark("closed", "denied_by", units[place].id, unit.id))
        elif not NOISE.isdisjoint(unit.tags) and (shared := _shared(units[at - 1], unit)):
            units[at] = shared
            remarks.append(Remark("rewritten", "agrees_with", unit.id, units[at - 1].id))
    return replace(memory, units=tuple(units)), remarks


def _denied(units: list[Unit], at: int) -> list[int]:
    """A plain "no" denies only what was said about its speaker, and never answers a question."""
    turn = units[at - 1].turns[-1]
    places = [
        place
        for place in range(max(0, at - _LONGEST_TURN_UNITS), at)
        if units[place].turns[-1] == turn
    ]
    if any("question" in units[place].tags or "request" in units[place].tags for place in places):
        return []
    denied = ("addressed", "information") if "objection" in units[at].tags else ("addressed",)
    said = [place for place in places if NOISE.isdisjoint(units[place].tags)]
    if "objection" not in units[at].tags:
        said = [place for place in said[-1:] if units[place].modality == "actual"]
    return [place for place in said if any(tag in units[place].tags for tag in denied)]


def _shared(said: Unit, reaction: Unit) -> Unit | None:
    words = reaction.text.rstrip(".! ")
    if said.origin != "embedded" or not NOISE.isdisjoint(said.tags):
        return None
    if _SAME.fullmatch(words) and "own" in said.tags and "addressed" not in said.tags:
        if said.kind == "event" or "anaphoric" in said.tags or said.predicate:
            return None  # "me too" after a story is sympathy
        text, tags = said.text, ("own", "self")
    elif _ACCEPTS.fullmatch(words) and said.text.startswith("recommends "):
        text, tags = "chose " + said.text.removeprefix("recommends "), ("own", "self")
    else:
        return None
    return replace(
        reaction, text=text, negated=said.negated, turns=joined_turns(said, reaction), tags=tags
    )
