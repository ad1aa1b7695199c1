"""For supersession: a slip that was corrected at once is merged into its correction."""

from msgspec.structs import replace

from memcomp.ir.edit import joined_turns, remove_units
from memcomp.ir.remarks import Remark
from memcomp.ir.tags import NOISE
from memcomp.ir.units import Memory, Unit
from memcomp.language.english.claims import read_claim
from memcomp.language.english.revisions import corrected

_REACH_TURNS = 4
_REACH_UNITS = 12


def mend_slips(memory: Memory) -> tuple[tuple[Unit, ...], list[Remark]]:
    units, heirs = list(memory.units), dict[str, str | None]()
    for at, unit in enumerate(units):
        if "correction" not in unit.tags or (unit.language or memory.language) != "en":
            continue
        earlier = [each for each in units[max(0, at - _REACH_UNITS) : at] if each.id not in heirs]
        if found := _only_slip(unit, earlier):
            units[at] = _mended(*found, unit)
            heirs[found[0].id] = unit.id
    remarks = [Remark("merged", "corrected", slip, heir) for slip, heir in heirs.items()]
    return remove_units(units, heirs) if heirs else memory.units, remarks


def _only_slip(correction: Unit, earlier: list[Unit]) -> tuple[Unit, str] | None:
    """The note that it mends, and its new text. In its turn, no other may fit as well."""
    found: list[tuple[Unit, str]] = []
    for slip in reversed(earlier):
        if correction.turns[-1] - slip.turns[-1] > _REACH_TURNS:
            break
        if found and slip.turns[-1] != found[0][0].turns[-1]:
            break
        if slip.speaker != correction.speaker or slip.origin != "embedded":
            continue
        text = corrected(slip.text, correction.text)
        if text and text != slip.text and NOISE.isdisjoint(slip.tags):
            found.append((slip, text))
    is_at_once = found and found[0][0].turns[-1] == correction.turns[-1]
    if len(found) > 1 and not is_at_once:  # "9 June" mends "2 June" rather than "21 April"
        fewest = min(_new_words(*each) for each in found)
        found = [each for each in found if _new_words(*each) == fewest]
    return found[0] if len(found) == 1 or is_at_once else None


def _new_words(slip: Unit, mended: str) -> int:
    return len(set(mended.split()) - set(slip.text.split()))


def _mended(slip: Unit, text: str, correction: Unit) -> Unit:
    predicate, value = read_claim(text) if slip.predicate else ("", "")
    return replace(
        slip,
        id=correction.id,
        text=text,
        short="",
        turns=joined_turns(slip, correction),
        predicate=predicate,
        object=value,
        value=slip.value if slip.value in text else value or correction.value,
        field_value=slip.field_value and _with_same_change(slip.field_value, slip.text, text),
        start=correction.start or slip.start,
        end=correction.end if correction.start else slip.end,
        mentions=tuple(dict.fromkeys(slip.mentions + correction.mentions)),
        tags=slip.tagged(without=("correction",)),
    )


def _with_same_change(value: str, before: str, after: str) -> str:
    old, new = before.split(), after.split()
    kept = (word for word in value.split() if word in new or word not in old)
    return " ".join([*kept, *(word for word in new if word not in old)])
