"""Turns a model's claims into units of the IR, in place of the rule-made units of what it read."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from memcomp.conversation import Conversation
from memcomp.frontend.embedded import speaker_ids
from memcomp.frontend.embedded.speakers import audiences
from memcomp.frontend.model import wording
from memcomp.frontend.model.details import as_one_note, bare_point, parts_of
from memcomp.frontend.model.field_notes import in_field
from memcomp.frontend.model.frames import as_plan, in_voice
from memcomp.frontend.model.guards import Claim
from memcomp.frontend.model.labels import Label
from memcomp.frontend.model.windows import Line
from memcomp.ir.edit import remove_units
from memcomp.ir.topics import FIELD_OF, PLAN
from memcomp.ir.units import Memory, Unit
from memcomp.language.times import resolve_times

# These are exact, and the model saw a tool's call or result only in a preview.
_VERBATIM = frozenset({"pinned", "call", "result"})
_FIELD_TAGS = {"health": "health", "instructions": "instruction", "preferences": "preference"}
# That one of these is over is itself how things stand: "no longer smokes".
_ENDING_LASTS = ("condition", "pet")


def to_units(claims: Sequence[Claim], conversation: Conversation, embedded: Memory) -> list[Unit]:
    speakers, listeners = speaker_ids(conversation), audiences(embedded.entities)
    languages = {unit.turns[0]: unit.language for unit in embedded.units}
    pinned: dict[int, set[str]] = defaultdict(set)
    heard: dict[int, list[Unit]] = defaultdict(list)
    for unit in embedded.units:
        heard[unit.turns[0]].append(unit)
        if "pinned" in unit.tags:
            pinned[unit.turns[0]].update(unit.topics, ("", unit.field))
    units: dict[tuple[int, str], Unit] = {}
    places: Counter[int] = Counter()
    for claim in sorted(claims, key=lambda claim: claim.turn):
        message, speaker = conversation.messages[claim.turn], speakers[claim.turn]
        is_person = message.role == "user"
        label = _allowed(claim.label, is_person, is_person and listeners[speaker].is_assistant)
        if claim.turn in pinned and (label.field or label.topic) in pinned[claim.turn]:
            continue  # the pinned words stand, so a note could only add their topic
        unit = Unit(
            id=f"m{claim.turn}.{places[claim.turn]}",
            kind="event" if label.is_event else "fact",
            speaker=speaker,
            text=as_one_note(claim.text),
            turns=claim.turns,
            modality="planned" if claim.label.topic == PLAN else "actual",
            said=message.timestamp.date() if message.timestamp else None,
            language=languages.get(claim.turn, ""),
            origin="model",
            salience=claim.salience,
        )
        places[claim.turn] += 1
        language = unit.language or embedded.language
        labelled = _labelled(unit, claim, label, is_person, language)
        if label.field:
            labelled = in_field(labelled, claim, language, heard[claim.turn])
        units.setdefault((claim.turn, claim.text), labelled)
    return list(units.values())


def without_read(embedded: Memory, read: Sequence[Line], lines: Sequence[Line]) -> Memory:
    """`embedded` without its units of the lines that were `read`, which are some of `lines`."""
    accepted, answered = set(read), {line.turn for line in read}
    parted = {line.turn for line in lines if line not in accepted} & answered
    words: dict[tuple[int, bool], set[str]] = defaultdict(set)
    for line in lines:
        if line.turn in parted:
            words[line.turn, line in accepted] |= wording.stems(line.text)

    def is_replaced(unit: Unit) -> bool:
        turn = unit.turns[0]
        if turn not in answered or not _VERBATIM.isdisjoint(unit.tags):
            return False
        if turn not in parted:
            return True
        stems = wording.stems(unit.text)  # a long turn, of which some windows were refused
        return len(stems & words[turn, True]) >= len(stems & words[turn, False])

    replaced = dict.fromkeys(unit.id for unit in embedded.units if is_replaced(unit))
    return replace(embedded, units=remove_units(embedded.units, replaced))


def combine(kept: Memory, added: Sequence[Unit]) -> Memory:
    """One raw IR, in the order in which things were said. A summary follows what it sums up."""
    units = sorted(
        (*kept.units, *added), key=lambda unit: unit.turns[-1 if unit.kind == "summary" else 0]
    )
    return replace(kept, units=tuple(units))


def _allowed(label: Label, is_person: bool, may_instruct: bool) -> Label:
    """Only a person has a profile, and only what they tell an assistant is an instruction."""
    if is_person and (may_instruct or FIELD_OF.get(label.topic) != "instructions"):
        return label
    return Label(label.voice, is_event=label.is_event)


def _labelled(unit: Unit, claim: Claim, label: Label, is_person: bool, language: str) -> Unit:
    if label.voice != "own":
        tag = "boilerplate" if label.voice == "injected" else "aside"
        text = in_voice(unit.text, label.voice, language)
        return replace(unit, text=text, voice=label.voice, tags=(tag,))
    field = FIELD_OF.get(label.topic, "")
    is_instruction, is_plan = field == "instructions", unit.modality == "planned"
    text = as_plan(unit.text, language) if is_plan else unit.text
    is_own = field != "people" if language != "en" else wording.opens_with_verb(text)
    tags = {label.change, _FIELD_TAGS.get(field, ""), "self" if is_person else ""}
    tags.add("own" if is_own and not is_instruction else "")
    unit = replace(unit, text=text, tags=tuple(sorted(tags - {""})))
    if not label.topic:
        # A dated note's short form is the one with the briefer date, which a pass makes.
        is_dated = unit.said and resolve_times(text, unit.said, language)
        return unit if is_plan or is_dated else replace(unit, short=bare_point(claim.text))
    is_state = bool(field) and (not claim.ended or label.topic in _ENDING_LASTS)
    return replace(
        unit,
        text=f"instruction: {text}" if is_instruction and language == "en" else text,
        negated=is_state and wording.denies(parts_of(claim.text)[0]),
        topics=(label.topic,),
        value=claim.value,
        ended=claim.ended,
    )
