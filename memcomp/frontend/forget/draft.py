"""A conversation as sentences that can be struck out one by one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.frontend.forget.stems import content_stems
from memcomp.language.sentence_spans import sentence_spans

Reason = Literal["forget_request", "forgotten", "forgotten_echo"]

_LOOSE_START = re.compile(r"^[\s.,;:!?)—–…，、。！？；：-]+(?:(?:and|but) )?")


@dataclass
class Piece:
    """A sentence, or the part of one on either side of a request, or a tool call's arguments."""

    turn: int
    start: int
    end: int
    text: str
    call: int | None = None
    struck: Reason | None = None
    substitute: str = ""

    @cached_property
    def stems(self) -> frozenset[str]:
        return content_stems(self.text)


class Draft:
    """Splits a message only when it is first looked at."""

    def __init__(self, messages: Sequence[Message], cuts: dict[int, list[int]]) -> None:
        self.messages = messages
        self._cuts = cuts
        self._pieces: dict[int, list[Piece]] = {}
        self._rewritten: set[tuple[int, Reason]] = set()

    def standing(self, turn: int) -> list[Piece]:
        if turn not in self._pieces:
            self._pieces[turn] = list(self._split(turn))
        return [piece for piece in self._pieces[turn] if not piece.struck]

    def restore_substitutes(self, turn: int) -> None:
        """Let what replaced a sentence stand in its place, so that a later request reaches it."""
        pieces = self._pieces[turn]
        for at, piece in enumerate(pieces):
            if piece.struck and piece.substitute:
                self._rewritten.add((turn, piece.struck))
                pieces[at] = Piece(turn, piece.start, piece.end, piece.substitute)

    def finished(self) -> tuple[list[Message], list[tuple[int, Reason]]]:
        messages = list(self.messages)
        changes = self._rewritten | {
            (turn, piece.struck)
            for turn, pieces in self._pieces.items()
            for piece in pieces
            if piece.struck
        }
        for turn in {turn for turn, _ in changes}:
            messages[turn] = _without_struck(messages[turn], self._pieces[turn])
        return messages, sorted(changes)

    def _split(self, turn: int) -> Iterator[Piece]:
        message = self.messages[turn]
        cuts = self._cuts.get(turn, [])
        for first, last in sentence_spans(message.content):
            for start, end in pairwise([first, *(cut for cut in cuts if first < cut < last), last]):
                yield Piece(turn, start, end, message.content[start:end])
        end = len(message.content)
        for index, call in enumerate(message.tool_calls):
            yield Piece(turn, end, end, call.arguments, call=index)


def _without_struck(message: Message, pieces: list[Piece]) -> Message:
    calls = list(message.tool_calls)
    content = ""
    done = 0
    after_cut = False
    for piece in pieces:
        if piece.call is not None:
            if piece.struck:
                calls[piece.call] = replace(calls[piece.call], arguments="{}")
            continue
        text = "" if piece.struck else piece.text
        gap = message.content[done : piece.start]
        if after_cut and not gap:
            text = _LOOSE_START.sub("", text)
            if text and content[-1:].isascii():
                gap = " "
        if text:
            content += gap + text
        elif not gap and content.endswith((",", ";", ":", "(")):
            content = content[:-1].rstrip() + "."
        done, after_cut = piece.end, bool(piece.struck) or not text
    return replace(message, content=content.strip(), tool_calls=tuple(calls))
