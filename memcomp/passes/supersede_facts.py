"""A later value wins. The older one is closed with its dates, and never shown as current."""

import re
from datetime import date
from operator import attrgetter

from msgspec.structs import replace

from memcomp.ir.edit import remove_units
from memcomp.ir.remarks import Remark
from memcomp.ir.tags import NOISE, OUTLIVED
from memcomp.ir.units import Memory, Unit
from memcomp.ir.verdicts import ended_by_verdict, is_overruled
from memcomp.language.english.claims import (
    are_at_other_times,
    are_day_and_hour,
    is_one_role_of_many,
    read_claim,
)
from memcomp.language.english.endings import Ending, could_end, read_ending
from memcomp.language.english.places import is_a_place, may_be_nested
from memcomp.language.english.revisions import in_the_past
from memcomp.language.english.words import stem
from memcomp.language.terms import skeleton, wording
from memcomp.passes.disowning import find_disowned
from memcomp.passes.field_updates import update_fields
from memcomp.passes.slips import mend_slips
from memcomp.passes.updates import find_updates

_MOST_CURRENT = 200  # of the notes in one slot, so that comparing them stays linear
_LONG_AGO = re.compile(r"\b(?:when|ago|as (?:a )?(?:kid|child|teen))\b")
_ONE_ATTRIBUTE = ("attribute:", "booked:", "changed:", "value:")


def supersede_facts(memory: Memory) -> tuple[Memory, list[Remark]]:
    """Close a city, job, count, booking or habit that the same person later changed or denied.

    A slip that was corrected at once was never true, so it is merged into its correction.
    """
    disowned = find_disowned(memory)
    if disowned:
        summaries = _summaries_of({remark.unit for remark in disowned}, memory.units)
        disowned += [Remark("dropped", "stale_summary", summary) for summary in summaries]
        gone = dict.fromkeys(remark.unit for remark in disowned)
        memory = replace(memory, units=remove_units(memory.units, gone))
    units, remarks = mend_slips(memory)
    remarks += disowned
    by_id = {unit.id: unit for unit in units}
    current: dict[tuple[object, ...], list[Unit]] = {}
    successors: dict[str, Unit] = {}
    latest: dict[str, str] = {}
    in_order = sorted(units, key=attrgetter("said")) if all(unit.said for unit in units) else units
    general = [unit for unit in in_order if not unit.field]
    for unit in general:
        language = unit.language or memory.language
        if unit.modality != "actual" or unit.voice != "own" or unit.kind in ("relation", "summary"):
            continue
        if "superseded" in unit.tags or "doubtful" in unit.tags or not NOISE.isdisjoint(unit.tags):
            continue
        if unit.origin == "model" and language == "en" and not unit.predicate and not unit.negated:
            predicate, value = read_claim(unit.text)
            unit = replace(unit, predicate=predicate, object=value)
        if ending := _ending(unit, language):
            for left in ((unit.about, slot) for slot in ending.slots):
                older = current.get(left, [])[-_MOST_CURRENT:]
                ended = _ended(unit, ending, older, latest.get(unit.speaker))
                successors |= {old.id: unit for old in ended}
                current[left] = [old for old in older if old.id not in successors]
        elif habit := _habit_slot(unit):
            current.setdefault(habit, []).append(unit)
        latest[unit.speaker] = unit.id
        if slot := _slot(unit, language):
            older = current.get(slot, [])
            successors |= {old.id: unit for old in older if _overtakes(unit, old, language)}
            older = [old for old in older[-_MOST_CURRENT:] if old.id not in successors]
            if not _is_history(unit, older):
                older.append(unit)
            current[slot] = older
    successors = {old: new for old, new in successors.items() if not is_overruled(by_id[old], new)}
    judged = ended_by_verdict(units).items()
    successors |= {old: new for old, new in judged if "superseded" not in by_id[old].tags}
    updates = find_updates(general, memory)
    updates = {old: each for old, each in updates.items() if not is_overruled(by_id[old], each[1])}
    in_fields = update_fields(in_order, memory.language)
    for shortened, new in in_fields.shortened.values():
        by_id[shortened.id] = shortened
        remarks.append(Remark("rewritten", "item_ended", shortened.id, new.id))
    for old, (outcome, new) in (updates | in_fields.outcomes).items():
        if outcome == "ended":
            successors.setdefault(old, new)
        elif old not in successors and "overtaken" not in by_id[old].tags:
            by_id[old] = replace(by_id[old], tags=by_id[old].tagged("overtaken"))
            remarks.append(Remark("rewritten", "overtaken", old, new.id))
    for unit in units:  # a model's restatement of a closed note is as stale as the note
        if unit.origin == "model" and unit.kind != "summary" and "superseded" not in unit.tags:
            stale = [successors[old] for old in unit.covers if old in successors]
            if stale and stale[0].turns[-1] > unit.turns[-1]:
                successors.setdefault(unit.id, stale[0])
    outlived = {u.id: u.closed for u in units if OUTLIVED in u.tags and "superseded" not in u.tags}
    closed = {old: _changed_on(new) for old, new in successors.items()} | outlived
    for old, day in closed.items():
        by_id[old] = _closed(by_id[old], day, by_id[old].language or memory.language)
        why = (OUTLIVED, old, None) if old in outlived else ("superseded", old, successors[old].id)
        remarks.append(Remark("closed", *why))
    stale_summaries = _summaries_of(set(closed), units)
    remarks += [Remark("dropped", "stale_summary", summary) for summary in stale_summaries]
    kept = remove_units(by_id.values(), dict.fromkeys(stale_summaries))
    return replace(memory, units=kept), remarks


