"""Puts tonight's conversations among a user's stored ones, and carries out their requests."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from memcomp.conversation import Conversation
from memcomp.frontend import embedded
from memcomp.ir.remarks import Remark
from memcomp.ir.units import Memory
from memcomp.linking.erasures import (
    Request,
    carry_out,
    corrections_within,
    own_erasure,
    requests_of,
    requests_within,
)
from memcomp.linking.note_ids import with_ids_of
from memcomp.linking.parts.join import Join
from memcomp.linking.parts.seams import Sanitized
from memcomp.linking.parts.splice import splice, unaffected
from memcomp.linking.sources import Source, describe
from memcomp.linking.transcript import Transcript, salt_of, trimmed

_IDLE_S = 30 * 86400
_OPEN_UNDATED = 30  # conversations


@dataclass(frozen=True, slots=True)
class Joined:
    """A conversation that is new or changed, with all but its units."""

    transcript: Transcript
    sanitized: Sanitized
    moved: dict[int, int]  # each stored turn's place now
    settled: frozenset[int]  # the stored turns whose units stand
    newly_erased: frozenset[int]  # the turns of one part that the request of another erased


@dataclass(frozen=True, slots=True)
class Arrival:
    conversation: Conversation
    memory: Memory
    digest: str
    joined: Joined


@dataclass(frozen=True, slots=True)
class Merged:
    sources: list[Source]
    remarks: list[Remark]
    requests: list[Request]  # those that are new, or have erased more
    counts: Counter[str]


def settle(join: Join, sanitized: Sanitized, memory: Memory, rereads: bool) -> Joined:
    """`memory` is the embedded front end's reading. With `rereads`, that is a new front end."""
    slots, stored, turns = join.slots, join.stored.turns, sanitized.turns
    moved = {slot.stored_at: at for at, slot in enumerate(slots) if slot.stored_at is not None}
    settled = {was for was, now in moved.items() if turns[now].sealed}
    if settled:
        before = embedded.lower(Conversation("", tuple(turn.message for turn in stored)))
        settled.update(
            was
            for was in unaffected(before, memory, moved)
            if turns[moved[was]].message == stored[was].message
            and not (rereads and moved[was] in sanitized.read)
        )
    newly_erased = set(sanitized.struck)
    if len({turn.arrival for turn in turns}) > 1:
        newly_erased.update(
            at
            for at, (slot, turn) in enumerate(zip(slots, turns, strict=True))
            if turn.erased and (not slot.turn.erased or turn.message != slot.turn.message)
        )
    transcript = Transcript(turns, tuple(join.retired), tuple(join.parts), tuple(join.aliases))
    settled -= {was for was, now in moved.items() if now in sanitized.struck}
    return Joined(transcript, sanitized, moved, frozenset(settled), frozenset(newly_erased))


def merge(
    stored: Mapping[str, Source], standing: Sequence[Request], arrivals: Sequence[Arrival]
) -> Merged:
    """The user's conversations with tonight's, after the `standing` requests and the new ones."""
    sources, counts = dict(stored), Counter[str]()
    fresh = {each.conversation.conversation_id: each for each in arrivals}
    for name, arrival in fresh.items():
        sources[name] = _source_of(arrival, stored.get(name))
    requests = {each.key: each for each in (*requests_within(stored.values()), *standing)}
    old = {each.key: each for each in standing}
    spared: dict[tuple[str, str], set[int]] = {}
    for name, arrival in fresh.items():
        source, joined = sources[name], arrival.joined
        sanitized = joined.sanitized
        made = requests_of(source, sanitized.erasures, salt_of(name), sources.values())
        counts["erasure_requests"] += sanitized.requests
        counts["users_wiped"] |= any(each.wipes and each.key not in requests for each in made)
        if joined.newly_erased:
            made.append(own_erasure(source, joined.newly_erased))
            counts["units_forgotten"] += _lost(stored.get(name), source, joined)
        requests |= {each.key: each for each in made if each.key not in requests}
        own = (each for each in requests.values() if each.salt == salt_of(name))
        spared |= {(each.key, name): _done(each, made, sanitized) for each in own}
    result, remarks, learnt = carry_out(
        list(sources.values()), list(requests.values()), requests.keys() - old, fresh, spared
    )
    counts["units_forgotten"] += len(remarks)
    result = carry_out(result, corrections_within(result), (), fresh)[0]
    changed = [each for each in learnt if each != old.get(each.key)]
    return Merged(_trimmed(result), remarks, changed, counts)


def _trimmed(sources: Sequence[Source]) -> list[Source]:
    """Only a conversation that is likely to go on keeps all its text."""
    newest = max((each.last_time for each in sources if each.last_time is not None), default=0)
    by_arrival = sorted(
        (each for each in sources if not each.edit),
        key=lambda each: max((t.arrival for t in each.transcript.turns), default=0),
    )
    latest = {each.conversation_id for each in by_arrival[-_OPEN_UNDATED:]}

    def is_idle(source: Source) -> bool:
        if source.last_time is None:
            return source.conversation_id not in latest
        return source.last_time < newest - _IDLE_S

    return [replace(s, transcript=trimmed(s.transcript, is_idle=is_idle(s))) for s in sources]


def _source_of(arrival: Arrival, earlier: Source | None) -> Source:
    joined, memory = arrival.joined, arrival.memory
    turns = joined.transcript.turns
    if earlier:
        memory = splice(earlier.ir, memory, joined.moved, joined.settled)
    source = describe(arrival.conversation, memory, arrival.digest, sum(t.tokens for t in turns))
    first = earlier.arrival if earlier else min(turn.arrival for turn in turns)
    source = replace(source, arrival=first, transcript=joined.transcript)
    return with_ids_of(earlier, source, joined.moved) if earlier else source


def _done(request: Request, made: Sequence[Request], sanitized: Sanitized) -> set[int]:
    """The turns of a request's own conversation on which sanitizing has carried it out."""
    turns = sanitized.turns
    unseen = {at for at in sanitized.read if not turns[at].erased}
    if request.erasure is None:
        return set(range(len(turns))) - unseen
    if all(each.key != request.key for each in made):
        # What arrives before a stored request shows which of the stored turns echo it.
        last = max((at for at, turn in enumerate(turns) if turn.erased), default=len(turns))
        if min(unseen, default=last) < last:
            return set()
        return {at for at, turn in enumerate(turns) if not turn.sealed} - unseen
    return {at for at, turn in enumerate(turns) if not turn.sealed}


def _lost(earlier: Source | None, source: Source, joined: Joined) -> int:
    """How many stored notes a conversation has erased of itself."""
    left = {(unit.turns[0], unit.text) for unit in source.ir.units}
    return sum(
        (now := joined.moved.get(unit.turns[0])) in joined.newly_erased
        and (now, unit.text) not in left
        for unit in (earlier.ir.units if earlier else ())
    )
