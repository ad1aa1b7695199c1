"""Takes a memory out of a conversation into which it was put, so that it is not learnt twice."""

import re

from msgspec.structs import replace

from memcomp.conversation import Conversation

FRAME_TAG = "memcomp-memory"

_FRAME = re.compile(rf"<({FRAME_TAG}|(?:user[-_])?memor(?:y|ies))>(?:(?!<\1>).)*?</\1>", re.DOTALL)
_DAY = r"\d\d?\.? (?:de )?[^\W\d]+(?: (?:de )?\d{4})?|(?:\d{4}年)?\d\d?月\d\d?日"
_SPEAKER = r" [^\s:][^:\n]{0,59}: |(?:User|Assistant|Tool): (?=[a-z])|(?:用户|助手|ユーザー)："
# The notes style: a day, and under it a line for each speaker, indented by one space.
_DATED_NOTES = re.compile(
    rf"(?<!\S)(?:{_DAY})(?: \[\d+\])?(?:\n(?:{_SPEAKER}).*)+(?:\nSources: \[1\].*)?"
)
# Without a day, it is known by a row of notes that have no subject.
_BARE_NOTES = re.compile(r"(?<!\S)User: (?:name is|[a-z]+(?:s|ed)) (?=[^?\n]{1,200}; [a-z]).*")
_SHORTEST_LINE = 24


def without_injected(conversation: Conversation, stored_text: str = "") -> Conversation:
    """A memory is known by its frame, by its layout, or by being a line of `stored_text`."""
    lines = {line.strip() for line in stored_text.splitlines()}
    known = sorted((line for line in lines if len(line) >= _SHORTEST_LINE), key=len, reverse=True)
    messages = []
    for message in conversation.messages:
        text = message.content
        if message.role != "system":  # which gives no units anyway
            text = _cut(text, known)
        messages.append(message if text == message.content else replace(message, content=text))
    return replace(conversation, messages=tuple(messages))


def _cut(text: str, known: list[str]) -> str:
    if "</" in text:
        text = _FRAME.sub("", text)
    if "\n" in text:
        text = _DATED_NOTES.sub("", text)
    for line in known:
        text = text.replace(line, "")
    return _BARE_NOTES.sub("", text) if "User: " in text else text
