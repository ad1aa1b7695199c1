"""Secrets made of ordinary words, at some distance from their cue."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from memcomp.frontend.redact.labels import is_used_as_name
from memcomp.frontend.redact.shapes import is_known_word, is_stand_in
from memcomp.frontend.redact.stated import CLAUSE_END, QUOTED, is_word_list, may_be_password
from memcomp.language.cues import Span
from memcomp.language.english.lexicon import sense_of

_SEED_CHARS = 300
_REACH_CHARS = 80
_SEED = re.compile(r"(?<![a-z])(?:[a-z]{3,8}(?:[ ,\n]{1,3}(?:\d\d?[.)] ?)?)){11,40}[a-z]{3,8}\b")
_AROUND_SEED = re.compile(r"[ ,]*\b(?:the|are|were|and|but|for|with|which|son|sind)\b[ ,]*")
_RECALLING = re.compile(
    r"\b(?:(?P<answer>answer|respuesta|antwort)(?: is| was| es| era| ist| war| lautet|:)"
    r"|(?P<given>i (?:put|said|answered))|(?:it|mine)(?:'s| is| was)|i (?:chose|picked|went with)"
    r"|tried|es war|era)(?: just)? "
)
_WORD_RUN = re.compile(r"(?<![\w'/.-])(?:[a-z\d]{3,12}[ -]|[A-Z\d]{4} ){3,}\w{3,12}(?![\w'/])")
_WORD = re.compile(r"\w+")
_NAME = re.compile(r"[^\W\d_]+(?: [A-Z][a-z]+){0,2}")
_SCREEN_TEXT = re.compile(r"\b(?:pass|log|sign|reset|forgot|error|invalid|incorrect|denied)")


def find_seed_phrases(text: str, regions: Sequence[Span]) -> Iterator[Span]:
    for start, end in regions:
        for run in _SEED.finditer(text, start, end + _SEED_CHARS):
            edges = [word.span() for word in _AROUND_SEED.finditer(text, *run.span())]
            for (_, first), (last, _) in pairwise([(0, run.start()), *edges, (run.end(), 0)]):
                if is_word_list(re.findall("[a-z]+", text[first:last]), 12):
                    yield first, last


def find_word_rows(text: str, folded: str, region: Span, cues: Container[int]) -> Iterator[Span]:
    """Four nouns in a row are a passphrase, and four groups that are no words an app's password."""

    def is_free(word: re.Match[str]) -> bool:
        return word.start() not in cues and may_be_password(word.group())

    for run in _WORD_RUN.finditer(text, *region):
        for free, group in groupby(_WORD.finditer(folded, *run.span()), is_free):
            row = list(group)
            is_row = free and len(row) > 3 and _is_drawn([word.group() for word in row])
            if is_row and not is_used_as_name(folded, row[0].start(), len(text)):
                yield row[0].start(), row[-1].end()


def _is_drawn(words: list[str]) -> bool:
    if all(len(word) == 4 for word in words) and sum(map(is_known_word, words)) < 2:
        return True
    return sum(sense_of(word) == "thing" for word in words) >= max(3, len(words) - 1)


def find_recalled(text: str, folded: str, after: Iterable[int]) -> Iterator[Span]:
    """`it was "open the pod bay"` or "the answer is Biscuit", soon after one of the offsets."""
    for at in after:
        for lead in _RECALLING.finditer(folded, at, at + _REACH_CHARS):
            if quoted := QUOTED.match(text, lead.end()):
                if not is_stand_in(quoted[1]) and not _SCREEN_TEXT.search(quoted[1].lower()):
                    yield quoted.span(1)
            elif lead.lastgroup and (name := _NAME.match(text, lead.end())):
                is_whole = CLAUSE_END.match(folded, name.end())
                if is_whole and may_be_password(name.group().lower()):
                    yield name.span()
