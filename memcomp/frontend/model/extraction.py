"""Asks for the notes of each window, and retries with a change until the guards pass them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from memcomp.frontend.model.asking import Asker, Question, together
from memcomp.frontend.model.guards import Claim, check_notes
from memcomp.frontend.model.prompts import EXTRACT
from memcomp.frontend.model.replies import BadReply, notes_schema
from memcomp.frontend.model.windows import Window
from memcomp.frontend.model.wording import stems

# With its JSON around it, a note is about this long.
NOTE_TOKENS = 34
_SOURCE_TOKENS_A_NOTE = 115
# An engine compiles each schema that it sees, so there are few.
_NOTE_LIMITS = (4, 8, 16, 32, 64)
_LEAST_HALVED_TOKENS = 300
_MENDED_BY_SPLITTING = {"cut_off", "too_long", "loop", "empty", "unsupported", "refused"}
_MANY_FACTS = 3
_FEW_WORDS = 8


@dataclass(frozen=True, slots=True)
class _Outcome:
    claims: tuple[Claim, ...] = ()
    failed_tokens: int = 0


async def extract(asker: Asker, windows: Sequence[Window], facts: Mapping[int, int]) -> list[Claim]:
    """The claims of all windows. `facts` is how many the embedded front end found in each turn."""
    asked = [window for window in windows if not is_trivial(window, facts)]
    outcomes = await together(_extract(asker, window, facts) for window in asked)
    asker.counts.trivial_windows += len(windows) - len(asked)
    asker.counts.windows += len(asked)
    for window, outcome in zip(asked, outcomes, strict=True):
        asker.counts.fallbacks += 2 * outcome.failed_tokens > window.tokens
    return [claim for outcome in outcomes for claim in outcome.claims]


def extraction_question(window: Window, fault: str = "") -> Question:
    wanted = _wanted_notes(window)
    most = next((limit for limit in _NOTE_LIMITS if limit >= 1.3 * wanted), 2 * wanted)
    rows = []
    for number, line in enumerate(window.lines, 1):
        if line.after_pause and number > 1:
            rows.append("(later)")
        rows.append(f"{number} {line.speaker}: {line.text}")
    scope = f" on turns {window.overlap + 1} to {len(window.lines)}" if window.overlap else ""
    data = "\n".join([*rows, "", f"End of log. Write up to {wanted} notes{scope}."])
    schema = notes_schema(most, may_be_empty=fault != "empty")
    return Question(EXTRACT, data, 64 + 56 * most, wanted * NOTE_TOKENS, schema)


async def _extract(
    asker: Asker, window: Window, facts: Mapping[int, int], attempt: int = 0, fault: str = ""
) -> _Outcome:
    read = partial(check_notes, window=window, least=_least_notes(window, facts))
    try:
        checked = await asker.ask(extraction_question(window, fault), read, attempt, fault)
    except BadReply as bad:
        if attempt + 1 >= asker.client.profile.options.max_attempts:
            return _Outcome(failed_tokens=window.tokens)
        parts = _quarters(window) if bad.reason in _MENDED_BY_SPLITTING else [window]
        outcomes = await together(
            [_extract(asker, part, facts, attempt + 1, bad.reason) for part in parts]
        )
        claims = tuple(claim for outcome in outcomes for claim in outcome.claims)
        return _Outcome(claims, sum(outcome.failed_tokens for outcome in outcomes))
    if checked is None:
        return _Outcome()
    asker.counts.notes += len(checked.claims)
    asker.counts.dropped_notes += checked.dropped
    return _Outcome(checked.claims)


def _quarters(window: Window) -> list[Window]:
    """A weak model that is lost in a long window often manages a short one."""

    def halves(whole: Window) -> list[Window]:
        return whole.halves() if whole.tokens >= _LEAST_HALVED_TOKENS else [whole]

    return [quarter for half in halves(window) for quarter in halves(half)]


def _wanted_notes(window: Window) -> int:
    return 2 + window.tokens // _SOURCE_TOKENS_A_NOTE


def _least_notes(window: Window, facts: Mapping[int, int]) -> int:
    """Fewer notes than this are as good as none."""
    found = _facts(window, facts)
    return 0 if found < _MANY_FACTS else max(1, min(found, _wanted_notes(window)) // 8)


def _facts(window: Window, facts: Mapping[int, int]) -> int:
    return sum(facts.get(turn, 0) for turn in {line.turn for line in window.own_lines})


def is_trivial(window: Window, facts: Mapping[int, int]) -> bool:
    if _facts(window, facts):
        return False
    return len(stems(" ".join(line.text for line in window.own_lines))) < _FEW_WORDS
