"""What a spreadsheet makes of the cells of a file of edits."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from memcomp.archives.records import Unreadable
from memcomp.archives.times import Clock
from memcomp.errors import UsageError

_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
_FAILED_FORMULA = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!)")
# In figures, with a month's name, or as a count of days. Other numbers would pass for epoch times.
_LOCAL_DAY = re.compile(r"\d{1,4}[./年-]\d\d?[./月-]\d|.*[A-Za-z]{3}|[3-6]\d{4}$")


def require_intact(cells: Mapping[str, object]) -> None:
    """Rounded ids would put the notes of several users in one memory."""
    for column, value in cells.items():
        written = value.strip() if isinstance(value, str) else ""
        if _FAILED_FORMULA.fullmatch(written):
            raise UsageError(f"{column} is {written}, which a spreadsheet's formula left")
        if column == "user_id" and _ROUNDED.fullmatch(written):
            raise UsageError(
                f"a spreadsheet has rounded the user id to {written}: format that column as text"
            )


class LocalDays:
    """Reads days as locales write them. One such as 30/06/2027 settles the order for a file."""

    def __init__(self, written: Iterable[object]) -> None:
        self._clock = Clock()
        for each in written:
            with suppress(UsageError):
                self.read(each)

    def read(self, written: object) -> object:
        """Anything else is given back as it is."""
        if not (isinstance(written, str) and _LOCAL_DAY.match(written.strip())):
            return written
        try:
            return self._clock.parse(written) or written
        except Unreadable:
            raise UsageError(
                f"until {written} could have the day or the month first: write it as 2026-03-14"
            ) from None
