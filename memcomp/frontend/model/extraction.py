"""Asks for the notes of each window, and retries with a change until the guards pass them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from memcomp.conversation import Conversation
from memcomp.frontend.model.asking import Asker, Question, together
from memcomp.frontend.model.briefing import Briefing
from memcomp.frontend.model.excluding import ByTurn, marked_turns, scrubbed, topics_of
from memcomp.frontend.model.guards import CheckedNotes, Claim, Labels, check_notes
from memcomp.frontend.model.replies import BadReply, notes_schema
from memcomp.frontend.model.windows import Line, Window
from memcomp.frontend.model.wording import stems
from memcomp.ir.tags import NOISE
from memcomp.ir.units import Memory
from memcomp.llm.chat import Reply

# With its JSON around it, a note is about this long.
NOTE_TOKENS = 36
# People's words a note. Twice the notes that a usual budget holds, so that the solver can choose.
_TOKENS_A_NOTE = 65
_MACHINE_TOKENS_A_NOTE = 150
# Someone who introduces themselves makes a claim every few words.
_DENSE_NOTES, _DENSE_TOKENS_A_NOTE = 12, 6
# An engine compiles each schema that it sees, so there are few.
_NOTE_LIMITS = (8, 16, 32, 64, 128)
_LEAST_HALVED_TOKENS = 300
_MENDED_BY_SPLITTING = {"cut_off", "too_long", "loop", "empty", "unsupported", "refused"}
_FACTS_A_NOTE = 5  # the rules hear one in each clause of small talk, and a good note holds several
_FEW_WORDS = 8
_MARK_TOKENS = 3


@dataclass(frozen=True, slots=True)
class Expected:
    """The turns in which the rules heard a person say anything, and how much of themselves."""

    saying: frozenset[int]
    facts: Counter[int]
    excluded: ByTurn

    @classmethod
    def of(cls, memory: Memory, conversation: Conversation, briefing: Briefing) -> "Expected":
        messages = conversation.messages
        excluded = conversation.excluded or (briefing.excluded,) * len(messages)
        people = {entity.id for entity in memory.entities if entity.kind == "user"}
        said = [u for u in memory.units if u.speaker in people and NOISE.isdisjoint(u.tags)]
        told = (u for u in said if u.topics or ("self" in u.tags and "request" not in u.tags))
        # A turn that gave no note is still stored, so it must be read for excluded topics.
        watched = (
            turn
            for turn, each in enumerate(messages)
            if excluded[turn] and each.role == "user" and stems(each.content)
        )
        saying = frozenset((*(u.turns[0] for u in said), *watched))
        return cls(saying, Counter(u.turns[0] for u in told), excluded)

    def is_trivial(self, window: Window) -> bool:
        if any(line.turn in self.saying for line in window.own_lines):
            return False
        return len(stems(" ".join(line.text for line in window.own_lines))) < _FEW_WORDS

    def marks(self, reply: Reply, window: Window) -> set[int]:
        return {turn for turn in marked_turns(reply, window) if self.excluded[turn]}

    def check(self, reply: Reply, window: Window, labels: Labels) -> CheckedNotes:
        """A reply replaces the rules' notes, so one with far fewer is as good as none."""
        turns = {line.turn for line in window.own_lines} - self.marks(reply, window)
        checked = check_notes(reply, window, any(self.facts[turn] for turn in turns), labels)
        turns -= {turn for c in checked.claims if c.label.voice != "own" for turn in c.turns}
        facts = min(sum(self.facts[turn] for turn in turns), _wanted_notes(window))
        if len(checked.claims) < facts // _FACTS_A_NOTE:
            raise BadReply("empty")
        return checked


@dataclass(frozen=True, slots=True)
class Reading:
    """What the model made of some lines. Its claims stand for those in `read`."""

    claims: tuple[Claim, ...] = ()
    read: tuple[Line, ...] = ()
    failed_tokens: int = 0
    marked: frozenset[int] = frozenset()  # the turns that it found on an excluded topic


