"""Secrets made of ordinary words, at some distance from their cue."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from memcomp.frontend.redact.shapes import is_stand_in
from memcomp.frontend.redact.stated import CLAUSE_END, QUOTED, is_word_list, may_be_password
from memcomp.language.cues import Span

_SEED_CHARS = 300
_REACH_CHARS = 80
_SEED = re.compile(r"(?<![a-z])(?:[a-z]{3,8}(?:[ ,\n]{1,3}(?:\d\d?[.)] ?)?)){11,40}[a-z]{3,8}\b")
_AROUND_SEED = re.compile(r"[ ,]*\b(?:the|are|were|and|but|for|with|which|son|sind)\b[ ,]*")
_RECALLING = re.compile(
    r"\b(?:(?P<answer>answer|respuesta|antwort)(?: is| was| es| era| ist| war| lautet|:)"
    r"|(?:it|mine)(?:'s| is| was)|i (?:chose|picked|went with)|tried|es war|era)(?: just)? "
)
_NAME = re.compile(r"[^\W\d_]+(?: [A-Z][a-z]+){0,2}")
_SCREEN_TEXT = re.compile(r"\b(?:pass|log|sign|reset|forgot|error|invalid|incorrect|denied)")


def find_seed_phrases(text: str, regions: Sequence[Span]) -> Iterator[Span]:
    for start, end in regions:
        for run in _SEED.finditer(text, start, end + _SEED_CHARS):
            edges = [word.span() for word in _AROUND_SEED.finditer(text, *run.span())]
            for (_, first), (last, _) in pairwise([(0, run.start()), *edges, (run.end(), 0)]):
                if is_word_list(re.findall("[a-z]+", text[first:last]), 12):
                    yield first, last


def find_recalled(text: str, folded: str, after: Iterable[int]) -> Iterator[Span]:
    """`it was "open the pod bay"` or "the answer is Biscuit", soon after one of the offsets."""
    for at in after:
        for lead in _RECALLING.finditer(folded, at, at + _REACH_CHARS):
            if quoted := QUOTED.match(text, lead.end()):
                if not is_stand_in(quoted[1]) and not _SCREEN_TEXT.search(quoted[1].lower()):
                    yield quoted.span(1)
            elif lead["answer"] and (name := _NAME.match(text, lead.end())):
                is_whole = CLAUSE_END.match(folded, name.end())
                if is_whole and may_be_password(name.group().lower()):
                    yield name.span()
