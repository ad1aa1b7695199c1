"""The words of a note that point outside it, and the nouns that they can stand for."""

import re
from typing import Literal

from msgspec import Struct

from memcomp.language.english import grammar, lexicon, vocabulary
from memcomp.language.english.shapes import has_verb
from memcomp.language.english.words import (
    AUXILIARY,
    CAPITALISED,
    FUNCTION,
    GENERAL_WEIGHT,
    GERUND,
    KIN,
    LIGHT,
    NUMBER,
    PAST,
    PREPOSITION,
    PRESENT,
    PUNCTUATION,
    QUOTED,
    THING,
    TIME,
    Word,
    Words,
    classes_in,
    keys_of,
    stem,
    word,
)


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


Referent = Literal["thing", "several", "man", "woman", "place", "any"]

_KEYS: dict[Referent, str] = {
    "thing": "it its this that one",
    "several": "they them their these those ones",
    "man": "he him his",
    "woman": "she her",
    "place": "there here",
    "any": "idea favorite mine similar some",
}
_REFERENT_OF = {key: kind for kind, keys in _KEYS.items() for key in keys.split()}
_POSSESSIVES = grammar.word_set("its their his her")
_JOINTS = (
    grammar.COORDINATORS | grammar.SUBORDINATORS | grammar.QUESTION_WORDS | {*",:(", "that", "to"}
)
_GROUPS = grammar.word_set(
    """family fam children people folks team crew band company group club agency organization store
    shop school shelter couple staff everyone someone youth men women"""
)
_PERSONS = grammar.word_set("man woman guy lady girl boy someone somebody person youngest oldest")
_LIGHT_NOUNS = grammar.word_set("pic pics photo photos picture pictures place buddy pal mate plan")
# "This necklace" says what it is. "This city" and "the movies" leave open which.
_KINDS = _stems(
    """place city town country area spot trail book novel story movie film show series song album
    band game match event trip recipe dish project pic picture photo piece item product brand store
    shop restaurant option idea app site course class program group team company magazine topic
    tip suggestion recommendation resource method approach tool feature type kind model issue
    problem situation activity hobby exercise experience view language"""
)
_EMPTY = _stems("recent latest young new")
_NEED_OBJECT = _stems("start finish play try watch read make show")
_LOCATIVE = grammar.word_set("in at to from into near visit visited visiting")
_RESTRICTING = grammar.word_set("i we that which who where called named by ( :")
_TITLE = CAPITALISED | QUOTED
_END = word(",")
# Here "it" stands for nothing.
_EMPTY_IT = re.compile(
    r"it (?:is |was |has |will |would |can )(?:been |be |not |always )*"
    r"(?:(?!going|used|supposed|close|next|similar|due|a gift)"
    r"\w+ (?:(?:to|how|if|that|when) |\w+ing \w)"
    r"|(?:about |almost |over )?(?:\d+|a|\w+) (?:years?|months?|weeks?|days?)\b(?! old| ago| long)"
    r"|raining|snowing|my birthday)"
    r"|it (?:rain|snow|turn\w+ out (?:that|i|my)|(?:seems|looks|feels) like (?:i|my|we)"
    r"|(?:takes|took) .* to |(?:hard|easy|difficult|a point) to )"
)


class Pointer(Struct, frozen=True):
    key: str
    referent: Referent
    noun: str = ""  # the term of "city" in "this city"


def free_pointer(words: Words) -> Pointer | None:
    """The first word that nothing in the note explains, as in "a friend made it"."""
    for at, current in enumerate(words):
        if current.key not in _REFERENT_OF or (at and current.classes & CAPITALISED):
            continue
        if (pointer := _pointer_at(words, at)) and not _is_bound(words, at, pointer):
            return pointer
    return None


def can_mean(pointer: Pointer, words: Words) -> bool:
    """Whether these words name something that the pointer may stand for."""
    if pointer.noun and any(each.term == pointer.noun for each in words):
        return True
    nouns = [each for at, each in enumerate(words) if _is_noun(each, at)]
    if pointer.noun:
        return bool(classes_in(nouns) & _TITLE)
    if pointer.referent == "place":
        placed = (each for at, each in enumerate(words) if _LOCATIVE & {*keys_of(words[:at])})
        return bool(classes_in(nouns) & _TITLE) or any(each in nouns for each in placed)
    if pointer.referent == "several" and len(nouns) > 1 and "and" in keys_of(words):
        return True
    return any(_agrees(pointer.referent, each) for each in nouns)


def is_detail(spoken: Words, note: Words) -> bool:
    """Whether it may only add to a story, as "the sky was clear" and "added sage" do."""
    keys = keys_of(spoken)
    if classes_in(note) & _TITLE or "my" in keys[:2] or "also" in keys:
        return False
    if is_thin(note) and (len(note) > 2 or "the" in keys):
        return True
    is_told = classes_in(note[:4]) & PAST or not {"was", "were", "had"}.isdisjoint(keys[:5])
    return bool(is_told or keys[0] in ("the", "we")) and not classes_in(note) & (TIME | NUMBER)


