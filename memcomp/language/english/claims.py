"""Claims that hold one value at a time, such as where someone lives, read off a note."""

import re

from memcomp.language.english import grammar
from memcomp.language.english.words import split_words

_NAME = r"(?:[A-Z][\w&'.-]*)(?: (?:[A-Z][\w&'.-]*|de|of|del|am|upon))*(?<! of)(?<! de)"
_NUMBER = rf"(?:\d[\d,.]*|one|{'|'.join(grammar.NUMBER_WORDS)})"
_NOW = r"(?:now |still )?"
_WHEN = r"(?:[\w ]{1,30}, )?"
_RULES = tuple(
    (predicate, re.compile(pattern))
    for predicate, pattern in (
        (
            "lives_in",
            rf"{_WHEN}(?:we(?:'re| have)? )?{_NOW}(?:lives? in|living in|is based in"
            rf"|(?:has )?(?:moved|relocated) (?:back |house )?(?:from {_NAME} )?to) (?P<value>{_NAME})",
        ),
        (
            "works_at",
            rf"{_WHEN}{_NOW}(?:(?:works|working|is employed)(?: as [\w -]{{1,40}}?)? (?:at|for)"
            rf"|(?:started|got|took|accepted|has) (?:working|new job|job)(?: as [\w -]{{1,40}}?)? (?:at|with)"
            rf"|(?:switched|changed) jobs to) (?P<value>{_NAME})",
        ),
        (
            "job",
            rf"(?:{_NOW}(?:works|working) as|(?:got|was) promoted to|job(?::| is)) "
            r"(?P<value>[\w -]+?)(?= at | for | in | on | now| last |,|$)",
        ),
        (
            "age",
            r"(?:is|turned|age:) (?:now )?(?P<value>\d{1,2})(?: years old| now|$| today| last)",
        ),
        ("name", rf"(?:name is|is called|name:) (?P<value>{_NAME})"),
    )
)
_COUNT = re.compile(
    rf"{_NOW}(?:has|owns|we have) (?:now )?(?P<value>{_NUMBER}) (?P<what>[a-z -]+?)(?: now| in total)?$"
)
_ATTRIBUTE = re.compile(
    r"(?P<what>[\w' -]{3,50}?)(?: is| are|:) (?P<now>now |actually )?(?P<value>.+?)(?P<later> now)?$"
)
_CHANGE = re.compile(
    r"(?:(?:please )?(?:changed?|moved?|rescheduled?|pushed|switch(?:ed)?|updated?|raised|lowered) "
    r"(?P<what>[\w' -]{3,40}?)|(?P<same>[\w' -]{3,40}?) (?:was|got|has been|has) "
    r"(?:changed|moved|rescheduled|pushed))(?: from [\w :]+)? to (?P<value>.+)"
)
_BOOKING = re.compile(
    r"(?:booked|reserved|scheduled|has) (?P<what>(?:[\w-]+ ){0,2}?"
    r"(?:table|flight|appointment|reservation|booking|meeting|room|train|taxi|interview)) "
    r"(?:for|on|at) (?P<value>.*(?:\d|day\b).*)"
)
# Someone can have only one of these at a time, whatever its value is.
_SINGLE = grammar.word_set(
    """address number email budget deadline salary rent weight goal record score best time major
    title manager boss appointment flight reservation booking meeting wedding interview limit"""
)
_CUE = re.compile(rf"[A-Z\d@]|favou?rite|work|job|promoted|day\b|\b{_NUMBER}\b")


def read_claim(note: str) -> tuple[str, str]:
    """The note's predicate and object, or two empty strings.

    A predicate that starts with `changed:` announces a new value of the attribute after the colon.
    """
    if not _CUE.search(note):
        return "", ""
    for predicate, pattern in _RULES:
        if match := pattern.match(note):
            return predicate, match["value"].rstrip(".")
    if match := _COUNT.match(note):
        if not grammar.word_set(match["what"]) & (grammar.TIME_UNITS | {"more", "new", "other"}):
            return _keyed("count", match["what"], match["value"])
    if (match := _CHANGE.match(note)) and _is_single(match["what"] or match["same"], "table"):
        return _keyed("changed", match["what"] or match["same"], match["value"])
    if match := _BOOKING.match(note):
        return _keyed("booked", match["what"], match["value"])
    if match := _ATTRIBUTE.match(note):
        what, value = match["what"], match["value"]
        favourite = what.startswith(("favorite ", "favourite ")) and not what.endswith("s")
        exact = re.search(r"\d|@|day\b", value) or re.fullmatch(_NAME, value)
        if favourite or (exact and _is_single(what)):
            return _keyed("attribute", what, value)
    return "", ""


def _is_single(what: str, *more: str) -> bool:
    keys = what.lower().split()
    head = next((at for at, key in enumerate(keys) if key in ("in", "for", "so")), len(keys))
    return head > 0 and (keys[head - 1] in _SINGLE or keys[head - 1] in more)


def _keyed(kind: str, what: str, value: str) -> tuple[str, str]:
    terms = [
        each.term
        for each in split_words(what)
        if each.term and each.key not in ("new", "current", "far")
    ]
    return (f"{kind}:{'_'.join(terms)}", value) if terms else ("", "")
