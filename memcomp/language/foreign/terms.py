"""Content words and how common they are. Chinese and Japanese are cut into words by frequency."""

import re
from functools import cache, lru_cache

from memcomp.language.cues import CJK, HAN, HIRAGANA, KATAKANA
from memcomp.language.foreign.profile import Profile
from memcomp.language.times.cjk_dates import NUMBER, number

UNLISTED_ZIPF = 2.5  # the small lists end at 3
_NUMBER_ZIPF = 4.0
_LONGEST_CJK_WORD = 5
_HIRAGANA_CONTENT_ZIPF = 4.5

_TOKEN = re.compile(
    rf"(?P<figure>\d+(?:[.,:]\d+)*(?![a-z\d]))|(?P<run>[{HAN}{HIRAGANA}]+)|[{KATAKANA}]{{2,}}"
    rf"|(?:[^\W{CJK}]|[\u0300-\u036f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e])+"
)
_COUNT = re.compile(
    rf"(?<![一二三四五六七八九十百千万])(?!一[^月])({NUMBER})"
    r"(?=[个只条位名本台辆张次岁歳年月天日号点時周週口套間间人匹つ回件])"
)
_HIRAGANA = re.compile(f"[{HIRAGANA}]+")


def weighted_terms(folded: str, language: str, profile: Profile) -> list[tuple[str, float]]:
    """Each content word once, in order. Number words become figures, so that counts compare."""
    if language in ("zh", "ja"):
        folded = _COUNT.sub(lambda count: f" {number(count[1])} ", folded)
    zipfs = _zipfs(language)
    terms: dict[str, float] = {}
    for token in _TOKEN.finditer(folded):
        word = token.group()
        if token["figure"] or word in profile.numbers:
            terms[str(profile.numbers.get(word, word))] = _NUMBER_ZIPF
        elif token["run"]:
            for part in _segmented(word, language):
                zipf = zipfs.get(part, UNLISTED_ZIPF)
                is_grammar = _HIRAGANA.fullmatch(part) and (
                    len(part) < 3 or zipf > _HIRAGANA_CONTENT_ZIPF
                )
                if part not in profile.empty_words and not is_grammar:
                    terms[part] = zipf
        elif len(word) > 1 and word not in profile.empty_words:
            terms[word] = (
                zipfs.get(word.casefold(), UNLISTED_ZIPF) if zipfs else _guessed_zipf(word)
            )
    return list(terms.items())


@cache
def _zipfs(language: str) -> dict[str, float]:
    if language == "other":
        return {}
    import wordfreq  # slow to import

    bands = wordfreq.get_frequency_list(language, "small")
    return {word: 9 - band / 100 for band, words in enumerate(bands) for word in words}


def _guessed_zipf(word: str) -> float:
    """In every language, common words are short. A Hangul syllable stands for several letters."""
    letters = len(word) * (2 if "가" <= word[0] <= "힣" else 1)
    return max(3.5, 7.3 - 0.5 * letters)


@lru_cache(maxsize=1 << 13)  # a note is read again by the passes
def _segmented(run: str, language: str) -> list[str]:
    """The likeliest way to cut `run` into words, taking them to be independent."""
    zipfs = _zipfs(language)
    costs = [0.0] * (len(run) + 1)
    ends = [0] * len(run)
    for start in reversed(range(len(run))):
        end = start + 1
        cost = 9 - zipfs.get(run[start], UNLISTED_ZIPF) + costs[end]
        for longer in range(start + 2, min(start + _LONGEST_CJK_WORD, len(run)) + 1):
            zipf = zipfs.get(run[start:longer])
            if zipf and 9 - zipf + costs[longer] < cost:
                cost, end = 9 - zipf + costs[longer], longer
        costs[start], ends[start] = cost, end
    words = []
    start = 0
    while start < len(run):
        words.append(run[start : ends[start]])
        start = ends[start]
    return words
