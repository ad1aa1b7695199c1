"""Keeps pasted or pretended words from passing for a user's own once their frame is excluded."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.frontend.exclude.prose import rewritten
from memcomp.frontend.forget.earlier_frames import stand_in
from memcomp.frontend.voice.hearing import hear
from memcomp.language.cues import fold
from memcomp.language.sentence_spans import sentence_spans

_HANDS_OVER = re.compile(
    r"\b(?:translate|proofread|rewrite|summari[sz]e|reply to|suppose|imagine|pretend|wrote|writes"
    r"|says|said|sent|e-?mail|letter|message|text|post|story|übersetze|traduce|traduis)\b[^:]*:"
    r"|[:：]\s*$|^\W*(?:suppose|imagine|pretend|let's say|what if)\b|翻译|翻訳"
)


def without_unframed(before: Sequence[Message], after: Sequence[Message]) -> list[Message]:
    """`after`, less the sentences that only a removed one showed to be someone else's."""
    cut = [
        turn
        for turn, (old, new) in enumerate(zip(before, after, strict=True))
        if old.role == "user" and old.content != new.content
    ]
    result = list(after)
    for turn in cut:
        content = _without_handed_over(before[turn].content, after[turn].content)
        frame = stand_in(before[turn])
        if frame and frame != stand_in(replace(after[turn], content=content)):
            content = f"{frame} {content}".strip()
        result[turn] = replace(after[turn], content=content)
    others = _of_others(before) if cut else {}
    still = _of_others(result) if any(turn >= cut[0] for turn in others) else others
    for turn, sentences in others.items():
        if turn >= cut[0] and (bared := sentences - still.get(turn, set())):
            result[turn] = replace(result[turn], content=_without(result[turn].content, bared))
    return [old if new == old else new for old, new in zip(after, result, strict=True)]


def _without_handed_over(old: str, new: str) -> str:
    """A sentence that hands a text over, or opens a quotation, takes that text along."""
    sentences = [old[start:end] for start, end in sentence_spans(old)]
    for at, sentence in enumerate(sentences):
        if sentence in new:
            continue
        rest = sentences[at + 1 :]
        if sentence.count('"') % 2 or sentence.count("“") > sentence.count("”"):
            close = next((n for n, each in enumerate(rest) if re.search('["”]', each)), len(rest))
            new = _without(new, set(rest[: close + 1]))
        elif _HANDS_OVER.search(fold(sentence)):
            kept = [each for each in sentences[:at] if each in new]
            return " ".join(kept)
    return new


def _without(text: str, sentences: set[str]) -> str:
    return rewritten(text, lambda each, _: "" if each in sentences else each)


def _of_others(messages: Sequence[Message]) -> dict[int, set[str]]:
    """By turn, the sentences of which no part is heard as its speaker's own."""
    found: dict[int, set[str]] = {}
    for turn, spans in enumerate(hear(messages)):
        if any(each.voice != "own" for each in spans):
            text = messages[turn].content
            for start, end in sentence_spans(text):
                voices = {each.voice for each in spans if each.start < end and start < each.end}
                if voices and "own" not in voices:
                    found.setdefault(turn, set()).add(text[start:end])
    return found
