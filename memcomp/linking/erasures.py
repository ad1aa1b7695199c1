"""When a request to forget applies: to what was said before it, for as long as the user is kept.

A request outlasts its conversation, so it holds neither that one's id nor any word of it.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from memcomp.ir.edit import remove_units
from memcomp.ir.remarks import Remark
from memcomp.ir.units import Unit
from memcomp.linking.edits.marks import NoteMarks
from memcomp.linking.edits.striking import ADDRESSED, strike
from memcomp.linking.erasure_topics import Erasure, is_about, sequels, tells_of, with_values
from memcomp.linking.link import id_prefix
from memcomp.linking.sources import Source, transcript_of
from memcomp.linking.transcript import Turn, places, salt_of, sealed, short_hash, texts_of

# Until the next run has ended, applications serve a memory that the request has not yet reached.
_STALE_MEMORY_S = 2 * 86400


class Request(Struct, frozen=True, omit_defaults=True):
    """Without `erasure` or `note` it is what a conversation erased of itself: `own_erasure`."""

    key: str  # the same when it is read again
    salt: str  # of the conversation that made it
    erasure: Erasure | None = None
    time: float | None = None
    arrival: int = 0
    horizon: float | None = None  # if it is undated, the newest time known when it arrived
    turns: tuple[str, ...] = ()  # the places that it erased and that no clock puts before it
    kept: tuple[str, ...] = ()  # without an `erasure`, digests of the notes that it left there
    note: NoteMarks | None = None  # the one note that an application erased or replaced

    def is_later(self, time: float | None) -> bool | None:
        """Than a turn of this time. None where the clocks cannot tell."""
        if time is None or time == self.time:
            return None
        if self.time is not None:
            return time < self.time
        return True if self.horizon is not None and time < self.horizon else None

    def is_told_in(self, text: str) -> bool:
        if self.note:
            return self.note.is_named_in(text)
        return self.erasure is not None and is_about(text, self.erasure, self.salt)

    @property
    def wipes(self) -> bool:
        erasure = self.erasure
        return erasure is not None and erasure == Erasure(erasure.turn, erasure.speaker)


def requests_of(
    source: Source, erasures: Sequence[Erasure], salt: str, known: Iterable[Source] = ()
) -> list[Request]:
    """`known` is all of the user's conversations."""
    if not erasures:
        return []
    turns, counts, requests = transcript_of(source).turns, Counter[str](), []
    everyone = [turn for each in known for turn in transcript_of(each).turns]
    for erasure in erasures:
        turn = turns[erasure.turn]
        about = f"{salt} {turn.time} {turn.weak_mark}"
        counts[about] += 1
        before = (each.time for each in everyone if each.arrival < turn.arrival)
        horizon = None if turn.time else max(filter(None, before), default=None)
        key = short_hash(f"{about} {counts[about]}", 16)
        requests.append(Request(key, salt, erasure, turn.time, turn.arrival, horizon))
    return requests


def requests_within(sources: Collection[Source]) -> list[Request]:
    """Those of conversations that were stored without a transcript, which hold their own."""
    return [
        request
        for each in sources
        for request in requests_of(each, each.erasures, each.conversation_id)
    ]


def own_erasure(source: Source, turns: Collection[int]) -> Request:
    """That these turns have lost all but their present notes, for the versions that hold more."""
    names, salt = places(source.conversation_id, source.transcript.turns), _salt(source)
    struck = tuple(names[at] for at in sorted(turns))
    left = (unit for unit in source.ir.units if any(at in turns for at in unit.turns))
    kept = tuple(sorted({_digest(unit, salt) for unit in left}))
    return Request(short_hash(ascii((struck, kept)), 16), salt, turns=struck, kept=kept)


def note_request(marks: NoteMarks, time: float | None, arrival: int) -> Request:
    return Request(marks.ids[0], marks.ids[0], time=time, arrival=arrival, note=marks)


def corrections_within(sources: Iterable[Source]) -> list[Request]:
    """An edit keeps out the note that it replaced, but only in the versions that have the edit."""
    return [
        note_request(each.edit.replaces, each.times[0], each.arrival)
        for each in sources
        if each.edit and each.edit.replaces
    ]


def carry_out(
    sources: Sequence[Source],
    requests: Sequence[Request],
    new: Collection[str],
    fresh: Collection[str] = (),
    spared: Mapping[tuple[str, str], Collection[int]] | None = None,
) -> tuple[list[Source], list[Remark], list[Request]]:
    """The requests with `new` keys on every conversation, and all of them on the `fresh` ones.

    `spared` gives, by key and conversation, the turns on which sanitizing has done a request's
    work. Also returns the requests, which have learnt what they erased.
    """
    result, remarks, learnt, spared = list(sources), [], [], spared or {}
    for request in requests:
        reach = {
            at: _reached(source, request).difference(
                spared.get((request.key, source.conversation_id), ())
            )
            for at, source in enumerate(result)
            if source.conversation_id in fresh or request.key in new
        }
        if request.erasure:
            said = (u for at in reach for u in result[at].ir.units if u.turns[0] in reach[at])
            erasure = with_values(request.erasure, request.salt, said)
            if erasure != request.erasure:  # any conversation may repeat the new values
                request = replace(request, erasure=erasure)
                reach = {at: _reached(each, request) for at, each in enumerate(result)} | reach
                for at, source in enumerate(result):
                    reach[at] |= _lead_up(source, request, erasure)
        for at, reached in reach.items():
            result[at], request, erased = _erase(result[at], request, reached)
            prefix = id_prefix(result[at].conversation_id)
            remarks += [Remark("dropped", "forgotten", prefix + name) for name in erased]
        learnt.append(request)
    return result, remarks, learnt


