"""Summaries of episodes, periods and the whole profile, as alternatives to the notes in them."""

from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from memcomp.frontend.model import wording
from memcomp.frontend.model.asking import Asker, Question, together
from memcomp.frontend.model.details import as_one_note
from memcomp.frontend.model.guards import salience, tidy
from memcomp.frontend.model.replies import (
    MAX_TEXT_CHARS,
    BadReply,
    Summary,
    read_summaries,
    summaries_schema,
)
from memcomp.frontend.model.support import Source, check_whole, drops_negation, find_fault
from memcomp.frontend.model.windows import one_line
from memcomp.ir.units import Unit
from memcomp.language.times import format_day, replace_times, resolve_times
from memcomp.llm.chat import Reply

# Fewer notes than this fit almost any budget as they are.
LEAST_NOTES = 12
_NOTES_A_SUMMARY = 16
_SUMMARY_TOKENS = 60
_LISTED_NOTE_TOKENS = 20
_MAX_LISTED = 400
_LIMITS = (4, 8, 16, 48)
_APART = frozenset({"instruction", "disowning"})  # in a summary they would pass for facts


async def summarise(
    asker: Asker, notes: Sequence[Unit], names: Mapping[str, str], language: str
) -> list[Unit]:
    """One call for each period that fills a window; with several, one more for the profile."""
    writer = _Writer(asker, names, language)
    notes = [unit for unit in notes if unit.voice == "own" and _APART.isdisjoint(unit.tags)]
    periods = writer.periods(notes)
    found = await together(writer.condense(period) for period in periods)
    summaries = _numbered([unit for units in found for unit in units], 0)
    if len(periods) < 2 or asker.pending:
        return summaries
    covered = {name for unit in summaries for name in unit.covers}
    lasting = [unit for unit in summaries if "profile" in unit.tags]
    lasting += [unit for unit in notes if unit.kind != "event" and unit.id not in covered]
    by_weight = sorted(lasting, key=lambda unit: (unit.kind != "summary", -(unit.salience or 0)))
    weightiest = next(iter(writer.periods(by_weight, even=False)), [])
    profile = await writer.condense(sorted(weightiest, key=lambda unit: unit.turns[-1]), whole=True)
    return summaries + _numbered(profile, len(summaries))


