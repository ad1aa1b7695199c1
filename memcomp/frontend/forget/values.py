"""A value such as a street or a name, in a form that its other spellings share."""

import re
from collections.abc import Iterator

from memcomp.language.cues import fold
from memcomp.language.english import lexicon

_TOKEN = re.compile(r"[\w.+-]{1,64}@[\w.-]*\w|\d+(?:[,.]\d+)*[^\W\d]*|[^\W\d]\w*")
_LONG_NUMBER = re.compile(r"\d(?:[ ().-]{0,2}\d){6,14}")
_SPELT_OUT = {"st": "street", "rd": "road", "ave": "avenue", "ln": "lane", "blvd": "boulevard"}
_LONGEST_KEY = 3
_PHONE_DIGITS = 7  # the last ones, which no prefix changes


def keys_of(value: str) -> set[str]:
    """What a text that repeats `value` holds: "12 Elm Street" gives "12 elm" and "elm street"."""
    if "@" not in value and _LONG_NUMBER.search(value):
        return set(_long_numbers(value))
    words = [_plain(word) for word in _TOKEN.findall(value) if word != "s"]
    if len(words) == 1:
        is_slight = len(words[0]) < (4 if words[0].isdigit() else 3)
        return set() if is_slight else set(words)
    if words and words[0][0].isdigit():
        return {" ".join(words[:2]), *([" ".join(words[1:][:_LONGEST_KEY])] * (len(words) > 2))}
    names = {word for word in words if lexicon.may_be_name(word) and len(word) > 2}
    return {" ".join(words[:_LONGEST_KEY]), *(names if len(names) == len(words) else ())}


def keys_in(text: str) -> Iterator[str]:
    """Every key that `text` may hold. "Leeds United" does not hold "leeds", nor "rose" "Rose"."""
    tokens = list(_TOKEN.finditer(text))
    words = [_plain(token.group()) for token in tokens]
    for at, (token, word) in enumerate(zip(tokens, words, strict=True)):
        if token.group()[0].isupper():
            if not re.match(r" [A-Z][a-z]", text[token.end() : token.end() + 3]):
                yield word
        elif not word.isalpha() or lexicon.may_be_name(word):
            yield word
        for end in range(at + 2, min(at + _LONGEST_KEY, len(words)) + 1):
            yield " ".join(words[at:end])
    yield from _long_numbers(text)


def _long_numbers(text: str) -> Iterator[str]:
    for number in _LONG_NUMBER.findall(text):
        yield re.sub(r"\D", "", number)[-_PHONE_DIGITS:]


def _plain(token: str) -> str:
    word = fold(token)
    if word[0].isdigit():
        return re.sub(r"(?<=\d)k$", "000", word.replace(",", ""))
    return _SPELT_OUT.get(word, word)
