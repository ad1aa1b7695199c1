"""Finds excluded topics in conversations that were stored before they were excluded."""

from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.frontend.exclude import exclude_from, without_topics
from memcomp.frontend.forget.stems import content_stems
from memcomp.ir.topics import FIELDS
from memcomp.ir.units import Unit
from memcomp.linking.link import id_prefix
from memcomp.linking.policies.withholding import Linked, behind_tail, tail_only, text_of
from memcomp.linking.sources import Source, transcript_of
from memcomp.policy import Topic

Bound = Mapping[Topic, Collection[int]]  # the turns from which each topic is excluded

# What the front end heard in a turn still tells when its text is no longer kept.
_HEARD_AS = {Topic("health"): FIELDS["health"], Topic("finances"): ("money",)}


def screen(
    sources: Sequence[Source],
    bound_in: Callable[[Source], Bound],
    era: int,
    passes: Sequence[str] | None,
) -> list[Source]:
    notes, turns, shortened = set[str](), dict[str, set[int]](), []
    for source in sources:
        name = source.conversation_id
        source, gone, turns[name] = _screened(source, bound_in(source))
        notes.update(id_prefix(name) + each for each in gone)
        shortened.append(source)
    if not any(turns.values()) and not notes:
        return list(sources)
    return Linked(shortened, passes).without(notes, turns, era, expired=False)


def without_bound(messages: Sequence[Message], bound: Bound) -> list[Message]:
    """All the turns are read each time, as a reply is known by what it replies to."""
    by_turns: dict[frozenset[int], list[Topic]] = {}
    for topic, turns in bound.items():
        by_turns.setdefault(frozenset(turns), []).append(topic)
    result = list(messages)
    for among, topics in by_turns.items():
        clean = exclude_from(result, topics)[0]
        result = [clean[at] if at in among else each for at, each in enumerate(result)]
    return result


def _screened(source: Source, bound: Bound) -> tuple[Source, set[str], set[int]]:
    """With its tools' notes shortened; the notes that must go; the turns whose text must."""
    if not bound:
        return source, set(), set()
    messages = [turn.message for turn in transcript_of(source).turns]
    lost = {
        at: content_stems(text_of(old)) - content_stems(text_of(new))
        for at, (old, new) in enumerate(zip(messages, without_bound(messages, bound), strict=True))
        if text_of(old) != text_of(new)
    }
    units, gone, turns = [], set(), set(lost)
    if tail := tail_only(source):
        behind = behind_tail(source)
        topics = [topic for topic, among in bound.items() if any(at in among for at in behind)]
        if topics and exclude_from(tail, topics)[1]:
            turns.update(behind)
    for unit in source.ir.units:
        topics = [topic for topic, among in bound.items() if unit.turns[-1] in among]
        # A turn that was found clean has been read with its context, which a note lacks.
        is_cleared = all(text_of(messages[at]) and at not in lost for at in unit.turns)
        if is_cleared and unit.origin == "embedded" and not _is_heard_as(unit, topics):
            topics = []
        if topics and not {"call", "result"}.isdisjoint(unit.tags):
            rest = without_topics(unit.text, topics)
            if rest and rest != unit.text:  # a record keeps its other fields
                unit = replace(unit, text=rest, short="")
                turns.update(unit.turns)
        said = content_stems(unit.text)
        if any(said & lost.get(at, set()) for at in unit.turns) or is_on(unit, topics):
            gone.add(unit.id)
        units.append(unit)
    return replace(source, ir=replace(source.ir, units=tuple(units))), gone, turns


def is_on(unit: Unit, topics: Sequence[Topic]) -> bool:
    if _is_heard_as(unit, topics):
        return True
    texts = (unit.text, unit.ended if unit.ended not in unit.text else "")
    return bool(topics) and any(without_topics(text, topics) != text for text in texts if text)


def _is_heard_as(unit: Unit, topics: Sequence[Topic]) -> bool:
    return any(heard in unit.topics for topic in topics for heard in _HEARD_AS.get(topic, ()))
