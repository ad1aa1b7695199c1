"""What became of each turn of a conversation: the notes that were kept, merged or dropped."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from memcomp.compiler import CompiledMemory
from memcomp.compiler.explanation import NOT_EXTRACTED, REASONS
from memcomp.conversation import Conversation
from memcomp.ir.remarks import Remark
from memcomp.language.sentence_spans import sentence_spans
from memcomp.passes.manager import Step

Fate = Literal["kept", "merged", "dropped"]

_RANKED = frozenset({"selected", "shortened", "over_budget", "redundant"})
_TURN_FATES: dict[str, Fate] = {"dropped": "dropped", "merged": "merged"}
_TURN_REASONS = REASONS | {
    "over_budget": "the budget ran out",
    "recent": "it is among the latest turns",
    "first_or_last": "it is among the first or the last turns",
    "ranked": "its sentences rank high",
    "shortened": "only a part of it was kept",
    "stop_words": "its stop words were removed",
    "new_prototype": "it began a prototype",
    "nearest_prototype": "it joined the nearest prototype",
    "preprocessed": "a preprocessor changed it",
}


class Note(Struct, frozen=True, array_like=True):
    """`why` has a line for each step that touched the note; the last one sealed its fate.

    `shown` is its wording in the memory, where that differs from `text`. A note without text
    is about the whole turn, and one without a `why` is a sentence that the memory quotes.
    """

    turn: int
    fate: Fate
    text: str
    why: tuple[str, ...] = ()
    shown: str = ""


def trace_notes(conversation: Conversation, compiled: CompiledMemory) -> list[Note]:
    """Every unit's fate, from the compiler's remarks, and why a turn gave no unit."""
    units = {unit.id: unit for unit in (*compiled.raw_ir.units, *compiled.ir.units)}
    remarks, selected = _by_unit(compiled.trace), set(compiled.selected)

    def fate_of(unit_id: str, seen: frozenset[str] = frozenset()) -> Fate:
        """A note that was merged into one that was then dropped is lost all the same."""
        if unit_id in selected:
            return "kept"
        heirs = [
            remark.into
            for _, remark in remarks.get(unit_id, ())
            if remark.into and (remark.action == "merged" or remark.reason == "covered")
        ]
        alive = (fate_of(heir, seen | {unit_id}) != "dropped" for heir in heirs if heir not in seen)
        return "merged" if any(alive) else "dropped"

    def reasons(unit_id: str) -> list[str]:
        lines = []
        for step, remark in remarks.get(unit_id, ()):
            line = _worded(step, remark, REASONS)
            if remark.into in units and remark.reason != "completed_by_question":
                line += f" “{units[remark.into].text}”"
                if remark.action == "merged" and fate_of(remark.into) == "dropped":
                    line += ", which was dropped"
            if remark.reason in _RANKED:
                line += f" (importance {compiled.importance[unit_id]:.1f})"
            lines.append(line)
        return lines

    first_turns = {unit.id: unit.turns[0] for unit in (*compiled.ir.units, *compiled.raw_ir.units)}
    notes = []
    for unit in units.values():
        fate = fate_of(unit.id)
        printed = compiled.wordings.get(unit.id, unit.text)
        shown = printed if printed != unit.text else ""
        notes.append(Note(first_turns[unit.id], fate, unit.text, tuple(reasons(unit.id)), shown))
    read = {turn for unit in units.values() for turn in unit.turns}
    for turn, message in enumerate(conversation.messages):
        # What was taken out before the compiler read it, as by sanitizing or an earlier engine.
        earlier = remarks.get(f"u{turn}", ()) if f"u{turn}" not in units else ()
        why = [
            _worded(step, remark, _TURN_REASONS)
            for step, remark in earlier
            if remark.action != "kept" or remark.reason == "shortened"
        ]
        if turn not in read and not why:
            why = [f"extract: {NOT_EXTRACTED[message.role]}"]
        if why:
            notes.append(Note(turn, "dropped", "", tuple(why)))
    return sorted(notes, key=lambda note: note.turn)


def trace_turns(conversation: Conversation, memory: str, trace: Sequence[Step]) -> list[Note]:
    """For an engine without an IR: what it remarked on each turn, and what its memory quotes."""
    notes, reworded = [], set()
    for unit, own in _by_unit(trace).items():
        named = re.fullmatch(r"u(\d+)(?:\.\d+)?", unit)  # a turn, or a piece of one
        if named and (turn := int(named[1])) < len(conversation.messages):
            why = tuple(_worded(step, remark, _TURN_REASONS) for step, remark in own)
            notes.append(Note(turn, _TURN_FATES.get(own[-1][1].action, "kept"), "", why))
            reworded |= {turn for _, remark in own if remark.action == "rewritten"}
    lost = {note.turn for note in notes} - {note.turn for note in notes if note.fate != "dropped"}
    # In a reworded turn, a highlight would say that only the unchanged sentences were kept.
    notes += _quotes(conversation, memory, without=lost | reworded)
    return sorted(notes, key=lambda note: note.turn)


def _by_unit(trace: Sequence[Step]) -> dict[str, list[tuple[str, Remark]]]:
    remarks: dict[str, list[tuple[str, Remark]]] = {}
    for step in trace:
        for remark in step.remarks:
            remarks.setdefault(remark.unit, []).append((step.name, remark))
    return remarks


def _worded(step: str, remark: Remark, wordings: Mapping[str, str]) -> str:
    return f"{step}: {wordings.get(remark.reason, remark.reason.replace('_', ' '))}"


def _quotes(conversation: Conversation, memory: str, without: set[int]) -> list[Note]:
    flat, notes = " ".join(memory.split()), []
    found = [
        (turn, sentence)
        for turn, message in enumerate(conversation.messages)
        if turn not in without
        for start, end in sentence_spans(message.content)
        if (sentence := " ".join(message.content[start:end].split())) in flat
    ]
    # Each stretch of the memory counts once, so one "Thanks!" does not stand for every other.
    # Longer sentences are surer of their place, and claim it first.
    for turn, sentence in sorted(found, key=lambda pair: -len(pair[1])):
        if (place := flat.find(sentence)) >= 0:
            flat = flat[:place] + "\0" + flat[place + len(sentence) :]
            notes.append(Note(turn, "kept", sentence))
    return notes
