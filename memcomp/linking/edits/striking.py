"""Takes a marked note out of a conversation, however a front end has worded it this time."""

import re
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from memcomp.compiler.withdrawal.endings import still_ended
from memcomp.ir.edit import remove_units
from memcomp.ir.tags import NOISE
from memcomp.ir.units import Memory, Unit
from memcomp.linking.drop_echoes import PREMISE
from memcomp.linking.edits.marks import NoteMarks
from memcomp.linking.note_ids import RawNote, likeness
from memcomp.linking.sources import Source, transcript_of, with_transcript
from memcomp.linking.transcript import Turn, places, salt_of, sealed, texts_of
from memcomp.passes.manager import optimize

ADDRESSED = re.compile(r"\b(?:your?|user|tus?|dein\w*|du)\b|[你您]|あなた", re.I)

_ASCRIBED = re.compile(
    r"\b(?:your|user's|(?:you|user)(?:'re|'ve| (?:are|is|was|were|ha(?:ve|s|d)))|tus?|dein\w*)"
    r"(?=((?: \S+){1,3}))",
    re.I,
)
_READING_PASSES = ("apply_reactions", "complete_answers", "resolve_pronouns")
_LEANING = frozenset({"anaphoric", "dependent", "fragment"})
_LEAST_ECHOED, _LEAST_ALIKE = 0.6, 0.5


def strike(
    source: Source, marks: NoteMarks, earlier: Collection[int]
) -> tuple[Source, list[str], set[int]]:
    """Also gives the units that went, and the turns that told of it.

    The `earlier` turns precede the erasure.
    """
    transcript = transcript_of(source)
    turns = transcript.turns
    source = _with_endings(source, marks)
    struck = _struck(source, marks)
    language = source.ir.language
    repeating = {
        unit.turns[0]
        for unit in source.ir.units
        if unit.turns[0] in earlier and _claims_the_same(unit, language, marks)
    }
    replies = _replies(turns, struck | repeating)
    naming = {unit.turns[0] for unit in source.ir.units if marks.is_named_in(unit.text)}
    source = _without_premises(source, marks, {*earlier, *replies} - struck)
    gone = set()
    for unit in source.ir.units:
        at = unit.turns[0]
        if struck and RawNote(source, unit).id in marks.ids:
            is_gone = True
        elif struck and marks.text_digest(unit) in marks.kept:
            is_gone = False
        elif not struck.isdisjoint(unit.turns):
            is_gone = _is_nearer_than_kept(unit, marks)
        elif at in replies:
            is_gone = _answers(unit, marks, is_direct=at - 1 in struck or at - 1 in repeating)
        else:
            is_gone = at in earlier and _repeats(unit, language, marks)
        if is_gone:
            gone.add(unit.id)
    ir = _without(source, gone) if gone else source.ir
    left = {unit.id for unit in ir.units}
    erased = [unit for unit in source.ir.units if unit.id not in left]
    telling = struck | {unit.turns[0] for unit in erased if unit.kind != "summary"}
    telling.update(
        at
        for at in (*earlier, *replies)
        if (at in replies and at - 1 in struck)
        or at in naming
        or any(map(marks.is_named_in, texts_of(turns[at])))
    )
    if not telling and not (earlier and any(marks.is_named_in(m.content) for m in source.tail)):
        return source, [], telling
    turns = tuple(sealed(t, weaken=True) if at in telling else t for at, t in enumerate(turns))
    retired = tuple(sealed(turn, weaken=True) for turn in transcript.retired)
    source = with_transcript(
        replace(source, ir=ir), replace(transcript, turns=turns, retired=retired)
    )
    return source, [unit.id for unit in erased], telling


def _struck(source: Source, marks: NoteMarks) -> set[int]:
    """A turn that an export has dated anew, or edited, is known by what it says."""
    salt = salt_of(source.conversation_id)
    wanted = {place.turn for place in marks.places if place.conversation == salt}
    if not wanted:
        return set()
    names = places(source.conversation_id, transcript_of(source).turns)
    struck = {at for at, name in enumerate(names) if name in wanted}
    for unit in source.ir.units:
        if len(struck) == len(wanted):
            break
        is_alike = likeness(marks.hints_of(unit.text), frozenset(marks.hints)) >= _LEAST_ALIKE
        if RawNote(source, unit).id in marks.ids or (
            is_alike and marks.is_named_in(unit.text) and marks.text_digest(unit) not in marks.kept
        ):
            struck.add(unit.turns[0])
    return struck


def _replies(turns: Sequence[Turn], struck: Collection[int]) -> set[int]:
    replies = set()
    for at, turn in enumerate(turns if struck else ()):
        if turn.message.role != "user" and (at - 1 in struck or at - 1 in replies):
            replies.add(at)
    return replies


