"""A file of edits: JSON Lines, a JSON array, or a table as a CRM exports it."""

import io
import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from memcomp.archives.files.delimited import find_header, read_rows
from memcomp.archives.files.json_values import Item, find_layout, read_lines, read_stream
from memcomp.archives.files.text import find_encoding, is_binary, read_text, with_unix_newlines
from memcomp.archives.records import Unreadable
from memcomp.errors import InputError, UsageError
from memcomp.settings.toml_tables import hint
from memcomp.store.memories.edits.orders import Edit, edit_of
from memcomp.store.memories.edits.spreadsheet import LocalDays, require_intact

_COLUMNS = ("user_id", "text", "field", "replaces", "until", "forget")
_MOST_PROBLEMS = 20
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

logger = logging.getLogger(__name__)


def read_edits(path: str | os.PathLike[str]) -> list[Edit]:
    """`-` is standard input."""
    try:
        content = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None

    if content.startswith(_WORKBOOKS):
        raise InputError(f"{path} is a workbook or a zip file: save its sheet as CSV")

    def warn(_: str) -> None:
        logger.warning("%s is not all UTF-8; the other bytes were read as Windows-1252", path)

    try:
        blocks = read_text(io.BytesIO(content), find_encoding(content, None), warn)
        text = "".join(with_unix_newlines(blocks))
        return edits_of((f"line {item.line}", item.value) for item in _items(text))
    except Unreadable as error:
        raise InputError(f"{path} cannot be read: {error}") from None


def edits_of(records: Iterable[tuple[str, object]]) -> list[Edit]:
    """Each record comes with its place."""
    records, edits, problems = list(records), [], list[tuple[str, Exception]]()
    objects = (record for _, record in records if isinstance(record, Mapping))
    days = LocalDays(v for each in objects for k, v in each.items() if _column(k) == "until")
    for place, record in records:
        try:
            require_intact(cells := _cells(record))
            cells["until"] = days.read(cells.get("until"))
            edits.append(edit_of(**cells, place=place))
        except (UsageError, Unreadable) as error:
            problems.append((place, error))
    if problems:
        raise refusal(problems)
    return edits


def refusal(problems: Sequence[tuple[str, Exception]]) -> InputError:
    lines = [f"  {place}: {error}" for place, error in problems[:_MOST_PROBLEMS]]
    if more := len(problems) - len(lines):
        lines.append(f"  and {more:,} more")
    return InputError("\n".join(["no edit was applied, as these are wrong:", *lines]))


def _items(text: str) -> Iterator[Item]:
    if not text.strip():
        return iter(())
    if is_binary(text):
        raise Unreadable("it is no text; save it as CSV or JSON Lines")
    if layout := find_layout(text, text.lstrip().startswith(("{", "["))):
        return (read_lines if layout == "lines" else read_stream)([text])
    header = find_header(text, None, lambda names: "user_id" in map(_column, names), insist=True)
    if header is None or "user_id" not in map(_column, header.names):
        raise Unreadable("a table of edits needs a header, with `user_id` and `text` or `forget`")
    try:
        _cells(dict.fromkeys(name for name in header.names if not _is_unnamed(name)))
    except UsageError as error:
        raise refusal([(f"line {header.line}", error)]) from None
    return read_rows([text], header, lambda cells: _holds_rows(cells, header.delimiter))


def _holds_rows(cells: Sequence[str], delimiter: str) -> bool:
    """After a stray quote, one user's note would hold the rows of others."""
    later = (line for cell in cells for line in cell.split("\n")[1:])
    return any(re.match(rf"[^\s{delimiter}]*[{delimiter}]", line) for line in later)


def _cells(record: object) -> dict[str, object]:
    if isinstance(record, Unreadable):
        raise record
    if not isinstance(record, Mapping):
        raise UsageError("an edit is an object, with `user_id` and `text` or `forget`")
    cells: dict[str, object] = {}
    for name, value in record.items():
        is_blank = isinstance(value, str) and not value.strip()
        if (column := _column(name)) in cells:
            raise UsageError(f"{column!r} is given twice")
        if column in _COLUMNS:
            cells[column] = None if is_blank else value
        elif not (is_blank and _is_unnamed(name)):
            raise UsageError(f"unknown key {name!r}; {hint(column, _COLUMNS)}")
    user = cells.get("user_id")
    return cells | {"user_id": str(user) if type(user) is int else user}


def _column(name: object) -> str:
    column = re.sub(r"[\s-]+", "_", str(name).strip().lower())
    return "user_id" if column in ("user", "userid") else column


def _is_unnamed(name: object) -> bool:
    return str(name).startswith("column ")
