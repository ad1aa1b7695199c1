"""What an English note leans on, if its pronoun cannot be replaced by a name."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from memcomp.ir.edit import joined_turns
from memcomp.ir.tags import LEANING
from memcomp.ir.units import Unit
from memcomp.language.english.pointers import Pointer, can_mean, free_pointer, is_thin
from memcomp.language.english.questions import quote_question
from memcomp.language.english.words import (
    CAPITALISED,
    GERUND,
    THING,
    TIME,
    Words,
    classes_in,
    keys_of,
)
from memcomp.language.terms import wording

_NOUN = THING | CAPITALISED
_COURTESY = frozenset({"greeting", "filler", "boilerplate"})
_IT_IS = r"(?i:(?:it|that)'s|(?:this|it) (?:is|was)) "
_IDENTIFYING = re.compile(rf"{_IT_IS}(?:my |our |an? (?=\S+ \S+ \S+)(?!bit|lot)|(?=[A-Z]))(.+)")


def with_context(
    unit: Unit, recent: list[Unit], question: Unit | None, around: Sequence[Unit]
) -> Unit | None:
    """The note, tied to what it leaves unsaid or reworded to hold it. None if that is not near.

    `recent` are its speaker's last notes, newest first, and `question` is what it answers.
    """
    pictures = [each for each in around if "media" in each.tags]
    # An opening "that" more often stands for a whole remark than for a thing.
    recent = [each for each in recent if not each.text.startswith("that's")]
    heard = [each for each in around if each.turns[-1] == unit.turns[-1] - 1]
    is_courtesy = heard and all(not _COURTESY.isdisjoint(each.tags) for each in heard)
    goes_on = is_courtesy and "own" in unit.tags and unit.kind == "event"  # "I turned it down"
    near = [each for each in recent if goes_on or follows(each, unit)]
    if question and not any(each.turns == question.turns for each in pictures):
        near += recent if _is_follow_up(question) or _takes_up(question, recent) else []
    pointer = free_pointer(words_of(unit)) if "dependent" not in unit.tags else None
    if not pointer:
        return linked(unit, near[0]) if near and "verdict" not in near[0].tags else None
    meant = [each for each in near if can_mean(pointer, words_of(each))]
    if meant and (unit.text.startswith("that") or _has_rival(unit, pointer, meant[0], around)):
        meant = []
    turns = (unit.turns[-1], unit.turns[-1] - 2 * bool(question))
    shown = [each for each in pictures if each.speaker == unit.speaker and each.turns[-1] in turns]
    if shown and pointer.referent != "place" and (not meant or pointer.key in ("this", "these")):
        if identifying := _IDENTIFYING.match(unit.text):
            tags = unit.tagged("own", "self", without=(*LEANING,))
            return replace(unit, text=f"showed {identifying[1]}", short="", tags=tags)
        if "own" in unit.tags and can_mean(pointer, words_of(shown[-1])):
            meant = shown[-1:]
    if not meant:
        return _with_question(unit, pointer, question)
    # Of several notes with the same "they", each needs only the one that says who they are.
    tied = linked(unit, meant[0])
    repeats = meant[0].needs and pointer.key in keys_of(words_of(meant[0]))
    return replace(tied, needs=meant[0].needs) if tied and repeats else tied


def is_unanchored(unit: Unit) -> bool:
    """Between people, a note that names nobody and nothing mostly goes on from the one before."""
    words = words_of(unit)
    if unit.slots or unit.predicate or unit.needs or wording(unit.text, "en").names:
        return False
    if not classes_in(words) & THING:
        return "own" in unit.tags or "self" not in unit.tags or words[0].key == "we"
    if classes_in(words) & TIME or "third_party" in unit.tags:
        return False
    goes_on = words[0].key == "we" or ("elided" in unit.tags and words[0].classes & GERUND)
    return "self" not in unit.tags or bool(goes_on)


def in_story(unit: Unit, recent: list[Unit], question: Unit | None) -> Unit | None:
    """A detail goes with the note that opened its story, unless it is news by itself."""
    words = words_of(unit)
    things = sum(bool(each.classes & THING) for each in words)
    says_i = "own" in unit.tags and not ("elided" in unit.tags and words[0].classes & GERUND)
    if unit.slots or unit.predicate or (says_i and things > 1 and "elided" not in unit.tags):
        return None
    goes_on = (words[0].key == "we" and unit.kind == "event") or (
        question and (_is_follow_up(question) or (not says_i and _takes_up(question, recent)))
    )
    near = (each for each in recent if (goes_on or follows(each, unit)) and not each.needs)
    story = next((each for each in near if "self" in each.tags and _can_lead(each)), None)
    is_told = story and (story.kind == "event" or not says_i or is_thin(words))
    return linked(unit, story) if is_told else None


def _can_lead(unit: Unit) -> bool:
    names_a_topic = classes_in(words_of(unit)) & (_NOUN | TIME)
    return bool(names_a_topic) and {"verdict", "addressed"}.isdisjoint(unit.tags)


def _has_rival(unit: Unit, pointer: Pointer, meant: Unit, around: Sequence[Unit]) -> bool:
    """Whether its speaker has since named another such thing, in words that make no note."""
    ids = [each.id for each in around]
    between = around[ids.index(meant.id) + 1 : ids.index(unit.id)] if meant.id in ids else ()
    own = (each for each in between if each.speaker == unit.speaker and "media" not in each.tags)
    said = (each for each in own if not each.text.startswith("that's"))
    return any(can_mean(pointer, [w for w in words_of(each) if w.classes & THING]) for each in said)


def linked(unit: Unit, previous: Unit | None) -> Unit | None:
    if previous is None or ("fragment" in previous.tags and "self" not in previous.tags):
        return None
    if "anaphoric" in previous.tags or "dependent" in previous.tags:
        return None
    return replace(unit, needs=(previous.id,), tags=unit.tagged("linked", without=(*LEANING,)))


def follows(earlier: Unit, unit: Unit) -> bool:
    """Whether nobody else spoke in between, who might have brought up something else."""
    return unit.turns[-1] - earlier.turns[-1] <= 1


def names_a_thing(unit: Unit) -> bool:
    return can_mean(Pointer("one", "any"), words_of(unit))


def words_of(unit: Unit) -> Words:
    return wording(unit.text, "en").words


def _is_follow_up(question: Unit) -> bool:
    """Whether it has no topic of its own: "How did it go?"."""
    return bool(free_pointer(asked := words_of(question))) or not classes_in(asked[1:]) & _NOUN


def _takes_up(question: Unit, recent: Sequence[Unit]) -> bool:
    asked = wording(question.text, "en").weights
    return any(wording(each.text, "en").weights.keys() & asked for each in recent)


def _with_question(unit: Unit, pointer: Pointer, question: Unit | None) -> Unit | None:
    """The last resort for an answer: "who sang? it was Ana", "tried kayaking? loved it"."""
    if not question:
        return None
    asked = words_of(question)
    nouns = [each for each in asked if each.classes & _NOUN]
    is_named = unit.text.startswith(("it's ", "it was ")) and wording(unit.text, "en").names
    if free_pointer(asked):
        fits = is_named and classes_in(asked[1:]) & _NOUN  # "what film was it?"
    else:
        fits = is_named or can_mean(pointer, nouns)
    if not fits or not (text := quote_question(question.text, unit.text)):
        return None
    tags = unit.tagged(without=("own", *LEANING))
    return replace(unit, text=text, short="", tags=tags, turns=joined_turns(question, unit))
