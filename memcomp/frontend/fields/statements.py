"""The notes that may enter a field: what a person says is so, and not for this one time."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from memcomp.frontend.fields.forms import CHANGES, LASTS, Form, forms_of, names_others
from memcomp.ir.tags import NOISE
from memcomp.ir.units import Memory, Unit
from memcomp.language.english.revisions import corrected
from memcomp.language.terms import wording
from memcomp.passes.answers.exchanges import find_exchange

_NO_CLAIM = NOISE | {"doubtful", "aside", "pasted", "quotation", "error", "media", "disowning"}
_LONGEST_WORDS, _LONGEST_ANSWER_WORDS = 24, 6
_LEAD = re.compile(r"instruction: (?:remember that )?|asked to (?:remember that )?")
_OPENS_FOR_GOOD = re.compile(r"always|never|from now on|going forward|in (?:the )?future", re.I)
_ONCE = re.compile(
    r"\b(?:this|that|next|upcoming) (?:\w+ )?(?:one|once|time|flight|trip|journey|stay|booking"
    r"|reservation|order|purchase|case|task|file|function)\b"
    r"|\b(?:for now|temporarily|just once|way (?:back|out|there))\b",
    re.I,
)
_THESE_DAYS_ONLY = re.compile(
    r"\b(?:(?:this|next) (?:week(?:end)?|month|morning|evening)|today|tonight|tomorrow|right now"
    r"|at the moment|(?:on|for|until) (?:mon|tues|wednes|thurs|fri|satur|sun)day)\b",
    re.I,
)
_SUPPOSES = re.compile(
    r"^(?:if|unless|suppose|say)\b|\b(?:wish|might|maybe|perhaps|should i)\b", re.I
)
_TAKES_BACK = re.compile(
    r"(?:meant|i mean|no,? wait|wait,? no|sorry,|make that)(?: \S+){1,3}$", re.I
)
_POINTS = re.compile(
    r"\b(?:it|them|those|that one|these(?! days)|this(?! (?:repo|project|codebase|app|team)))\b",
    re.I,
)
_ASKS_WHAT_LASTS = re.compile(
    r"\b(?:do you(?! (?:want|need|wish))|are you(?! \w+ing)|(?:is|are|['’]s) your)\b", re.I
)
_EVADES = re.compile(
    r"\b(?:no|not|none|never|any|either|whatever|whichever|depends|unsure|dunno|why|private)\b|n['’]t",
    re.I,
)


class Statement(NamedTuple):
    unit: Unit
    words: str
    forms: frozenset[Form]
    question: str = ""  # of a short answer

    @property
    def is_bare(self) -> bool:
        return bool(self.question)

    @property
    def is_said_to_last(self) -> bool:
        return self.is_bare or "instruction" in self.unit.tags or bool(LASTS.search(self.words))


def statements_in(memory: Memory) -> Iterator[Statement]:
    people = {entity.id for entity in memory.entities if entity.kind == "user"}
    questions = _questions(memory)
    said = [unit for unit in memory.units if unit.speaker in people]
    for unit, following in zip_longest(said, said[1:]):
        is_english = (unit.language or memory.language) == "en"
        if not is_english or not _is_own_claim(unit) or _is_taken_back(unit, following):
            continue
        words = without_lead(unit.text)
        if unit.id in questions and _is_bare(unit):
            question, reply = questions[unit.id]
            if _answers_for_good(words, question, reply):
                is_of_others = names_others(f"{question} {words}")
                forms = frozenset[Form](["with_others"] if is_of_others else [])
                yield Statement(unit, words, forms, question)
        elif _states(unit, words):
            yield Statement(unit, words, forms_of(unit, words))


def without_lead(text: str) -> str:
    return text[found.end() :] if (found := _LEAD.match(text)) else text


def _questions(memory: Memory) -> dict[str, tuple[str, str]]:
    """Each question that a turn asks alone, and its whole reply, by the id of the answer in it."""
    found = {}
    for at, unit in enumerate(memory.units):
        exchange = find_exchange(memory, at) if "question" in unit.tags else None
        if exchange and not exchange.earlier_questions:
            reply = [memory.units[place] for place in exchange.reply]
            if answer := next((each for each in reply if NOISE.isdisjoint(each.tags)), None):
                found[answer.id] = exchange.question.text, " ".join(each.text for each in reply[:2])
    return found


def _is_own_claim(unit: Unit) -> bool:
    return (
        unit.voice == "own"
        and unit.kind in ("fact", "event")
        and _NO_CLAIM.isdisjoint(unit.tags)
        and len(unit.text.split()) <= _LONGEST_WORDS
        and not ("?" in unit.text or _is_for_once(unit.text) or _SUPPOSES.search(unit.text))
    )


def _is_taken_back(unit: Unit, following: Unit | None) -> bool:
    """By a correction that no pass can apply to it: "sorry, I meant the window"."""
    if following is None or following.speaker != unit.speaker:
        return False
    is_at_once = following.turns[-1] - unit.turns[-1] <= 2
    is_mended = "correction" in following.tags and corrected(unit.text, following.text)
    return is_at_once and bool(_TAKES_BACK.match(following.text)) and not is_mended


def _is_for_once(text: str) -> bool:
    """A change that was made today goes on holding."""
    return bool(_ONCE.search(text) or (_THESE_DAYS_ONLY.search(text) and not CHANGES.search(text)))


def _states(unit: Unit, words: str) -> bool:
    if "dependent" in unit.tags or ("anaphoric" in unit.tags and _POINTS.search(words)):
        return False
    if "request" in unit.tags or "order" in unit.tags:
        return bool(_OPENS_FOR_GOOD.match(words)) or "remember that" in unit.text
    return unit.modality != "possible" or bool(LASTS.search(words))


def _is_bare(unit: Unit) -> bool:
    words = len(unit.text.split())
    has_no_verb = "fragment" in unit.tags or (words <= 2 and "self" not in unit.tags)
    is_remark = "anaphoric" in unit.tags or "verdict" in unit.tags
    return has_no_verb and words <= _LONGEST_ANSWER_WORDS and not is_remark


def _answers_for_good(answer: str, question: str, reply: str) -> bool:
    if _EVADES.search(answer):
        return False
    asked, said = (wording(each, "en").weights.keys() for each in (question, answer))
    if " or " in question and asked.isdisjoint(said):
        return False
    is_asked_for_good = _ASKS_WHAT_LASTS.search(question) and not _is_for_once(question)
    return bool(LASTS.search(reply) or is_asked_for_good)
