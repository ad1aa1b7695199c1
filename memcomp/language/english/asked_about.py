"""The other person whom a question is about, and whom a reply without a subject means."""

import re

from memcomp.language.english import grammar, lexicon, verbs, vocabulary
from memcomp.language.english.words import (
    AUXILIARY,
    FUNCTION,
    PAST,
    TIME,
    classes_in,
    split_words,
    word,
)

PRONOUNS = ("he", "she", "they")
_KIN = "|".join(sorted(vocabulary.KIN | {"folks", "boys", "girls"}, key=lambda k: (-len(k), k)))
_PERSON = (
    rf"(?:(?:[Yy]our|the) (?P<kin>(?:[a-z]+(?:'s)? )?(?:{_KIN}))(?: (?P<called>[A-Z][a-z]+))?"
    r"|(?P<pronoun>he|she|they)|(?P<name>[A-Za-z][a-z]+))(?![\w'-]| [A-Z]| and )"
)
_ABOUT = re.compile(
    r"(?i:(?:and |so )?(?:(?:(?:how|what|where|when|why|which)(?: \w+){0,2}? )?"
    r"(?:is|are|r|was|were|does|do|did|has|have|will)"
    r"|(?:what|how) about|what is (?:new|up) with|what happened (?:to|with)"
    r"|(?:any )?news (?:from|on|about)|(?:can you )?tell me (?:more )?about|and) |(?=your ))"
    + _PERSON
)
_LISTENER = re.compile(r"\byou\b")
# These have an age or news of their own too.
_THING = re.compile(
    rf"[Hh]ow (?:old (?:is|are) (?:your|the)|is your(?= (?:{_KIN})'s )) ([\w' -]+)\?"
)
_THIRD_PERSON = verbs.PRESENT_FORMS.keys() | grammar.word_set("is has isn't hasn't doesn't")
_IMPERSONAL = grammar.word_set("sounds looks seems feels depends means thanks beats sucks")
_ADVERBS = grammar.word_set("still now never always only usually mostly")
_AS_OBJECT = grammar.word_map("he=him she=her they=them")


def person_asked_about(question: str) -> str:
    """ "brother" for "How is your brother?"; nobody for "Did you see your brother?"."""
    match = _ABOUT.match(question)
    if not match or match["name"] in ("your", "the"):
        thing = _THING.fullmatch(question)
        return thing[1] if thing else ""
    if _LISTENER.search(question, match.end()):
        return ""
    if match["kin"]:
        return f"{match['kin']} {match['called'] or ''}".rstrip()
    if not (name := match["name"]):
        return match["pronoun"]
    if word(name).classes & (FUNCTION | TIME) or " was " in match[0]:
        return ""  # "How was Paris?"
    return name if name.istitle() or lexicon.may_be_name(name) else ""


def is_plural(person: str) -> bool:
    last = person.rsplit(" ", 1)[-1]
    return last in ("they", "children") or (last.islower() and last[-1] == "s" != last[-2])


def opens_with_third_person_verb(note: str) -> bool:
    """As "works at Dior" does, and "plans are off" does not."""
    words = split_words(note)
    words = words[1:] if words and words[0].key in _ADVERBS else words
    if len(words) < 2 or words[0].key not in _THIRD_PERSON or words[0].key in _IMPERSONAL:
        return False
    return bool(words[0].classes & AUXILIARY) or not classes_in(words[1:2]) & (AUXILIARY | PAST)


def with_subject(note: str, person: str, is_third_person: bool) -> str:
    """The note with its subject, or with only its topic where the speaker may be the subject."""
    if is_third_person and not is_plural(person):
        return f"{person} {note}"
    return f"about {_AS_OBJECT.get(person, person)}: {note}"
