"""The words, names and numbers of a text, in forms that survive a paraphrase."""

import re
from collections.abc import Iterable
from itertools import pairwise

from memcomp.language.cues import CJK, fold
from memcomp.language.english.verbs import BASE_OF, BASE_VERBS
from memcomp.language.function_words import ENGLISH, GERMAN, SPANISH, word_set

_STEM_LETTERS = 5
_WORD = re.compile(rf"[{CJK}]+|[^\W_{CJK}]+(?:'[a-z]+)?")
_IDEOGRAPHS = re.compile(f"[{CJK}]")
_ENDING = re.compile(r"(?<=...)(?:ing|ie[sd]|e[sd]|[se]|(?<![aeou])y)$")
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
_CLIPPED = {
    "fam": "family",
    "pic": "picture",
    "pics": "picture",
    "pup": "puppy",
    "fave": "favorite",
}
_CLIPPED |= {"fav": "favorite", "favourite": "favorite", "bday": "birthday", "uni": "university"}
_AUXILIARIES = word_set("is was has had does did will would can could may might must no not never")
_ADVERBS = word_set("also always still now just often usually recently already")
_GERMAN_NAME = re.compile(r"\b(?:in|bei|nach|aus|heißt|namens) [A-ZÄÖÜ]\w+")
DENIAL = re.compile(
    r"\b(?:not?|never|cannot|without|nothing|none|\w+n't|dont|cant|nicht|nie|kein\w*|ohne|nunca|sin"
    r"|pas|jamais|sans|não|non)\b|[不没无未别]|ない|ません"
)


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def stem(word: str) -> str:
    word = word.partition("'")[0]
    word = _CLIPPED.get(word, word)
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


def new_stems(written: frozenset[str], found: frozenset[str]) -> frozenset[str]:
    """Without spaces, words in another order make new pairs at their joints. Those are not new."""
    known = set(_IDEOGRAPHS.findall("".join(found)))
    return frozenset(each for each in written - found if known.isdisjoint(each))


def denies(text: str) -> bool:
    return DENIAL.search(fold(text)) is not None


def opens_with_verb(text: str) -> bool:
    """Whether an English note has no subject of its own, and so is about its speaker."""
    first, second, *_ = [*(word for word in text.split()[:4] if word not in _ADVERBS), "", ""]
    if first in _AUXILIARIES or first.endswith("n't") or first in BASE_OF or first in BASE_VERBS:
        return True
    is_inflected = first.islower() and first.endswith(("s", "ed", "ing")) and "'" not in first
    is_subject = second in BASE_OF or second in ("are", "were", "have") or second.endswith("ed")
    return is_inflected and not is_subject


def framing_verbs(parts: Iterable[str]) -> set[str]:
    """The stems of the verbs that open these parts of an English note, or follow a "to"."""
    found: set[str] = set()
    for part in parts:
        written = words(part)
        after_to = (word for before, word in pairwise(written) if before == "to")
        found.update(
            written[:1] if opens_with_verb(part) else (), BASE_VERBS.intersection(after_to)
        )
    return set(map(stem, found))


def share_within(part: frozenset[str], whole: frozenset[str] | set[str]) -> float:
    return len(part & whole) / len(part) if part else 0.0


def claimed_numbers(text: str) -> set[str]:
    """The numbers that a note asserts. "One" and "first" are too often not numbers."""
    spoken = words(text.replace("-second", ""))
    spelled = {_NUMBERS[word] for word in spoken if word in _NUMBERS} - {"0", "1"}
    return spelled | {number.replace(",", "") for number in _DIGITS.findall(text)}


def available_numbers(text: str) -> set[str]:
    """The numbers that a text can support, however it writes them."""
    pieces = words(text) + _IDEOGRAPHS.findall(text)
    found = {number for w in pieces if (number := _NUMBERS.get(w) or _LOOSE_NUMBERS.get(w))}
    for number in _DIGITS.findall(text):
        found.update([number.replace(",", ""), *re.split(",", number)])
    return found


def claimed_names(text: str, language: str = "en") -> set[str]:
    """The capitalised words of a note, but for a verb that opens a sentence."""
    if language == "de":  # every noun has a capital
        text = " ".join(_GERMAN_NAME.findall(text))
    names = set()
    for match in _WORD.finditer(text):
        written, word = match.group(), fold(match.group()).partition("'")[0]
        if not written[0].isupper() or word in _FUNCTION or len(word) < 2:
            continue
        opens = text[: match.start()].rstrip()[-1:] in ".!?;:"
        if not (opens and (opens_with_verb(word) or word.endswith(("s", "ly")))):
            names.add(word)
    return names
