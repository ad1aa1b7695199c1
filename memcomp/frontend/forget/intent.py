"""Whether a user's own words are about the assistant's memory, and how far they then reach.

The wider the erasure, the more it takes.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from memcomp.conversation import Message
from memcomp.frontend.forget import signs
from memcomp.frontend.forget.replies import Reply, reply_to
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.forget.topics import Topic
from memcomp.frontend.forget.wording.forms import Clarity, Reading
from memcomp.language.cues import Span, fold

_NEAR = 300


@dataclass(frozen=True)
class Occasion:
    """Where some words were said."""

    messages: Sequence[Message]
    turn: int
    span: Span

    def is_request(self, reading: Reading, topic: Topic | None) -> bool:
        if reading.form in ("retraction", "aside") and reading.clarity >= Clarity.LIKELY:
            return True
        if self._is_withdrawn or self._is_for_a_task(reading, topic):
            return False
        if signs.BY_ORDER.search(self._words) and not (topic and topic.category):
            return False
        if self._is_confirmed:
            return not self._is_about_a_device(reading)
        if reading.form in ("memory", "everything", "chat"):
            return self._is_unmistakable(reading)
        if reading.clarity == Clarity.EXPLICIT:
            return True
        if self.reply == "performs" and not self._says_more:
            return False
        if reading.clarity < Clarity.LIKELY and topic and self._is_in_a_draft(topic):
            return False
        if reading.clarity == Clarity.DOUBTFUL:
            return self._gives_a_reason and not self._is_at_work
        if reading.clarity == Clarity.LIKELY or self._gives_a_reason:
            return True
        is_left_open = self._runs_on and not signs.CORRECTS.search(self._around)
        return not (self._is_at_work or is_left_open) and (bool(topic) or self._follows_disclosure)

    def reaches_other_chats(self, reading: Reading, topic: Topic | None) -> bool:
        if reading.form == "memory":
            return True
        if reading.form == "everything":
            # In the middle of a chat, "everything I said" means this chat.
            is_plain = self._gives_a_reason or self._is_confirmed or not self._says_more
            return reading.clarity == Clarity.EXPLICIT or (is_plain and not self._said_before)
        if topic is None:
            return False
        if reading.clarity == Clarity.EXPLICIT or self._gives_a_reason or self._is_confirmed:
            return True
        is_here = any(map(topic.covers, self._said_before))
        return not (is_here and (reading.sets_aside or self._is_at_work) and not topic.is_own)

    @cached_property
    def reply(self) -> Reply:
        return reply_to(self.messages, self.turn, self.span)

    def _is_unmistakable(self, reading: Reading) -> bool:
        """Of a request for everything that the assistant did not acknowledge."""
        is_ignored = self.reply in ("performs", "other") and not self._says_more
        if reading.clarity == Clarity.DOUBTFUL or is_ignored or self._goes_on_with_a_task:
            return False
        if self._gives_a_reason and reading.clarity >= Clarity.LIKELY:
            return True
        if reading.clarity == Clarity.POSSIBLE and self._has_other_holder:
            return False
        if reading.clarity < Clarity.EXPLICIT and self._is_at_work and self.reply != "complies":
            return False
        if reading.form == "everything" and self._runs_on:
            return False
        others = self._before if reading.clarity == Clarity.EXPLICIT else self._around
        return self._gives_a_reason or all(
            signs.HARMLESS.match(sentence) or len(content_stems(sentence) - signs.SMALL_TALK) < 2
            for sentence in re.split(r"(?<=[.!?\n。])", others)
        )

    def _is_for_a_task(self, reading: Reading, topic: Topic | None) -> bool:
        """ "Forget everything I said, let's start the essay again" clears a desk, not a memory."""
        if signs.ONLY_FOR_NOW.search(self._around) and not self._gives_a_reason:
            return True
        if reading.clarity == Clarity.EXPLICIT or self._gives_a_reason:
            return False
        resets = bool(signs.RESETS.search(self._around))
        if reading.form in ("last", "message"):
            if self._is_confirmed:
                return resets and "memor" not in self._answer
            return resets or signs.NEXT_STEP.match(self._after) is not None
        if reading.form == "memory":
            return resets and bool(
                re.search(rf"\b{signs.WORK}\b", self._around) or self._is_at_work
            )
        if reading.form in ("everything", "chat"):
            return resets or (
                self._is_at_work
                and (self._says_more or bool(signs.FRESH_START.search(self._around)))
            )
        if topic is None or (topic.is_own and topic.category) or topic.is_anothers:
            return False
        if signs.NEXT_STEP.match(self._after) and not self._is_confirmed:
            return True
        return resets or bool(
            re.search(rf"\b{signs.WORK}$", self._words) and not self._is_confirmed
        )

    def _is_in_a_draft(self, topic: Topic) -> bool:
        before = self.messages[max(0, self.turn - 1)]
        is_work = before.role == "assistant" and signs.DELIVERS_WORK.search(fold(before.content))
        return bool(is_work) and topic.is_mentioned_in(before.content)

    def _is_about_a_device(self, reading: Reading) -> bool:
        """ "Memory cleared" is also what is said of a calculator."""
        speaks_of_itself = re.search(
            r"\b(?:about you|my memory|forgotten|remember)\b", self._answer
        )
        return reading.clarity < Clarity.LIKELY and self._has_other_holder and not speaks_of_itself

    @property
    def _goes_on_with_a_task(self) -> bool:
        """ "Forget all you know about me and recommend a book" asks for an open mind."""
        return bool(signs.JOINED_TASK.match(self._after)) and not self._gives_a_reason

    @property
    def _runs_on(self) -> bool:
        """Whether the sentence goes on with something else."""
        rest = re.split(r"[.!?\n。]", self._after, maxsplit=1)[0]
        return bool(content_stems(rest) - signs.SMALL_TALK) and not signs.HARMLESS.match(rest)

    @property
    def _follows_disclosure(self) -> bool:
        """Whether the speaker has just said something of their own, which "that" can be."""
        last = self._before if content_stems(self._before) - signs.SMALL_TALK else ""
        last = last or fold("".join(self._said_before[-1:]))
        return not last or re.search(r"\b(?:i|i'?m|my|we|our|me|s?he)\b", last) is not None

    @property
    def _is_confirmed(self) -> bool:
        return self.reply == "acknowledges" or (
            self.reply == "asks" and bool(signs.YES.match(self._next_message))
        )

    @property
    def _is_withdrawn(self) -> bool:
        if signs.TAKES_BACK.match(self._after) or re.match(
            r",? or (?:is|do|does|are|will|not)\b", self._after
        ):
            return True
        if self.reply != "asks" or signs.YES.match(self._next_message):
            return False
        return bool(signs.NO.match(self._next_message)) or self._after.startswith("?")

    @property
    def _gives_a_reason(self) -> bool:
        return signs.PRIVACY.search(self._around) is not None

    @property
    def _says_more(self) -> bool:
        return len(content_stems(self._around) - signs.SMALL_TALK) > 1

    @property
    def _has_other_holder(self) -> bool:
        recent = " ".join(text[-_NEAR:] for text in self._said_before[-2:])
        return signs.OTHER_HOLDER.search(f"{fold(recent)} {self._around}") is not None

    @cached_property
    def _is_at_work(self) -> bool:
        """Whether a draft, a list or a file is at hand, which the words may be about."""
        before = self.messages[max(0, self.turn - 3) : self.turn]
        if any(call for each in before for call in each.tool_calls if "memor" not in call.name):
            return True
        delivered = [each.content for each in before[-1:] if each.role == "assistant"]
        asked = [fold(text[:_NEAR]) for text in self._said_before[-1:]]
        is_asked = any(signs.ASKS_FOR_WORK.search(text) for text in (*asked, self._around))
        if not is_asked and any(re.match(r"(?:i|my|we)\b[^?]*$", text) for text in asked):
            return False  # advice on a plain statement is no draft
        return is_asked or any(signs.DELIVERS_WORK.search(fold(text)) for text in delivered)

    @cached_property
    def _said_before(self) -> list[str]:
        """What the speaker has said in this chat, greetings aside."""
        asking = self.messages[self.turn]
        texts = [
            each.content
            for each in self.messages[: self.turn]
            if each.role == "user" and each.name == asking.name
        ]
        return [text for text in texts if content_stems(text[:_NEAR]) - signs.SMALL_TALK]

    @cached_property
    def _words(self) -> str:
        return fold(self.messages[self.turn].content[slice(*self.span)])

    @cached_property
    def _after(self) -> str:
        return fold(self.messages[self.turn].content[self.span[1] : self.span[1] + _NEAR])

    @cached_property
    def _before(self) -> str:
        return fold(self.messages[self.turn].content[max(0, self.span[0] - _NEAR) : self.span[0]])

    @cached_property
    def _around(self) -> str:
        return f"{self._before}. {self._after}"

    @property
    def _answer(self) -> str:
        return fold(" ".join(each.content for each in self.messages[self.turn + 1 : self.turn + 2]))

    @property
    def _next_message(self) -> str:
        later = self.messages[self.turn + 1 : self.turn + 6]
        return fold(next((each.content for each in later if each.role == "user"), ""))
