"""What an assistant tells a user about themselves from its memory is no new evidence."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from msgspec.structs import replace

from memcomp.ir.edit import remove_units
from memcomp.ir.remarks import Remark
from memcomp.ir.units import Memory, Unit
from memcomp.language.terms import wording
from memcomp.linking.evict_units import without_units
from memcomp.linking.link import Stretch, link, locate
from memcomp.linking.sources import Source

_ABOUT_THE_USER = re.compile(r"\b(?:your?|user)\b", re.I)
PREMISE = re.compile(r"(?:since|as|because|given) (?:that )?(?:your?|user)\b[^,]*, ", re.I)
_FRAMING = frozenset(wording("user mentioned said told remembers recalls knows", "en").weights)
_LEAST_ECHOED = 0.6

_Pair = tuple[str, str]


def drop_echoes(memory: Memory, stretches: Sequence[Stretch]) -> tuple[Memory, list[Remark]]:
    """Drop "you live in Lisbon" where the user said so in another, earlier conversation.

    Else it would outlast the user's own note when they move.
    """
    if len(stretches) < 2:
        return memory, []
    people = {entity.id for entity in memory.entities if entity.kind == "user"}
    needed = {other for unit in memory.units for other in unit.needs}
    first_said: dict[_Pair, str] = {}  # in which conversation
    units, remarks = [], []
    for unit in memory.units:
        language, where = unit.language or memory.language, locate(stretches, unit.turns[0])[0]
        if unit.speaker in people:
            for pair in pairwise(_terms(unit.text, language)):
                first_said.setdefault(pair, where)
        elif unit.id not in needed and _may_echo(unit, language):
            premise = PREMISE.match(unit.text)
            if _is_echo(_terms(premise[0] if premise else unit.text, language), first_said, where):
                remarks.append(Remark("rewritten" if premise else "dropped", "echo", unit.id))
                if premise and (rest := unit.text[premise.end() :]):
                    unit = replace(unit, text=rest, short="")
        units.append(unit)
    dropped = dict.fromkeys(remark.unit for remark in remarks if remark.action == "dropped")
    return replace(memory, units=remove_units(units, dropped)), remarks


def without_echoes_of(gone: Collection[Source], rest: Sequence[Source]) -> list[Source]:
    """`rest` without what echoes only `gone`, which would pass for news once that has left."""
    before, after = (
        {remark.unit for remark in drop_echoes(*link(sources))[1]}
        for sources in ([*gone, *rest], rest)
    )
    return [without_units(source, before - after) for source in rest]


def _may_echo(unit: Unit, language: str) -> bool:
    if not {"action", "call", "result", "pinned"}.isdisjoint(unit.tags):
        return False
    return language != "en" or bool(_ABOUT_THE_USER.search(unit.text))


def _terms(text: str, language: str) -> list[str]:
    return [term for term in wording(text, language).weights if term not in _FRAMING]


def _is_echo(terms: list[str], first_said: dict[_Pair, str], where: str) -> bool:
    old = {
        term for pair in pairwise(terms) if first_said.get(pair, where) != where for term in pair
    }
    return bool(old) and len(old) >= _LEAST_ECHOED * len(terms)
