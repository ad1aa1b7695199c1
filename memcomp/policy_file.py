"""Reads a policy from its TOML file."""

import math
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from memcomp.errors import UsageError
from memcomp.ir.topics import BUILT_IN_FIELDS
from memcomp.policy import BUILT_IN_TOPICS, Field, Policy, Topic
from memcomp.settings.toml_tables import hint, parse, read_toml, within

_OF_ANY_FIELD = ("weight", "ttl_days")
_MOST_DAYS = 36_500

PolicySource = Policy | str | os.PathLike[str] | None


class _File(Struct):
    exclude: list[str | dict[str, Any]] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    guidance: str = ""
    max_age_days: int | None = None


class _TopicTable(Struct):
    name: str
    description: str = ""
    examples: list[str] = field(default_factory=list)


class _FieldTable(Struct):
    description: str = ""
    examples: list[str] = field(default_factory=list)
    many: bool = True
    weight: float = 1.0
    ttl_days: int | None = None


def as_policy(source: PolicySource) -> Policy | None:
    """What the library's `policy=` stands for."""
    if source is None or isinstance(source, Policy):
        return source
    if not isinstance(source, str | os.PathLike):
        raise UsageError(f"a policy is a file's path or a Policy, not {type(source).__name__}")
    return read_policy(source)


def read_policy(path: str | os.PathLike[str]) -> Policy:
    if not os.fspath(path) or "://" in os.fspath(path):
        raise UsageError(f"the policy must be a file on this machine, not {os.fspath(path)!r}")
    table = read_toml(Path(path).expanduser())
    with within(os.fspath(path)):
        return policy_from(table)


def policy_from(table: Mapping[str, Any]) -> Policy:
    """Topics, fields and examples are sorted, so that their order leaves the fingerprint alone."""
    file = parse(table, _File)
    with within("exclude"):
        topics = sorted(set(map(_topic, file.exclude)), key=lambda topic: topic.name)
        _refuse_twins([topic.name for topic in topics])
    fields = [_field(name, written) for name, written in file.fields.items()]
    with within("fields"):
        _refuse_twins([each.name for each in fields])
    _check_days("max_age_days", file.max_age_days)
    fields.sort(key=lambda each: each.name)
    return Policy(tuple(topics), tuple(fields), file.guidance.strip(), file.max_age_days)


def _topic(written: str | dict[str, Any]) -> Topic:
    table = _TopicTable(written) if isinstance(written, str) else parse(written, _TopicTable)
    name, description, examples = _spaced(table.name), _spaced(table.description), table.examples
    if not name:
        raise UsageError("a topic's name is empty")
    if _key(name) in BUILT_IN_TOPICS:
        if description or examples:
            raise UsageError(
                f"{name!r} is built in, and takes no description or examples: "
                "to widen it, add a topic of your own under another name"
            )
        return Topic(_key(name))
    if not description and not _examples(examples):
        raise UsageError(
            f"unknown topic {name!r} (one of your own needs a description or examples); "
            + hint(_key(name), BUILT_IN_TOPICS)
        )
    return Topic(name, description, _examples(examples))


def _field(written_name: str, written: Any) -> Field:
    name = _key(written_name)
    with within(f"fields.{written_name}"):
        if not isinstance(written, dict):
            raise UsageError("a field is a table, with a description or examples")
        table = parse(written, _FieldTable)
        description, examples = _spaced(table.description), _examples(table.examples)
        if name in BUILT_IN_FIELDS:
            if refused := [key for key in written if key not in _OF_ANY_FIELD]:
                raise UsageError(f"a built-in field takes weight and ttl_days, not {refused[0]}")
        elif not re.fullmatch(r"[^\W\d_]\w*", name):
            raise UsageError("a field's name is letters, digits and underscores")
        elif not description and not examples:
            raise UsageError(
                "unknown field (one of your own needs a description or examples); "
                + hint(name, BUILT_IN_FIELDS)
            )
        if not 0 <= table.weight < math.inf:
            raise UsageError(f"weight must be 0 or more, not {table.weight}")
        _check_days("ttl_days", table.ttl_days)
    return Field(name, description, examples, table.many, table.weight, table.ttl_days)


def _check_days(key: str, days: int | None) -> None:
    if days is not None and not 1 <= days <= _MOST_DAYS:
        raise UsageError(f"{key} must be from 1 to {_MOST_DAYS:,}, not {days}")


def _refuse_twins(names: list[str]) -> None:
    keys = list(map(_key, names))
    for name, key in zip(names, keys, strict=True):
        if keys.count(key) > 1:
            raise UsageError(f"{name!r} is given twice")


def _examples(written: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(map(_spaced, written)) - {""}))


def _spaced(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())
