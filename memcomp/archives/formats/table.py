"""One row a message, or a prompt and response, from CSV, Parquet or JSON. Also bare messages."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from memcomp.archives.content import looks_like_blocks
from memcomp.archives.formats import langchain, response_items
from memcomp.archives.formats.chat import SESSION_KEYS
from memcomp.archives.formats.columns import (
    Columns,
    describe,
    is_complete,
    map_columns,
    role_of_flag,
)
from memcomp.archives.messages import is_message, read_message, read_messages, without_blanks
from memcomp.archives.reading import Reading
from memcomp.archives.records import Dropped, Origin, Record, Row, Unreadable, complete
from memcomp.archives.times import sort_time, to_number
from memcomp.archives.values import (
    Json,
    as_dict,
    as_id,
    as_str,
    as_text,
    dig,
    quote,
    squash,
    unwrap_json,
)
from memcomp.conversation import Message

# How databases export a null. "NA" and "None" are left alone: they are also names.
_NULL_IDS = ("NULL", "null", "\\N")
_MESSAGE_FIELDS = ("tool_calls", "tool_call_id", "function_call", "refusal", "pin")


def matches(record: Json, reading: Reading) -> bool:
    columns = _columns(record, reading)
    return is_complete(columns) or _find_whole_message(record, columns) is not None


def has_columns(names: Iterable[str], reading: Reading) -> bool:
    columns = _columns(names, reading)
    return is_complete(columns) or {"conversation", "text"} <= columns.keys()


def has_mapped_columns(record: Json, reading: Reading) -> bool:
    """Whether the flags name this record's text, which puts them before any other format."""
    columns = _columns(record, reading)
    return is_complete(columns) and any(
        field in ("text", "prompt", "response") and squash(columns.get(field, "")) == squash(name)
        for field, name in reading.options.columns
    )


def has_role_and_text(record: Json, reading: Reading) -> bool:
    return {"role", "text"} <= _columns(record, reading).keys()


def is_row_list(items: list[Any], reading: Reading) -> bool:
    """Whether the messages in a list say whose they are, as the rows of a table do."""
    columns = _columns(as_dict(items[0]), reading)
    return "conversation" in columns or "user" in columns


def spans_conversations(items: Any) -> bool:
    """Whether a record's `messages` are really the rows of several conversations."""
    if not isinstance(items, list) or not items or not isinstance(items[0], dict):
        return False
    key = next((key for key in SESSION_KEYS if key in items[0]), None)
    return key is not None and any(as_dict(item).get(key) != items[0][key] for item in items)


def advise(record: Json, reading: Reading) -> str:
    columns = _columns(record, reading)
    for field, name in reading.options.columns:
        if field not in columns:
            return f"--column {field}={name} names none of them"
    flags = " ".join(f"--column {field}=NAME" for field in ("role", "text") if field not in columns)
    return f"for a table pass {flags}, and for a list of messages --messages-field NAME"


