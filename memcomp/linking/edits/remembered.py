"""A note that an application has typed. It is stored like a conversation of one turn."""

from collections.abc import Sequence
from datetime import UTC, date, datetime

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.frontend.embedded.speakers import add_speakers
from memcomp.ir.edit import joined_turns, remove_units
from memcomp.ir.remarks import Remark
from memcomp.ir.tags import NOT_CURRENT
from memcomp.ir.units import Memory, Unit
from memcomp.linking.edits.marks import NoteMarks, gist
from memcomp.linking.sources import Edited, Source
from memcomp.linking.transcript import Transcript, Turn


def edit_source(
    unit: Unit, digest: str, time: datetime, arrival: int, tokens: int, replaces: NoteMarks | None
) -> Source:
    """It has no `last_time`: an edit is no message, and ages nothing."""
    message = Message("user", "", unit.speaker.partition(":")[2] or None, time)
    language = unit.language or "en"
    ir = Memory(add_speakers((), [message], 0, language), (replace(unit, language=""),), language)
    transcript = Transcript((Turn(message, "edit", tokens, arrival, sealed=True),))
    return Source(
        *(f"edit:{unit.note_id}", digest, 1, tokens, (time.timestamp(),)),
        arrival=arrival,
        ir=ir,
        transcript=transcript,
        edit=Edited(unit.note_id, replaces),
    )


def with_lapses(sources: Sequence[Source], today: date) -> list[Source]:
    """Ends the edits whose last day is before `today`, or before the user's newest message."""
    times = (each.last_time for each in sources if each.last_time is not None)
    today = max(today, datetime.fromtimestamp(max(times, default=0), UTC).date())

    def lapsed(source: Source) -> Source:
        if not (last := last_day([source])) or last >= today:
            return source
        units = (replace(u, closed=last, tags=u.tagged("superseded")) for u in source.ir.units)
        return replace(source, ir=replace(source.ir, units=tuple(units)))

    return list(map(lapsed, sources))


def last_day(sources: Sequence[Source]) -> date | None:
    """The day after which the next edit lapses."""
    units = (unit for source in sources if source.edit for unit in source.ir.units)
    return min((u.end for u in units if u.end and "superseded" not in u.tags), default=None)


def fold_into_edits(memory: Memory) -> tuple[Memory, list[Remark]]:
    """What is true now and was also typed is one note, in the words that were typed last."""
    current = [unit for unit in memory.units if NOT_CURRENT.isdisjoint(unit.tags)]
    edits = {
        (unit.speaker, gist(unit, memory.language)): unit
        for unit in current
        if unit.origin == "edit" and unit.kind == "fact"
    }
    merged, remarks = {unit.id: unit for unit in edits.values()}, []
    for unit in current if edits else ():
        if unit.kind == "fact" and unit.id not in merged and unit.voice == "own":
            twin = edits.get((unit.speaker, gist(unit, memory.language)))
            if twin and not unit.needs:
                kept = merged[twin.id]
                turns, tags = joined_turns(kept, unit), kept.tagged("repeated")
                merged[twin.id] = replace(kept, turns=turns, tags=tags)
                remarks.append(Remark("merged", "paraphrase", unit.id, twin.id))
    if not remarks:
        return memory, remarks
    units = (merged.get(unit.id, unit) for unit in memory.units)
    return replace(memory, units=remove_units(units, {r.unit: r.into for r in remarks})), remarks
