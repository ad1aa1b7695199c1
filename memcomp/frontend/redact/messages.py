"""Applies the finders to whole conversations, and follows a secret to where it is repeated."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.frontend.redact.contacts import find_contacts
from memcomp.frontend.redact.fields import find_fields, is_secret_field
from memcomp.frontend.redact.formats import find_formatted
from memcomp.frontend.redact.prose import find_answer, find_in_prose, mentions_secret
from memcomp.frontend.redact.values import is_word
from memcomp.language.cues import Span, fold, occurrences

REDACTED = "[redacted]"

Rewrite = Callable[[str, str], str]  # (JSON field name or "", text) -> text

_LONGEST_BARE_ANSWER = 120
_REPLY_TURNS = 2
_ALNUM = re.compile(r"[A-Za-z0-9]+")
_ONLY_ALNUM = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))


def redact_secrets(messages: Sequence[Message]) -> list[Message]:
    """The messages without secrets. One that held none is returned as the same object."""
    first_said: dict[str, int] = {}

    def redact(turn: int, field: str, text: str) -> str:
        folded = fold(text)
        if field and is_secret_field(field, text):
            spans = [(0, len(text))]
        else:
            spans = [
                *find_formatted(text, folded),
                *find_fields(text, folded),
                *find_in_prose(text, folded),
            ]
        if turn and len(text) <= _LONGEST_BARE_ANSWER and messages[turn].role == "user":
            answer = find_answer(fold(messages[turn - 1].content[-200:]), text, folded)
            spans += [answer] if answer else []
        for start, end in spans:
            first_said.setdefault(text[start:end], turn)
        return _blank(text, spans)

    redacted = [_rewrite(message, partial(redact, turn)) for turn, message in enumerate(messages)]
    return _redact_echoes(redacted, first_said) if first_said else redacted


def redact_contacts(messages: Sequence[Message]) -> list[Message]:
    """The messages without email addresses, phone numbers and street addresses."""

    def redact(field: str, text: str) -> str:
        if "phone" in field.lower() and any(char.isdigit() for char in text):
            return REDACTED
        return _blank(text, find_contacts(text, fold(text)))

    return [_rewrite(message, redact) for message in messages]


def _redact_echoes(messages: list[Message], first_said: dict[str, int]) -> list[Message]:
    # Looking secrets up by their longest run of letters and digits keeps this linear in their number.
    by_run: dict[bytes, list[tuple[str, int]]] = defaultdict(list)
    for secret, turn in first_said.items():
        for form in {secret, secret.rstrip("!"), secret.replace(" ", "").replace("-", "")}:
            if len(form) >= 3 and (runs := _ALNUM.findall(form)):
                by_run[max(runs, key=len).encode()].append((form, turn))

    def redact(turn: int, _field: str, text: str) -> str:
        runs = by_run.keys() & text.encode("ascii", "replace").translate(_ONLY_ALNUM).split()
        spans: list[Span] = []
        for secret, said in (entry for run in runs for entry in by_run[run]):
            # "sunshine" and "2019" are the secret only in the reply, or beside a word like "PIN".
            if (
                not _is_commonplace(secret)
                or turn == said
                or (said < turn <= said + _REPLY_TURNS and messages[turn].role != "user")
                or (said < turn and mentions_secret(fold(text)))
            ):
                spans += _whole_occurrences(text, secret)
        return _blank(text, spans)

    return [_rewrite(message, partial(redact, turn)) for turn, message in enumerate(messages)]


def _is_commonplace(secret: str) -> bool:
    return len(secret) < 6 or (is_word(secret) and len(secret) < 12 and secret[1:].islower())


def _whole_occurrences(text: str, secret: str) -> Iterator[Span]:
    for start, end in occurrences(text, [secret]):
        if not _ALNUM.search(text[max(0, start - 1) : start] + text[end : end + 1]):
            yield start, end


def _blank(text: str, spans: Iterable[Span]) -> str:
    pieces = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], REDACTED]
        done = max(done, end)
    return "".join(pieces) + text[done:] if pieces else text


def _rewrite(message: Message, rewrite: Rewrite) -> Message:
    content = rewrite("", message.content)
    calls = tuple(
        replace(call, arguments=_rewrite_arguments(call.arguments, rewrite))
        for call in message.tool_calls
    )
    if content == message.content and calls == message.tool_calls:
        return message
    return replace(message, content=content, tool_calls=calls)


def _rewrite_arguments(arguments: str, rewrite: Rewrite) -> str:
    """Arguments that were JSON stay JSON, and no escape hides a secret."""
    try:
        parsed = json.loads(arguments)
        rewritten = _rewrite_json("", parsed, rewrite)
    except (ValueError, RecursionError):
        return rewrite("", arguments)
    return arguments if rewritten == parsed else json.dumps(rewritten, ensure_ascii=False)


def _rewrite_json(field: str, value: object, rewrite: Rewrite) -> object:
    if isinstance(value, dict):
        return {name: _rewrite_json(name, item, rewrite) for name, item in value.items()}
    if isinstance(value, list):
        return [_rewrite_json(field, item, rewrite) for item in value]
    if isinstance(value, str):
        return rewrite(field, value)
    if isinstance(value, int) and value >= 100 and rewrite(field, str(value)) != str(value):
        return REDACTED
    return value
