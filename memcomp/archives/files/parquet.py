"""Parquet rows as dicts, a small batch at a time, and where a large file can be cut."""

import math
from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from memcomp.archives.files.json_values import Item
from memcomp.archives.files.sources import Allowance, corruption_errors
from memcomp.archives.records import Unreadable

_BATCH_BYTES = 4 << 20
_MAX_BATCH_ROWS = 1024
# Each piece of a row group decodes the rows before it, so more would cost more than they save.
_MAX_PIECES_OF_A_GROUP = 16
_UNREAD_COLUMNS = frozenset(("openai_moderation", "detoxify_moderation", "embedding"))


def read_rows(
    stream: IO[bytes], allowance: Allowance, start: int = 0, end: int | None = None
) -> Iterator[Item]:
    """Rows `start` to `end`, numbered from 1."""
    file = _open(stream)
    columns = [name for name in file.schema_arrow.names if name not in _UNREAD_COLUMNS]
    for index, (first, rows, size) in enumerate(_row_groups(file)):
        low, high = max(start, first), min(first + rows, math.inf if end is None else end)
        if low >= high:
            continue
        allowance.charge(size)
        batch_rows = max(1, min(_MAX_BATCH_ROWS, _BATCH_BYTES * rows // max(size, 1)))
        position = first
        try:
            for batch in _batches(file, index, columns, batch_rows):
                skip = max(0, low - position)
                wanted = int(min(len(batch), high - position)) - skip
                if wanted > 0:
                    values = _to_dicts(batch.slice(skip, wanted))
                    yield from (Item(n, row) for n, row in enumerate(values, position + skip + 1))
                position += len(batch)
                if position >= high:
                    break
        except Unreadable as error:
            error.line = max(low, position) + 1
            error.records = int(high) - max(low, position)
            yield Item(error.line, error)


def split_rows(stream: IO[bytes], piece_bytes: int) -> list[tuple[int, int, int]]:
    """(start, end, bytes) of row ranges that each hold about `piece_bytes` once decompressed."""
    pieces: list[tuple[int, int, int]] = []
    for first, rows, size in _row_groups(_open(stream)):
        count = max(1, min(_MAX_PIECES_OF_A_GROUP, rows, math.ceil(size / piece_bytes)))
        if pieces and pieces[-1][2] + size <= piece_bytes:
            pieces[-1] = (pieces[-1][0], first + rows, pieces[-1][2] + size)
        else:
            cuts = [first + rows * n // count for n in range(count + 1)]
            pieces += [(cuts[n], cuts[n + 1], size // count) for n in range(count)]
    return pieces


def _open(stream: IO[bytes]) -> Any:
    with corruption_errors("Parquet file"):
        return pq.ParquetFile(
            stream, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="us"
        )


def _row_groups(file: Any) -> Iterator[tuple[int, int, int]]:
    first = 0
    for index in range(file.num_row_groups):
        group = file.metadata.row_group(index)
        yield first, group.num_rows, group.total_byte_size
        first += group.num_rows


def _batches(file: Any, group: int, columns: list[str], batch_rows: int) -> Iterator[Any]:
    with corruption_errors("Parquet file"):
        yield from file.iter_batches(batch_rows, [group], columns, use_threads=False)


def _to_dicts(batch: Any) -> list[dict[str, Any]]:
    with corruption_errors("Parquet file"):
        columns = {
            name: _to_values(column)
            for name, column in zip(batch.schema.names, batch.columns, strict=True)
        }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _to_values(column: Any) -> list[Any]:
    wanted = _in_microseconds(column.type)
    if wanted != column.type:
        column = column.cast(wanted, safe=False)
    values: list[Any] = column.to_pylist(maps_as_pydicts="lossy" if "map<" in str(wanted) else None)
    if pa.types.is_binary(wanted) or pa.types.is_large_binary(
        wanted
    ):  # Impala's and Hive's strings
        return [value if value is None else value.decode("utf-8", "replace") for value in values]
    if pa.types.is_fixed_size_binary(wanted):
        return [value and value.hex() for value in values]
    return values


def _in_microseconds(kind: Any) -> Any:
    """Python's datetime has no nanoseconds; Arrow would need pandas for them."""
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz) if kind.unit == "ns" else kind
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_in_microseconds(field.type)) for field in kind])
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        item = kind.value_field.with_type(_in_microseconds(kind.value_type))
        return pa.list_(item) if pa.types.is_list(kind) else pa.large_list(item)
    return kind
