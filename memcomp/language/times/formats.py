"""How each language writes a date."""

from datetime import date

from memcomp.language.times.periods import WINTER, Period, season_of

_MONTHS = {
    "en": "January February March April May June July August September October November December",
    "es": (
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
    ),
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
}
MONTHS = {language: names.split() for language, names in _MONTHS.items()}


def format_day(day: date, language: str = "en", with_year: bool = True) -> str:
    """ "8 May 2023", "8. Mai", "2023年5月8日". Other languages get the ISO form, with its year."""
    month = format_month(day, language, with_year)
    if language in ("zh", "ja"):
        return f"{month}{day.day}日"
    joint = {"en": " ", "es": " de ", "de": ". "}.get(language)
    return f"{day.day}{joint}{month}" if joint else day.isoformat()


def format_month(day: date, language: str = "en", with_year: bool = True) -> str:
    """ "May 2023", "mayo", "2023年5月". Other languages get the ISO form, with its year."""
    if language in ("zh", "ja"):
        return f"{day.year}年{day.month}月" if with_year else f"{day.month}月"
    if language not in MONTHS:
        return day.isoformat()[:7]
    name = MONTHS[language][day.month - 1]
    return f"{name}{' de ' if language == 'es' else ' '}{day.year}" if with_year else name


def format_start(period: Period, language: str, said: date) -> str:
    """A period's first day or its month, with the year only if it is not that of `said`."""
    write = format_month if period.precision == "month" else format_day
    return write(period.start, language, period.start.year != said.year)


def season_year(period: Period, said: date) -> str:
    """What tells a season from the same one in other years: "", "2022" or "2022/23"."""
    if season_of(period) == WINTER:
        return f"{period.start.year}/{period.end.year % 100:02}"
    return "" if period.start.year == said.year else str(period.start.year)
