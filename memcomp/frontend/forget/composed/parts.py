"""The parts of an English message that may be a request: its acts, and what they are about."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from memcomp.conversation import Message
from memcomp.frontend.forget import signs
from memcomp.frontend.forget.composed import objects
from memcomp.frontend.forget.composed.acts import Act, act_in
from memcomp.frontend.forget.composed.classifier import request_words
from memcomp.frontend.forget.composed.clauses import Clause, clauses_of
from memcomp.frontend.forget.naming import topic_of
from memcomp.frontend.forget.subjects import PERSON
from memcomp.frontend.forget.topics import Topic
from memcomp.frontend.forget.wording.english_commands import ELSEWHERE, FOR_A_WHILE, NOT_MEANT
from memcomp.language.cues import Span, fold

_READ_WHOLE = 140  # of a longer message, only the clauses with a cue
EXCEPT = re.compile(
    r"\b(?:except(?: for)?|(?:apart|aside) from|other than|besides|save for|but (?:not|keep|leave"
    r"|remember)|(?:(?<=me )|(?<=me, )|(?<=thing )|(?<=all ))but(?= my| the| that i)"
    r"|(?:only|just) (?:keep|remember|leave)|(?:keep|remember) "
    r"(?:only|just))\b"
)
# Where a clause beside the request names what its "it" is.
_NAMES = re.compile(
    r"\b(?:(?:t(?:ell|old|elling)|g(?:ive|ave|iven)) you|br(?:ing|ought)\w* up|mention\w*"
    r"|discuss\w*|shar(?:e|ed|ing)|(?:said|say|saved|stored|noted)(?: \w+)? about|i said|business "
    r"that|you(?: \w+){0,3} (?:know|remember|have))\b(?! (?:that|this|it|him|her|them)$)"
    r"(?P<object>.+?)(?: (?:with|to) \w+)?$"
)
_HEADS = re.compile(
    r"(?:(?:oh|ok|and|also|so|actually) )*(?:about|re|regarding|as for|the|that|those|my|all"
    r"|(?:any|every)thing|what(?:ever)?)\b(?!.*\b(?:is|are|was|were|has|can|will|uses|\w+ed)\b)"
    r"(?!'s)"
)
OWNED_SUBJECT = re.compile(r"my [\w' ]+?(?= (?:is|are)(?:n't)? (?:my own|no|some|priv|pers))")
_SPARES = re.compile(
    r"^(?!.*(?:n't|\b(?:not?|never|stop|out|off|nothing|none))\b).*\b(?:keep|kept|stays?|leave"
    r"|remember|fine|know)\b|(?:n't|\bnot|\bnever) (?:\w+ ){0,3}(?:forget|delete|erase|remove"
    r"|lose)\b"
    r"|\bdon't mind"
)
_WILL_REMEMBER = re.compile(
    r"\b(?:i(?:'ll| will|'ve| have)|shall i|should i|me to) (?:\w+ )?(?:remember|saved?|noted?"
    r"|stored?|keep (?:that|it|this) in mind|ma[dk]e a note)|\bmemory updated|^noted\W*$"
)
_DECLINES = re.compile(
    r"(?:(?:oh|no|please|actually|what|wait) )*(?:don't|do not|(?:i'd )?rather you didn't|undo)"
    r"(?: please| do that| that)?"
)
_FROM_ELSEWHERE = re.compile(
    r"(?<!apart )(?<!aside )\b(?:from|off|out of) (?:the|this|my|his|her|their) (?!record\b"
    r"|minutes|(?:last|whole) |chat|conv|mem)"
    r"|\b(?:on|in|at|from|to|by) (?-i:[A-Z][a-z])",
    re.IGNORECASE,
)
# It speaks of forgetting, but longs for it, fears it, gives thanks or finds something missing.
ONLY_MENTIONS = re.compile(
    r"\b(?:wish|if only) (?:i|we) could\b|\b(?:don't|do not|never) let\b.*\b(?:slip|fall|fade|drop"
    r"|leave|go)\b|\bthank(?:s| you) for \w+ing\b|\bwhy\b.*(?:n't|\bnot)\b.*\bin your\b"
    r"|^(?:that|this|it|my \w+)(?: is|'s| was)(?: still)?(?:n't| not) (?:\w+ )?in your\b"
)
_FOR_ANOTHER_END = re.compile(r"^\W*(?:to|how to|me to)\b|\b(?:instructions?|prompts?|rules)\b|__")
_EMPHASIS = re.compile(
    r"please|thanks|thx|ok|okay|\w+ly|for good|forever|all of it|understood|(?:fix|change) that"
)
# Of what was said before, or of the telling of it.
_COMMENTS = re.compile(
    r"^(?:(?:oh|ugh|wait|hm+|and|but) )*(?:(?:that|this)(?: \w+)? (?:could|might|would|is"
    r"|was) (?!my |because)"
    r"|(?:for the|to be|on|in all) (?!.*\b(?:i|my|we)\b)|hang on|hold on)"
    r"|\b(?:typed|wrote|said|sent|shared|told you|pasted|posted) (?:that|this)(?: here"
    r"| without \w+| by \w+)?$"
    r"|^that last \w+ was|^that(?: \w+)? was (?:only|a lot)|\bfor you to (?:have|know|keep)\b"
    r"|\bneeded to say it|\bi (?:shouldn't|should not|had no right to)(?: be"
    r"| have)? (?:put|tell|told|shar|spread"
    r"|post)"
)
_DISCLOSES = re.compile(
    r"\b(?:i(?:'m| am| have| was|'ve| had| got| did| made)|my \w+ (?:is|was|has)) (?!not|giv|hand"
    r"|pass|say|said|just|supposed|\w*ing (?:my|the) right|worried|un)"
)


@dataclass(frozen=True)
class Parts:
    messages: Sequence[Message]
    turn: int
    places: Sequence[int]  # of the cues

    @cached_property
    def clauses(self) -> list[Clause]:
        return list(clauses_of(self.text))

    @cached_property
    def plain_acts(self) -> dict[int, Act]:
        """By their clauses' indexes."""
        is_brief = len(self.text) < _READ_WHOLE
        acts = {
            at: act_in(each.folded, each.written)
            for at, each in enumerate(self.clauses)
            if is_brief or self.has_cue(each)
        }
        if self.declines:
            return dict.fromkeys(acts, Act("unsaid", ""))
        return {at: act for at, act in acts.items() if act}

    @cached_property
    def acts(self) -> dict[int, Act]:
        """The plain ones or else the clauses with a cue, but for those about something else."""
        acts = self.plain_acts or {
            at: Act("loose", clause.written)
            for at, clause in enumerate(self.clauses)
            if self.has_cue(clause) and not spares(clause)
        }
        return {
            at: act._replace(object=act.object[: len(EXCEPT.split(fold(act.object))[0])])
            for at, act in acts.items()
            if act.kind != "lapse" and not _is_about_something_else(act, self.clauses[at])
        }

    @cached_property
    def own_topics(self) -> list[Topic]:
        named = topics_in(act.object for act in self.acts.values())
        topics = (each if self.is_known(each) else self._known_word(each) for each in named)
        return [each for each in topics if self.is_known(each) or self._is_a_thing(each)]

    def antecedent(self, is_likely: bool) -> tuple[int, list[Topic]] | None:
        """A clause that names what "it" is. If that `is_likely`, any that recalls earlier words."""
        first, last = min(self.acts), max(self.acts)
        if self.clauses[last].stop == ":" and not self.acts[last].is_refusal:
            listed = re.split(r"[.!?](?:\s|$)", self.text[self.clauses[last].end + 1 :])[0]
            return last + 1, topics_in([listed])
        for at, words, must_recall in self._lead_up(first, is_likely):
            topics = [each for each in topics_in([words]) if not must_recall or self.was_told(each)]
            if topics:
                return at, topics
        if any(re.search(r"\b(?:him|her)\b", fold(act.object)) for act in self.acts.values()):
            return first, topics_in([self._last_person()])
        return None

    def was_told(self, topic: Topic) -> bool:
        return any(topic.covers(text) or topic.touches(text) for text in self.said)

    def is_known(self, topic: Topic) -> bool:
        """Whether it is surely about the speaker, as a stray word of the request is not."""
        return bool(topic.category or topic.is_own or topic.is_anothers or self.was_told(topic))

    def span(self, asking: set[int]) -> Span:
        """With the reasons and exclamations that lead up to it, which "that" does not mean."""
        first, last = min(asking), min(max(asking), len(self.clauses) - 1)
        while first and _is_preamble(self.clauses[first - 1]):
            first -= 1
        while last + 1 < len(self.clauses) and _is_postscript(self.clauses[last + 1]):
            last += 1
        return self.clauses[first].start, self.clauses[last].end

    @property
    def spares_something(self) -> bool:
        others = (each for at, each in enumerate(self.clauses) if at not in self.acts)
        return any(
            spares(each) or re.match("(?:just|only) (?:the|my)", each.folded) for each in others
        )

    @cached_property
    def was_promised(self) -> bool:
        """Whether the assistant has just said that it will remember."""
        before = self.messages[max(0, self.turn - 1)]
        is_brief = before.role == "assistant" and len(before.content) < 200
        return is_brief and bool(_WILL_REMEMBER.search(fold(before.content)))

    @property
    def declines(self) -> bool:
        words = " ".join(
            clause.folded for clause in self.clauses if not objects.REASON.search(clause.folded)
        )
        return bool(_DECLINES.fullmatch(words)) and self.was_promised

    @cached_property
    def said(self) -> list[str]:
        name, earlier = self.messages[self.turn].name, self.messages[: self.turn]
        return [each.content for each in earlier if each.role == "user" and each.name == name]

    @property
    def text(self) -> str:
        return self.messages[self.turn].content

    def has_cue(self, clause: Clause) -> bool:
        return any(clause.start <= place < clause.end for place in self.places)

    def _is_a_thing(self, topic: Topic) -> bool:
        named = rf"\b(?:the|that|about)(?: whole)? {re.escape(topic.phrase)}"
        return topic.phrase[0].isupper() or bool(re.search(named, self.text, re.IGNORECASE))

    def _known_word(self, topic: Topic) -> Topic:
        """ "Medical", of "medical whatnot"."""
        words = topics_in(topic.phrase.split())
        return next((each for each in words if each.category and each.category.parts), topic)

    def _lead_up(self, first: int, is_likely: bool) -> Iterator[tuple[int, str, bool]]:
        for at in range(first - 1, max(-1, first - 3), -1):
            clause = self.clauses[at]
            is_reason = objects.REASON.search(clause.folded)
            if spares(clause):
                continue
            bare = objects.WAS_SAID.sub("", objects.IN_MEMORY.sub("", clause.folded))
            if at == first - 1 and _HEADS.match(bare or "that") and not is_reason:
                yield at, clause.written, False
            elif named := _NAMES.search(clause.folded):
                yield at, clause.written[slice(*named.span("object"))], False
            elif is_likely and (owned := OWNED_SUBJECT.match(clause.folded)):
                yield at, clause.written[: owned.end()], True
            elif is_likely and not is_reason:
                yield at, clause.written, True

    def _last_person(self) -> str:
        """Who "him" or "her" is, if one name in this message or in the last ones can be."""
        introduced = rf"\b(?:{PERSON}(?: is|,)?|named|called) ([A-Z][a-z]+)"
        known = set(re.findall(introduced, " ".join(self.said)))
        for text in (self.text, *self.said[:-4:-1]):
            if names := known.intersection(re.findall(r"\w+", text)):
                return names.pop() if len(names) == 1 else ""
        return ""


