"""A shared picture's caption as a note, joined to the words that show it where there are any."""

import re

from msgspec.structs import replace

from memcomp.language.clause import Clause
from memcomp.language.english.trim import trim
from memcomp.language.english.words import CAPITALISED, THING, classes_in, join_words, split_words

_POINTER = re.compile(
    r"\b(?:\w+ed|(?<![Yy]ou )(?<![Ww]e )(?<!ve )got|made|bought|found|drew|built) (?:this|these)"
    r"(?=[.!,]| (?:because|for|in|at|on|from|after|with|last|yesterday)\b)"
)
_SETTING = re.compile(r"(?: \w+ing)? (?:on|in front of|next to) \w+(?: \w+)?$| in background$")


def point_at_caption(prose: str, captions: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """Make "I got this (photo of a bonsai)" of a bare "this". Returns the captions still unused."""
    if len(captions) != 1 or not (pointer := _POINTER.search(prose)):
        return prose, captions
    caption = _without_setting(_trimmed(captions[0]))
    return f"{prose[: pointer.end()]} ({caption}){prose[pointer.end() :]}", ()


def with_captions(clauses: list[Clause], captions: tuple[str, ...]) -> list[Clause]:
    """ "Here's my latest" and its picture give "showed latest: painting of heron"."""
    described = list(map(_trimmed, captions))
    showing = [at for at, clause in enumerate(clauses) if clause.text.startswith("showed ")]
    if len(described) != 1 or len(showing) != 1 or _names_its_subject(clauses[showing[0]]):
        return clauses + list(map(_alone, described))
    [at], subject = showing, _without_setting(described[0]).partition(" of ")[2]
    joined = replace(clauses[at], text=f"{clauses[at].text}: {subject}", short="")
    return [*clauses[:at], joined, *clauses[at + 1 :]]


def _trimmed(caption: str) -> str:
    return join_words(trim(split_words(caption)))


def _names_its_subject(showing: Clause) -> bool:
    return bool(classes_in(split_words(showing.text)) & (THING | CAPITALISED))


def _alone(caption: str) -> Clause:
    short = _without_setting(caption)
    return Clause(caption, frozenset({"media"}), short="" if short == caption else short)


def _without_setting(caption: str) -> str:
    """Without a closing "sitting on table", unless it holds a name or too little would be left."""
    setting = _SETTING.search(caption)
    if not setting or not setting[0].islower() or caption.count(" ", 0, setting.start()) < 4:
        return caption
    return caption[: setting.start()]
