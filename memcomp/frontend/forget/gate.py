"""Spares ordinary text the readers: one pass finds the few places that may hold a request."""

import re

from memcomp.frontend.cue_set import CueSet
from memcomp.frontend.forget import wording
from memcomp.frontend.forget.composed.clauses import MISSPELT

_RARE = (
    "unsav|un-|unstore|unknow |unsee|unnote|untell|unread |unremember|unsaid|unsend|eliminat"
    "|obliterat|shred|dispos|yeet|vanish|disappear|amnesia|strangers|stranger to|withdraw|revok"
    "|let go|go away|on file|the record|my file|my profile|never heard th|never met|never saw"
    "|never spoke|never said|never happened|didn't hear|didnt hear|didn't see th|make it so"
    "|make it like|one ear|please don|rather you|rather u|last mess|needs to go|has to go"
    "|take that|take it out|leave that out|keep that out|keep it out|no trace"
)
_ABROAD = (
    "bórr|borres|elimín|recuerd|almacen|mémo|retien|souvien|guarde|entfern|vergisst|ricordar"
    "|rimuovi|verwijder|onthoud|zapom|zapam|zapis|z pami|wykas|wyma|glöm|glem|radera|slet|unut"
    "|lupakan|hapus|jangan|bhool|hata do|yaad"
)
# Everyday words are cues only in company. In the patterns, `\0` marks where the word begins.
_REFUSAL = r"(?:n'?t|\b(?:not?|never|stop|quit|nothing|none|consent|uncomfortable))\b"
_IN_COMPANY = {
    "stor|sav|retain|keep|kept|hold|log |logg|track|remember|recall|noted|hang on|record|note of"
    "|notes of|copy of|write it|write that|memoris|memoriz": (
        rf"(?<!\bi do)(?<!\bi did)(?<!\bi ca)(?<!\bi ){_REFUSAL}[^.!?]*\0(?!stor(?:y|ies))"
        rf"|\bi (?:\w+ )?do ?{_REFUSAL} (?:want|consent|like|need)[^.!?]*\0"
        r"|\0\w+ (?:nothing|none|no|only|just)\b|(?:only|just) \0(?:keep|remember) "
        r"|\byou(?:'ve| have)? \0(?:sav|stor|noted|(?:keep|hold) (?:on|about))"
    ),
    "know|you to know|you knowing|on me|about me|of mine|in there|in here": (
        rf"{_REFUSAL}[^.!?]*\b(?:you|u)\b[^.!?]{{0,25}}\0|\b(?:you|u) \w*{_REFUSAL}[^.!?]{{0,15}}\0"
        r"|\0know\w* (?:\w+ )?nothing|nothing \0"
    ),
    "memor|of your|in your|off your|your note|ur note": (
        r"\b(?:your|ur|from) (?:[\w-]+ ){0,2}\0memor|\0\w*ur note"
        r"|\0\w+ your (?:\w+ )?(?:mem|note|rec|file|head|brain|data|system|log)"
    ),
    "clear|clean|reset|drop|flush|empty|strike|throw|toss|scratch|dump|ditch|trash|chuck|zap|blank"
    "|omit|junk|burn|bin|scrap|lose|axe|kill|exclude|act as|act like|ignore": (
        r"(?:^|[^\w ] ?|\b(?:you|u|ya|we|please|pls|plz|just|and|so|but|now|then|also|\w+ly|ok"
        r"|okay|oh|yo|lol|no|mind|can|let'?s|maybe|(?:you|u|like|want|need|time|kind as) to) )"
        r"\0(?:[a-z]{3,7}|\w+(?:ing|ed)(?= (?:my|your|th|it|all|every)))\b"
        r"|\0(?:cleared|dropped)"
    ),
    "gone": r"\b(?:want|need|like|be|consider|make sure)\b[^.!?]*\0|[,?] \0",
}
_COMPANY = {
    cue: re.compile(pattern) for cues, pattern in _IN_COMPANY.items() for cue in cues.split("|")
}
_BEFORE, _AFTER = 80, 40
_CUES = CueSet(
    *(cue for each in wording.LATIN for cue in each.cues),
    *f"{_RARE}|{_ABROAD}|get rid".split("|"),
    *_COMPANY,
    *(slip for slip, word in MISSPELT.items() if not word.endswith("thing")),
)


def cue_places(folded: str) -> list[int]:
    """The offsets of the cues in Latin letters that begin a word."""
    places = []
    for start, end in _CUES.spans(folded):
        if start and folded[start - 1].isalpha():
            continue
        company = _COMPANY.get(folded[start:end])
        if company is None or company.search(
            f"{folded[max(0, start - _BEFORE) : start]}\0{folded[start : start + _AFTER]}"
        ):
            places.append(start)
    return sorted(places)
