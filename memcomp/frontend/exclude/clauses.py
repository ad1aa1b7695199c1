"""What may stay of an English sentence that is partly on an excluded topic.

A clause stays only if it is as true alone as it was in its sentence. In doubt it goes.
"""

import re
from typing import NamedTuple

from memcomp.frontend.exclude.screen import ON_TOPIC, Screen
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.forget.subjects import PERSON
from memcomp.language.cues import fold
from memcomp.language.detect import detect_language

_CLEAR, _LIKELY, _CERTAIN = 0.3, 0.7, 0.95
_TELLS_MORE = ("so", "which", "who", "because", "due to", "since", "as")
_JOINT = re.compile(
    r"(?:[,;]? | [—–-] )(?:(?:mostly|mainly|partly|largely|just|only) (?=because|due to))?"
    r"(?:and|but|so(?= (?:i|we|my|can|what|please)\b)|plus|(?:al)?though"
    r"|because(?: of)?|due to|(?:since|as)(?= (?:i|we|my)\b)"
    r"|(?<=, )which|who)\b ?|[,;] | [—–-]+ |—",
    re.IGNORECASE,
)
_VERB = (
    r"(?:live|work|have|own|drive|play|speak|study|teach|like|love|hate|prefer|enjoy|keep|run|use"
    r"|coach|collect|bake|cook|sing|paint|write|cycle|volunteer|manage|rent|commute|support)"
)
_FILLER = (
    r"(?:(?:ok|okay|so|well|hi|hey|hello|btw|also|oh|yes|yeah|honestly|anyway|actually|fyi|now"
    r"|by the way|for context|thanks|sure)\b[ !]*)"
)
_OWNED = r"(?:my|our)(?: [\w'-]+){1,3}?"
_STATES = re.compile(
    rf"{_FILLER}*(?:(?:i|im|ive|we)(?:'\w+)? \S+|(?:{_OWNED}|this)(?:'s| (?:is|are|was|were|has"
    rf"|have|had|and i|\w+ed|goes|studies|teaches|{_VERB}s?)) \S+|call me \w)"
)
_ASKS = re.compile(
    rf"{_FILLER}*(?:(?:can|could|would|will) you|please|(?:what|where|which|how)\b\S* \w+ \w+"
    r"|suggest|recommend|find|book|help me|always|any \w+ (?:for|in|on)) "
)
_GOES_ON = re.compile(rf"(?:also |still )?(?:{_VERB}|am) (?!to\b)")
_GOES_ON_OF_ANOTHER = re.compile(rf"(?:also |still )?(?:{_VERB}s|is|studies|teaches) (?!to\b)")
_IS_ALSO = re.compile(r"an? \w|from \w|based in |(?:vegetarian|vegan|married|single|retired|\d\d)$")
_SUBJECT = re.compile(rf"{_FILLER}*(?P<who>i'?m\b|i am\b|i\b|we\b|(?:my|our) {PERSON}\b(?!'))")
# What follows one of these may be supposed, reported, past or handed over.
_FRAMES = re.compile(
    r"\b(?:if|unless|when|whenever|while|until|before|whether|that|think|thinks|thought|hope|wish"
    r"|maybe|say|says|said|told|tells|asked|wrote|writes|heard|claims?|pretend|imagine|suppose"
    r"|dream\w*|translate|lied?|joke\w*|used to|not true)\b|[\"“«:]"
)
_REACHES_ON = re.compile(
    r"n't\b|\b(?:not|never|no|dont|cant|would|could|should|might|will|can|must"
    r"|(?:want|plan|going|have|need|like|hope|try|trying)s? to)\b|'ll\b|'d\b"
)
_QUALIFIES = re.compile(
    r"\b(?:if|unless|provided|depending|as long as|kidding|joking|not really)\b"
)
_POINTS = re.compile(r"\b(?:it|its|he|him|his|she|her|they|them|their|that|those|there|then)\b")


class _Clause(NamedTuple):
    joint: str
    text: str

    @property
    def link(self) -> str:
        return next(iter(re.findall(r"because|due to|\w+$", fold(self.joint).strip())), "")


