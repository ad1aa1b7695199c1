"""Carries out one user's edits on their conversations, in order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import count

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.errors import UsageError
from memcomp.frontend.exclude import without_topics
from memcomp.frontend.typed_notes import as_spoken, read_typed
from memcomp.ir.tags import NOT_CURRENT
from memcomp.ir.topics import BUILT_IN_FIELDS
from memcomp.ir.units import Unit
from memcomp.linking.compile_user import stored_draft
from memcomp.linking.edits.marking import Notes
from memcomp.linking.edits.marks import NoteMarks, gist
from memcomp.linking.edits.remembered import edit_source, with_lapses
from memcomp.linking.erasures import Request, carry_out, corrections_within, note_request
from memcomp.linking.note_ids import new_id
from memcomp.linking.policies.own_exclusions import OwnExclusion, bound_turns
from memcomp.linking.policies.screening import is_on
from memcomp.linking.settings import MemorySettings
from memcomp.linking.sources import Source
from memcomp.linking.transcript import PARTS_A_RUN, Turn
from memcomp.settings.toml_tables import hint
from memcomp.store.memories.edits.orders import Edit, UnknownNote
from memcomp.store.memories.tombstones import Tombstones
from memcomp.store.memories.users import StoredUser
from memcomp.tokens import load_tokenizer

_TICK_S = 0.001


@dataclass(frozen=True, slots=True)
class Done:
    note_id: str
    is_new: bool
    marks: NoteMarks | None = None  # of the note that was erased


class _Excluded(UsageError):
    """The text is on an excluded topic."""


class Editor:
    """`sources` and the new `requests` are the outcome, for the commit after `base_version`."""

    def __init__(
        self,
        user: StoredUser,
        settings: MemorySettings,
        tombstones: Tombstones,
        own: Sequence[OwnExclusion],
        base_version: int,
    ) -> None:
        self._user, self._settings, self._tombstones = user, settings, tombstones
        self._own_exclusions = own
        self._arrivals = count((base_version + 1) * PARTS_A_RUN)
        self._standing = tombstones.requests(user.user_id)
        self.sources = with_lapses(list(user.sources.values()), datetime.now(UTC).date())
        self.requests: list[Request] = []
        self._read: tuple[Sequence[Source], Notes] | None = None

    def apply(self, edit: Edit, later: Sequence[Edit] | None) -> Done:
        """`later` are the edits that follow in its file. Without a file, it is no replay."""
        if self._tombstones.blocks(self._user.user_id, ""):
            raise UsageError("this user was forgotten, and is blocked until `forget --lift`")
        if edit.forget:
            return self._forget(edit.forget)
        field = None if edit.field is None else self._field(edit.field)
        digest, held = self._digest(edit), {each.edit.note_id for each in self._edits if each.edit}
        names = (new_id(digest, number) for number in count())
        last, fresh = None, next(names)
        while fresh in held or self._erasure_of(fresh):
            last, fresh = fresh, next(names)
        if last and self._stands(last, later):
            return Done(last, False)
        try:
            self._remember(edit, field, digest, fresh, is_repeat=last is not None)
        except _Excluded:
            if last is None or later is None:
                raise
            return Done(last, False)  # a stricter policy must not stop the export that it screened
        return Done(fresh, True)

    def _field(self, written: str) -> str:
        """A spreadsheet capitalises what is typed."""
        known = {*BUILT_IN_FIELDS, *(each.name for each in self._settings.policy.fields)}
        by_spelling = {_spelling(each): each for each in known}
        if field := written if written in known else by_spelling.get(_spelling(written)):
            return field
        raise UsageError(f"unknown field {written!r}; {hint(written, known)}")

    def _forget(self, note_id: str) -> Done:
        marks = done.note if (done := self._erasure_of(note_id)) else None
        if marks and (note_id in marks.ids or self._notes.find(note_id) is None):
            return Done(note_id, False, marks)
        replacer = self._replacer_of(note_id)
        if replacer and (correction := corrections_within([replacer])):
            request = correction[0]  # the note is gone, but earlier versions still hold it
        else:
            request = self._strike(self._find(note_id))
        self.requests.append(request)
        return Done(note_id, True, request.note)

    def _remember(
        self, edit: Edit, field: str | None, digest: str, note_id: str, is_repeat: bool
    ) -> None:
        assert edit.text is not None
        old = None
        if edit.replaces and not (is_repeat and self._notes.find(edit.replaces) is None):
            old = self._find(edit.replaces)
        time, spoken = self._now(), as_spoken(edit.text, self._names)
        unit = read_typed(edit.text, spoken, time.date(), field, old, self._settings.policy.fields)
        self._refuse_excluded(unit, spoken, time)
        speaker = old.speaker if old and old.speaker.startswith("user") else self._speaker
        unit = replace(unit, speaker=speaker, note_id=note_id, end=edit.until or unit.end)
        old = old or self._with_another_end(unit)
        marks = self._strike(old).note if old else None
        tokens = load_tokenizer(self._settings.tokenizer).count(edit.text)
        source = edit_source(unit, digest, time, next(self._arrivals), tokens, marks)
        self.sources = [*self.sources, source]

    def _refuse_excluded(self, unit: Unit, spoken: str, time: datetime) -> None:
        turn = Turn(Message("user", "", timestamp=time), "", 0, next(self._arrivals))
        excluded = dict.fromkeys(bound_turns(self._own_exclusions, "", [turn]), "this user")
        excluded |= dict.fromkeys(self._settings.policy.exclude, "the store's policy")
        for topic, who in excluded.items():
            if is_on(unit, [topic]) or without_topics(spoken, [topic]) != spoken:
                raise _Excluded(f"the text is about {topic.name}, which {who} excludes")

    def _strike(self, note: Unit) -> Request:
        notes, time, arrival = self._notes, self._now().timestamp(), next(self._arrivals)
        request = note_request(marks := notes.marks_of(note), time, arrival)
        self.sources, _, [request] = carry_out(self.sources, [request], {request.key})
        return replace(request, note=notes.after(marks, self.sources))

    def _find(self, note_id: str) -> Unit:
        if note := self._notes.find(note_id):
            return note
        if self._erasure_of(note_id):
            raise UnknownNote(f"the note {note_id} has been erased")
        if (replacer := self._replacer_of(note_id)) and replacer.edit:
            raise UnknownNote(f"the note {note_id} has been replaced by {replacer.edit.note_id}")
        raise UnknownNote(f"this user has no note {note_id}; `memcomp explain` lists theirs")

    def _stands(self, note_id: str, later: Sequence[Edit] | None) -> bool:
        """Whether an edit that is given again has nothing to add.

        A file's edit never undoes what the user said or erased since, nor its own later lines.
        """
        note = self._notes.find(note_id)
        if note and NOT_CURRENT.isdisjoint(note.tags):
            return True
        if self._was_withheld(note_id):
            return False
        ender = self._ender_of(note) if note else self._replacer_of(note_id)
        if later is None:
            return bool(note and note.end and note.end == note.closed and not ender)
        if ender is None or not ender.edit:
            return True
        return bool(self._erasure_of(note_id)) or ender.digest in map(self._digest, later)

    def _was_withheld(self, note_id: str) -> bool:
        """Whether expiry or an exclusion took it, and not its user or an application."""
        return not self._erasure_of(note_id) and any(
            each.transcript.turns[0].withheld and not (each.ir.units or each.edit.is_overruled)
            for each in self.sources
            if each.edit and each.edit.note_id == note_id
        )

    def _ender_of(self, note: Unit) -> Source | None:
        notes = self._notes
        enders = (each.into for each in notes.draft.history if each.unit == note.id and each.into)
        return next((notes.raw[name].source for name in enders if name in notes.raw), None)

    def _with_another_end(self, unit: Unit) -> Unit | None:
        """The same words with a new last day move that day."""
        for source in self._edits:
            for old in source.ir.units:
                is_same = gist(old, source.ir.language) == gist(unit, unit.language)
                if is_same and old.end != unit.end and NOT_CURRENT.isdisjoint(old.tags):
                    return self._notes.find(old.note_id)
        return None

    def _erasure_of(self, note_id: str) -> Request | None:
        requests = (*self._standing, *self.requests)
        return next((each for each in requests if each.note and note_id in each.note.gone), None)

    def _replacer_of(self, note_id: str) -> Source | None:
        for source in self._edits:
            if source.edit and source.edit.replaces and note_id in source.edit.replaces.ids:
                return source
        return None

    def _digest(self, edit: Edit) -> str:
        field = edit.field and _spelling(edit.field)
        content = (edit.user_id, edit.text, field, edit.replaces, edit.until)
        return self._tombstones.digest(ascii(content))

    def _now(self) -> datetime:
        """After all that the store holds of the user, even if their clock is ahead of this one."""
        known = [time for each in self.sources for time in (*each.times, each.last_time)]
        known += (each.time for each in (*self._standing, *self.requests))
        latest = datetime.fromtimestamp(max(filter(None, known), default=0) + _TICK_S, UTC)
        return max(datetime.now(UTC), latest)

    @property
    def _edits(self) -> list[Source]:
        return [each for each in self.sources if each.edit]

    @property
    def _notes(self) -> Notes:
        if self._read is None or self._read[0] is not self.sources:
            user = self._user
            linked = user.linked if self.sources == [*user.sources.values()] else None
            draft = stored_draft(self.sources, self._settings, user.profile, linked)
            self._read = self.sources, Notes(draft)
        return self._read[1]

    @cached_property
    def _people(self) -> dict[str, str]:
        entities = (entity for source in self.sources for entity in source.ir.entities)
        return {each.id: each.name for each in entities if each.kind == "user"}

    @property
    def _speaker(self) -> str:
        """Among several people, the one whose name is the user's id."""
        own = self._user.user_id.casefold()
        return next((key for key, name in self._people.items() if name.casefold() == own), "user")

    @property
    def _names(self) -> list[str]:
        return [self._user.user_id, *(self._people.values() if len(self._people) == 1 else ())]


def _spelling(field: str) -> str:
    return re.sub(r"[\s-]+", "_", field.casefold())
