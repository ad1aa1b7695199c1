"""The items of a note that lists several things."""

import re

_JOINT = r"(?:,? (?:and|or|&) |, )"
_MOST_WORDS_BETWEEN = 2


def items_of(value: str) -> list[str]:
    return value.split(", ") if value else []


def without_item(text: str, item: str) -> str:
    """ "likes Hilton" from "likes Marriott and Hilton". Empty if the item is in no plain list."""
    gap = rf"(?: [^\s,]+){{0,{_MOST_WORDS_BETWEEN}}}? "
    words = rf"(?<!\w){gap.join(map(re.escape, item.split()))}(?!\w)"
    for pattern in (rf"{words}{_JOINT}", rf"{_JOINT}{words}"):
        shorter, found = re.subn(pattern, "", text, count=1)
        if found:
            return shorter
    return ""