def plan_summaries(asker: Asker, notes: int) -> None:
    """Estimate the calls for so many notes, before they are written."""
    if notes >= LEAST_NOTES:
        profile = asker.client.profile
        listed = notes * _LISTED_NOTE_TOKENS
        calls = -(-listed // window_tokens(asker))
        if calls > 1:
            calls, listed = calls + 1, listed + window_tokens(asker) // 2
        written = listed // _LISTED_NOTE_TOKENS // _NOTES_A_SUMMARY * _SUMMARY_TOKENS
        fixed = profile.tokenizer.count(asker.briefing.summarise)
        asker.plan(listed + calls * fixed, written, calls)


def window_tokens(asker: Asker) -> int:
    profile = asker.client.profile
    room = profile.context_tokens - asker.briefing.added_tokens(profile.tokenizer)
    return min(profile.options.window_tokens * 5 // 4, room // 2)


class _Writer:
    def __init__(self, asker: Asker, names: Mapping[str, str], language: str) -> None:
        self._asker, self._names, self._language = asker, names, language

    def periods(self, notes: Sequence[Unit], *, even: bool = True) -> list[list[Unit]]:
        tokenizer = self._asker.client.profile.tokenizer
        sizes = [size + 6 for size in tokenizer.count_each(unit.text for unit in notes)]
        room = window_tokens(self._asker)
        if even and sizes:  # no stub of a period at the end
            room = sum(sizes) // -(-sum(sizes) // room) + max(sizes)
        periods: list[list[Unit]] = []
        used = room
        for unit, size in zip(notes, sizes, strict=True):
            if used + size > room or len(periods[-1]) == _MAX_LISTED:
                periods.append([])
                used = 0
            periods[-1].append(unit)
            used += size
        return periods

    async def condense(self, notes: Sequence[Unit], *, whole: bool = False) -> list[Unit]:
        if len(notes) < LEAST_NOTES:
            return []
        question, fault = self._question(notes, whole), ""
        read = partial(self._check, notes=notes)
        for attempt in range(self._asker.client.profile.options.max_attempts):
            try:
                summaries = await self._asker.ask(question, read, attempt, fault) or []
            except BadReply as bad:
                fault = bad.reason
                if fault == "too_long" and (half := len(notes) // 2) >= LEAST_NOTES:
                    halves = (
                        self.condense(part, whole=whole) for part in (notes[:half], notes[half:])
                    )
                    return [unit for units in await together(halves) for unit in units]
            else:
                self._asker.counts.summaries += len(summaries)
                return summaries
        self._asker.counts.summary_fallbacks += 1
        return []

    def _question(self, notes: Sequence[Unit], whole: bool) -> Question:
        rows, day = [], None
        for number, unit in enumerate(notes, 1):
            if unit.said and unit.said != day:
                rows.append(f"# {self._day(unit)}")
            day = unit.said
            rows.append(f"{number} {self._name(unit)}: {self._dated(unit)}")
        wanted = 1 + len(notes) // _NOTES_A_SUMMARY
        most = next(limit for limit in _LIMITS if limit > wanted)
        kind = "profile summaries" if whole else "summaries"
        data = "\n".join([*rows, "", f"End of notes. Write up to {wanted} {kind}."])
        expected = wanted * _SUMMARY_TOKENS
        prompt = self._asker.briefing.summarise
        return Question(prompt, data, 64 + 100 * most, expected, summaries_schema(most))

    def _check(self, reply: Reply, notes: Sequence[Unit]) -> list[Unit]:
        written = [each for each in read_summaries(reply) if len(each.text) <= MAX_TEXT_CHARS]
        units: dict[str, Unit] = {}
        faults = []
        for summary in written:
            try:
                unit = self._unit(summary, notes)
            except BadReply as bad:
                faults.append(bad.reason)
                continue
            if unit and units.setdefault(unit.text, unit) is not unit:
                faults.append("loop")
        check_whole([each.text for each in written], faults, " ".join(u.text for u in notes))
        return list(units.values())

    def _unit(self, summary: Summary, notes: Sequence[Unit]) -> Unit | None:
        """None for a summary that is sound but saves nothing, or loses its dates."""
        if not summary.notes or not all(1 <= number <= len(notes) for number in summary.notes):
            raise BadReply("unsupported")
        speaker = notes[summary.notes[0] - 1].speaker
        listed = (notes[number - 1] for number in sorted(set(summary.notes)))
        parts = [unit for unit in listed if unit.speaker == speaker]
        text = tidy(summary.text, self._name(parts[0]))
        said = " . ".join(f"{self._day(unit)} {self._dated(unit)}" for unit in parts)
        if fault := find_fault(text, Source(said, " ".join(self._names.values()))):
            raise BadReply(fault)
        if drops_negation(text, said):
            raise BadReply("unsupported")
        stems = wording.stems(text)
        parts = [unit for unit in parts if stems & wording.stems(unit.text)]
        if len(parts) < 2 or len(text) >= sum(len(self._dated(unit)) for unit in parts):
            return None
        days = sorted({unit.said for unit in parts if unit.said})
        level = summary.level if len(days) > 1 or summary.level == "profile" else "episode"
        level = "period" if level == "episode" and len(days) > 1 else level
        spans = level == "period"
        dates = wording.stems(said) - wording.stems(" ".join(unit.text for unit in parts))
        if spans and stems.isdisjoint(dates) and any(unit.kind == "event" for unit in parts):
            return None  # its events would all pass for the last day's
        scored = any(unit.salience is not None for unit in parts)
        return Unit(
            id="",
            kind="summary",
            speaker=speaker,
            text=as_one_note(text),
            turns=tuple(sorted({turn for unit in parts for turn in unit.turns})),
            said=days[-1] if days else None,
            start=days[0] if spans else None,
            end=days[-1] if spans else None,
            mentions=tuple(sorted({name for unit in parts for name in unit.mentions})),
            covers=tuple(dict.fromkeys(name for unit in parts for name in (unit.id, *unit.covers))),
            tags=(level,),
            origin="model",
            salience=salience(summary.score) if scored else None,
        )

    def _dated(self, unit: Unit) -> str:
        """A summary stands under one date, so its notes' "yesterday" is resolved beforehand."""
        if unit.said is None:
            return unit.text
        mentions = resolve_times(unit.text, unit.said, unit.language or self._language)
        return replace_times(unit.text, mentions)

    def _day(self, unit: Unit) -> str:
        return format_day(unit.said, self._language, True) if unit.said else ""

    def _name(self, unit: Unit) -> str:
        return one_line(self._names[unit.speaker])


def _numbered(summaries: Sequence[Unit], first: int) -> list[Unit]:
    return [replace(unit, id=f"ms{number}") for number, unit in enumerate(summaries, first)]
