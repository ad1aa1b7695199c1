"""A voice goes on until something marks its end, so a stray line of a paste is not its sender's."""

import re
from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from memcomp.frontend.voice.network import Floats
from memcomp.language.cues import Span

_MARK = re.compile(r"""\n\s*\n|[:"“”()\[\]<>*`]""")
_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|my)\b", re.I)
_GOES_ON = re.compile(r"(?<=[\w,] )(?:and|with|in|at|who|so I)\b")
_ASIDE = re.compile(
    r"""\n\s*\n|[(\[]|["”] .* ["“]|\n[^>\n].*\n>|\b(?:me|mine|ooc|real\w*):""", re.I
)
_LONG_TURN = 400  # characters
# The odds that the voice changes between two spans, against those where a mark parts them.
_AT_A_LINE_END, _IN_A_SHORT_TURN, _IN_A_LONG_TURN = 0.2, 0.15, 0.03
_IN_DOUBT, _SURE, _SUREST = 0.6, 0.95, 0.995
_LONG_PASTE, _ENDS = 800, 200  # characters
_PASTED_SHARE = 0.12


def in_runs(text: str, spans: Sequence[Span], voices: Floats) -> Floats:
    """`voices` has a row of chances for each span. None becomes likelier to be own."""
    own = voices[:, 0].clip(1 - _SUREST, _SUREST).tolist()
    if len(own) < 2 or min(own) >= 0.5:
        return voices
    odds = [chance / (1 - chance) for chance in own]
    changes = [_change(text, before, after) for before, after in pairwise(spans)]
    ahead, behind = _carried(odds, changes), _carried(odds[::-1], changes[::-1])[::-1]
    other = voices[voices[:, 0] < 0.5, 1:].sum(0)
    voices = voices.copy()
    for row, alone, one, another in zip(voices, odds, ahead, behind, strict=True):
        if one * another < 1:
            lost = max(0, row[0] - (1 - 1 / (1 + alone * one * another)))
            row[0], row[1:] = row[0] - lost, row[1:] + lost * other / other.sum()
    is_other = voices[:, 0] < 0.5
    strays = [*_islands(text, spans, is_other), *_joined(text, spans, is_other)]
    voices[strays + _amid_a_paste(text, spans, voices[:, 0])] = np.r_[0, other / other.sum()]
    return voices


def _islands(text: str, spans: Sequence[Span], is_other: NDArray[np.bool_]) -> list[int]:
    """The spans that have other words on both sides, and nothing to set them apart from those."""
    islands: list[int] = []
    for before, after in pairwise(np.flatnonzero(is_other).tolist()):
        start, end = spans[before][1], spans[after][0]
        is_short = end - start < sum(b - a for a, b in compress(spans, is_other)) / 2
        if is_short and not _ASIDE.search(text, max(0, start - 2), end + 1):
            islands += range(before + 1, after)
    return islands


def _amid_a_paste(text: str, spans: Sequence[Span], own: Floats) -> list[int]:
    """Whoever pastes a long text writes at its ends, or speaks plainly of themselves."""
    sizes = np.diff(spans)[:, 0]
    if len(text) < _LONG_PASTE or sizes[own < _IN_DOUBT].sum() < _PASTED_SHARE * sizes.sum():
        return []
    return [
        at
        for at, (start, end) in enumerate(spans)
        if own[at] >= 0.5
        and start > _ENDS < len(text) - end
        and not (own[at] > _SURE and _FIRST_PERSON.search(text, start, end))
    ]


def _joined(text: str, spans: Sequence[Span], is_other: NDArray[np.bool_]) -> list[int]:
    """The spans that carry on a clause of other words, or lead into one where those abound."""
    abound = 2 * sum(end - start for start, end in compress(spans, is_other)) >= len(text)
    clauses: list[list[int]] = []
    for at, (start, _) in enumerate(spans):
        if not (at and _GOES_ON.match(text, start)):
            clauses.append([])
        clauses[-1].append(at)
    other = (rows for rows in clauses if is_other[rows[0]] or (abound and is_other[rows].any()))
    return [at for rows in other for at in rows if not is_other[at]]


def _change(text: str, before: Span, after: Span) -> float:
    seam = text[max(before[0], len(text[: before[1]].rstrip()) - 2) : after[0] + 1]
    if _MARK.search(seam):
        return 1.0
    if "\n" in seam:
        return _AT_A_LINE_END
    return _IN_A_LONG_TURN if len(text) > _LONG_TURN else _IN_A_SHORT_TURN


def _carried(odds: Sequence[float], changes: Sequence[float]) -> list[float]:
    """For each span, the odds of an own voice that the spans before it give."""
    carried = [1.0]
    for alone, change in zip(odds, changes, strict=False):
        together = carried[-1] * alone
        carried.append((together + change) / (1 + together * change))
    return carried
