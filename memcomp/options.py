"""The compiler's settings, as frozen data that can be sent to workers and hashed into keys."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, date, datetime
from typing import Literal, Self, get_args

from memcomp.errors import UsageError
from memcomp.policy import Field, Policy, Topic

Style = Literal["notes", "subjects", "narrative", "json", "profile"]
DEFAULT_BUDGET_TOKENS = 2048
_HEAVIEST = 4


def today() -> date:
    return datetime.now(UTC).date()


def as_day(given: date | str | None) -> date | None:
    """Of a time, its day in UTC."""
    try:
        read = datetime.fromisoformat(given.strip()) if isinstance(given, str) else given
    except ValueError:
        raise UsageError(f"--as-of takes a date such as 2026-03-14, not {given!r}") from None
    if isinstance(read, datetime):
        return (read.astimezone(UTC) if read.tzinfo else read).date()
    return read


@dataclass(frozen=True, slots=True)
class FrontEndOptions:
    """What shapes the raw IR, and so belongs in its cache key.

    A policy's expiry counts from `as_of`, and without one from the day on which it is applied.
    """

    redact_secrets: bool = True
    redact_contacts: bool = False
    policy: Policy | None = None
    as_of: date | None = None

    @property
    def day(self) -> date:
        return self.as_of or today()

    @property
    def expires(self) -> bool:
        return self.policy is not None and self.policy.expires

    @property
    def excluded(self) -> tuple[Topic, ...]:
        return self.policy.exclude if self.policy else ()

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.policy.fields if self.policy else ()

    def settings(self) -> dict[str, bool | str]:
        """For run folders and MLflow, which get a policy's hash and none of its words."""
        redaction = {"redact_secrets": self.redact_secrets, "redact_contacts": self.redact_contacts}
        named = {"policy": self.policy.fingerprint} if self.policy else {}
        return {**redaction, **named, **({"as_of": str(self.day)} if self.expires else {})}


@dataclass(frozen=True, slots=True)
class Weights:
    """How much each signal counts towards a unit's importance.

    Signals multiply and a weight is an exponent: 0 turns a signal off, and 2 squares it.
    `memorability` is a trained network's, which takes over from the others as its weight grows.
    """

    specificity: float = 1.0
    novelty: float = 1.0
    recency: float = 1.0
    frequency: float = 1.0
    centrality: float = 1.0
    type: float = 1.0
    memorability: float = 1.0

    def __post_init__(self) -> None:
        for name, weight in asdict(self).items():
            if not isinstance(weight, int | float) or not 0 <= weight <= _HEAVIEST:
                raise UsageError(
                    f"the weight of {name} must be from 0 to {_HEAVIEST}, not {weight!r}"
                )

    @classmethod
    def from_mapping(cls, weights: Mapping[str, float]) -> Self:
        known = asdict(cls())
        for name in weights:
            if name not in known:
                raise UsageError(f"unknown weight {name!r}; choose from {', '.join(known)}")
        return cls(**weights)


@dataclass(frozen=True, slots=True)
class CompileOptions:
    """What shapes the memory that is made from a raw IR.

    A `compression_ratio` replaces `budget_tokens` by that share of each conversation's tokens.
    `passes` names the passes to run, in order; None means all.
    """

    budget_tokens: int = DEFAULT_BUDGET_TOKENS
    compression_ratio: float | None = None
    style: Style = "notes"
    passes: tuple[str, ...] | None = None
    weights: Weights = field(default_factory=Weights)

    def __post_init__(self) -> None:
        if isinstance(self.budget_tokens, bool) or not isinstance(self.budget_tokens, int):
            raise UsageError(f"the budget must be a whole number, not {self.budget_tokens!r}")
        if self.budget_tokens < 1:
            raise UsageError(f"the budget must be at least 1 token, not {self.budget_tokens}")
        if self.compression_ratio is not None and not 0 < self.compression_ratio <= 1:
            raise UsageError(
                f"the compression ratio must be above 0 and at most 1, not {self.compression_ratio}"
            )
        if self.style not in get_args(Style):
            raise UsageError(
                f"unknown style {self.style!r}; choose from {', '.join(get_args(Style))}"
            )

    def budget_for(self, source_tokens: int) -> int:
        if self.compression_ratio is None:
            return self.budget_tokens
        return int(self.compression_ratio * source_tokens)