def read(record: Json, origin: Origin, reading: Reading) -> Iterator[Record]:
    columns = _columns(record, reading)
    _check_asked_columns(record, columns, reading)
    row = reading.partitions | record if reading.partitions else record
    cells = {field: row[name] if name in row else dig(row, name) for field, name in columns.items()}
    written = cells.get("time")
    if cells.get("time of day") and written:
        written = f"{written} {cells['time of day']}"
    time = reading.clock.parse(written)
    conversation_id = _as_id(cells.get("conversation"))
    user_id = reading.user(row, _as_id(cells.get("user")))
    messages = without_blanks(_read_messages(record, columns, cells, time, reading))
    is_bare = "conversation" not in columns and "prompt" not in columns
    # A JSON row may leave out a null field, so the rows before it count too.
    if conversation_id is None and ("conversation" in columns or (is_bare and reading.has_ids)):
        raise Unreadable("the row has no conversation id", "no_conversation_id")
    reading.has_ids = conversation_id is not None or reading.has_ids
    if (not is_bare or reading.tabular) and columns is not reading.columns:
        reading.columns = columns
        reading.note("columns", describe(columns))
    if is_bare and reading.tabular and "id" not in columns:
        reading.warn_once(
            "no column names the conversation, so each user's rows are read as one; "
            "if one does, pass --column conversation=NAME"
        )
    if not messages:
        yield Dropped("skipped", "empty", "the row has no text, or a role that is skipped", origin)
    elif "prompt" in columns and conversation_id is None:
        yield complete(messages, _as_id(cells.get("id")), user_id, "table", origin)
    else:
        yield Row(
            f"file\0{origin.file}\0{reading.scope}" if is_bare else f"row\0{conversation_id}",
            tuple(messages),
            "messages" if is_bare and not reading.tabular else "table",
            origin,
            conversation_id,
            user_id,
            _as_id(cells.get("id")),
            to_number(cells.get("sequence")),
            # A JSON list of messages is already in order, whatever its clocks say.
            sort_time(time, written) if reading.tabular or not is_bare else None,
        )


def _columns(names: Iterable[str], reading: Reading) -> Columns:
    return map_columns((*names, *reading.partitions), reading.options.columns)


def _check_asked_columns(record: Json, columns: Columns, reading: Reading) -> None:
    """Tables of other shapes may lie in the same folder, so a usual name can stand in."""
    for field, name in reading.options.columns:
        if field in columns:
            if squash(columns[field]) != squash(name):
                reading.warn_once(f"there is no column {name}, so {field} is {columns[field]}")
        elif reading.tabular or field == "conversation":
            raise Unreadable(f"--column {field}={name} names none of {quote(list(record))}")


def _read_messages(
    record: Json, columns: Columns, cells: Json, time: datetime | None, reading: Reading
) -> list[Message]:
    if "prompt" in columns and "response" in columns:
        prompt = _decode(cells["prompt"])
        if squash(columns["prompt"]) == "instruction" and as_str(record.get("input")):
            prompt = f"{as_text(prompt)}\n\n{record['input']}"
        asked = read_message({"role": "user", "content": prompt}, reading, time)
        reply = {"role": "assistant", "content": _decode(cells["response"])}
        return asked + read_message(reply, reading, time)
    is_mapped = is_complete(columns) and not langchain.is_message(record)
    if not is_mapped and (whole := _find_whole_message(record, columns)):
        return read_message(whole, reading, time)
    message = {key: record[key] for key in _MESSAGE_FIELDS if record.get(key)}
    message["role"] = role_of_flag(columns["role"], cells["role"])
    message["content"] = _decode(cells["text"])
    message["name"] = as_id(cells.get("name"))
    message["timestamp"] = time
    return read_messages([message], reading)


def _find_whole_message(record: Json, columns: Columns) -> Json | None:
    """A message that is the record itself, or that one of its cells holds, as in a SQL store."""
    kind = as_str(record.get("type"))
    is_call = response_items.is_item(record) and kind.endswith(
        ("_call", "_call_output", "reasoning")
    )
    if is_call or langchain.is_message(record) or ("role" in record and is_message(record)):
        return record
    cell = unwrap_json(record.get(columns.get("text", "")))
    return cell if isinstance(cell, dict) and is_message(cell) else None


def _decode(cell: Any) -> Any:
    """Content parts that were stored as JSON. Any other JSON is what somebody typed."""
    if isinstance(cell, str) and '"type"' in cell:
        parts = unwrap_json(cell)
        listed = parts if isinstance(parts, list) else [parts]
        if listed and all(map(looks_like_blocks, listed)):
            return parts
    return cell


def _as_id(cell: Any) -> str | None:
    if isinstance(cell, str) and cell.endswith(".0") and cell[:-2].isdigit():
        return as_id(cell[:-2])  # pandas writes whole numbers so once their column has a null
    return None if cell in _NULL_IDS else as_id(cell)
