"""What the model stage did. These are sums, so they add up over conversations and workers."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, fields

_FAULT = "faults_"


@dataclass(slots=True)
class ModelCounts:
    """`calls` and the token counts leave out replies that came from the cache.

    `faults` counts refused replies by reason. A window falls back when retries did not mend it.
    `planned_*` are the calls that a dry run or a batch file has yet to make.
    """

    windows: int = 0
    fallbacks: int = 0
    trivial_windows: int = 0
    notes: int = 0
    dropped_notes: int = 0
    summaries: int = 0
    summary_fallbacks: int = 0
    verdicts: int = 0
    verdict_fallbacks: int = 0
    rewrites: int = 0
    rewrite_fallbacks: int = 0
    calls: int = 0
    cached_calls: int = 0
    prompt_tokens: int = 0
    output_tokens: int = 0
    planned_calls: int = 0
    planned_prompt_tokens: int = 0
    planned_output_tokens: int = 0
    faults: Counter[str] = field(default_factory=Counter)

    @property
    def fallback_rate(self) -> float:
        return self.fallbacks / self.windows if self.windows else 0.0

    def __add__(self, other: "ModelCounts") -> "ModelCounts":
        names = (entry.name for entry in fields(self))
        return ModelCounts(**{name: getattr(self, name) + getattr(other, name) for name in names})

    def as_dict(self) -> dict[str, int]:
        plain = {entry.name: getattr(self, entry.name) for entry in fields(self)}
        faults = plain.pop("faults")
        return plain | {_FAULT + reason: count for reason, count in sorted(faults.items())}

    @classmethod
    def from_dict(cls, flat: Mapping[str, int]) -> "ModelCounts":
        counts = cls()
        for name, count in flat.items():
            if name.startswith(_FAULT):
                counts.faults[name.removeprefix(_FAULT)] = count
            else:
                setattr(counts, name, count)
        return counts

    def describe_faults(self) -> str:
        return ", ".join(f"{reason} {count:,}" for reason, count in self.faults.most_common())
