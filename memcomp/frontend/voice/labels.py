"""What the network tells apart, in the order of its outputs. jobs/voice/README.md defines them."""

from memcomp.ir.topics import FIELD_OF, PLAN
from memcomp.ir.units import Voice

LANGUAGES = ("en", "de", "es")  # those of the labelled chats
VOICES: tuple[Voice, ...] = ("own", "quoted", "fiction", "unreal", "injected")
NOTHING, PAST, THEM, DISOWN = "-", "past", "them", "disown"
TOPICS = (NOTHING, PAST, THEM, DISOWN, PLAN, *FIELD_OF)
CHANGES = ("", "replaces", "adds")
VALUES = ("", "present", "ended")