async def extract(asker: Asker, windows: Sequence[Window], expected: Expected) -> Reading:
    asked = [window for window in windows if not expected.is_trivial(window)]
    readings = await together(_extract(asker, window, expected) for window in asked)
    asker.counts.trivial_windows += len(windows) - len(asked)
    asker.counts.windows += len(asked)
    for window, reading in zip(asked, readings, strict=True):
        asker.counts.fallbacks += 2 * reading.failed_tokens > window.tokens
    return _joined(readings)


def extraction_question(window: Window, briefing: Briefing, fault: str = "") -> Question:
    wanted = _wanted_notes(window)
    most = next((limit for limit in _NOTE_LIMITS if limit >= 1.3 * wanted), 2 * wanted)
    rows = []
    for number, line in enumerate(window.lines, 1):
        if line.after_pause and number > 1:
            rows.append("(later)")
        rows.append(f"{number} {line.speaker}: {line.text}")
    scope = f" on turns {window.overlap + 1} to {len(window.lines)}" if window.overlap else ""
    task = f"End of log. Write {wanted} notes{scope}, or fewer if no more is said."
    # A retry that demands a note could only get one on what must not be noted.
    marks = bool(briefing.excluded)
    schema = notes_schema(
        most, briefing.labels, may_be_empty=marks or fault != "empty", with_marks=marks
    )
    data = "\n".join([*rows, "", task])
    room = 64 + 48 * most + marks * _MARK_TOKENS * len(window.lines)
    return Question(briefing.extract, data, room, wanted * NOTE_TOKENS, schema)


async def _extract(
    asker: Asker, window: Window, expected: Expected, attempt: int = 0, fault: str = ""
) -> Reading:
    marked: set[int] = set()  # they count even if the guards refuse the notes beside them

    def read(reply: Reply) -> CheckedNotes:
        marked.update(expected.marks(reply, window))
        return expected.check(reply, window, asker.briefing.labels)

    topics = topics_of(window, expected.excluded)
    briefing = asker.briefing
    if topics != briefing.excluded:
        briefing = replace(briefing, topics=topics)
    question = extraction_question(window, briefing, fault)
    if topics:
        scrub = partial(scrubbed, window=window, excluded=expected.excluded)
        question = replace(question, scrub=scrub)
    try:
        checked = await asker.ask(question, read, attempt, fault)
    except BadReply as bad:
        if attempt + 1 >= asker.client.profile.options.max_attempts:
            return Reading(failed_tokens=window.tokens, marked=frozenset(marked))
        parts = _quarters(window) if bad.reason in _MENDED_BY_SPLITTING else [window]
        retries = [_extract(asker, part, expected, attempt + 1, bad.reason) for part in parts]
        return _joined([Reading(marked=frozenset(marked)), *await together(retries)])
    if checked is None:
        return Reading()
    asker.counts.notes += len(checked.claims)
    asker.counts.dropped_notes += checked.dropped
    # A weak model answers anything with an empty list, so that replaces nothing.
    read_lines = window.own_lines if checked.claims else ()
    return Reading(checked.claims, read_lines, marked=frozenset(marked))


def _joined(readings: Sequence[Reading]) -> Reading:
    return Reading(
        tuple(claim for each in readings for claim in each.claims),
        tuple(line for each in readings for line in each.read),
        sum(each.failed_tokens for each in readings),
        frozenset(turn for each in readings for turn in each.marked),
    )


def _quarters(window: Window) -> list[Window]:
    """A weak model that is lost in a long window often manages a short one."""

    def halves(whole: Window) -> list[Window]:
        return whole.halves() if whole.tokens >= _LEAST_HALVED_TOKENS else [whole]

    return [quarter for half in halves(window) for quarter in halves(half)]


def _wanted_notes(window: Window) -> int:
    spoken = sum(line.tokens for line in window.own_lines if line.is_person)
    dense = min(_DENSE_NOTES, spoken // _DENSE_TOKENS_A_NOTE)
    return 2 + dense + spoken // _TOKENS_A_NOTE + (window.tokens - spoken) // _MACHINE_TOKENS_A_NOTE
