"""Traditional Chinese characters as simplified ones, so that one set of patterns reads both."""

import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec


def simplified(text: str) -> str:
    """Every character stays at its offset."""
    return text.translate(_mapping())


@cache
def _mapping() -> dict[int, str]:
    # wordfreq.chinese has this table too, but importing it needs jieba.
    package = find_spec("wordfreq")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("No module named 'wordfreq'")
    packed = (Path(package.origin).parent / "data" / "_chinese_mapping.msgpack.gz").read_bytes()
    return msgspec.msgpack.decode(gzip.decompress(packed), type=dict[int, str])
