"""Takes a memory out of a conversation into which it was put, so that it is not learnt twice."""

import re

from msgspec.structs import replace

from memcomp.conversation import Conversation

FRAME_TAG = "memcomp-memory"

_FRAME = re.compile(rf"<{FRAME_TAG}>.*?</{FRAME_TAG}>", re.DOTALL)
_DAY = r"\d\d?\.? (?:de )?[^\W\d]+(?: (?:de )?\d{4})?|(?:\d{4}年)?\d\d?月\d\d?日"
# The notes style: a day, and under it a line for each speaker, indented by one space.
_DATED_NOTES = re.compile(
    rf"(?<!\S)(?:{_DAY})(?: \[\d+\])?(?:\n(?: [^\s:][^:\n]{{0,59}}: |(?:用户|助手|ユーザー)：).*)+"
)
# Without a day or the indent, it is known by notes that have no subject.
_BARE_NOTES = re.compile(
    r"(?:(?<=\s)|^)User: (?:is|has|lives|works|likes|loves|prefers|wants|plans|\w+ed)"
    r" (?=[^?\n]*; ).*"
)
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
    if f"</{FRAME_TAG}>" in text:
        text = _FRAME.sub("", text)
    if "\n " in text or "：" in text:
        text = _DATED_NOTES.sub("", text)
    for line in known:
        text = text.replace(line, "")
    return _BARE_NOTES.sub("", text) if "User: " in text else text
