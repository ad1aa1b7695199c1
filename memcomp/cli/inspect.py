"""`memcomp inspect`: what the readers see."""

import logging
import sys
from typing import Annotated

import typer

from memcomp.archives.options import ReadOptions
from memcomp.cli.read_options import with_read_options

_log = logging.getLogger(__name__)
_LISTED_REJECTS = 10


@with_read_options
def inspect_command(
    archives: Annotated[
        list[str],
        typer.Argument(metavar="ARCHIVE...", help="Files, folders, globs or s3:// addresses."),
    ],
    *,
    jsonl: Annotated[
        bool, typer.Option("--jsonl", help="Print the conversations in the plain form instead.")
    ] = False,
    sample: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many conversations to show the start of.")
    ] = 1,
    dropped: Annotated[
        bool,
        typer.Option("--dropped", help="List every rejected, skipped and duplicate record."),
    ] = False,
    read_options: ReadOptions,
) -> None:
    """Show the formats, columns, counts and a sample of an archive, without Ray.

    \b
    Examples:
      memcomp inspect chatgpt-export.zip
      memcomp inspect tickets/ --column text=BODY --role buyer=user --jsonl > plain.jsonl
    """
    import msgspec

    from memcomp.archives.local import read_archives
    from memcomp.archives.plain import to_plain
    from memcomp.archives.records import Dropped, Whole
    from memcomp.archives.report import Report, describe_counts, describe_drop, printable

    report = Report(sample)
    totals = report.totals
    listed = 0
    for record in read_archives(archives, read_options):
        report.add(record)
        if isinstance(record, Whole) and jsonl:
            sys.stdout.buffer.write(_one_line(msgspec.json.encode(to_plain(record.conversation))))
        elif isinstance(record, Dropped) and (
            dropped or (record.status == "rejected" and listed < _LISTED_REJECTS)
        ):
            _log.warning("%s", printable(describe_drop(record)))
            listed += 1
    if not dropped and totals.rejected > listed == _LISTED_REJECTS:
        _log.warning("there are more rejects; --dropped lists them all")
    for warning in totals.warnings(with_rejects=False):
        _log.warning("%s", printable(warning))
    if jsonl:
        _log.info("%s", describe_counts(totals))
    else:
        sys.stdout.buffer.write(report.render().encode(sys.stdout.encoding or "utf-8", "replace"))
    sys.stdout.buffer.flush()
    totals.check(read_options)


def _one_line(encoded: bytes) -> bytes:
    """Escape the separators at which `str.splitlines` and some editors would cut a record."""
    if not encoded.isascii():
        for separator in "\x85\u2028\u2029":
            encoded = encoded.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return encoded + b"\n"
