"""Dates of birth, known by the words beside them and then wherever they are repeated."""

import re
from collections.abc import Collection, Iterator

from memcomp.frontend.redact.texts import blanked

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|march|mar|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?\b", r"(?:19|20)\d\d(?!\d)"
DATE = (
    rf"(?<![a-z\d])(?:{_YEAR}[-/.]\d\d?[-/.]\d\d?(?!\d)|\d\d?[-/.]\d\d?[-/.](?:{_YEAR}|\d\d\b)"
    rf"|{_MONTH} (?:the )?{_DAY}(?:,? {_YEAR})?|{_DAY}[ -](?:of )?{_MONTH}(?:,?[ -]{_YEAR})?"
    rf"|{_YEAR}年\d\d?月\d\d?[日号])"
)
_CUE = r"(?<![a-z])(?:d\.?o\.?b\b\.?|dates?[ _]?of[ _]?birth|birth[ _]?dates?|birthday|born\b)"
_DATES = re.compile(DATE, re.IGNORECASE)
# "Omar Rossi (DOB: 1970-06-06)", "Kevin Smith, born on April 12, 2001"
_ASIDE = re.compile(
    rf" ?\({_CUE}[ :*-]*(?:on |is )?{DATE}\)"
    rf"|(?:, (?:and )?(?:with )?| with )(?:an? |the )?\**{_CUE}[ :*-]*(?:on |of )?{DATE}",
    re.IGNORECASE,
)
_CUED = re.compile(
    rf"{_CUE}(?! (?:party|dinner|gift|present|trip|cake))(?:(?!flight|depart|travel)[^.!?\n\d])"
    rf"{{0,50}}?(?P<date>{DATE})(?:,? (?:and|to|not|instead of) (?P<other>{DATE}))?",
    re.IGNORECASE,
)
_ASKED = re.compile(rf"{_CUE}|how old", re.IGNORECASE)
_OF_AN_EVENT = re.compile(r"\b(?:on|for|from|to|until|by|before|after|\w+ing|\w+ date\W*) $", re.I)

BirthDate = tuple[int, ...]  # its numbers in order of size, which any way of writing it shares


def birth_dates_in(text: str, question: str = "") -> Iterator[BirthDate]:
    """If the `question` that `text` answers asks for one, a date needs no cue."""
    for found in _CUED.finditer(text):
        yield from (_numbers(date) for date in found.group("date", "other") if date)
    for found in _DATES.finditer(text) if _ASKED.search(question) else ():
        is_whole = len(_numbers(found.group())) == 3 or len(text) < 2 * len(found.group()) + 10
        if is_whole and not _OF_AN_EVENT.search(text, max(0, found.start() - 24), found.start()):
            yield _numbers(found.group())


def without_birth_dates(text: str, known: Collection[BirthDate]) -> str:
    """A day without its year is repeated only by chance, so it goes only beside its cue."""
    if not _DATES.search(text):
        return text
    wanted = {*(each for each in known if len(each) == 3), *birth_dates_in(text)}
    if len(text.split()) < 6:
        wanted.update(known)
    text = _ASIDE.sub("", text)
    return blanked(text, (d.span() for d in _DATES.finditer(text) if _numbers(d.group()) in wanted))


def _numbers(date: str) -> BirthDate:
    months = (at for at, name in enumerate(_MONTHS, 1) if name in date.lower())
    return tuple(sorted([*months, *map(int, re.findall(r"\d+", date))]))
