"""Time phrases in English, chat spellings included."""

import re
from datetime import date, timedelta

from memcomp.language.times import periods
from memcomp.language.times.english_wording import reword
from memcomp.language.times.periods import LAST, NEXT, THIS, Period, Precision
from memcomp.language.times.rules import ISO_RULE, Grammar, Phrase, Rule, numbered, one_of

_MONTHS = numbered(
    "january|jan february|feb march|mar april|apr may june|jun july|jul august|aug "
    "september|sept|sep october|oct november|nov december|dec",
    first=1,
)
_WEEKDAYS = numbered(
    "monday|mon tuesday|tues|tue wednesday|weds|wed thursday|thurs|thur|thu friday|fri "
    "saturday|sat sunday|sun"
)
_SEASONS = numbered("spring summer autumn|fall winter")
_NUMBERS = numbered(
    "a|an|one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    first=1,
)
_TENS = numbered("twenty thirty forty fifty sixty seventy eighty ninety", first=2)
_DAYS = numbered(
    "yesterday|yday|yest|yesturday today|2day|tday|tonight|tonite|2nite|2night "
    "tomorrow|tomorow|tommorow|tommorrow|tomoz|tmrw|tmrrw|tmw|tmr|tmro|2moro|2morrow",
    first=-1,
)
_UNITS: dict[str, Precision] = {
    **dict.fromkeys(("day", "night"), "day"),
    **dict.fromkeys(("week", "wk"), "week"),
    **dict.fromkeys(("weekend", "wknd", "wkend"), "weekend"),
    **dict.fromkeys(("month", "mo", "mth", "mnth"), "month"),
    **dict.fromkeys(("year", "yr"), "year"),
}
_WHICH = {
    **dict.fromkeys(("last", "this past"), LAST),
    **dict.fromkeys(("this", "this coming", "this upcoming"), THIS),
    **dict.fromkeys(("next", "nxt"), NEXT),
}
# These are also everyday words, and mean a date only with a capital letter or a number.
_HOMONYMS = frozenset(("may", "march", "mar", "sat", "sun", "wed", "mon"))

_MONTH = rf"(?P<month>{one_of(_MONTHS)})\b"
_WEEKDAY = rf"(?P<weekday>{one_of(_WEEKDAYS)})\b"
_FULL_WEEKDAY = r"(?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"
_SEASON = rf"(?P<season>{one_of(_SEASONS)})\b"
_UNIT = rf"(?P<unit>{one_of(_UNITS)})"
_WHICH_ONE = rf"\b(?P<which>{one_of(_WHICH)})"
_PART = r"(?: (?P<part>morning|afternoon|evening|night|nite)\b)?"
_COUNT = (
    rf"\b(?P<count>\d{{1,3}}|(?:{one_of(_TENS)})(?:[ -](?:{one_of(_NUMBERS)}))?|{one_of(_NUMBERS)})"
)
_ROUGHLY = r"(?:\b(?P<roughly>about|around|roughly|approximately|like) |(?P<tilde>~ ?))?"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_LEAD = r"\b(?:(?P<around>week|weekend)[ -]of[ -])?(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day,? (?:the )?)?"

_INEXACT_COUNT = re.compile(
    r"(?:\b(?:or|to|and|half|hundred|thousand|almost|nearly|over|under|than|least|most|maybe|couple"
    r"|few)|\d) \Z|[\d][.,/–-] ?\Z|\w-\Z"
)
_STARTS_IN = re.compile(
    r"(?:\b(?:is|are|due|starts?|begins?|opens?|expires?|ends?|leave|leaves|leaving|moving|back|up)|'s) \Z"
)
_NO_START = re.compile(
    r"\d|n't\b|\b(?:not|never|first|once|twice|times|best|worst|most|can|could)\b"
)
_NOT_ONE_WEEKDAY = re.compile(
    r"\b(?:every|each|an?|one|that|the|any|some|first|second|third|following|previous|black|good|cyber"
    r"|easter|palm|ash|taco|happy|other|usually|always|or|and|to|through|thru|[a-z]+day,?) (?:on )?\Z|-\Z"
)
_WEEKDAY_GOES_ON = re.compile(
    r",? (?:the \d|\d\d?(?:st|nd|rd|th)|(?:and|or|to|through|thru) \w+day|\w+day|before|after|of)\b|-| \w+s\b(?<!was)(?<!is)(?<!as)"
)


