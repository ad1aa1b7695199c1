"""A bucket's one Parquet file, sorted by user, so that reading a user reads little else."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from msgspec import Struct

from memcomp.archives.records import bucket_of
from memcomp.store.folder import Folder, StorageError
from memcomp.store.memories.rows import FILE_SCHEMA, Row, to_rows, to_table
from memcomp.store.spill import SLOTS

DEFAULT_BUCKETS = 256
TOMBSTONE_BUCKET = -1
RULES_BUCKET = -2

_ROW_GROUP_BYTES = 1 << 20


class BucketFile(Struct, frozen=True):
    path: str
    size: int
    rows: int

    @property
    def settings(self) -> str:
        """The fingerprint that all its memories share, so that a job can skip it unread."""
        return self.path.rpartition("/")[2].partition("-")[0]

    @property
    def expires(self) -> date:
        """Nothing in it expires before this day. Only a night under such a policy writes one."""
        _, *day, _ = self.path.rpartition("/")[2].split("-")
        return date.fromisoformat(day[0]) if day else date.min


def expiring(settings: str, day: date) -> str:
    """For `write_bucket`, so that the file has both `settings` and `expires`."""
    return f"{settings}-{day.isoformat().replace('-', '')}"


def bucket_for(user_id: str, buckets: int) -> int:
    """A bucket is a range of the shuffle's slots."""
    return bucket_of(user_id, SLOTS) * buckets // SLOTS


def first_slot(bucket: int, buckets: int) -> int:
    return -(-bucket * SLOTS // buckets)


def read_bucket(
    folder: Folder, file: BucketFile | None, columns: Sequence[str] | None = None
) -> pa.Table:
    schema = FILE_SCHEMA if columns is None else pa.schema(map(FILE_SCHEMA.field, columns))
    if file is None:
        return schema.empty_table()
    with _opened(folder, file) as parquet:
        return parquet.read(schema.names, use_threads=False).cast(schema)


def read_user(
    folder: Folder, file: BucketFile | None, user_id: str, columns: Sequence[str] | None = None
) -> list[Row]:
    """All of a user's rows; with `columns`, those of the memory's row alone."""
    if file is None:
        return []
    wanted = {"user_id": user_id} | ({} if columns is None else {"kind": "memory"})
    with _opened(folder, file) as parquet:
        footer, place = parquet.metadata, parquet.schema_arrow.get_field_index
        groups: Sequence[int] = range(footer.num_row_groups)
        for name, value in wanted.items():
            at = place(name)
            spans = ((group, footer.row_group(group).column(at).statistics) for group in groups)
            groups = [
                group
                for group, span in spans
                if not (span and span.has_min_max) or span.min <= value <= span.max
            ]
        names = None if columns is None else [*wanted, *columns]
        table = parquet.read_row_groups(groups, names, use_threads=False)
    for name, value in wanted.items():
        table = table.filter(pc.equal(table[name], value))
    return to_rows(table)


def rows_of(table: pa.Table, user_id: str) -> list[Row]:
    return to_rows(table.filter(pc.equal(table["user_id"], user_id)))


def with_users(table: pa.Table, users: Mapping[str, Sequence[Row]]) -> pa.Table:
    """`table` with these users' rows replaced. Everyone else's are copied without being decoded."""
    replaced = pc.is_in(table["user_id"], pa.array(list(users), pa.large_string()))
    added = to_table([row for rows in users.values() for row in rows])
    merged = pa.concat_tables([table.filter(pc.invert(replaced)), added])
    return merged.sort_by([(name, "ascending") for name in ("user_id", "conversation_id")])


def write_bucket(folder: Folder, bucket: int, table: pa.Table, settings: str) -> BucketFile | None:
    """Under a new name: no reader knows of it before the commit. An empty bucket has no file."""
    if not table.num_rows:
        return None
    buffer = pa.BufferOutputStream()
    pq.write_table(
        table,
        buffer,
        row_group_size=max(1, table.num_rows * _ROW_GROUP_BYTES // table.nbytes),
        compression="zstd",
        use_dictionary=["kind", "settings", "tokenizer", "embedder"],
        write_statistics=["user_id", "kind"],
        write_page_checksum=True,
        store_schema=False,
    )
    content, name = buffer.getvalue(), f"bucket={bucket}/{settings}-{uuid.uuid4().hex}.parquet"
    folder.write(name, content)
    return BucketFile(name, content.size, table.num_rows)


@contextmanager
def _opened(folder: Folder, file: BucketFile) -> Iterator[pq.ParquetFile]:
    try:
        with folder.open(file.path) as opened:
            yield pq.ParquetFile(
                opened, page_checksum_verification=True, pre_buffer=not folder.is_local
            )
    except StorageError as error:
        raise StorageError(f"{error}; `memcomp store validate` checks the store") from error
