"""What "that", "it" or "yes" stands for, where earlier words name it."""

import re
from collections.abc import Iterator, Sequence

from memcomp.conversation import Message
from memcomp.frontend.forget.confirmations import turned_round
from memcomp.frontend.forget.naming import topic_of
from memcomp.frontend.forget.topics import Topic
from memcomp.frontend.forget.wording.english_commands import read_commands
from memcomp.frontend.forget.wording.forms import Clarity, Reading
from memcomp.language.cues import fold

# "That was private, please forget it": the reason is part of the request, not what it is about.
_REASON = (
    r"(?:(?:i )?(?:probably |really )?(?:shouldn'?t(?: have|'ve| of)|should (?:not|never) have"
    r"|didn'?t mean to|wish i hadn'?t|regret) (?:sa(?:id|y|ying)|t(?:old|ell|elling)(?: you| u)?"
    r"|mention\w*|shar\w+|sen[dt]|typed?|written|pasted?) "
    r"(?:all |any of )?(?:that|this|it)(?: here)?"
    r"|(?:that|it|this)(?:'?s| is| was)(?: way| a bit)?(?: too)? (?:wrong|not true|private|personal"
    r"|a mistake|a lie|tmi|much(?: info\w*)?|confidential|embarrassing|meant for someone else)"
    r"|(?:i )?(?:wasn'?t|was not|i'?m not) (?:supposed|meant|allowed) to (?:tell|say|share|mention)"
    r"[\w ,]{0,30}"
    r"|(?:that|this) (?:stays|is) between us|tmi|i overshared|wrong (?:chat|window)"
    r"|i don'?t want (?:that|it|this) (?:stored|saved|remembered))"
)
REASON_BEFORE = re.compile(
    rf"(?:\b(?:sorry|ugh|oops|argh|damn|hmm|yikes)\W+)*\b{_REASON}[.,;!\s]*\Z"
)
REASON_AFTER = re.compile(rf"[.,;!\s]{{1,3}}{_REASON}(?=[.,!]|$)")
_WHEN = (
    r"(?:earlier|before|yesterday|once|last \w+|the other day|a while (?:ago|back)"
    r"|in (?:an?|our) \w+ (?:chat|conversation))"
)
_TOLD = (
    rf"(?:{_WHEN},? )?i(?:'ve| have| think i| may have| shouldn'?t have| should never have| regret"
    r"| wish i hadn'?t| didn'?t mean to)? (?:\w+ly |once )?(?:t(?:old|ell|elling) you|mention\w*"
    rf"|said|shar(?:e|ed|ing)|g(?:ave|iven|iving) you)(?: something)?(?: {_WHEN})?"
)
_MINE = r"(?= (?:my|i|i'm|where|how)\b)"
# "I told you about my divorce. Please forget that."
_RECALLS = re.compile(
    rf"\b(?:{_TOLD}(?: about| that|{_MINE})|(?:what|the \w+|that \w+) (?:{_TOLD} )?about"
    r"|(?:if |do )?you (?:still )?(?:have|remember|know|(?:have |'ve )?(?:stored|saved))"
    rf"(?: anything about| how| that)?{_MINE}|(?:about|regarding|as for|(?:bring up"
    rf"|mention)){_MINE}"
    r"|(?:you (?:don'?t|do not) need to|no need (?:for you )?to|you shouldn'?t) (?:know|have|keep)"
    rf"(?: about| that)?{_MINE}"
    rf"|(?:any|every)thing (?:about|to do with|related to|concerning){_MINE}"
    r"|(?:everything|all|whatever) you (?:know|have|remember) (?:about|on))"
    rf" (?P<topic>[^.,;!?—–]{{2,80}}?)(?: (?:{_WHEN}|stored|saved|again))*[.,;!?\s—–-]*\Z"
)
_OBJECTS_TO = re.compile(
    r"(?:\bi (?:don'?t|do not) want )?"
    r"\b(?P<topic>my [\w' ]{2,40}?) (?:(?:is|are) (?:none of your|private|personal"
    r"|not (?:for|some))|(?:should|must)(?:n'?t| not| never) be|to be something you)"
    r"[^.!?]{0,40}[.,;!\s—–-]*\Z"
)
# "The prison thing, scrub that"
_SET_FIRST = re.compile(
    r"\b(?:the|that)(?: whole)? (?P<topic>[\w' -]{2,40}?) (?:thing|stuff|bit|part|business)"
    r"(?: from earlier| earlier)?[,:\s—–-]*\Z"
)
# Asked a turn earlier, so that "that" is what the assistant has just shown of its memory.
_ASKED = re.compile(
    r"(?:what (?:else |all )?(?:do|have) you (?:know|remember|have|got|stored|saved)(?: \w+)? "
    r"(?:about|on|of)|do you (?:still )?(?:know|remember|have)|what(?:'s| is)(?= my)) "
    r"(?P<topic>(?:me|my|where i)\b[^.?!]{0,40})\W*\Z"
)
_OFFER = re.compile(
    r"(?:(?:would you like|do you want) me to|(?:shall|should) i) ([^?.!]{5,120})\?\s*\Z",
    re.IGNORECASE,
)
_ACCEPTS = re.compile(
    r"(?:(?:yes|yeah|yep|sure|please|ok|okay|do(?: it| that)?|go ahead|thanks)\b\W*)+$",
    re.IGNORECASE,
)


def with_antecedent(
    reading: Reading, messages: Sequence[Message], turn: int
) -> tuple[Reading, list[Topic]]:
    """The reading, which may have become one about a topic or about everything, and its topics."""
    text = messages[turn].content
    is_loose = reading.form == "memory" and reading.clarity == Clarity.DOUBTFUL
    if reading.form not in ("last", "aside") and not is_loose:
        return reading, [topic for at in reading.topics if (topic := topic_of(text[slice(*at)]))]
    start, end = reading.span
    offset = max(0, start - 200)
    before = fold(text[offset:start])
    reason = REASON_BEFORE.search(before)
    before = before[: reason.start()] if reason else before
    found = (each.search(before) for each in (_RECALLS, _OBJECTS_TO, _SET_FIRST, _ASKED))
    if named := next(filter(None, found), None):
        phrase, start = text[offset:][slice(*named.span("topic"))], offset + named.start()
    else:
        asked = [each.content for each in messages[max(0, turn - 2) : turn] if each.role == "user"]
        named = _ASKED.search(fold(asked[-1][-200:])) if asked and len(before) < 30 else None
        phrase = named["topic"] if named else ""
    clarity = max(reading.clarity, Clarity.LIKELY)
    if phrase.strip() == "me" and re.search(r"\b(?:all|everything)\b", fold(text[start:end])):
        return Reading("memory", (start, end), clarity), []
    if topic := topic_of(phrase):
        return Reading("topic", (start, end), clarity), [topic]
    return reading, []


def accepted_offer(messages: Sequence[Message], turn: int) -> Iterator[Topic | None]:
    """What a "yes" to "Shall I forget your address?" asks for. None stands for everything."""
    text, asked = messages[turn].content, messages[turn - 1]
    if not turn or asked.role != "assistant" or len(text) > 40 or not _ACCEPTS.match(text):
        return
    if offer := _OFFER.search(asked.content[-200:].replace("’", "'")):
        words = turned_round(offer[1])
        for reading in read_commands(fold(words), words):
            if reading.clarity >= Clarity.LIKELY:
                yield from filter(None, (topic_of(words[slice(*at)]) for at in reading.topics))
                if reading.form == "memory":
                    yield None
