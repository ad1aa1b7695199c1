"""Timestamps in the spellings that logs and spreadsheets use."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from typing import Any

from memcomp.archives.options import DateOrder
from memcomp.archives.records import Unreadable
from memcomp.archives.values import first, quote

_NUMBER = re.compile(r"\d{1,20}([.,]\d+)?([eE]\+?\d\d?)?", re.ASCII)
_NUMERIC_DATE = re.compile(
    r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])", re.ASCII
)
CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?\s?([AaPp][Mm])?")
_DAY_AND_CLOCK = re.compile(rf"(\d{{4}}-\d\d-\d\d),? +({CLOCK.pattern})")
_CJK_DATE = re.compile(r"(\d{4})\s*[年년]\s*(\d\d?)\s*[月월]\s*(\d\d?)\s*[日일]?")
_ACCESS_LOG_DATE = re.compile(r"^(\d\d?/[A-Za-z]{3}/\d{4}):")
_ZONE_REMARK = re.compile(r"\s*(\([^()]*\)|\[[^\[\]]*\])")
_ZONE_NAME = re.compile(r"\s([A-Z][a-z]+(?:/[A-Za-z_-]+)+)$")
# "GMT+2" is two hours ahead to everyone but POSIX, which dateutil follows.
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC)\s*(?=[+-]\d)|(?<=[+-]\d{4}) [A-Z]{3,5}$")
_NULLS = frozenset(("", "null", "none", "nan", "nat", "n/a", "na", "-", "0", "\\n"))
_SPREADSHEET_DAYS = (25569, 73050)  # 1970 to 2099
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# CST, IST and BST are left out: each names several zones.
_ZONE_HOURS = {
    name: int(hours)
    for name, hours in re.findall(
        r"(\w+)([+-]\d+)",
        """UTC+0 UT+0 GMT+0 WET+0 WEST+1 CET+1 CEST+2 EET+2 EEST+3 MSK+3 SGT+8 HKT+8 JST+9 KST+9
        AEST+10 AEDT+11 NZST+12 NZDT+13 BRT-3 EDT-4 EST-5 CDT-5 MDT-6 MST-7 PDT-7 PST-8 HST-10""",
    )
}


class Clock:
    """Parses the times of one file, and remembers whether it writes the day or the month first.

    `look_ahead` is asked, once, when a date such as 01/02/2024 comes before any that settles it.
    The clock that does that looking `is_scouting`, and passes over such dates.
    """

    def __init__(
        self,
        order: DateOrder | None = None,
        zone: tzinfo | None = None,
        warn: Callable[[str], None] = lambda text: None,
        look_ahead: Callable[[], DateOrder | None] | None = None,
    ) -> None:
        self.order = order
        self.is_scouting = False
        self._zone = zone
        self._warn = warn
        self._look_ahead = look_ahead
        self._first_unreadable: str | None = None
        self._last: tuple[str, datetime | None] = ("", None)

    def parse(self, value: Any) -> datetime | None:
        """The time, or None. What is no time gives a warning; what could be two raises."""
        if value is None:
            return None
        if value == self._last[0]:
            return self._last[1]
        try:
            moment = self._parse(value)
        except Unreadable:
            raise
        except (ValueError, ArithmeticError, KeyError, OSError):
            self._first_unreadable = self._first_unreadable or quote(value)
            self._warn(f"a time such as {self._first_unreadable} was not understood, and left out")
            return None
        if moment is not None:
            if not 1900 < moment.year < 9000:  # the "zero" and "never" of Go, .NET and SQL
                return None
            if self._zone and moment.tzinfo is None:
                moment = moment.replace(tzinfo=self._zone)
        if isinstance(value, str):
            self._last = (value, moment)
        return moment

    def _parse(self, value: Any) -> datetime | None:
        if isinstance(value, str):
            return self._parse_text(value.strip())
        if isinstance(value, datetime):
            return value
        if isinstance(value, date):
            return datetime(value.year, value.month, value.day)
        if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
            return _from_number(value)
        if isinstance(value, dict):  # MongoDB, Firestore and protobuf
            inner = first(value, "$date", "$numberLong", "seconds", "_seconds")
            if inner is not None:
                return self._parse(inner)
        raise ValueError(value)

    def _parse_text(self, text: str) -> datetime | None:
        if len(text) > 100:
            raise ValueError(text)
        if _NUMBER.fullmatch(text):
            return _from_number(Decimal(text.replace(",", ".")))
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
        if text.lower() in _NULLS:
            return None
        text = _NUMERIC_DATE.sub(self._to_iso_date, _CJK_DATE.sub(r"\1-\2-\3 ", text), count=1)
        if found := _DAY_AND_CLOCK.fullmatch(text):  # a hundred times as quick as dateutil
            return datetime.combine(date.fromisoformat(found[1]), parse_clock(found[2]))
        return self._parse_words(_ACCESS_LOG_DATE.sub(r"\1 ", text))

    def _to_iso_date(self, found: re.Match[str]) -> str:
        one, two, three = int(found[1]), int(found[3]), int(found[4])
        if self.order == "ymd" and len(found[4]) == 2:
            return f"{2000 + one}-{two:02}-{three:02}"
        year = three if len(found[4]) == 4 else three + (2000 if three < 70 else 1900)
        if one > 12 or two > 12:
            day_first = one > 12
            self.order = self.order or ("dmy" if day_first else "mdy")
        elif one == two or (found[2] == "." and self.order is None):
            day_first = True  # no country writes month.day.year
        else:
            day_first = self._settled_order(found[0]) != "mdy"
        day, month = (one, two) if day_first else (two, one)
        return date(year, month, day).isoformat()

    def _settled_order(self, example: str) -> DateOrder:
        if self.order is None and self.is_scouting:
            return "dmy"
        if self.order is None and self._look_ahead:
            look_ahead, self._look_ahead = self._look_ahead, None
            self.order = look_ahead()
        if self.order is None:
            raise Unreadable(
                f"the date {example} could have the day or the month first; "
                "pass --date-order dmy or --date-order mdy",
                "ambiguous_date",
            )
        return self.order

    def _parse_words(self, text: str) -> datetime:
        from zoneinfo import ZoneInfo

        from dateutil import parser

        text = _NAMED_OFFSET.sub("", _ZONE_REMARK.sub(" ", text).strip().replace("\u202f", " "))
        if named := _ZONE_NAME.search(text):
            return self._parse_words(text[: named.start()]).replace(tzinfo=ZoneInfo(named[1]))
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        # dateutil fills what is missing from its default, so two defaults reveal a partial date.
        moment, other = (
            parser.parse(text, default=default, tzinfos=self._zone_of)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
        if moment.date() != other.date():
            raise ValueError(text)
        return moment

    def _zone_of(self, name: str | None, offset_s: int | None) -> tzinfo | None:
        if offset_s is not None:
            return timezone(timedelta(seconds=offset_s))
        if name in _ZONE_HOURS:
            return timezone(timedelta(hours=_ZONE_HOURS[name]))
        if name and not self._zone:
            self._warn(f"the time zone {name} is unknown or has several meanings; pass --timezone")
        return None


def _from_number(number: int | float | Decimal) -> datetime | None:
    if number == 0 or math.isnan(number):
        return None
    if 10**8 <= number < 10**10:
        return _EPOCH + timedelta(seconds=float(number))
    if _SPREADSHEET_DAYS[0] < number < _SPREADSHEET_DAYS[1]:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86400))
    for digits, layout in ((8, "%Y%m%d"), (14, "%Y%m%d%H%M%S")):
        if 19 * 10 ** (digits - 2) < number < 21 * 10 ** (digits - 2):
            return datetime.strptime(str(int(number)), layout)
    for per_second in (10**3, 10**6, 10**9):
        if 10**8 <= number / per_second < 10**10:
            return _EPOCH + timedelta(microseconds=round(Decimal(number) * 10**6 / per_second))
    raise ValueError(number)


def parse_clock(text: str) -> time:
    """A time of day such as 9:30 pm. Raises ValueError for anything else."""
    found = CLOCK.fullmatch(text)
    if found is None:
        raise ValueError(text)
    hour = int(found[1])
    if found[4] and hour <= 12:
        hour = hour % 12 + 12 * (found[4].upper() == "PM")
    return time(hour, int(found[2]), int(found[3] or 0))


def to_seconds(moment: datetime) -> float:
    """Epoch seconds, for comparing. A time without a zone counts as UTC."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def sort_time(moment: datetime | None, written: Any) -> float | None:
    """What to order records by. A number that is no date, such as an offset, still orders them."""
    if moment is not None:
        return to_seconds(moment)
    return to_number(written)


def to_number(value: Any) -> float | None:
    try:
        number = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None
