"""Finds the text that is on an excluded topic, and removes it."""

from memcomp.frontend.exclude.removal import exclude_from, without_topics
from memcomp.frontend.exclude.requests import ExclusionRequest, exclusion_requests

__all__ = ["ExclusionRequest", "exclude_from", "exclusion_requests", "without_topics"]