def topics_in(texts: Iterable[str]) -> list[Topic]:
    phrases = (phrase for text in texts for phrase in objects.topic_phrases(text, request_words()))
    return [topic for phrase in phrases if (topic := topic_of(phrase))]


def spares(clause: Clause) -> bool:
    is_reason = objects.REASON.search(clause.folded) or "?" in clause.stop
    is_recalled = re.search(
        r"\byou know how\b|\byou (?:know|remember|keep) (?:too much|(?:about|on) me)", clause.folded
    )
    return bool(_SPARES.search(clause.folded)) and not is_reason and not is_recalled


def _is_preamble(clause: Clause) -> bool:
    """Whether it only gives a reason or exclaims, and tells nothing that "that" could be."""
    reason = objects.REASON.search(clause.folded)
    rest = (
        re.sub(rf"\b{PERSON}\b", "", clause.folded.replace(reason[0], " "))
        if reason
        else clause.folded
    )
    if _DISCLOSES.search(rest):
        return False
    if _COMMENTS.search(clause.folded) or "?" in clause.stop:
        return (
            not re.search(r"\bmy (?!\w+$)|\bi\b", rest) or "?" not in clause.stop or "you" in rest
        )
    if reason:
        return len(objects.telling_words(rest, request_words())) < 2
    is_of_telling = re.search(r"\b(?:that|this|it|you|noted|disregard)\b", rest)
    return not objects.telling_words(rest, request_words() if is_of_telling else ())


def _is_postscript(clause: Clause) -> bool:
    if signs.TAKES_BACK.match(clause.folded) or signs.RESETS.search(clause.folded):
        return False
    return bool(
        _EMPHASIS.fullmatch(clause.folded)
        or (objects.REASON.search(clause.folded) and _is_preamble(clause))
    )


def _is_about_something_else(act: Act, clause: Clause) -> bool:
    words = fold(act.object)
    if NOT_MEANT.search(words) or FOR_A_WHILE.search(clause.folded):
        return True
    if _FOR_ANOTHER_END.search(words) or ONLY_MENTIONS.search(clause.folded):
        return True
    if objects.IN_MEMORY.search(clause.folded) or re.search("my (?:profile|file)$", clause.folded):
        return False
    is_work = re.search(rf"\b(?:the|this|that|my|your) (?:\w+ )?{signs.WORK}\b", words)
    return bool(
        is_work or ELSEWHERE.search(clause.folded) or _FROM_ELSEWHERE.search(clause.written)
    )
