"""One statement to a note, with the tags that say what kind of statement it is."""

import re
from itertools import pairwise

from msgspec import Struct

from memcomp.language.clause import Clause
from memcomp.language.english import grammar, lexicon, stance, verbs
from memcomp.language.english.claims import read_claim
from memcomp.language.english.condense import condense, in_first_person
from memcomp.language.english.pointers import free_pointer, is_detail
from memcomp.language.english.shapes import has_verb
from memcomp.language.english.words import (
    AUXILIARY,
    CAPITALISED,
    KIN,
    LIGHT,
    NEGATION,
    NUMBER,
    PAST,
    PREPOSITION,
    PRESENT,
    THING,
    TIME,
    Words,
    classes_in,
    join_words,
    keys_of,
    split_words,
    word,
)

FIRST_PERSON = grammar.word_set("i me my we us our myself mine")
_SECOND_PERSON = grammar.word_set("you your yours yourself")
_SIDELINES = grammar.word_set(
    "also another second weekends evenings part-time side volunteer sometimes occasionally"
)
_LINKING = grammar.word_set("is are was were it's that's they're looks look sounds sound seems")
_REPORTING_FIRST = grammar.word_set("cost hurt")  # at the start, these are in the past
_OF_ANY_PERSON = (
    grammar.MODALS
    | verbs.SAME_IN_PAST
    | grammar.word_set("was wasn't had didn't couldn't can't won't")
)
_BEFORE_BARE_VERB = grammar.MODALS | grammar.word_set("to we they you who that doesn't can't")
_AGREED = grammar.word_map("are=is have=has were=was")
_OF_ONE_PERSON = grammar.word_set("are have were had did will would must should could")
_GENERALISATION = re.compile(r"it's (?:been |always |like )*(?:\w+ )?(?:to|how|when|that|what)\b")


class Audience(Struct, frozen=True):
    """Whom a message is for: `name` stands in for "you" where there is exactly one listener."""

    people: frozenset[str] = frozenset()  # lower-case names and nicknames used to address them
    name: str = ""
    is_assistant: bool = False


def make_note(words: Words, audience: Audience, tags: set[str]) -> Clause:
    spoken = set(keys_of(words))
    note, own, elided = condense(words)
    note = note or words
    if own:
        tags.update(("own", "elided") if elided else ("own",))
    elif _opens_with_person(note):
        tags.add("third_party")
    if own or not spoken.isdisjoint(FIRST_PERSON):
        tags.add("self")
    if not spoken.isdisjoint(_SECOND_PERSON):
        tags.add("addressed")
        if audience.name and not _is_order(words):  # an order can only be for the listener
            note = _name_listener(note, audience.name)
    text, keys = join_words(note), set(keys_of(note))
    tags.update(_shape(words, note, text, own))
    if "[redacted]" in keys:
        tags.add("redacted")
    if stance.is_preference(keys):
        tags.add("preference")
    if own and len(note) > 2 and note[0].key == "is" and note[1].key in ("a", "an"):
        tags.add("identity")
    if stance.is_about_health(keys) and not tags.isdisjoint(("self", "anaphoric", "third_party")):
        tags.add("health")
    modality = stance.modality(keys, text)
    negated = bool(classes_in(note) & NEGATION)
    predicate, value = "", ""
    if modality == "actual" and not negated and tags.isdisjoint(("verdict", "generic")):
        predicate, value = read_claim(text, own or note[0].key.startswith("we"))
    if "anaphoric" in tags and (not own or free_pointer(split_words(value))):
        predicate, value = "", ""
    if predicate and not spoken.isdisjoint(_SIDELINES):
        tags.add("additional")
    is_event = _is_event(note, own)
    if own and _mixes_persons(note, spoken):
        note = in_first_person(words, elided)
        note = _name_listener(note, audience.name) if audience.name else note
    return Clause(
        join_words(note),
        frozenset(tags),
        negated=negated,
        modality=modality,
        is_event=is_event,
        predicate=predicate,
        object=value,
    )