def _reached(source: Source, request: Request) -> set[int]:
    """The turns before the request, their late echoes, and those that it has erased already."""
    if not (request.erasure or request.note) and request.salt != _salt(source):
        return set()
    if source.erasures and request.salt == source.conversation_id:
        return set()  # it was sanitized together with its request
    turns, struck, reached = transcript_of(source).turns, set(request.turns), set()
    if struck:
        names = places(source.conversation_id, turns)
        reached = {at for at, name in enumerate(names) if name in struck}
    if request.erasure or request.note:
        for at, is_later in enumerate(map(request.is_later, _latest_times(turns))):
            if is_later or (is_later is None and turns[at].arrival < request.arrival):
                reached.add(at)
        reached.update(_stale_echoes(source, request, reached))
    return reached


def _lead_up(source: Source, request: Request, erasure: Erasure) -> set[int]:
    """In the asking conversation, the turns that were sanitized without knowing those values."""
    turns = source.transcript.turns if request.salt == _salt(source) else ()
    return {
        at for at, turn in enumerate(turns) if at <= erasure.turn or request.is_later(turn.time)
    }


def _stale_echoes(source: Source, request: Request, earlier: Collection[int]) -> Iterator[int]:
    """Where the assistant tells the user of the topic just afterwards, before they raise it."""
    if request.time is None or (request.erasure and not request.erasure.stems):
        return
    for at, turn in enumerate(transcript_of(source).turns):
        if at in earlier or turn.time is None or turn.time > request.time + _STALE_MEMORY_S:
            continue
        notes = [unit.text for unit in source.ir.units if unit.turns[0] == at]
        telling = [text for text in (*texts_of(turn), *notes) if request.is_told_in(text)]
        if telling and turn.message.role == "user":
            return
        if turn.time > request.time and any(map(ADDRESSED.search, telling)):
            yield at


def _erase(
    source: Source, request: Request, reached: set[int]
) -> tuple[Source, Request, list[str]]:
    if request.note:
        source, struck, telling = strike(source, request.note, reached)
        return source, _knowing(request, source, telling & reached), struck
    if not reached:
        return source, request, []
    erasure, salt, transcript = request.erasure, request.salt, transcript_of(source)
    turns = transcript.turns
    earlier = [unit for unit in source.ir.units if unit.turns[0] in reached]
    if erasure is None:
        erased, telling = (
            {u.id for u in earlier if _digest(u, salt) not in request.kept},
            {*reached},
        )
    else:
        people = {entity.id for entity in source.ir.entities if entity.kind == "user"}
        others = people - {erasure.speaker} if len(people) > 1 else set()
        earlier = [unit for unit in earlier if unit.speaker not in others]
        found = [unit for unit in earlier if tells_of(unit, erasure, salt)]
        erased = {unit.id for unit in found} | sequels(found, earlier, people)
        telling = {at for at in reached if any(map(request.is_told_in, texts_of(turns[at])))}
    telling |= {unit.turns[0] for unit in earlier if unit.id in erased}
    if not telling:
        return source, request, []
    if erasure:
        request = _knowing(request, source, telling)
    erased.update(unit.id for unit in source.ir.units if not erased.isdisjoint(unit.covers))
    # The turns are verbatim, so any of them may say the same in other words.
    transcript = replace(
        transcript,
        turns=tuple(
            sealed(turn, weaken=at in telling) if at in reached else turn
            for at, turn in enumerate(turns)
        ),
        retired=tuple(sealed(turn, weaken=True) for turn in transcript.retired),
    )
    ir = replace(source.ir, units=remove_units(source.ir.units, dict.fromkeys(erased)))
    return replace(source, ir=ir, tail=(), transcript=transcript), request, sorted(erased)


def _knowing(request: Request, source: Source, erased: Collection[int]) -> Request:
    """With those of the `erased` turns that, if they arrive again, no clock puts before it."""
    if not erased:
        return request
    turns = transcript_of(source).turns
    names, times = places(source.conversation_id, turns), _latest_times(turns)
    untimed = {names[at] for at in erased if not request.is_later(times[at])}
    return replace(request, turns=tuple(sorted(untimed.union(request.turns))))


def _latest_times(turns: Sequence[Turn]) -> list[float | None]:
    """An undated turn was said by the time of the next one that has a time."""
    times, latest = [], math.inf
    for turn in reversed(turns):
        latest = latest if turn.time is None else turn.time
        times.append(None if latest == math.inf else latest)
    return times[::-1]


def _salt(source: Source) -> str:
    return salt_of(source.conversation_id)


def _digest(unit: Unit, salt: str) -> str:
    return short_hash(f"{salt} {unit.text}", 4)