def is_on_topic(sentence: str, screen: Screen) -> bool:
    """A short clause on the topic is easily drowned by the rest of a long sentence."""
    if screen.is_on(sentence):
        return True
    clauses = [each.text for each in _clauses(sentence)]
    return len(clauses) > 1 and any(
        screen.chance(each) >= _LIKELY
        if screen.is_hinted(each)
        else _STATES.match(fold(each)) and screen.chance(each) >= _CERTAIN
        for each in clauses
    )


def remainder(sentence: str, screen: Screen) -> str:
    clauses = _clauses(sentence)
    if len(clauses) < 2 or detect_language(sentence) != "en":
        return ""
    chances = [screen.chance(each.text) for each in clauses]
    if max(chances) < ON_TOPIC:  # it lies in the whole
        return ""
    kept: list[_Clause] = []
    is_cut = is_open = False  # whether any clause has gone, and whether the last one stayed
    for at, (clause, chance) in enumerate(zip(clauses, chances, strict=True)):
        folded = fold(clause.text)
        if not at and re.fullmatch(rf"{_FILLER}+", folded):
            continue
        is_clear = chance < (_CLEAR / 6 if screen.is_hinted(clause.text) else _CLEAR)
        alone = _alone(clause, clauses[:at], is_cut) if is_clear else None
        if alone and not is_open:
            kept.append(alone)
        elif is_open and is_clear and not (is_cut and _POINTS.search(folded)):
            kept.append(clause)
        else:
            if _QUALIFIES.search(folded) or _explains_a_denial(clause, kept):
                return ""
            if _FRAMES.search(folded) or (not at and chance < _CLEAR):
                break
            is_cut, is_open = True, False
            continue
        is_open = True
    text = "".join((each.joint if at else "") + each.text for at, each in enumerate(kept))
    if not content_stems(text) or text.count('"') % 2 or screen.is_on(text):
        return ""
    stop = "?" if sentence.endswith("?") and _ASKS.match(fold(kept[-1].text)) else "."
    return text[0].upper() + text[1:] + stop


def _clauses(sentence: str) -> list[_Clause]:
    body, clauses, joint, start = sentence.rstrip(".!?… "), [], "", 0
    for found in _JOINT.finditer(body):
        clauses.append(_Clause(joint, body[start : found.start()]))
        joint, start = found.group(), found.end()
    return [each for each in (*clauses, _Clause(joint, body[start:])) if each.text]


def _alone(clause: _Clause, before: list[_Clause], is_cut: bool) -> _Clause | None:
    """The clause with a subject of its own, if it can do without those `before` it."""
    folded, link = fold(clause.text), clause.link
    if is_cut and _POINTS.search(folded):
        return None
    if _ASKS.match(folded):
        return _Clause(", ", clause.text)
    if link in _TELLS_MORE:
        return None
    if _STATES.match(folded):
        return _Clause(" and ", clause.text)
    subject = _shared_subject(before) if link in ("and", "but", "") else ""
    if subject in ("i'm", "im", "i am") and _IS_ALSO.match(folded):
        return _Clause(" and ", f"I'm {clause.text}")
    if subject.startswith(("my", "our")):
        goes_on = _GOES_ON_OF_ANOTHER.match(folded)
        return _Clause(" and ", f"{subject} {clause.text}") if goes_on else None
    who = "we" if subject == "we" else "I"
    return _Clause(" and ", f"{who} {clause.text}") if subject and _GOES_ON.match(folded) else None


def _shared_subject(before: list[_Clause]) -> str:
    """None is shared across a "not" or a "want to", which may hold for the next verb too."""
    for clause in reversed(before):
        folded = fold(clause.text)
        if _REACHES_ON.search(folded) or clause.link in ("who", "which"):
            return ""
        if subject := _SUBJECT.match(folded):
            return subject["who"]
        if _STATES.match(folded) or _POINTS.match(folded):
            return ""
    return ""


def _explains_a_denial(clause: _Clause, kept: list[_Clause]) -> bool:
    """After "I didn't move because of my asthma", they may well have moved."""
    is_reason = clause.link in ("because", "due to")
    return is_reason and any(re.search(r"didn'?t|\bnot\b", fold(each.text)) for each in kept)
