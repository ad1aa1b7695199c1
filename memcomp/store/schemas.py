"""The tables of a run folder. Columns may be added; none is ever renamed or removed."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

FORMAT_VERSION = 1

_TEXT, _INT, _FLOAT, _BOOL, _DATE = pa.string(), pa.int64(), pa.float64(), pa.bool_(), pa.date32()
_TEXTS = pa.list_(_TEXT)
_CONVERSATION = {"conversation_id": _TEXT, "user_id": _TEXT}
_DROPPED = {"file": _TEXT, "line": _INT, "reason": _TEXT, "detail": _TEXT, "records": _INT}


def _schema(**columns: pa.DataType) -> pa.Schema:
    return pa.schema(columns, metadata={"memcomp.format_version": str(FORMAT_VERSION)})


TABLES = {
    "memories": _schema(
        **_CONVERSATION,
        text=_TEXT,
        tokens=_INT,
        source_tokens=_INT,
        budget_tokens=_INT,
        tokenizer=_TEXT,
        language=_TEXT,
    ),
    "units": _schema(
        **_CONVERSATION,
        unit_id=_TEXT,
        kind=_TEXT,
        speaker=_TEXT,
        subject=_TEXT,
        text=_TEXT,
        predicate=_TEXT,
        object=_TEXT,
        negated=_BOOL,
        modality=_TEXT,
        said=_DATE,
        start=_DATE,
        end=_DATE,
        closed=_DATE,
        turns=pa.list_(pa.int32()),
        tags=_TEXTS,
        origin=_TEXT,
        importance=_FLOAT,
        selected=_BOOL,
    ),
    "remarks": _schema(
        **_CONVERSATION, step=_TEXT, action=_TEXT, reason=_TEXT, unit_id=_TEXT, into=_TEXT
    ),
    "metrics": _schema(
        **_CONVERSATION,
        file=_TEXT,
        line=_INT,
        format=_TEXT,
        messages=_INT,
        source_tokens=_INT,
        tokens=_INT,
        budget_tokens=_INT,
        compression_ratio=_FLOAT,
        units_extracted=_INT,
        units_optimized=_INT,
        units_selected=_INT,
        solver_status=_TEXT,
        solver_gap=_FLOAT,
    ),
    "rejects": _schema(**_DROPPED),
    "skipped": _schema(**_DROPPED, status=_TEXT),
}

RAW_IR = _schema(key=_TEXT, **_CONVERSATION, ir=pa.large_string())


def build_table(schema: pa.Schema, rows: Sequence[Sequence[Any]]) -> pa.Table:
    """Rows hold their values in the schema's order."""
    if not rows:
        return schema.empty_table()
    columns = zip(schema.types, zip(*rows, strict=True), strict=True)
    return pa.Table.from_arrays([pa.array(values, kind) for kind, values in columns], schema=schema)
