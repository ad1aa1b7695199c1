"""The front end that needs no language model."""

from memcomp.frontend.embedded.lowering import lower, lower_more
from memcomp.frontend.embedded.speakers import speaker_ids

VERSION = 7  # raise it when the same conversation would give another raw IR

__all__ = ["VERSION", "lower", "lower_more", "speaker_ids"]
