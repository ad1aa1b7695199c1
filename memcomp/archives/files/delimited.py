"""CSV and TSV as people and warehouses write them. Every cell stays a string."""

import csv
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from memcomp.archives import limits
from memcomp.archives.files.json_values import Item
from memcomp.archives.files.text import split_lines, too_large
from memcomp.archives.records import Unreadable

DELIMITERS = (",", "\t", ";", "|")
_MAX_TITLE_LINES = 40


class Header(NamedTuple):
    line: int
    names: list[str]
    delimiter: str
    padded: bool


def find_header(
    head: str, delimiter: str | None, is_known: Callable[[list[str]], bool], insist: bool
) -> Header | None:
    """The line whose cells `is_known` accepts. Lines above it are a title.

    With `insist`, the likeliest header is taken even though its names mean nothing.
    """
    lines = head.split("\n", _MAX_TITLE_LINES + 1)[: _MAX_TITLE_LINES + 1]
    candidates = [
        Header(number, _name_columns(line[:20_000], mark), mark, f"{mark} " in line)
        for number, line in enumerate(lines, 1)
        for mark in ((delimiter,) if delimiter else DELIMITERS)
        if mark in line
    ]
    # A title such as "Messages, March" can pass for a header, but the real one is wider.
    known = [header for header in candidates if is_known(header.names)]
    if header := max(known, key=lambda header: len(header.names), default=None):
        below = [line for line in lines[header.line : header.line + 3] if line.strip()]
        is_clear = header.line == 1 and len(header.names) > 2
        if (
            insist
            or is_clear
            or (below and below[0].count(header.delimiter) >= len(header.names) - 1)
        ):
            return header
    if not insist or not candidates:
        return None
    shapes = Counter((header.delimiter, len(header.names)) for header in candidates)
    usual = max(shapes, key=lambda shape: (shapes[shape], shape[1]))
    return next(h for h in candidates if (h.delimiter, len(h.names)) == usual)


def read_rows(
    blocks: Iterable[str], header: Header, hold_rows: Callable[[list[str]], bool] | None = None
) -> Iterator[Item]:
    """Each row as a dict, with the line on which it starts.

    For a table of messages, `hold_rows` says whether a cell with line breaks is several rows.
    """
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARS))
    lines = _Lines(line for line in split_lines(blocks) if line[0] > header.line)
    dialects: list[Iterator[list[str]]] = [
        csv.reader(
            lines,
            delimiter=header.delimiter,
            skipinitialspace=header.padded,
            strict=True,
            escapechar=escape,  # Spark and MySQL write \" where the standard has ""
        )
        for escape in (None, "\\" if header.delimiter != "\\" else None)
    ]
    width = len(header.names)
    while start := lines.start_row():
        number, line = start
        if line is None:
            yield Item(number, too_large())
            lines.keep_first()
            continue
        cells = _parse_row(lines, dialects, width)
        if cells is None:  # quotes that are just part of the text, or a damaged row
            lines.keep_first()
            cells = line.split(header.delimiter)
            if line.count('"') % 2 and header.delimiter != "\t":
                yield Item(number, Unreadable("a quoted cell is never closed", "bad_row"))
                continue
        elif len(lines.taken) > 1 and hold_rows and hold_rows(cells):
            yield Item(number, _swallowed(lines.taken))
            continue
        if not any(map(str.strip, cells)) or (len(cells) < width and line.startswith("#")):
            continue
        if any(map(str.strip, cells[width:])):
            detail = f"the row has {len(cells)} cells and the header {width}; quote the text"
            yield Item(number, Unreadable(detail, "bad_row"))
        elif not _repeats(cells, header.names):
            yield Item(number, dict(zip(header.names, cells + [""] * width, strict=False)))


def _swallowed(taken: list[tuple[int, str | None]]) -> Unreadable:
    """The rows are not read: a user could have typed them, to put words in another's mouth."""
    first, last = taken[0][0], taken[-1][0]
    error = Unreadable(
        f"a quote opens on line {first} and closes on line {last}, and what lies between looks "
        "like other rows, so none of these lines was read; double a quote that is part of the text",
        "bad_row",
    )
    error.records = sum(bool(line and line.strip()) for _, line in taken)
    return error


def _parse_row(
    lines: "_Lines", dialects: list[Iterator[list[str]]], width: int
) -> list[str] | None:
    for dialect in dialects:
        try:
            cells = next(dialect)
            # A stray quote can pair with one many rows later, and swallow the rows between.
            if len(lines.taken) == 1 or (len(cells) >= width and not any(cells[width:])):
                return cells
        except (csv.Error, StopIteration):
            pass
        lines.rewind()
    return None


class _Lines:
    """Feeds the csv module, and can take back the lines of a row that it could not parse."""

    def __init__(self, lines: Iterator[tuple[int, str | None]]) -> None:
        self._lines = lines
        self._returned: deque[tuple[int, str | None]] = deque()
        self._size = 0
        self.taken: list[tuple[int, str | None]] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self._returned.popleft() if self._returned else next(self._lines))
        line = self.taken[-1][1]
        self._size += len(line or "") + 64
        if line is None or self._size > limits.MAX_RECORD_CHARS:
            raise StopIteration
        return f"{line}\n"

    def start_row(self) -> tuple[int, str | None] | None:
        self.taken, self._size = [], 0
        if not self._returned and (line := next(self._lines, None)):
            self._returned.append(line)
        return self._returned[0] if self._returned else None

    def rewind(self) -> None:
        self._returned.extendleft(reversed(self.taken))
        self.taken, self._size = [], 0

    def keep_first(self) -> None:
        self._returned.popleft()


def _name_columns(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=delimiter != " "))
    except csv.Error:
        return []
    while cells and not cells[-1].strip():
        cells.pop()
    names: dict[str, None] = {}
    for index, cell in enumerate(cells, 1):
        name = cell.strip(" \t\xa0\ufeff")
        names[name if name and name not in names else f"column {index}"] = None
    return list(names)


def _repeats(cells: list[str], names: list[str]) -> bool:
    """Files that were concatenated bring their headers along."""
    return all(
        cell.strip(" \ufeff").casefold() == name.casefold() or name.startswith("column ")
        for cell, name in zip(cells, names, strict=False)
    ) and len(cells) >= len(names)
