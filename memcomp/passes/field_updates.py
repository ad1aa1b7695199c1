"""For supersession: what a later note does to the entries of a team's own fields."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from memcomp.ir.tags import CHANGED, SOLE
from memcomp.ir.units import Unit
from memcomp.ir.verdicts import is_overruled
from memcomp.language.english.choices import value_terms
from memcomp.language.english.listed import items_of, without_item
from memcomp.language.terms import wording
from memcomp.passes.updates import Outcome

_MOST_OPEN = 400  # of one speaker's entries, so that comparing them stays linear


@dataclass(slots=True)
class FieldUpdates:
    """By the earlier note's id, each with the later note. A `shortened` one lost an item."""

    outcomes: dict[str, tuple[Outcome, Unit]] = field(default_factory=dict)
    shortened: dict[str, tuple[Unit, Unit]] = field(default_factory=dict)


def update_fields(units: Iterable[Unit], language: str) -> FieldUpdates:
    """`units` are in order of time."""
    updates = FieldUpdates()
    standing: dict[str, dict[str, Unit]] = {}
    for new in units:
        if "superseded" in new.tags or not (new.slots or new.field_ended):
            continue
        entries = standing.setdefault(new.speaker, {})
        earlier = list(entries.values())[-_MOST_OPEN:] if new.field or new.field_ended else []
        for old in earlier:
            spoken = old.language or language
            if (outcome := _outcome(old, new, spoken)) is None:
                continue
            if is_overruled(old, new):
                if not _is_rival(old, new):
                    continue
                outcome = "overtaken"  # it may still be true, but its field holds one value
            if outcome == "ended" and (rest := _rest(old, new, spoken)):
                if rest.text != old.text:
                    entries[old.id], updates.shortened[old.id] = rest, (rest, new)
                    continue
                outcome = "overtaken"
            updates.outcomes[old.id] = outcome, new
            if outcome == "ended":
                del entries[old.id]
        if new.slots:
            entries[new.id] = new
    return updates


def _outcome(old: Unit, new: Unit, language: str) -> Outcome | None:
    is_one_breath = old.turns[-1] == new.turns[-1] and {"correction", CHANGED}.isdisjoint(new.tags)
    if is_one_breath or not (old.field or new.field):
        return None
    if old.field != new.field:  # only a change that names all of a value reaches across fields
        said, ended = value_terms(old.text, language), items_of(new.field_ended)
        held = value_terms(old.field_value if old.field else old.value, language)
        named = (value_terms(each, language) for each in ended if CHANGED in new.tags)
        return "ended" if any(terms & held and terms <= said for terms in named) else None
    if _names(new.field_ended, old.field_value, language):
        return "ended"
    if not old.field_value and CHANGED not in old.tags:  # a refusal stands until it is taken back
        is_lifted = _names(new.field_value, old.field_ended, language)
        return "ended" if is_lifted else None
    if not _is_rival(old, new):
        return None
    was, now = (value_terms(each.field_value, language) for each in (old, new))
    if was == now:
        return None
    # A value is named first, and what follows qualifies it: "aisle on long flights".
    first = (value_terms(each.field_value.split()[0], language) for each in (old, new))
    is_other = all(map(frozenset.isdisjoint, first, (now, was)))
    is_other = is_other or (CHANGED in new.tags and not was <= now)
    return "ended" if is_other else "overtaken"


def _is_rival(old: Unit, new: Unit) -> bool:
    is_sole = old.field == new.field and (SOLE in old.tags or SOLE in new.tags)
    return is_sole and bool(old.field_value and new.field_value)


def _names(words: str, value: str, language: str) -> bool:
    """Whether an item of `words` is one of `value`: "Marriott" is "Marriott Bonvoy"."""
    for item in items_of(words):
        terms = value_terms(item, language)
        names = terms.intersection(wording(f"the {item}", language).names)
        for held in (value_terms(each, language) for each in items_of(value)):
            if terms and held and (terms <= held or held <= terms or (names and names <= held)):
                return True
    return False


def _rest(old: Unit, new: Unit, language: str) -> Unit | None:
    """What is left of a list of which `new` ends a part. Its text stays if it cannot be cut."""
    items, text = items_of(old.field_value), old.text
    gone = [item for item in items if _names(new.field_ended, item, language)]
    if not gone or gone == items or _is_rival(old, new):
        return None
    for item in gone:
        if not (text := without_item(text, item)):
            return old
    kept = ", ".join(item for item in items if item not in gone)
    return replace(old, text=text, short="", field_value=kept)
