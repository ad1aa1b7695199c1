"""What the analysis of a message yields, before it gets ids and sources."""

from msgspec import Struct

from memcomp.ir.units import Modality, Voice


class Clause(Struct, frozen=True, gc=False):
    text: str
    tags: frozenset[str]
    short: str = ""
    negated: bool = False
    modality: Modality = "actual"
    is_event: bool = False
    predicate: str = ""
    object: str = ""
    voice: Voice = "own"
    topics: tuple[str, ...] = ()
    value: str = ""
    ended: str = ""
