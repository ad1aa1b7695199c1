"""Finds the places where a user asks to have something forgotten, or takes it back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from memcomp.conversation import Message
from memcomp.frontend.forget.antecedents import (
    REASON_AFTER,
    REASON_BEFORE,
    accepted_offer,
    with_antecedent,
)
from memcomp.frontend.forget.composed import Wish, read_english, read_evident, read_foreign
from memcomp.frontend.forget.composed.wish import LONGEST_MESSAGE
from memcomp.frontend.forget.confirmations import confirmation_of
from memcomp.frontend.forget.gate import cue_places
from memcomp.frontend.forget.intent import Occasion
from memcomp.frontend.forget.readings import readings_in
from memcomp.frontend.forget.signs import SMALL_TALK
from memcomp.frontend.forget.sparing import with_other_words
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.forget.topics import Topic
from memcomp.frontend.forget.voice import is_own_words
from memcomp.frontend.forget.wording.forms import Reading
from memcomp.language.cues import Span, fold
from memcomp.language.sentence_spans import sentence_spans

Scope = Literal["topic", "previous", "everything", "inline"]

_MOST_REQUESTS = 32  # in one message; each costs a pass over the conversation
_ANSWER_IN_JEST = re.compile(r"(?:yes|yeah|yep|no|nope)[.!]+ (?:just |only )?(?:kidding|joking|jk)")
# "Forget my address, it's 12 Elm Street"
_APPOSITION = re.compile(
    r" ?[,:(—–-] ?(?:it['’]?s |it is |which is |the one (?:at|on) )?"
    r"(?P<value>[^a-z\s][^.!?)\n]{1,60})\)?"
)
_LAST_PART = re.compile(r"\blast (?:bit|part|sentence)\b")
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
    messages: int = 1  # how many previous messages


def forget_requests(messages: Sequence[Message]) -> list[ForgetRequest]:
    """The users' requests, in the order in which they were made."""
    requests: list[ForgetRequest] = []
    have_spoken = set()
    for turn, message in enumerate(messages):
        if message.role != "user":
            continue
        is_first = message.name not in have_spoken
        requests += _requests_of(messages, turn, is_first)
        have_spoken.add(message.name)
    return requests


def _requests_of(messages: Sequence[Message], turn: int, is_first: bool) -> list[ForgetRequest]:
    text = messages[turn].content
    places, is_short = cue_places(fold(text)), len(text) <= LONGEST_MESSAGE
    found = []
    if places or not text.isascii():
        found = _requests_in(messages, turn, is_first, places)
        if len(found) < 2 and is_short:
            wish = read_english(messages, turn, places) if places else None
            wish = wish or read_foreign(messages, turn)
            found = _better(found, _composed(messages, turn, is_first, wish))
    found = found or list(_accepted_offer(messages, turn))
    reply = confirmation_of(messages, turn) if is_short else None
    if (reply and len(found) < 2) or (places and is_short and not found):
        evident = _composed(messages, turn, is_first, read_evident(messages, turn, places, reply))
        return _clarified(found[0], evident, messages) if found else evident
    return found


def _clarified(
    request: ForgetRequest, evident: list[ForgetRequest], messages: Sequence[Message]
) -> list[ForgetRequest]:
    """The reply tells what "that" was, or puts the topic in words that match."""
    if request.topic is None:
        is_wider = any(each.scope == "everything" for each in evident)
        return [request] if is_wider else _better([request], evident)
    said = [each.content for each in messages[: request.turn] if each.role == "user"]
    if request.topic.is_the_rest or any(map(request.topic.is_mentioned_in, said)):
        return [request]
    told = (each.topic for each in evident if each.topic and any(map(each.topic.covers, said)))
    return [request, *(replace(request, topic=topic) for topic in told)]


