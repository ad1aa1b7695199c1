"""Takes the sentences on excluded topics out of what a person or an assistant wrote."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from memcomp.frontend.exclude.clauses import is_on_topic, remainder
from memcomp.frontend.exclude.screen import ON_TOPIC, Screen, centred
from memcomp.frontend.forget.stems import content_stems
from memcomp.language.cues import Span, fold, has_cjk
from memcomp.language.detect import detect_language
from memcomp.language.sentence_spans import sentence_spans

# Once the talk is on a topic, less is needed to believe that a sentence is on it too.
_FOLLOWING, _REPLYING, _ECHOING = 0.25, 0.15, 0.3
_LATEST = 8
_FENCE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_BARE_MARKER = re.compile(r"(?m)^[ \t]*(?:(?:[-*•>#]+|\d+[.)])[ \t]*)?\**\0[\0 \t*.]*(?:\n|\Z)")
_OF_A_PERSON = re.compile(
    r"\b(?:my|i(?:'m| am| have| had| take| was)|(?:since|as|because|given|with|about) your?"
    r"|you (?:mentioned|said|told|take|had|were)|sorry|congratulations)\b"
)
_POINTER = re.compile(
    r"\b(?:it|he|him|she|they|them|ones?|that's|the two)\b|\b(?:that|this|those|her)\W*$"
    r"|^\W*(?:\w+ )?(?:that|that's|this|these|those|its|his|her|their|both|mine|same)\b"
    r"|^\W*(?:er|sie|es|das|él|ella|eso|il|elle|ça|c'est)\b|^[他她它这那]|^(?:それ|彼)"
)
_HAS_SUBJECT = re.compile(
    r"\b(?:i|im|ive|my|we|our|you|me|please|ich|mein\w*|wir|yo|mi|soy|je|mon|ma)\b|[我私僕?？]"
)
_IS_AN_AMOUNT = re.compile(
    r"^\W*(?:yes|yeah|yep|no|nope|not|since|about|around|only|just|mostly|usually|twice|once|every"
    r"|for|last|seit|desde|depuis|\d)"
)
_MOVES_ON = re.compile(
    r"\W*(?:anyway|by the way|btw|unrelated|on another note|separately|(?:different|another|new) "
    r"(?:question|topic)|übrigens|por cierto)"
)
_IDENTIFIER = re.compile(r"\b(?=\w*\d)(?=\w*[A-Z_])\w{5,}\b|#\d{3,}")


@dataclass
class Thread:
    """What the latest turns lost, by which to know the sentences that go on from it."""

    lost: list[str] = field(default_factory=list)
    stems: set[str] = field(default_factory=set)
    is_subject: bool = False  # more went than a date or an address
    is_all: bool = False  # and the user's turn held nothing else
    was_asked: bool = False  # the assistant's last question went

    def add(self, sentence: str, left: str, is_subject: bool) -> None:
        self.lost = [*self.lost, sentence][-_LATEST:]
        self.stems |= content_stems(sentence) - content_stems(left)
        self.is_subject |= is_subject


def without_told(text: str, screen: Screen, earlier: Thread) -> tuple[str, Thread]:
    """What stays of a person's words, and what they lost."""
    thread, is_warm, is_answer = Thread(), earlier.is_subject, earlier.was_asked

    def kept(sentence: str, is_code: bool) -> str:
        nonlocal is_warm, is_answer
        if is_code:
            return _unless_hinted(sentence, screen)
        is_warm = is_warm and not _MOVES_ON.match(fold(sentence))
        if is_on_topic(sentence, screen):
            left = remainder(sentence, screen)
            is_warm = screen.chance(sentence, details=False) >= _FOLLOWING or bool(
                left and screen.chance(sentence.replace(left[1:-1], ""), details=False) >= ON_TOPIC
            )
        elif is_warm and _follows_on(sentence, screen, is_answer):
            left = ""
        else:
            is_answer = False
            is_warm = is_warm and (not thread.lost or len(content_stems(sentence)) < 2)
            return sentence
        thread.add(sentence, left, is_warm)
        return left

    left = rewritten(text, kept)
    thread.is_all = thread.is_subject and len(content_stems(left)) < 2
    return left, thread


