"""Whether a span's words bear out the topic that was heard in them.

The network finds a topic in much that is only about it: a product sheet, a task, a question.
An entry in a profile needs more, and the more the longer its turn is.
"""

import re

from memcomp.frontend.voice.heard import Heard
from memcomp.frontend.voice.labels import DISOWN, THEM
from memcomp.ir.topics import FIELD_OF, PLAN
from memcomp.language.function_words import word_set

FIRST_PERSON = re.compile(r"\b(?:i|im|ive|my|we|our|me|mine)\b", re.I)
# A value of one of these is no note without its sentence.
UNNAMEABLE = word_set("work owns likes hobby money dwelling identity diet")

_SURE = 0.55
_SURELY_DISOWNED = 0.7
_SHORT_TURN, _LONG_TURN = 280, 700  # characters
_OWN_IN_A_LONG_TURN = 0.95
_OF_ONESELF = re.compile(r"\b(?:i|im|ive|my)\b", re.I)
_OWNING = re.compile(r"\b(?:i(?!-)|im|ive|my|we|our|mine|real me)\b", re.I)
_ABOUT_ME = re.compile(r"\b(?:about me|my \w+|i (?:\w+['’]?t? ){0,2}\w+):", re.I)
_LONGEST_ANSWER = 6  # words
_SENTENCE_END = re.compile(r"[.!?]\s|\n")
# As people write who leave out "I".
_CLIPPED = re.compile(
    r"(?:(?:just|also|still|now|finally|currently|only) )*(?:been|got|bought|doing|have|had|live"
    r"|living|lived|based in|work(?:ing)? (?:at|in|as|for)|allergic|born|moved|settled|married"
    r"|drive|taking|diagnosed|love|hate|can['’]?t (?:stand|eat)|fav\w+|home is|rent is"
    r"|name['’]?s?|started|turned|own|studying|learning|retired)\b|.* here\b"
    r"|(?:no|never) \w+ ever\b",
    re.I,
)
_TASK = re.compile(
    r"(?:now |please )*(?:write|give|make|tell|list|compare|explain|describe|create|put|take out"
    r"|add|include|rewrite|show|find|continue|provide|you)\b",
    re.I,
)
_ONLY_WANTS = re.compile(
    r"\b(?:i|we) (?:\w+ )?(?:want|need|would like)|\bass?ume|\bsuppose|talking about|\bas if", re.I
)
_OF_WORK = re.compile(
    r"\b(?:work|use|run|own|manag|lead|maintain|team|company|stack|we['’]re)", re.I
)
_CONCRETE = word_set("job employer place dwelling vehicle allergy medicine diet condition pet")
_SELF_EVIDENT = word_set("name age place job employer vehicle medicine allergy")
_FOR_A_WHILE = re.compile(
    r"\b(?:for (?:a|the|one|two|three|a few|\d+) (?:day|night|week|weekend|month|bit|while)s?"
    r"|for now|temporarily)\W*$",
    re.I,
)
_LASTS = re.compile(
    r"\b(?:always|n?ever\b|(?:now|here) on|(?:going|moving) forward|in (?:the )?future|whenever"
    r"|every time|default|any ?more|no more|for good|permanently|after all|as a rule|rule|call me"
    r"|convention|go by|prefer|(?:all|any|every)\w* (?:\w+ ){0,2}(?:answer|repl|respons|code|you)"
    r"|your (?:answers|replies|responses)|keep (?:answers|replies|responses|it|things)"
    r"|stop \w+ing)",
    re.I,
)
_ONLY_TELLS = re.compile(
    r"(?:i|im|ive|my|it|the)\b(?!.*\b(?:you|u|your|prefer|rather|want|need|like|should|must|go by"
    r"|use|please|rule|default|fine)\b)",
    re.I,
)
_FORBIDS = re.compile(r"(?:please )?(?:no|don['’]?t use|do not use) ", re.I)
_CASTS = re.compile(r"\b(?:act as|you are an?|you(?:'re| will be) (?:an?|my)|pretend)\b", re.I)


def is_borne_out(text: str, span: Heard, words: str, to_assistant: bool, is_answer: bool) -> bool:
    """`words` are those of the span, which is of the turn `text`."""
    topic = span.topics[0]
    if topic == DISOWN:
        return to_assistant and span.sure >= _SURELY_DISOWNED and len(text) < _LONG_TURN
    if span.sure < _SURE or topic == THEM:
        return span.sure >= _SURE
    if topic != PLAN and topic not in FIELD_OF:
        return False
    if len(text) > _LONG_TURN and span.own < _OWN_IN_A_LONG_TURN:
        return False
    if topic in UNNAMEABLE and not (span.value or span.ended):
        return False
    if span.change and _FOR_A_WHILE.search(words):
        return False
    if FIELD_OF.get(topic) == "instructions":
        return to_assistant and _stands(text, span, words)
    return _is_of_the_speaker(text, span, words, is_answer)


def _stands(text: str, span: Heard, words: str) -> bool:
    if _CASTS.search(text[:_LONG_TURN]) or _ONLY_TELLS.match(words):
        return False
    if len(text) > _SHORT_TURN:
        is_at_an_end = span.start < _SHORT_TURN or len(text) - span.end < _SHORT_TURN
        return is_at_an_end and bool(_LASTS.search(words))
    withdraws = span.change == "replaces" and bool(span.value or span.ended)
    sentence_end = _SENTENCE_END.search(text, span.end - 1)
    near = text[: sentence_end.end() if sentence_end else len(text)]
    forbids = span.topics[0] == "format" and _FORBIDS.match(words)
    return withdraws or bool(forbids or _LASTS.search(near))


def _is_of_the_speaker(text: str, span: Heard, words: str, is_answer: bool) -> bool:
    topic = span.topics[0]
    if FIELD_OF.get(topic) not in (None, "health") and _ONLY_WANTS.search(words):
        return False
    if topic == "work" and not _OF_WORK.search(words):
        return False
    if len(text) > _LONG_TURN:
        return bool(_OF_ONESELF.search(words))
    if _OWNING.search(words):
        return True
    ends = [found.end() for found in _SENTENCE_END.finditer(text, 0, span.start)]
    lead = text[ends[-1] if ends else 0 : span.start]
    if topic in _SELF_EVIDENT and _OWNING.search(lead) and not _ONLY_WANTS.search(lead):
        return True  # "I'm a nurse" and then "in Leeds"
    is_concrete = topic in _CONCRETE and span.value and not _TASK.match(words)
    if is_concrete and len(text) < _LONG_TURN / 2 and _OF_ONESELF.search(text):
        return True
    if len(text) > _SHORT_TURN:
        return False
    is_change = span.change == "replaces" and not _TASK.match(words)
    is_change = is_change and bool(FIRST_PERSON.search(text) or (span.ended and not lead))
    if is_change or topic == PLAN or _ABOUT_ME.search(text, 0, span.start):
        return True
    return (is_answer and len(words.split()) <= _LONGEST_ANSWER) or bool(_CLIPPED.match(words))