def is_thin(note: Words) -> bool:
    """Whether its verb lacks an object that says anything: "started young", "showed recipe"."""
    told = (each for each in note[1:] if each.term and not each.classes & (LIGHT | TIME | NUMBER))
    return note[0].term in _NEED_OBJECT and all(
        each.term in _KINDS or each.term in _EMPTY for each in told
    )


def _pointer_at(words: Words, at: int) -> Pointer | None:
    key, before = words[at].key, words[at - 1] if at else _END
    following = words[at + 1] if at + 1 < len(words) else _END
    if key == "it" and _EMPTY_IT.match(" ".join(keys_of(words[at : at + 12]))):
        return None
    if key == "it" and before.key == "worth":
        return None
    if key in ("there", "here") and (following.classes & AUXILIARY or before.key == "out"):
        return None
    if key in ("one", "ones"):
        is_counted = following.term and not following.classes & (PAST | TIME)
        is_counted = is_counted or following.key in grammar.TIME_UNITS
        is_phrase = following.key in ("of", "day", "another") or before.key in ("no", "number")
        return None if is_counted or is_phrase or before.key == "loved" else Pointer(key, "any")
    if key in ("idea", "favorite"):  # of what, is what the talk was about
        is_bare = (
            following.key in ("from", "is", "was", "came") and before.key not in grammar.COPULAS
        )
        return Pointer(key, "any") if is_bare else None
    if key in ("mine", "similar", "some"):
        is_bare = following.key not in ("of", "to") if key == "similar" else before.key != "of"
        is_bare = is_bare and (key != "some" or following.key in ("to", "for", "in", "from", ","))
        return Pointer(key, "any") if is_bare and not following.classes & THING else None
    if key not in grammar.DEMONSTRATIVES:
        return Pointer(key, _REFERENT_OF[key])
    if following.classes & TIME or following.key in ("past", "coming", "time", "one", "(", "who"):
        return None
    rest = words[at + 1 :]
    if key == "that" and at and not before.classes & (PREPOSITION | PUNCTUATION):
        is_relative = before.classes & (THING | _TITLE) and not before.classes & (PAST | GERUND)
        if rest and (is_relative or has_verb([word("that"), *rest])):
            return None
    phrase = _noun_phrase(rest)
    if not phrase:
        return Pointer(key, _REFERENT_OF[key])
    is_restricted = not _RESTRICTING.isdisjoint(keys_of(rest[: len(phrase) + 1]))
    if is_restricted or classes_in(rest) & _TITLE or classes_in(rest[1:2]) & TIME:
        return None
    is_open = phrase[-1].term in _KINDS or not classes_in(phrase) & (THING | KIN)
    return Pointer(key, _REFERENT_OF[key], phrase[-1].term) if is_open else None


def _noun_phrase(words: Words) -> Words:
    for at, each in enumerate(words):
        is_verb = (at and each.classes & PAST) or (
            each.classes & PRESENT and not each.classes & THING
        )
        if not each.term or each.classes & TIME or is_verb:
            return words[:at]
    return words


def _is_bound(words: Words, at: int, pointer: Pointer) -> bool:
    """In "kids loved it" the noun cannot be meant: a pronoun's own is in an earlier clause."""
    if pointer.key in _POSSESSIVES:
        return can_mean(pointer, words[:at])
    joint = next((end for end in range(at - 1, 0, -1) if _is_joint(words, end)), 0)
    is_clause = has_verb(words[:joint]) or words[0].classes & GERUND or words[joint].key != ","
    return bool(is_clause) and can_mean(pointer, words[:joint])


def _is_joint(words: Words, at: int) -> bool:
    if words[at].key == "to":
        return bool(words[at + 1].term)
    opens = words[at].key in grammar.SUBJECTS or words[at].classes & GERUND
    return words[at].key in _JOINTS or bool(opens)


def _is_noun(each: Word, at: int) -> bool:
    if each.key in _GROUPS or each.key in _PERSONS or each.key in _LIGHT_NOUNS:
        return True
    if not each.term or each.classes & (TIME | NUMBER | LIGHT | FUNCTION):
        return False
    if each.classes & (KIN | QUOTED) or (at and each.classes & CAPITALISED):
        return True
    if each.classes & (PAST | PRESENT):
        return bool(at and not each.classes & PAST)
    is_telling = each.weight > GENERAL_WEIGHT and not each.classes & GERUND
    return bool(each.classes & THING) or is_telling or each.term in _KINDS


def _agrees(referent: Referent, noun: Word) -> bool:
    key = noun.key.removesuffix("'s")
    is_name = bool(noun.classes & _TITLE)
    is_plural = key.endswith("s") and not key.endswith(("ss", "us", "is"))
    if referent == "several":
        return is_plural or key in _GROUPS or (is_name and lexicon.sense_of(key) != "name")
    if referent in ("man", "woman"):
        other = vocabulary.FEMALE_KIN if referent == "man" else vocabulary.MALE_KIN
        is_person = noun.classes & KIN or key in _PERSONS or key in vocabulary.OCCUPATIONS
        is_person = is_person or key.endswith("-year-old")
        return is_name or bool(is_person and not is_plural and key not in other)
    if referent == "any":
        return True
    is_human = key in vocabulary.KIN and key not in vocabulary.PETS
    return not is_human and (is_name or not is_plural)
