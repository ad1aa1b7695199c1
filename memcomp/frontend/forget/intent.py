"""Whether a user's own words are about the assistant's memory, and how far they then reach.

The wider the erasure, the more it takes.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from memcomp.conversation import Message
from memcomp.frontend.forget.replies import Reply, reply_to
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.forget.topics import Topic
from memcomp.frontend.forget.wording.forms import Clarity, Reading
from memcomp.language.cues import Span, fold

_NEAR = 300
_WORK = (
    r"(?:essay|draft|paragraph|sentence|letter|e-?mail|poem|story|script|code|function|query"
    r"|outline|intro\w*|conclusion|section|chapter|slide|report|post|bio|cv|resume|résumé|list"
    r"|itinerary|plan|recipe|design|layout|speech|toast|logo|table|spreadsheet|calendar|file"
    r"|document|tone|format\w*|caption|headline|title|bullet|line|column|task|problem|approach"
    r"|version|menu|schedule|project)s?"
)
_RESETS = re.compile(
    r"\b(?:start|begin|try|do|go)\w* (?:[\w']+ ){0,4}?(?:again|over|afresh|anew|from (?:scratch"
    r"|the \w+))|\b(?:restart|redo|rewrite|rework|instead|new (?:plan|idea|approach|task|topic"
    r"|brief|direction)|change of plans?|different (?:approach|direction|angle|idea)|drawing board"
    r"|square one)\b|empe[cz]\w+ de (?:nuevo|cero)|de nuevo|otra vez|von vorne?|noch ?mal|neu an"
    r"|重新|重来|从头|やり直|最初から"
)
_FRESH_START = re.compile(r"\b(?:fresh|clean slate|blank slate)\b")
_ONLY_FOR_NOW = re.compile(
    r"\b(?:for (?:a (?:moment|second|sec|minute)|this (?:one|question|answer|task|exercise)|now)"
    r"|just this once|unbiased|as if i (?:were|was))\b"
)
_PRIVACY = re.compile(
    r"priva(?:te|cy)|\bpersonal\b|confidential|sensitive|gdpr|ccpa|right to (?:be forgotten"
    r"|erasure)|shouldn'?t have (?:said|told|shared|mentioned)|didn'?t mean to (?:say|tell|share"
    r"|send)|overshar|\b(?:stored|storing|remembered|remembering|on record|your memory)\b|\btmi\b"
    r"|wrong chat|(?:don'?t|not) (?:want|like|comfortable)[\w ]{0,12} you (?:to )?(?:know|keep|hav"
    r"|remember|stor)"
)
_OTHER_HOLDER = re.compile(
    r"\b(?:i?phone|android|ipad|tablet|laptop|macbook|computer|pc|device|router|printer|calculator"
    r"|console|xbox|playstation|kindle|watch|camera|thermostat|tv|gpu|cuda|ram|cache|browser|chrome"
    r"|database|db|sql|postgres\w*|mysql|redis|table|server|disk|drive|sd card|app|website|account"
    r"|subscription|facebook|instagram|google|amazon|tiktok|twitter|linkedin|spotify|uber|reddit"
    r"|company|broker|retailer|support|arduino|buffer|array|variable|python|matlab|notebook|repo"
    r"|móvil|teléfono|cuenta|handy|konto|datenbank)s?\b|手机|电脑|账[户号]|数据库|スマホ|パソコン"
)
_ASKS_FOR_WORK = re.compile(
    r"(?:^|[.!?,:] |\b(?:you|please|me|to|now|let's|also) )(?:write|draft|edit|rewrite|revise|add"
    r"|create|compose|generate|insert|put|make|fix|shorten|schedule|book|format|update|change|plan"
    rf"|build|polish|proofread|brainstorm)\b(?<!\bi make)|\b(?:my|this|the|our|an?) "
    rf"(?:\w+ )?{_WORK}\b"
)
_DELIVERS_WORK = re.compile(
    r"```|\bhere(?:'s| is| are)\b|\bi(?:'ve| have)? (?:added|created|drafted|written|scheduled"
    r"|booked|inserted|updated|included|put)\b|\A\W*(?:added|created|scheduled|dear)\b"
)
_TAKES_BACK = re.compile(
    r"\W*(?:(?:no|wait|actually|lol|haha|oh|hmm|nah)\W+)*(?:just kidding|only joking|jk\b|kidding"
    r"|never ?mind\W*$|don'?t(?: do (?:that|it))?(?:\W*$|[,.!])|keep (?:it|them|everything)"
    r"|cancel that)"
)
_YES = re.compile(r"\W*(?:yes|yeah|yep|yup|sure|please|ok|okay|do it|go ahead|confirm|i'?m sure)")
_NO = re.compile(
    r"\W*(?:(?:actually|wait|hmm|oh)\W+)*(?:no\b|nope|nah|don'?t|never ?mind|keep|cancel|not)"
)
_SMALL_TALK = content_stems("morning evening afternoon today quick question favour goodbye bye")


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
        if reading.clarity == Clarity.EXPLICIT:
            return reading.form != "memory" or self._is_confirmed or not self._is_for_another
        if self._is_confirmed:
            return not (self.reply == "acknowledges" and self._is_about_a_device(reading))
        if self.reply == "performs" and not self._says_more:
            return False
        if reading.clarity == Clarity.DOUBTFUL:
            return self._gives_a_reason and reading.form != "memory" and not self._is_at_work
        if reading.form in ("memory", "everything", "chat"):
            is_plain = reading.clarity == Clarity.LIKELY or not self._has_other_holder
            return is_plain and (self._gives_a_reason or not self._is_at_work)
        return reading.clarity == Clarity.LIKELY or self._gives_a_reason or not self._is_at_work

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

    def _is_for_a_task(self, reading: Reading, topic: Topic | None) -> bool:
        """ "Forget everything I said, let's start the essay again" clears a desk, not a memory."""
        if _ONLY_FOR_NOW.search(self._around) and not self._gives_a_reason:
            return True
        if reading.clarity == Clarity.EXPLICIT or self._gives_a_reason:
            return False
        resets = bool(_RESETS.search(self._around))
        if reading.form == "memory":
            return resets and bool(re.search(rf"\b{_WORK}\b", self._around) or self._is_at_work)
        if reading.form in ("everything", "chat"):
            return resets or (
                self._is_at_work and (self._says_more or bool(_FRESH_START.search(self._around)))
            )
        if topic is None or (topic.category and topic.is_own):
            return False
        return resets or bool(re.search(rf"\b{_WORK}$", self._words) and not self._is_confirmed)

    def _is_about_a_device(self, reading: Reading) -> bool:
        """ "Memory cleared" is also what is said of a calculator."""
        speaks_of_itself = re.search(
            r"\b(?:about you|my memory|forgotten|remember)\b", self._answer
        )
        return reading.clarity < Clarity.LIKELY and self._has_other_holder and not speaks_of_itself

    @property
    def _is_for_another(self) -> bool:
        """ "Erase your memory" may be the words of a manual, or be followed by a task."""
        is_joined = re.match(
            r" (?:and|then) (?!start|let|confirm|forget|delete|don|never)", self._after
        )
        return bool(is_joined) and not self._gives_a_reason

    @property
    def _is_confirmed(self) -> bool:
        return self.reply == "acknowledges" or (
            self.reply == "asks" and bool(_YES.match(self._next_message))
        )

    @property
    def _is_withdrawn(self) -> bool:
        if _TAKES_BACK.match(self._after):
            return True
        if self.reply != "asks" or _YES.match(self._next_message):
            return False
        return bool(_NO.match(self._next_message)) or self._after.startswith("?")

    @property
    def _gives_a_reason(self) -> bool:
        return _PRIVACY.search(self._around) is not None

    @property
    def _says_more(self) -> bool:
        return len(content_stems(self._around) - _SMALL_TALK) > 1

    @property
    def _has_other_holder(self) -> bool:
        recent = " ".join(text[-_NEAR:] for text in self._said_before[-2:])
        return _OTHER_HOLDER.search(f"{fold(recent)} {self._around}") is not None

    @cached_property
    def _is_at_work(self) -> bool:
        """Whether a draft, a list or a file is at hand, which the words may be about."""
        before = self.messages[max(0, self.turn - 3) : self.turn]
        if any(call for each in before for call in each.tool_calls if "memor" not in call.name):
            return True
        delivered = [each.content for each in before[-1:] if each.role == "assistant"]
        asked = [fold(text[:_NEAR]) for text in self._said_before[-1:]]
        is_asked = any(_ASKS_FOR_WORK.search(text) for text in (*asked, self._around))
        return is_asked or any(_DELIVERS_WORK.search(fold(text)) for text in delivered)

    @cached_property
    def _said_before(self) -> list[str]:
        """What the speaker has said in this chat, greetings aside."""
        asking = self.messages[self.turn]
        texts = [
            each.content
            for each in self.messages[: self.turn]
            if each.role == "user" and each.name == asking.name
        ]
        return [text for text in texts if content_stems(text[:_NEAR]) - _SMALL_TALK]

    @cached_property
    def _words(self) -> str:
        return fold(self.messages[self.turn].content[slice(*self.span)])

    @cached_property
    def _after(self) -> str:
        return fold(self.messages[self.turn].content[self.span[1] : self.span[1] + _NEAR])

    @cached_property
    def _around(self) -> str:
        before = self.messages[self.turn].content[max(0, self.span[0] - _NEAR) : self.span[0]]
        return f"{fold(before)}. {self._after}"

    @property
    def _answer(self) -> str:
        return fold(" ".join(each.content for each in self.messages[self.turn + 1 : self.turn + 2]))

    @property
    def _next_message(self) -> str:
        later = self.messages[self.turn + 1 : self.turn + 6]
        return fold(next((each.content for each in later if each.role == "user"), ""))
