"""Reads a request in free wording from its parts: an act, a sign that memory is meant, an object.

The parts may stand in any order, and in different clauses of a short message.
"""

from memcomp.frontend.forget.composed.english import read_english
from memcomp.frontend.forget.composed.evident import read_evident
from memcomp.frontend.forget.composed.foreign import read_foreign
from memcomp.frontend.forget.composed.wish import Wish

__all__ = ["Wish", "read_english", "read_evident", "read_foreign"]
