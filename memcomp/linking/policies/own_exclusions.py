"""A user's own "don't store anything medical", which binds whatever they say after it."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.frontend.exclude import exclusion_requests
from memcomp.invisible import visible
from memcomp.linking.transcript import PARTS_A_RUN, Turn, places, salt_of, short_hash
from memcomp.policy import Topic


class OwnExclusion(Struct, frozen=True, omit_defaults=True):
    """It outlasts its conversation, of which it holds only the topic's name."""

    key: str  # the same when it is read again
    topic: Topic
    salt: str  # of the conversation that asked
    time: float | None
    arrival: int
    turn: int
    lifts: bool = False
    speaker: str = ""  # a hash of their name, if they have one

    def speaks_for(self, turn: Turn) -> bool:
        """In a chat of several people, one of them speaks for no other."""
        name = _speaker(turn) if self.speaker and turn.message.role == "user" else ""
        return name in ("", self.speaker)

    def precedes(self, turn: Turn, at: int, salt: str) -> bool:
        """Where neither clocks nor nights can tell, an exclusion came first and a lift did not."""
        is_dated = self.time is not None and turn.time is not None
        if is_dated and self.time != turn.time:
            return (self.time or 0) < (turn.time or 0)
        is_same_night = self.arrival // PARTS_A_RUN == turn.arrival // PARTS_A_RUN
        if salt != self.salt and not self.lifts and (is_dated or is_same_night):
            return True
        if salt == self.salt:
            return self.turn <= at
        return self.arrival < turn.arrival


def asked_in(
    conversation_id: str, turns: Sequence[Turn], messages: Sequence[Message]
) -> list[OwnExclusion]:
    """`messages` are the turns' own, as far as they are known, and need not be sanitized."""
    requests = exclusion_requests([replace(m, content=visible(m.content)) for m in messages])
    names = places(conversation_id, turns) if requests else []
    return [
        OwnExclusion(
            short_hash(f"{names[each.turn]} {each.topic.name} {each.lifts}", 16),
            each.topic,
            salt_of(conversation_id),
            turns[each.turn].time,
            turns[each.turn].arrival,
            each.turn,
            each.lifts,
            _speaker(turns[each.turn]),
        )
        for each in requests
    ]


def bound_turns(
    exclusions: Iterable[OwnExclusion], conversation_id: str, turns: Sequence[Turn]
) -> dict[Topic, set[int]]:
    """The turns from which each topic is excluded: the last word on it before them decides."""
    by_topic: dict[Topic, list[OwnExclusion]] = {}
    for each in exclusions:
        by_topic.setdefault(each.topic, []).append(each)
    salt, bound = salt_of(conversation_id), dict[Topic, set[int]]()
    for topic, said in by_topic.items():
        is_dated = all(each.time is not None for each in said)
        said.sort(key=lambda e: (e.time if is_dated else 0, e.arrival, e.turn), reverse=True)
        for at, turn in enumerate(turns):
            before = (each for each in said if each.precedes(turn, at, salt))
            last = next((each for each in before if each.speaks_for(turn)), None)
            if last and not last.lifts:
                bound.setdefault(topic, set()).add(at)
    return bound


def _speaker(turn: Turn) -> str:
    return short_hash(turn.message.name, 4) if turn.message.name else ""
