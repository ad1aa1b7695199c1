"""Mends the topic that the network hears, where the words leave no doubt of it."""

import re

from msgspec.structs import replace

from memcomp.frontend.voice.heard import Heard
from memcomp.frontend.voice.labels import DISOWN, NOTHING
from memcomp.ir.topics import FIELD_OF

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
    r"\W*(?:(?:and|but|so|also|btw)\W+)*(?:my|our) (?:\w+ )?(?:wife|husband|partner|\w*friend|mum"
    r"|mom|\w*mother|dad|\w*father|parents|sister|brother|(?:step)?son|\w*daughter|aunt|uncle"
    r"|cousin|niece|nephew|grand\w+|(?:flat|room|house)mate|colleague|neighbou?r)\b"
    r"(?!.*\b(?:i|im|ive|me|we|us|our)\b)",
    re.I,
)
_OFFER = re.compile(
    r"the (?P<of>[A-Z]\w+) (?:offer|job)|(?:offer|job) (?:from|at) (?P<from>[A-Z]\w+)"
)
_TASTE = re.compile(r"i (?:prefer|like|love)\b(?!.*\b(?:you|answer|repl|respons))", re.I)
_RETIRED = re.compile(r"\bi(?:['’]?ve|['’]?m| am| have)? (?:just |now )?(retired)\b", re.I)
_SURELY_AN_ORDER = 0.9


def with_plain_topics(text: str, span: Heard) -> Heard:
    if span.voice != "own":
        return span
    words, topic = text[span.start : span.end], span.topics[0]
    was_another = _TOOK_OVER.search(words) and _TAKES_BACK.search(text)
    if (was_another or _PLAINLY_DISOWNS.search(words)) and "?" not in words:
        return replace(span, topics=(DISOWN,), sure=1.0, clear=1.0)
    if topic == DISOWN and not _DISOWNS.search(words):
        return replace(span, topics=(NOTHING,), sure=0.0)
    if topic in FIELD_OF and _OF_A_RELATIVE.match(words):
        people = tuple(each for each in span.topics if FIELD_OF[each] == "people")
        return replace(span, topics=people or ("family",))
    if topic == "age" and "pregnan" in words:
        return replace(span, topics=("condition",))
    if FIELD_OF.get(topic) == "instructions" and _TASTE.match(words):
        is_an_order = span.clear >= _SURELY_AN_ORDER and "likes" not in span.topics
        return span if is_an_order else replace(span, topics=("likes",), clear=span.sure)
    if topic == "job" and not span.value and (retired := _RETIRED.search(words)):
        return replace(span, value=retired[1])
    if topic == "employer" and span.change and not (span.value or span.ended):
        offer = _OFFER.search(words)
        return replace(span, value=offer["of"] or offer["from"]) if offer else span
    return span
