"""Finds the places where a user asks to have something forgotten, or takes it back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from memcomp.conversation import Message
from memcomp.frontend.forget.intent import Occasion
from memcomp.frontend.forget.naming import topic_of
from memcomp.frontend.forget.readings import readings_in
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.forget.topics import Topic
from memcomp.frontend.forget.voice import is_own_words
from memcomp.frontend.forget.wording.english_commands import read_commands
from memcomp.frontend.forget.wording.forms import Clarity, Reading
from memcomp.language.cues import Span, fold
from memcomp.language.sentence_spans import sentence_spans

Scope = Literal["topic", "previous", "everything", "inline"]

_MOST_REQUESTS = 32  # in one message; each costs a pass over the conversation
_ANSWER_IN_JEST = re.compile(r"(?:yes|yeah|yep|no|nope)[.!]+ (?:just |only )?(?:kidding|joking|jk)")
# "I told you about my divorce. Please forget that": the topic is named before the request.
_RECALLS = re.compile(
    r"(?:\b(?:(?:earlier|yesterday|last \w+|the other day|a while (?:ago|back)),? )?"
    r"i(?:'ve| have| think i| may have)? (?:\w+ly |once )?(?:told you|mentioned|said|shared"
    r"|gave you)(?: something)?(?: (?:earlier|before|yesterday|once|last \w+))?(?: about| that"
    r"|(?= (?:my|i|where)\b))|\b(?:if|do) you (?:still )?(?:have|remember|know|(?:have |'ve )?"
    r"(?:stored|saved))(?: anything about)?(?= (?:my|where i|that i)\b)|\byou (?:know|remember)"
    r"(?: how| that)?(?= (?:my|where i|i)\b)|(?:\bwhat|\bthe \w+|\bthat \w+) i (?:said|told you"
    r"|mentioned) about|\b(?:about|regarding|as for)(?= my )) (?P<topic>[^.,;!?—–]{2,80}?)"
    r"(?: (?:earlier|before|yesterday|stored|saved|last \w+|the other day|a while (?:ago|back)"
    r"|in (?:an?|our) \w+ (?:chat|conversation)))*[.,;!?\s—–-]*\Z"
)
_OFFER = re.compile(
    r"(?:(?:would you like|do you want) me to|(?:shall|should) i) ([^?.!]{5,120})\?\s*\Z",
    re.IGNORECASE,
)
_ACCEPTS = re.compile(
    r"(?:(?:yes|yeah|yep|sure|please|ok|okay|do(?: it| that)?|go ahead|thanks)\b\W*)+$",
    re.IGNORECASE,
)
_TURNED_ROUND = {"your": "my", "my": "your", "i": "you", "you": "I", "you're": "I'm"}
# "That was private, please forget it": the reason is part of the request, not what it is about.
_REASON = (
    r"(?:i shouldn'?t have (?:said|told you|mentioned|shared) (?:that|this|it)"
    r"|(?:that|it|this)(?:'s| is| was)(?: too)? (?:wrong|not true|private|personal|a mistake|a lie)"
    r"|i don'?t want (?:that|it|this) (?:stored|saved|remembered))"
)
_REASON_BEFORE = re.compile(rf"(?:sorry, )?\b{_REASON}[.,;!\s]*\Z")
_REASON_AFTER = re.compile(rf"[.,;!\s]{{1,3}}{_REASON}(?=[.,!]|$)")
_POINTS_BACK = re.compile(r"\b(?:that|eso|das)\b")
_BACK_ON_RECORD = re.compile(
    r"anyway|(?:back )?on the record|on another note|by the way|btw|en fin|übrigens"
)


@dataclass(frozen=True, slots=True)
class ForgetRequest:
    """A request in message `turn`, and what it reaches.

    - `topic`: whatever was said earlier about `topic`
    - `previous`: the speaker's previous message, or only its last statement if not `whole`
    - `everything`: all that the speaker said before
    - `inline`: only words of the same message
    """

    turn: int
    scope: Scope
    span: Span
    topic: Topic | None = None
    whole: bool = True
    aside_end: int | None = None  # an inline request that points forward reaches this offset
    reaches_back: bool = False  # the previous message is older than the messages searched
    reaches_other_chats: bool = False


def forget_requests(messages: Sequence[Message]) -> list[ForgetRequest]:
    """The users' requests, in the order in which they were made."""
    requests: list[ForgetRequest] = []
    have_spoken = set()
    for turn, message in enumerate(messages):
        if message.role != "user":
            continue
        is_first = message.name not in have_spoken
        requests += _requests_in(messages, turn, is_first) or _accepted_offer(messages, turn)
        have_spoken.add(message.name)
    return requests


