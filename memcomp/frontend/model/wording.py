"""The words, names and numbers of a text, in forms that survive a paraphrase."""

import re

from memcomp.language.cues import CJK, fold
from memcomp.language.english.verbs import BASE_OF
from memcomp.language.function_words import ENGLISH, GERMAN, SPANISH, word_set

_STEM_LETTERS = 5
_WORD = re.compile(rf"[{CJK}]+|[^\W_{CJK}]+(?:'[a-z]+)?")
_IDEOGRAPHS = re.compile(f"[{CJK}]")
_ENDING = re.compile(r"(?<=...)(?:ing|ie[sd]|e[sd]|[sey])$")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
# Words such as "son" and "war" are function words elsewhere and content in English.
_FUNCTION = ENGLISH | ((SPANISH | GERMAN) - word_set("son war hat soy die bin era mal man van"))
_NUMBERS = {
    word: str(number)
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen twenty",
        "zeroth first second third fourth fifth sixth seventh eighth ninth tenth",
        "cero uno dos tres cuatro cinco seis siete ocho nueve diez",
        "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
        "零 一 二 三 四 五 六 七 八 九 十",
    )
    for number, word in enumerate(words.split())
} | {
    word: str(10 * tens)
    for tens, word in enumerate(
        ["thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety", "hundred"], 3
    )
}
_LOOSE_NUMBERS = {"couple": "2", "pair": "2", "both": "2", "twice": "2", "两": "2", "dozen": "12"}
_LOOSE_NUMBERS |= {"a": "1", "an": "1", "once": "1", "decade": "10", "thousand": "1000"}


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def stem(word: str) -> str:
    word = word.partition("'")[0]
    base = _ENDING.sub("", _NUMBERS.get(word) or BASE_OF.get(word, word))
    if len(base) > 3 and base[-1] == base[-2] and not base.isdigit():
        base = base[:-1]  # running, run
    return base[:_STEM_LETTERS]


def stems(text: str) -> frozenset[str]:
    """The content words of a text. Scripts without spaces give pairs of characters."""
    found: set[str] = set()
    for word in words(text):
        if _IDEOGRAPHS.match(word):
            found.update(word[at : at + 2] for at in range(max(1, len(word) - 1)))
        elif word not in _FUNCTION:
            found.add(stem(word))
    return frozenset(found)


def share_within(part: frozenset[str], whole: frozenset[str] | set[str]) -> float:
    return len(part & whole) / len(part) if part else 0.0


def claimed_numbers(text: str) -> set[str]:
    """The numbers that a note asserts. "One" and "first" are too often not numbers."""
    spelled = {_NUMBERS[word] for word in words(text) if word in _NUMBERS} - {"0", "1"}
    return spelled | {number.replace(",", "") for number in _DIGITS.findall(text)}


def available_numbers(text: str) -> set[str]:
    """The numbers that a text can support, however it writes them."""
    pieces = words(text) + _IDEOGRAPHS.findall(text)
    found = {number for w in pieces if (number := _NUMBERS.get(w) or _LOOSE_NUMBERS.get(w))}
    for number in _DIGITS.findall(text):
        found.update([number.replace(",", ""), *re.split(",", number)])
    return found


def claimed_names(text: str) -> set[str]:
    """The capitalised words of a note, but for a verb that opens a sentence."""
    names = set()
    for match in _WORD.finditer(text):
        written, word = match.group(), fold(match.group()).partition("'")[0]
        if not written[0].isupper() or word in _FUNCTION or len(word) < 2:
            continue
        opens = text[: match.start()].rstrip()[-1:] in ".!?;:"
        if not (opens and (word in BASE_OF or word.endswith(("s", "ed", "ing", "ly")))):
            names.add(word)
    return names
