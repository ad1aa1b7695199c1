"""What the form of a turn says of its voices. The labelled chats hold far more pasted text than
real ones do, so the network suspects it where nothing shows it.
"""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from memcomp.frontend.voice.labels import VOICES
from memcomp.frontend.voice.network import Floats
from memcomp.language.cues import Span

_SIGN_OF_QUOTING = re.compile(r"\n|(?<!\d):(?![)(D])|[\"“>]|\b(?:said|says|texted|wrote)\b")
_CAPTION_OR_TITLE = re.compile(r'\s*\[\w+: [^\]\n]*\]|["“][A-Z]\S*(?: \S+){0,3}(?<![.!?])["”]')
_UNSIGNED = 0.04  # of the odds that a few words amid the speaker's own are quoted
_BETWEEN_PEOPLE = 0.08  # of the odds of any other voice
_SURELY_OWN = 0.9
_QUOTED = VOICES.index("quoted")


def weighed(text: str, spans: Sequence[Span], voices: Floats, between_people: bool) -> Floats:
    """`voices` has a row of chances for each span of the turn."""
    voices, sizes = voices.copy(), np.array([end - start for start, end in spans])
    is_mostly_own = 2 * sizes[voices[:, 0] < 0.5].sum() < sizes.sum()
    if not _SIGN_OF_QUOTING.search(_CAPTION_OR_TITLE.sub("", text)):
        if is_mostly_own or between_people:
            voices[:, _QUOTED] *= _UNSIGNED
        elif voices[:, 0].max() > _SURELY_OWN:
            voices[:, _QUOTED] *= _UNSIGNED**0.5
    if between_people:
        voices[:, 1:] *= _BETWEEN_PEOPLE
    voices /= voices.sum(1, keepdims=True)
    for _, group in groupby(range(len(spans)), lambda at: text.count("\n\n", 0, spans[at][0])):
        _close_gaps(voices, list(group))
    return voices


def _close_gaps(voices: Floats, paragraph: Sequence[int]) -> None:
    """Words in doubt between two of another voice have that voice."""
    others = [at for at in paragraph if voices[at, 0] < 0.5]
    for at in range(others[0], others[-1]) if others else ():
        if 0.5 <= voices[at, 0] < _SURELY_OWN:
            voices[at] = voices[others].mean(0)
