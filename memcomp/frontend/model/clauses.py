"""A turn's clauses, with whom each is about and what it denies, as far as plain words show."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from memcomp.frontend.model import wording
from memcomp.language.cues import fold
from memcomp.language.english.lexicon import may_be_name
from memcomp.language.english.vocabulary import KIN
from memcomp.language.function_words import word_set
from memcomp.language.sentence_spans import sentence_spans

Person = Literal["speaker", "listener", "other", "nobody"]

# What these say or do is mostly about the speaker.
_CARERS = word_set("doctor dentist therapist")
_OTHERS = (KIN - _CARERS) | word_set(
    """youngest eldest oldest grandad gran supervisor housemate mate buddy bf gf hubby
    mann frau mutter vater bruder schwester sohn tochter freund freundin oma opa kollege kollegin
    marido esposo esposa madre padre hermano hermana hijo hija novio novia amigo amiga abuelo abuela
    mari femme mère père frère sœur fils fille copain copine ami amie"""
)
_ANYONE = "|".join(sorted(_OTHERS))
_CJK_OTHER = "妈|爸|哥|姐|弟|妹|老公|老婆|儿子|女儿|朋友|同事|母|父|兄|姉|夫|妻|息子|娘|友達"
_OWNER = "my|our|his|her|their|the|meine?|unsere?|mis?|mon|ma|mes"
_OTHER_OPENS = re.compile(
    rf"(?:(?:{_OWNER}) (?:\w+ )?)?(?:{_ANYONE})\b|(?:he|she|er|él|ella|elle)\b"
    rf"|我?的?(?:私の)?(?:{_CJK_OTHER})|[他她彼]"
)
_NAMES_OTHER = re.compile(rf"\b(?:{_ANYONE})s?\b|{_CJK_OTHER}")
_NAME_OPENS = re.compile(r"(?:[A-Z][a-z]+ ){1,2}(?:already |just |also |still |never )?(\w+)")
_SPEAKER = re.compile(
    r"\b(?:i|im|ive|me|my|myself|we|us|our|ich|mich|mir|mein\w*|wir|uns|yo|mis?|nos"
    r"|je|j|mon|ma|nous)\b|[我私僕]"
)
_I_LEFT_OUT = re.compile(r"(?:just )?(?:love|like|hate|prefer|miss|been|got|had|went|took) ")
_LISTENER = re.compile(r"\b(?:you|your|yours|du|dein\w*|tú|tus?|vous)\b|[你您]")
_BREAK = re.compile(
    r"(?:[,;:(]| [-–—]) |[，、；]| (?=(?:and|but|so|because|since|until|though|while|when|und|aber"
    r"|y|pero|et|mais) )"
)
_JOINER = re.compile(
    r"(?:(?:and|but|so|because|since|until|though|while|when|also|btw|und|aber|y|pero|et|mais) )+",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"¿|(?:wh\w+|how|if|do|does|did|is|are|am|was|were|have|has|can|could|should|would|will)\b",
    re.I,
)
_NO_DENIAL = re.compile(
    r"can't (?:wait|believe|stop)|why (?:not|don't)|not (?:only|just)|never forget|^no$|no wonder"
    r"|not far|\bno(?:thing| \w+) (?:better|like|beats)"
)
_SCOPE_WORDS = 4


class Clause(NamedTuple):
    stems: frozenset[str]
    about: Person
    denied: frozenset[str]
    asks: bool
    sentence: str


@lru_cache(maxsize=256)
def clauses_of(text: str) -> tuple[Clause, ...]:
    sentences = (text[start:end] for start, end in sentence_spans(text))
    return tuple(clause for sentence in sentences for clause in _clauses(sentence))


def relatives_in(text: str) -> list[str]:
    return _NAMES_OTHER.findall(fold(text))


def _clauses(sentence: str) -> Iterator[Clause]:
    about: Person = "nobody"
    parts = _BREAK.split(sentence.replace(" and I ", " with me "))
    is_question, has_begun = sentence.endswith(("?", "？", "?!")), False
    for left, part in enumerate(parts, 1 - len(parts)):
        words = part[joiner.end() :] if (joiner := _JOINER.match(part)) else part
        is_label = f"{part}:" in sentence  # in a form, "Leeds Existing conditions:" is nobody
        about = _about(words, is_label) or about  # without a subject, it goes on with the last
        # "I got married - how about you?" tells before it asks.
        has_begun = has_begun or not left or bool(_QUESTION.match(words))
        asks = is_question and (has_begun or about != "speaker")
        yield Clause(wording.stems(words), about, _denied(fold(words)), asks, fold(sentence))


def _about(words: str, is_label: bool) -> Person | None:
    folded = fold(words)
    other = _OTHER_OPENS.match(folded)
    if _SPEAKER.search(folded, other.end() if other else 0):
        return "speaker"
    if other or (_opens_with_name(words) and not is_label):
        return "other"
    if _LISTENER.search(folded):
        return "listener"
    return "speaker" if _I_LEFT_OUT.match(folded) else None


def _opens_with_name(words: str) -> bool:
    opening = _NAME_OPENS.match(words)
    if not opening or not wording.opens_with_verb(opening[1]):
        return False
    return any(may_be_name(word.lower()) for word in opening[0].split() if word[0].isupper())


def _denied(folded: str) -> frozenset[str]:
    plain = _NO_DENIAL.sub("", folded)
    denial = wording.DENIAL.search(plain)
    return wording.stems(" ".join(plain[denial.end() :].split()[:_SCOPE_WORDS]) if denial else "")