def _requests_in(
    messages: Sequence[Message], turn: int, is_first: bool, places: list[int]
) -> list[ForgetRequest]:
    text, before = messages[turn].content, messages[turn - 1].content if turn else ""
    requests: list[ForgetRequest] = []
    for reading in islice(readings_in(text, before, places), _MOST_REQUESTS):
        reading, named = with_antecedent(reading, messages, turn)
        is_new = not requests or reading.span[0] >= requests[-1].span[1]
        occasion = Occasion(messages, turn, reading.span)
        if not named and reading.form == "topic":
            if not re.search(r"said|told|mentioned|dije|gesagt", text[slice(*reading.span)]):
                continue
            reading = replace(reading, form="last")
        topics: Sequence[Topic | None] = named or [None]
        meant = [topic for topic in topics if occasion.is_request(reading, topic)]
        if is_new and meant and is_own_words(messages, turn, reading.span):
            for topic in meant:
                request = _request(turn, text, reading, topic, is_first)
                is_wide = occasion.reaches_other_chats(reading, topic)
                requests.append(replace(request, reaches_other_chats=is_wide))
    return requests


def _composed(
    messages: Sequence[Message], turn: int, is_first: bool, wish: Wish | None
) -> list[ForgetRequest]:
    if wish is None or not is_own_words(messages, turn, wish.act):
        return []
    reading, text, requests = wish.reading, messages[turn].content, []
    occasion = Occasion(messages, turn, reading.span)
    topics: Sequence[Topic | None] = wish.topics or [None]
    for topic in topics:
        request = _request(turn, text, reading, topic, is_first)
        if topic and topic.is_the_rest:
            if len({each.name for each in messages if each.role == "user"}) > 1:
                continue  # notes that are matched by their words alone may be another's
            said = [each.content for each in messages[:turn] if each.role == "user"]
            request = replace(request, scope="topic", topic=with_other_words(topic, said))
        if occasion.is_request(reading, topic):
            is_wide = not wish.is_guessed and occasion.reaches_other_chats(reading, topic)
            requests.append(replace(request, reaches_other_chats=is_wide, messages=wish.messages))
    return requests


def _better(fixed: list[ForgetRequest], composed: list[ForgetRequest]) -> list[ForgetRequest]:
    """A fixed wording stands, unless the rest of the message tells what it is about."""
    if not fixed or not composed:
        return fixed or composed
    old, new = fixed[0], composed[0]
    if old.topic:  # it may have taken "last two messages" for a topic
        is_misread = new.topic is None and not old.topic.category and not old.topic.is_own
        return composed if is_misread or new.messages > 1 else fixed
    is_vague = old.scope in ("inline", "previous") and old.whole and old.aside_end is None
    says_more = new.scope not in (old.scope, "inline") or new.messages > 1
    return composed if is_vague and says_more else fixed


def _accepted_offer(messages: Sequence[Message], turn: int) -> Iterator[ForgetRequest]:
    span = 0, len(messages[turn].content)
    for topic in accepted_offer(messages, turn):
        if is_own_words(messages, turn, span):
            scope: Scope = "topic" if topic else "everything"
            yield ForgetRequest(turn, scope, span, topic, reaches_other_chats=True)


def _request(
    turn: int, text: str, reading: Reading, topic: Topic | None, is_first: bool
) -> ForgetRequest:
    folded, form, (start, end) = fold(text), reading.form, reading.span
    reason = REASON_BEFORE.search(folded, max(0, start - 80), start)
    postscript = REASON_AFTER.match(folded, end)
    span = reason.start() if reason else start, postscript.end() if postscript else end
    if form in ("memory", "everything", "chat"):
        return ForgetRequest(turn, "everything", span)
    if topic:
        if named := _APPOSITION.match(text, end):
            informed = topic.with_value(named["value"])
            span, topic = (span if informed == topic else (span[0], named.end())), informed
        return ForgetRequest(turn, "topic", span, topic)
    follows_words = bool(content_stems(text[max(0, span[0] - 400) : span[0]]) - SMALL_TALK)
    if form == "aside" and _points_forward(folded, reading.span, span[1], follows_words):
        return ForgetRequest(turn, "inline", span, aside_end=_aside_end(folded, span[1]))
    if (follows_words or _ANSWER_IN_JEST.match(folded, 0, span[1])) and form != "message":
        return ForgetRequest(turn, "inline", span, whole=form != "retraction")
    is_whole = form != "retraction" and not _LAST_PART.search(folded, start, end)
    return ForgetRequest(turn, "previous", span, whole=is_whole, reaches_back=is_first)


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
