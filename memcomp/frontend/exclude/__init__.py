"""Finds the text that is on an excluded topic, and removes it."""

from memcomp.frontend.exclude.removal import (
    emptied,
    exclude_from,
    surely_touches,
    unread_turns,
    without_topics,
)
from memcomp.frontend.exclude.requests import (
    ExclusionRequest,
    exclusion_requests,
    still_asked,
    topics_by_turn,
)

__all__ = [
    "ExclusionRequest",
    "emptied",
    "exclude_from",
    "exclusion_requests",
    "still_asked",
    "surely_touches",
    "topics_by_turn",
    "unread_turns",
    "without_topics",
]
