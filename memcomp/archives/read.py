"""A shard as a stream of records. Bad data becomes a reject; a storage fault raises."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from memcomp.archives import detect, limits
from memcomp.archives.assemble import with_default_user
from memcomp.archives.files import delimited, json_values, text
from memcomp.archives.files.containers import unpack
from memcomp.archives.files.json_values import Item
from memcomp.archives.files.locations import open_location
from memcomp.archives.files.sources import Allowance, Source, seekable
from memcomp.archives.formats.stray_quotes import StrayQuotes
from memcomp.archives.options import DateOrder, ReadOptions
from memcomp.archives.plan import Part, Shard
from memcomp.archives.reading import Reading
from memcomp.archives.records import Dropped, Note, Origin, Record, Unreadable
from memcomp.archives.values import replace_surrogates

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".jsonlines")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv")
_MARKDOWN_SUFFIXES = (".md", ".markdown")
_PROSE_SUFFIXES = (".txt", ".text", *_MARKDOWN_SUFFIXES, ".rst", "")
_DATA_SUFFIXES = (*_JSON_SUFFIXES, *_TABLE_SUFFIXES, ".parquet", ".zip", ".tar", ".tgz")
_LOOK_AHEAD_RECORDS = 200_000


def read_shard(shard: Shard, options: ReadOptions) -> Iterator[Record]:
    for part in shard.parts:
        yield from read_part(part, options)


def read_part(part: Part, options: ReadOptions) -> Iterator[Record]:
    location = part.file.location
    opener = partial(open_location, location)
    named = part.file.found_as is None
    outermost = Source(replace_surrogates(location), opener, part.standing, named, seekable=True)
    allowance = Allowance(part.file.size, options.max_expansion)
    for member, (source, head) in enumerate(unpack(outermost, allowance)):
        origin = Origin(source.name, 0, (part.rank, member))
        for name in source.standing.missing:
            detail = f"the export's manifest lists {name[:200]}, which is not there"
            yield Dropped("rejected", "missing_file", detail, origin)
        if isinstance(head, Unreadable):
            yield _refuse(source, head, origin)
        elif source.standing.ignored or not head:
            yield Note("ignored_file", source.standing.ignored or "an empty file", origin)
        else:
            yield from _File(source, head, origin, options, allowance).read(part)


@dataclass(frozen=True, slots=True)
class _File:
    """An innermost file: Parquet or text."""

    source: Source
    head: bytes
    origin: Origin
    options: ReadOptions
    allowance: Allowance

    def read(self, part: Part) -> Iterator[Record]:
        standing = self.source.standing
        reading = Reading(self.options, self.source.name, standing.account, self._find_date_order)
        ignored = False
        for record in self._read_records(reading, part if part.end is not None else None):
            if (
                standing.doubtful
                and isinstance(record, Dropped)
                and record.reason == "unrecognised"
            ):
                ignored = True
            else:
                yield with_default_user(record, self.options)
        if ignored:
            yield Note("ignored_file", "an application's own data, not conversations", self.origin)
        yield from reading.notes()

    def _find_date_order(self) -> DateOrder | None:
        """Read the file from its start until a date shows whether the day comes first."""
        reading = Reading(self.options, self.source.name)
        reading.clock.is_scouting = True
        for _ in islice(self._read_records(reading, None), _LOOK_AHEAD_RECORDS):
            if reading.clock.order:
                break
        return reading.clock.order

    def _read_records(self, reading: Reading, piece: Part | None) -> Iterator[Record]:
        try:
            if self.head.startswith(b"PAR1"):
                reading.tabular = True
                yield from detect.read_items(self._read_parquet(piece), self.origin, reading)
            else:
                yield from self._read_text(reading, piece)
        except Unreadable as error:
            yield _refuse(self.source, error, self.origin)

    def _read_parquet(self, piece: Part | None) -> Iterator[Item]:
        from memcomp.archives.files.parquet import read_rows

        start, end = (piece.start, piece.end) if piece else (0, None)
        with seekable(self.source) as copy, copy.open() as stream:
            yield from read_rows(stream, self.allowance, start, end)

    def _read_text(self, reading: Reading, piece: Part | None) -> Iterator[Record]:
        source = self.source
        encoding = text.find_encoding(self.head, self.options.encoding)
        head = text.decode_head(self.head, encoding)
        with source.open() as stream:
            if piece:
                stream.seek(piece.start)
            blocks = text.read_text(stream, encoding, reading.warn, piece.size if piece else None)
            if "\n" not in head and "\r" in head:
                head, blocks = head.replace("\r", "\n"), text.with_unix_newlines(blocks)
            is_json = source.suffix in _JSON_SUFFIXES
            layout = "lines" if piece else json_values.find_layout(head, is_json)
            if not piece and text.is_binary(head) and not head.lstrip().startswith(("{", "[")):
                raise Unreadable("a binary file of a kind that is not read", "unsupported_file")
            if layout == "lines":
                items = json_values.read_lines(blocks, piece.first_line if piece else 1)
            elif layout == "stream":
                items = json_values.read_stream(blocks)
            elif header := self._find_header("".join(text.with_unix_newlines([head])), reading):
                hold_rows = StrayQuotes(header, reading).hold_rows
                items = delimited.read_rows(text.with_unix_newlines(blocks), header, hold_rows)
                reading.tabular = True
            else:
                yield from self._read_prose(head, text.with_unix_newlines(blocks), reading)
                return
            yield from detect.read_items(items, self.origin, reading)

    def _find_header(self, head: str, reading: Reading) -> delimited.Header | None:
        if self.source.suffix in _MARKDOWN_SUFFIXES:
            return None
        insist = self.source.suffix in _TABLE_SUFFIXES or self.options.delimiter is not None
        is_known = partial(detect.is_known_header, reading=reading)
        return delimited.find_header(head, self.options.delimiter, is_known, insist)

    def _read_prose(self, head: str, blocks: Iterator[str], reading: Reading) -> Iterator[Record]:
        from memcomp.archives.formats import transcript

        source = self.source
        is_markup = head.lstrip()[:15].lower().startswith(("<!doctype", "<html", "<?xml"))
        expected = source.named or (source.suffix in (*_PROSE_SUFFIXES, ".log"))
        if is_markup or source.standing.doubtful or source.suffix in _DATA_SUFFIXES or not expected:
            raise Unreadable("not a log, table, transcript or document", "unsupported_file")
        pieces, size = [], 0
        for block in blocks:
            pieces.append(block)
            if (size := size + len(block)) > limits.MAX_CONVERSATION_CHARS:
                limit = f"{limits.MAX_CONVERSATION_CHARS:,}"
                raise Unreadable(f"a document of over {limit} characters", "too_large")
        whole = "".join(pieces)
        if source.suffix not in _MARKDOWN_SUFFIXES and (inner := json_values.unfenced(whole)):
            is_lines = json_values.find_layout(inner, is_json=True) == "lines"
            read = json_values.read_lines if is_lines else json_values.read_stream
            yield from detect.read_items(read([inner]), self.origin, reading)
            return
        origin = Origin(self.origin.file, 1, self.origin.order)
        documents = source.named or source.suffix in _PROSE_SUFFIXES
        yield transcript.read(whole, origin, reading, documents)


def _refuse(source: Source, error: Unreadable, origin: Origin) -> Dropped | Note:
    """A photo or program that merely lies in a folder is no fault of the archive."""
    expected = source.named or (source.suffix in _DATA_SUFFIXES and not source.standing.doubtful)
    if error.reason == "unsupported_file" and not expected:
        return Note("ignored_file", str(error), origin)
    return error.reject(Origin(origin.file, error.line, origin.order))