def _is_homonym(phrase: Phrase, group: str) -> bool:
    return phrase.group(group) in _HOMONYMS and not phrase.as_written(group)[0].isupper()


def _written(phrase: Phrase) -> Period | None:
    year, day = phrase.group("year"), phrase.group("day")
    is_ordinal = re.search(r"\d(?:st|nd|rd|th)", phrase.match.group())
    if not year and not is_ordinal and _is_homonym(phrase, "month"):
        return None
    period = periods.written_date(
        phrase.said,
        phrase.tense,
        int(year) if year else None,
        _MONTHS[phrase.group("month")],
        int(day) if day else None,
    )
    if around := phrase.group("around"):
        return periods.shifted(period.start, _UNITS[around], 0)
    return period


def _numeric(phrase: Phrase) -> Period | None:
    first, second, year = map(int, phrase.match.groups())
    if first != second and max(first, second) <= 12:
        return None
    return periods.day(date(year, min(first, second), max(first, second)))


def _written_season(phrase: Phrase) -> Period:
    return periods.season(int(phrase.group("year")), _SEASONS[phrase.group("season")])


def _day_word(phrase: Phrase) -> Period:
    days = _DAYS[phrase.group("word")]
    return periods.shifted(phrase.said, "day", days * 2 if phrase.group("twice") else days)


def _unit(phrase: Phrase) -> Period | None:
    which, unit = phrase.group("which"), _UNITS[phrase.group("unit")]
    if which == "this past" and unit != "weekend":  # the days up to now, not a calendar unit
        return None
    if which.endswith("coming"):
        is_ahead = unit == "weekend" and phrase.said.weekday() < 5
        return periods.shifted(phrase.said, unit, 0 if is_ahead else 1)
    return periods.named_unit(phrase.said, unit, _WHICH[which], phrase.tense)


def _two_away(phrase: Phrase) -> Period:
    count = -2 if phrase.match.group().endswith("last") else 2
    return periods.shifted(phrase.said, _UNITS[phrase.group("unit")], count)


def _named(phrase: Phrase) -> Period | None:
    """A weekday, month or season after "last", "this" or "next"."""
    said, word = phrase.said, phrase.group("which")
    which, tense = _WHICH[word], "future" if word.endswith("coming") else phrase.tense
    if word == "this past":
        which, tense = THIS, "past"
    if name := phrase.group("season"):
        return periods.named_season(said, _SEASONS[name], which, tense)
    if name := phrase.group("month"):
        if _is_homonym(phrase, "month") and word != "last":
            return None
        return periods.named_month(said, _MONTHS[name], which, tense)
    if _is_homonym(phrase, "weekday"):
        return None
    return periods.named_weekday(said, _WEEKDAYS[phrase.group("weekday")], which, tense)


def _weekday_of_week(phrase: Phrase) -> Period:
    weekday, weeks = _WEEKDAYS[phrase.group("weekday")], _WHICH[phrase.group("which")]
    return periods.weekday_in_week(phrase.said, weekday, weeks)


def _part_of_year(phrase: Phrase) -> Period | None:
    year = phrase.said.year + _WHICH[phrase.group("which")]
    if name := phrase.group("season"):
        return None if name == "winter" else periods.season(year, _SEASONS[name])
    if _is_homonym(phrase, "month"):
        return None
    day = int(phrase.group("day")) if phrase.group("day") else None
    return periods.written_date(phrase.said, None, year, _MONTHS[phrase.group("month")], day)


def _bare_weekday(phrase: Phrase) -> Period | None:
    if _NOT_ONE_WEEKDAY.search(phrase.before) or _WEEKDAY_GOES_ON.match(phrase.after):
        return None
    return periods.named_weekday(
        phrase.said, _WEEKDAYS[phrase.group("weekday")], None, phrase.tense
    )


def _over_the_weekend(phrase: Phrase) -> Period | None:
    if phrase.tense is None or phrase.after.startswith(" of"):
        return None
    return periods.named_unit(phrase.said, "weekend", THIS, phrase.tense)


