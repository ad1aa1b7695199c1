"""What a pass did to a unit, and why. Remarks hold ids and reason codes, never users' text."""

from typing import Literal

from msgspec import Struct

Action = Literal["dropped", "merged", "closed", "rewritten", "added", "kept"]


class Remark(Struct, frozen=True, omit_defaults=True, gc=False):
    action: Action
    reason: str
    unit: str
    into: str | None = None  # the unit that absorbed, replaced or outranked it

    def __str__(self) -> str:
        return f"{self.action} {self.reason} {self.unit}" + (
            f" -> {self.into}" if self.into else ""
        )
