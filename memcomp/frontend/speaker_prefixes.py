"""Group chats in which one role holds everyone, and each turn's text opens with who wrote it."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.language.function_words import word_set

_NAME = r"(\w[\w.'’-]{0,31}(?: [A-Z][\w.'’-]{0,31})?)"
_EXPLICIT = re.compile(rf"(?i:user|speaker|from) ?[\[(]@?{_NAME}[\])]: +(?=\S)")
_BARE = re.compile(rf"(?:\[@?{_NAME}\]:?|<@?{_NAME}>:?|@?{_NAME}:) +(?=\S)")
_LABELS = word_set(
    "a answer assistant bug code context correction debug edit error example fix idea info input "
    "instruction issue message next note now output prompt ps q query question re reminder reply "
    "request rewrite step subject summarise summarize system task text todo topic translate "
    "update user warn warning breakfast lunch dinner snack morning evening today tomorrow login "
    "username password email pro con pros cons before after"
)


def with_prefixed_speakers(messages: Sequence[Message]) -> tuple[Message, ...]:
    """`User[ada]: hi` is always Ada's. `ada: hi` is where every turn opens so, and two recur."""
    people = [each for each in messages if each.role == "user" and each.content]
    names = [each.name or _bare_name(each.content) for each in people]
    is_group = all(names) and sum(count > 1 for count in Counter(names).values()) > 1
    return tuple(_named(each, is_group) for each in messages)


def _bare_name(text: str) -> str:
    found = _BARE.match(text)
    name = found[found.lastindex or 0] if found else ""
    return "" if not name[:1].isalpha() or name.lower().split()[0] in _LABELS else name


def _named(message: Message, is_group: bool) -> Message:
    if message.role != "user":
        return message
    found = _EXPLICIT.match(message.content) or (is_group and _BARE.match(message.content))
    if not found:
        return message
    name, rest = found[found.lastindex or 0], message.content[found.end() :]
    return replace(message, name=name, content=rest) if message.name in (None, name) else message
