"""A floor and a ceiling for what the network hears of changes, where one slip costs a fact."""

import re

from msgspec.structs import replace

from memcomp.frontend.voice.heard import Heard
from memcomp.ir.topics import FIELD_OF
from memcomp.language.function_words import word_set

_OPENER = r"\W*(?:(?:and|but|so|also|btw|well|oh|ok|update)\W+)*"
_I = r"(?:(?:i|we|ive|weve)(?:['’]ve| have)? )?(?:(?:just|finally|recently|got|been|was) )*"
_THEN = r"(?=\W*$|\W+(?:and|so|but|last|in (?!the|an?\b)\w+|this|today|yesterday|\w+ \w+ ago)\b)"
_DOCTOR = r"(?:the |my )?(?:doc\w*|gp|psych\w+|\w+ologist)(?: has)? "
_PLAIN = {
    ("partner",): rf"(?:(?:\w+ ){{1,3}}and )?{_I}(?:broke up|split up|divorced|separated){_THEN}",
    ("employer", "job"): rf"{_I}(?:resigned|(?:(?<=got |was )|(?<=been ))"
    rf"(?:laid off|let go|fired|sacked|made redundant)){_THEN}",
    ("medicine",): rf"(?:.*: )?{_DOCTOR}(?:took|taken|weaned) me off\b",
    ("study",): rf"{_I}(?:graduated|dropped out)\W*$",
}
_CHANGES = [(topics, re.compile(f"{_OPENER}(?:{words})", re.I)) for topics, words in _PLAIN.items()]
_LONG_AGO = re.compile(r"\b(?:years ago|once|when i was|back in|in (?:19|200|201)\d+)\b", re.I)
_ALONE = re.compile(r"\b(?:single|divorced|separated|widow\w*)\b", re.I)
_STOPS = re.compile(rf"{_OPENER}(?:please |you can )?stop \w+ing (?P<what>[^.,!?]+)", re.I)
_NO_LONGER = re.compile(
    r"\b(?:(?:last|final) day at|kein\w* \w+ mehr|nicht mehr|ya no|dejé de)\b", re.I
)
_AND_NOW = re.compile(
    r"\b(?:now|new|instead|start\w*|on ?to|put me|jetzt|sondern|ahora|sino)\b", re.I
)
_INSTEAD = re.compile(r"\binstead\W*$", re.I)
_ON_TOP = re.compile(r"\b(?:i also|también|además|auch|außerdem|nebenbei)\b", re.I)
# A new one of these comes on top, unless something in the turn says that another has gone.
_MANY_AT_ONCE = word_set(
    "hobby pet family device owns likes medicine condition allergy origin tongue"
)
_QUESTION = re.compile(r"\b(?:why|how|what)\b[^.?!]*", re.I)
_TAKES_THE_PLACE = re.compile(
    r"\b(?:(?:do|does|did|is|ca|wo|ha\w+|was|are)n['’]?t|not?|never|instead|rather"
    r"|switch\w*|swap\w*|replac\w+|chang\w+|trad\w+"
    r"|upgrad\w+|sold|old|stopped|quit|g[ai]ve\w*(?= (?:\w+ )?(?:up|away))|off|died|gone|ditch\w*"
    r"|actually|turn\w+ out|wrong|sorry|meant|any ?more|after all|these days|moved?|bye|dose"
    r"|up(?:ped)? to|down to|\d+ ?mg|statt|nicht|kein\w*|cambi\w+|ya)\b",
    re.I,
)


def with_plain_changes(text: str, span: Heard) -> Heard:
    if span.voice != "own":
        return span
    words, topic = text[span.start : span.end], span.topics[0]
    for topics, pattern in _CHANGES:
        if pattern.match(words) and not _LONG_AGO.search(words) and "?" not in words:
            span = replace(span, topics=topics, sure=1.0, clear=1.0)
            return replace(span, change="replaces") if _AND_NOW.search(words) else _as_ending(span)
    if topic not in FIELD_OF:
        return span
    is_order = FIELD_OF[topic] == "instructions"
    if is_order and (stop := _STOPS.match(words)):
        return replace(span, change="replaces", value="", ended=span.ended or stop["what"])
    if _NO_LONGER.search(words) and not _AND_NOW.search(words):
        return _as_ending(span)
    if topic == "partner" and _ALONE.search(span.value):
        return replace(span, change="replaces")
    if not span.change and topic in ("job", "employer") and _ON_TOP.search(words):
        return replace(span, change="adds")
    if not span.change and (span.ended or (is_order and _INSTEAD.search(words))):
        return replace(span, change="replaces")
    may_add = span.change == "replaces" and not span.ended and topic in _MANY_AT_ONCE
    if may_add and not _TAKES_THE_PLACE.search(_QUESTION.sub("", text) if span.value else words):
        return replace(span, change="")
    return span


def _as_ending(span: Heard) -> Heard:
    """What the words name is what has ended."""
    return replace(span, change="replaces", value="", ended=span.ended or span.value)
