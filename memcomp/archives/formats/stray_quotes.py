"""Tells a cell of several lines from rows that lie between two stray quotes.

Both are valid CSV. What differs is the seams: a stray quote leaves the end of its own row on the
cell's first line, and the start of another row on its last. Pasted rows are whole.
"""

import re
from dataclasses import dataclass

from memcomp.archives.files.delimited import DELIMITERS, Header
from memcomp.archives.formats.columns import map_columns, role_of_flag
from memcomp.archives.reading import Reading

_IDS = ("conversation", "user", "id", "sequence")
_TIMES = ("time", "time of day")
_NULLS = ("", "NULL", "null", "\\N")
_ID = re.compile(r"[\w@.+:/|=#{}-]*")
# Four digits or more, perhaps after a weekday and a month.
_TIME = re.compile(r"(?:[A-Z][a-z]{2,8}\.? ){0,2}\d(?:\D{0,11}\d){3,}[ \w+.:)-]{0,12}")
_LONGEST_TIME = 48
_LONGEST_ID = 200


class StrayQuotes:
    def __init__(self, header: Header, reading: Reading) -> None:
        self._header, self._reading = header, reading
        columns = map_columns((*header.names, *reading.partitions), reading.options.columns)
        fields = {name: field for field, name in columns.items()}
        if reading.options.user_field:
            fields[reading.options.user_field] = "user"
        self._fields = [fields.get(name, "") for name in header.names]
        structural = (*_IDS, *_TIMES, "role")
        self._free = [at for at, field in enumerate(self._fields) if field not in structural]

    def hold_rows(self, cells: list[str]) -> bool:
        """Whether any of a row's cells has swallowed the rows after it."""
        cells = cells[: len(self._fields)]
        return any(self._holds_rows(cells, at) for at, cell in enumerate(cells) if "\n" in cell)

    def _holds_rows(self, cells: list[str], at: int) -> bool:
        if at not in self._free:  # no id, role or time has a second line
            return "\n" in cells[at].strip() or self._header.delimiter in cells[at]
        texts = cells[at].split("\n")
        if self._was_saved_again(texts):
            return True
        first, last = self._split(texts[0]), self._split(texts[-1])
        before, after = cells[:at], cells[at + 1 :]
        head, tail = self._match(before + first, cells), self._match(last + after, cells)
        # A line that is a row without the help of the cells around it was pasted.
        left, right = range(at), range(at + 1, len(cells))
        is_first_whole, is_last_whole = self._is_row(first, cells), self._is_row(last, cells)
        if before and after and head and not is_first_whole and not first[-1].startswith(" "):
            is_last_whole = False  # its text merely has a delimiter, as in 1,000
        if before and (is_first_whole or self._match(first + after, cells).tells(left)):
            head = _NO_ROW
        if after and (is_last_whole or self._match(before + last, cells).tells(right)):
            tail = _NO_ROW
        if not (head or tail) or (not after and self._opens_with_header(texts)):
            return False
        head_tells, tail_tells = head.tells(right), tail.tells(left)
        if head and tail and (head_tells or tail_tells):
            return True
        between = [text for text in texts[1:-1] if text.strip()]
        rows = (self._match(self._split(text), cells) for text in between)
        if head_tells or tail_tells:  # the other seam is in a row that is cut off, or damaged
            return any(row.telling for row in rows) or (tail_tells and not between)
        return bool(head and tail) and self._are_plain_rows(before, texts, after)

    def _was_saved_again(self, texts: list[str]) -> bool:
        """A spreadsheet keeps swallowed rows as they were, whatever it does to the columns.

        The first and the last line then make up one row like the second: one has its time, and
        the other its role.
        """
        for delimiter in DELIMITERS if len(texts) > 2 else ():
            first, second, last = (texts[at].split(delimiter) for at in (0, 1, -1))
            if min(len(first), len(last)) > 1 and len(first) + len(last) - 1 == len(second):
                seams = sorted([self._marks(first[1:]), self._marks(last[:-1])])
                if seams == [(False, True), (True, False)] and all(self._marks(second)):
                    return True
        return False

    def _marks(self, cells: list[str]) -> tuple[bool, bool]:
        return any(map(self._reading.known_role, cells)), any(map(_is_time, cells))

    def _are_plain_rows(self, before: list[str], texts: list[str], after: list[str]) -> bool:
        """With neither a role nor a time to go by: lines with an id, and some prose."""
        if not any(field in _IDS for field in self._fields):
            return False
        # In a sentence, a space follows the comma.
        delimiter = re.escape(self._header.delimiter) + "(?! )" * (not self._header.padded)
        rows = [re.split(delimiter, text) for text in texts if text.strip()] or [[]]
        rows[0] = before + rows[0]
        rows[-1] = rows[-1] + after
        fitting = [row for row in rows if self._match(row, rows[0])]
        has_prose = any(_is_prose(cell) for row in fitting[1:] for cell in row if cell not in after)
        return has_prose and 4 * len(fitting) > 3 * len(rows)

    def _is_row(self, cells: list[str], own: list[str]) -> bool:
        """With no cell to spare, and no space after a delimiter as there is in a sentence."""
        is_spaced = not self._header.padded and any(cell.startswith(" ") for cell in cells)
        return len(cells) == len(self._fields) and not is_spaced and bool(self._match(cells, own))

    def _opens_with_header(self, texts: list[str]) -> bool:
        first = next((text for text in texts[1:] if self._header.delimiter in text), "")
        return [cell.strip() for cell in self._split(first)] == self._header.names

    def _split(self, text: str) -> list[str]:
        return text.split(self._header.delimiter)

    def _match(self, cells: list[str], own: list[str]) -> "_Match":
        """Whether these could be a row like `own`. Unquoted text may hold further delimiters."""
        extra = len(cells) - len(self._fields)
        if extra < 0:
            return _NO_ROW
        readings = [cells[: at + 1] + cells[at + 1 + extra :] for at in self._free if extra]
        for reading in readings or [cells[: len(self._fields)]]:
            verdicts = [self._judge(at, cell.strip(), own) for at, cell in enumerate(reading)]
            if False not in verdicts:
                return _Match(True, tuple(at for at, verdict in enumerate(verdicts) if verdict))
        return _NO_ROW

    def _judge(self, at: int, cell: str, own: list[str]) -> bool | None:
        """True if prose would hardly have this in this place, None if it merely fits."""
        field, usual = self._fields[at], own[at].strip() if at < len(own) else ""
        if field == "role":
            role = str(role_of_flag(self._header.names[at], cell))
            if self._reading.known_role(role) or (cell and cell == usual):
                return True
            return None if self._reading.known_role("*") else False
        if cell in _NULLS:
            return None
        if field in _TIMES:
            if _is_time(cell):
                return True
            return None if len(cell) <= _LONGEST_TIME and re.search(r"\d", cell) else False
        if field in _IDS:
            is_plain = _ID.fullmatch(cell) or not _ID.fullmatch(usual) or cell.istitle()
            return None if is_plain and len(cell) <= _LONGEST_ID else False
        return None


@dataclass(frozen=True, slots=True)
class _Match:
    """`telling` has the columns in which a role or a time stands."""

    fits: bool
    telling: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        return self.fits

    def tells(self, columns: range) -> bool:
        return any(at in columns for at in self.telling)


_NO_ROW = _Match(False)


def _is_time(cell: str) -> bool:
    return 4 < len(cell) <= _LONGEST_TIME and _TIME.fullmatch(cell) is not None


def _is_prose(cell: str) -> bool:
    return cell.count(" ") >= 2 or (not cell.isascii() and len(cell.encode()) >= 2 * len(cell) > 8)