def _summaries_of(closed: set[str], units: tuple[Unit, ...]) -> list[str]:
    """The summaries that would show a closed note as current, at any level."""
    stale = []
    for unit in units if closed else ():  # a summary follows what it sums up
        if unit.kind == "summary" and not closed.isdisjoint(unit.covers):
            closed.add(unit.id)
            stale.append(unit.id)
    return stale


def _slot(unit: Unit, language: str) -> tuple[object, ...] | None:
    """Notes in one slot cannot differ and both be true now."""
    if unit.predicate and not unit.negated:
        is_attribute = unit.predicate.startswith(_ONE_ATTRIBUTE)
        return (unit.about, "attribute" if is_attribute else unit.predicate)
    if unit.kind == "fact" and "own" in unit.tags and not unit.needs and not unit.start:
        return (unit.about, skeleton(unit.text, language))
    return None


def _ending(unit: Unit, language: str) -> Ending | None:
    if unit.negated and unit.predicate:
        return Ending((unit.predicate,), unit.object)
    ending = read_ending(unit.text) if language == "en" else None
    is_anothers = ending and "third_party" in unit.tags and not unit.subject
    return None if is_anothers else ending


def _habit_slot(unit: Unit) -> tuple[object, ...] | None:
    if unit.kind != "fact" or "own" not in unit.tags or unit.negated or not could_end(unit.text):
        return None
    return (unit.about, unit.text.partition(" ")[0])


def _ended(unit: Unit, ending: Ending, older: list[Unit], latest: str | None) -> list[Unit]:
    if ending.points_back:
        older = [old for old in older if old.id == latest]
    ended = [old for old in older if _ends(unit, ending, old)]
    is_unclear = ending.slots == ("attribute",) and len({old.predicate for old in ended}) > 1
    return [] if is_unclear else ended


def _ends(unit: Unit, ending: Ending, old: Unit) -> bool:
    if ending.value:
        return _same_value(ending.value, old.object)
    if ending.slots == ("attribute",):  # "appointment" is the dentist's, but not the other way
        return ending.terms <= _terms(old) or _terms(old) <= ending.terms
    if not ending.terms and not ending.whole:
        return not _is_before(unit, old)
    terms = wording(old.text, "en").weights.keys()
    is_meant = len(terms) == 1 if ending.whole else ending.terms <= terms
    return is_meant and not _is_before(unit, old)


def _is_before(unit: Unit, old: Unit) -> bool:
    return bool(unit.end and old.said and unit.end < old.said)


def _terms(unit: Unit) -> set[str]:
    return set(unit.predicate.partition(":")[2].split("_"))


def _overtakes(new: Unit, old: Unit, language: str) -> bool:
    if not new.predicate or new.negated:
        return new.negated != old.negated and new.turns[-1] != old.turns[-1]
    if _same_value(new.object, old.object) or "additional" in new.tags:
        return False
    if new.predicate == "job" and " is a" in f" {new.text}" and is_one_role_of_many(new.text):
        return False
    announced = "correction" in new.tags or new.predicate.startswith("changed:")
    if new.turns[-1] == old.turns[-1] and not announced:
        return False
    if new.predicate.startswith(_ONE_ATTRIBUTE):
        new_terms, old_terms = _terms(new), _terms(old)
        if are_day_and_hour(new.object, old.object):
            return False
        if announced:
            return new_terms <= old_terms or old_terms <= new_terms
        # Two bookings may both stand, and so may the ages of two sons.
        exclusive = new.predicate.startswith("attribute:") or "now" in new.text.split()
        return new_terms == old_terms and exclusive
    if new.predicate == "lives_in" and language == "en":
        restates = new.kind == "fact" and "now" not in new.text.split()
        if not is_a_place(new.object) or (restates and may_be_nested(new.object, old.object)):
            return False
    elif new.kind == "fact" and are_at_other_times(new.text, old.text):
        return False
    if new.predicate == "car" and "now" not in new.text.split():
        return False
    return not _is_history(new, [old])


def _is_history(unit: Unit, current: list[Unit]) -> bool:
    """Whether the note tells of a change from before the value that is known to be current."""
    if unit.kind != "event" or not current or unit.predicate.startswith(_ONE_ATTRIBUTE):
        return False
    if not unit.end:
        return _LONG_AGO.search(unit.text) is not None
    latest = current[-1]
    known = latest.start if latest.kind == "event" and latest.start else latest.said
    return known is not None and unit.end < known


def _same_value(one: str, other: str) -> bool:
    """Whether one value is the other or part of it, as "Lisbon" is of "Lisbon Portugal"."""
    first, second = ({stem(part) for part in value.casefold().split()} for value in (one, other))
    return first <= second or second <= first


def _changed_on(successor: Unit) -> date | None:
    if successor.kind == "event" and successor.start and successor.start == successor.end:
        return min(successor.start, successor.said or successor.start)
    return successor.said


def _closed(unit: Unit, changed: date | None, language: str) -> Unit:
    is_reworded = language == "en" and unit.kind == "fact" and unit.origin != "edit"
    text = in_the_past(unit.text) if is_reworded else unit.text
    return replace(unit, text=text, short="", closed=changed, tags=unit.tagged("superseded"))
