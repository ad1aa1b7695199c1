"""Applies the finders to whole conversations."""

import re
import unicodedata
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator, Sequence
from itertools import accumulate

from memcomp.conversation import Message
from memcomp.frontend.redact.commands import find_in_commands
from memcomp.frontend.redact.contacts import find_contacts
from memcomp.frontend.redact.cues import Cue, Kind, find_cues
from memcomp.frontend.redact.echoes import redact_echoes
from memcomp.frontend.redact.exchange import Turn, find_in_exchanges
from memcomp.frontend.redact.fields import find_fields, is_secret_field
from memcomp.frontend.redact.nearby import Found, find_evident
from memcomp.frontend.redact.numbers import find_numbers
from memcomp.frontend.redact.texts import REDACTED, blanked, rewritten, texts_of
from memcomp.frontend.redact.vendors import find_keys
from memcomp.invisible import beyond_plain_ascii
from memcomp.language.cues import Span, fold

_BETWEEN_TURNS = "\n\n\n"
_LONGEST_FIELD_CHARS = 60
# Odd spaces and hyphens, and full-width letters, digits and symbols.
_VARIANT = re.compile("[\u00a0\u2002-\u200a\u2010-\u2012\u202f\u3000＃-＆＊＋－-９＠-Ｚ＿ａ-ｚ]")

Places = dict[tuple[str, str], int]  # (field, text) -> where the text starts in its turn


def redact_secrets(messages: Sequence[Message]) -> list[Message]:
    """The messages without secrets. One that held none is returned as the same object."""
    laid_out = [_laid_out(message) for message in messages]
    turns = [turn for turn, _ in laid_out]
    for is_ascii in (True, False):  # one emoji would make the whole batch four bytes a character
        _find_by_form([turn for turn in turns if turn.text.isascii() == is_ascii])
    find_in_exchanges(turns)
    first_said: dict[str, int] = {}
    redacted = list(messages)
    for at, (turn, places) in enumerate(laid_out):
        if turn.found:
            spans = dict(_spans_by_text(turn, places))
            for (_, text), its_spans in spans.items():
                for start, end in its_spans:
                    first_said.setdefault(text[start:end], at)
            redacted[at] = _without(turn.message, spans)
    return redact_echoes(redacted, first_said) if first_said else redacted


def redact_contacts(messages: Sequence[Message]) -> list[Message]:
    """The messages without email addresses, phone numbers and street addresses."""

    def redact(field: str, text: str) -> str:
        if "phone" in field.lower() and any(char.isdigit() for char in text):
            return REDACTED
        return blanked(text, find_contacts(text, fold(text)))

    return [rewritten(message, redact) for message in messages]


def _laid_out(message: Message) -> tuple[Turn, Places]:
    """The content, the tools' names and a line for each argument, so that each can cue the rest."""
    turn = Turn(message, message.content)
    places = {("", message.content): 0}
    if message.tool_calls:
        pieces = [message.content, *(f"\n{call.name}()" for call in message.tool_calls)]
        length, list_name = sum(map(len, pieces)), ""
        for field, text in texts_of(message):
            if (field, text) not in places:
                name = field[-_LONGEST_FIELD_CHARS:]
                if name and (name == list_name or name.startswith("-")):
                    lead = " "  # a list of arguments reads as its command line
                else:
                    lead, list_name = f"\n{name}: " if name else "\n", name
                start = places[field, text] = length + len(lead)
                length = start + len(text)
                pieces += [lead, text]
                if name and is_secret_field(name, text):
                    turn.found.append(Found(start, length, "password"))
        turn.text = "".join(pieces)
    if not turn.text.isascii() and _VARIANT.search(beyond_plain_ascii(turn.text)):
        turn.text = _VARIANT.sub(_plain, turn.text)
    return turn, places


def _plain(variant: re.Match[str]) -> str:
    char = variant.group()
    return "-" if "\u2010" <= char <= "\u2012" else unicodedata.normalize("NFKC", char)


def _find_by_form(turns: list[Turn]) -> None:
    """Searches the turns joined, as one pass for each finder is far faster than one a turn."""
    if not turns:
        return
    starts = [0, *accumulate(len(turn.text) + len(_BETWEEN_TURNS) for turn in turns)]
    joined = _BETWEEN_TURNS.join(turn.text for turn in turns)
    folded = fold(joined)

    def locate(start: int, end: int) -> tuple[Turn, int, int]:
        at = bisect_right(starts, start) - 1
        return turns[at], start - starts[at], min(end - starts[at], len(turns[at].text))

    for cue in find_cues(folded):
        turn, start, end = locate(cue.start, cue.end)
        turn.cues.append(Cue(start, end, cue.kind))
    finders: list[tuple[Kind, Iterator[Span]]] = [
        ("key", find_keys(joined)),
        ("account", find_numbers(folded)),
        ("password", find_in_commands(joined, folded)),
        ("password", find_evident(joined, folded)),
        ("password", find_fields(joined, folded)),
    ]
    for kind, spans in finders:
        for span in spans:
            turn, start, end = locate(*span)
            turn.found.append(Found(start, end, kind))
            if kind == "key":  # its other half, which has no prefix, is seldom far
                insort(turn.cues, Cue(start, end, kind))


def _spans_by_text(turn: Turn, places: Places) -> Iterator[tuple[tuple[str, str], list[Span]]]:
    found = sorted(turn.found)
    for (field, text), offset in places.items():
        inside = found[bisect_left(found, (offset,)) : bisect_left(found, (offset + len(text),))]
        spans = [(start - offset, min(end - offset, len(text))) for start, end, _ in inside]
        yield (field, text), spans


def _without(message: Message, spans: dict[tuple[str, str], list[Span]]) -> Message:
    return rewritten(message, lambda field, text: blanked(text, spans.get((field, text), [])))
