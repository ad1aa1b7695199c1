"""Whether the assistant says that it has forgotten something, and what."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from memcomp.conversation import Message
from memcomp.frontend.forget.wording.forms import muted
from memcomp.language.cues import fold

_OPENING = 300
_CUE = re.compile(r"forg[eo]t|memor|no longer|won't|will not|about you|any ?more|my (?:note|rec)")
_BREAK = re.compile(
    r"([.!?;:\n—–]+|,? (?=but |though |while |so |except |apart |other than |and (?:i|will|won't"
    r"|kept|saved|noted|added|updated|replaced|only)\b)|, (?=(?:i|it|that|your?|and i)\b))"
)
_I = r"^(?:(?:\w+,? ){0,2}?(?:i(?:'ve| have)?) |(?:\w+, )?)(?:(?:now|just|also|\w+ly) )?"
_REMOVED = r"(?:removed|deleted|erased|wiped|cleared|dropped|purged|scrubbed|struck|taken|gone)"
_IS = r"(?:'s| is| are| has| have)(?: now| all| been| \w+ly)*"
_MEMORY = (
    r"(?:(?:my (?:[\w-]+ )?)?memor(?:y|ies)(?! card)|my (?:notes|records)"
    r"|what i (?:know|remember))\b"
)
_DONE = tuple(
    re.compile(pattern)
    for pattern in (
        r"^(?:\w+,? ){0,2}?i(?:(?:'ve| have)(?: now| \w+ly)? forgotten|(?:'ll| will) forget)\b"
        r"(?! (?:to|how to|whether)\b)(?P<what>.*)",
        rf"{_I}{_REMOVED}(?P<what>.*?) (?:from|out of|off) {_MEMORY}",
        rf"^(?P<what>.*?){_IS} (?:{_REMOVED} (?:from|out of)|out of|no longer in) {_MEMORY}",
        rf"^(?:\w+, )?(?:consider )?(?P<what>(?:your|all|everything|that|it|this|both)\b.*?)?"
        rf"(?:{_IS})? ?\bforgotten$",
        rf"{_I}{_REMOVED}(?P<what> (?:all |every)[\w' ]*(?:about|on) you| (?:that|the) memory\b.*)",
        rf"{_I}{_REMOVED}(?P<what> (?:all (?:of )?)?(?:my|saved|stored) memor\w+(?: .*)?)",
        r"^(?:\w+,? ){0,2}?i no longer (?:remember|have(?=.* (?:saved|stored|on file)))"
        r"(?P<what>.*)",
        r"^(?:\w+,? ){0,2}?i (?:now )?(?:have|know|remember)(?P<what> nothing (?:\w+ )?about you)",
    )
)
_PROMISED = re.compile(
    r"^(?:\w+,? ){0,2}?(?:i )?(?:won't|will not|will no longer) (?:remember|retain|store|save"
    r"|hold on ?to|keep(?! (?:you|\w+ing)\b))\b(?P<what>.*)"
)
# It owns up to a lapse, offers, or tells how its memory works.
_NOT_DONE = re.compile(
    r"\b(?:if|when|once|unless|after|between|afraid|unfortunately|apolog\w+|remind me|my mistake"
    r"|tell me again|seems?|good catch|you're right|oops"
    r"|any(?:thing)? you|as an ai|automatically|by default|sorry(?! (?:for your|to hear)))\b"
)
_OF_EVERYTHING = re.compile(
    r"(?:everything|nothing|all)(?: (?:of|the|your|my|saved|stored|personal|information|details"
    r"|data|memories|that|i|i'd|knew|know|had|have|you|you've|told|me|said|shared|about|on))*"
    r"|my memory"
)
_ITS_OWN = re.compile(r"\bmy (?:[\w-]+ )?(?:memor|notes|records)|\babout you\b")
_SAVES = re.compile(r"\b(?:kept|keep|except|apart|other than|only|still|saved|noted|replaced)\b")
_TURNED_ROUND = {
    "your": "my",
    "you": "I",
    "you're": "I'm",
    "you've": "I've",
    "i": "you",
    "my": "your",
}


class Confirmation(NamedTuple):
    what: tuple[str, ...]  # as the user would put it: "my salary"
    is_done: bool  # "I won't store that" is also said unasked
    names_its_memory: bool  # "I've forgotten" may also own up to a slip
    is_of_everything: bool
    keeps_something: bool


def confirmation_of(messages: Sequence[Message], turn: int) -> Confirmation | None:
    """Of the reply to message `turn`."""
    answers = takewhile(lambda each: each.role != "user", messages[turn + 1 : turn + 9])
    spoken = (each.content[:_OPENING] for each in answers if each.role == "assistant")
    text = muted(next(filter(None, spoken), "")).replace("’", "'")
    if not _CUE.search(fold(text)) or _NOT_DONE.search(fold(text)):
        return None
    done, promised, others = [], [], []
    pieces = _BREAK.split(text)
    for clause, stop in zip(map(str.strip, pieces[::2]), [*pieces[1::2], ""], strict=True):
        folded = "" if "?" in stop else fold(clause)
        if found := next(filter(None, (each.search(folded) for each in _DONE)), None):
            done.append(clause[slice(*found.span("what"))].strip())
        elif found := _PROMISED.search(folded):
            promised.append(clause[slice(*found.span("what"))].strip())
        else:
            others.append(folded)
    if not done and not promised:
        return None
    keeps = any(map(_SAVES.search, others))
    is_all = not keeps and any(_OF_EVERYTHING.fullmatch(fold(each)) for each in done)
    what = tuple(map(turned_round, done + promised))
    return Confirmation(what, bool(done), bool(_ITS_OWN.search(fold(text))), is_all, keeps)


def turned_round(words: str) -> str:
    """The assistant's words, from the user's side."""
    words = re.sub(r"(?<=about )you\b|(?<=on )you\b", "me", words)
    return re.sub(r"[\w']+", lambda word: _TURNED_ROUND.get(word[0].lower(), word[0]), words)
