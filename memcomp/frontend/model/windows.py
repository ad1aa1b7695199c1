"""Cuts a conversation into the windows that a model reads, at breaks in time or topic."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from memcomp.conversation import Conversation, Message
from memcomp.frontend.model.thinning import allowance_tokens, is_thinned, thin_turn
from memcomp.frontend.model.wording import share_within, stems
from memcomp.invisible import visible
from memcomp.language.sentence_spans import sentence_spans
from memcomp.speaker_names import shown_name
from memcomp.tokens import Tokenizer

_PAUSE = timedelta(hours=1)
_LABEL_TOKENS = 4
_OVERLAP_LINES = 6  # enough to show that a game is still going on
_TOPIC_LINES = 3
_MAX_NAME_CHARS = 40
# Text that a tokenizer would take for a chat template's own markers.
_CONTROL = re.compile(
    r"<(?=[|｜]|/?(?:s|think|tool_call|tool_response|bos|eos|\w+_of_turn)>)|\[(?=/?(?:INST|SYSTEM_PROMPT)\])"
)


@dataclass(frozen=True, slots=True)
class Line:
    """A turn, or a part of a long one, as the model sees it."""

    turn: int
    speaker: str
    text: str
    tokens: int
    after_pause: bool = False
    is_person: bool = True


@dataclass(frozen=True, slots=True)
class Window:
    """Its first `overlap` lines belong to the window before, and only give context."""

    lines: tuple[Line, ...]
    overlap: int = 0

    @property
    def own_lines(self) -> tuple[Line, ...]:
        return self.lines[self.overlap :]

    @property
    def tokens(self) -> int:
        return sum(line.tokens for line in self.own_lines)

    def halves(self) -> list["Window"]:
        """Two windows, or this one if it is a single line."""
        own = self.own_lines
        if len(own) < 2:
            return [self]
        cut = self.overlap + _best_cut(own, 0.35 * self.tokens, 0.65 * self.tokens)
        first = replace(self, lines=self.lines[:cut])
        return [first, _window(self.lines, cut, len(self.lines), self.tokens // 8)]


def cut_windows(
    conversation: Conversation, tokenizer: Tokenizer, size: int, first_turn: int = 0
) -> list[Window]:
    """Windows of at most `size` tokens. Appending turns changes only the last of them.

    The turns before `first_turn` only give context.
    """
    lines = list(_lines(conversation, tokenizer, size // 2))
    windows: list[Window] = []
    start = sum(line.turn < first_turn for line in lines)
    while start < len(lines):
        overlap = _window(lines, start, start + 1, size // 8).lines[:-1]
        room, end = size - sum(line.tokens for line in overlap), start
        free = room
        while end < len(lines) and (lines[end].tokens <= free or end == start):
            free, end = free - lines[end].tokens, end + 1
        if end < len(lines):
            end = start + _best_cut(lines[start : end + 1], 0.6 * room, room)
        windows.append(_window(lines, start, end, size // 8))
        start = end
    return windows


def one_line(text: str) -> str:
    """Text that can pose neither as another turn nor as a marker of the chat template."""
    plain = " ".join(visible(text).encode(errors="replace").decode().split())
    return _CONTROL.sub(r"\g<0> ", plain)


def _window(lines: Sequence[Line], start: int, end: int, overlap_tokens: int) -> Window:
    first = start
    while first > max(0, start - _OVERLAP_LINES) and not lines[first].after_pause:
        overlap_tokens -= lines[first - 1].tokens
        if overlap_tokens < 0:
            break
        first -= 1
    return Window(tuple(lines[first:end]), start - first)


def _best_cut(lines: Sequence[Line], least_tokens: float, most_tokens: float) -> int:
    """How many lines go before the cut: up to the last pause, or else to a turn of topic."""
    cuts, last_fitting, tokens = [], 1, 0
    for cut in range(1, len(lines)):
        tokens += lines[cut - 1].tokens
        if tokens > most_tokens:
            break
        last_fitting = cut
        if tokens >= least_tokens:
            cuts.append(cut)
    if pauses := [cut for cut in cuts if lines[cut].after_pause]:
        return pauses[-1]
    return min(reversed(cuts), key=lambda cut: _cohesion(lines, cut), default=last_fitting)


def _cohesion(lines: Sequence[Line], cut: int) -> float:
    before = stems(" ".join(line.text for line in lines[max(0, cut - _TOPIC_LINES) : cut]))
    after = stems(" ".join(line.text for line in lines[cut : cut + _TOPIC_LINES]))
    asks = lines[cut - 1].text.endswith(("?", "？"))
    return share_within(after, before) + 0.5 * asks + (lines[cut - 1].turn == lines[cut].turn)


def _lines(conversation: Conversation, tokenizer: Tokenizer, most_tokens: int) -> Iterator[Line]:
    allowance = allowance_tokens(conversation.messages)
    previous: datetime | None = None
    for turn, message in enumerate(conversation.messages):
        if message.role == "system" or not (text := _text(message, allowance, tokenizer)):
            continue
        paused = _is_pause(previous, message.timestamp)
        previous = message.timestamp or previous
        speaker = _speaker(message)
        label_tokens = tokenizer.count(speaker) + _LABEL_TOKENS
        for part, tokens in _parts(text, tokenizer, max(8, most_tokens - label_tokens)):
            yield Line(turn, speaker, part, tokens + label_tokens, paused, message.role == "user")
            paused = False


def _speaker(message: Message) -> str:
    name = one_line(shown_name((message.name or "")[:_MAX_NAME_CHARS], message.role))
    if not name or message.role == "user":
        return name or message.role
    return f"{name} ({message.role})"


def _text(message: Message, allowance: int, tokenizer: Tokenizer) -> str:
    if not is_thinned(message):
        return one_line(message.content)
    return one_line(thin_turn(message, allowance, tokenizer))


def _is_pause(before: datetime | None, now: datetime | None) -> bool:
    if before is None or now is None:
        return False
    gap = now.replace(tzinfo=None) - before.replace(tzinfo=None)
    return now.date() != before.date() or abs(gap) >= _PAUSE


def _parts(text: str, tokenizer: Tokenizer, most_tokens: int) -> Iterator[tuple[str, int]]:
    """A long turn in parts that fit, cut after a sentence where there is one."""
    start = 0
    while start < len(text):
        end = min(len(text), start + 8 * most_tokens)
        while (tokens := tokenizer.count(text[start:end])) > most_tokens and end > start + 1:
            end = start + max(1, int((end - start) * 0.95 * most_tokens / tokens))
        if end < len(text):
            whole = sentence_spans(text[start:end])[:-1]
            length = whole[-1][1] if whole else text[start:end].rfind(" ")
            end = start + length if length > (end - start) // 3 else end
            tokens = tokenizer.count(text[start:end])
        if part := text[start:end].strip():
            yield part, tokens
        start = end
