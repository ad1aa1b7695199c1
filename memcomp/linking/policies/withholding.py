"""Erases notes and turns from a user's conversations, so that no replay brings them back."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from memcomp.compiler.withdrawal.endings import TAG_OF_ENDING
from memcomp.compiler.withdrawal.fallout import Fallout, fallout_of
from memcomp.compiler.withdrawal.reading import Reading
from memcomp.conversation import Message
from memcomp.ir.edit import remove_units
from memcomp.ir.units import Memory
from memcomp.linking.drop_echoes import drop_echoes
from memcomp.linking.edits.remembered import fold_into_edits
from memcomp.linking.link import Stretch, id_prefix, link, locate
from memcomp.linking.note_ids import absorbed, raw_notes
from memcomp.linking.sources import Source, tail_of, transcript_of, with_transcript
from memcomp.linking.transcript import Turn, sealed


class Linked:
    """A user's conversations, joined and read by the passes."""

    def __init__(self, sources: Sequence[Source], passes: Sequence[str] | None) -> None:
        self.sources = sources
        raw, self.stretches = link(sources)
        read = Reading.of(raw, passes)
        memory, folded = fold_into_edits(read.memory)
        self.reading = Reading(raw, memory, [*read.history, *folded])

    def without(
        self, notes: Collection[str], turns: Mapping[str, Collection[int]], era: int, expired: bool
    ) -> list[Source]:
        """`notes` are linked ids, and `turns` lose their text whether or not they gave a note."""
        reading, stretches = self.reading, self.stretches
        notes = {*notes, *_bared_echoes(reading.raw, stretches, notes)}
        fallout = fallout_of(reading, notes, lambda turn: locate(stretches, turn)[0])
        struck = {
            each.conversation_id: {*turns.get(each.conversation_id, ())} for each in self.sources
        }
        for name, at in self._echoing_turns(fallout):
            struck[name].add(at)
        ids = self._lasting_ids(fallout)
        return [
            _without(_with_ids(source, ids), fallout, struck[source.conversation_id], era, expired)
            for source in self._noting_overruled(fallout, struck)
        ]

    def _noting_overruled(self, fallout: Fallout, struck: Mapping[str, set[int]]) -> list[Source]:
        """Once an edit's note is gone, nothing else shows that its user had the last word."""
        raw = raw_notes(self.sources) if any(each.edit for each in self.sources) else {}
        ended = {
            raw[remark.unit].source.conversation_id
            for remark in self.reading.history
            if remark.reason in TAG_OF_ENDING and remark.unit in fallout.gone and remark.unit in raw
            if (ender := raw.get(remark.into or "")) and not ender.source.edit
        }

        def noted(source: Source) -> Source:
            if not source.edit:
                return source
            name, units = source.conversation_id, source.ir.units
            was_erased = struck[name] and not (units or source.transcript.turns[0].withheld)
            if name in ended or was_erased:
                return replace(source, edit=replace(source.edit, is_overruled=True))
            return source

        return list(map(noted, self.sources))

    def _lasting_ids(self, fallout: Fallout) -> dict[str, str]:
        """A note keeps its id though its words change, or its first telling goes."""
        raw = raw_notes(self.sources)
        ids = {name: raw[name].id for name in fallout.changed}
        for heir, others in absorbed(self.reading.history).items():
            tellings = sorted({heir, *others} & raw.keys(), key=lambda name: raw[name].arrival)
            left = [name for name in tellings if name not in fallout.gone]
            if left and left[0] != tellings[0]:
                ids[left[0]] = raw[tellings[0]].id
        return ids

    def _echoing_turns(self, fallout: Fallout) -> list[tuple[str, int]]:
        """Much of what an assistant says is in no note."""
        stored = {each.conversation_id: each for each in self.sources}
        turns = {name: transcript_of(each).turns for name, each in stored.items()}
        others = (each for each in self.reading.raw.entities if each.kind != "user")
        found, last = [], {}
        for turn in sorted(turn for each in others for turn in each.turns):
            name, at = locate(self.stretches, turn)
            if turns[name][at].message.role == "assistant":
                last[name] = turn
            if fallout.echoes.repeats(turn, text_of(turns[name][at].message)):
                found.append((name, at))
        for name, turn in last.items():
            replies = (each for each in tail_only(stored[name]) if each.role == "assistant")
            if any(fallout.echoes.repeats(turn, each.content) for each in replies):
                found += ((name, at) for at in behind_tail(stored[name]))
        return found


def tail_only(source: Source) -> list[Message]:
    """The tail outlasts the text of an idle conversation's turns."""
    kept = tail_of([turn.message for turn in transcript_of(source).turns])
    return [each for each in source.tail if each not in kept]


def behind_tail(source: Source) -> list[int]:
    """The turns that `tail_only` may be of."""
    turns = transcript_of(source).turns
    spoken = (at for at, turn in enumerate(turns) if turn.message.role in ("user", "assistant"))
    return [at for at in spoken if turns[at].sealed][-len(source.tail) :]


def text_of(message: Message) -> str:
    return " ".join(filter(None, (message.content, *(c.arguments for c in message.tool_calls))))


def withheld(turn: Turn, era: int, expired: bool) -> Turn:
    """Of an excluded turn, no guess can be confirmed."""
    return replace(sealed(turn, weaken=not expired), withheld=era, expired=turn.expired or expired)


def _bared_echoes(raw: Memory, stretches: Sequence[Stretch], gone: Collection[str]) -> set[str]:
    """What was dropped as an echo of those notes, and would now pass for news."""
    rest = replace(raw, units=remove_units(raw.units, dict.fromkeys(gone)))
    before, after = ({r.unit for r in drop_echoes(each, stretches)[1]} for each in (raw, rest))
    bared = before - after
    return {unit.id for unit in raw.units if unit.id in bared and "question" not in unit.tags}


def _with_ids(source: Source, ids: Mapping[str, str]) -> Source:
    prefix = id_prefix(source.conversation_id)
    units = (replace(u, note_id=ids.get(prefix + u.id, u.note_id)) for u in source.ir.units)
    return replace(source, ir=replace(source.ir, units=tuple(units))) if ids else source


def _without(source: Source, fallout: Fallout, struck: set[int], era: int, expired: bool) -> Source:
    prefix, transcript = id_prefix(source.conversation_id), transcript_of(source)
    ir = fallout.applied_to(source.ir, prefix)
    # A changed note's turn is closed too, since a new reading of it would undo the change.
    touched = (u for u in source.ir.units if prefix + u.id in fallout.gone and u.kind != "summary")
    struck = struck.union(*(unit.turns for unit in touched))
    held = {at for unit in ir.units if prefix + unit.id in fallout.changed for at in unit.turns}
    turns = tuple(
        withheld(turn, era, expired)
        if at in struck
        else replace(sealed(turn), withheld=era)
        if at in held
        else turn
        for at, turn in enumerate(transcript.turns)
    )
    if (ir, turns) == (source.ir, transcript.turns):
        return source
    return with_transcript(replace(source, ir=ir), replace(transcript, turns=turns))