def _counted(phrase: Phrase, sign: int, unit: Precision | None = None) -> Period | None:
    if not phrase.group("roughly") and _INEXACT_COUNT.search(phrase.before):
        return None
    words = re.split("[ -]", phrase.group("count"))
    count = sum(int(w) if w.isdigit() else _NUMBERS.get(w) or 10 * _TENS[w] for w in words)
    unit = unit or _UNITS[phrase.group("unit")]
    return periods.shifted(phrase.said, unit, sign * count) if 0 < count < 100 else None


def _in_a_while(phrase: Phrase) -> Period | None:
    """ "Leaving in 3 days" is a date; "wrote it in 3 days" and "4 cities in 3 days" are not."""
    if not phrase.group("time"):
        clause = re.split(r"[.,;!?] ", phrase.before)[-1]
        is_ahead = phrase.tense == "future" or (phrase.tense is None and _STARTS_IN.search(clause))
        if not is_ahead or _NO_START.search(clause) or phrase.match.group() == "in a day":
            return None
    return _counted(phrase, 1)


def _weeks_from_day(phrase: Phrase) -> Period | None:
    weeks = _counted(phrase, -1 if phrase.group("ago") else 1)
    if weeks is None or weeks.precision != "week" or phrase.group("word") not in _DAYS:
        return None
    return periods.day(weeks.start + timedelta(phrase.said.weekday() + _DAYS[phrase.group("word")]))


def _named_ago(phrase: Phrase) -> Period | None:
    """ "Two Saturdays ago", "three summers ago"."""
    days = _counted(phrase, -1, "day")
    if days is None:
        return None
    said, earlier = phrase.said, (phrase.said - days.start).days - 1
    if name := phrase.group("season"):
        last = periods.named_season(said, _SEASONS[name], LAST, None)
        return last and periods.season(last.start.year - earlier, _SEASONS[name])
    last = periods.named_weekday(said, _WEEKDAYS[phrase.group("weekday")], LAST, None)
    return last and periods.day(last.start - timedelta(weeks=earlier))


_A_YEAR = {"0000"}
_A_DAY = {"0" * digits + ending for digits in (1, 2) for ending in ("", "st", "nd", "rd", "th")}
_A_WHICH = {"last", "this", "next", "nxt"}
_A_MONTH = set(_MONTHS)
_A_WEEKDAY = {name for name in _WEEKDAYS if name.endswith("day")}
_A_UNIT = {lead + unit + s for lead in ("", "0", "00") for unit in _UNITS for s in ("", "s")}
_A_NAME = {*_WEEKDAYS, *_MONTHS, *_SEASONS}
_A_PART = {"morning", "afternoon", "evening", "night", "nite"}
_OF_A_YEAR = ({"year"}, _A_WHICH, _A_NAME)
_OF_A_WEEK = (_A_WEEKDAY, _A_WHICH, {"week"})

