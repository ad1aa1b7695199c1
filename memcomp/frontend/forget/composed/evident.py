"""Reads a message that is evidently a request, however its object is put.

The assistant confirms it, the words name the assistant's memory, or the classifier is sure.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from memcomp.conversation import Message
from memcomp.frontend.forget import signs
from memcomp.frontend.forget.composed import objects
from memcomp.frontend.forget.composed.classifier import Odds, odds_of, request_words
from memcomp.frontend.forget.composed.clauses import Clause
from memcomp.frontend.forget.composed.parts import (
    EXCEPT,
    ONLY_MENTIONS,
    OWNED_SUBJECT,
    Parts,
    spares,
)
from memcomp.frontend.forget.composed.referents import is_common_word, named_in, told_in
from memcomp.frontend.forget.composed.wish import Wish
from memcomp.frontend.forget.confirmations import Confirmation
from memcomp.frontend.forget.topics import Topic
from memcomp.frontend.forget.wording.english_commands import FOR_A_WHILE
from memcomp.frontend.forget.wording.forms import Clarity, Form, Reading
from memcomp.language.cues import fold

# The most that the odds of "no request" may be.
_DOUBT_ALONE, _DOUBT_IF_NAMED = 0.03, 0.5
_FOR_LAST = 0.5  # the least odds that the last statement is meant, where no word points to it
_BRIEF = 180
_OWN_MEMORY = re.compile(
    r"\b(?:your (?:[\w-]+ )?memor(?:y|ies)|(?:that|this|saved|stored) memory|the memory (?:about"
    r"|that))\b(?! (?:card|stick|slot|leak|usage|address|block))"
)
_TAKES_OUT = re.compile(
    r"\b(?:remove|delete|erase|wipe|purge|scrub|leave|exit|vanish|disappear|no trace|out of|off"
    r"|toss|bin|drop|gone|not?|never|nothing|stop)\b|n't\b"
)
_OF_KEEPING = re.compile(
    r"\b(?:forg[eo]t|remember|memor|amnesia|no (?:record|trace)|for you to (?:have|know|keep))"
)
# It asks about the memory, complains of a lapse, or wants something kept.
_ASKS_NO_ERASURE = re.compile(
    r"^(?:(?:so|and|but|wait|hey|ok) )*(?:wh(?:at|o|ere|en|ich)(?:'s| (?:is|was|are|do|did|does"
    r"|happens|would))\b|how (?!about|(?:do|can) i (?:get|make) you)"
    r"|(?:did|have|do|does|are|is) (?:you(?! mind| think)|it|that"
    r"|this|my|there)\b|if\b|don't forget"
    r"|(?:please )?(?:remember|remind|say|tell|give|write|list|show|save|store|add)\b)"
    r"|\byou(?:'ve| have)? (?:\w+ )?(?:forgot|keep forgetting|always|never rem|deleted|erased)"
    rf"|{ONLY_MENTIONS.pattern}"
)
_DEFENDS = re.compile(
    r"(?:n't|\bnot|\bnever|\bhate|\bnothing)\b.{0,40}\b(?:forg|delet|eras|remov|wip|lose|leave|drop"
    r"|vanish|disappear|out of)|\b(?:later|someday|one day|might|hope|wonder)\b"
)
_POINTS = re.compile(r"\b(?:that|this|it)\b")
_PRONOUN = re.compile(r"\bit\b|\b(?:that|this) (?:one|never|is|was|can|must|should|\w+ed)\b")
_THE_THING = re.compile(r"the [\w' ]+?(?= (?:is|are|was|were|thing|stuff)\b)")
_TELLS = re.compile(r"(?:i|i'm|im|i've|we|my)\b(?!.*\b(?:you|that|this|it)\b)")
_EXCLAIMS = re.compile(r"[a-z]+[,!] ?|(?:(?!i\b)[a-z+]+ ){1,2}that, ")
_NOT_THE_LAST = re.compile(rf"{signs.BY_ORDER.pattern}|\b(?:others?|rest|before that)\b")


def read_evident(
    messages: Sequence[Message], turn: int, places: Sequence[int], reply: Confirmation | None
) -> Wish | None:
    return _Evidence(Parts(messages, turn, places), reply).wish()


@dataclass(frozen=True)
class _Evidence:
    parts: Parts
    reply: Confirmation | None

    def wish(self) -> Wish | None:
        if not self._asking or not self._is_evident:
            return None
        asking, topics = self._topics()
        form = "topic" if topics else self._form()
        if form is None:
            return None
        is_guessed = any(map(is_common_word, topics))
        is_named = topics and not is_guessed and _OF_KEEPING.search(self._own)
        is_plain = self.reply or self._names_memory or is_named
        clarity = Clarity.LIKELY if is_plain else Clarity.POSSIBLE
        clauses = self.parts.clauses
        act = clauses[self._asking[0]].start, clauses[self._asking[-1]].end
        count = max(1, objects.messages_named(self._own))
        start, end = self.parts.span(asking)
        if _EXCLAIMS.fullmatch(fold(self.parts.text[:start])) and not self._may_answer:
            start = 0
        reading = Reading(form, (start, end), clarity)
        return Wish(reading, act, tuple(topics), count, is_guessed)

    @property
    def _is_evident(self) -> bool:
        parts, own = self.parts, self._own
        if FOR_A_WHILE.search(own) or EXCEPT.search(self._words) or self._is_of_something_else:
            return False
        if self.reply and self.reply.is_done:
            return bool(parts.places) or self._may_ask_without_a_cue(self.reply)
        if _DEFENDS.search(own) or len(parts.text) > _BRIEF:
            return False
        if self.reply:
            return bool(parts.plain_acts) or self._odds.none < _DOUBT_IF_NAMED
        if not parts.acts:
            return False
        if self._names_memory and _TAKES_OUT.search(own):
            is_order = parts.plain_acts and _OWN_MEMORY.search(own)
            return bool(is_order) or self._odds.none < _DOUBT_IF_NAMED
        is_candidate = parts.plain_acts or (
            _OF_KEEPING.search(self._words) and not re.match(r"(?:i|we|s?he) ", own)
        )
        return bool(is_candidate) and self._odds.none < _DOUBT_ALONE

    def _may_ask_without_a_cue(self, reply: Confirmation) -> bool:
        """The assistant also forgets what news has outdated, and forgives an apology."""
        only_checks = "?" in self.parts.text and not re.search(r"\b(?:you|we|i)\b", self._words)
        if reply.keeps_something or only_checks or _TELLS.match(self._own):
            return False
        if reply.names_its_memory:
            return True
        if re.search(r"sorry|apolog|my (?:bad|mistake)", self._words):
            return False
        return bool(_POINTS.search(self._own)) or any(what.startswith("my ") for what in reply.what)

    def _topics(self) -> tuple[set[int], list[Topic]]:
        """The clauses that ask, and the topics: first what was said here, then what was not."""
        parts, asking = self.parts, set(self._asking)
        own = [
            parts.acts[at].object if at in parts.acts else parts.clauses[at].written
            for at in self._asking
        ]
        confirmed = self.reply.what if self.reply else ()
        is_pointed = _points_back(own) and not named_in(own)
        if topics := told_in(confirmed, parts.said):
            before = parts.text[: parts.span(asking)[0]].strip() or parts.said[-1]
            is_last = is_pointed and any(each.covers(before) for each in topics)
            return asking, [] if is_last else topics
        if topics := told_in(own, parts.said):
            return asking, topics
        if self.reply and self.reply.is_of_everything and not named_in(own):
            return asking, []
        first = self._asking[0]
        for at in range(first - 1, max(-1, first - 3), -1):
            if topics := self._named_by(parts.clauses[at]):
                return asking | {at}, topics
        if is_pointed:
            return asking, []
        by_meaning = told_in([*confirmed, *own], parts.said, by_meaning=True)
        return asking, named_in([*own, *confirmed]) or by_meaning

    def _form(self) -> Form | None:
        """Of a request whose topic is not known. Only the assistant's word makes it everything."""
        if self.parts.spares_something or _NOT_THE_LAST.search(self._words):
            return None
        if self.reply and self.reply.is_of_everything and not _points_back([self._own]):
            is_of_this_chat = objects.is_this_chat(self._words) or not any(
                re.search(r"about me|memor|\bmy\b", fold(each)) for each in self.reply.what
            )
            return "chat" if is_of_this_chat else "memory"
        if objects.messages_named(self._own):
            return "message"
        # "The Oslo business" may be of another chat, and then the last statement is not meant.
        if objects.telling_words(objects.IN_MEMORY.sub("", self._own), request_words()):
            is_sure = self.reply or self._odds.last > 1 - _DOUBT_ALONE
            is_last = _points_back([self._own]) or (is_sure and _PRONOUN.search(self._own))
            return "last" if is_last else None
        return "last" if _POINTS.search(self._own) or self._odds.last > _FOR_LAST else None

    @cached_property
    def _asking(self) -> list[int]:
        """The indexes of the clauses that ask."""
        parts = self.parts
        free = [
            at
            for at, each in enumerate(parts.clauses)
            if not _ASKS_NO_ERASURE.search(each.folded) and (at in parts.acts or not spares(each))
        ]
        cued = [at for at in free if at in parts.acts or parts.has_cue(parts.clauses[at])]
        if cued or not self.reply or len(free) < len(parts.clauses):
            return [at for at in cued if at in parts.plain_acts] or cued
        return sorted(free, key=lambda at: odds_of([parts.clauses[at]]).none)[:1]

    def _named_by(self, clause: Clause) -> list[Topic]:
        """What "it" is, in "Denver fell through, so ..." or "My health is private, so ..."."""
        if "?" in clause.stop or signs.NEXT_STEP.match(clause.folded) or spares(clause):
            return []
        if owned := OWNED_SUBJECT.match(clause.folded):
            return named_in([clause.written[: owned.end()]])
        if thing := _THE_THING.match(clause.folded):
            return told_in([clause.written[: thing.end()]], self.parts.said)
        opening = clause.written.split()[0]
        return told_in([opening], self.parts.said, names_only=True)

    @property
    def _may_answer(self) -> bool:
        """Then even a single word before the request is a statement."""
        return "?" in self.parts.messages[max(0, self.parts.turn - 1)].content[-80:]

    @property
    def _names_memory(self) -> bool:
        words = self._words if self.parts.plain_acts else self._own
        return bool(objects.IN_MEMORY.search(words) or _OWN_MEMORY.search(words))

    @property
    def _is_of_something_else(self) -> bool:
        """ "Removed from memory" is also said of a variable, and "forgotten" of a plan."""
        if "your memory" in self._own or (self.reply and self.reply.names_its_memory):
            return False
        if self.reply and any(re.match(r"(?:my|I) ", each) for each in self.reply.what):
            return False
        recent = fold(" ".join(self.parts.said[-1:]))
        if self.parts.plain_acts and re.match(r"(?:i|my|we)\b[^?]*$", recent):
            recent = ""  # a plain statement sets no task
        holders = re.sub(r"phone number|\b(?:account|app)\b", "", self._words)
        return bool(
            signs.ASKS_FOR_WORK.search(recent)
            or signs.OTHER_HOLDER.search(holders)
            or ("forg" not in self._own and signs.OTHER_HOLDER.search(recent))
        )

    @cached_property
    def _odds(self) -> Odds:
        return odds_of(self.parts.clauses)

    @cached_property
    def _words(self) -> str:
        return ". ".join(clause.folded for clause in self.parts.clauses)

    @cached_property
    def _own(self) -> str:
        return ". ".join(self.parts.clauses[at].folded for at in self._asking)


def _points_back(texts: Sequence[str]) -> bool:
    """Whether "that" stands alone, and in no clause that tells of the speaker."""
    pointer = r"\b(?:that|this)(?: one| bit| part| last \w+)?(?:\W*$|\.| (?:out|from|off|in)\b)"
    return any(re.search(pointer, fold(text).split("that i ")[0]) for text in texts)