def _mixes_persons(note: Words, spoken: set[str]) -> bool:
    """As "wishes I wasn't allergic" does. "Sold car I bought" fits either person."""
    keys = keys_of(note)
    is_reworded = any(key.endswith("s") and key.isalpha() for key in {*keys} - spoken)
    if FIRST_PERSON.isdisjoint(key.partition("'")[0] for key in keys):
        return is_reworded and _leaves_a_verb_behind(note)
    verb = note[3] if len(note) > 3 and note[1].classes & TIME and keys[2] == "," else note[0]
    return is_reworded or not (verb.classes & PAST or verb.key in _OF_ANY_PERSON)


def _leaves_a_verb_behind(note: Words) -> bool:
    """As "never drinks or use drugs" does. After "to" or a modal, a bare verb is right."""
    for joint, verb in pairwise(note[:-1]):
        if joint.key in _BEFORE_BARE_VERB:
            return False
        is_bare = verb.key in verbs.BASE_VERBS and not verb.classes & THING
        if joint.key in ("and", "or", "but") and (is_bare or verb.key in ("don't", "have", "am")):
            return True
    return False


def _shape(spoken: Words, note: Words, text: str, own: bool) -> list[str]:
    tags = []
    if not own:
        if _is_order(spoken):
            tags.append("order")
        elif not has_verb(spoken):
            tags.append("fragment")
    if not own and _is_verdict(note):
        tags.append("verdict")
    if _GENERALISATION.match(text):
        tags.append("generic")
    elif free_pointer(split_words(text)):
        tags.append("anaphoric")
    elif is_detail(spoken, note):
        tags.append("detail")
    return tags


def _opens_with_person(note: Words) -> bool:
    first = note[0]
    if first.classes & KIN or first.key in ("he", "she", "they", "he's", "she's", "his", "her"):
        return True
    return first.text.removesuffix("'s").istitle() and lexicon.may_be_name(first.key)


def _is_order(words: Words) -> bool:
    first = words[0]
    if first.key in ("let", "do", "be"):
        return True
    if len(words) < 2 or words[1].key == "," or first.key in _REPORTING_FIRST:
        return False
    base = first.key in verbs.BASE_VERBS
    return (
        base
        and not (first.classes & THING and has_verb(words[1:4]))
        and not (words[1].classes & AUXILIARY)
    )


def _is_verdict(note: Words) -> bool:
    """Whether it only passes judgement, as "the view was amazing" does."""
    for at, current in enumerate(note):
        if current.key in _LINKING:
            rest = note[at + 1 :]
            informs = classes_in(rest) & (THING | CAPITALISED | NUMBER | NEGATION)
            return bool(classes_in(rest[:3]) & LIGHT) and not informs
    return False


def _is_event(note: Words, own: bool) -> bool:
    first = note[0]
    if own and (first.classes & PAST or first.key == "had"):
        return first.key not in ("used", "felt", "thought", "wanted", "excited", "loved", "meant")
    for at, current in enumerate(note[:5]):
        if at and (current.classes & PAST or current.key == "had"):
            return not note[at - 1].classes & AUXILIARY and note[at - 1].key not in _LINKING
    return False


def _name_listener(note: Words, name: str) -> Words:
    """Put the listener's name for "you", unless some "you" in the note may mean anyone."""
    named = list(note)
    for at, current in enumerate(note):
        following = note[at + 1] if at + 1 < len(note) else word(",")
        if current.key in ("your", "yours"):
            named[at] = word(f"{name}'s")
        elif current.key == "yourself":
            return note
        elif current.key == "you":
            before = note[at - 1] if at else word(",")
            governed = before.classes & PREPOSITION and before.key not in grammar.SUBORDINATORS
            is_subject = following.classes & (AUXILIARY | PRESENT) or not before.term
            is_one_person = following.classes & PAST or following.key in _OF_ONE_PERSON
            is_generic = before.key in ("if", "when") or (is_subject and not is_one_person)
            if (is_generic and not governed) or following.key in ("two", "guys", "both", "all"):
                return note
            named[at] = word(name)
            if following.key in _AGREED and not governed:
                named[at + 1] = word(_AGREED[following.key])
    return named
