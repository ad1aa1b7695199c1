"""Words that are not the speaker's own give a note that says what they are, and none of them."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from memcomp.frontend.embedded.markup import has_code
from memcomp.frontend.voice.heard import Heard
from memcomp.ir.tags import NOISE
from memcomp.ir.units import Voice
from memcomp.language.clause import Clause

_NOTES: dict[Voice, str] = {
    "fiction": "wrote or played something made up",
    "unreal": "supposed a case or spoke in jest",
    "injected": "text that a program inserted",
}
_ANY_TEXT = "a pasted text"
_BREAK = "\n\n"
_SIGNATURE = re.compile(
    r"\b(?i:regards|sincerely|faithfully|best|love|cheers|thanks|yours|wishes),\s+"
    r"(?P<name>[A-Z][a-z]+(?: [A-Z][a-z]+)?)\W*\Z"
)
_LETTER = re.compile(r"\A\W*(?:dear|hi|hello|hey) \w+|^(?:from|subject):", re.I | re.M)
_LOG = re.compile(r"\b(?:Traceback|ERROR|WARN|INFO|DEBUG)\b")
_INTRODUCES = re.compile(
    r".* (?:wrote|said|says|texted|emailed|messaged|replied|sent)(?: me| us)?(?: this)?"
)
_POINTER = re.compile(r"\b(?:this|following|these)\b(?= (?:up|into|in|to|for)\b|\W*$)")


def own_words(text: str, heard: Sequence[Heard], apart: Container[Heard] = ()) -> str:
    """Each span that is `apart` becomes a paragraph."""
    if not heard:
        return text
    return "".join(
        _BREAK if span.voice != "own" else f"{_BREAK}{words}{_BREAK}" if span in apart else words
        for span, words in _stretches(text, heard)
    )


def other_words(text: str, heard: Sequence[Heard]) -> list[tuple[Voice, str]]:
    runs = groupby(_stretches(text, heard), lambda each: each[0].voice)
    return [(voice, "".join(words for _, words in run)) for voice, run in runs if voice != "own"]


def _stretches(text: str, heard: Sequence[Heard]) -> Iterator[tuple[Heard, str]]:
    """A span reaches to the next one, so the unread middle of a long paste has its voice."""
    starts = [0, *(span.start for span in heard[1:]), len(text)]
    for span, start, end in zip(heard, starts, starts[1:], strict=False):
        yield span, text[start:end]


def with_other_voices(notes: Sequence[Clause], others: Sequence[tuple[Voice, str]]) -> list[Clause]:
    """A request that points at pasted text says what that is, and then no further note does.

    A note that could say nothing of the text, or no more than the turn's others, is boilerplate.
    """
    notes, further = list(notes), []
    says_more = any(NOISE.isdisjoint(each.tags) for each in notes)
    for voice, words in others:
        if voice != "quoted":
            tags = {"boilerplate"} if voice == "injected" or says_more else {"aside", "own"}
            further.append(Clause(_NOTES[voice], frozenset(tags), voice=voice))
            continue
        name = _name_of(words)
        lead = next((each for each in notes if _INTRODUCES.fullmatch(each.text)), None)
        if lead:
            said = lead.text.removesuffix(" this")
            notes[notes.index(lead)] = _reworded(lead, f"{said} something")
            continue
        at = next((at for at, note in enumerate(notes) if _points(note)), None)
        if at is None:
            tags = {"boilerplate"} if name == _ANY_TEXT else {"aside", "own"}
            further.append(Clause(f"showed {name}", frozenset(tags), voice=voice))
        else:
            notes[at] = _reworded(notes[at], _POINTER.sub(name, notes[at].text, 1))
    return notes + list(dict.fromkeys(further))


def _reworded(note: Clause, text: str) -> Clause:
    """The note in words that no longer point at the other text."""
    return replace(note, text=text, short="", tags=note.tags - {"anaphoric"})


def _points(note: Clause) -> bool:
    return "request" in note.tags and bool(_POINTER.search(note.text))


def _name_of(quoted: str) -> str:
    if has_code(quoted):
        return "a log" if _LOG.search(quoted) else "some code"
    if signed := _SIGNATURE.search(quoted[-200:]):
        return f"a message from {signed['name']}"
    return "a pasted message" if _LETTER.search(quoted[:400]) else _ANY_TEXT
