"""Finds requests to forget, and removes what they refer to."""

from memcomp.frontend.forget.erase import erase_forgotten
from memcomp.frontend.forget.requests import ForgetRequest, forget_requests
from memcomp.frontend.forget.topics import matching_notes

__all__ = ["ForgetRequest", "erase_forgotten", "forget_requests", "matching_notes"]
