"""Fact folding: one unit for one claim, with all of its sources."""

from collections import Counter

from msgspec.structs import replace

from memcomp.ir.edit import joined_turns, remove_units
from memcomp.ir.remarks import Remark
from memcomp.ir.tags import CHANGED, NOISE, PRIORITY
from memcomp.ir.units import Memory, Unit
from memcomp.language.english.choices import value_terms
from memcomp.language.english.grammar import word_set
from memcomp.language.terms import skeleton, wording

# A phrase that opens with one of these adds detail: "plays tennis" follows from "plays tennis
# with friends". "Has dog" does not follow from "has dog allergy".
_ADDS_DETAIL = word_set("at in on with for from since and because")
_CONTEXTUAL = NOISE | {"anaphoric", "fragment", "dependent"}

_Claim = tuple[object, ...]


def fold_facts(memory: Memory) -> tuple[Memory, list[Remark]]:
    """Merge equal, paraphrased and entailed notes, by hashing instead of comparing pairs.

    Notes that differ in subject, number, name, negation, modality or date never merge.
    """
    first: dict[_Claim, Unit] = {}
    groups: dict[str, list[Unit]] = {}
    remarks = []
    for unit in (*_with_a_likely_twin(memory), *_in_own_fields(memory)):
        language = unit.language or memory.language
        kept = first.setdefault((_choice if unit.field else _claim)(unit, language), unit)
        groups.setdefault(kept.id, []).append(unit)
        if kept is not unit:
            reason = "duplicate" if kept.text.casefold() == unit.text.casefold() else "paraphrase"
            remarks.append(Remark("merged", reason, unit.id, kept.id))
    for claim, unit in sorted(first.items(), key=lambda item: -len(item[1].text)):
        if unit.negated or unit.modality != "actual" or unit.id not in groups:
            continue
        for weaker in _entailed(claim):
            implied = first.get(weaker)
            if implied and implied.id in groups:
                groups[unit.id] += groups.pop(implied.id)
                remarks.append(Remark("merged", "entailed", implied.id, unit.id))
    if not remarks:
        return memory, remarks
    units = (_merged(groups[unit.id]) if unit.id in groups else unit for unit in memory.units)
    heirs = {remark.unit: remark.into for remark in remarks}
    return replace(memory, units=remove_units(units, heirs)), remarks


def _with_a_likely_twin(memory: Memory) -> list[Unit]:
    """Notes that merge open alike, and most notes open as no other does."""
    units = [
        unit
        for unit in memory.units
        if unit.kind != "summary"
        and not unit.field
        and _CONTEXTUAL.isdisjoint(unit.tags)
        and unit.origin != "edit"
    ]
    openings = [
        (unit.speaker, skeleton(unit.text, unit.language or memory.language, 2)) for unit in units
    ]
    counts = Counter(openings)
    return [unit for unit, opening in zip(units, openings, strict=True) if counts[opening] > 1]


def _in_own_fields(memory: Memory) -> list[Unit]:
    """The newest edit leads, so that a value keeps the words and the id of its typing."""
    units = [unit for unit in memory.units if unit.field]
    typed = [unit for unit in reversed(units) if unit.origin == "edit"]
    return typed + [unit for unit in units if unit.origin != "edit"]


def _choice(unit: Unit, language: str) -> _Claim:
    """In a team's own field the same value is the same claim, in whatever words."""
    value, ended = (value_terms(each, language) for each in (unit.field_value, unit.field_ended))
    is_news = CHANGED in unit.tags
    named = (value, None if value and is_news else ended or None, is_news and not value)
    stale = (unit.closed, "superseded" in unit.tags, "overtaken" in unit.tags)
    return (), unit.speaker, unit.field, named if value or ended else unit.text, stale


def _claim(unit: Unit, language: str) -> _Claim:
    said, parts = wording(unit.text, language), skeleton(unit.text, language)
    # The same words on another day tell of another event, and a plan may be another plan.
    day = unit.start or (unit.said if unit.kind == "event" or "request" in unit.tags else None)
    tense = (unit.kind, said.words[0].key.endswith("ing") if said.words else False)
    stale = (unit.closed, "superseded" in unit.tags, "overtaken" in unit.tags, unit.voice)
    return (
        parts,
        (unit.speaker, unit.about, unit.origin, unit.negated, unit.modality, unit.needs),
        (tense, day, unit.end, stale, frozenset(said.names), said.numbers),
    )


def _entailed(claim: _Claim) -> list[_Claim]:
    parts = claim[0]
    assert isinstance(parts, tuple)
    return [(parts[:end], *claim[1:]) for end in range(2, len(parts)) if parts[end] in _ADDS_DETAIL]


def _merged(group: list[Unit]) -> Unit:
    kept = group[0]
    if len(group) == 1:
        return kept
    urgent = [tag for tag in PRIORITY if any(tag in unit.tags for unit in group)]
    covers = tuple(dict.fromkeys(covered for unit in group for covered in unit.covers))
    saliences = [unit.salience for unit in group if unit.salience is not None]
    told = next((unit for unit in group if unit.topics), kept)
    return replace(
        kept,
        topics=told.topics,
        value=told.value,
        weight=told.weight,
        turns=joined_turns(*group),
        tags=kept.tagged("repeated", *urgent),
        covers=tuple(covered for covered in covers if covered != kept.id),
        salience=max(saliences, default=None),
    )
