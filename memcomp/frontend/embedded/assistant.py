"""What an assistant's English turn adds to a memory: what it named, recommended, decided or did.

Assistants write most of an archive's text, and most of that is general advice. So a long turn is
searched for these few things instead of being analysed sentence by sentence.
"""

import re

from msgspec.structs import replace

from memcomp.frontend.embedded.markup import without_code
from memcomp.language.clause import Clause
from memcomp.language.english.analysis import analyse_sentence
from memcomp.language.english.notes import Audience
from memcomp.language.english.condense import condensed_text
from memcomp.language.english.sentences import split_sentences
from memcomp.language.english.words import (
    CAPITALISED,
    GERUND,
    IDENTIFIER,
    LIGHT,
    NUMBER,
    PRESENT,
    QUOTED,
    TIME,
    join_words,
    split_words,
)

_SHORT_TURN_CHARACTERS = 420
_MOST_COMMITMENTS = 4
_MOST_ITEMS = 12
_SHORT_LIST_ITEMS = 3

_ITEM = re.compile(
    r"\n(?:\d{1,2}[.)]|[-*•]) +(?:\*\*)?([^\n:*(]{2,70}?)(?:\*\*|:| - | – | \(|\.?$)", re.M
)
_INTRODUCTION = re.compile(
    r"(?:[Hh]ere(?: are|'s| is)|[Tt]here are) (?:some |a few |several |the |a list of |\d+ |\w+ )?"
    r"([^\n.:,!]{5,70})[^\n.:!]*:"
)
_RECOMMENDATION = re.compile(
    r"\bI(?:'d| would)?(?: \w+ly)? (?:recommend|suggest|go with|pick|choose)\b|\b[Mm]y recommendation"
)
_ACTION = re.compile(
    r"""\b(?:I(?:'ve|\ have)?|[Ww]e(?:'ve|\ have)?)(?:\ (?:just|now|also|successfully))?
            \ (?:booked|reserved|cancell?ed|scheduled|rescheduled|ordered|sent|emailed|created|added
            |updated|changed|fixed|removed|deleted|renamed|moved|set|saved|filed|opened|merged|issued
            |refunded|applied|submitted|implemented|installed|deployed|decided|chose|chosen|switched
            |transferred|processed|wrote|written|ran|found)\b
      | \b(?:has|have)\ been\ (?:successfully\ )?(?:booked|cancell?ed|confirmed|updated|changed
            |processed|issued|refunded|scheduled|created|fixed|sent)\b
      | \b(?:reference|confirmation|booking|order|ticket|reservation)\ (?:number|code|ID|id)\b
      | \b(?:is|are)\ (?:now\ )?(?:booked|confirmed|cancell?ed|scheduled)\b""",
    re.X,
)
# One cheap scan finds the lines on which the two patterns above are worth trying.
_CUE = re.compile(r"I[ ']|e been |as been |number|ode is|ID|onfirmed|ooked")
_BOILERPLATE = re.compile(
    r"\bAs an AI\b|language model|I(?:'m| am) (?:happy|here|glad|sorry|not able|unable)|I apologi[sz]e"
    r"|I hope|[Ff]eel free|I(?:'d| would) be (?:happy|glad)|anything else|I understand|I can help"
)
_SPECIFIC = CAPITALISED | NUMBER | IDENTIFIER | QUOTED


def read_assistant_turn(text: str, audience: Audience) -> list[Clause]:
    text = without_code(text).strip()
    if len(text) <= _SHORT_TURN_CHARACTERS and not _ITEM.search(text):
        sentences = split_sentences(text.replace("**", ""))
        return [clause for each in sentences for clause in _read_sentence(each, audience, True)]
    opening = split_sentences(text[:_SHORT_TURN_CHARACTERS].split("\n", 1)[0].replace("**", ""))
    chosen = [each for each in opening[:2] if each[-1] in ".!" and _has_specifics(each, audience)]
    chosen += [each for each in _commitments(text) if each not in chosen]
    clauses = [clause for each in chosen for clause in _read_sentence(each, audience, False)]
    clauses += _named_items(text)
    if text.endswith("?"):
        clauses += _read_sentence(split_sentences(text[-300:])[-1], audience, False)
    return clauses


def _commitments(text: str) -> list[str]:
    found: list[str] = []
    for line in text.split("\n"):
        if _CUE.search(line) and (_RECOMMENDATION.search(line) or _ACTION.search(line)):
            for sentence in split_sentences(line.replace("**", "").lstrip("-*• ")):
                if _ACTION.search(sentence) or (
                    _RECOMMENDATION.search(sentence) and not sentence.endswith(":")
                ):
                    found.append(sentence)
            if len(found) >= _MOST_COMMITMENTS:
                break
    return found[:_MOST_COMMITMENTS]


def _has_specifics(text: str, audience: Audience) -> bool:
    """Whether it holds a number, or a name other than the listener's."""
    return any(
        each.term
        and each.classes & _SPECIFIC
        and each.key.removesuffix("'s") not in audience.people
        for each in split_words(text)[1:]
    )


def _read_sentence(sentence: str, audience: Audience, chatting: bool) -> list[Clause]:
    if _BOILERPLATE.search(sentence) and not _ACTION.search(sentence):
        return [Clause(sentence, frozenset({"boilerplate"}))]
    if _ACTION.search(sentence):
        role = "action"
    elif _RECOMMENDATION.search(sentence):
        role = "recommendation"
    else:
        role = "information"
    clauses = []
    for clause in analyse_sentence(sentence, audience):
        personal = chatting and "own" in clause.tags
        specific = role != "information" or personal or _has_specifics(f"- {clause.text}", audience)
        tags = clause.tags - {"health", "pinned"} | {role if specific else "advice"}
        clauses.append(replace(clause, tags=tags))
    return clauses


def _named_items(text: str) -> list[Clause]:
    """A list of named things as one note. A list of tips or steps gives none."""
    items = [item.strip() for item in _ITEM.findall(text)]
    names = list(dict.fromkeys(item for item in items if _is_name(item)))[:_MOST_ITEMS]
    if len(names) < 2 or 2 * len(names) < min(len(items), _MOST_ITEMS):
        return []
    lead = "suggested"
    if introduction := _INTRODUCTION.search(text):
        topic = re.split(r" (?:that|which|to|you) ", introduction[1])[0]
        words = [each for each in split_words(topic) if each.key != "popular"]
        if any(each.term and not each.classes & LIGHT for each in words):
            lead += " " + condensed_text(words)
    short = f"{lead}, among others: {', '.join(names[:_SHORT_LIST_ITEMS])}"
    return [
        Clause(
            f"{lead}: {', '.join(names)}",
            frozenset({"list", "own"}),
            short=short if len(names) > _SHORT_LIST_ITEMS + 2 else "",
        )
    ]


def _is_name(item: str) -> bool:
    if item.startswith('"'):
        return True
    if item.count(" ") > 6 or not item[:1].isupper():
        return False
    words = split_words(item)
    content = [each for each in words if each.term]
    if not content or words[0].classes & (PRESENT | GERUND | LIGHT | TIME):
        return False
    if not all(each.classes & _SPECIFIC for each in content):
        return False
    return any(each.weight >= 0.95 for each in content) or len(content) > 1
