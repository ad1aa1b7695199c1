"""Takes the sentences on excluded topics out of a text or a conversation."""

from collections.abc import Collection, Sequence
from typing import Literal

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.frontend.exclude.requests import exclusion_requests
from memcomp.frontend.forget.categories import category_called
from memcomp.language.cues import fold
from memcomp.language.sentence_spans import sentence_spans
from memcomp.policy import Topic

Reason = Literal["excluded", "exclusion_request"]
_CATEGORY_NAMES = {"finances": "money"}


def without_topics(text: str, topics: Collection[Topic]) -> str:
    """A statement or a note, less what is on `topics`. It is `text` itself if nothing is."""
    names = (_CATEGORY_NAMES.get(each.name, each.name.replace("_", " ")) for each in topics)
    categories = list(filter(None, map(category_called, names)))
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    kept = [
        each
        for each in sentences
        if not any(True for category in categories for _ in category.places_in(each, fold(each)))
    ]
    return text if kept == sentences else " ".join(kept)


def exclude_from(
    messages: Sequence[Message], topics: Collection[Topic], asked: Collection[Topic] = ()
) -> tuple[list[Message], list[tuple[int, Reason]]]:
    """The same turns without what is excluded, and the turns that changed.

    `topics` are the policy's. `asked` are those that the user had excluded before the first turn,
    which they can lift. Their requests within `messages` count from their own turn on.
    """
    requests, own = exclusion_requests(messages), set(asked)
    kept: list[Message] = []
    changes: list[tuple[int, Reason]] = []
    for turn, message in enumerate(messages):
        for request in requests:
            if request.turn == turn:
                (own.discard if request.lifts else own.add)(request.topic)
        content = without_topics(message.content, {*topics, *own})
        kept.append(message if content == message.content else replace(message, content=content))
        if kept[-1] is not message:
            changes.append((turn, "excluded"))
    return kept, changes
