"""Follows a secret to where it is repeated."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from memcomp.conversation import Message
from memcomp.frontend.redact.cues import find_cues
from memcomp.frontend.redact.shapes import is_word
from memcomp.frontend.redact.texts import REDACTED, blanked, rewritten
from memcomp.language.cues import Span, fold

_REPLY_TURNS = 2
_LONGEST_ECHO_CHARS = 4096
_ALNUM = re.compile(r"[A-Za-z0-9]")


def redact_echoes(messages: Sequence[Message], first_said: dict[str, int]) -> list[Message]:
    """`first_said` has the turn in which each secret was found."""
    said_in = {
        form: turn
        for secret, turn in reversed(first_said.items())
        for form in (secret, secret.rstrip("!"), secret.replace(" ", "").replace("-", ""))
        if 3 <= len(form) <= _LONGEST_ECHO_CHARS and form not in REDACTED
    }
    automaton = BytesAhoCorasick(map(_one_byte_each, said_in), matchkind=MatchKind.LeftmostLongest)

    def echoes(turn: int, text: str) -> Iterator[Span]:
        has_cue = None
        for _, start, end in automaton.find_matches_as_indexes(_one_byte_each(text)):
            said = said_in.get(text[start:end])
            if said is None or _ALNUM.search(text[max(0, start - 1) : start] + text[end : end + 1]):
                continue
            # "sunshine" and "2019" are the secret only in the reply, or beside a word like "PIN".
            is_reply = said < turn <= said + _REPLY_TURNS and messages[turn].role != "user"
            if turn == said or is_reply or not _is_commonplace(text[start:end]):
                yield start, end
            elif said < turn:
                has_cue = _mentions_secret(text) if has_cue is None else has_cue
                if has_cue:
                    yield start, end

    def redact(turn: int, _field: str, text: str) -> str:
        return blanked(text, echoes(turn, text))

    return [rewritten(message, partial(redact, turn)) for turn, message in enumerate(messages)]


def _one_byte_each(text: str) -> bytes:
    return text.encode("latin-1", "replace")


def _is_commonplace(secret: str) -> bool:
    return len(secret) < 6 or (is_word(secret) and len(secret) < 12 and secret[1:].islower())


def _mentions_secret(text: str) -> bool:
    return any(cue.kind in ("password", "pin") for cue in find_cues(fold(text)))
