"""Turns a model's claims into units of the IR, beside the embedded units that they restate."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from memcomp.conversation import Conversation
from memcomp.frontend.embedded import speaker_ids
from memcomp.frontend.model import wording
from memcomp.frontend.model.guards import Claim
from memcomp.ir.tags import NOISE, PRIORITY
from memcomp.ir.units import Entity, Memory, Unit

_RESTATED_SHARE = 0.5
_QUALIFIES = re.compile(
    r"\b(?:but|though|however|instead|now|later|then|not|no|never|cancel\w*|returned|unless|only"
    r"|except|aber|nicht|kein\w*|jetzt|pero|ahora|ya)\b|n't|[但不没现]|ない|が、"
)
_CORRECTION_TURNS = (1, 2)


def to_units(claims: Sequence[Claim], conversation: Conversation, embedded: Memory) -> list[Unit]:
    speakers = speaker_ids(conversation)
    by_turn: dict[int, list[Unit]] = defaultdict(list)
    for unit in embedded.units:
        for turn in unit.turns:
            by_turn[turn].append(unit)
    named = _entities_by_word(embedded.entities)
    units: dict[tuple[int, str], Unit] = {}
    for claim in sorted(claims, key=lambda claim: claim.turn):
        speaker, said = speakers[claim.turn], conversation.messages[claim.turn].timestamp
        nearby = {unit.id: unit for turn in claim.turns for unit in by_turn[turn]}.values()
        stems = wording.stems(claim.text)
        restated = [unit for unit in nearby if unit.speaker == speaker and _restates(stems, unit)]
        later = (unit for step in _CORRECTION_TURNS for unit in by_turn[claim.turns[-1] + step])
        if any(_corrects(unit, speaker, stems) for unit in later):
            continue
        mentions = {named[word] for word in wording.claimed_names(claim.text) if word in named}
        unit = Unit(
            id=f"m{len(units)}",
            kind="event" if claim.kind == "plan" else claim.kind,
            speaker=speaker,
            text=claim.text,
            turns=claim.turns,
            modality="planned" if claim.kind == "plan" else "actual",
            said=said.date() if said else None,
            short=_main_point(claim.text),
            mentions=tuple(sorted(mentions - {speaker})),
            covers=tuple(unit.id for unit in restated),
            origin="model",
            salience=claim.salience,
        )
        units.setdefault((claim.turn, claim.text), _inherit(unit, restated, stems))
    return list(units.values())


def combine(embedded: Memory, added: Sequence[Unit]) -> Memory:
    """One raw IR, in the order in which things were said. A summary follows what it sums up."""
    placed = [(unit.turns[-1 if unit.kind == "summary" else 0], unit) for unit in added]
    placed.sort(key=lambda pair: pair[0])
    units: list[Unit] = []
    at = 0
    for unit in embedded.units:
        while at < len(placed) and placed[at][0] < unit.turns[0]:
            units.append(placed[at][1])
            at += 1
        units.append(unit)
    return replace(embedded, units=(*units, *(unit for _, unit in placed[at:])))


def _main_point(text: str) -> str:
    """A note without the detail after its semicolon, unless that takes something back."""
    point, *detail = re.split("; |；", text, maxsplit=1)
    return point if detail and not _QUALIFIES.search(detail[0]) else ""


def _restates(stems: frozenset[str], unit: Unit) -> bool:
    """What must not be forgotten, such as an allergy, gives way only to all of its words."""
    least = 1.0 if any(tag in unit.tags for tag in PRIORITY) else _RESTATED_SHARE
    return wording.share_within(wording.stems(unit.text), stems) >= least


def _corrects(unit: Unit, speaker: str, stems: frozenset[str]) -> bool:
    """Whether `unit` is a correction that a note has missed. The passes mend the original."""
    if "correction" not in unit.tags or unit.speaker != speaker:
        return False
    return 0 < wording.share_within(wording.stems(unit.text), stems) < 1


def _inherit(unit: Unit, restated: list[Unit], stems: frozenset[str]) -> Unit:
    """Take over what the passes go by, such as a pin or a value that a later one may replace."""
    kept = {*PRIORITY, "own", "self", "preference", "additional"}
    if unit.salience is None and all(not NOISE.isdisjoint(other.tags) for other in restated):
        kept |= NOISE  # a model that did not judge its notes may have copied a greeting
    tags = sorted({tag for other in restated for tag in other.tags} & kept)
    for other in restated:
        if other.predicate and wording.share_within(wording.stems(other.object), stems) == 1:
            unit = replace(
                unit,
                subject=other.subject,
                predicate=other.predicate,
                object=other.object,
                negated=other.negated,
                modality=other.modality,
            )
            break
    return replace(unit, tags=tuple(tags))


def _entities_by_word(entities: Sequence[Entity]) -> dict[str, str]:
    names = ((name, entity) for entity in entities for name in (*entity.aliases, entity.name))
    return {name.lower(): entity.id for name, entity in names}
