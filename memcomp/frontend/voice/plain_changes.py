"""A floor and a ceiling for what the network hears of changes, where one slip costs a fact."""

import re

from msgspec.structs import replace

from memcomp.frontend.voice.heard import Heard
from memcomp.frontend.voice.labels import DISOWN, NOTHING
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
_DISOWNS = re.compile(
    r"n['’]?t\b|\b(?:not?|nah|never|none|typ\w+|wr[io]t\w+|dictat\w+|using|used|borrow\w+"
    r"|that was|made .{0,12}up|l(?:ie|ied|ying)|jok\w+|kidding|pretend\w*|someone|somebody"
    r"|wrong|mix\w+|ignore|actually|really|behalf|for (?:a|my) \w+|account|phone|laptop|tablet"
    r"|scrap\w*|called off|fell through|nicht ich|no (?:fui|era) yo)\b",
    re.I,
)
_PLAINLY_DISOWNS = re.compile(
    r"^\W*(?:sorry\W+)?(?:that was (?:my|our) (?:\w+ ){1,2}(?:typing|messing|on my)\b"
    r"|that (?:wasn['’]?t|was not) me(?: typing)?\W*$"
    r"|none of (?:that|the above) (?:is|was) (?:true|me|real)\W*$"
    r"|(?:i )?left my \w+ (?:unlocked|logged in) and (?:my|our|some)\w* )",
    re.I,
)
_TOOK_OVER = re.compile(
    r"\bmy \w+ (?:got hold of|had|grabbed|borrowed|was (?:on|using)) my (?:phone|laptop|account)",
    re.I,
)
_TAKES_BACK = re.compile(r"\b(?:ignore|disregard|typed|(?:not|wasn['’]?t) me)\b", re.I)
_OF_A_RELATIVE = re.compile(
    rf"{_OPENER}(?:my|our) (?:\w+ )?(?:wife|husband|partner|\w*friend|mum|mom|\w*mother|dad"
    r"|\w*father|parents|sister|brother|\w*son|\w*daughter|aunt|uncle|cousin|niece|nephew|grand\w+"
    r"|\w+mate|colleague|neighbou?r)\b(?!.*\b(?:i|im|ive|me|we|us|our)\b)",
    re.I,
)
_ALONE = re.compile(r"\b(?:single|divorced|separated|widow\w*)\b", re.I)
_STOPS = re.compile(rf"{_OPENER}(?:please |you can )?stop \w+ing (?P<what>[^.,!?]+)", re.I)
_NO_LONGER = re.compile(
    r"\b(?:(?:last|final) day at|kein\w* \w+ mehr|nicht mehr|ya no|dejé de)\b", re.I
)
_AND_NOW = re.compile(
    r"\b(?:now|new|instead|start\w*|on ?to|put me|jetzt|sondern|ahora|sino)\b", re.I
)
_OFFER = re.compile(
    r"the (?P<of>[A-Z]\w+) (?:offer|job)|(?:offer|job) (?:from|at) (?P<from>[A-Z]\w+)"
)
_TASTE = re.compile(r"i (?:prefer|like|love)\b(?!.*\b(?:you|answer|repl|respons))", re.I)
_INSTEAD = re.compile(r"\binstead\W*$", re.I)
_ON_TOP = re.compile(r"\b(?:i also|también|además|auch|außerdem|nebenbei)\b", re.I)
_RETIRED = re.compile(r"\bi(?:['’]?ve|['’]?m| am| have)? (?:just |now )?(retired)\b", re.I)
# A new one of these comes on top, unless something in the turn says that another has gone.
_MANY_AT_ONCE = word_set(
    "hobby pet family device owns likes medicine condition allergy origin tongue"
)
_QUESTION = re.compile(r"\b(?:why|how|what)\b[^.?!]*", re.I)
_TAKES_THE_PLACE = re.compile(
    r"\b(?:(?:do|does|did|is|ca|wo|ha\w+|was|are)n['’]?t|not?|never|instead|rather|switch\w*|swap\w*|replac\w+|chang\w+|trad\w+"
    r"|upgrad\w+|sold|old|stopped|quit|g[ai]ve\w*(?= (?:\w+ )?(?:up|away))|off|died|gone|ditch\w*"
    r"|actually|turn\w+ out|wrong|sorry|meant|any ?more|after all|these days|moved?|bye|dose"
    r"|up(?:ped)? to|down to|\d+ ?mg|statt|nicht|kein\w*|cambi\w+|ya)\b",
    re.I,
)


def with_plain_changes(text: str, span: Heard) -> Heard:
    if span.voice != "own":
        return span
    words = text[span.start : span.end]
    for topics, pattern in _CHANGES:
        if pattern.match(words) and not _LONG_AGO.search(words) and "?" not in words:
            span = replace(span, topics=topics, sure=1.0, clear=1.0)
            return replace(span, change="replaces") if _AND_NOW.search(words) else _as_ending(span)
    was_another = _TOOK_OVER.search(words) and _TAKES_BACK.search(text)
    if (was_another or _PLAINLY_DISOWNS.search(words)) and "?" not in words:
        return replace(span, topics=(DISOWN,), sure=1.0, clear=1.0)
    if span.topics == (DISOWN,) and not _DISOWNS.search(words):
        return replace(span, topics=(NOTHING,), sure=0.0)
    if span.topics[0] in FIELD_OF and _OF_A_RELATIVE.match(words):
        people = tuple(topic for topic in span.topics if FIELD_OF[topic] == "people")
        span = replace(span, topics=people or ("family",))
    elif span.topics[0] == "age" and "pregnan" in words:
        span = replace(span, topics=("condition",))
    elif span.topics[0] == "partner" and _ALONE.search(span.value):
        return replace(span, change="replaces")
    is_unnamed = span.change == "replaces" and not (span.value or span.ended)
    if is_unnamed and span.topics[0] == "employer" and (offer := _OFFER.search(words)):
        span = replace(span, value=offer["of"] or offer["from"])
    if "likes" in span.topics[1:] and _TASTE.match(words):
        span = replace(span, topics=("likes",))
    is_order = FIELD_OF.get(span.topics[0]) == "instructions"
    if is_order and (stop := _STOPS.match(words)):
        return replace(span, change="replaces", value="", ended=span.ended or stop["what"])
    if span.topics[0] in FIELD_OF and _NO_LONGER.search(words) and not _AND_NOW.search(words):
        return _as_ending(span)
    if span.topics[0] in ("job", "employer") and not span.change and _ON_TOP.search(words):
        return replace(span, change="adds")
    is_swap = span.ended or (is_order and _INSTEAD.search(words))
    if is_swap and not span.change and span.topics[0] in FIELD_OF:
        return replace(span, change="replaces")
    may_add = span.change == "replaces" and not span.ended and span.topics[0] in _MANY_AT_ONCE
    if may_add and not _TAKES_THE_PLACE.search(_QUESTION.sub("", text) if span.value else words):
        return replace(span, change="")
    if span.topics[0] == "job" and not span.value and (retired := _RETIRED.search(words)):
        return replace(span, value=retired[1])
    return span


def _as_ending(span: Heard) -> Heard:
    """What the words name is what has ended."""
    return replace(span, change="replaces", value="", ended=span.ended or span.value)
