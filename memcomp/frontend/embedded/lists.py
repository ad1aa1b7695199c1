"""An assistant's lists of named things, each as one note. A list of tips or steps gives none."""

import re

from memcomp.language.clause import Clause
from memcomp.language.english.condense import condensed_text
from memcomp.language.english.words import (
    CAPITALISED,
    GERUND,
    IDENTIFIER,
    LIGHT,
    NUMBER,
    PRESENT,
    QUOTED,
    THING,
    TIME,
    split_words,
)

_MOST_ITEMS = 12
_SHORT_ITEMS = 3
_MOST_LISTS = 3

ITEM = re.compile(
    r"""^(?:(\d{1,2})[.)]|[-*•])\ +(?:\*\*)?
        ("[^"\n]{2,90}"|[^\n:*("]{2,70}?)(?:(?<=")|\*\*|:|\ [-–]\ |\ \(|\.?$)""",
    re.M | re.X,
)
_INTRODUCTION = re.compile(
    r"(?:[Hh]ere(?: are|'s| is)|[Tt]here are) (?:some |a few |several |the |a list of |\d+ )?"
    r"(?:of the |most |more |other |popular |examples of )*([^\n.:,!]{5,70})[^\n.:!]*:\s*$"
)
_TOPIC_END = re.compile(r" (?:that|which|who|to|you) ")
_SPECIFIC = CAPITALISED | NUMBER | IDENTIFIER | QUOTED


def read_lists(text: str) -> list[Clause]:
    lists: list[tuple[int, list[str]]] = []
    end, numbered = -1, False
    for item in ITEM.finditer(text):
        if item[1] is None and numbered and "\n\n" not in text[end : item.start()]:
            continue  # a point under the numbered item above
        restarts = item[1] == "1" or (item[1] is not None) != numbered
        if not lists or restarts or text[: item.start()][-4:].rstrip("*\n").endswith(":"):
            lists.append((item.start(), []))
        lists[-1][1].append(item[2].strip())
        end, numbered = item.end(), item[1] is not None
    notes = (_as_note(items, text[max(0, start - 240) : start]) for start, items in lists)
    return [note for note in notes if note][:_MOST_LISTS]


def _as_note(items: list[str], before: str) -> Clause | None:
    items = list(dict.fromkeys(items))[:_MOST_ITEMS]
    names = [item for item in items if _is_name(item)]
    if len(names) < 2 or 2 * len(names) < len(items):
        return None
    names = [item for item in items if item in names or _is_title(item)]
    lead = "suggested"
    if introduction := _INTRODUCTION.search(before):
        topic = split_words(_TOPIC_END.split(introduction[1])[0])
        if any(each.term and not each.classes & LIGHT for each in topic):
            lead += " " + condensed_text(topic)
    short = f"{lead} include: {', '.join(names[:_SHORT_ITEMS])}".replace(
        "suggested include", "suggestions include"
    )
    return Clause(
        f"{lead}: {', '.join(names)}",
        frozenset({"list", "own"}),
        short=short if len(names) > _SHORT_ITEMS + 2 else "",
    )


def _is_title(item: str) -> bool:
    if item.count(" ") > 6 or not item[:1].isupper():
        return item.startswith('"')
    return all(each.classes & _SPECIFIC for each in split_words(item) if each.term)


def _is_name(item: str) -> bool:
    """Title case alone also fits a heading such as "Battery Life", so it must hold a rare word."""
    if not _is_title(item):
        return False
    words = split_words(item)
    if not words or (words[0].classes & (PRESENT | GERUND | LIGHT | TIME) and len(words) > 1):
        return False
    return any(
        each.classes & (THING | QUOTED | IDENTIFIER) and each.weight >= 0.8 for each in words
    )
