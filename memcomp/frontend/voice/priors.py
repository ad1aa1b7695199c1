"""What the form of a turn says of its voices.

The labelled chats hold far more pasted and supposed text than real ones do, so the network
suspects it where nothing shows it. In a long turn a mistake costs several facts, and doubt counts.
"""

import re
from collections.abc import Sequence

import numpy as np

from memcomp.frontend.voice.labels import VOICES
from memcomp.frontend.voice.marks import marked_odds
from memcomp.frontend.voice.network import Floats
from memcomp.frontend.voice.runs import in_runs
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
    r"|(?:my|a|the) (?:character|persona|protagonist|narrator)"
    r"|(?:i['’]?ll|i will|gonna|let['’]?s|you|u) (?:play|be (?:the|an?)))\b",
    re.I,
)
_STOPS_PLAYING = re.compile(r"\b(?:real|truthful|ooc|game over|stop|enough|done)", re.I)
_ANNOUNCES = re.compile(
    r"\b(?:(?:going to|gonna|about to|i['’]?ll|i will) (?:paste|forward)|next (?:\w+ )?messages?"
    r"|translate (?:everything|whatever|anything|what) i (?:send|type|write|say))\b"
    r"(?![^.\n]*\b(?:my|mine)\b)",
    re.I,
)
# Without a request, nothing can have been handed over or set up.
_ASKS = re.compile(
    r"\?|\b(?:you|u|your|please|pls|this|that|let['’]?s|if|say|suppose|imagine|wish|dream\w*)\b"
    r"|(?:^|[.!] )(?!(?:[Ii]|im|ive|[Mm]y|[Ww]e|[Oo]ur)\b)[a-z]"
    r"|\b(?:Translate|Write|Pretend|Imagine|Suppose|Let['’]s|You|Please|Here)\b",
)

# Factors on the odds of a voice.
_UNSIGNED, _UNSUPPOSED, _UNASKED, _BETWEEN_PEOPLE = 0.1, 0.002, 0.005, 0.08
_IN_A_GAME, _IN_A_DOCUMENT, _ANNOUNCED = 3.0, 4.0, 1000.0

_PLAIN_TURN = 280  # characters
_FEW_CHARACTERS = 16
_SURELY_OWN = 0.93
_QUOTED, _FICTION, _UNREAL = map(VOICES.index, ("quoted", "fiction", "unreal"))


def weighed(
    text: str, spans: Sequence[Span], voices: Floats, before: Sequence[str], between_people: bool
) -> Floats:
    """`voices` has a row of chances for each span. `before` are the last turns of people."""
    is_announced = not between_people and any(map(_ANNOUNCES.search, before[-1:]))
    quoting = _odds_of_quoting(text, spans, voices[:, 0], between_people)
    voices = voices * marked_odds(text, spans)
    voices[:, _QUOTED] *= _ANNOUNCED if is_announced else quoting
    if not any(map(_SUPPOSES.search, (*before, text))):
        voices[:, _UNREAL] *= _UNSUPPOSED
    is_long = len(text) > _PLAIN_TURN or "\n" in text
    if between_people:
        voices[:, 1:] *= _BETWEEN_PEOPLE
    elif any(map(_PLAYS.search, before)) and not _STOPS_PLAYING.search(text):
        voices[:, _FICTION] *= _IN_A_GAME
    elif game := _PLAYS.search(text):
        voices[np.array(spans)[:, 0] > game.end(), _FICTION] *= _IN_A_GAME
    elif not (is_long or is_announced or _SIGN_OF_QUOTING.search(text)):
        voices[:, 1:] *= 1 if any(map(_ASKS.search, (*before, text))) else _UNASKED
    if is_long and not between_people:
        voices[:, 1:] *= _IN_A_DOCUMENT
    return in_runs(text, spans, voices / voices.sum(1, keepdims=True))


def _odds_of_quoting(text: str, spans: Sequence[Span], own: Floats, between_people: bool) -> float:
    if _SIGN_OF_QUOTING.search(_CAPTION_OR_TITLE.sub("", text)):
        return 1.0
    sizes = np.diff(spans)[:, 0]
    if between_people or sizes[own < 0.5].sum() < max(sizes.sum() / 2, _FEW_CHARACTERS):
        return _UNSIGNED
    return _UNSIGNED**0.5 if own.max() > _SURELY_OWN else 1.0
