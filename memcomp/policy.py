"""What a team wants remembered, and what never, as frozen data that can be hashed into keys."""

import hashlib
from dataclasses import dataclass

import msgspec

BUILT_IN_TOPICS = (
    "health",
    "finances",
    "religion",
    "politics",
    "sexuality",
    "ethnicity",
    "legal_matters",
    "children",
    "date_of_birth",
    "contact_details",
)


@dataclass(frozen=True, slots=True)
class Topic:
    """Something that is never stored. A built-in topic has only its name."""

    name: str
    description: str = ""
    examples: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Field:
    """A field of the profile. Of a built-in one, only the weight and the time to live are set."""

    name: str
    description: str = ""
    examples: tuple[str, ...] = ()
    many: bool = True
    weight: float = 1.0
    ttl_days: int | None = None

    @property
    def is_own(self) -> bool:
        return bool(self.description or self.examples)


@dataclass(frozen=True, slots=True)
class Policy:
    exclude: tuple[Topic, ...] = ()
    fields: tuple[Field, ...] = ()
    guidance: str = ""
    max_age_days: int | None = None

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:12]

    @property
    def is_set(self) -> bool:
        return self != Policy()

    @property
    def expires(self) -> bool:
        return self.shortest_lifetime_days is not None

    @property
    def shortest_lifetime_days(self) -> int | None:
        limits = (self.max_age_days, *(each.ttl_days for each in self.fields))
        return min(filter(None, limits), default=None)

    def lifetime_days(self, field: str = "") -> int | None:
        """The greatest age of a note in this field, or in none."""
        own = (each.ttl_days for each in self.fields if each.name == field)
        return min(filter(None, (self.max_age_days, *own)), default=None)
