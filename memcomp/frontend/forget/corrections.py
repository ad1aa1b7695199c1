""" "Scratch that, make it Friday": a retraction that takes back one value, not the statement."""

import re

from memcomp.frontend.forget.stems import content_stems
from memcomp.language.english import words as english
from memcomp.language.function_words import word_set

_OPENING = re.compile(
    r"\W*(?P<phrase>(?:let's )?make (?:it|that)|i meant?|it's|it is|change (?:it|that) to)?\s*",
    re.IGNORECASE,
)
_SUBJECT = re.compile(r"\b(?:i|we|he|she|they|my|ich|wir|yo)\b|[^\x00-\u2fff]", re.IGNORECASE)
_VALUES = (
    re.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b", re.IGNORECASE),
    re.compile(r"\b\d\d?(?::\d\d)? ?[ap]m\b|\b\d\d?:\d\d\b", re.IGNORECASE),
    re.compile(
        r"\b\d+(?:[.,]\d+)*(?:st|nd|rd|th|k)?\b(?! ?[ap]m|:)"
        r"|\b(?:two|three|four|five|six|seven|eight|nine|ten)\b"
    ),
    re.compile(r"(?<=[a-z] )(?![A-Z]\w+day\b)[A-Z][a-z]+(?: [A-Z][a-z]+)*"),
)
_NO_THING = english.INTERJECTION | english.NUMBER | english.TIME
_NO_NOUN_ENDINGS = ("ly", "ed", "ing", "ant", "ent", "ic")
_NO_VALUES = word_set(
    """nevermind nvm typo autocorrect misclick mistake error wrong false untrue lie joke gotcha
    whoops ignore forget delete buddy mate dude man none negative intolerant"""
)
# A statement with one thing in it, and after that at most a time.
_ONE_OBJECT = re.compile(
    r"(?P<frame>(?:i|we|(?:my|our) \w+)(?:'m|'re| am| are| is)? (?:\w+ly |also |still )?"
    r"(?:(?:takes?|taking|on)(?: [\d.]+ ?mg(?: of)?)?|uses?|drives?|plays?|stud(?:y|ies)|speaks?"
    r"|(?:allergic|intolerant) to|(?:was )?diagnosed with) |my favou?rite \w+ is "
    r"|(?P<is_open>(?:i|we) have |i(?:'m| am) (?=an? )))"
    r"(?P<article>an? |the )?(?P<object>[\w-]+(?: [\w-]+)??)"
    r"(?P<time>(?: (?:daily|nightly|now|at night|in the \w+ing|every \w+|(?:once|twice) a \w+))?"
    r"[.!,]?)",
    re.IGNORECASE,
)


def new_value(rest: str) -> str | None:
    """The bare value in what follows a retraction; None if that is a statement of its own."""
    value, is_announced = _offered(rest)
    if not value:
        return None
    if is_announced:
        return value if len(value.split()) <= 5 else None
    return value if any(kind.fullmatch(f"a {value}", 2) for kind in _VALUES) else None


def corrected(statement: str, value: str) -> str | None:
    """`statement` with its one value of the same kind replaced, if it has exactly one."""
    for kind in _VALUES:
        if new := kind.fullmatch(f"a {value}", 2):
            old = kind.findall(statement)
            return kind.sub(new.group(), statement) if len(old) == 1 else None
    return None


def with_new_object(statement: str, rest: str) -> str | None:
    """ "I take lamotrigine", of "I take lithium" and a `rest` that only names another thing."""
    old = _ONE_OBJECT.fullmatch(statement.strip())
    value, _ = _offered(rest)
    if old is None or not _is_a_thing(old["object"]):
        return None
    new = re.fullmatch(r"(an? |the )?([\w-]+(?: [\w-]+)?)", value, re.IGNORECASE)
    if new is None or not _is_a_thing(new[2]):
        return None
    if old["is_open"] and new[2][0].isupper():
        return None  # "I have lupus. Scratch that, Sam."
    is_kin = any(word.classes & english.KIN for word in english.split_words(value))
    if is_kin and not old["is_open"]:
        return None  # it corrects the subject: "My son plays violin. Scratch that, daughter."
    article = (new[1] or old["article"] or "").lower()
    if article in ("a ", "an ") and not new[1]:
        if re.search(r"[^siu]s$", value):
            return None
        article = "an " if value[0].lower() in "aeiou" else "a "
    return f"{old['frame']}{article}{new[2]}{old['time']}"


def _offered(rest: str) -> tuple[str, bool]:
    """What follows a retraction, if it has no subject, and whether "make it" or the like leads."""
    opening = _OPENING.match(rest)
    if opening is None or rest.rstrip().endswith("?"):
        return "", False
    value = re.sub(r"(?:,? (?:instead|please|sorry))*\W*$", "", rest[opening.end() :][:200])
    if not content_stems(value) or _SUBJECT.search(value):
        return "", False
    return value, bool(opening["phrase"])


def _is_a_thing(phrase: str) -> bool:
    return all(
        word.classes & english.CONTENT
        and not word.classes & _NO_THING
        and word.key not in _NO_VALUES
        and (word.classes & english.THING or not word.key.endswith(_NO_NOUN_ENDINGS))
        for word in english.split_words(phrase)
    )
