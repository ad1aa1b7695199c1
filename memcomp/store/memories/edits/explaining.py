"""Where each of a user's notes came from, and why it is or is not in their memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from dataclasses import field as attribute
from datetime import date

from memcomp.compiler.explanation import REASONS
from memcomp.frontend.forget.stems import content_stems
from memcomp.ir.remarks import Remark
from memcomp.ir.tags import NOT_CURRENT
from memcomp.ir.units import Unit
from memcomp.linking.compile_user import compile_user
from memcomp.linking.edits.marking import Notes
from memcomp.linking.note_ids import RawNote
from memcomp.linking.transcript import PARTS_A_RUN
from memcomp.render.layout import Wordbook
from memcomp.store.memories.edits.orders import UnknownNote
from memcomp.store.memories.tombstones import Tombstones
from memcomp.store.memories.users import StoredUser
from memcomp.tokens import load_tokenizer

_REASONS = REASONS | {
    "echo": "it only tells the user what they said in an earlier conversation",
    "outlived": "a note that has since been erased or replaced ended it",
    "relation": "it names a relation that is told in",
    "timeline": "it sums up a run of events that ends with",
    "coarsened": "it sums up a month's events, among them",
}


@dataclass(frozen=True, slots=True)
class Origin:
    """A turn of a conversation, or else an edit. `version` is the commit that stored it."""

    conversation_id: str | None
    turn: int | None
    said: date | None
    version: int

    def __str__(self) -> str:
        where = "an edit" if self.turn is None else f"{self.conversation_id}, turn {self.turn}"
        return f"{where}, {self.said or 'undated'}, stored in version {self.version}"


@dataclass(frozen=True, slots=True)
class Explanation:
    """Of a note that was erased or replaced, only the id and the reason are left."""

    id: str
    text: str = attribute(repr=False)
    speaker: str
    field: str
    is_in_text: bool
    origins: tuple[Origin, ...]
    reasons: tuple[str, ...] = attribute(repr=False)

    def __str__(self) -> str:
        title = f"{self.id}  {self.speaker}: {self.text}" if self.text else self.id
        places = ["in the text" if self.is_in_text else "not in the text"]
        places += [f"under {self.field}"] * bool(self.field)
        lines = [", ".join(places), *(f"from {each}" for each in self.origins), *self.reasons]
        return "\n  ".join([title, *lines])


def explain(
    user: StoredUser, tombstones: Tombstones, words: str, note_id: str | None
) -> list[Explanation]:
    """All notes that recall can find; with `words`, also what the passes dropped."""
    story = _Story(user)
    if note_id is None:
        return [story.tell(note) for note in story.matching(words)]
    if note := story.notes.find(note_id):
        return [story.tell(note)]
    erased = tombstones.erased_notes(user.user_id)
    fates = [f"erased in version {version}" for version, ids in erased if note_id in ids]
    for source in user.sources.values():
        if (edit := source.edit) and edit.replaces and note_id in edit.replaces.ids:
            fates.append(f"replaced by {edit.note_id} in version {source.arrival // PARTS_A_RUN}")
        elif edit and edit.note_id == note_id and not fates:
            fates.append(f"remembered in version {source.arrival // PARTS_A_RUN}, and gone since")
    if not fates:
        raise UnknownNote(f"this user has no note {note_id}")
    return [Explanation(note_id, "", "", "", False, (), tuple(fates))]


class _Story:
    def __init__(self, user: StoredUser) -> None:
        tokenizer = load_tokenizer(user.settings.tokenizer)
        compiled = compile_user([*user.sources.values()], user.settings, tokenizer, user.profile)
        self.notes, self._words = Notes(compiled.draft), Wordbook(compiled.draft.raw)
        entries = compiled.links.entries
        self._fields = {each.id: each.field for each in (*entries.profile, *entries.open_items)}
        # A newer memcomp may choose otherwise than the one that stored the text.
        self._chosen = set(compiled.links.selected)
        self._shown = set((user.links or compiled.links).selected)
        self._remarks: dict[str, list[Remark]] = {}
        for remark in (*compiled.draft.history, *compiled.memory.trace[-1].remarks):
            self._remarks.setdefault(remark.unit, []).append(remark)

    def matching(self, words: str) -> list[Unit]:
        notes, phrase, stems = self.notes, " ".join(words.casefold().split()), content_stems(words)
        if not phrase:
            return list(notes.alive.values())
        found = (
            notes.heir_of(unit.id)
            for unit in (*notes.alive.values(), *notes.draft.raw.units)
            if phrase in unit.text.casefold() or (stems and stems <= content_stems(unit.text))
        )
        return list(map(notes.unit, dict.fromkeys(found)))

    def tell(self, note: Unit) -> Explanation:
        origins = dict.fromkeys(map(_origin, self._tellings(note)))
        return Explanation(
            note.note_id,
            self._words.marked(note, note.text),
            self._words.names[note.speaker],
            self._fields.get(note.note_id, ""),
            note.id in self._shown,
            tuple(sorted(origins, key=lambda each: (each.said or date.min, each.version))),
            tuple(dict.fromkeys(self._reasons(note))),
        )

    def _tellings(self, note: Unit) -> Iterator[RawNote]:
        notes = self.notes
        if note.id in notes.raw:
            names = (note.id, *notes.groups.get(note.id, ()))
            yield from (notes.raw[name] for name in names if name in notes.raw)
        else:
            yield from (each for name in note.covers for each in self._tellings(notes.unit(name)))

    def _reasons(self, note: Unit) -> Iterator[str]:
        for remark in self._remarks.get(note.id, ()):
            reason = _REASONS.get(remark.reason, remark.reason)
            if remark.reason == "pinned" and note.origin == "edit":
                is_current = NOT_CURRENT.isdisjoint(note.tags)
                reason = "edits come first" if is_current else _REASONS["selected"]
            elif remark.into and remark.reason != "completed_by_question":
                other = self.notes.unit(self.notes.heir_of(remark.into))
                reason += f' {other.note_id} "{self._words.marked(other, other.text)}"'
            yield f"{remark.action}: {reason}"
        if note.origin == "edit" and note.end:
            yield f"its last day {'was' if note.closed == note.end else 'is'} {note.end}"
        if (note.id in self._shown) != (note.id in self._chosen):
            yield "the stored text was compiled differently: `consolidate --recompile` renews it"


def _origin(note: RawNote) -> Origin:
    said, version = note.unit.said, note.arrival[0] // PARTS_A_RUN
    if note.source.edit:
        return Origin(None, None, said, version)
    return Origin(note.source.conversation_id, note.unit.turns[0], said, version)
