"""The readers' settings, as frozen data that can be sent to workers and hashed into keys."""

import codecs
import hashlib
import re
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from typing import Literal, get_args

from memcomp.archives.limits import DEFAULT_MAX_EXPANSION, DEFAULT_MAX_REJECT_RATE
from memcomp.errors import UsageError
from memcomp.ids import normal_id

# Raise this when the same input and options read differently, so that old output is not resumed.
READER_VERSION = 1

DateOrder = Literal["dmy", "mdy", "ymd"]
COLUMN_FIELDS = (
    *("conversation", "user", "role", "text", "time", "sequence"),
    *("id", "name", "prompt", "response"),
)
ROLE_TARGETS = ("user", "assistant", "tool", "system", "skip")


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Each field is a flag of the same name; docs/archives.md describes them.

    `columns` pairs a field with the column that holds it, and `roles` pairs a value found in the
    data with a role. `since` and `until` are both inclusive.
    """

    user: str | None = None
    user_field: str | None = None
    user_from_path: str | None = None
    messages_field: str | None = None
    columns: tuple[tuple[str, str], ...] = ()
    roles: tuple[tuple[str, str], ...] = ()
    since: datetime | None = None
    until: datetime | None = None
    date_order: DateOrder | None = None
    timezone: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    call_names: tuple[str, ...] = ()
    skip_calls: tuple[str, ...] = ()
    include_do_not_remember: bool = False
    max_expansion: int = DEFAULT_MAX_EXPANSION
    max_reject_rate: float = DEFAULT_MAX_REJECT_RATE

    def __post_init__(self) -> None:
        for field, _ in self.columns:
            _require_choice("--column", field, COLUMN_FIELDS)
        for _, role in self.roles:
            _require_choice("--role", role, ROLE_TARGETS)
        if self.date_order is not None:
            _require_choice("--date-order", self.date_order, get_args(DateOrder))
        if self.user is not None:
            object.__setattr__(self, "user", normal_id(self.user))
            if not self.user:
                raise UsageError("--user must not be empty")
        if not 0 <= self.max_reject_rate <= 1:
            raise UsageError(f"--max-reject-rate must be from 0 to 1, not {self.max_reject_rate}")
        if self.max_expansion < 1:
            raise UsageError(f"--max-expansion must be at least 1, not {self.max_expansion}")
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise UsageError(f"--delimiter must be one character, not {self.delimiter!r}")
        if self.since and self.until and _is_after(self.since, self.until):
            raise UsageError("--since is later than --until")
        _require_text_encoding(self.encoding)
        self.path_pattern()
        self.zone()

    def fingerprint(self) -> str:
        """A hash of everything here that shapes the conversations."""
        shaping = replace(self, max_reject_rate=DEFAULT_MAX_REJECT_RATE)
        return hashlib.sha256(repr((READER_VERSION, shaping)).encode()).hexdigest()[:32]

    def path_pattern(self) -> re.Pattern[str] | None:
        """`user_from_path` as an expression whose first group is the user id."""
        pattern = self.user_from_path
        if pattern is None:
            return None
        if "{user}" in pattern:
            escaped = re.escape(pattern).replace(r"\*", "[^/]*")
            found = escaped.replace(r"\{user\}", "([^/]+)")
            return re.compile(
                f"(?:^|.*/){found.lstrip('/')}{'' if found[-1] == '/' else '(?:/|$)'}"
            )
        try:
            compiled = re.compile(pattern)
        except re.error as error:
            raise UsageError(f"--user-from-path is not a valid expression: {error}") from None
        if not compiled.groups:
            raise UsageError("--user-from-path needs {user} or a group, as in 'logs/{user}/'")
        return compiled

    def zone(self) -> tzinfo | None:
        if self.timezone is None:
            return None
        from zoneinfo import ZoneInfo

        try:
            if self.timezone.startswith(("+", "-")):
                return datetime.fromisoformat(f"2000-01-01T00:00{self.timezone}").tzinfo
            return ZoneInfo(self.timezone)
        except (KeyError, ValueError, OSError):
            raise UsageError(
                f"unknown --timezone {self.timezone!r}; give a name such as Europe/Paris, or +02:00"
            ) from None


def _is_after(first: datetime, second: datetime) -> bool:
    if (first.tzinfo is None) != (second.tzinfo is None):
        return first.replace(tzinfo=None) > second.replace(tzinfo=None)
    return first > second


def _require_choice(flag: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"{flag} does not know {value!r}; choose from {', '.join(choices)}")


def _require_text_encoding(encoding: str | None) -> None:
    if encoding is None:
        return
    try:
        codecs.getincrementaldecoder(encoding)
        "a".encode(encoding)
    except (LookupError, UnicodeError):
        raise UsageError(f"unknown --encoding {encoding!r}; try utf-8, cp1251 or gbk") from None
