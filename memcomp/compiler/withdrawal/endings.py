"""A note that another had ended stays ended when that one goes."""

from datetime import date

from msgspec.structs import replace

from memcomp.ir.tags import OUTLIVED
from memcomp.ir.units import Unit

# By the reason of the remark that ended a note, the tag that stands in for its ender.
TAG_OF_ENDING = {"superseded": OUTLIVED, "overtaken": "overtaken", "item_ended": "overtaken"}


def still_ended(unit: Unit, tag: str, closed: date | None) -> Unit:
    return replace(unit, tags=unit.tagged(tag), closed=closed if tag == OUTLIVED else unit.closed)
