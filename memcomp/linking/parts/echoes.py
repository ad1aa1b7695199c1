"""Knows where a new turn repeats what a stored one has lost: a secret, or erased words.

The stored turn keeps a few bits of each: enough to know an echo by, too few to guess from.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.frontend.forget import erase_forgotten
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.redact.texts import blanked, rewritten, texts_of
from memcomp.language.sentence_spans import sentence_spans
from memcomp.linking.transcript import short_hash

_TOKEN = re.compile(r"[A-Za-z0-9](?:[^\s\"'`=:,;()\[\]{}<>]*[A-Za-z0-9])?")
_REPLY_TURNS = 2
_GUESSABLE_DIGITS = 9
_A_REQUEST = Message("user", "Please forget that.")


def secrets_lost(before: Message, after: Message) -> set[str]:
    had, has = (
        Counter(token for _, text in texts_of(message) for token in _TOKEN.findall(text))
        for message in (before, after)
    )
    return {_shape(token) for token in had - has if len(token) >= 3}


def without_secrets(message: Message, at: int, said: Mapping[str, Sequence[int]]) -> Message:
    """`said` gives each shape's turns. A word or a short number is the secret only in a reply."""

    def redact(_field: str, text: str) -> str:
        spans = [
            found.span()
            for found in _TOKEN.finditer(text)
            for turn in said.get(_shape(found[0]), ())
            if not _is_commonplace(found[0])
            or (turn < at <= turn + _REPLY_TURNS and message.role != "user")
        ]
        return blanked(text, spans)

    return rewritten(message, redact) if said else message


def words_lost(before: Message, after: Message) -> set[str]:
    return _hints(before.content) - _hints(after.content)


def without_words(reply: Message, lost: Collection[str]) -> Message:
    """A reply to an erased turn, less what may repeat its words or confirms the erasure."""
    reply = erase_forgotten([_A_REQUEST, reply])[0][1]
    sentences = [reply.content[start:end] for start, end in sentence_spans(reply.content)]
    kept = [each for each in sentences if _hints(each).isdisjoint(lost)]
    calls = tuple(
        call if _hints(call.arguments).isdisjoint(lost) else replace(call, arguments="{}")
        for call in reply.tool_calls
    )
    content = reply.content if kept == sentences else " ".join(kept)
    return replace(reply, content=content, tool_calls=calls)


def _hints(text: str) -> set[str]:
    return {short_hash(stem, 2) for stem in content_stems(text)}


def _shape(token: str) -> str:
    if _is_short_number(token):
        return str(len(token))
    return f"{len(token)}{'a' if token.isalpha() else '.'}{short_hash(token, 2)}"


def _is_commonplace(token: str) -> bool:
    return len(token) < 6 or token.isalpha() or _is_short_number(token)


def _is_short_number(token: str) -> bool:
    return token.isdigit() and len(token) < _GUESSABLE_DIGITS
