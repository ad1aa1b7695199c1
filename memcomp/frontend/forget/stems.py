"""Rough stems in five languages. Stored erasures hold their hashes, so they must not change."""

import re

from memcomp.language import function_words
from memcomp.language.cues import CJK, HAN, KATAKANA, fold
from memcomp.language.function_words import word_set

WORD = re.compile(rf"[{HAN}]+|[{KATAKANA}]{{2,}}|\d+(?:[.,]\d+)*|[^\W\d_{CJK}]+(?:'[a-z]+)?")
HAN_WORD = re.compile(f"[{HAN}]")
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


def content_stems(text: str) -> frozenset[str]:
    stems: set[str] = set()
    for word in WORD.findall(fold(text)):
        if HAN_WORD.match(word):
            for run in _HAN_FUNCTION.split(word):
                stems.update(run[i : i + 2] for i in range(max(1, len(run) - 1)) if run)
        elif word[0].isdigit():
            stems.add(word.replace(",", ""))
        elif (
            word not in _EMPTY and (bare := word.removesuffix("'s")) not in _EMPTY and len(bare) > 1
        ):
            stems.add(_ENDING.sub("", bare)[:_STEM_LENGTH])
    return frozenset(stems)
