"""What the form of a turn says of its voices.

The labelled chats hold far more pasted and supposed text than real ones do, so the network
suspects it where nothing shows it.
"""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from memcomp.frontend.voice.labels import VOICES
from memcomp.frontend.voice.network import Floats
from memcomp.language.cues import Span

_SIGN_OF_QUOTING = re.compile(r"\n|(?<!\d):(?![)(D])|[\"“>]|\b(?:said|says|texted|wrote)\b")
_CAPTION_OR_TITLE = re.compile(r'\n?\[\w+: [^\]\n]*\]|["“][A-Z]\S*(?: \S+){0,3}(?<![.!?])["”]')
_SUPPOSES = re.compile(
    r"\b(?:if|suppos|imagin|say|assum|wish|dream|nightmare|hypothetic|pretend|would|scenario|case"
    r"|example|picture|ideal|jok|kidding|jk|lol|haha|sure|right|great|love|obviously|totally)"
    r"|['’]d\b|/s\b|🙄",
    re.I,
)
_PLAYS = re.compile(
    r"\b(?:role.?play|pretend|in character|made.up|fictional|invented|mock \w+|simulat\w+"
    r"|(?:i['’]?ll|i will|gonna|let['’]?s|you|u) (?:play|be (?:the|an?)))\b",
    re.I,
)
_STOPS_PLAYING = re.compile(r"\b(?:real|truthful|ooc|game over|stop|enough|done)", re.I)

# Factors on the odds of a voice.
_UNSIGNED = 0.04
_BETWEEN_PEOPLE = 0.08
_IN_A_GAME = 6.0

_FEW_CHARACTERS, _ENDS, _LONG_TURN = 16, 120, 700
_SURELY_OWN = 0.93
_SPREADING_SHARE = 0.25
_QUOTED, _FICTION, _UNREAL = map(VOICES.index, ("quoted", "fiction", "unreal"))


def weighed(
    text: str, spans: Sequence[Span], voices: Floats, before: Sequence[str], between_people: bool
) -> Floats:
    """`voices` has a row of chances for each span. `before` are the last turns of people."""
    voices, sizes = voices.copy(), np.array([end - start for start, end in spans])
    is_mostly_own = sizes[voices[:, 0] < 0.5].sum() < max(sizes.sum() / 2, _FEW_CHARACTERS)
    if not _SIGN_OF_QUOTING.search(_CAPTION_OR_TITLE.sub("", text)):
        if is_mostly_own or between_people:
            voices[:, _QUOTED] *= _UNSIGNED
        elif voices[:, 0].max() > _SURELY_OWN:
            voices[:, _QUOTED] *= _UNSIGNED**0.5
    if not any(map(_SUPPOSES.search, (*before, text))):
        voices[:, _UNREAL] *= _UNSIGNED**2
    if between_people:
        voices[:, 1:] *= _BETWEEN_PEOPLE
    elif any(map(_PLAYS.search, before)) and not _STOPS_PLAYING.search(text):
        voices[:, _FICTION] *= _IN_A_GAME
    voices /= voices.sum(1, keepdims=True)
    for _, line in groupby(range(len(spans)), lambda at: text.count("\n", 0, spans[at][0])):
        rows = list(line)
        voices[rows] = _spread(voices[rows], sizes[rows])
    if len(text) > _LONG_TURN:  # its sender's own words are at its ends
        inner = [at for at, (start, end) in enumerate(spans) if start > _ENDS < len(text) - end]
        voices[inner] = _spread(voices[inner], sizes[inner], least_own=1.0)
    return voices


def _spread(voices: Floats, sizes: NDArray[np.int64], least_own: float = _SURELY_OWN) -> Floats:
    """Words in doubt take the other voice that much around them has."""
    other = voices[:, 0] < 0.5
    if other.sum() > 1 and sizes[other].sum() >= _SPREADING_SHARE * sizes.sum():
        voices[~other & (voices[:, 0] <= least_own)] = voices[other].mean(0)
    return voices
