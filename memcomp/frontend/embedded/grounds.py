"""Whether a span's words bear out the topic that was heard in them.

The networks find a topic in much that is only about it: a product sheet, a story, a question. An
entry in a profile also needs a sign that it is of the speaker, and a surer one in a longer turn.
"""

import re

from memcomp.frontend.embedded.mentions import UNNAMEABLE, is_first_hand
from memcomp.frontend.embedded.standing import LONG_TURN, SENTENCE_END, SHORT_TURN, stands
from memcomp.frontend.embedded.topic_cues import has_a_cue, has_a_sign
from memcomp.frontend.voice.heard import Heard
from memcomp.frontend.voice.labels import DISOWN, THEM
from memcomp.ir.topics import FIELD_OF, PLAN
from memcomp.language.english.stance import is_about_health
from memcomp.language.english.words import keys_of, split_words
from memcomp.language.function_words import word_set

FIRST_PERSON = re.compile(r"\b(?:i(?![-.]\w)|im|ive|id|my|we|our|me|mine)\b", re.I)

_SURE, _SURELY_DISOWNED = 0.55, 0.7
# How clear its topic must be, by what else speaks for a fact.
_WITH_A_CUE, _TOLD, _MENTIONED, _UNSIGNED = 0.4, 0.7, 0.75, 0.92
_WITH_NO_SIGN, _NEVER = 0.97, 2.0
_OWNED = word_set("pet family partner vehicle device")  # a wish may take them for granted
_OWN_IN_A_LONG_TURN = 0.8
_LONGEST_ANSWER = 6  # words
_OWNING = re.compile(r"\b(?:i(?![-.]\w)|im|ive|my|we|our|mine)\b", re.I)
_OF_ONESELF = re.compile(r"\b(?:i(?![-.]\w)|im|ive|my)\b", re.I)
_ONLY_THOUGHT = re.compile(
    r"\b(?:assumes?|thinks|believes|convinced|pretend\w*|tells (?:\w+ ){0,2}\w+|apparently"
    r"|supposedly) (?:that )?(?:i|im|ive)\b",
    re.I,
)
_OF_ANOTHER = re.compile(r"(?:s?he|his|her)\b", re.I)
_TASK = re.compile(
    r"(?:now |please )*(?:write|give|make|tell|list|compare|explain|summari[sz]e|describe"
    r"|create|put|take out|add|include|rewrite|show|find|continue|provide"
    r"|you (?:are|can|should|will|must))\b",
    re.I,
)
_ONLY_WANTS = re.compile(
    r"\b(?:i|we) (?:\w+ )?(?:want|need|would like|think|thought|understand|might|will|should)\b"
    r"|\bass?ume|\bsuppose|talking about|interested in|\bas if",
    re.I,
)
_FOR_A_WHILE = re.compile(
    r"\b(?:for (?:a|the|one|two|three|a few|\d+) (?:day|night|week|weekend|month|bit|while)s?"
    r"|for now|temporarily)\W*$",
    re.I,
)
_HABITS = word_set("hobby diet")
_ONLY_ONCE = re.compile(
    r"(?:i|we) (?:just )?(?:(?!start|join|need|stop|turn|switch)\w\w+ed|made|ate|saw|ran)\b"
    r"(?!.*\b(?:every|since|always|for \w+ years|up)\b)",
    re.I,
)
_NO_NAME = re.compile(r"[\d_@]")


def is_borne_out(text: str, span: Heard, words: str, to_assistant: bool, is_answer: bool) -> bool:
    """`words` are those of the span, which is of the turn `text`."""
    topic = span.topics[0]
    if topic == DISOWN:
        return to_assistant and span.sure >= _SURELY_DISOWNED and len(text) < LONG_TURN
    if span.sure < _SURE or topic == THEM:
        return span.sure >= _SURE and (span.start > 0 or not is_answer)
    if topic != PLAN and topic not in FIELD_OF:
        return False
    if len(text) > LONG_TURN and span.own < _OWN_IN_A_LONG_TURN:
        return False
    if topic in UNNAMEABLE and not (span.value or span.ended):
        return False
    if topic in _HABITS and not span.change and _ONLY_ONCE.match(words):
        return False
    if topic == "name" and _NO_NAME.search(span.value):
        return False
    if span.change and _FOR_A_WHILE.search(words):
        return False
    if FIELD_OF.get(topic) == "instructions":
        return to_assistant and span.clear >= _WITH_A_CUE and stands(text, span, words)
    if topic == PLAN:
        return len(text) <= SHORT_TURN or bool(_OF_ONESELF.search(words))
    return span.clear >= _least_clear(text, span, words, is_answer)


def _least_clear(text: str, span: Heard, words: str, is_answer: bool) -> float:
    """How clear a fact's topic must be: the less the words tie it to their speaker, the clearer."""
    topic, field = span.topics[0], FIELD_OF[span.topics[0]]
    ends = [found.end() for found in SENTENCE_END.finditer(text, 0, span.start)]
    lead = text[ends[-1] if ends else 0 : span.start]
    is_owned, is_named = _OWNING.search(words), bool(span.value or span.ended)
    only_wants = _ONLY_WANTS.search(words)
    is_told = is_first_hand(words) and not only_wants
    goes_on = is_named and _OF_ONESELF.search(lead) and is_first_hand(lead)  # "I'm a vet" "in Hull"
    is_personal = FIRST_PERSON.search(words) and not only_wants
    is_cued = any(has_a_cue(words, each) for each in span.topics)
    is_mended = span.change and topic in ("name", "place") and len(words.split()) < 5
    is_signed = is_cued or is_mended or is_answer or goes_on or has_a_sign(text, topic)
    if not is_cued and only_wants and field != "health":
        return _MENTIONED if topic in _OWNED and is_owned and is_named else _NEVER
    if not is_signed:
        is_brief = is_named and len(text) < SHORT_TURN / 2 and topic != "name"
        return _UNSIGNED if is_told else _WITH_NO_SIGN if is_brief else _NEVER
    if _ONLY_THOUGHT.search(lead + words[:24]):
        return _NEVER
    if field == "people" and not (is_cued or is_personal or is_answer or span.change):
        return _WITH_NO_SIGN
    if _OF_ANOTHER.match(words) and topic not in ("pet", "family") and not is_owned:
        return _NEVER
    if field == "health" and not (is_cued or span.change or _names_an_ailment(words)):
        return _NEVER if len(text) > SHORT_TURN else _UNSIGNED  # it would come before all else
    if topic in UNNAMEABLE and not (is_told or span.change or is_cued):
        return _NEVER
    if len(text) > SHORT_TURN:
        is_tied = _OF_ONESELF.search(words) or goes_on or (is_owned and is_told)
        return (_TOLD if is_cued else _MENTIONED) if is_named and is_tied else _NEVER
    if is_cued and (is_told or (is_named and is_personal)):
        return _WITH_A_CUE
    if is_told or goes_on or (is_answer and len(words.split()) <= _LONGEST_ANSWER):
        return _TOLD if is_named else _MENTIONED
    if is_owned or (FIRST_PERSON.search(text) and not _TASK.match(words)):
        return _MENTIONED
    is_remark = is_named and len(text) < SHORT_TURN / 2 and not _TASK.match(words)
    return _UNSIGNED if is_remark and span.own >= _UNSIGNED else _NEVER


def _names_an_ailment(words: str) -> bool:
    return is_about_health(set(keys_of(split_words(words))))
