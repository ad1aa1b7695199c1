"""A floor and a ceiling for what the network hears of changes, where one slip costs a fact."""

import re

from msgspec.structs import replace

from memcomp.frontend.voice.heard import Heard
from memcomp.frontend.voice.labels import DISOWN, NOTHING
from memcomp.ir.topics import FIELD_OF

_OPENER = r"\W*(?:(?:and|but|so|also|btw|well|oh|ok|update)\W+)*"
_I = r"(?:(?:i|we|ive|weve)(?:['’]ve| have)? )?(?:(?:just|finally|recently|got|been|was) )*"
_THEN = r"(?=\W*$|\W+(?:and|so|but|last|in (?!the|an?\b)\w+|this|today|yesterday|\w+ \w+ ago)\b)"
_DOCTOR = r"(?:the |my )?(?:doc\w*|gp|psych\w+|\w+ologist)(?: has)? "
_PLAIN = {
    ("partner",): rf"(?:(?:\w+ ){{1,3}}and )?{_I}(?:broke up|split up|divorced|separated){_THEN}",
    ("employer", "job"): rf"{_I}(?:resigned|(?:(?<=got |was )|(?<=been ))"
    rf"(?:laid off|let go|fired|sacked|made redundant)){_THEN}",
    ("medicine",): rf"{_DOCTOR}(?:took|taken|weaned) me off\b",
    ("study",): rf"{_I}(?:graduated|dropped out)\W*$",
}
_CHANGES = [(topics, re.compile(f"{_OPENER}(?:{words})", re.I)) for topics, words in _PLAIN.items()]
_LONG_AGO = re.compile(r"\b(?:years ago|once|when i was|back in|in (?:19|200|201)\d+)\b", re.I)
_DISOWNS = re.compile(
    r"n['’]?t\b|\b(?:not?|nah|never|none|typ\w+|wr[io]t\w+|dictat\w+|using|used|borrow\w+"
    r"|that was|made .{0,12}up|l(?:ie|ied|ying)|jok\w+|kidding|pretend\w*|someone|somebody"
    r"|wrong|mix\w+|ignore|actually|really|behalf|for (?:a|my) \w+|account|phone|laptop|tablet"
    r"|scrap\w*|cancel\w*|called off|fell through)\b",
    re.I,
)


def with_plain_changes(text: str, span: Heard) -> Heard:
    if span.voice != "own":
        return span
    words = text[span.start : span.end]
    for topics, pattern in _CHANGES:
        if pattern.match(words) and not _LONG_AGO.search(words) and "?" not in words:
            value = span.value if span.change and span.topics[0] in topics else ""
            return replace(span, topics=topics, sure=1.0, change="replaces", value=value)
    if span.topics == (DISOWN,) and not _DISOWNS.search(words):
        return replace(span, topics=(NOTHING,), sure=0.0)
    if span.ended and not span.change and span.topics[0] in FIELD_OF:
        return replace(span, change="replaces")
    return span
