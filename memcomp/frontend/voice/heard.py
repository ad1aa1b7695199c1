"""What is heard of one span of a turn."""

from msgspec import Struct

from memcomp.ir.units import Voice


class Heard(Struct, frozen=True):
    start: int
    end: int
    voice: Voice
    own: float  # the chance that its voice is own
    topics: tuple[str, ...]
    sure: float  # the chance that it has these topics or, if they are lasting, any that is
    clear: float  # the chance that it has one of these very topics
    change: str
    value: str
    ended: str
