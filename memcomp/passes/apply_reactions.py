"""What one speaker's "me too" or "that's wrong" does to the other's last words."""

import re

from msgspec.structs import replace

from memcomp.ir.edit import joined_turns
from memcomp.ir.remarks import Remark
from memcomp.ir.tags import NOISE
from memcomp.ir.units import Memory, Unit
from memcomp.language import foreign
from memcomp.language.english.words import KIN, keys_of
from memcomp.language.function_words import word_set
from memcomp.language.terms import wording

_SAME = re.compile(r"me too|me neither|same here|(?:so|neither|nor) (?:do|am|did|have) i", re.I)
_ACCEPTS = re.compile(r"(?:\w+\W+)?let'?s (?:go with|do|use) (?:that|it)", re.I)
_WORKED = re.compile(r"(?:that|it) (?:fixed|solved|worked|helped|did it)\b", re.I)
_TIME = r"(?:\d\d?(?::\d\d)?(?: ?[ap]m)?|noon|\w+day|tomorrow)\b"
_PROPOSAL = re.compile(rf"let's .*\b{_TIME}", re.I)
_ANOTHER_TIME = re.compile(rf"(?:(?:can|could|shall) we|\w+ about|is|does) .*\b{_TIME}.*\?", re.I)
_HAVING = re.compile(r"(?:has|wants|doesn't (?:have|want)) (?:[a-z]+ )?[a-z]+$")
_ANIMALS = word_set("dogs cats pets horses puppies kittens snakes rabbits")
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
            continue
        if _WORKED.match(unit.text) and not unit.needs and "order" in units[at - 1].tags:
            units[at] = replace(
                unit,
                needs=(units[at - 1].id,),
                tags=unit.tagged("linked", "self", without=("anaphoric",)),
            )
            remarks.append(Remark("rewritten", "follows_antecedent", unit.id, units[at - 1].id))
            continue
        for place in _denied(units, at) if "denial" in unit.tags else _withdrawn(units, at):
            units[place] = replace(units[place], tags=units[place].tagged("denied"))
            remarks.append(Remark("closed", "denied_by", units[place].id, unit.id))
        said = units[at - 1]
        is_statement = said.origin == "embedded" and NOISE.isdisjoint(said.tags)
        if is_statement and (note := _shared(said, unit, unit.language or memory.language)):
            units[at] = note
            remarks.append(Remark("rewritten", "agrees_with", unit.id, said.id))
    return replace(memory, units=tuple(units)), remarks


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
    """In another's mouth, "loves son" would mean another son."""
    words = wording(said.text, "en").words
    if "own" not in said.tags or "addressed" in said.tags or "anaphoric" in said.tags:
        return False
    if not {"my", "our", "we", "us"}.isdisjoint(keys_of(words)):
        return False
    has_kin = any(each.classes & KIN and each.key not in _ANIMALS for each in words)
    return not has_kin or _HAVING.match(said.text) is not None


def _is_own_health(said: Unit) -> bool:
    """Outside English, where a note's relatives go unseen, only this is worth the risk."""
    return said.kind == "fact" and {"own", "health"} <= set(said.tags)


def _withdrawn(units: list[Unit], at: int) -> list[int]:
    """ "Can we do 7?" leaves "let's meet at 6" in doubt, whatever the answer."""
    if not _ANOTHER_TIME.fullmatch(units[at].text):
        return []
    standing = (each for each in _last_turn(units, at) if "denied" not in units[each].tags)
    return [each for each in standing if _PROPOSAL.match(units[each].text)]
