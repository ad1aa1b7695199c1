"""Stretches of a turn whose voice is marked, by punctuation, markup or the words that open them."""

import re
from collections.abc import Sequence

import numpy as np

from memcomp.frontend.voice.labels import VOICES
from memcomp.frontend.voice.network import Floats
from memcomp.ir.units import Voice
from memcomp.language.cues import Span

_OPENS = r"(?:^|(?<=[.!?] ))"
_FIRST_PERSON = r"\b(?:I|im|my)\b"
# Each has the voice of its group `it`, and this factor on that voice's odds.
_MARKS: tuple[tuple[Voice, float, str], ...] = (
    ("quoted", 1000, r"^(?P<it>> ?[^\W\d][^\n]*)"),
    (
        "quoted",
        30,
        rf'(?:^|[ :])["“](?=[^"“”]{{0,200}}{_FIRST_PERSON})(?P<it>[^"“”]{{12,2000}})["”]',
    ),
    (
        "quoted",
        50,
        rf"{_OPENS}(?:(?:please|pls|can you|could you) )*(?:translate|summari[sz]e|reply to"
        r"|respond to)\b(?![^:\n]{0,50}\b(?:my|mine|me|i|our)\b)[^:\n]{0,50}:\s*(?P<it>[^\n.?!]*)",
    ),
    ("injected", 1000, r"(?P<it><(?P<tag>[a-z][\w-]{3,40})>\n(?s:.){0,20000}?</(?P=tag)>)"),
    ("unreal", 1000, rf"{_OPENS}(?:what if|suppose|imagine|let['’]?s say) (?P<it>i\b[^.?!\n]*)"),
    ("unreal", 1000, r"(?<!i )(?<!we )\bassum(?:e|ing) (?:that )?(?P<it>(?:i|my)\b[^.?!\n]*)"),
    ("own", 1000, r"\A(?P<it>[^\n]{1,200})\n+(?:```|Traceback )"),
    ("own", 30, r"\A(?P<it>[^\n<]{1,200})\n+<[a-z]"),
    ("own", 1000, r'\A(?:please )?remember(?: this| that)?:? (?P<it>["“][^"“”\n]{1,200})'),
    ("own", 30, rf"{_OPENS}(?P<it>(?:in real life|irl|out of character|real me)\b[^.?!\n]*)"),
)
_PATTERNS = [
    (VOICES.index(voice), factor, re.compile(words, re.I | re.M)) for voice, factor, words in _MARKS
]
_LONGEST_TURN = 20_000  # characters that are searched


def marked_odds(text: str, spans: Sequence[Span]) -> Floats:
    """A row of factors for each span."""
    odds, middles = np.ones((len(spans), len(VOICES)), np.float32), np.mean(spans, 1)
    for voice, factor, pattern in _PATTERNS:
        for found in pattern.finditer(text, 0, _LONGEST_TURN):
            odds[(middles >= found.start("it")) & (middles <= found.end("it")), voice] = factor
    return odds