_ABSOLUTE = (
    Rule(*ISO_RULE, (_A_YEAR,)),
    Rule(r"(?<![\w/.])(\d\d?)[/.](\d\d?)[/.]((?:19|20)\d\d)\b", _numeric, (_A_YEAR,)),
    Rule(rf"{_LEAD}{_DAY}(?: of |[ -]){_MONTH}(?:,?[ -]{_YEAR})?", _written, (_A_MONTH, _A_DAY)),
    Rule(
        rf"{_LEAD}{_MONTH}\.? (?:the )?{_DAY}(?![:%]|[.,]\d)(?:,? {_YEAR})?",
        _written,
        (_A_MONTH, _A_DAY),
    ),
    Rule(rf"\b{_MONTH},? (?:of )?{_YEAR}", _written, (_A_MONTH, _A_YEAR)),
    Rule(
        rf"\b(?:in|since|until|during|by|from|of|early|late|mid)[ -]{_MONTH}(?!'s)",
        _written,
        (_A_MONTH,),
    ),
    Rule(rf"\b{_SEASON} (?:of )?{_YEAR}(?:/\d\d\b)?", _written_season, (_A_YEAR,)),
    Rule(
        rf"\b(?:in|since|until|during|by|from|around|before|after) {_YEAR}"
        r"(?![.,:/-]\d| [a-z]{2,}s\b(?<!was))",
        lambda phrase: periods.year(int(phrase.group("year"))),
        (_A_YEAR,),
    ),
)
_RELATIVE = (
    Rule(
        r"\b(?:(?:the )?(?P<twice>day (?:before(?= y)|after(?= [t2](?!o?day)))) )?"
        rf"(?P<word>{one_of(_DAYS)})\b{_PART}",
        _day_word,
        ({word.replace("2", "0") for word in _DAYS},),
    ),
    Rule(
        r"\b(?:last (?=n|e)|this (?!n))(?P<part>morning|afternoon|evening|night|nite)\b",
        lambda phrase: periods.shifted(phrase.said, "day", -phrase.match.group().startswith("last")),
        (_A_PART, _A_WHICH),
    ),
    Rule(rf"{_WHICH_ONE} (?!day|night){_UNIT}\b", _unit, (_A_UNIT, _A_WHICH)),
    Rule(
        rf"\b(?:the )?{_UNIT} (?:before last|after next)\b(?! [a-z]*(?:day|week|month|year|night))",
        _two_away,
        (_A_UNIT, {"before", "after"}, _A_WHICH),
    ),
    Rule(rf"{_WHICH_ONE} (?:{_WEEKDAY}{_PART}|{_MONTH}(?! \d)|{_SEASON})", _named, (_A_NAME, _A_WHICH)),
    Rule(rf"\b{_FULL_WEEKDAY}{_PART},? (?:of )?{_WHICH_ONE} week\b", _weekday_of_week, _OF_A_WEEK),
    Rule(rf"{_WHICH_ONE} week,? (?:on )?{_FULL_WEEKDAY}{_PART}", _weekday_of_week, _OF_A_WEEK),
    Rule(rf"\b(?:{_MONTH}|(?:the )?{_SEASON}) (?:of )?{_WHICH_ONE} year\b", _part_of_year, _OF_A_YEAR),
    Rule(rf"\b{_MONTH} {_DAY},? (?:of )?{_WHICH_ONE} year\b", _part_of_year, _OF_A_YEAR),
    Rule(rf"\b(?:the )?{_DAY} (?:of )?{_MONTH},? {_WHICH_ONE} year\b", _part_of_year, _OF_A_YEAR),
    Rule(rf"{_WHICH_ONE} year,? in (?:{_MONTH}|(?:the )?{_SEASON})", _part_of_year, _OF_A_YEAR),
    Rule(rf"\b{_FULL_WEEKDAY}{_PART}", _bare_weekday, (_A_WEEKDAY,)),
    Rule(r"\bover the weekend\b", _over_the_weekend, ({"weekend"}, {"over"})),
    Rule(
        rf"{_ROUGHLY}{_COUNT} ?{_UNIT}s? (?:ago|back(?![ -]to\b| (?:pay|in|on)\b))\b",
        lambda phrase: _counted(phrase, -1),
        (_A_UNIT, {"ago", "back"}),
    ),
    Rule(rf"{_COUNT} (?:{_FULL_WEEKDAY[:-2]}|{_SEASON[:-2]})s ago\b", _named_ago, ({"ago"},)),
    Rule(
        rf"{_ROUGHLY}{_COUNT} ?{_UNIT}s? from now\b",
        lambda phrase: _counted(phrase, 1),
        (_A_UNIT, {"from"}, {"now"}),
    ),
    Rule(
        rf"\bin {_ROUGHLY}{_COUNT} ?{_UNIT}s?\b(?P<time>'?s? time\b| from now\b)?(?![-']| or | and a )",
        _in_a_while,
        (_A_UNIT, {"in"}),
    ),
    Rule(
        rf"{_COUNT} {_UNIT}s? (?:(?P<ago>ago)|from) (?P<word>[a-z]+day|tomorrow|next \w+|last \w+)\b",
        _weeks_from_day,
        (_A_UNIT, {"ago", "from"}),
    ),
    Rule(
        rf"\b(?:this time|(?:the )?same \w+) {_WHICH_ONE} {_UNIT}\b",
        lambda _: None,
        (_A_UNIT, {"time", "same"}),
    ),
)

GRAMMAR = Grammar(None, _ABSOLUTE, _RELATIVE, reword)
