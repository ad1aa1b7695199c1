"""Takes excluded topics out of a text, or out of every turn of a conversation."""

import logging
import re
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from typing import Literal

from msgspec.structs import replace

from memcomp.conversation import Conversation, Message
from memcomp.frontend.exclude.birth_dates import (
    BirthDate,
    birth_dates_in,
    without_birth_dates,
)
from memcomp.frontend.exclude.frames import without_unframed
from memcomp.frontend.exclude.keys import Keys
from memcomp.frontend.exclude.prose import Thread, without_replied, without_shown, without_told
from memcomp.frontend.exclude.records import without_records
from memcomp.frontend.exclude.requests import (
    ExclusionRequest,
    exclusion_requests,
    topics_by_turn,
    without_requests,
)
from memcomp.frontend.exclude.screen import Screen
from memcomp.frontend.redact.contacts import find_contacts
from memcomp.frontend.redact.texts import blanked
from memcomp.language.cues import fold
from memcomp.language.detect import detect_language
from memcomp.policy import Topic

Reason = Literal["excluded", "exclusion_request"]

_SURE = 0.85
_POSTCODE = re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|(?<=\b[A-Z]{2} )\d{5}(?:-\d{4})?\b")
# A tool that is named so returns nothing but the topic.
_TOOLS = {
    "health": r"medical|medication|prescription|diagnosis|allerg"
    r"|lab_?result|symptom|health_?record",
    "finances": r"salary|payslip|credit_?(?:score|report)|(?:account|bank)_?balance|net_?worth",
    "legal_matters": r"criminal|court_?(?:case|record)",
    "date_of_birth": r"birth_?date|date_?of_?birth",
}

logger = logging.getLogger(__name__)


def without_topics(text: str, topics: Collection[Topic]) -> str:
    """A statement or a note, less what is on `topics`. It is `text` itself if nothing is."""
    if not topics:
        return text
    reader = _Reader(())
    reader.turn_to(frozenset(topics))
    return without_told(reader.without_details(text), reader.screen, Thread())[0]


def surely_touches(note: str, topics: Collection[Topic]) -> bool:
    return bool(topics) and _tests_for(frozenset(topics))[0].chance(note) >= _SURE


def emptied(conversation: Conversation, turns: Collection[int]) -> Conversation:
    messages = (
        replace(each, content="", tool_calls=()) if turn in turns else each
        for turn, each in enumerate(conversation.messages)
    )
    return replace(conversation, messages=tuple(messages)) if turns else conversation


def exclude_from(
    messages: Sequence[Message],
    topics: Collection[Topic],
    asked: Collection[Topic] = (),
    requests: Sequence[ExclusionRequest] | None = None,
) -> tuple[list[Message], list[tuple[int, Reason]]]:
    """The same turns without what is excluded, and the turns that changed.

    `topics` are the policy's. `asked` are those that the user had excluded before the first turn,
    which they can lift. Give the `requests` if `messages` may have lost some since they were read.
    """
    requests = exclusion_requests(messages) if requests is None else requests
    if not (topics or asked or requests):
        return list(messages), []
    unasked = without_requests(messages, requests)
    in_force = topics_by_turn(messages, topics, asked, requests)
    has_births = any(Topic("date_of_birth") in each for each in in_force)
    reader, kept = _Reader(_birth_dates(unasked) if has_births else ()), []
    for message, its_topics in zip(unasked, in_force, strict=True):
        reader.turn_to(frozenset(its_topics))
        kept.append(reader.read(message) if its_topics else message)
    kept = without_unframed(unasked, kept)
    changes: list[tuple[int, Reason]] = []
    for turn, message in enumerate(messages):
        if unasked[turn] != message:
            changes.append((turn, "exclusion_request"))
        if kept[turn] != unasked[turn]:
            changes.append((turn, "excluded"))
    return kept, changes


def unread_turns(messages: Sequence[Message], excluded: Sequence[Collection[Topic]]) -> list[int]:
    """The users' turns that the classifier could not read, of which it warns once a process."""
    turns = [
        turn
        for turn, (message, topics) in enumerate(zip(messages, excluded, strict=True))
        if topics and message.role == "user" and _is_foreign(message.content)
    ]
    if turns:
        _warn_of_other_languages()
    return turns


def _is_foreign(text: str) -> bool:
    is_prose = not text.isascii() or len(re.findall(r"\b[A-Z]?[a-z]+\b", text)) > 3
    return is_prose and detect_language(text) != "en"


@cache
def _warn_of_other_languages() -> None:
    logger.warning(
        "some turns are not in English: without a model, excluded topics are found there only by "
        "word lists, and only in German, Spanish, French, Chinese and Japanese"
    )


class _Reader:
    """Reads turn after turn, since a reply or a follow-up is known by what went before it."""

    def __init__(self, births: Collection[BirthDate]) -> None:
        self._births = births
        self._thread, self._is_recent = Thread(), False
        self._tools: dict[str | None, str] = {}

    def turn_to(self, topics: frozenset[Topic]) -> None:
        self.screen, self._keys = _tests_for(topics)

    def read(self, message: Message) -> Message:
        if message.role == "user":
            self._is_recent = self._thread.is_subject
            text = self.without_details(message.content)
            content, self._thread = without_told(text, self.screen, self._thread)
        elif message.role == "assistant":
            text = self.without_details(message.content)
            content = without_replied(text, self.screen, self._thread, self._is_recent)
        else:
            tool = message.name or self._tools.get(message.tool_call_id, "")
            content = self._without_records(message.content, tool)
            self._thread.is_all = False  # what the assistant says next may be about the result
        self._tools |= {call.id: call.name for call in message.tool_calls}
        calls = tuple(
            replace(call, arguments=self._without_records(call.arguments, call.name))
            for call in message.tool_calls
        )
        if (content, calls) == (message.content, message.tool_calls):
            return message
        return replace(message, content=content, tool_calls=calls)

    def without_details(self, text: str) -> str:
        """Less the values that are known by their form or their label."""
        if "date_of_birth" in self.screen.built_in:
            text = without_birth_dates(text, self._births)
        if "contact_details" in self.screen.built_in:
            codes = (found.span() for found in _POSTCODE.finditer(text))
            text = blanked(text, [*find_contacts(text, fold(text)), *codes])
        return self._keys.without_fields(text)

    def _without_records(self, text: str, tool: str) -> str:
        def clean(value: str) -> str:
            return without_shown(self.without_details(value), self.screen, self._thread.is_subject)

        names = filter(None, map(_TOOLS.get, self.screen.built_in))
        is_on_topic = any(re.search(each, tool, re.IGNORECASE) for each in names)
        return without_records(text, self._keys, clean, ids_only=is_on_topic)


@lru_cache(maxsize=64)
def _tests_for(topics: frozenset[Topic]) -> tuple[Screen, Keys]:
    return Screen(topics), Keys(topics)


def _birth_dates(messages: Sequence[Message]) -> set[BirthDate]:
    found, question = set[BirthDate](), ""
    for message in messages:
        for text in (message.content, *(call.arguments for call in message.tool_calls)):
            found.update(birth_dates_in(text, question if message.role == "user" else ""))
        question = message.content if message.role == "assistant" else ""
    return found
