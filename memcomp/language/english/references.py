"""The people and things that a note names, and what its pronouns may stand for."""

import re

from msgspec import Struct

from memcomp.language.english import grammar, lexicon, vocabulary
from memcomp.language.english.words import (
    AUXILIARY,
    CAPITALISED,
    FUNCTION,
    IDENTIFIER,
    KIN,
    PAST,
    PRESENT,
    TIME,
    Word,
    Words,
    join_words,
    keys_of,
)

_GROUPS = grammar.word_set("family children")
_OTHERS = grammar.word_set("his her their your")
_PERSONS = grammar.word_set("he she him her man woman guy lady girl boy someone somebody")
_BEFORE_PLACE = grammar.word_set("in at to from near on")
_SPEAKING = grammar.word_set("yelled shouted screamed laughed talked spoke said wrote lied")
_TITLE_JOINTS = grammar.word_set("of de")
_PERSON_PRONOUN = re.compile(r"^(he|she)(?:('s)( been)?)?\b|^(his|her)\b", re.I)


class Name(Struct, frozen=True):
    text: str
    start: int  # places in the note's words
    end: int
    role: str = ""  # what the speaker calls them: "sister" in "my sister Ana"


def find_names(words: Words) -> list[Name]:
    names, at = [], 0
    while at < len(words):
        end = at
        while end < len(words) and _continues_name(words, at, end):
            end += 1
        if end > at and (end - at > 1 or at > 0 or lexicon.may_be_name(words[0].key)):
            text = join_words(words[at:end]).removesuffix("'s")
            names.append(Name(text, at, end, _role(words, at, end)))
        at = max(end, at + 1)
    return names


def _is_name_word(word: Word) -> bool:
    return bool(word.term and word.classes & CAPITALISED and not word.classes & TIME)


def _continues_name(words: Words, start: int, at: int) -> bool:
    if at > start and words[at - 1].key.endswith("'s"):
        return False
    if at > start and words[at].key in _TITLE_JOINTS and at + 1 < len(words):
        return _is_name_word(words[at + 1])
    return _is_name_word(words[at]) and not (at == start and words[at].classes & KIN)


def _role(words: Words, start: int, end: int) -> str:
    if words[start].classes & IDENTIFIER:
        return ""
    at = start - 1
    if at >= 2 and words[at].key == "is" and words[at - 1].key == "name":
        at -= 2
    elif at >= 1 and words[at].key in ("named", "called"):
        at -= 2 if words[at - 1].key == "is" and at >= 2 else 1
    elif at >= 1 and words[at].key == ",":
        at -= 1
    elif at >= 0 and words[at].key.endswith("'s"):
        at = -1
    if at >= 0 and is_speakers_own(words, at):
        return words[at].key.removesuffix("'s")
    after = [each.key for each in words[end : end + 3]]
    if len(after) == 3 and after[0] in (",", "is") and after[1] == "my":
        return after[2] if after[2] in vocabulary.KIN else ""
    return ""


def is_speakers_own(words: Words, at: int) -> bool:
    """Whether the word there is one relative, friend or pet of the speaker's, not another's."""
    key = words[at].key.removesuffix("'s")
    if not words[at].classes & KIN or key in _GROUPS or (key.endswith("s") and key != "boss"):
        return False
    for earlier in reversed(words[max(0, at - 3) : at]):
        if earlier.key in _OTHERS or earlier.key.endswith("'s"):
            return False
        if earlier.classes & FUNCTION:
            break
    return True


def person_meant(words: Words, pronoun: str, as_subject: bool) -> str | None:
    """How the note refers to the one person whom "he" or "she" can mean.

    None if it mentions nobody, and an empty string if it is not clear. A relative counts anywhere
    in the note, unless `as_subject`; a bare name or a pet only as its subject.
    """
    excluded = vocabulary.FEMALE_KIN if pronoun in ("he", "his") else vocabulary.MALE_KIN
    candidates: list[tuple[str, int, bool]] = []  # wording, place, whether surely a person
    taken = set[int]()
    for name in find_names(words):
        taken.update(range(name.start - 3, name.end + 3) if name.role else ())
        before = words[name.start - 1].key if name.start else ""
        is_spoken_to = name.start > 1 and words[name.start - 2].key in _SPEAKING
        if name.role not in excluded and (before not in _BEFORE_PLACE or is_spoken_to):
            acts = name.end < len(words) and words[name.end].classes & (AUXILIARY | PAST | PRESENT)
            place = 0 if acts and name.start <= bool(name.role) else name.start or 1
            candidates.append(
                (name.text, place, bool(name.role) and name.role not in vocabulary.PETS)
            )
    for at, each in enumerate(words):
        role = each.key.removesuffix("'s")
        if each.classes & KIN and at not in taken and role not in excluded:
            own = is_speakers_own(words, at)
            candidates.append((role if own else "", at, own and role not in vocabulary.PETS))
    if not candidates:
        return None if _PERSONS.isdisjoint(keys_of(words)) else ""
    wording, place, is_person = candidates[0]
    clear = len(candidates) == 1 and (place == 0 or (is_person and not as_subject))
    return wording if clear and _PERSONS.isdisjoint(keys_of(words)) else ""


def pet_meant(words: Words) -> str:
    """The pet's name, if the note is like "has dog named Rex" and brings up nobody else."""
    names = find_names(words)
    is_alone = len(names) == 1 and sum(bool(each.classes & KIN) for each in words) == 1
    return names[0].text if is_alone and names[0].role in vocabulary.PETS else ""


def person_pronoun(note: str) -> str:
    match = _PERSON_PRONOUN.match(note)
    return (match[1] or match[4]).lower() if match else ""


def with_person(note: str, person: str) -> str:
    match = _PERSON_PRONOUN.match(note)
    if not match:
        return note
    verb = " has been" if match[3] else " is" if match[2] else "'s" if match[4] else ""
    return person + verb + note[match.end() :]
