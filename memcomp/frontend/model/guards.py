"""Checks the notes that a model wrote on a window against that window."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from memcomp.frontend.model.attribution import BLEND, find_misreading
from memcomp.frontend.model.details import bare_point
from memcomp.frontend.model.labels import LABELS, Label, Marked, read_marks
from memcomp.frontend.model.replies import MAX_SCORE, MAX_TEXT_CHARS, BadReply, Note, read_notes
from memcomp.frontend.model.support import check_whole
from memcomp.frontend.model.windows import Window, one_line
from memcomp.llm.chat import Reply

_MOST_MEAN_CHARS = 130
_MOST_CARELESS_SHARE = 0.2
_LEAST_NOTES_TO_TELL = 15
_CAREFUL_FAULT_SHARE, _CAREFUL_BLEND_SHARE = 0.05, 0.15

Labels = Mapping[str, Label]  # by kind


@dataclass(frozen=True, slots=True)
class Claim:
    """A note that passed the guards. It was said in `turn`, which is one of `turns`."""

    label: Label
    text: str
    value: str
    ended: str
    turn: int
    turns: tuple[int, ...]
    salience: float | None


@dataclass(frozen=True, slots=True)
class CheckedNotes:
    claims: tuple[Claim, ...]
    dropped: int


def check_notes(
    reply: Reply, window: Window, has_facts: bool, labels: Labels = LABELS
) -> CheckedNotes:
    """The notes that the window supports. Raises BadReply if the reply as a whole is unsound."""
    written = read_notes(reply)
    # A note that is too long says nothing about the others, so it is no fault of the reply.
    notes = [note for note in written if len(note.text) <= MAX_TEXT_CHARS]
    kept: list[Note] = []
    faults: list[str] = []
    found = _faults_of(notes, window, labels)
    is_careful = _is_careful(found)
    for note, fault in zip(notes, found, strict=True):
        if fault == BLEND:
            fault = None if is_careful and not labels[note.kind].change else "unsupported"
        if fault == "unsupported" and (point := _sound_point(note, window, labels)):
            note, fault = point, None
        if fault:
            faults.append(fault)
        elif note.turns[0] > window.overlap:  # else the window before has noted it
            kept.append(note)
    check_whole([note.text for note in notes], faults, " ".join(line.text for line in window.lines))
    if has_facts and not kept:
        raise BadReply("cut_off" if len(notes) < len(written) else "empty")
    # Scores outweigh all else that is known of a note, so they count only from a careful reply.
    spread = len({note.score for note in kept}) >= (3 if len(kept) > 5 else 2)
    terse = sum(len(note.text) for note in kept) <= _MOST_MEAN_CHARS * len(kept)
    scored = spread and terse and len(faults) <= _MOST_CARELESS_SHARE * len(notes)
    claims = tuple(_claim(note, window, scored, labels[note.kind]) for note in kept)
    return CheckedNotes(claims, len(written) - len(notes) + len(faults))


def note_fault(note: Note, window: Window, labels: Labels = LABELS) -> str | None:
    """The reason to drop one note, if there is one."""
    if note.kind not in labels:
        return "invalid"
    if not note.turns or not all(1 <= number <= len(window.lines) for number in note.turns):
        return "unsupported"
    cited = [number - 1 for number in note.turns]
    return find_misreading(_marked(note, window), labels[note.kind], cited, window.lines)


def tidy(text: str, speaker: str) -> str:
    """One line, without the speaker's name in front or a full stop behind."""
    label = rf"^(?:\d+ )?(?:the )?{re.escape(speaker)}:? (?!and\b)"
    return re.sub(label, "", one_line(text), flags=re.IGNORECASE).rstrip(" .。;")


def salience(score: int) -> float:
    return round(min(max(score, 1), MAX_SCORE) / MAX_SCORE, 3)


def _faults_of(notes: Sequence[Note], window: Window, labels: Labels) -> list[str | None]:
    faults, seen = [], set()
    for note in notes:
        said = (note.kind, note.turns[:1], note.text.lower())
        faults.append("loop" if said in seen else note_fault(note, window, labels))
        seen.add(said)
    return faults


def _is_careful(faults: Sequence[str | None]) -> bool:
    """A model that blends turns also swaps speakers and numbers, which words show more surely."""
    blends = faults.count(BLEND)
    others = len(faults) - faults.count(None) - blends
    return (
        len(faults) >= _LEAST_NOTES_TO_TELL
        and others <= _CAREFUL_FAULT_SHARE * len(faults)
        and blends <= _CAREFUL_BLEND_SHARE * len(faults)
    )


def _sound_point(note: Note, window: Window, labels: Labels) -> Note | None:
    """A detail that is in doubt need not cost the note."""
    point = replace(note, text=bare_point(note.text))
    keeps_marks = read_marks(point.text)[1:] == read_marks(note.text)[1:]
    return point if point.text and keeps_marks and not note_fault(point, window, labels) else None


def _marked(note: Note, window: Window) -> Marked:
    marked = read_marks(one_line(note.text))
    return marked._replace(text=tidy(marked.text, window.lines[note.turns[0] - 1].speaker))


def _claim(note: Note, window: Window, scored: bool, label: Label) -> Claim:
    lines = [window.lines[number - 1] for number in note.turns]
    return Claim(
        label,
        *_marked(note, window),
        lines[0].turn,
        tuple(sorted({line.turn for line in lines})),
        salience(note.score) if scored else None,
    )
