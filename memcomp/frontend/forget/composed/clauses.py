"""A message as clauses in plain spelling."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memcomp.frontend.forget.wording.english_acts import slips
from memcomp.frontend.forget.wording.forms import muted
from memcomp.language.cues import fold

MISSPELT = {
    slip: word
    for word in ("forget", "delete", "remove", "remember", "memory", "everything", "anything")
    for slip in slips(word).split("|")
}
_SPELLING = MISSPELT | {
    **dict.fromkeys(("u", "ya", "yu"), "you"),
    **dict.fromkeys(("ur", "yr", "yer"), "your"),
    **dict.fromkeys(("pls", "plz", "pleez"), "please"),
    **{f"{verb}nt": f"{verb}n't" for verb in ("do", "did", "does", "should", "must", "was", "is")},
    "abt": "about",
    "bout": "about",
    "cant": "can't",
    "cannot": "can't",
    "youve": "you've",
    "im": "I'm",
    "ive": "I've",
    "thats": "that's",
    "lets": "let's",
    "wat": "what",
    "outta": "out of",
    "msg": "message",
    "msgs": "messages",
    "convo": "conversation",
    "mem": "memory",
}
_BREAK = re.compile(
    r"[.!?;:…]+(?:\s+|$)|\.{2,}|,\s+|\s*[\n—–()]\s*| - | (?=(?:so(?! kind| good as)|but|because"
    r"|cos|then) )"
    r"| (?=and (?:please|then|also|just|i|don'?t|do|never|stop|give|tell|help|let|keep|delete|erase"
    r"|remove|forget|wipe|clear|start|make|write|confirm)\b|and (?!all |about |that "
    r"|not )[a-z]+ (?:an?|me|the|some|us) )"
)


class Clause(NamedTuple):
    start: int
    end: int
    written: str
    folded: str  # of the same length as `written`
    stop: str  # the marks that end it


def clauses_of(text: str) -> Iterator[Clause]:
    spoken, start = muted(text).replace("’", "'"), 0
    for end, after in (*(each.span() for each in _BREAK.finditer(fold(spoken))), (len(text),) * 2):
        written = re.sub(r"[\w']+", _respelt, spoken[start:end]).strip()
        if written:
            yield Clause(start, end, written, fold(written), spoken[end:after].strip())
        start = after


def _respelt(word: re.Match[str]) -> str:
    return _SPELLING.get(fold(word[0]), word[0])
