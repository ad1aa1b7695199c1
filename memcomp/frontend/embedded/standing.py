"""Whether an instruction is meant for later replies too."""

import re

from memcomp.frontend.voice.heard import Heard

SHORT_TURN, LONG_TURN = 280, 700  # characters
SENTENCE_END = re.compile(r"[.!?]\s|\n")
_LASTS = re.compile(
    r"\b(?:always|n?ever\b|(?:now|here) on|(?:going|moving) forward|in (?:the )?future|whenever"
    r"|every time|default|any ?more|no more|for good|permanently|after all|as a rule|rule|call me"
    r"|convention|go by|prefer|(?:all|any|every)\w* (?:\w+ ){0,2}(?:answer|repl|respons|code|you)"
    r"|your (?:answers|replies|responses)|keep (?:answers|replies|responses|it|things)"
    r"|stop \w+ing|standing (?:request|instruction|order))",
    re.I,
)
_ONLY_TELLS = re.compile(
    r"(?:i|im|ive|my|it|the)\b(?!.*\b(?:you|u|your|prefer|rather|want|need|like|should|must|go by"
    r"|use|please|rule|default|fine|make|(?:now|here) on|forward)\b)",
    re.I,
)
_FORBIDS = re.compile(r"(?:please )?(?:no|don['’]?t use|do not use) ", re.I)
_CASTS = re.compile(r"\b(?:act as|you are an?|you(?:'re| will be) (?:an?|my)|pretend)\b", re.I)


def stands(text: str, span: Heard, words: str) -> bool:
    if _CASTS.search(text[:LONG_TURN]) or _ONLY_TELLS.match(words):
        return False
    if len(text) > SHORT_TURN:
        is_at_an_end = span.start < SHORT_TURN or len(text) - span.end < SHORT_TURN
        return is_at_an_end and bool(_LASTS.search(words))
    withdraws = span.change == "replaces" and bool(span.value or span.ended)
    sentence_end = SENTENCE_END.search(text, span.end - 1)
    near = text[: sentence_end.end() if sentence_end else len(text)]
    forbids = span.topics[0] == "format" and _FORBIDS.match(words)
    return withdraws or bool(forbids or _LASTS.search(near))
