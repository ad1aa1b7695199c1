"""The notes that may enter a field: what a person says is so of themselves, and not just today."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memcomp.ir.tags import NOISE
from memcomp.ir.units import Memory, Unit
from memcomp.passes.answers.exchanges import find_exchange

_NO_CLAIM = NOISE | {"doubtful", "aside", "pasted", "quotation", "error", "media", "disowning"}
_NOT_THEIRS = frozenset({"third_party", "anaphoric", "dependent"})
_LONGEST_WORDS, _LONGEST_ANSWER_WORDS = 28, 6
_LASTS = re.compile(
    r"\b(?:always|never|usually|normally|generally|typically|mostly|as a rule|by default|whenever"
    r"|every time|(?:now|here) on|going forward|in (?:the )?future|any ?more|no longer|these days"
    r"|nowadays)\b",
    re.I,
)
_ONCE = re.compile(
    r"\b(?:(?:this|that|next|last) (?:\w+ )?(?:one|once|time|flight|trip|booking|order|week)"
    r"|today|tonight|tomorrow|for now)\b",
    re.I,
)
_CHANGES = re.compile(r"\b(?:switched|moved|changed|upgraded|downgraded|migrated|stopped|joined)\b")
_ASKS_WHAT_LASTS = re.compile(r"\b(?:do you(?! want| need)|are you|is your|['’]s your)\b", re.I)


class Statement(NamedTuple):
    unit: Unit
    words: str  # those that name the value
    question: str = ""  # of a short answer


def statements_in(memory: Memory) -> Iterator[Statement]:
    people = {entity.id for entity in memory.entities if entity.kind == "user"}
    questions = _questions(memory)
    for unit in memory.units:
        if unit.speaker not in people or (unit.language or memory.language) != "en":
            continue
        if not _is_own_claim(unit) or _ONCE.search(unit.text):
            continue
        words = unit.text.removeprefix("instruction: ").removeprefix("asked to ")
        if "fragment" not in unit.tags:
            if _is_lasting(unit):
                yield Statement(unit, words)
        elif (question := questions.get(unit.id)) and _answers_for_good(words, question):
            yield Statement(unit, words, question)


def _questions(memory: Memory) -> dict[str, str]:
    """By the id of the note that opens each one's answer."""
    found = {}
    for at, unit in enumerate(memory.units):
        if "question" in unit.tags and (exchange := find_exchange(memory, at)):
            found[memory.units[exchange.reply[0]].id] = exchange.question.text
    return found


def _is_own_claim(unit: Unit) -> bool:
    return (
        unit.voice == "own"
        and unit.kind in ("fact", "event")
        and _NO_CLAIM.isdisjoint(unit.tags)
        and _NOT_THEIRS.isdisjoint(unit.tags)
        and "?" not in unit.text
        and len(unit.text.split()) <= _LONGEST_WORDS
    )


def _is_lasting(unit: Unit) -> bool:
    if "instruction" in unit.tags:
        return True
    if "request" in unit.tags or unit.modality != "actual" or "self" not in unit.tags:
        return False
    return unit.kind == "fact" or bool(_CHANGES.search(unit.text))


def _answers_for_good(answer: str, question: str) -> bool:
    if len(answer.split()) > _LONGEST_ANSWER_WORDS:
        return False
    return bool(
        _LASTS.search(answer) or (_ASKS_WHAT_LASTS.search(question) and not _ONCE.search(question))
    )
