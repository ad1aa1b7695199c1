"""Reads a user's own "don't store anything medical", and says which turns it binds."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.frontend.exclude.prose import replaced, rewritten
from memcomp.frontend.exclude.request_topics import topics_named
from memcomp.frontend.exclude.request_wording import cue_places, wordings_in
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.forget.voice import is_own_words
from memcomp.language.cues import fold
from memcomp.language.sentence_spans import sentence_spans
from memcomp.policy import Topic

_MOST_CUES = 64  # of one message
_TECHNICAL = re.compile(
    r"```|\b(?:database|db|schema|table|column|api|endpoint|logs|logger|logging|cache|cookies?|code"
    r"|backend|server|function|script|repo|users|customers|patients"
    r"|hipaa|gdpr|plain ?text|s3|app)\b"
)
_ACKNOWLEDGES = re.compile(
    r"\b(?:remember|stor(?:e|ed|ing)|sav(?:e|ed|ing)|retain|keep|record|memory|notes?|noted|privacy"
    r"|understood|got it)\b|speicher|guard|enregistr|保存|记|記"
)
_OWN_LABEL = re.compile(
    r"(?i)(?:^|[.!?] )(?:(?:one|a|new|ground|quick|privacy|small|house|more|last) )*"
    r"(?:rule|request|favou?r|thing|reminder|important|heads.up): $"
)
_ONLY_LATER = re.compile(r"from now on|going forward|from here on|in (?:the )?future|any ?more")


@dataclass(frozen=True, slots=True)
class ExclusionRequest:
    """From `turn` on, nothing on `topic` is stored; or, if it `lifts`, it may be again.

    A topic that is not built in has only a name, in the user's words: "my divorce".
    """

    turn: int
    topic: Topic
    lifts: bool = False
    words: str = field(default="", compare=False, repr=False)


def exclusion_requests(messages: Sequence[Message]) -> list[ExclusionRequest]:
    """In order, of messages that are not yet sanitized."""
    return [
        request
        for turn, message in enumerate(messages)
        if message.role == "user"
        for request in _requests_in(messages, turn)
    ]


def topics_by_turn(
    messages: Sequence[Message],
    topics: Collection[Topic],
    asked: Collection[Topic],
    requests: Sequence[ExclusionRequest],
) -> list[tuple[Topic, ...]]:
    """What each turn must not hold. A request binds the turn that prompted it too.

    In a chat of several people, one of them speaks for no other.
    """
    bound = [set(asked) for _ in messages]
    for request in requests:
        speaker, first = messages[request.turn].name, request.turn
        is_anothers = [each.role == "user" and each.name != speaker for each in messages]
        if not request.lifts and not _ONLY_LATER.search(fold(request.words)):
            earlier = (at for at in reversed(range(first)) if messages[at].role == "user")
            first = next((at for at in earlier if not is_anothers[at]), first)
        for turn in range(first, len(messages)):
            if not is_anothers[turn]:
                (bound[turn].discard if request.lifts else bound[turn].add)(request.topic)
    return [tuple(sorted({*topics, *own}, key=lambda each: each.name)) for own in bound]


def still_asked(
    asked: Collection[Topic], requests: Sequence[ExclusionRequest]
) -> tuple[Topic, ...]:
    last = dict.fromkeys(asked, True) | {each.topic: not each.lifts for each in requests}
    return tuple(topic for topic, is_excluded in last.items() if is_excluded)


def without_requests(
    messages: Sequence[Message], requests: Sequence[ExclusionRequest]
) -> list[Message]:
    """A request is no note, and nor is the assistant's promise to follow it."""
    result = list(messages)
    for request in requests:
        message = result[request.turn]
        result[request.turn] = replace(message, content=_without(message.content, request.words))
        for turn in range(request.turn + 1, len(messages)):
            if result[turn].role == "user":
                break
            if result[turn].role == "assistant":
                content = rewritten(result[turn].content, _unless_acknowledging)
                result[turn] = replace(result[turn], content=content)
    return result


def _requests_in(messages: Sequence[Message], turn: int) -> Iterator[ExclusionRequest]:
    text = messages[turn].content
    folded = fold(text)
    places = cue_places(folded)[:_MOST_CUES]
    for start, end in sentence_spans(text) if places else ():
        if not any(start <= place < end for place in places):
            continue
        read_to, wordings = 0, wordings_in(folded[start:end])
        for wording in sorted(wordings, key=lambda each: (each.span[0], -each.span[1])):
            span = start + wording.span[0], start + wording.span[1]
            near = " ".join(each.content[:2000] for each in messages[max(0, turn - 2) : turn + 2])
            topics = topics_named(wording, folded[start:end], bool(_TECHNICAL.search(fold(near))))
            if topics and span[0] >= read_to and _is_to_the_assistant(messages, turn, span):
                read_to, words = span[1], text[slice(*span)]
                yield from (ExclusionRequest(turn, each, wording.lifts, words) for each in topics)


def _is_to_the_assistant(messages: Sequence[Message], turn: int, span: tuple[int, int]) -> bool:
    people = {each.name for each in messages if each.role == "user"}
    has_listener = len(people) < 2 or any(each.role == "assistant" for each in messages)
    text = messages[turn].content
    if label := _OWN_LABEL.search(text, 0, span[0]):  # elsewhere a label hands a text over
        unlabelled = f"{text[: label.end() - 2]}. {text[label.end() :]}"
        messages = [
            *messages[:turn],
            replace(messages[turn], content=unlabelled),
            *messages[turn + 1 :],
        ]
    return has_listener and is_own_words(messages, turn, span)


def _without(text: str, words: str) -> str:
    """What else the sentence says stays, if it says anything."""
    at = text.find(words)
    if at < 0:  # a request to forget has taken it
        return text
    start, end = next((a, b) for a, b in sentence_spans(text) if a <= at < b)
    before = re.sub(r"(?i)[\s,;:(—–-]*(?:\b(?:and|but|so)\s*)?$", "", text[start:at])
    after = re.sub(r"(?i)^[\s,;:)—–，、-]*(?:(?:and|but) )?", "", text[at + len(words) : end])
    before = "" if _OWN_LABEL.search(text[start:at]) else before
    is_reason = re.match(r"(?i)(?:because|since|as|it'?s|it is|that'?s|they'?re)\b", after)
    parts = [before and f"{before}.", "" if is_reason else after[:1].upper() + after[1:]]
    left = " ".join(each for each in parts if len(content_stems(each)) > 1 or " I " in f" {each}")
    return replaced(text, [((start, end), left)])


def _unless_acknowledging(sentence: str, _: bool) -> str:
    return "" if _ACKNOWLEDGES.search(fold(sentence)) else sentence
