"""Finds the note that an id names, and makes the marks by which it is erased or replaced."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec.structs import replace

from memcomp.compiler.withdrawal.endings import TAG_OF_ENDING
from memcomp.errors import UsageError
from memcomp.frontend.forget.stems import content_stems
from memcomp.ir.tags import NOISE
from memcomp.ir.units import Unit
from memcomp.linking.compile_user import Draft
from memcomp.linking.edits.marks import Ended, NoteMarks, Place
from memcomp.linking.edits.telling_words import telling_words
from memcomp.linking.fading import COARSE
from memcomp.linking.link import id_prefix, locate
from memcomp.linking.note_ids import absorbed, raw_notes
from memcomp.linking.sources import Source, transcript_of
from memcomp.linking.transcript import places, salt_of

_NEEDS_CONTEXT = frozenset({"anaphoric", "dependent", "fragment", "affirmation", "denial"})


class Notes:
    """A user's notes, under every id that was ever given out for one that is still stored."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.raw = draft, draft.raw_notes
        self.groups = absorbed(draft.history)
        self.alive = {unit.id: unit for unit in draft.memory.units}
        self._heirs = {name: heir for heir, names in self.groups.items() for name in names}

    def find(self, note_id: str) -> Unit | None:
        """As the passes left it, or as it was extracted if they dropped it."""
        name = self._names.get(note_id)
        return None if name is None else self.unit(self.heir_of(name))

    def unit(self, name: str) -> Unit:
        return self.alive.get(name) or replace(self._linked[name], note_id=self.raw[name].id)

    def heir_of(self, name: str) -> str:
        return self._heirs.get(name, name)

    def marks_of(self, note: Unit) -> NoteMarks:
        notes = self._contents(note)
        names = {name for each in notes for name in (each.id, *self.groups.get(each.id, ()))}
        history = [remark for remark in self.draft.history if remark.into in names]
        # Without the note that disowned them, another's words would be the user's again.
        names.update(remark.unit for remark in history if remark.reason == "disowned")
        said = [self._linked[name] for name in sorted(names) if name in self.raw]
        ids = dict.fromkeys([note.note_id, *(self.raw[unit.id].id for unit in said)])
        marks, language = NoteMarks(tuple(ids)), self.draft.raw.language
        wordings = [*notes, *said]
        alone = (each for each in wordings if _NEEDS_CONTEXT.isdisjoint(each.tags))
        claims = {marks.claim_of(each, language) for each in alone}
        turns = {turn for each in wordings for turn in each.turns}
        others = [
            unit
            for unit in self.draft.raw.units
            if unit.id not in names and names.isdisjoint(unit.covers)
        ]
        beside = [unit for unit in others if not turns.isdisjoint(unit.turns)]
        stems = _stems(wordings)
        own = stems - _stems(self.unit(self.heir_of(u.id)) for u in beside if self._lives(u))
        telling = telling_words(notes, own or stems, language)
        # If the user says it elsewhere too, an assistant that does may be echoing that.
        elsewhere = _stems(
            unit
            for unit in others
            if unit.speaker.startswith("user")
            and self._lives(unit)
            and any(each.stem in content_stems(unit.text) for each in telling)
            and marks.claim_of(unit, language) not in claims
        )
        only_here = [each for each in telling if each.stem not in elsewhere]
        keys = {each.stem for each in (*telling[:1], *only_here)} or sorted(own or stems)[-1:]
        giveaways = {e.stem for e in only_here if e.is_rare or (e is telling[0] and e.is_enough)}
        kept = [unit for unit in beside if self._lives(unit) or own.isdisjoint(_stems([unit]))]
        marks = replace(
            marks,
            places=tuple(dict.fromkeys(self._place(turn) for turn in sorted(turns))),
            claims=tuple(sorted(claims)),
            hints=tuple(sorted(marks.hints_of(" ".join(each.text for each in notes)))),
            words=tuple(sorted(map(marks.digest, own))),
            keys=tuple(sorted(map(marks.digest, keys))),
            giveaways=tuple(sorted(map(marks.digest, giveaways))),
            kept_hints=tuple({tuple(sorted(marks.hints_of(unit.text))): None for unit in kept}),
            ended=tuple(
                self._ended(remark.unit, TAG_OF_ENDING[remark.reason], marks)
                for remark in history
                if remark.reason in TAG_OF_ENDING and remark.unit in self.raw.keys() - names
            ),
        )
        homes = {self.raw[unit.id].source.conversation_id for unit in said}
        kept += (
            unit
            for unit in others
            if self.raw[unit.id].source.conversation_id in homes
            and unit.speaker == note.speaker
            and self._lives(unit)
            and marks.is_named_in(unit.text)
            and marks.claim_of(unit, language) not in claims
        )
        return replace(marks, kept=tuple(sorted(set(map(marks.text_digest, kept)))))

    def after(self, marks: NoteMarks, struck: Sequence[Source]) -> NoteMarks:
        """`marks`, knowing which notes went as it was `struck`, and which took a word from it."""
        reworded = (
            unit
            for source in struck
            for prefix in [id_prefix(source.conversation_id)]
            for unit in source.ir.units
            if (was := self.raw.get(prefix + unit.id)) and was.unit.text != unit.text
        )
        kept = {*marks.kept, *map(marks.text_digest, reworded)}
        gone = {self.raw[name].id for name in self.raw.keys() - raw_notes(struck).keys()}
        return replace(marks, kept=tuple(sorted(kept)), taken=tuple(sorted(gone - {*marks.ids})))

    def _contents(self, note: Unit) -> list[Unit]:
        """A line that only restates notes is those notes."""
        if not note.covers or (note.kind != "summary" and note.id in self.raw):
            return [note]
        covered = [self.unit(name) for name in note.covers]
        if note.kind == "relation" or not {COARSE, "timeline"}.isdisjoint(note.tags):
            return covered
        listed = ", ".join(each.note_id for each in covered)
        raise UsageError(f"{note.note_id} sums up other notes, and goes with any of them: {listed}")

    def _lives(self, unit: Unit) -> bool:
        return self.heir_of(unit.id) in self.alive and NOISE.isdisjoint(unit.tags)

    def _ended(self, name: str, tag: str, marks: NoteMarks) -> Ended:
        unit = self._linked[name]
        hints = tuple(sorted(marks.hints_of(unit.text)))
        closed = self.unit(self.heir_of(name)).closed
        return Ended(self.raw[name].id, self._place(unit.turns[0]), hints, tag, closed)

    def _place(self, turn: int) -> Place:
        name, at = locate(self.draft.stretches, turn)
        return Place(salt_of(name), places(name, transcript_of(self._sources[name]).turns)[at])

    @cached_property
    def _names(self) -> dict[str, str]:
        shown = {unit.note_id: unit.id for unit in self.alive.values()}
        return {each.id: name for name, each in self.raw.items()} | shown

    @cached_property
    def _linked(self) -> dict[str, Unit]:
        return {unit.id: unit for unit in self.draft.raw.units}

    @cached_property
    def _sources(self) -> dict[str, Source]:
        return {each.source.conversation_id: each.source for each in self.raw.values()}


def _stems(units: Iterable[Unit]) -> frozenset[str]:
    return frozenset().union(*(content_stems(unit.text) for unit in units))
