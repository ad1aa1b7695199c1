"""Whether a note that is made of a window's own words also says what they said, and of whom."""

import re
from collections.abc import Iterable, Sequence

from memcomp.frontend.model import wording
from memcomp.frontend.model.clauses import Clause, clauses_of, relatives_in
from memcomp.frontend.model.details import parts_of
from memcomp.frontend.model.labels import Label, Marked
from memcomp.frontend.model.support import MAX_NEW_WORDS, Source, find_slip
from memcomp.frontend.model.windows import Line
from memcomp.ir.topics import FIELD_OF, PLAN
from memcomp.language.cues import fold
from memcomp.language.english.verbs import is_past

BLEND = "blend"  # the least certain fault, since naming what "it" means looks the same

_NEAR = 2
_COUNTS = ("two", "three", "four")  # of the emails or options that a turn holds
_LEAST_FOUND_SHARE = 1 / 3
# The longer a note, the likelier that a neighbour has one of its words by chance, a verb above all.
_OWN_WORDS_A_STRAY, _OWN_WORDS_FOR_VERBS = 6, 3
_REPORTS = re.compile(
    r"ask|advis|recommend|suggest|told|tell|sa(?:id|y)|think|thought|wonder|offer|warn|explain"
    r"|congratulat|prais|encourag|invit|promis|agree"
)
_SERVES = re.compile(
    r"gave|list|nam|scor|rat|propos|draft|wrote|provid|describ|outlin|summar|translat|estimat"
    r"|calculat|compar|confirm|identif|correct"
)
# The words with which a note states what its speaker only implied.
_FRAMING = wording.stems(
    """lives works owns uses takes goes wants plans prefers likes eats drinks drives plays named
    called aged years old longer asked advised recommended suggested said told thinks answer reply
    replies always new currently loves enjoys feels finds hopes people"""
)
_POINTS_BACK = re.compile(
    r"\b(?:it|its|that|there|them|they|those|these|this|one|he|him|his|she|her|too|same|ours|mine"
    r"|das|es|dort|eso|allí|lo|la|ça)\b|[那这它他她]|それ|そこ"
)
_SAYS_NO = re.compile(
    r"\b(?:non-|un(?!cle|der|i|til)\w{4}|dis(?:lik|agr|abl)|avoid|stop|quit|lack|fail|los[est]"
    r"|miss(?:ed|ing)|skip|hate|refus|reject|declin|die[ds]|instead|gave up|rather|only|yet|former)"
    r"|less\b|[- ]free\b|\blittle\b|\btoo \w+ to\b"
)
_YES = re.compile(r"(?:yes|yeah|yep|yup|sure|ja|sí|oui)\b")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]e|[Mm]y|[Ww]e)\b")


def find_misreading(
    marked: Marked, label: Label, cited: Sequence[int], lines: Sequence[Line]
) -> str | None:
    """The reason to refuse a note. `cited` are places in `lines`, the speaker's own first."""
    fault = _misreading(marked, label, cited, lines)
    if fault and (uncited := _uncited(marked.text, cited, lines)):
        return _misreading(marked, label, [*cited, *uncited], lines) and fault
    return fault


def _misreading(
    marked: Marked, label: Label, cited: Sequence[int], lines: Sequence[Line]
) -> str | None:
    note = _Note(marked, label, cited, lines)
    describes = label.voice != "own" or label.change == "disowning"
    numbers = " ".join([note.context, *_COUNTS]) if describes else note.with_numbers()
    if slip := find_slip(marked.text, Source(numbers, note.context)):
        return slip
    if describes:
        # It says what the words are, so it need share only one with the window.
        is_grounded = any(note.stems & wording.stems(line.text) for line in lines)
        return None if is_grounded else "unsupported"
    # A point and its details may rest on different clauses. Those of a relative are about them.
    of_details = label if FIELD_OF.get(label.topic) == "people" else Label()
    point, *details = (
        _Note(marked._replace(text=part), of_details if place else label, cited, lines)
        for place, part in enumerate(parts_of(note.text) or [""])
    )
    if note.is_invented() or any(part.affirms_the_denied() for part in (point, *details)):
        return "unsupported"
    # A detail from the point's own sentence is of whom the point is.
    sentences = {clause.sentence for clause in point.anchors}
    further = (e for e in details if sentences.isdisjoint(c.sentence for c in e.anchors))
    if point.is_anothers() or (not note.serves and any(part.is_anothers() for part in further)):
        return "unsupported"
    return BLEND if note.is_blend() else None


