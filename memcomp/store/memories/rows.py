"""The table's columns. Columns may be added; none is ever renamed or removed."""

from collections.abc import Sequence
from typing import Literal

import msgspec
import pyarrow as pa
from msgspec import Struct

from memcomp.store.schemas import build_table

FORMAT_VERSION = 1


class Row(Struct, frozen=True):
    """A user has one row of kind `memory`, and one for each conversation. See docs/store.md."""

    kind: Literal["memory", "conversation", "edit", "tombstone", "request", "policy", "rules"]
    user_id: str | None = None
    conversation_id: str | None = None
    text: str | None = None
    tokens: int | None = None
    source_tokens: int | None = None
    budget_tokens: int | None = None
    tokenizer: str | None = None
    units: int | None = None
    last_message_at: int | None = None  # epoch microseconds
    vector: list[float] | None = None
    embedder: str | None = None
    ir: str | None = None
    remarks: str | None = None
    settings: str | None = None
    details: str | None = None
    profile: str | None = None
    text_checksum: int | None = None
    vector_checksum: int | None = None
    lexicon: bytes | None = None
    note_vectors: bytes | None = None


_INTEGERS = (
    "tokens",
    "source_tokens",
    "budget_tokens",
    "units",
    "text_checksum",
    "vector_checksum",
)
_TYPES = {
    **dict.fromkeys(_INTEGERS, pa.int64()),
    "last_message_at": pa.timestamp("us", "UTC"),
    "vector": pa.list_(pa.field("element", pa.float32())),
    "lexicon": pa.large_binary(),
    "note_vectors": pa.large_binary(),
}
FILE_SCHEMA = pa.schema(
    {name: _TYPES.get(name, pa.large_string()) for name in Row.__struct_fields__}
)
TABLE_SCHEMA = FILE_SCHEMA.append(pa.field("bucket", pa.int32()))


def to_table(rows: Sequence[Row]) -> pa.Table:
    return build_table(FILE_SCHEMA, [msgspec.structs.astuple(row) for row in rows])


def to_rows(table: pa.Table) -> list[Row]:
    """The columns that `table` lacks are None."""
    if (at := table.schema.get_field_index("last_message_at")) >= 0:
        table = table.set_column(at, "last_message_at", table[at].cast(pa.int64()))
    return [Row(**values) for values in table.to_pylist()]
