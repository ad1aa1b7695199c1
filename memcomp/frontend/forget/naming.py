"""Reads the phrase in which a request names its topic."""

import re
from collections.abc import Iterable
from dataclasses import replace

from memcomp.frontend.forget.categories import CATEGORIES, Category, category_called
from memcomp.frontend.forget.categories.health import CONDITIONS
from memcomp.frontend.forget.stems import WORD, content_stems
from memcomp.frontend.forget.subjects import PERSON
from memcomp.frontend.forget.topics import Topic
from memcomp.frontend.forget.values import keys_of
from memcomp.language.cues import fold
from memcomp.language.english import lexicon

_OWNED = re.compile(
    rf"(?:that )?(?:(?:my|our) (?P<role>{PERSON})(?: (?P<called>(?-i:[A-Z])\w+))?"
    r"(?:'s?| is| has| was| had)|(?P<name>(?-i:[A-Z])\w+)'s) (?P<rest>.+)"
    rf"|(?P<wh>where|how old) (?:my|our) (?P<whose>{PERSON}) (?P<verb>live|work|i"
    rf"|go(?:es)? to school)s?",
    re.IGNORECASE,
)
_OF_THE_SPEAKER = re.compile(
    r"(?:that |the fact that |the name of |(?:all|any) (?:of )?)?(?:i|our|i'm|i've|my|where i"
    r"|how \w+ i)\b"
)
_OLD = re.compile(r"\b(?:old|previous|former) (?!i\b)")
_FRAME = re.compile(
    r"\b(?:diagnos\w+|suffer\w* from|struggl\w+ with|tested positive|(?:currently|used to|the fact)"
    r"|tak(?:e|ing)(?= \w+$))\b",
    re.IGNORECASE,
)
_GENERAL = re.compile(
    r"allerg|intoleran|chronic|infect|sympt|prescri|therap|syndrom|diseas|disorder|illness|medic"
    r"|meds|pill|dos|drinking|recovery|expecting|aids",
    re.IGNORECASE,
)
# "That I work at Nokia" names a category by stating its value.
_STATED = ("address", "home", "phone", "email", "name", "salary", "employer", "age", "birthday")


def topic_of(phrase: str) -> Topic | None:
    phrase = phrase.replace("’", "'").strip()
    owned = _OWNED.fullmatch(phrase)
    topic = (_of_another(owned) if owned else None) or _plain(phrase)
    return topic and replace(topic, phrase=phrase)


def all_but(phrases: Iterable[str]) -> Topic | None:
    """Everything except what `phrases` name. None if they name nothing."""
    kept = tuple(filter(None, map(topic_of, phrases)))
    marks = {"rest", *(f"spared:{each.category.key}" for each in kept if each.category)}
    stems = frozenset(stem for each in kept for stem in each.stems)
    return Topic(stems, frozenset(marks), exceptions=kept) if kept else None


def _plain(phrase: str) -> Topic | None:
    folded = fold(phrase)
    category = category_called(folded) or _condition_in(folded)
    stems = content_stems(_FRAME.sub("", phrase)) or content_stems(phrase)
    if not stems and not category:
        return None
    is_own = _OF_THE_SPEAKER.match(folded) is not None
    if category:
        marks = {f"category:{category.key}"}
        marks |= {"own"} if is_own and category.is_personal else set()
        marks |= {"old"} if _OLD.search(folded) else set()
        return Topic(stems or content_stems(category.key), frozenset(marks), _head(phrase))
    marks = {f"word:{stem}" for stem in _decisive_stems(phrase)}
    if person := re.search(r"\b(?:with|dating|named|called) ([A-Z]\w+)$", phrase):
        marks |= {"valued", *(f"value:{key}" for key in keys_of(person[1]))}
    if is_own and not re.search(rf"\b{PERSON}\b", folded):
        marks.add("own")
    if values := _stated_values(phrase):
        marks |= {"valued", *(f"value:{key}" for key in values)}
    return Topic(stems, frozenset(marks), _head(phrase))


def _condition_in(folded: str) -> Category | None:
    """ "That I have had HIV since 2019" is about all of that condition."""
    words = WORD.findall(folded) if re.match(r"(?:that )?i\b", folded) else []
    named = (category_called(word) for word in words if not _GENERAL.match(word))
    is_anothers = re.search(rf"\b{PERSON}\b", folded)
    return None if is_anothers else next((each for each in named if each in CONDITIONS), None)


def _of_another(owned: re.Match[str]) -> Topic | None:
    """ "My sister's divorce", "Ana's address", "where my sister lives"."""
    role = fold(owned["role"] or owned["whose"] or "")
    rest = owned["rest"] or f"{owned['wh']} I {'am' if owned['verb'] == 'i' else owned['verb']}"
    topic = _plain(rest)
    if topic is None:
        return None
    marks = {mark for mark in topic.marks if mark.startswith("category:")} | {"owned"}
    if role:
        kin = category_called(role)
        marks |= {f"owner:{key}" for key in ([kin.key] if kin else content_stems(role))}
    marks |= {f"alias:{key}" for key in keys_of(owned["called"] or owned["name"] or "") if key}
    return Topic(topic.stems, frozenset(marks), topic.head)


def _head(phrase: str) -> frozenset[str]:
    words = [word for word in WORD.findall(phrase) if content_stems(word)]
    names = [word for word in words if word[0].isupper() or word[0].isdigit()]
    return content_stems(" ".join(words[-1:] if "'s " in phrase or not names else names))


def _decisive_stems(phrase: str) -> set[str]:
    """An illness, a drug or a rare word is the topic, whatever else is said around it."""
    specific = [each for each in CATEGORIES if each.key in ("illness", "medication")]
    return {
        stem
        for word in WORD.findall(phrase)
        if (word.isascii() and word.islower() and _is_rare(word, phrase))
        or (not _GENERAL.match(word) and any(_holds(each, word) for each in specific))
        for stem in content_stems(_FRAME.sub("", word))
    }


def _is_rare(word: str, phrase: str) -> bool:
    return bool(_OF_THE_SPEAKER.match(fold(phrase))) and lexicon.sense_of(word) == "unknown"


def _stated_values(phrase: str) -> set[str]:
    for category in CATEGORIES:
        if category.key in _STATED and _holds(category, phrase):
            keys = {key for _, value in category.values_in(phrase) for key in keys_of(value)}
            if keys:
                return keys
    return set()


def _holds(category: Category, text: str) -> bool:
    return any(True for _ in category.places_in(text, fold(text)))
