"""Joins the raw IR of a user's conversations into one, episode by episode in order of time."""

import hashlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from memcomp.ir.units import Entity, Memory, Unit
from memcomp.linking.edits.order import around_edits
from memcomp.linking.sources import Source

# Between two conversations, so that no pass takes one's first turn for a reply to the other's last.
_GAP_TURNS = 16


class Stretch(Struct, frozen=True, array_like=True):
    """From the linked turn `start` on, the turns are a conversation's from `first_turn` on."""

    start: int
    conversation_id: str
    first_turn: int


def locate(stretches: Sequence[Stretch], turn: int) -> tuple[str, int]:
    """The conversation that a linked turn came from, and its turn there."""
    stretch = stretches[bisect_right(stretches, turn, key=lambda each: each.start) - 1]
    return stretch.conversation_id, stretch.first_turn + turn - stretch.start


def id_prefix(conversation_id: str) -> str:
    """A linked unit keeps its id from night to night, whatever arrives before it."""
    return hashlib.sha256(conversation_id.encode()).hexdigest()[:12] + "."


def link(sources: Iterable[Source]) -> tuple[Memory, tuple[Stretch, ...]]:
    """The result does not depend on the order of `sources`."""
    ordered = sorted(around_edits(list(sources)), key=lambda source: source.moment(0))
    stretches, episodes, turn_maps = _lay_out(ordered)
    spoken: Counter[str] = Counter()
    for source in ordered:
        spoken[source.ir.language] += 0 if source.edit else len(source.ir.units)
    language = max(spoken, key=spoken.__getitem__, default="en")
    owner = _owner(ordered)
    entities: dict[str, Entity] = {}
    entity_turns: dict[str, list[int]] = {}
    placed: list[list[Unit]] = [[] for _ in episodes]
    for source in ordered:
        ir, turns = source.ir, turn_maps[source.conversation_id]
        renamed = {"user": owner} if owner and _people(ir) == ["user"] else {}
        for entity in ir.entities:
            key = renamed.get(entity.id, entity.id)
            entity_turns.setdefault(key, []).extend(turns[turn] for turn in entity.turns)
            # "User" is a word of the conversation's language.
            if key == entity.id and (key not in entities or ir.language == language):
                entities[key] = entity
        prefix = id_prefix(source.conversation_id)
        for unit in ir.units:
            moved = _moved(unit, prefix, turns, renamed, unit.language or ir.language, language)
            turn = moved.turns[-1 if unit.kind == "summary" else 0]
            placed[bisect_right(episodes, turn) - 1].append(moved)
    memory = Memory(
        tuple(
            replace(each, turns=tuple(sorted(entity_turns[key]))) for key, each in entities.items()
        ),
        tuple(unit for units in placed for unit in units),
        language,
        tuple(episodes[1:]),
    )
    return memory, stretches


def _lay_out(
    sources: Sequence[Source],
) -> tuple[tuple[Stretch, ...], list[int], dict[str, list[int]]]:
    """A conversation that was taken up again months later is interleaved with those between."""
    spans = sorted(
        (source.moment(start), start, stop)
        for source in sources
        for start, stop in zip(
            (0, *source.ir.episodes), (*source.ir.episodes, source.turns), strict=True
        )
    )
    stretches: list[Stretch] = []
    episodes, position = [], 0
    turn_maps: dict[str, list[int]] = {source.conversation_id: [] for source in sources}
    for (_, _, conversation_id, _), start, stop in spans:
        if not stretches or stretches[-1].conversation_id != conversation_id:
            position += _GAP_TURNS if stretches else 0
            stretches.append(Stretch(position, conversation_id, start))
        episodes.append(position)
        turn_maps[conversation_id] += range(position, position + stop - start)
        position += stop - start
    return tuple(stretches), episodes, turn_maps


def _people(memory: Memory) -> list[str]:
    return [entity.id for entity in memory.entities if entity.kind == "user"]


def _owner(sources: Sequence[Source]) -> str | None:
    """Who a nameless user is: the one person who, under a name, also talks alone."""
    alone = {people[0] for each in sources if len(people := _people(each.ir)) == 1} - {"user"}
    return alone.pop() if len(alone) == 1 else None


def _moved(
    unit: Unit,
    prefix: str,
    turns: Sequence[int],
    renamed: Mapping[str, str],
    spoken: str,
    language: str,
) -> Unit:
    moved = replace(
        unit,
        id=prefix + unit.id,
        speaker=renamed.get(unit.speaker, unit.speaker),
        turns=tuple(turns[turn] for turn in unit.turns),
        language="" if spoken == language else spoken,
    )
    if not (unit.subject or unit.mentions or unit.needs or unit.covers):
        return moved
    return replace(
        moved,
        subject=renamed.get(unit.subject, unit.subject),
        mentions=tuple(renamed.get(entity, entity) for entity in unit.mentions),
        needs=tuple(prefix + other for other in unit.needs),
        covers=tuple(prefix + other for other in unit.covers),
    )
