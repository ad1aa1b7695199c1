"""An assistant's lists of named things or amounts, each as one note. Tips and steps give none."""

import re

from memcomp.language.clause import Clause
from memcomp.language.english.condense import condensed_text
from memcomp.language.english.grammar import NEGATIONS, word_set
from memcomp.language.english.sentences import split_sentences
from memcomp.language.english.shapes import says_something
from memcomp.language.english.words import (
    CAPITALISED,
    GERUND,
    IDENTIFIER,
    LIGHT,
    NEGATION,
    NUMBER,
    PRESENT,
    QUOTED,
    THING,
    TIME,
    Words,
    classes_in,
    keys_of,
    split_words,
    word,
)

_MOST_ITEMS = 12
_SHORT_ITEMS = 3
_MOST_LISTS = 3
_LONGEST_NAME_WORDS = 6
_LONGEST_HEADING_WORDS = 7
_WARNINGS = word_set(
    """avoid toxic dangerous unsafe harmful poisonous forbidden banned prohibited deprecated
    against beware allergens"""
)
_MAY_WARN = re.compile(rf"\b(?:{'|'.join(sorted(_WARNINGS | NEGATIONS))})\b|n['’o]?t\b")

ITEM = re.compile(
    r"""^(?:(\d{1,2})[.)]\ +|[-*•]\ +|[-•](?=[A-Z\d]))(?:\*\*)?
        ("[^"\n]{2,90}"|[^\n:*("]{2,70}?)(?:(?<=")|\*\*|:|\ [-–]\ |\ \(|\.?$)""",
    re.M | re.X,
)
_INTRODUCTION = re.compile(
    r"(?:[Hh]ere(?: are|'s| is)|[Tt]here are) (?:some |a few |several |the |a list of |\d+ )?"
    r"(?:of the |most |more |other |popular |examples of )*([^\n.:,!]{5,70})[^\n.:!]*:\s*$"
)
_CHOICES = re.compile(r"\b(?:alternatives|terms|names|titles|synonyms|words|ingredients)\b", re.I)
_TOPIC_END = re.compile(r" (?:that|which|who|to|you) ")
_SPECIFIC = CAPITALISED | NUMBER | IDENTIFIER | QUOTED


def read_lists(text: str) -> list[Clause]:
    lists: list[tuple[int, list[str]]] = []
    end, numbered = -1, False
    for item in ITEM.finditer(text):
        if item[1] is None and numbered and "\n\n" not in text[end : item.start()]:
            continue  # a point under the numbered item above
        restarts = item[1] == "1" or (item[1] is not None) != numbered
        before = text[max(0, item.start() - 4) : item.start()]
        if not lists or restarts or before.rstrip("*\n").endswith(":"):
            lists.append((item.start(), []))
        lists[-1][1].append(item[2].strip())
        end, numbered = item.end(), item[1] is not None
    notes = (_as_note(items, text[max(0, start - 240) : start]) for start, items in lists)
    return [note for note in notes if note][:_MOST_LISTS]


def _as_note(items: list[str], before: str) -> Clause | None:
    items = list(dict.fromkeys(items))[:_MOST_ITEMS]
    last_line = before.rstrip("*\n ").rpartition("\n")[2]
    is_headed = last_line.endswith(":")
    if is_headed and _MAY_WARN.search(last_line.lower()):
        said = _heading(before)
        if classes_in(said) & NEGATION or not _WARNINGS.isdisjoint(keys_of(said)):
            return _as_warning(items, said)
    names = [item for item in items if _is_title(item)]
    if is_headed and _is_what_was_asked_for(items, last_line):
        names = items
    elif not _mostly_names(names, max(min(2, len(items)), len(items) / 2)):
        return None
    said = _heading(before) if is_headed else []
    lead, tags = "listed", {"list", "own"}
    if introduction := _INTRODUCTION.search(before):
        topic = split_words(_TOPIC_END.split(introduction[1])[0])
        lead += f" {condensed_text(topic)}" if says_something(topic) else ""
    elif len(said) <= _LONGEST_HEADING_WORDS and says_something(said):
        lead, tags = condensed_text(said), {"list"}
    elif len(names) < 2:
        return None
    short = f"{lead}: {', '.join(names[:_SHORT_ITEMS])} and more"
    return Clause(
        f"{lead}: {', '.join(names)}",
        frozenset(tags),
        short=short if len(names) > _SHORT_ITEMS + 2 else "",
    )


def _is_what_was_asked_for(items: list[str], heading: str) -> bool:
    """Amounts, as of ingredients, or terms to choose from: plain words, but no tips."""
    if len(items) < _SHORT_ITEMS or max(item.count(" ") for item in items) > _LONGEST_NAME_WORDS:
        return False
    if 2 * sum(item[:1].isdigit() for item in items) > len(items):
        return True
    acts = (word(item.partition(" ")[0].lower()).classes & (PRESENT | GERUND) for item in items)
    return bool(_CHOICES.search(heading)) and not any(acts)


def _heading(before: str) -> Words:
    sentences = split_sentences(before.replace("**", ""))
    return split_words(sentences[-1].rstrip(":")) if sentences else []


def _as_warning(items: list[str], heading: Words) -> Clause | None:
    """Without its whole heading, a warning would read as a suggestion."""
    if max(item.count(" ") for item in items) > _LONGEST_NAME_WORDS:
        return None
    text = f"{condensed_text(heading)}: {', '.join(items)}"
    return Clause(text, frozenset({"list", "recommendation"}))


def _is_title(item: str) -> bool:
    if item.count(" ") > _LONGEST_NAME_WORDS or not item[:1].isupper():
        return item.startswith('"')
    if item.istitle():
        return True
    chunks = [item] if '"' in item or "`" in item else item.split()  # the first plain word ends it
    return all(
        each.classes & _SPECIFIC for chunk in chunks for each in split_words(chunk) if each.term
    )


def _mostly_names(titles: list[str], enough: float) -> bool:
    """Most lists are of tips, so it stops as soon as the answer is known."""
    may_fail = len(titles) - enough
    for title in titles:
        if may_fail < 0 or enough <= 0:
            break
        is_name = _is_name(title)
        enough, may_fail = enough - is_name, may_fail - (not is_name)
    return enough <= 0


def _is_name(title: str) -> bool:
    """Title case alone also fits a heading such as "Battery Life", so it must hold a rare word."""
    first, _, rest = title.partition(" ")
    if rest and first.isalpha() and word(first).classes & (PRESENT | GERUND | LIGHT | TIME):
        return False
    return any(
        each.classes & (THING | QUOTED | IDENTIFIER) and each.weight >= 0.8
        for each in split_words(title)
    )
