"""A note's shorter renderings. Each says less than the note, and nothing that the note does not."""

from memcomp.language.english import grammar, verbs, vocabulary
from memcomp.language.english.phrases import PhraseTable
from memcomp.language.english.shapes import has_verb
from memcomp.language.english.words import (
    AUXILIARY,
    CAPITALISED,
    FUNCTION,
    GERUND,
    KIN,
    LIGHT,
    NEGATION,
    NUMBER,
    PAST,
    PRESENT,
    PUNCTUATION,
    QUOTED,
    THING,
    TIME,
    Words,
    classes_in,
    keys_of,
)

# With one of these anywhere, any phrase may be what keeps the note true.
_LIMITING = grammar.HEDGES | grammar.word_set(
    """except instead until only than provided assuming too enough either between long as stop
    stopped quit avoid avoids hate hates dislikes prefer prefers allergic rarely would could
    pretend pretended dreamt dreamed thought supposed almost ? ("""
)
# What follows their object completes them: "wants kids" is not "wants kids to learn".
_TAKE_MORE = grammar.word_set(
    """want ask tell encourag need get allow help inspir invit remind teach motivat push lead mak
    let put keep leav turn spend find us giv bring tak hav show mean consider chang mix combin"""
)
_CLAUSE_JOINTS = grammar.word_set(", : and because so which while where")
_PHRASE_JOINTS = grammar.word_set("with for in at on during after through by from when")
_AWAITS_MORE = grammar.SUBORDINATORS | grammar.QUESTION_WORDS | {"that", "but", "both"}
_ORNAMENTS = (vocabulary.PRAISE - {"sweet"}) | grammar.word_set(
    """some fun tasty yummy delicious cozy peaceful relaxing inspiring special huge vibrant various
    perfect crazy meaningful unforgettable"""
)
_KEEPS_ORNAMENT = grammar.COPULAS | grammar.word_set(
    "a an it's that's more most how had and loves likes love like can"
)
_FRAMES = PhraseTable(
    """showed pic of > showed, showed picture of > showed, showed photo of > showed,
    started doing > started, has been busy volunteering > volunteering, is off to go > going,
    went on trip to > went to, took trip to > went to, is a fan of > likes,
    looking forward to > eager for, is excited to > eager to, is in middle of > amid"""
)
_NOUN = THING | CAPITALISED | QUOTED | TIME
_FEWEST_WORDS = 2


def shorter(words: Words, is_event: bool) -> list[Words]:
    """The note without its ornaments, and each opening part of that which can stand for it."""
    if classes_in(words) & NEGATION or not _LIMITING.isdisjoint(keys_of(words)):
        return []
    plain = _without_ornaments(words)
    time = _closing_time(plain)
    found = [plain] if len(plain) < len(words) else []
    for end in range(_FEWEST_WORDS, len(plain) - time - 1):
        if _can_end(plain, end, is_event):
            tail = plain[end : len(plain) - time]
            is_own_time = time and not classes_in(tail) & (PAST | AUXILIARY | PUNCTUATION)
            found.append(plain[:end] + plain[-time:] if is_own_time else plain[:end])
    return found


def _closing_time(words: Words) -> int:
    """The length of a last phrase such as "in March 2021"."""
    start = len(words)
    while start and words[start - 1].classes & (TIME | NUMBER):
        start -= 1
    if start == len(words):
        return 0
    while start and words[start - 1].key in _BEFORE_TIME:
        start -= 1
    return len(words) - start


_BEFORE_TIME = grammar.word_set("in on around prior following coming last next that this a few the")


def _can_end(words: Words, end: int, is_event: bool) -> bool:
    joint, following, head = words[end].key, words[end + 1], words[:end]
    if joint in _CLAUSE_JOINTS:
        opens = following.classes & (FUNCTION | PAST | GERUND | LIGHT)
        is_boundary = bool(opens) or joint not in (",", "and") or head[-1].classes & TIME
        is_boundary = is_boundary or (joint == "and" and following.key in verbs.BASE_VERBS)
    elif joint == "to":
        is_boundary = following.key in verbs.BASE_VERBS and _is_complete(head)
    else:
        acts = is_event or head[0].classes & GERUND
        for_someone = joint == "for" and classes_in(words[end:]) & (KIN | CAPITALISED | TIME)
        is_boundary = joint in _PHRASE_JOINTS and acts and not for_someone and _is_complete(head)
    return bool(is_boundary) and "but" not in keys_of(words[end:]) and _stands_alone(head)


def _is_complete(head: Words) -> bool:
    verb = next((each for each in reversed(head[-4:]) if each.term in _TAKE_MORE), None)
    return verb is None or not head[-1].classes & KIN and verb.term in ("tak", "mak", "get", "find")


def _stands_alone(head: Words) -> bool:
    last, before = head[-1], head[-2]
    if not last.term or last.classes & PAST or last.key in _BEFORE_TIME:
        return False
    if not last.classes & _NOUN and last.weight < 0.3:
        return False
    if last.classes & PRESENT and before.key in ("to", "i", "we", "and"):
        return False
    start = max((at for at, each in enumerate(head) if each.key in _AWAITS_MORE), default=0)
    if head[0].key in grammar.SUBORDINATORS and "," not in keys_of(head):
        return False
    return has_verb(head[start:-1]) or bool(not start and head[0].classes & GERUND)


def _without_ornaments(words: Words) -> Words:
    if found := _FRAMES.match(words, 0):
        words = found[0] + words[found[1] :]
    kept = words[:1]
    for current, following in zip(words[1:], words[2:], strict=False):
        described = following.term and not following.classes & (LIGHT | TIME | CAPITALISED | KIN)
        is_spare = current.key in _ORNAMENTS and current.text.islower() and described
        if not is_spare or kept[-1].key in _KEEPS_ORNAMENT:
            kept.append(current)
    return kept + words[1:][-1:]