def without_replied(text: str, screen: Screen, thread: Thread, is_recent: bool) -> str:
    """What stays of an assistant's words. It adds what they lose to `thread`.

    `is_recent` says that the exchange before this one was on the topic.
    """
    told, is_hot = Thread(list(thread.lost), set(thread.stems)), thread.is_subject
    follows_cut = False

    def kept(sentence: str, is_code: bool) -> str:
        nonlocal follows_cut
        if not content_stems(sentence) and not sentence.endswith(("?", "？")):
            return sentence
        if is_code or _IDENTIFIER.search(sentence):
            goes = not _unless_hinted(sentence, screen)
        elif is_hot:
            goes = thread.is_all or _echoes(sentence, screen, told)
        elif is_recent:
            goes = screen.chance(sentence, details=False) >= _FOLLOWING
        else:
            goes = False
        goes = (
            goes
            or not _unless_hinted(sentence, screen)
            or any(each[:3].isdigit() and each[2:] for each in content_stems(sentence) & told.stems)
            or (follows_cut and not is_code and _points_back(sentence))
        )
        follows_cut = goes
        if sentence.endswith(("?", "？")):
            thread.was_asked = goes
        if goes:
            is_question = sentence.endswith(("?", "？"))
            thread.is_subject |= is_question and screen.chance(sentence, details=False) >= ON_TOPIC
        return "" if goes else sentence

    left = rewritten(text, kept)
    return left if left == text or content_stems(left) else ""


def without_shown(text: str, screen: Screen, is_hot: bool) -> str:
    """What stays of a tool's or a system's words."""

    def kept(sentence: str, _: bool) -> str:
        is_read = is_hot and " " in sentence and len(text) < 2000
        return "" if is_read and screen.is_on(sentence) else _unless_hinted(sentence, screen)

    return rewritten(text, kept)


def rewritten(text: str, kept: Callable[[str, bool], str]) -> str:
    """With what is `kept` of each sentence, which is told whether it lies in a block of code."""
    fences = [found.span() for found in _FENCE.finditer(text)]
    changes = []
    for start, end in sentence_spans(text):
        sentence = text[start:end]
        is_code = any(first <= start < last for first, last in fences)
        if not sentence.startswith("```") and (left := kept(sentence, is_code)) != sentence:
            changes.append(((start, end), left))
    return replaced(text, changes)


def replaced(text: str, changes: Sequence[tuple[Span, str]]) -> str:
    """The spans are in order. A line that is left empty goes, with its bullet or number."""
    if not changes:
        return text
    for (start, end), left in reversed(changes):
        text = text[:start] + (left or "\0") + text[end:]
    text = re.sub(r"\0[ \t]*", "", _BARE_MARKER.sub("", text))
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def _unless_hinted(sentence: str, screen: Screen) -> str:
    is_read = screen.is_hinted(sentence) or _OF_A_PERSON.search(fold(sentence))
    return "" if is_read and screen.is_on(sentence) else sentence


def _follows_on(sentence: str, screen: Screen, is_answer: bool) -> bool:
    folded, stems = fold(sentence), content_stems(sentence)
    if _IDENTIFIER.search(sentence):
        return False
    if _points_back(sentence) or screen.chance(sentence, details=False) >= _FOLLOWING:
        return True
    if _HAS_SUBJECT.search(folded):
        return is_answer and len(stems) < 3 and _IS_AN_AMOUNT.match(folded) is not None
    return len(stems) < 6 and (is_answer or _IS_AN_AMOUNT.match(folded) is not None)


def _points_back(sentence: str) -> bool:
    """Whether a pronoun comes before anything in its own sentence that it could stand for."""
    found = _POINTER.search(fold(sentence))
    return found is not None and len(content_stems(sentence[: found.start()])) < 2


def _echoes(sentence: str, screen: Screen, told: Thread) -> bool:
    if not told.stems.isdisjoint(content_stems(sentence)) or _points_back(sentence):
        return True
    if has_cjk(sentence) or detect_language(sentence) != "en":
        return True  # nothing can show that it is about something else
    return screen.chance(sentence, details=False) >= _REPLYING or any(
        centred(sentence) @ centred(each) >= _ECHOING for each in told.lost
    )
