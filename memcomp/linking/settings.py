"""What shapes a user's memory besides their conversations. Each stored memory carries a copy."""

import hashlib
import math
from dataclasses import dataclass, field

import msgspec

from memcomp.errors import UsageError
from memcomp.options import CompileOptions
from memcomp.policy import Policy

DEFAULT_HALF_LIFE_DAYS = 180.0
DEFAULT_MAX_UNITS = 20_000


@dataclass(frozen=True, slots=True)
class Retention:
    """A half-life of 0 turns fading and coarsening off."""

    half_life_days: float = DEFAULT_HALF_LIFE_DAYS
    max_units: int = DEFAULT_MAX_UNITS

    def __post_init__(self) -> None:
        if not 0 <= self.half_life_days < math.inf:
            raise UsageError(f"--half-life is 0 or a number of days, not {self.half_life_days}")
        if self.max_units < 1:
            raise UsageError(f"--max-units must be at least 1, not {self.max_units}")


@dataclass(frozen=True, slots=True)
class MemorySettings:
    tokenizer: str
    embedder: str
    compile: CompileOptions = field(default_factory=CompileOptions)
    retention: Retention = field(default_factory=Retention)
    policy: Policy = field(default_factory=Policy)

    def encode(self) -> str:
        """An empty policy is left out, so that it changes no store's fingerprint."""
        values = msgspec.to_builtins(self)
        if not self.policy.is_set:
            del values["policy"]
        return msgspec.json.encode(values).decode()

    @property
    def fingerprint(self) -> str:
        # Through the decoder, so that a half-life of 30 is the one of 30.0.
        canonical = decode_settings(self.encode()).encode()
        return hashlib.sha256(canonical.encode()).hexdigest()[:12]


def decode_settings(text: str) -> MemorySettings:
    return msgspec.json.decode(text, type=MemorySettings)
