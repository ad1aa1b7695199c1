"""What is left of an English sentence when only one of its independent clauses is to go."""

import re

from memcomp.frontend.forget.meaning import closeness
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.forget.topics import Topic
from memcomp.language.cues import fold
from memcomp.language.english.stance import is_about_health

_JOINT = re.compile(
    r"(?:,? (?:and|but) |[;.] )(?=(?:I|im|ive|we|my|our)\b)|, (?=I\b)", re.IGNORECASE
)
# "I live in Leeds and work as a nurse". After "to" or "not", the second verb may be no fact.
_SHARED_SUBJECT = re.compile(
    r"^(I(?:'m| am| live| work| have| own)(?: (?!to\b|not\b|never\b|and\b)[\w-]+){1,5} and )"
    r"(?=(?:live (?:in|at|on)|work (?:as|at|in|for)|have (?:an?|two|three)|own an?) )"
)
_GIVES_A_NAME = re.compile(r"I(?:'m| am) [A-Z][a-z]+")
_VERB = (
    r"(?:is|are|was|were|has|have|had|lives|works|goes|takes|plays|studies|loves|likes|needs"
    r"|earns|makes)(?:n't)?\b"
)
_STANDS_ALONE = re.compile(
    rf"(?:i|im|ive|we)(?:'\w+)? (?!(?<=i )(?:are|were)\b)\w|(?:my|our)(?: [\w'-]+){{1,3}} {_VERB}"
)
# An event may be the next step of the story that is to go. A lasting fact stands apart from it.
_LASTING_FACT = re.compile(
    r"(?:i|we) (?:\w+ly |also |still |don't |can't |never )?"
    r"(?:live|work|have(?! to| been| \w+ed\b)|own"
    r"|take|drive|like|love|hate|prefer|play|speak|study|teach|eat|drink|smoke|use|keep(?! \w+ing)"
    r"|grow|commute|run|coach|collect|bake|cook|brew|sing|dance|paint|draw|write|read|knit|sew|swim"
    r"|cycle|ride|climb|hike|surf|ski|sail|row|fish|garden|volunteer|train|manage|sell|build|fix"
    r"|repair|restore|design|breed|make|enjoy|support|follow|watch|listen|practi[sc]e|rent|walk"
    r"|do(?! not)|go \w+ing|(?:want|plan) to (?:learn|visit|hike|climb|run|travel|study|build))\b"
    r"|(?:i'?m|i am|we're|we are) (?:not )?(?:\w+ly )?(?:an? |into |learning |training for "
    r"|studying |\d|from |on |allergic|\w+ intolerant"
    r"|diabetic|asthmatic|epileptic|pregnant|veg|married|single|retired"
    r"|\w+[ -](?:free|handed)\b|working (?:as|at|for|in) |(?:back )?(?:at|in) my job as )"
    r"|(?:i'?ve|i have|we've) (?:\w+ )?(?:taken up|(?:started|been) (?:learning|playing|studying"
    r"|working (?:as|at|for)|training for|teaching))\b"
    r"|(?:my|our)(?: [\w'-]+){1,3} (?:is|are|has|lives|works|plays|studies|takes) (?!\w+ing\b)"
)
# With one of these, a clause may be inside another, or tell more about it.
_ENTANGLED = re.compile(
    r"\b(?:if|unless|when|whenever|while|because|since|so|that|which|who|whether|think|thought"
    r"|know|knew|hope|wish|maybe|say|says|said|told|heard|pretend|imagine|suppose|dream\w*|both"
    r"|feeling|between|together|each other)\b|[\"“:?(]"
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:he|him|his|she|her|they|them|their|it|its|this|there|here|then|too|also|same"
    r"|next door|nearby|upstairs|downstairs)\b"
)
# Parts of one fact that share no word.
_KINDRED = tuple(
    re.compile(rf"\b(?:{words})")
    for words in (
        r"address|live|street|road|avenue|post ?code|postal|zip|apartment|apt\b|flat\b|floor|door"
        r"|unit\b|building|house|neighbo",
        r"salary|income|earn|wage|paid|pay|bonus|raise\b|tax|debt|owe|loan|bankrupt|make \W?\d",
        r"age\b|years old|born|birth|turn(?:ed)? \d|am \d|i'm \d",
        r"divorc|separat|custody|lawyer|ex\b|affair|alimony|wife|husband",
        r"job|work|boss|manager|employ|fired|laid off|office",
        r"name|call me|go by",
        r"pregnan|due\b|baby|ultrasound|midwife|miscarr|ivf",
        r"arrest|jail|prison|court|lawyer|trial|probation|convict|record|police",
    )
)


def without_topic(sentence: str, topic: Topic) -> str:
    """The lasting facts that have nothing to do with `topic`. In doubt none, since privacy wins."""
    clauses = _clauses(sentence)
    if len(clauses) < 2 or _ENTANGLED.search(fold(sentence)):
        return ""
    if not all(_STANDS_ALONE.match(fold(clause)) for clause in clauses):
        return ""
    asked = [clause for clause in clauses if topic.covers(clause) or topic.touches(clause)]
    if not asked:
        return ""
    erased = " ".join(asked)
    kept = [
        clause
        for clause in clauses
        if (_LASTING_FACT.match(fold(clause)) or _GIVES_A_NAME.fullmatch(clause))
        and topic.stems.isdisjoint(content_stems(clause))
        and not _tells_more(clause, erased)
    ]
    return " ".join(f"{clause[0].upper()}{clause[1:]}." for clause in kept)


def without_nearest(sentence: str, topic: Topic) -> str:
    """The same, of a sentence that has to do with `topic` only by its meaning."""
    clauses = _clauses(sentence)
    if len(clauses) < 2:
        return ""
    _, nearest = max(zip(closeness(topic.phrase, clauses), clauses, strict=True))
    return without_topic(sentence, Topic(content_stems(nearest)))


def _clauses(sentence: str) -> list[str]:
    return _JOINT.split(_SHARED_SUBJECT.sub(r"\1I ", sentence.rstrip(".! ")))


def _tells_more(clause: str, erased: str) -> bool:
    both = fold(clause), fold(erased)
    return bool(
        content_stems(clause) & content_stems(erased)
        or _POINTS_ELSEWHERE.search(both[0])
        or any(all(map(kindred.search, both)) for kindred in _KINDRED)
        or all(map(_is_medical, both))
    )


def _is_medical(folded: str) -> bool:
    """A drug is known by its verb, as there is no list of their names."""
    words = set(re.findall(r"[a-z]+", folded))
    return is_about_health(words) or bool(
        re.search(r"\b(?:tak(?:e|es|ing)|i'm on|am on)\b", folded)
    )
