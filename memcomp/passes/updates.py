"""For supersession: what a later fact does to the earlier ones on its topic."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal

from memcomp.ir.topics import FIELD_OF, PLAN
from memcomp.ir.units import Memory, Unit
from memcomp.language.function_words import word_set
from memcomp.language.terms import wording

Outcome = Literal["ended", "overtaken"]

# A change of one of these ends what was said before, whatever its words.
_ONE_AT_A_TIME = word_set(
    "name age place dwelling job employer study partner language callme length"
)
# Another value of one of these, with no word of a change, leaves it unclear which holds.
_RIVALS = word_set("name age place job employer callme vehicle length")
# Of these people have few, so a change that names nothing is about the only one.
_FEW = word_set("diet vehicle device medicine allergy format tone units favourite")
_MAY_CONFLICT = _RIVALS | {"language", "favourite", "diet", "partner"}
_DIETS = word_set("vegan vegetarian veggie pescatarian pescetarian flexitarian carnivore")
_GOES_WITH = {("place", "dwelling"), ("employer", "job"), ("employer", "work"), ("job", "work")}
_TELLING_WEIGHT = 0.3
_MOST_OPEN = 200  # in one field, so that comparing them stays linear


def find_updates(units: Iterable[Unit], memory: Memory) -> dict[str, tuple[Outcome, Unit]]:
    """For each fact or plan that is no longer current: how surely so, and by which later one.

    `units` are in order of time. An `overtaken` note may still be true, but leaves the profile.
    """
    updates: dict[str, tuple[Outcome, Unit]] = {}
    standing: dict[tuple[str, str], list[Unit]] = {}
    is_between_people = memory.is_between_people
    for new in units:
        if not new.topics or "superseded" in new.tags:
            continue
        language = new.language or memory.language
        fields = dict.fromkeys(FIELD_OF.get(topic, PLAN) for topic in new.topics)
        if PLAN not in fields:
            for plan in standing.get((new.speaker, PLAN), ()):
                if plan.id not in updates and _fulfils(new, plan, language):
                    updates[plan.id] = "overtaken", new
        for field in fields:
            earlier = standing.get((new.speaker, field), [])[-_MOST_OPEN:]
            if field != PLAN:
                found = _outcomes(new, earlier, language)
                # Friends tell of much that only resembles a change, and what happened stays true.
                found |= {
                    old.id: "overtaken"
                    for old in earlier
                    if old.id in found and (is_between_people or old.kind == "event")
                }
                updates |= {old: (outcome, new) for old, outcome in found.items()}
            standing[new.speaker, field] = [
                *(old for old in earlier if old.id not in updates or updates[old.id][0] != "ended"),
                new,
            ]
    return updates


def _outcomes(new: Unit, earlier: Sequence[Unit], language: str) -> dict[str, Outcome]:
    changes = "replacing" in new.tags
    if "additional" in new.tags or not (changes or new.topics[0] in _MAY_CONFLICT):
        return {}
    value, ended = _terms(new.value, language), _terms(new.ended, language)
    # A new medicine does not end the illness that it is for.
    earlier = [old for old in earlier if _shares_a_topic(old, new) or _field(old) != "health"]
    # Within one turn, only what is ended by name ends.
    older = [old for old in earlier if old.turns[-1] != new.turns[-1] and not _is_ending(old)]
    said = {old.id: _terms(old.text, language) - _terms(old.ended, language) for old in earlier}
    named = [
        old
        for old in earlier
        if changes
        and _is_named(old, ended & said[old.id], language)
        and not (_is_ending(old) or ("replacing" in old.tags and old not in older))
    ]
    rivals = [
        old
        for old in older
        if _shares_a_topic(old, new) and not _repeats(new, value, old, said[old.id])
    ]
    if not changes:
        return _without_a_word_of_change(new, rivals, language) if value and not new.negated else {}
    outcomes: dict[str, Outcome] = {
        old.id: "overtaken" if _holds_more(old, new, language) else "ended" for old in named
    }
    told = _terms(new.text, language)
    is_one_of_several = named and not value
    again = [old for old in older if not named and _is_spoken_of_again(old, new, told, language)]
    outcomes |= {old.id: "ended" if old in rivals else "overtaken" for old in again}
    for old in rivals:
        topics = set(old.topics).intersection(new.topics)
        if topics & _ONE_AT_A_TIME and not is_one_of_several and not (again and len(topics) > 1):
            outcomes[old.id] = "ended"
        elif not (named or again) and _may_be_meant(topics, len(rivals) == 1, bool(ended)):
            outcomes.setdefault(old.id, "overtaken")
    if _field(new) == "instructions" and len(older) == 1 and not (outcomes or value or ended):
        outcomes[older[0].id] = "overtaken"  # "you can stop that now"
    turns = {old.turns[-1] for old in earlier if old.id in outcomes}
    for old in older:  # the flat goes with the town, and the role with the employer
        follows = any((topic, old.topics[0]) in _GOES_WITH for topic in new.topics)
        if follows and (old.turns[-1] in turns or not is_one_of_several):
            outcomes.setdefault(old.id, "overtaken")
    return outcomes


def _repeats(new: Unit, value: frozenset[str], old: Unit, said: frozenset[str]) -> bool:
    """Part of a name repeats it. But "metric units" does not repeat "imperial units"."""
    is_order = _field(new) == "instructions" and "replacing" in new.tags
    return old.negated == new.negated and bool(value & said) and (value <= said or not is_order)


def _is_named(old: Unit, shared: frozenset[str], language: str) -> bool:
    """By more than its verb: "stopped drinking" does not name "drinks coffee"."""
    verb = _terms(old.text.partition(" ")[0], language) if "own" in old.tags else frozenset()
    return bool(shared - verb or (shared and _terms(old.value, language) <= verb))


def _may_be_meant(topics: set[str], is_the_only_one: bool, names_another: bool) -> bool:
    """Whether a change that matches no earlier note by its words is about one on these topics."""
    if topics & _FEW:
        return is_the_only_one or not names_another
    return is_the_only_one and not names_another and "family" not in topics


def _without_a_word_of_change(
    new: Unit, rivals: Sequence[Unit], language: str
) -> dict[str, Outcome]:
    topic, outcomes = new.topics[0], dict[str, Outcome]()
    for old in (old for old in rivals if topic in old.topics and old.value):
        if topic == "language" or _is_the_same_favourite(old, new, language):
            outcomes[old.id] = "ended"
        elif (
            {old.value.lower(), new.value.lower()} <= _DIETS
            or topic in _RIVALS
            or (topic == "partner" and old.value.istitle() and new.value.istitle())
        ):
            outcomes[old.id] = "overtaken"
    return outcomes


def _is_spoken_of_again(old: Unit, new: Unit, told: frozenset[str], language: str) -> bool:
    """Whether a change that marks nothing as ended names the old value, other than as its own."""
    values = _terms(old.value, language)
    if old.negated == new.negated and "partner" not in new.topics:
        values -= _terms(new.value, language)
    return _is_named(old, values & told, language) or _is_the_same_favourite(old, new, language)


def _is_the_same_favourite(old: Unit, new: Unit, language: str) -> bool:
    if not old.topics[0] == new.topics[0] == "favourite":
        return False
    of_what = [_terms(each.text, language) - _terms(each.value, language) for each in (old, new)]
    return of_what[0] <= of_what[1]


def _holds_more(old: Unit, new: Unit, language: str) -> bool:
    """As "takes Zoloft and Advil" does without Advil, and "has a son with Tom" without Tom."""
    if _field(old) == "people" and not _shares_a_topic(old, new):
        return True
    return " and " in old.text and bool(_terms(old.value, language) - _terms(new.ended, language))


def _shares_a_topic(old: Unit, new: Unit) -> bool:
    return not set(old.topics).isdisjoint(new.topics)


def _field(unit: Unit) -> str:
    return FIELD_OF.get(unit.topics[0], PLAN)


def _is_ending(unit: Unit) -> bool:
    return bool(unit.ended) and not unit.value


def _fulfils(new: Unit, plan: Unit, language: str) -> bool:
    names = wording(plan.text, plan.language or language).names
    is_later = new.turns[-1] != plan.turns[-1]
    is_a_step = "replacing" in new.tags or new.topics[0] in ("place", "employer", "study")
    values = _terms(f"{new.value} {new.ended}", language)
    return is_later and is_a_step and not values.isdisjoint(names)


@lru_cache(maxsize=4096)
def _terms(text: str, language: str) -> frozenset[str]:
    """The words that tell one value from another. Of a value, a common one will do."""
    weights = wording(text, language).weights if text else {}
    return frozenset([term for term in weights if weights[term] >= _TELLING_WEIGHT] or weights)