def _uncited(text: str, cited: Sequence[int], lines: Sequence[Line]) -> list[int]:
    """The speaker's turns nearby that go on with the cited one, in half of the note's words."""
    at, stems = cited[0], wording.stems(text) - _FRAMING
    subject = stems & wording.stems(lines[at].text)
    return [
        near
        for near in range(max(0, at - _NEAR), min(len(lines), at + _NEAR + 1))
        if near not in cited and lines[near].speaker == lines[at].speaker
        if any(
            subject & clause.stems and 2 * len(stems & clause.stems) >= len(stems)
            for clause in clauses_of(lines[near].text)
        )
    ]


class _Note:
    def __init__(
        self, marked: Marked, label: Label, cited: Sequence[int], lines: Sequence[Line]
    ) -> None:
        self.text, self.value, self.ended = marked
        self.label, self.lines, self.at = label, lines, cited[0]
        self.line, self.speakers = lines[self.at], {line.speaker.lower() for line in lines}
        turns = {lines[at].turn for at in cited}
        self.cited = [at for at, line in enumerate(lines) if line.turn in turns]
        # The reply to an instruction often names what it asked for.
        end = self.cited[-1] + 1 + (FIELD_OF.get(label.topic) == "instructions")
        self.context = " ".join([*self.speakers, *(line.text for line in lines[:end])])
        self.own = self._clauses(at for at in self.cited if self._is_own(at))
        self.lent = self._clauses(at for at in self.cited if not self._is_own(at))
        self.previous = self._clauses([self.at - 1] if self.at else [])
        # What is typed to an assistant asks, with or without a question mark.
        self.serves = not self.line.is_person and _reports(fold(self.text))
        # "No, never" takes up all that the turn before has told, and claims none of it.
        says_no = self.own and wording.denies(self.own[0].sentence) and wording.denies(self.text)
        takes_up = self.serves or (says_no and any(clause.asks for clause in self.previous))
        self.asked = [clause for clause in self.previous if clause.asks or takes_up]
        stems = wording.stems(self.text) - wording.stems(" ".join(self.speakers))
        self.stems = stems - _FRAMING or stems
        self.names = {wording.stem(name) for name in wording.claimed_names(self.text)}
        most = max((len(self.stems & clause.stems) for clause in self.own), default=0)
        # The clauses that it is a note on.
        self.anchors = [c for c in self.own if most and len(self.stems & c.stems) == most]

    def with_numbers(self) -> str:
        """The text that must hold its numbers."""
        cited = " ".join(self.lines[at].text for at in self.cited)
        return " ".join([cited, *(clause.sentence for clause in self.asked)])

    def is_invented(self) -> bool:
        found = self.stems & _stems(self._clauses(range(self.cited[-1] + 1)))
        if len(wording.new_stems(self.stems, found)) > max(MAX_NEW_WORDS, len(found)):
            return True
        marked = wording.stems(f"{self.value} {self.ended}")
        if marked and marked <= _stems(self.own):
            return False
        if not found or len(found) < _LEAST_FOUND_SHARE * len(self.stems):
            return True
        return not self.anchors and self.stems.isdisjoint(_stems([*self.asked, *self.lent]))

    def is_anothers(self) -> bool:
        names = wording.claimed_names(self.text) & self.speakers
        speaker = self.line.speaker.lower()
        in_third_person = speaker in names and all(speaker not in c.sentence for c in self.own)
        if in_third_person or (names and _FIRST_PERSON.search(self.text)):
            return True  # "Ada and I": the model has lost track of who speaks
        if names - {speaker} or self.serves or _REPORTS.match(fold(self.text)):
            return not self.anchors and not self._assents()
        if not self.line.is_person and self.label.is_lasting:
            return True
        return self._is_the_listeners() or self._is_a_third_partys()

    def is_blend(self) -> bool:
        """Whether it takes words from a turn that its own does not lead back to."""
        earlier = self._clauses(
            at for at in range(self.at) if self._is_own(at) or not self.line.is_person
        )
        loose = self.stems - _stems([*self.own, *self.lent, *self.asked, *earlier])
        own_words = len(self.stems & _stems(self.own))
        strays = own_words // _OWN_WORDS_A_STRAY
        if own_words >= _OWN_WORDS_FOR_VERBS:
            loose -= wording.framing_verbs(parts_of(self.text))
        points_back = any(_POINTS_BACK.search(clause.sentence) for clause in self.anchors)
        first = self.at if points_back else max(0, self.at - 2 * _NEAR)
        for at in range(first, min(len(self.lines), self.at + _NEAR + 1)):
            # An assistant says much, and often in the very words that a note would choose.
            spared = strays + (0 if self.lines[at].is_person else 1 + 2 * bool(self.label.change))
            taken = loose & _stems(self._clauses([at]))
            if len(taken) > spared or (self.lines[at].is_person and taken & self.names):
                return True
        return False

    def affirms_the_denied(self) -> bool:
        if self.ended or wording.denies(self.text) or _SAYS_NO.search(fold(self.text)):
            return False
        if self.label.topic == PLAN and any(" yet" in each.sentence for each in self.anchors):
            return False
        stems = wording.stems(self.text)
        affirmed = {
            s for clause in self.own if not clause.asks for s in clause.stems - clause.denied
        }
        return any(
            clause.denied and 2 * len(stems & clause.denied - affirmed) >= len(clause.denied)
            for clause in self.anchors
        )

    def _is_the_listeners(self) -> bool:
        if any(c.about == "speaker" and not c.asks for c in self.anchors) or self._assents():
            return False
        if self.anchors and all(c.about == "listener" or c.asks for c in self.anchors):
            is_request = not all(line.is_person for line in self.lines)
            if not is_request and wording.opens_with_verb(self.text):
                return True
        sentences = {c.sentence for c in self.anchors}
        persons = {c.about for c in self.own if c.sentence in sentences and not c.asks}
        if persons == {"nobody", "speaker"}:  # "yoga is great, it has mended my back"
            return False
        # Saying it back, as in "congratulations on the move", does not make it one's own.
        before = range(max(0, self.at - _NEAR - 1), self.at)
        said = self._clauses(
            at for at in before if not self._is_own(at) and self.lines[at].is_person
        )
        theirs = self.stems & _stems(c for c in said if not c.asks)
        mine = self.stems & _stems(c for c in self.own if not c.asks)
        if (mine - theirs) & self.names:
            return False
        return 2 * len(theirs) >= len(self.stems) and len(mine - theirs) < len(theirs)

    def _is_a_third_partys(self) -> bool:
        if not self.anchors or any(clause.about != "other" for clause in self.anchors):
            return False
        # In "my wife is allergic to cats", the cats are not whom it is about.
        objects = {word for c in self.anchors for word in relatives_in(c.sentence)[1:]}
        has_no_subject = wording.opens_with_verb(self.text)
        named = set(relatives_in(self.text)) - (objects if has_no_subject else set())
        if named or FIELD_OF.get(self.label.topic) == "people":
            return False
        return has_no_subject or self.label.is_lasting

    def _assents(self) -> bool:
        """Whether it is on an answer that takes up what the turn before asked or proposed."""
        answers = self.own and not self.own[0].asks
        proposed = [c for c in self.lent if c.about != "speaker" or not self._is_between_people()]
        opening = [clause for clause in self.own if clause.sentence == self.own[0].sentence]
        says_yes = opening and _YES.match(opening[0].sentence)
        agrees = self.lent and any(c.about == "speaker" for c in opening[: 2 if says_yes else 1])
        taken = self.lent if agrees else [*self.asked, *proposed]
        return bool(answers) and 2 * len(self.stems & _stems(taken)) >= len(self.stems)

    def _is_between_people(self) -> bool:
        return all(self.lines[at].is_person for at in self.cited)

    def _is_own(self, at: int) -> bool:
        return self.lines[at].speaker == self.line.speaker

    def _clauses(self, places: Iterable[int]) -> list[Clause]:
        return [clause for at in places for clause in clauses_of(self.lines[at].text)]


def _reports(folded: str) -> bool:
    """Whether an assistant's note tells what it did for the user, whose words it then shares."""
    verb = folded.partition(" ")[0]
    return bool(_REPORTS.match(verb) or (_SERVES.match(verb) and is_past(verb)))


def _stems(clauses: Iterable[Clause]) -> set[str]:
    return {stem for clause in clauses for stem in clause.stems}
