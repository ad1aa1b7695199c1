"""Checks the notes that a model wrote on a window against that window."""

import re
from dataclasses import dataclass

from memcomp.frontend.model import wording
from memcomp.frontend.model.replies import (
    MAX_SCORE,
    MAX_TEXT_CHARS,
    BadReply,
    Note,
    NoteKind,
    read_notes,
)
from memcomp.frontend.model.support import Source, check_whole, drops_negation, find_fault
from memcomp.frontend.model.windows import Window, one_line
from memcomp.language.sentence_spans import sentence_spans
from memcomp.llm.chat import Reply

_LEAST_OWN_SHARE = 0.25
_QUOTED_SHARE = 0.65
_SHORT_ANSWER_WORDS = 8
_QUESTION_MARKS = ("?", "？", "?!")
_MOST_MEAN_CHARS = 130
_MOST_CARELESS_SHARE = 0.2
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]e|[Mm]y|[Ww]e)\b")


@dataclass(frozen=True, slots=True)
class Claim:
    """A note that passed the guards. It was said in `turn`, which is one of `turns`."""

    kind: NoteKind
    text: str
    turn: int
    turns: tuple[int, ...]
    salience: float | None


@dataclass(frozen=True, slots=True)
class CheckedNotes:
    claims: tuple[Claim, ...]
    dropped: int


def check_notes(reply: Reply, window: Window, least: int) -> CheckedNotes:
    """The notes that the window supports. Raises BadReply if the reply as a whole is unsound."""
    written = read_notes(reply)
    # A note that is too long says nothing about the others, so it is no fault of the reply.
    notes = [note for note in written if len(note.text) <= MAX_TEXT_CHARS]
    kept: list[tuple[Note, str]] = []
    faults: list[str] = []
    seen: set[tuple[str, str]] = set()
    for note in notes:
        if not note.turns or not all(1 <= number <= len(window.lines) for number in note.turns):
            faults.append("unsupported")
            continue
        speaker = window.lines[note.turns[0] - 1].speaker
        text = tidy(note.text, speaker)
        fault = "loop" if (speaker, text.lower()) in seen else _fault(text, note, window)
        seen.add((speaker, text.lower()))
        if fault:
            faults.append(fault)
        elif max(note.turns) > window.overlap:  # else the window before has noted it
            kept.append((note, text))
    check_whole([note.text for note in notes], faults, " ".join(x.text for x in window.lines))
    # Scores lift notes above the embedded ones, so they count only from a careful reply.
    spread = len({note.score for note, _ in kept}) >= (3 if len(kept) > 5 else 2)
    terse = sum(len(text) for _, text in kept) <= _MOST_MEAN_CHARS * len(kept)
    judged = spread and terse and len(faults) <= _MOST_CARELESS_SHARE * len(notes)
    # Any other reply gets no benefit of the doubt about who said what.
    sure = [(note, text) for note, text in kept if judged or _is_quoted(text, note, window)]
    if len(sure) < least and not (sure and len(sure) + len(written) - len(notes) >= least):
        too_few = "cut_off" if len(notes) < len(written) else "empty"
        raise BadReply("unsupported" if len(sure) < len(kept) else too_few)
    claims = tuple(_claim(note, text, window, judged) for note, text in sure)
    return CheckedNotes(claims, len(written) - len(notes) + len(faults) + len(kept) - len(sure))


def tidy(text: str, speaker: str) -> str:
    """One line, without the speaker's name in front or a full stop behind."""
    label = rf"^(?:\d+ )?(?:the )?{re.escape(speaker)}:? (?!and\b)"
    return re.sub(label, "", one_line(text), flags=re.IGNORECASE).rstrip(" .。;")


def salience(score: int) -> float:
    return round(min(max(score, 1), MAX_SCORE) / MAX_SCORE, 3)


def _fault(text: str, note: Note, window: Window) -> str | None:
    lines, cited = window.lines, [number - 1 for number in note.turns]
    speaker = lines[cited[0]].speaker
    speakers = {line.speaker.lower() for line in lines}
    # An answer leans on the question before it, and a speaker goes on in their next turn.
    near = {at + step for at in cited for step in (-2, -1, 0, 1, 2) if 0 <= at + step < len(lines)}
    source = Source(
        cited=" ".join(lines[at].text for at in sorted(near)),
        context=" ".join([*speakers, *(x.text for x in lines[: max(cited)])]),
    )
    if fault := find_fault(text, source):
        return fault
    own = " . ".join(lines[at].text for at in sorted(near) if lines[at].speaker == speaker)
    stems = wording.stems(text)
    own_share = wording.share_within(stems, wording.stems(f"{own} {_asked(window, cited[0])}"))
    others = (_statements(lines[at].text) for at in near if lines[at].speaker != speaker)
    other_share = max((wording.share_within(stems, wording.stems(t)) for t in others), default=0)
    if own_share < max(_LEAST_OWN_SHARE, other_share):
        return "unsupported"  # someone else said it
    names = wording.claimed_names(text) & speakers
    in_third_person = speaker.lower() in names and speaker not in own
    if in_third_person or (names and _FIRST_PERSON.search(text)):
        return "unsupported"  # "Ada and I": the model has lost track of who speaks
    return "unsupported" if drops_negation(text, own) else None


def _is_quoted(text: str, note: Note, window: Window) -> bool:
    """Whether most of a note stands in the very turns that its speaker is cited for."""
    cited = [window.lines[number - 1] for number in note.turns]
    said = " ".join(line.text for line in cited if line.speaker == cited[0].speaker)
    if len(wording.words(cited[0].text)) <= _SHORT_ANSWER_WORDS:
        said += " " + _asked(window, note.turns[0] - 1)
    return wording.share_within(wording.stems(text), wording.stems(said)) >= _QUOTED_SHARE


def _asked(window: Window, at: int) -> str:
    """The questions that the line `at` answers."""
    sentences = _sentences(window.lines[at - 1].text) if at else []
    return " ".join(each for each in sentences if each.endswith(_QUESTION_MARKS))


def _statements(text: str) -> str:
    return " ".join(each for each in _sentences(text) if not each.endswith(_QUESTION_MARKS))


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _claim(note: Note, text: str, window: Window, judged: bool) -> Claim:
    turns = [window.lines[number - 1].turn for number in note.turns]
    weight = salience(note.score) if judged else None
    return Claim(note.kind, text, turns[0], tuple(sorted(set(turns))), weight)
