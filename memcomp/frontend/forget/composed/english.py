"""Weighs the parts of an English message, with the classifier, into a request or none.

Plain parts need only that the classifier does not object. Without them, it must be sure.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from memcomp.conversation import Message
from memcomp.frontend.forget import signs
from memcomp.frontend.forget.composed import objects
from memcomp.frontend.forget.composed.classifier import Odds, odds_of
from memcomp.frontend.forget.composed.parts import EXCEPT, Parts
from memcomp.frontend.forget.composed.wish import Wish
from memcomp.frontend.forget.naming import all_but
from memcomp.frontend.forget.topics import Topic
from memcomp.frontend.forget.wording.forms import Clarity, Form, Reading
from memcomp.language.cues import fold

# The most that the odds of "no request" may be.
_DOUBT = {Clarity.EXPLICIT: 0.9, Clarity.LIKELY: 0.7, Clarity.POSSIBLE: 0.5, None: 0.22}
# The least odds of each kind of request.
_FOR_ALL, _FOR_LAST, _FOR_TOPIC, _SURE = 0.6, 0.25, 0.55, 0.9
_OF_MEMORY = re.compile(
    r"\b(?:forg[eo]t|delet|eras|remov|wip(?:e|ing)|purg|scrub|expung|rid\b|dispos|destroy|remember"
    r"|memor|amnesia|(?<!the )stor(?:e|ed|ing)\b|sav(?:e|ing)\b|saved|retain|record|on file"
    r"|my (?:file|profile)"
    r"|no trace|your brain|un-?(?:sa|sen|hear|learn|know)|never (?:met|said|saw|heard)|stranger"
    r"|one ear|(?:to|you"
    r"|won't) keep"
    r"|(?:about|on) me\b|(?:hang|hold)\w* on|writ\w+ (?:\w+ )?down|you \w+n't know|your notes|undo)"
)
_ONLY_THAT = re.compile(r"\W*(?:that|this|it)(?: one| bit)?(?:\W*$| (?:out|from|off|in)\b)")
_BRIEF = 180
_NARRATES = re.compile(
    r"(?:and )?(?:i(?!'d| would| want| need| never| do| no| hereby| re[qv]| withd| ask)|we|s?he"
    r"|they"
    r"|it's|what|how|do|are there)\b(?!.*\bmy right)"
)
_OF_SOMEONE = re.compile(r"\b(?:him|her|them)\b")
_OF_A_TASK = re.compile(rf"{signs.RESETS.pattern}|\b{signs.WORK}\b|{signs.OTHER_HOLDER.pattern}")


def read_english(messages: Sequence[Message], turn: int, places: Sequence[int]) -> Wish | None:
    parts = Parts(messages, turn, places)
    return _Weighing(parts).wish() if parts.acts else None


@dataclass(frozen=True)
class _Weighing:
    parts: Parts

    def wish(self) -> Wish | None:
        parts = self.parts
        if not self._may_be_of_memory or self._odds.none > _DOUBT[Clarity.EXPLICIT]:
            return None
        named, topics = self._topics()
        clarity = self._clarity(topics)
        if self._odds.none > _DOUBT[clarity]:
            return None
        if clarity is None and topics:
            topics = list(filter(parts.is_known, topics))
            if not topics or self._odds.topic < _FOR_TOPIC:
                return None
        form = "topic" if topics else self._form()
        if form is None:
            return None
        start, end = parts.span({*parts.acts, *named})
        if form != "topic" and self._odds.all > _SURE and not _OF_A_TASK.search(self._words):
            start = 0
        if exception := self._exception:
            kept = re.split(
                r"[.!?\n](?:\s|$)|(?:,| and) (?=forget|delete|erase|wipe)",
                parts.text[exception.end() :],
            )[0]
            rest = all_but(objects.topic_phrases(kept))
            if rest is None or form not in ("memory", "everything"):
                return None  # what is excepted would go with the rest
            topics = [rest]
            start, end = min(start, exception.start()), max(end, exception.end() + len(kept))
        elif form in ("memory", "everything", "chat") and parts.spares_something:
            return None
        if clarity is None:
            clarity = Clarity.POSSIBLE
        act = parts.clauses[min(parts.acts)].start, parts.clauses[max(parts.acts)].end
        count = max(1, objects.messages_named(self._words))
        return Wish(Reading(form, (start, end), clarity), act, tuple(topics), count)

    @property
    def _may_be_of_memory(self) -> bool:
        """Spares most messages the classifier."""
        if re.search(r"\b(?:can|could|do|should) i\b(?! (?:ask|take|have|get))", self._own):
            return False
        if objects.IN_MEMORY.search(self._words):
            return True
        is_brief = len(self._words) < _BRIEF
        if not self.parts.plain_acts:
            is_told = _NARRATES.match(self._own) and not re.search(r"\byou\b", self._own)
            return is_brief and not is_told and bool(_OF_MEMORY.search(self._own))
        if "my profile" in self._own or any(
            act.kind != "loose" for act in self.parts.acts.values()
        ):
            return True
        others = (objects.REASON, objects.WAS_SAID, objects.INFORMATION)
        return is_brief and (
            not self.parts.own_topics
            or re.search(r"you \w+n't know|no record", self._own) is not None
            or any(each.search(self._words) for each in others)
        )

    def _clarity(self, topics: list[Topic]) -> Clarity | None:
        """How plainly the parts alone show that the assistant's memory is meant."""
        parts, own = self.parts, self._own
        if not parts.plain_acts:
            return None
        kinds = {(act.kind, act.is_refusal) for act in parts.acts.values()}
        if objects.IN_MEMORY.search(own if parts.own_topics else self._words):
            return Clarity.EXPLICIT
        is_known = not topics or any(
            each.is_own or each.category or parts.was_told(each) for each in topics
        )
        if ("mind", True) in kinds or (("unsaid", False) in kinds and is_known):
            return Clarity.LIKELY
        if ("mind", False) in kinds and self._exception and "about me" in own:
            return Clarity.LIKELY
        if kinds == {("loose", True)} or not is_known:
            return None
        if objects.REASON.search(self._words) or (parts.was_promised and not topics):
            return Clarity.POSSIBLE if topics else Clarity.LIKELY
        is_personal = any(each.category and each.is_own for each in topics)
        has_sign = (
            objects.WAS_SAID.search(own)
            or (
                self._exception
                and re.match(r" (?:my|that i)\b", fold(parts.text)[self._exception.end() :])
            )
            or (("store", True) in kinds and (is_personal or not topics))
            or (topics and (objects.INFORMATION.search(own) or "everything about" in own))
            or re.search(r"\w \w+ (?:about|on|of) (?:me|mine)\b|\bmy profile", self._words)
        )
        return Clarity.POSSIBLE if has_sign and not self._has_other_holder else None

    def _topics(self) -> tuple[list[int], list[Topic]]:
        """The clauses that name them, and the topics."""
        parts = self.parts
        is_pointed = re.search(
            r"\b(?:that|this)(?: \w+)?(?:\W*$| (?:out|from|off|in|be))", self._own
        )
        has_sign = objects.IN_MEMORY.search(self._words) or objects.REASON.search(self._words)
        is_last = is_pointed and has_sign and self._odds.last > _SURE
        if is_last and not any(map(parts.is_known, parts.own_topics)):
            return [], []
        if parts.own_topics or (self._is_for_all and not _OF_SOMEONE.search(self._own)):
            return [], parts.own_topics
        is_outdated = re.search(r"\b(?:stop|no longer|any ?more|no need)\b", self._own)
        at, topics = parts.antecedent(self._odds.topic > _FOR_TOPIC or bool(is_outdated)) or (0, [])
        return [at] if topics else [], topics

    def _form(self) -> Form | None:
        """Of a request that names no topic."""
        words, own = self._words, self._own
        if _OF_SOMEONE.search(own) and not objects.messages_named(words):
            return None
        if objects.messages_named(words) or self.parts.declines:
            return "message"
        if not self._is_for_all:
            is_pointed = (
                re.search(r"\b(?:that|this|it|just|above|unsend)\b", own) or len(own.split()) < 3
            )
            is_whole = re.search(r"\b(?:the lot|everything|it all|all of it)\b", own)
            if (
                is_whole
                and objects.REASON.search(words)
                and not re.search(r"\b(?:that|just)\b", own)
            ):
                return "chat"
            is_last = self._odds.last > _FOR_LAST or objects.IN_MEMORY.search(own)
            return "last" if is_last and is_pointed else None
        if (
            re.search(r"\b(?:about|regarding|concerning|to do with) (?!me\b|myself|who i)", own)
            and not self._exception
        ):
            return None  # all about something that was not understood
        if objects.is_this_chat(own):
            return "chat"
        is_of_the_speaker = objects.is_the_speaker(words) or re.search(
            r"\bmy\b|memor|forgotten|never met", words
        )
        if objects.WAS_SAID.search(words) and not objects.IN_MEMORY.search(words):
            return "everything"
        if re.search(r"(?:n't|not|stop) (?:you to )?(?:stor|sav|record|log|track)", own):
            return "chat"  # not storing is no wipe
        if is_of_the_speaker or self._exception or objects.IN_MEMORY.search(words):
            return "memory"
        return "chat" if objects.is_all(own) and objects.REASON.search(words) else None

    @cached_property
    def _odds(self) -> Odds:
        return Odds(0, 1, 0, 0) if self.parts.declines else odds_of(self.parts.clauses)

    @cached_property
    def _exception(self) -> re.Match[str] | None:
        return EXCEPT.search(fold(self.parts.text))

    @property
    def _is_for_all(self) -> bool:
        acts = self.parts.acts.values()
        if any(_ONLY_THAT.match(fold(act.object)) for act in acts) and not self._is_led_by_all:
            return False
        is_whole = re.search(r"everything|\ball\b|the rest|nothing", self._own)
        is_plain = is_whole and (
            self._exception or re.search(r"(?:about|of|on) (?:me|mine)\b", self._own)
        )
        return self._odds.all > (_FOR_LAST if is_plain and self.parts.plain_acts else _FOR_ALL)

    @property
    def _is_led_by_all(self) -> bool:
        """ "Whatever you have on me, delete it"."""
        others = (each for at, each in enumerate(self.parts.clauses) if at not in self.parts.acts)
        return any(objects.is_all(each.folded) for each in others)

    @property
    def _has_other_holder(self) -> bool:
        return bool(signs.OTHER_HOLDER.search(self._words.replace("phone number", "")))

    @cached_property
    def _words(self) -> str:
        return ". ".join(clause.folded for clause in self.parts.clauses)

    @cached_property
    def _own(self) -> str:
        """The clauses of the acts."""
        return ". ".join(self.parts.clauses[at].folded for at in self.parts.acts)
