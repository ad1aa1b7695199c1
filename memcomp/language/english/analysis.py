"""A person's English sentence to tagged notes, one a clause."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from memcomp.language.clause import Clause
from memcomp.language.english import grammar, stance, vocabulary
from memcomp.language.english.clauses import split_clauses
from memcomp.language.english.decisions import is_spoken_decision
from memcomp.language.english.edges import strip_closers, strip_openers
from memcomp.language.english.notes import Audience, make_note
from memcomp.language.english.phrases import PhraseTable
from memcomp.language.english.questions import describe_request
from memcomp.language.english.revisions import mended_value
from memcomp.language.english.shapes import is_question, says_something
from memcomp.language.english.words import (
    CAPITALISED,
    NAME,
    NEGATION,
    TIME,
    Word,
    Words,
    classes_in,
    join_words,
    keys_of,
    split_words,
)

_PLEASANTRY = re.compile(
    r"""(?:(?:(?:it|i)(?:\ is|\ am|\ was|\ is\ been)?\ )?(?:so\ |really\ )?
            (?:nice|good|great|glad|lovely|happy|sorry)
            \ (?:to\ )?(?:meet|see|hear|talk|chat|catch|you\b)
        |(?:i\ )?hope\ (?:you|all|everything|things)|good\ (?:luck|morning|evening|night|afternoon)
        |take\ care$|(?:talk|speak|see|catch)\ (?:to\ )?(?:you|soon|later)|enjoy\ (?:your|the)
        |have\ (?:fun|an?\ (?:good|great|nice|wonderful|lovely|safe|blast|amazing|awesome))
        |happy\ (?:new\ year|birthday|holidays)
        |(?:it\ is\ )?been\ (?:a\ while|ages|so\ long)|long\ time|let\ me\ know|merry\ christmas
        |keep\ (?:it\ up|up\ the|me\ posted|(?:that|this|it)\ in\ mind)|(?:i\ )?miss(?:ed)?\ you
        |(?:i\ )?will\ (?:\w+\ )?(?:keep\ you|let\ you\ know)
        |(?:i\ )?appreciate\ (?:you|your|it|the)\b
        |wishing\ you|(?:sounds|looks)\ (?:good|great|amazing|awesome|fun)\ ,\ \w+$
        |how\ (?:are|have)\ (?:you|things)|(?:i\ am\ )?here\ for\ you|(?:best|kind)\ regards)""",
    re.X,
)
_COMPLIMENT = re.compile(
    r"(?!i |my )(?:\S+ ){1,4}(?:sounds?|seems?|must be)(?: \S+){1,3}|glad .*"
    r"|(?:i am sure|(?:i )?bet|(?:i am )?hoping|if|you|we can) (?:.* )?your?\b.*"
    r"|(?!i love the \S+$)(?:i )?love (?:all )?(?:the|that|those|how|your) (?!.*\b(?:i|my|of)\b).*"
)
_WRONG = re.compile(
    r"(?:no\W+)?(?:that|this)(?:'s| is) (?:wrong|incorrect|not (?:right|true|correct))", re.I
)
_STOCK_CHARACTERS = 24  # "Thanks!" and "That sounds great." come again and again
_TELLING = CAPITALISED | NEGATION | TIME
_CORRECTION_CUES = grammar.word_set(
    "actually correction mean meant mistake bad instead make sorry oops typo"
)
_CORRECTION = re.compile(
    r"^(?:\w+\W+)?(?:actually|typo)\b|^(?:sorry|oops), (?:it|she|he|that)\b"
    r"|\b(?:correction|i meant?|my (?:mistake|bad)|instead|make (?:that|it))\b",
    re.I,
)
# "Here" and "this" mean nothing to a later reader.
_SHOWING = PhraseTable(
    """here is to > here's to, here is > I showed, here are > I showed,
    check out this > I showed, check out my > I showed,
    take a look at this > I showed, take a look at my > I showed, look at this > I showed,
    i wanted to tell you about > I mentioned, wanted to tell you about > I mentioned"""
)


def analyse_sentence(sentence: str, audience: Audience) -> Sequence[Clause]:
    read = _read_stock_phrase if len(sentence) <= _STOCK_CHARACTERS else _read_sentence
    return read(sentence, audience)


@lru_cache(maxsize=1 << 12)
def _read_stock_phrase(sentence: str, audience: Audience) -> Sequence[Clause]:
    return _read_sentence(sentence, audience)


def _read_sentence(sentence: str, audience: Audience) -> Sequence[Clause]:
    asks = "?" in sentence[-4:]
    tags: set[str] = set()
    # Between people, "remember, you're not alone" is advice.
    if (pinned := stance.pinned_part(sentence)) and (
        audience.is_assistant or stance.is_personal(pinned)
    ):
        sentence, asks = pinned, False
        tags.add("pinned")
    words = split_words(sentence)
    opened = strip_openers(words, audience.people)
    reply = _yes_or_no(words, len(words) - len(opened))
    if len(words) < 8 and _WRONG.match(sentence):
        reply = ("denial", "objection")
    if len(words) > 2 and words[1].key == "," and _is_addressed(words, audience):
        audience, opened = replace(audience, name=words[0].text), strip_openers(words[2:])
    if len(words) == 3 and keys_of(words[:2]) == ["thanks", ","] and words[2].text.istitle():
        opened = []  # "Thanks, Mell!", however the name is spelt
    if len(words) < 7 and (value := mended_value(sentence)):
        return [Clause(f"meant {value}", frozenset({"correction", "self"}))]
    if not (says_something(opened) or asks or tags or _says_in_plain_words(opened, audience)):
        greets = words and words[0].key in vocabulary.INTERJECTIONS
        return [Clause(sentence, frozenset({"greeting" if greets else "filler", *reply}))]
    if asks and not audience.is_assistant and len(opened) < 16 and is_question(opened):
        asked = join_words(strip_closers(opened, audience.people))
        return [Clause(f"{asked}?", frozenset({"question", *reply}))]
    if not _CORRECTION_CUES.isdisjoint(keys_of(words)) and _CORRECTION.search(sentence):
        tags.add("correction")
    if opened and _thanks(words[: len(words) - len(opened)], opened[0]):
        opened = words  # "Thanks for ..." is known by its first word
    parts = split_clauses(opened)
    clauses = []
    for part in parts:
        if clause := _read_clause(part, audience, {*tags, *reply}, asks and part is parts[-1]):
            clauses.append(clause)
            reply = ()
    return clauses


def _is_addressed(words: Words, audience: Audience) -> bool:
    """As in "Marco, you broke the build", whoever else is listening."""
    named = words[0].key in audience.people or words[0].classes & NAME
    return bool(named) and words[2].key in ("you", "your") and not audience.is_assistant


def _yes_or_no(words: Words, opening: int) -> tuple[str, ...]:
    if not opening:
        return ()
    keys = {each.key for each in words[: min(opening, 3)]}
    if keys & vocabulary.DENIALS and "oh" not in keys:
        return () if keys & vocabulary.AFFIRMATIONS else ("denial",)
    if keys & vocabulary.AFFIRMATIONS and not any(each.classes & NEGATION for each in words[:4]):
        return ("affirmation",)
    return ()


def _says_in_plain_words(words: Words, audience: Audience) -> bool:
    """A taste, an end or a choice: "I like that", "I don't go there anymore", "I'll take it"."""
    # Between people, "I'll take it" mostly accepts a compliment.
    if audience.is_assistant and is_spoken_decision(strip_closers(words, audience.people)):
        return True
    if words and words[-1].key == "anymore":
        return "i" in keys_of(words)
    return bool(words) and words[0].key == "i" and "like" in keys_of(words[1:4])


def _read_clause(part: Words, audience: Audience, tags: set[str], asks: bool) -> Clause | None:
    opened = strip_openers(part, audience.people)
    words = strip_closers(opened, audience.people)
    if not words:
        return None
    if asks or is_question(words) or _wonders(words):
        if audience.is_assistant and says_something(words):
            personal = ["self"] if any(each.key in ("my", "our") for each in words) else []
            return Clause(describe_request(words), frozenset({"request", *tags, *personal}))
        return Clause(join_words(words) + "?", frozenset({"question", *tags}))
    if "pinned" not in tags:
        if _thanks(part[: len(part) - len(opened)], words[0]) or _is_pleasantry(words):
            return Clause(join_words(part), frozenset({"greeting", *tags}))
        is_empty = not says_something(words) and not _says_in_plain_words(words, audience)
        if is_empty or _is_compliment(words, audience):
            return Clause(join_words(words), frozenset({"filler", *tags}))
    if words[0].key == "because" and "," not in keys_of(words):
        tags.add("dependent")
    elif words[0].key in _SHOWING.first_words and (showing := _SHOWING.match(words, 0)):
        words = showing[0] + words[showing[1] :]
    note = make_note(words, audience, tags)
    if "order" not in note.tags or not note.tags.isdisjoint(("correction", "pinned")):
        return note
    return _as_told(note, audience)


def _is_compliment(words: Words, audience: Audience) -> bool:
    if audience.is_assistant or classes_in(words[1:]) & _TELLING:
        return False
    return _COMPLIMENT.fullmatch(" ".join(keys_of(words[:9]))) is not None


def _as_told(order: Clause, audience: Audience) -> Clause:
    """Under its speaker's name, a bare "try yoga" would pass for their own plan."""
    if audience.is_assistant and not order.text.startswith(("let's ", "don't ")):
        tags = order.tags - {"order"} | {"request"}
        text = f"asked to {order.text}"
        if order.text.split()[1:2] == ["me"]:
            text = describe_request(split_words(f"can you {order.text}"))
        return replace(order, text=text, short="", tags=tags)
    if audience.name[:1].isupper() and not order.text.startswith(("let's ", "tell me ")):
        return replace(order, text=f"told {audience.name}: {order.text}", short="")
    return order


def _thanks(opening: Words, first: Word) -> bool:
    if first.key == "to":  # "thanks to" gives a cause
        return not {"welcome", "sorry"}.isdisjoint(keys_of(opening))
    return (
        first.key in ("for", "on", "you", "about")
        and bool(opening)
        and opening[-1].key in vocabulary.THANKS
    )


def _is_pleasantry(words: Words) -> bool:
    return _PLEASANTRY.match(" ".join(keys_of(words[:7]))) is not None


def _wonders(words: Words) -> bool:
    return len(words) > 5 and words[2].key == "wondering" and words[4].key == "you"
