"""Bytes as text: the encoding, and lines that are never held beyond the size limit."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO

from memcomp.archives import limits
from memcomp.archives.files.sources import read_some
from memcomp.archives.records import Unreadable

_BLOCK_BYTES = 1 << 20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c\x1d\x1f]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_WINDOWS_1252 = {0xDC00 + b: bytes([b]).decode("cp1252", "replace") for b in range(128, 256)}


def find_encoding(head: bytes, asked: str | None) -> str:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if asked:
        return codecs.lookup(asked).name
    sample = head[:512]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) // 6 and min(even, odd) <= max(even, odd) // 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def decode_head(head: bytes, encoding: str) -> str:
    return "".join(_decode([head], encoding, lambda text: None))


def is_binary(text: str) -> bool:
    sample = text[:4096]
    return sample.startswith("%PDF-") or len(_CONTROL.findall(sample)) > 2 + len(sample) // 50


def read_text(
    stream: IO[bytes], encoding: str, warn: Callable[[str], None], size: int | None = None
) -> Iterator[str]:
    """Up to `size` bytes of the stream, as blocks of text."""

    return _decode(_read_blocks(stream, 1 << 62 if size is None else size), encoding, warn)


def _read_blocks(stream: IO[bytes], left: int) -> Iterator[bytes]:
    block = b""
    try:
        while left and (more := read_some(stream, min(left, _BLOCK_BYTES))):
            left, block = left - len(more), block + more
            if len(block) >= _BLOCK_BYTES // 2:
                yield block
                block = b""
    except Unreadable:
        yield from filter(None, [block])  # what came before the fault is sound
        raise
    yield from filter(None, [block])


def with_unix_newlines(blocks: Iterable[str]) -> Iterator[str]:
    after_return = False
    for block in blocks:
        text = block.removeprefix("\n") if after_return else block
        after_return = block.endswith("\r")
        yield text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_lines(blocks: Iterable[str], first_line: int = 1) -> Iterator[tuple[int, str | None]]:
    """Numbered lines, cut at "\\n" only. None stands for a line over the limit."""
    number = first_line
    pieces: list[str] = []
    size = 0
    try:
        for block in blocks:
            *ended, rest = block.split("\n")
            if ended:
                fits = size + len(ended[0]) <= limits.MAX_RECORD_CHARS
                line = "".join([*pieces, ended[0]]) if fits else None
                pieces, size = [], 0
                yield number, line
                yield from enumerate(ended[1:], number + 1)
                number += len(ended)
            size += len(rest)
            pieces.append(rest)
            if size > limits.MAX_RECORD_CHARS:
                pieces = []
    except Unreadable as error:
        error.line = number
        raise
    if size:
        line, pieces = "".join(pieces) if size <= limits.MAX_RECORD_CHARS else None, []
        yield number, line


def too_large() -> Unreadable:
    return Unreadable(f"a record of over {limits.MAX_RECORD_CHARS:,} characters", "too_large")


def _decode(blocks: Iterable[bytes], encoding: str, warn: Callable[[str], None]) -> Iterator[str]:
    """UTF-8 falls back byte by byte, because files that were appended to often mix the two."""
    decoder = codecs.getincrementaldecoder(encoding)()
    started = warned = False
    for block in _then_empty(blocks):
        state = decoder.getstate()
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError:
            text = _decode_loosely(decoder, state, block, encoding)
            if not warned:
                fate = "read as Windows-1252" if encoding == "utf-8" else "replaced"
                warn(
                    f"bytes that are not {encoding} were {fate}; if that is wrong, pass --encoding"
                )
                warned = True
        if text:
            yield text if started else text.lstrip("\ufeff")
            started = True


def _decode_loosely(
    decoder: codecs.IncrementalDecoder, state: tuple[bytes, int], block: bytes, encoding: str
) -> str:
    decoder.setstate(state)
    decoder.errors = "surrogateescape" if encoding == "utf-8" else "replace"
    try:
        text = decoder.decode(block, final=not block)
    except UnicodeError as error:
        raise Unreadable(f"the text is not {encoding}: {error}", "damaged_file") from None
    decoder.errors = "strict"
    return text.translate(_WINDOWS_1252) if _STRAY_BYTE.search(text) else text


def _then_empty(blocks: Iterable[bytes]) -> Iterator[bytes]:
    yield from blocks
    yield b""
