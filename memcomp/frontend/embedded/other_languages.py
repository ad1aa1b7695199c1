"""A turn that is not in English. No network hears it, so its form says when to doubt its words."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.frontend.embedded.captions import with_captions
from memcomp.frontend.embedded.facts import in_doubt
from memcomp.frontend.embedded.markup import take_apart
from memcomp.frontend.embedded.plain_topics import plain_topics
from memcomp.language import foreign
from memcomp.language.clause import Clause

_SET_APART = re.compile(
    r"\n\s*\n|^\s*[><\[]|[\"“„«「『][^\"”“»」』]{24}|(?<!\d)[:：]\s*\D{24}", re.M
)
_HANDLING = (
    r"tradu[zc]|resum[ei]|corrige|escribi[óo]|me dijo|übersetz|fass\w* .{0,40}zusammen|korrigier"
    r"|schrieb|geschrieben|翻[译譯訳]|总结|總結|润色|回复|发来|自己打|[帮替]我?.{1,6}问|要約|添削|返信|translate|summari[sz]e"
)
_PRETENDING = (
    r"\brol\b|juguemos|tú eres (?:el|la|un)|du bist (?:der|die|ein)"
    r"|finge|finjamos|haz de|imagin|supon|digamos|cuento|personaje|rollenspiel"
    r"|spiel\w* (?:du|wir)|so tun|tu so|stell dir vor|angenommen|geschichte"
    r"|扮演|假[设設装如]|小说|故事|ロールプレイ|ごっこ"
    r"|なりき|仮に|とします|物語|小説|role.?play|pretend"
)
_FRAMES = re.compile(f"{_HANDLING}|{_PRETENDING}", re.I)
_GOES_ON = re.compile(_PRETENDING, re.I)


def read_foreign_turn(message: Message, language: str, before: Sequence[Message]) -> list[Clause]:
    parts = take_apart(message.content)
    is_person = message.role == "user" or message.pin
    clauses = foreign.analyse(parts.prose, language, not is_person)
    if is_person and _is_doubtful(message, before):
        clauses = list(map(in_doubt, clauses))
    elif is_person:
        clauses = [replace(each, topics=plain_topics(each), value=each.object) for each in clauses]
    if parts.captions:
        clauses = with_captions(clauses, parts.captions)
    return clauses + [Clause(f"saw {error}", frozenset({"error", "own"})) for error in parts.errors]


def _is_doubtful(message: Message, before: Sequence[Message]) -> bool:
    said = [each.content for each in before if each.role == "user"]
    return bool(
        _SET_APART.search(message.content)
        or _FRAMES.search(message.content)
        or (said and _FRAMES.search(said[-1]))
        or any(map(_GOES_ON.search, said))
    )
