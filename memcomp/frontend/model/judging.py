"""Shows a model one user's new notes beside the nearest of their others, and asks which end."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from memcomp.frontend.model import wording
from memcomp.frontend.model.asking import Asker, Question, together
from memcomp.frontend.model.labels import kind_of
from memcomp.frontend.model.nearest import Neighbours, is_change, may_outlive
from memcomp.frontend.model.replies import BadReply, endings_schema, read_endings
from memcomp.frontend.model.summaries import window_tokens
from memcomp.frontend.model.support import MAX_BAD_SHARE
from memcomp.frontend.model.windows import one_line
from memcomp.ir.tags import PRIORITY
from memcomp.ir.topics import PLAN
from memcomp.ir.units import Memory, Unit
from memcomp.ir.verdicts import Verdicts
from memcomp.language.function_words import word_set
from memcomp.llm.chat import Reply

_LINE_TOKENS = 14  # a note's number, its speaker and its share of the dates
_ENDING_TOKENS = 16
_MOST_LINES = 120
_LIMITS = (8, 32, 128)
_CHANGES = {"replacing": " (a change)", "additional": " (an addition)", "disowning": " (disowns)"}
_ONE_AT_A_TIME = word_set("name age place partner language callme")


@dataclass(slots=True)
class _Sitting:
    """The notes of one prompt, by their places."""

    new: list[int] = field(default_factory=list)
    shown: set[int] = field(default_factory=set)


class Judge:
    """`memory` holds the notes of one user, oldest first. Making one is work for the CPU alone."""

    def __init__(self, asker: Asker, memory: Memory, new: Collection[str]) -> None:
        self._asker, self._units, self._new = asker, memory.units, new
        self._names = {entity.id: one_line(entity.name) for entity in memory.entities}
        self._near = Neighbours(memory, new)
        self._sittings = list(self._plan())

    async def verdicts(self) -> Verdicts:
        """The notes of a prompt whose replies were all refused stay unjudged, for the rules."""
        units, verdicts = self._units, Verdicts(new=set(self._new))
        answers = await together(map(self._ask, self._sittings))
        endings: list[tuple[int, int]] = []
        for sitting, found in zip(self._sittings, answers, strict=True):
            if found is None:
                verdicts.new.difference_update(units[at].id for at in sitting.new)
            else:
                verdicts.seen.update(units[at].id for at in sitting.shown)
                endings += found
        verdicts.seen.difference_update(self._new)
        # Of two that end one note, the earlier has the last word.
        verdicts.ended_by = {units[old].id: units[by].id for old, by in sorted(endings)[::-1]}
        self._asker.counts.verdicts += len(verdicts.ended_by)
        return verdicts

    def _plan(self) -> Iterator[_Sitting]:
        count, room = self._asker.client.profile.tokenizer.count, window_tokens(self._asker)
        sitting, used = _Sitting(), 0

        def size(places: set[int]) -> int:
            units = (self._units[at] for at in places)
            return sum(count(each.field + each.text) + _LINE_TOKENS for each in units)

        for at, unit in enumerate(self._units):
            if unit.id not in self._new or not (near := self._near.of(at)):
                continue
            near |= {at, *self._near.beside(at)}
            is_full = len(sitting.shown | near) > _MOST_LINES
            if sitting.new and (is_full or used + size(near - sitting.shown) > room):
                yield sitting
                sitting, used = _Sitting(), 0
            used += size(near - sitting.shown)
            sitting.new.append(at)
            sitting.shown |= near
        if sitting.new:
            yield sitting

    async def _ask(self, sitting: _Sitting) -> list[tuple[int, int]] | None:
        shown, fault = sorted(sitting.shown), ""
        question, read = self._question(shown), partial(self._check, shown=shown)
        for attempt in range(self._asker.client.profile.options.max_attempts):
            try:
                return await self._asker.ask(question, read, attempt, fault)
            except BadReply as bad:
                fault = bad.reason
        self._asker.counts.verdict_fallbacks += 1
        return None

    def _question(self, shown: Sequence[int]) -> Question:
        rows, day = [], None
        for number, at in enumerate(shown, 1):
            unit = self._units[at]
            if unit.said != day:
                rows.append(f"# {unit.said or 'undated'}")
            day, mark = unit.said, "*" * (unit.id in self._new)
            text = _with_field(unit) + "".join(_CHANGES.get(tag, "") for tag in unit.tags)
            rows.append(f"{number}{mark} {self._names[unit.speaker]}: {text}")
        most = next((limit for limit in _LIMITS if limit >= len(shown)), _LIMITS[-1])
        data = "\n".join([*rows, "", "End of notes. Which have ended?"])
        room = 64 + _ENDING_TOKENS * most
        prompt = self._asker.briefing.judge
        return Question(prompt, data, room, 2 * _ENDING_TOKENS, endings_schema(most))

    def _check(self, reply: Reply, shown: Sequence[int]) -> list[tuple[int, int]]:
        written = dict.fromkeys(read_endings(reply))
        ordered = (each for each in written if 1 <= each.note < each.by <= len(shown))
        pairs = [(shown[each.note - 1], shown[each.by - 1]) for each in ordered]
        sound = [pair for pair in pairs if self._may_end(*pair)]
        if len(written) - len(sound) > MAX_BAD_SHARE * len(written):
            raise BadReply("ungrounded")
        # A weak model answers anything with an empty list, which would overrule the rules.
        if not sound and any(self._must_end(a, b) for a in shown for b in shown if a < b):
            raise BadReply("empty")
        return [pair for pair in sound if self._is_open(*pair)]

    def _is_open(self, earlier: int, later: int) -> bool:
        old, new = self._units[earlier], self._units[later]
        return old.speaker == new.speaker and (old.id in self._new or new.id in self._new)

    def _may_end(self, earlier: int, later: int) -> bool:
        old, new = self._units[earlier], self._units[later]
        if old.speaker != new.speaker or old.text.casefold() == new.text.casefold():
            return False
        if "disowning" in new.tags:
            return True
        if PLAN in new.slots and old.slots and PLAN not in old.slots:
            return False
        is_vital = any(tag in old.tags for tag in PRIORITY)
        is_implied = may_outlive(old, new) or (is_change(new) and not is_vital)
        return is_implied or self._near.kinship(earlier, later) > 0

    def _must_end(self, earlier: int, later: int) -> bool:
        """Whether the notes' own labels leave no doubt of it."""
        old, new = self._units[earlier], self._units[later]
        if old.field or new.field:  # a pass keeps a one-value field to its newest
            return False
        if "replacing" not in new.tags or old.topics[:1] != new.topics[:1] or old.ended:
            return False
        said, value, ended = (wording.stems(text) for text in (old.text, new.value, new.ended))
        is_rival = new.topics[0] in _ONE_AT_A_TIME and value and value.isdisjoint(said)
        return self._is_open(earlier, later) and bool(is_rival or (ended and ended <= said))


def _with_field(unit: Unit) -> str:
    return one_line(f"[{kind_of(unit.field)}] {unit.text}" if unit.field else unit.text)
