"""Reading in one process, by the same steps as the job."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby

from memcomp.archives.assemble import assemble
from memcomp.archives.files.locations import StorageFailure
from memcomp.archives.options import ReadOptions
from memcomp.archives.plan import list_parts
from memcomp.archives.read import read_part
from memcomp.archives.records import (
    FINAL_STAGE,
    STAGES,
    Dropped,
    Note,
    Record,
    Whole,
    decode_record,
    encode_record,
)
from memcomp.archives.totals import Totals
from memcomp.conversation import Conversation
from memcomp.errors import InputError

_log = logging.getLogger(__name__)


def read_archives(
    inputs: Sequence[str], options: ReadOptions, *, exclude: Sequence[str] = ()
) -> Iterator[Whole | Dropped | Note]:
    """What became of every record. The conversations come last, in the inputs' order.

    Records wait in a temporary database, so memory does not grow with the input.
    """
    records = (
        record for part in list_parts(inputs, exclude) for record in read_part(part, options)
    )
    try:
        with closing(sqlite3.connect("")) as db:
            db.execute("PRAGMA journal_mode = OFF")
            db.execute("PRAGMA cache_size = -65536")
            db.execute("CREATE TABLE waiting (stage, key, record)")
            db.execute("CREATE INDEX by_key ON waiting (stage, key)")
            yield from _hold(db, records, finished=False)
            for stage in range(STAGES + 1):
                held = db.execute(
                    "SELECT key, record FROM waiting WHERE stage = ? ORDER BY key", (stage,)
                )
                for _, group in groupby(held, key=lambda row: row[0]):
                    bucket = (decode_record(record) for _, record in group)
                    if stage == STAGES:
                        yield from (record for record in bucket if isinstance(record, Whole))
                    else:
                        yield from _hold(db, assemble(bucket, options), stage == FINAL_STAGE)
    except sqlite3.OperationalError as error:
        raise StorageFailure(f"cannot use the temporary folder: {error}; set TMPDIR") from error


def read_only_conversation(path: str, options: ReadOptions) -> Conversation:
    totals = Totals()
    conversations: list[Conversation] = []
    for record in read_archives([path], options):
        totals.count(record)
        if isinstance(record, Whole) and not conversations:
            conversations.append(record.conversation)
    totals.check(options)
    if totals.kept > 1:
        raise InputError(
            f"{path} holds {totals.kept:,} conversations, not one; "
            "use `memcomp compress` for archives"
        )
    for warning in totals.warnings():
        _log.warning("%s", warning)
    return conversations[0]


def _hold(
    db: sqlite3.Connection, records: Iterable[Record], finished: bool
) -> Iterator[Dropped | Note]:
    for record in records:
        if isinstance(record, Dropped | Note):
            yield record
            continue
        if finished:
            stage, key = STAGES, b"".join(n.to_bytes(8, "big") for n in record.origin.order)
        else:
            stage, key = record.stage, record.key.encode()
        db.execute("INSERT INTO waiting VALUES (?, ?, ?)", (stage, key, encode_record(record)))
