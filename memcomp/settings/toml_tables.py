"""TOML tables as typed values, with errors that name the key and its place."""

import dataclasses
import difflib
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from memcomp.errors import UsageError

T = TypeVar("T")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not valid TOML: save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}") from None


def parse(table: Mapping[str, Any], shape: type[T]) -> T:
    """`shape` is a Struct or a dataclass."""
    refuse_unknown(table, [field.name for field in msgspec.inspect.type_info(shape).fields])  # type: ignore[attr-defined]
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        message = str(error).removeprefix("Object ").replace(" | null", "")
        message = message.replace(" - at `$.", " at `")
        raise UsageError(message[0].lower() + message[1:]) from None


def check_fields(table: Mapping[str, Any], shape: type) -> dict[str, Any]:
    """Some fields of a dataclass, each checked against its type. A folder can only be a string."""
    types = {field.name: field.type for field in dataclasses.fields(shape)}
    fields: list[Any] = [(key, str if key.endswith("_dir") else types[key]) for key in table]
    return msgspec.structs.asdict(parse(table, msgspec.defstruct("Fields", fields)))


def refuse_unknown(table: Mapping[str, Any], known: Collection[str]) -> None:
    for key in table:
        if key not in known:
            raise UsageError(f"unknown key {key!r}; {hint(key, known)}")


def hint(name: str, known: Collection[str]) -> str:
    begun = sorted(each for each in known if name and each.startswith(name))
    if nearest := difflib.get_close_matches(name, known, n=1) or begun:
        return f"did you mean {nearest[0]!r}?"
    return f"choose from {', '.join(sorted(known))}" if known else "the file has none"


@contextmanager
def within(place: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{place}: {error}") from None
