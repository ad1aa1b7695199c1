"""What a note chooses and what it turns down: "has switched from the window to the aisle"."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from memcomp.language.english.words import (
    AUXILIARY,
    NEGATION,
    PREPOSITION,
    Word,
    Words,
    split_words,
    stem,
)
from memcomp.language.function_words import word_set
from memcomp.language.terms import wording


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


# How a value is held, which says nothing of what it is.
_HOLDING = _stems(
    """prefer preference like love enjoy want need use take get go have pick choose choice book sit
    stay fly travel wear pay buy order put give make keep stick favourite favorite fan person usual
    usually always normally generally typically mostly mainly tend default please possible best way
    now nowadays day anymore longer future forward currently instead definitely strongly actually
    eat drink stand fine ok okay good thing one time kind type remember really thanks
    also too still"""
)
_REFUSING = _stems("avoid hate dislike refuse detest skip boycott")
_ENDING = _stems("stop quit drop cancel ditch abandon leave")
_MOVING = _stems("switch move change upgrade downgrade migrate swap convert")
_AGAINST = re.compile(
    r"instead of|rather than|used to|(?:gave|given) up|(?:gone|went) off|done with"
)
_UNDOES_A_NO = word_set("mind without but")
_CHANGE = re.compile(
    r"\b(?:now|nowadays|these days|any ?more|no longer|no more|instead(?! of)|after all|used to"
    r"|(?:gave|given) up|(?:gone|went) off|done with|going forward)\b",
    re.I,
)
_BEFORE_A_VERB = word_set(
    "i we i've we've ive and but , always never usually just now also really please longer to"
)
_REASON = word_set("because since cause cos so")
_PAUSES = word_set(", ; - : but though")
_LIST_GOES_ON = re.compile(r"(?:\S+ (?:\S+ )?, )*(?:\S+ (?:\S+ )?)?(?:or|and|nor) ")


class Choice(NamedTuple):
    """`value` and `ended` are words of the note. Several things are parted by ", "."""

    value: str
    ended: str
    changes: bool


def read_choice(text: str, field: str) -> Choice:
    """The words of the `field`'s name, such as "seat", tell no value from another."""
    words, frame = split_words(text), _stems(field.replace("_", " "))
    found: dict[bool, list[Words]] = {True: [], False: []}
    for clause in _clauses(words):
        for is_chosen, item in _items(clause):
            found[is_chosen].append(item)
    verbs = {_verb(words, at) for at in range(len(words))}
    changes = bool(_CHANGE.search(text) or verbs & (_ENDING | _MOVING))
    return Choice(_spelt(found[True], frame), _spelt(found[False], frame), changes)


def value_terms(value: str, language: str) -> frozenset[str]:
    if language != "en":
        return frozenset(wording(value, language).weights)
    return frozenset(each.term or each.key for each in split_words(value) if each.key != ",")


def _clauses(words: Words) -> Iterator[Words]:
    """Up to any reason that is given. A list stays whole, and so does "anything but"."""
    clause: Words = []
    for at, each in enumerate(words):
        if each.key in _REASON and at:
            break
        rest = " ".join(word.key for word in words[at + 1 :])
        lists = each.key == "," and _LIST_GOES_ON.match(rest)
        excepts = each.key == "but" and words[at - 1].key in ("anything", "nothing", "anywhere")
        if each.key in _PAUSES and not (lists or excepts):
            yield clause
            clause = []
        else:
            clause.append(each)
    yield clause


def _items(clause: Words) -> Iterator[tuple[bool, Words]]:
    """Each thing that is named, and whether it is chosen."""
    items: list[tuple[bool, Words]] = [(True, [])]
    subject: Words = []
    moves = is_aside = False
    for at, each in enumerate(clause):
        is_chosen, item = items[-1]
        if (turned := _turn(clause, at, is_chosen, moves)) is not None:
            if _is_the_verb(clause, at) and len(items) == 1:
                subject = items.pop()[1]  # "backend" of "backend no longer uses Redis"
            items.append((turned, []))
            is_aside = False
        elif each.key in (",", "and", "or", "nor", "&"):
            items.append((is_chosen, []))
        elif _verb(clause, at) in _MOVING:
            moves = True
        elif each.classes & PREPOSITION and item and not is_chosen:
            is_aside = True  # "on long flights" is not what is refused
        elif _is_telling(each, opens=not at) and not is_aside:
            item.append(each)
    named = [each for each in items if each[1]]
    yield from named or ([(False, subject)] if subject else [])


def _turn(clause: Words, at: int, is_chosen: bool, moves: bool) -> bool | None:
    """Whether what follows this word is chosen. None if the word does not bear on that."""
    each, before = clause[at], [word.key for word in clause[:at]]
    pair = " ".join(word.key for word in clause[at : at + 2])
    if not is_chosen and each.key in _UNDOES_A_NO:
        return True
    if moves and each.key in ("from", "off", "to", "for"):
        return each.key in ("to", "for")
    if each.key == "for" and not is_chosen and _ENDING & {_verb(clause, e) for e in range(at)}:
        return True  # "dropped Jest for Vitest"
    if _verb(clause, at) in _REFUSING | _ENDING or each.key == "except":
        return not is_chosen
    if before and _AGAINST.fullmatch(f"{before[-1]} {each.key}"):
        return None
    compares = each.key in ("over", "than") and any(key.startswith("prefer") for key in before)
    denies = each.classes & NEGATION or each.key == "but" or _AGAINST.fullmatch(pair)
    return False if denies or compares else None


def _is_the_verb(clause: Words, at: int) -> bool:
    each, following = clause[at], clause[at + 1 : at + 2]
    is_no_longer = each.key == "no" and [word.key for word in following] == ["longer"]
    after_auxiliary = at and clause[at - 1].classes & AUXILIARY
    return bool(each.classes & AUXILIARY or is_no_longer or after_auxiliary or each.key == "never")


def _verb(words: Words, at: int) -> str:
    """The word's stem, unless it is used as in "the left side" or "one stop"."""
    before = words[at - 1] if at else None
    follows_subject = not before or before.key in _BEFORE_A_VERB or before.classes & AUXILIARY
    return words[at].term if follows_subject or words[at].key.endswith("ed") else ""


def _is_telling(word: Word, opens: bool) -> bool:
    if word.text[0].isupper() and not opens:  # "size M", "written in Go"
        return word.key.partition("'")[0] != "i"
    return bool(word.term) and word.term not in _HOLDING


def _spelt(items: list[Words], frame: Collection[str]) -> str:
    bare = [[each for each in item if each.term not in frame] for item in items]
    kept = [item for item in bare if item] or items
    return ", ".join(" ".join(each.text for each in item) for item in kept)
