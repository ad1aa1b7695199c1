"""The memory IR: entities, and the facts, relations, events and summaries about them."""

from bisect import bisect_right
from datetime import date
from typing import Literal

from msgspec import Struct

Kind = Literal["fact", "relation", "event", "summary"]
EntityKind = Literal["user", "assistant", "tool", "person", "thing"]
Modality = Literal["actual", "planned", "possible"]
Origin = Literal["embedded", "model", "edit"]
Voice = Literal["own", "quoted", "fiction", "unreal", "injected"]


class Entity(Struct, frozen=True, omit_defaults=True):
    """A speaker (kind user, assistant or tool), or someone or something that was named."""

    id: str
    kind: EntityKind
    name: str
    turns: tuple[int, ...]
    aliases: tuple[str, ...] = ()


class Unit(Struct, frozen=True, omit_defaults=True, gc=False):
    """One thing worth remembering.

    `text` is a terse note that is printed after its speaker's name and under the date it was
    said: "Ada: moved to Lisbon". A note without a subject of its own is about the speaker, and
    "I" and "my" in it are the speaker too.
    """

    id: str
    kind: Kind
    speaker: str  # entity id
    text: str
    turns: tuple[int, ...]  # sorted, never empty
    subject: str = ""  # entity id of whom it is about; empty for the speaker
    predicate: str = ""  # with `object`, the claim in a form that passes can compare
    object: str = ""
    negated: bool = False
    modality: Modality = "actual"
    said: date | None = None
    start: date | None = None  # first and last day of the time that it speaks of
    end: date | None = None
    closed: date | None = None  # when a later value replaced it; see also the tag `superseded`
    short: str = ""  # a shorter rendering that the solver may choose instead
    mentions: tuple[str, ...] = ()  # entity ids
    needs: tuple[str, ...] = ()  # units without which this one cannot be understood
    covers: tuple[str, ...] = ()  # units to which this one is an alternative
    tags: tuple[str, ...] = ()  # sorted
    language: str = ""  # empty for the memory's language
    origin: Origin = "embedded"
    salience: float | None = None  # a model's estimate of importance, from 0 to 1
    voice: Voice = "own"  # a note on words that are not the speaker's own only says what they are
    topics: tuple[str, ...] = ()  # of a lasting fact or a plan; see `memcomp.ir.topics`
    value: str = ""  # the words that name what is now true of its topics
    ended: str = ""  # the words that name what no longer is
    ended_by: str = ""  # a model's verdict: the linked id of a later note, which may be gone
    note_id: str = ""  # in a store, the id that its users see; see `memcomp.linking.note_ids`
    field: str = ""  # a field of a team's own, which then counts in place of its topics
    field_value: str = ""  # as `value`, for that field; several are parted by ", "
    field_ended: str = ""  # as `ended`, and also what the speaker refuses
    weight: float = 1.0  # of the field that it is in; at 0 it is in no text

    @property
    def slots(self) -> tuple[str, ...]:
        """What it is a lasting fact or a plan about. A team's field may share a topic's name."""
        return (f"field:{self.field}",) if self.field else self.topics

    @property
    def about(self) -> str:
        return self.subject or self.speaker

    def tagged(self, *added: str, without: tuple[str, ...] = ()) -> tuple[str, ...]:
        """This unit's tags with some added and some taken away, in their sorted form."""
        return tuple(sorted({*self.tags, *added}.difference(without)))


class Memory(Struct, frozen=True, omit_defaults=True):
    """The IR of one conversation. Units stand in the order in which they were said."""

    entities: tuple[Entity, ...] = ()
    units: tuple[Unit, ...] = ()
    language: str = "en"
    episodes: tuple[int, ...] = ()  # the turns at which a later sitting begins

    @property
    def is_between_people(self) -> bool:
        return sum(entity.kind == "user" for entity in self.entities) > 1

    def episode_of(self, unit: Unit) -> int:
        return bisect_right(self.episodes, unit.turns[-1 if unit.kind == "summary" else 0])
