"""Whether a sentence is about what a request names. Words are compared by rough stems."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from memcomp.language import function_words
from memcomp.language.cues import CJK, HAN, KATAKANA, fold
from memcomp.language.function_words import word_set

_WORD = re.compile(rf"[{HAN}]+|[{KATAKANA}]{{2,}}|\d+(?:[.,]\d+)*|[^\W\d_{CJK}]+(?:'[a-z]+)?")
_HAN_WORD = re.compile(f"[{HAN}]")
_HAN_FUNCTION = re.compile(
    r"关于|因为|所以|但是|已经|可以|一[个下些]|什么"
    r"|[我你您他她它们的了是在有和也都就很吗呢吧啊这那把被私僕們嗎這]"
)
_ENDING = re.compile(r"(?<=\w{3})(?:ings?|ies|ied|ed|es|en|e|(?<!s)s|y|[ao]s?)$")
_STEM_LENGTH = 6
_EMPTY = (
    function_words.ENGLISH
    | function_words.SPANISH
    | function_words.GERMAN
    | word_set(
        """oh ok okay actually wait hey hi hello um hmm sorry btw lol haha ha please pls thanks
        thank yes yeah well oops earlier anymore thing things stuff situation issue info
        information detail details part said told mentioned private personal secret redacted
        going went make made know think want need good great help sure time one way favor bueno
        oye jaja bitte ach nein danke"""
    )
)
# People name a topic by its category ("my salary") but state it without ("I make $90k").
_STATED_AS = {
    "salary income wage pay earnings sueldo salario gehalt 工资 收入 給料 年収": (
        r"\b(?:i (?:\w+ )?(?:make|earn|get paid)|gano|verdiene)\b[^.]{0,24}\d|月薪|年薪|月収"
        r"|\b(?:salary|income)\b"
    ),
    "address live dirección adresse wohnort 地址 住址 住所": (
        r"\b(?:i|we) (?:\w+ )?live (?:at|on|in)\b|\bvivo en\b|\bich wohne\b|我住在|に住んで"
    ),
    "age old edad alter 年龄 年齢": (
        r"\bi(?:'m| am| turned) \d\d\b(?! ?[%a-z]{3})|\bi(?:'m| am) \d\d years|tengo \d\d años"
        r"|bin \d\d jahre|我(?:今年)?\d\d岁|\d\d歳です"
    ),
    "job work employer trabajo arbeit 工作 仕事": (
        r"\bi (?:\w+ )?work (?:at|for|as)\b|\bich arbeite\b|で働いて"
    ),
    "health medical diagnosis condition illness salud gesundheit krankheit 健康 病情 病気": (
        r"diagnos|\bi suffer from|\bmy (?:doctor|medication|meds|therapist)\b|确诊|诊断|診断"
        r"|\bi(?: have|'ve got| am|'m) (?:\w+ ){0,3}(?:diabet|cancer|asthma|depress|anxiety|hiv"
        r"|adhd"
        r"|epilep|\w+itis|disorder|disease|syndrome)"
    ),
    "weight peso gewicht 体重": r"\bi weigh\b|\bich wiege\b",
    "name nombre 名字 名前": r"\bcall me\b|\bme llamo\b|\bich heiße\b|我叫|と申します",
}


@dataclass(frozen=True, slots=True)
class Topic:
    """What a request names. It holds the user's words, so it must not be stored."""

    stems: frozenset[str]
    head: frozenset[str]  # "divorce" in "my sister's divorce"; the names and numbers if it has any
    stated_as: re.Pattern[str] | None

    def covers(self, text: str) -> bool:
        if self.stated_as and self.stated_as.search(fold(text)):
            return True
        shared = len(self.stems & content_stems(text))
        if _HAN_WORD.match(min(self.stems)):  # pairs of characters, some of them across two words
            return shared >= max(min(2, len(self.stems)), len(self.stems) / 2)
        return shared >= max(min(2, len(self.stems)), len(self.stems) * 0.6)

    def touches(self, text: str) -> bool:
        return not self.head.isdisjoint(content_stems(text))


class _HasTopic(Protocol):
    @property
    def topic(self) -> Topic | None: ...


def matching_notes(request: _HasTopic, texts: Sequence[str]) -> list[int]:
    """The indexes of the texts that a request about a topic erases; none for other requests.

    These are the texts that cover the topic or, if there is none, those with its main word.
    """
    topic = request.topic
    if topic is None:
        return []
    # Stemming is the costly step, and a stem is a prefix of its word.
    likely = [
        index
        for index, folded in enumerate(map(fold, texts))
        if any(stem in folded.replace(",", "") for stem in topic.stems)
        or (topic.stated_as and topic.stated_as.search(folded))
    ]
    covering = [index for index in likely if topic.covers(texts[index])]
    return covering or [index for index in likely if topic.touches(texts[index])]


def topic_of(phrase: str) -> Topic | None:
    stems = content_stems(phrase)
    if not stems:
        return None
    words = [word for word in _WORD.findall(phrase) if content_stems(word)]
    names = [word for word in words if word[0].isupper() or word[0].isdigit()]
    is_owned = "'s " in fold(phrase)
    head = content_stems(words[-1] if is_owned or not names else " ".join(names))
    stated_as = next(
        (pattern for category, pattern in _STATED_AS.items() if stems <= content_stems(category)),
        None,
    )
    return Topic(stems, head, re.compile(stated_as) if stated_as else None)


def content_stems(text: str) -> frozenset[str]:
    stems: set[str] = set()
    for word in _WORD.findall(fold(text)):
        if _HAN_WORD.match(word):
            for run in _HAN_FUNCTION.split(word):
                stems.update(run[i : i + 2] for i in range(max(1, len(run) - 1)) if run)
        elif word[0].isdigit():
            stems.add(word.replace(",", ""))
        elif (
            word not in _EMPTY and (bare := word.removesuffix("'s")) not in _EMPTY and len(bare) > 1
        ):
            stems.add(_ENDING.sub("", bare)[:_STEM_LENGTH])
    return frozenset(stems)
