"""What else must go or change when some notes leave a raw IR."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from memcomp.compiler.withdrawal.echoes import Echoes, values_of
from memcomp.compiler.withdrawal.endings import TAG_OF_ENDING, still_ended
from memcomp.compiler.withdrawal.reading import Reading
from memcomp.frontend.forget.stems import content_stems
from memcomp.ir.edit import remove_units
from memcomp.ir.profile import field_of
from memcomp.ir.units import Memory, Unit
from memcomp.language.terms import skeleton

_NEVER_TRUE = ("disowned", "corrected", "denied_by")
_PLACE = ("topics", "value", "field", "field_value")
_MENDED = (
    *("kind", "text", "short", "predicate", "object", "negated", "modality", "closed", "tags"),
    *_PLACE,
)
_REACH_UNITS = 12


@dataclass(frozen=True, slots=True)
class Fallout:
    """`changed` are the notes that stay, and now hold what only a gone note said of them."""

    gone: frozenset[str]
    changed: Mapping[str, Unit]
    echoes: Echoes

    def applied_to(self, memory: Memory, prefix: str = "") -> Memory:
        """`prefix` makes the ids of `memory` those of the IR that was read."""

        def mended(unit: Unit) -> Unit:
            new = self.changed.get(prefix + unit.id)
            return replace(unit, **{name: getattr(new, name) for name in _MENDED}) if new else unit

        gone = dict.fromkeys(unit.id for unit in memory.units if prefix + unit.id in self.gone)
        units = remove_units(map(mended, memory.units), gone)
        named = {entity for unit in units for entity in (unit.subject, *unit.mentions)}
        entities = (
            e for e in memory.entities if e.id in named or e.kind not in ("person", "thing")
        )
        return replace(memory, entities=tuple(entities), units=units)


def fallout_of(
    reading: Reading, named: Collection[str], conversation_of: Callable[[int], str] = lambda _: ""
) -> Fallout:
    """Of the raw notes `named`. `conversation_of` tells a turn's conversation."""
    gone = _with_dependants(reading, {*named, *_beside(reading, named)})
    echoes = Echoes(reading, gone, conversation_of)
    repeats = (unit.id for unit in reading.raw.units if echoes.repeats(unit.turns[0], unit.text))
    echoing = set(repeats) - gone
    changed = _answers_alone(reading, gone, echoing)
    gone = _with_dependants(reading, gone | echoing, spared=changed)
    changed = _later_tellings(reading, gone) | changed
    changed |= _ended_by(reading, gone, changed)
    return Fallout(frozenset(gone), changed, echoes)


def _beside(reading: Reading, named: Collection[str]) -> Iterable[str]:
    """What the same turn says of a fact's value, and is no fact of its own."""
    values: dict[int, list[frozenset[str]]] = {}
    for unit in reading.raw.units:
        if unit.id in named and reading.field(unit):
            found = values_of(reading.note(unit), reading.raw.language)
            values.setdefault(unit.turns[-1], []).extend(found)
    return (
        unit.id
        for unit in reading.raw.units
        if unit.turns[-1] in values
        and not reading.field(unit)
        and any(value <= content_stems(unit.text) for value in values[unit.turns[-1]])
    )


def _answers_alone(reading: Reading, gone: set[str], echoing: set[str]) -> dict[str, Unit]:
    """ "A nurse" outlasts "What do you do in Leeds?", as the note that the question made of it."""
    answers = {
        remark.unit
        for remark in reading.history
        if remark.reason == "completed_by_question" and remark.into in echoing
    }
    values = [
        value
        for unit in (reading.raw.units if answers else ())
        if unit.id in gone and unit.speaker in reading.people
        for value in values_of(reading.note(unit), reading.raw.language)
    ]
    notes = {name: reading.notes.get(reading.heir(name)) for name in answers - gone}
    return {
        name: note
        for name, note in notes.items()
        if note and not note.needs and not any(each <= content_stems(note.text) for each in values)
    }


def _with_dependants(reading: Reading, gone: set[str], spared: Collection[str] = ()) -> set[str]:
    """With what sums them up, restates them or leans on them, and what they showed to be false."""
    followers: dict[str, list[str]] = {}
    pairs = [(other, unit.id) for unit in reading.raw.units for other in unit.needs + unit.covers]
    restating = (unit for unit in reading.raw.units if unit.kind != "summary")
    pairs += ((unit.id, other) for unit in restating for other in unit.covers)
    for remark in reading.history:
        leans = remark.action == "rewritten" and remark.reason not in TAG_OF_ENDING
        if remark.into and (leans or remark.reason in _NEVER_TRUE):
            pairs.append((remark.into, remark.unit))
        if remark.into and remark.reason == "corrected":
            pairs.append((remark.unit, remark.into))
    for first, follower in (*pairs, *_antecedents(reading)):
        if follower not in spared:
            followers.setdefault(first, []).append(follower)
    found, leaving = set[str](), list(gone)
    while leaving:
        if (name := leaving.pop()) not in found:
            found.add(name)
            leaving += followers.get(name, ())
    return found


def _antecedents(reading: Reading) -> Iterable[tuple[str, str]]:
    """Without the note that says who "she" is, she might be taken for someone else."""
    replaced = {each.unit for each in reading.history if each.reason == "pronoun_replaced"}
    for at, unit in enumerate(reading.raw.units):
        if unit.id in replaced:
            added = content_stems(reading.note(unit).text) - content_stems(unit.text)
            before = reversed(reading.raw.units[max(0, at - _REACH_UNITS) : at])
            if named := next((e for e in before if added & content_stems(e.text)), None):
                yield named.id, unit.id


def _later_tellings(reading: Reading, gone: set[str]) -> dict[str, Unit]:
    """A fact that was said again stays in its field, though only its first telling named that."""

    def claim(note: Unit) -> tuple[object, ...]:
        parts = skeleton(note.text.removeprefix("still "), note.language or reading.raw.language)
        return parts, note.speaker, note.about, note.negated, note.modality, note.voice

    told = (unit for unit in reading.raw.units if unit.id in gone and reading.field(unit))
    facts, changed = {claim(note): note for note in map(reading.note, told)}, {}
    for unit in reading.raw.units if facts else ():
        note = reading.notes.get(reading.heir(unit.id))
        if (
            note
            and unit.id not in gone
            and not field_of(unit)
            and (first := facts.get(claim(note)))
        ):
            tags = unit.tagged(*(tag for tag in ("health", "instruction") if tag in first.tags))
            place = {name: getattr(first, name) for name in _PLACE}
            if (retold := replace(unit, tags=tags, **place)) != unit:
                changed[unit.id] = retold
    return changed


def _ended_by(reading: Reading, gone: set[str], mended: Mapping[str, Unit]) -> dict[str, Unit]:
    said = {unit.id: unit for unit in reading.raw.units if unit.id not in gone} | dict(mended)
    changed = dict[str, Unit]()
    for remark in reading.history:
        if remark.into in gone and remark.reason in TAG_OF_ENDING and remark.unit in said:
            unit = changed.get(remark.unit, said[remark.unit])
            changed[unit.id] = _ended(unit, reading.note(unit), remark.reason)
    return changed


def _ended(unit: Unit, note: Unit, how: str) -> Unit:
    if how == "item_ended":
        return replace(unit, text=note.text, short="", field_value=note.field_value)
    return still_ended(unit, TAG_OF_ENDING[how], note.closed)