def _requests_in(messages: Sequence[Message], turn: int, is_first: bool) -> list[ForgetRequest]:
    text, before = messages[turn].content, messages[turn - 1].content if turn else ""
    requests: list[ForgetRequest] = []
    for reading in islice(readings_in(text, before), _MOST_REQUESTS):
        reading = _with_recalled_topic(reading, text)
        is_new = not requests or reading.span[0] >= requests[-1].span[1]
        occasion = Occasion(messages, turn, reading.span)
        named = [topic_of(text[start:end]) for start, end in reading.topics]
        if not any(named) and reading.form == "topic":
            if not re.search(r"said|told|mentioned|dije|gesagt", text[slice(*reading.span)]):
                continue
            reading = replace(reading, form="last")
        topics: list[Topic | None] = [topic for topic in named if topic] or [None]
        meant = [topic for topic in topics if occasion.is_request(reading, topic)]
        if is_new and meant and is_own_words(messages, turn, reading.span):
            for topic in meant:
                request = _request(turn, text, reading, topic, is_first)
                is_wide = occasion.reaches_other_chats(reading, topic)
                requests.append(replace(request, reaches_other_chats=is_wide))
    return requests


def _with_recalled_topic(reading: Reading, text: str) -> Reading:
    if reading.form not in ("last", "aside"):
        return reading
    offset = max(0, reading.span[0] - 200)
    before = fold(text[offset : reading.span[0]])
    reason = _REASON_BEFORE.search(before)
    recalled = _RECALLS.search(before, 0, reason.start() if reason else len(before))
    if not recalled or not topic_of(recalled["topic"]):
        return reading
    topic = offset + recalled.start("topic"), offset + recalled.end("topic")
    span = offset + recalled.start(), reading.span[1]
    return Reading("topic", span, max(reading.clarity, Clarity.LIKELY), (topic,))


def _accepted_offer(messages: Sequence[Message], turn: int) -> Iterator[ForgetRequest]:
    """A "yes" to "Shall I forget your address?" asks for that."""
    text, asked = messages[turn].content, messages[turn - 1]
    if not turn or asked.role != "assistant" or len(text) > 40 or not _ACCEPTS.match(text):
        return
    if offer := _OFFER.search(asked.content[-200:].replace("’", "'")):
        words = re.sub(r"(?<=about )you\b|(?<=on )you\b", "me", offer[1])
        words = re.sub(r"[\w']+", lambda word: _TURNED_ROUND.get(word[0].lower(), word[0]), words)
        for reading in read_commands(fold(words), words):
            if reading.clarity < Clarity.LIKELY or not is_own_words(messages, turn, (0, len(text))):
                continue
            for topic in filter(None, (topic_of(words[slice(*at)]) for at in reading.topics)):
                yield ForgetRequest(turn, "topic", (0, len(text)), topic, reaches_other_chats=True)
            if reading.form == "memory":
                yield ForgetRequest(turn, "everything", (0, len(text)), reaches_other_chats=True)


def _request(
    turn: int, text: str, reading: Reading, topic: Topic | None, is_first: bool
) -> ForgetRequest:
    folded, form, (start, end) = fold(text), reading.form, reading.span
    reason = _REASON_BEFORE.search(folded, max(0, start - 80), start)
    postscript = _REASON_AFTER.match(folded, end)
    span = reason.start() if reason else start, postscript.end() if postscript else end
    if form in ("memory", "everything", "chat"):
        return ForgetRequest(turn, "everything", span)
    if topic:
        return ForgetRequest(turn, "topic", span, topic)
    follows_words = bool(content_stems(text[max(0, span[0] - 400) : span[0]]))
    if form == "aside" and _points_forward(folded, reading.span, span[1], follows_words):
        return ForgetRequest(turn, "inline", span, aside_end=_aside_end(folded, span[1]))
    if (follows_words or _ANSWER_IN_JEST.match(folded, 0, span[1])) and form != "message":
        return ForgetRequest(turn, "inline", span, whole=form != "retraction")
    return ForgetRequest(turn, "previous", span, whole=form != "retraction", reaches_back=is_first)


def _points_forward(folded: str, words: Span, end: int, follows_words: bool) -> bool:
    after = folded[end : end + 400]
    if not content_stems(after):
        return False
    if after.lstrip().startswith((":", "：")):
        return True
    if _POINTS_BACK.search(folded, *words):
        return False
    opens_sentence = folded[: words[0]].rstrip(" ")[-1:] in ".!?\n。！？"
    rest_of_sentence = re.split(r"[.!?\n。！？]", after, maxsplit=1)[0]
    return not follows_words or (opens_sentence and bool(content_stems(rest_of_sentence)))


def _aside_end(folded: str, start: int) -> int:
    """An aside runs to the end of its paragraph, or to a change of subject."""
    end = start
    for sentence_start, sentence_end in sentence_spans(folded):
        if sentence_end <= start:
            continue
        has_begun = end > start + 3
        if has_begun and (
            "\n\n" in folded[end:sentence_start] or _BACK_ON_RECORD.match(folded, sentence_start)
        ):
            break
        end = sentence_end
    return end
