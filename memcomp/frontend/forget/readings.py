"""Finds the words in a message that have the form of a request to forget."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from memcomp.frontend.forget import wording
from memcomp.frontend.forget.categories import category_called
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.forget.wording.english_commands import read_commands
from memcomp.frontend.forget.wording.forms import Clarity, Reading, Wording, muted
from memcomp.language.cues import HIRAGANA, Span, fold, has_cjk, occurrences
from memcomp.language.sentence_spans import sentence_spans
from memcomp.language.traditional import simplified

_LONGEST_SENTENCE = 600
_KANA = re.compile(f"[{HIRAGANA}]")
_POLITE = re.compile(r"\b(?:please|pls|plz|kindly|you|u|actually|oops|sorry|wait)\b")
_DISMISSIVE = re.compile(
    r"(?:ignore|forget) (?:about |all (?:of )?)?(?:that|this)$|ignora eso|vergiss das$"
)
_GIVES_UP = re.compile(r"forget (?:about )?it$")
_LAPSE = re.compile(r"(?:don'?t|never) remember|forget (?:about )?(?:my|our|where|what|how|every)")
_HABIT = re.compile(
    r"\b(?:(?:i|we) (?:\w+ )?(?:can|could|always|often|lose|forget|miss|get|panic|freeze"
    r"|just \w+[^d],)|(?:want|like|tend|need) to|helps me|makes me|lets me)\b"
)
_MOVES_ON = re.compile(
    r"\s*[,—–-] ?(?:what|how|let|tell|give|show|find|just|i(?:'m| want| need)|we|this|who)"
)


def readings_in(text: str, before: str, places: list[int]) -> Iterator[Reading]:
    """In order, with offsets into `text`. `before` is the previous message.

    `places` are those of the cues in Latin letters.
    """
    folded, wordings = fold(text), wording.LATIN
    if not text.isascii():
        others = wording.CYRILLIC
        if has_cjk(text):
            others += wording.CJK
            folded = folded if _KANA.search(text) else simplified(folded)
        cues = (cue for each in others for cue in each.cues)
        places = sorted([*places, *(at for at, _ in occurrences(folded, cues))])
        wordings += others
    if not places:
        return
    folded = muted(folded)
    for start, end in _sentences_at(places, folded):
        sentence = folded[start:end]
        found = [*_formulas(wordings, sentence)]
        if wording.english.WORDING.is_cued(sentence):
            found += read_commands(sentence, text[start:end])
        read_to = 0
        for reading in sorted(found, key=lambda each: each.span[0]):
            if reading.span[0] >= read_to:
                read_to = reading.span[1]
                if _is_idiom(reading, sentence, not start, not folded[end:].strip(), before):
                    if reading.form == "retraction":
                        continue
                    reading = replace(reading, clarity=Clarity.DOUBTFUL)
                yield _moved(reading, start)


def _formulas(wordings: tuple[Wording, ...], sentence: str) -> Iterator[Reading]:
    for each in wordings:
        if each.is_cued(sentence):
            for form, pattern in each.patterns:
                if match := pattern.search(sentence):
                    topics = (match.span("topic"),) if form == "topic" else ()
                    is_data = re.search("datos|daten|数据", match.group()) and form == "memory"
                    clarity = Clarity.POSSIBLE if is_data else Clarity.LIKELY
                    yield Reading(form, match.span(), clarity, topics)
                    break


def _moved(reading: Reading, offset: int) -> Reading:
    span, *topics = (
        (start + offset, end + offset) for start, end in (reading.span, *reading.topics)
    )
    return replace(reading, span=span, topics=tuple(topics))


def _sentences_at(places: list[int], folded: str) -> Iterator[Span]:
    """Splits only the lines that have a cue, as users paste whole documents."""
    line_end = 0
    for at in places:
        if at < line_end:
            continue
        line_start = folded.rfind("\n", 0, at) + 1
        line_end = folded.find("\n", at) % (len(folded) + 1)
        line = folded[line_start:line_end]
        for start, end in sentence_spans(line):
            has_cue = bisect_left(places, line_start + start) < bisect_left(
                places, line_start + end
            )
            if has_cue and end - start <= _LONGEST_SENTENCE:
                yield line_start + start, line_start + end


def _is_idiom(reading: Reading, sentence: str, opens: bool, is_last: bool, before: str) -> bool:
    """Whether curt words answer the other side, or have lost an "I", rather than ask to erase."""
    start, end = reading.span
    words = sentence[start:end].strip()
    if _GIVES_UP.search(words):
        return not re.search(r"please|pls|\byou\b", words)
    if _POLITE.search(words) or reading.clarity == Clarity.EXPLICIT:
        return False
    answers = opens and not start and before.rstrip().endswith("?")
    if _DISMISSIVE.search(words):
        stands_alone = not start and not content_stems(sentence[end:])
        is_followed = " all " in words and not is_last
        return answers or not stands_alone or is_followed or "ignor" in words
    if _LAPSE.search(words):
        if "remember" in words:
            is_named = all(category_called(sentence[slice(*at)]) for at in reading.topics)
            is_clear = reading.form == "aside" or (reading.form == "topic" and is_named)
            return answers or not is_clear or "remember" in before[-200:].lower()
        if _HABIT.search(sentence[:start]):
            return True
        return bool(
            re.match(r"forget (?:about )?(?:my|our)", words) and _MOVES_ON.match(sentence, end)
        )
    return False
