"""What Chinese and Japanese share: numerals, and dates written with 年, 月 and 日."""

from memcomp.language.times import periods
from memcomp.language.times.formats import format_start
from memcomp.language.times.periods import Period
from memcomp.language.times.rules import ISO_RULE, Phrase, numbered

_DIGITS = numbered("一 二|两|兩 三 四 五 六 七 八 九", first=1)

NUMBER = r"(?:\d\d?|[二三四五六七八九]?十[一二三四五六七八九]?|[一二两兩三四五六七八九])"
NO_NUMBER_BEFORE = r"(?<![\d一二两兩三四五六七八九十百千万几数何.~〜～到至、第-])"
MONTH_AND_DAY = rf"(?P<month>{NUMBER})月份?(?:(?P<day>{NUMBER})[日号號])?"


def number(written: str) -> int:
    if written.isdigit():
        return int(written)
    tens, ten, ones = written.rpartition("十")
    return (10 * _DIGITS.get(tens, 1) if ten else 0) + _DIGITS.get(ones, 0)


def within_year(phrase: Phrase, year: int | None) -> Period:
    """The phrase's month or day, or all of `year` if it names neither."""
    month, day = phrase.group("month"), phrase.group("day")
    if year and not month:
        return periods.year(year)
    return periods.written_date(
        phrase.said, phrase.tense, year, number(month), number(day) if day else None
    )


def within_month(phrase: Phrase, months_ahead: int) -> Period:
    """The phrase's day of that month, or all of it."""
    month, day = periods.shifted(phrase.said, "month", months_ahead), phrase.group("day")
    return periods.day(month.start.replace(day=number(day))) if day else month


def period_name(phrase: Phrase, period: Period, week: str, weekend: str) -> str:
    if period.precision == "year":
        return f"{period.start.year}年"
    if period.precision == "season":
        return f"{period.start.year}年{phrase.group('season')}"
    suffix = {"week": week, "weekend": weekend}.get(period.precision, "")
    return format_start(period, "zh", phrase.said) + suffix


ABSOLUTE = (
    ISO_RULE,
    (
        rf"(?<!\d)(?P<year>(?:19|20)\d\d)年(?:{MONTH_AND_DAY})?",
        lambda phrase: within_year(phrase, int(phrase.group("year"))),
    ),
    (rf"{NO_NUMBER_BEFORE}{MONTH_AND_DAY}", lambda phrase: within_year(phrase, None)),
)
