"""A turn that is not in English.

The networks also hear German and Spanish, though less surely. In other languages only the form of
a turn says when to doubt its words.
"""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from memcomp.conversation import Message
from memcomp.frontend.embedded.captions import with_captions
from memcomp.frontend.embedded.facts import in_doubt
from memcomp.frontend.embedded.foreign_facts import requests_after_a_fact, with_heard_facts
from memcomp.frontend.embedded.markup import take_apart
from memcomp.frontend.embedded.other_voices import own_words
from memcomp.frontend.embedded.plain_topics import plain_topics
from memcomp.frontend.voice.heard import Heard
from memcomp.frontend.voice.labels import DISOWN, LANGUAGES
from memcomp.language import foreign
from memcomp.language.clause import Clause

_SET_APART = re.compile(
    r"\n\s*\n|^\s*[><\[【#=]|[\"“„«「『][^\"”“»」』]{24}|(?<!\d)[:：]\s*\D{24}", re.M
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
_REALLY = re.compile(r"wirklich|echt|eigentlich|ernst|\breal|verdad|en serio", re.I)
_PLAIN_TURN = 240  # characters


def read_foreign_turn(
    message: Message, language: str, heard: Sequence[Heard], before: Sequence[Message]
) -> list[Clause]:
    """`heard` is empty where every word is to be read, as of a document."""
    parts = take_apart(message.content)
    if message.role == "user" or message.pin:
        said = [each.content for each in before if each.role == "user"]
        clauses = _read_person(message, language, heard if language in LANGUAGES else (), said)
    else:
        clauses = foreign.analyse(parts.prose, language, True)
    if parts.captions:
        clauses = with_captions(clauses, parts.captions)
    return clauses + [Clause(f"saw {error}", frozenset({"error", "own"})) for error in parts.errors]


def _read_person(
    message: Message, language: str, heard: Sequence[Heard], before: Sequence[str]
) -> list[Clause]:
    text = message.content
    disowns = any(span.topics == (DISOWN,) and span.voice == "own" for span in heard[:1])
    rest = text[heard[0].end :] if disowns else text  # "lo escribió mi hermano" frames nothing
    is_framed = bool(_FRAMES.search(rest) or any(map(_GOES_ON.search, before)))
    is_doubtful = is_framed or bool(_SET_APART.search(text) or _FRAMES.search("".join(before[-1:])))
    if not is_doubtful and len(text) <= _PLAIN_TURN:  # the networks take it for an exercise
        heard = [replace(span, voice="own", own=1.0) for span in heard]
    own = own_words(text, heard, requests_after_a_fact(text, heard))
    clauses = foreign.analyse(take_apart(own).prose, language, False)
    if is_framed and not heard and not message.pin:
        clauses = [each for each in clauses if "own" not in each.tags]
    clauses = list(map(in_doubt if is_doubtful else _with_plain_topics, clauses))
    if is_framed and all(span.voice == "own" for span in heard) and not _REALLY.search(text):
        frame = _FRAMES.search(text)  # the networks have missed it
        heard = [span for span in heard if frame and span.end <= frame.start()]
    return with_heard_facts(clauses, text, heard, language, is_doubtful)


def _with_plain_topics(clause: Clause) -> Clause:
    return replace(clause, topics=plain_topics(clause), value=clause.object)
