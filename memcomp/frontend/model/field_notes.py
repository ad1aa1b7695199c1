"""A note for which a model has named one of a team's own fields."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from memcomp.frontend.model import wording
from memcomp.frontend.model.details import parts_of
from memcomp.frontend.model.guards import Claim
from memcomp.ir.tags import CHANGED
from memcomp.ir.units import Unit
from memcomp.language.english.choices import Choice, read_choice

_KEPT_FIRST = ("health", "instruction")


def in_field(unit: Unit, claim: Claim, language: str, heard: Sequence[Unit]) -> Unit:
    """`heard` are the rules' notes of its turn.

    A field takes the place of the kind that would say that a note is an allergy or an instruction.
    """
    choice, stems = _choice(claim, language), wording.stems(unit.text)
    alike = [each for each in heard if 2 * len(stems & wording.stems(each.text)) >= len(stems)]
    tags = [tag for tag in _KEPT_FIRST if any(tag in each.tags for each in alike)]
    if choice.changes or claim.label.change == "replacing":
        tags.append(CHANGED)
    return replace(
        unit,
        field=claim.label.field,
        field_value=choice.value,
        field_ended=choice.ended,
        tags=unit.tagged(*tags),
        short="",
    )


def _choice(claim: Claim, language: str) -> Choice:
    """The marks name the value best, but tell neither a list nor a refusal."""
    claim = dataclasses.replace(claim, value=claim.value.strip(), ended=claim.ended.strip())
    point = parts_of(claim.text)[0]
    if language != "en":
        named = claim.value or ("" if claim.ended else point)
        is_refusal = not claim.ended and wording.denies(point)
        return Choice("", named, False) if is_refusal else Choice(named, claim.ended, False)
    read = read_choice(point, claim.label.field)
    if claim.ended and not claim.value:
        return read._replace(value="", ended=read.ended or claim.ended)
    if claim.value and read.value and ", " not in read.value:
        read = read._replace(value=read_choice(claim.value, claim.label.field).value or claim.value)
    ended = read.ended or claim.ended
    return read._replace(value=read.value or ("" if ended else claim.value or point), ended=ended)