def _is_nearer_than_kept(unit: Unit, marks: NoteMarks) -> bool:
    """A new reading of a struck turn stays only as another wording of a note that stayed."""
    if marks.words_of(_wordings(unit)).intersection(marks.keys, marks.words):
        return True
    hints = marks.hints_of(unit.text)
    nearest = max((likeness(hints, frozenset(each)) for each in marks.kept_hints), default=0)
    return not nearest or nearest < likeness(hints, frozenset(marks.hints))


def _claims_the_same(unit: Unit, language: str, marks: NoteMarks) -> bool:
    return marks.is_named_in(unit.text) and marks.claim_of(unit, language) in marks.claims


def _without_premises(source: Source, marks: NoteMarks, turns: Collection[int]) -> Source:
    """Of "since you live in Tartu, try the Werner", the advice stays."""

    def cut(unit: Unit) -> Unit:
        is_reply = unit.speaker.startswith("assistant") and unit.turns[0] in turns
        premise = PREMISE.match(unit.text) if is_reply else None
        if premise and marks.is_named_in(premise[0]) and (rest := unit.text[premise.end() :]):
            return replace(unit, text=rest, short="", note_id=RawNote(source, unit).id)
        return unit

    return replace(source, ir=replace(source.ir, units=tuple(map(cut, source.ir.units))))


def _repeats(unit: Unit, language: str, marks: NoteMarks) -> bool:
    if not marks.is_named_in(_wordings(unit)):
        return False
    if unit.kind == "summary" or not NOISE.isdisjoint(unit.tags):
        return True
    if _claims_the_same(unit, language, marks):
        return True
    if not unit.speaker.startswith("assistant"):
        return False
    return _has_most_words(unit, marks) or _is_told_back(unit, marks)


def _is_told_back(unit: Unit, marks: NoteMarks) -> bool:
    """After "12 Elm Street", "your street" is an echo and "try the street market" is none."""
    if marks.is_given_away_in(_wordings(unit)) and ADDRESSED.search(unit.text):
        return True
    return bool(marks.giveaways) and any(map(marks.is_named_in, _ASCRIBED.findall(unit.text)))


def _answers(unit: Unit, marks: NoteMarks, is_direct: bool) -> bool:
    """An agent's reply goes on for many turns, most of which are about something else."""
    said = _wordings(unit)
    if is_direct:
        return not marks.words_of(said).isdisjoint((*marks.keys, *marks.words))
    return marks.is_given_away_in(said) or (
        marks.is_named_in(said) and _has_most_words(unit, marks)
    )


def _has_most_words(unit: Unit, marks: NoteMarks) -> bool:
    shared = marks.hints_of(unit.text).intersection(marks.hints)
    return len(shared) >= max(2, _LEAST_ECHOED * len(marks.hints))


def _without(source: Source, gone: set[str]) -> Memory:
    """What leans on these units goes too. What only took a word from them keeps that word."""
    ir = source.ir
    leaning = {unit.id for unit in ir.units if not _LEANING.isdisjoint(unit.tags)}
    read = optimize(ir, _READING_PASSES)[0].units
    for unit in read:  # each follows what it needs or sums up
        leans = unit.id in leaning and not gone.isdisjoint(unit.needs)
        if leans or not gone.isdisjoint(unit.covers):
            gone.add(unit.id)
    rest = replace(ir, units=remove_units(ir.units, dict.fromkeys(gone)))
    before = {unit.id: unit for unit in remove_units(read, dict.fromkeys(gone))}
    after = {unit.id: unit for unit in optimize(rest, _READING_PASSES)[0].units}

    def settled(unit: Unit) -> Unit:
        was, now = before[unit.id], after[unit.id]
        if was.text == now.text and ("denied" in was.tags) == ("denied" in now.tags):
            return unit
        return replace(was, turns=unit.turns, note_id=RawNote(source, unit).id)

    return replace(rest, units=tuple(map(settled, rest.units)))


def _with_endings(source: Source, marks: NoteMarks) -> Source:
    salt = salt_of(source.conversation_id)
    ended = [each for each in marks.ended if each.place.conversation == salt]
    if not ended:
        return source
    names = places(source.conversation_id, transcript_of(source).turns)
    held = {RawNote(source, unit).id for unit in source.ir.units}

    def marked(unit: Unit) -> Unit:
        own = RawNote(source, unit).id
        for each in ended:
            if own == each.id or (
                names[unit.turns[0]] == each.place.turn
                and each.id not in held
                and likeness(marks.hints_of(unit.text), frozenset(each.hints)) >= _LEAST_ALIKE
            ):
                return still_ended(unit, each.tag, each.closed)
        return unit

    return replace(source, ir=replace(source.ir, units=tuple(map(marked, source.ir.units))))


def _wordings(unit: Unit) -> str:
    return f"{unit.text} {unit.short} {unit.value} {unit.ended} {unit.field_value}"
