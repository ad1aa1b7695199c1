"""A note's shorter renderings. Each says less than the note, and nothing that the note does not."""

from collections.abc import Iterator

from memcomp.language.english import grammar, verbs
from memcomp.language.english.condense import condense
from memcomp.language.english.notes import FIRST_PERSON
from memcomp.language.english.ornaments import without_ornaments
from memcomp.language.english.pointers import free_pointer
from memcomp.language.english.shapes import has_verb
from memcomp.language.english.trim import trim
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
    PREPOSITION,
    PUNCTUATION,
    QUOTED,
    THING,
    TIME,
    Words,
    classes_in,
    join_words,
    keys_of,
    split_words,
)

# With one of these anywhere, any phrase may be what keeps the note true.
_LIMITING = grammar.HEDGES | grammar.word_set(
    """but except instead until only than provided assuming enough either between long stop stopped
    quit avoid avoids hate hates dislikes prefer prefers allergic rarely pretend pretended dreamt
    dreamed thought said says supposed almost ("""
)
# What follows their object completes them: "wants kids" is not "wants kids to learn".
_TAKE_MORE = grammar.word_set(
    """want ask tell encourag need get allow help inspir invit remind teach motivat push lead mak
    let put keep leav turn spend find use giv bring tak hav mean consider chang mix combin too"""
)
_COMPLETE_WITH_A_THING = grammar.word_set("tak mak get find hav")
_SUPPOSING = _LIMITING - {"but"} | grammar.word_set("wish think thinks heard told")
_CLAUSE_JOINTS = grammar.word_set(", : and because so which while where")
_PHRASE_JOINTS = grammar.word_set("with for in at on during after through from when who that")
_AWAITS_MORE = grammar.SUBORDINATORS | grammar.QUESTION_WORDS | {"that", "both"}
_BEFORE_TIME = grammar.word_set("in on around prior following coming last next")
_NOUN = THING | CAPITALISED | QUOTED | TIME
_LONGEST_WORDS = 60
_LONGEST_RELATIVE = 4  # "painting I did", where a longer one may hold the main verb


def shorter(note: str, is_event: bool, is_own: bool) -> list[str]:
    """The note without its ornaments, and each part of that which can stand for it."""
    whole = split_words(note)
    if "?" in note or not 2 < len(whole) <= _LONGEST_WORDS:
        return []
    words = _without_lead(whole)
    if classes_in(words) & NEGATION or not _LIMITING.isdisjoint(keys_of(words)):
        return [join_words(_reworded(words))] if words is not whole else []
    plain, frugal = without_ornaments(words), without_ornaments(words, is_frugal=True)
    found = [each for each in (plain, frugal) if len(each) < len(whole)]
    found += _parts(frugal, is_event, is_own or words[0].key == "we")
    return [join_words(_reworded(each)) for each in found]


def _without_lead(words: Words) -> Words:
    """Less an opening that names nothing: "it's been a rough ride but I joined a choir"."""
    for at, each in enumerate(words[:-3]):
        if (each.classes & (_NOUN | NUMBER) and at) or each.key in _SUPPOSING:
            break
        if each.key == "but" and (words[at + 1].key in ("i", "we") or words[at + 1].classes & KIN):
            return words if free_pointer(words[at + 1 :]) else words[at + 1 :]
    return words


def _parts(words: Words, is_event: bool, is_own: bool) -> Iterator[Words]:
    """A part must hold the weightiest word, without which "tried hand" would be left."""
    acts = is_event or (is_own and bool(words[0].classes & GERUND))
    body, point = _closing_time(words), max(words, key=lambda each: each.weight)
    for end in range(2, body - 1):
        head, tail = words[:end], words[end:body]
        if not _is_joint(head, tail, acts):
            continue
        goes_on = tail[0].key == "and" and tail[1].classes & PAST
        shares_time = goes_on or not classes_in(tail) & (PAST | AUXILIARY | PUNCTUATION)
        if point in head and _stands_alone(head, is_own) and (shares_time or body == len(words)):
            yield head + words[body:]
        if goes_on and is_own and point in tail and _is_second_deed(head, words[end + 1 :]):
            yield words[end + 1 :]


def _reworded(words: Words) -> Words:
    """A note keeps its "I" only for the sake of another, which may be gone."""
    is_sole = words[0].key == "i" and FIRST_PERSON.isdisjoint(keys_of(words[1:]))
    return condense(words).words if is_sole and "and" not in keys_of(words) else trim(words)


def _closing_time(words: Words) -> int:
    """Where a last phrase such as "in March 2021" starts."""
    start = len(words)
    while start and words[start - 1].classes & (TIME | NUMBER):
        start -= 1
    while 0 < start < len(words) and words[start - 1].key in _BEFORE_TIME:
        start -= 1
    is_date = start < len(words) and (
        words[start].key in _BEFORE_TIME or words[start].key.isdigit()
    )
    return start if is_date else len(words)


def _is_joint(head: Words, tail: Words, acts: bool) -> bool:
    joint, following = tail[0].key, tail[1]
    if joint in ",:" and not has_verb(tail) and not following.classes & GERUND:
        return False  # a name or a list, which is what the note is for
    if joint in _CLAUSE_JOINTS:
        opens = following.classes & (FUNCTION | PAST | GERUND | LIGHT) or head[-1].classes & TIME
        return bool(opens) or joint not in (",", "and") or following.key in verbs.BASE_VERBS
    if joint == "to":
        return following.key in verbs.BASE_VERBS and _is_complete(head)
    if joint == "for" and classes_in(tail) & (KIN | CAPITALISED | TIME):
        return False  # "bought car for sister" is not "bought car"
    is_relative = joint in ("i", "we") and len(tail) <= _LONGEST_RELATIVE
    return acts and (is_relative or joint in _PHRASE_JOINTS) and _is_complete(head)


def _is_complete(head: Words) -> bool:
    verb = next((key for each in head[-4:] if (key := each.term or each.key) in _TAKE_MORE), "")
    return not verb or (verb in _COMPLETE_WITH_A_THING and not head[-1].classes & KIN)


def _stands_alone(head: Words, is_own: bool) -> bool:
    last, before = head[-1], head[-2]
    if not last.classes & _NOUN or last.classes & (PAST | FUNCTION):
        return False
    if last.key in verbs.BASE_VERBS and before.key in ("to", "i", "we", "and"):
        return False
    if head[0].key in grammar.SUBORDINATORS and "," not in keys_of(head):
        return False
    start = max((at for at, each in enumerate(head) if each.key in _AWAITS_MORE), default=0)
    return (is_own and not start) or has_verb(head[start:-1])


def _is_second_deed(first: Words, second: Words) -> bool:
    """As in "tackled a problem and won the cup", where the second needs nothing of the first."""
    is_simple = not classes_in(first[1:]) & (TIME | PAST | AUXILIARY | PREPOSITION | KIN)
    both_past = first[0].classes & second[0].classes & PAST
    return bool(is_simple and both_past and len(second) > 2) and not free_pointer(second)
