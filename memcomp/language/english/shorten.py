"""A note's shorter renderings. Each says less than the note, and nothing that the note does not."""

from itertools import pairwise

from memcomp.language.english import grammar, verbs, vocabulary
from memcomp.language.english.condense import condense
from memcomp.language.english.notes import FIRST_PERSON
from memcomp.language.english.phrases import PhraseTable
from memcomp.language.english.shapes import has_verb
from memcomp.language.english.trim import trim
from memcomp.language.english.words import (
    AUXILIARY,
    CAPITALISED,
    DETERMINER,
    FUNCTION,
    GERUND,
    KIN,
    LIGHT,
    NEGATION,
    NUMBER,
    PAST,
    QUOTED,
    THING,
    TIME,
    Words,
    classes_in,
    join_words,
    keys_of,
)

# With one of these anywhere, any word may be what keeps the note true.
_LIMITING = grammar.HEDGES | grammar.word_set(
    """but except instead until only than provided assuming enough either between long stop stopped
    quit avoid avoids hate hates dislikes prefer prefers allergic rarely pretend pretended dreamt
    dreamed thought said says supposed almost ("""
)
# An opening "it" stands for the note that this one is printed after.
_OPENINGS = PhraseTable(
    """showed pic of > showed, showed picture of > showed, showed photo of > showed,
    started doing > started, is a fan of > likes, it is a > a, it was a > a, it is about > about,
    it made me > made me, it taught me > taught me, it reminded me > reminded me,
    it reminds me > reminds me, it helps me > helps me, it inspired me > inspired me"""
)
_ORNAMENTS = (vocabulary.PRAISE - {"sweet"}) | grammar.word_set(
    "some our fun tasty yummy delicious cozy inspiring huge various crazy recent big local nearby"
)
_STATES = vocabulary.FEELINGS | grammar.word_set("in into off on busy")
_JUDGING = grammar.COPULAS | grammar.word_set("a an more most how and loves likes love can")
_JOINTLY = grammar.word_set("together each ourselves met married split broke were our")
# What follows their object completes them: "wants kids" is not "wants kids to learn".
_TAKE_MORE = grammar.word_set(
    """want ask tell encourag need allow help inspir invit remind teach motivat push lead let put
    keep leav turn spend use giv bring mean consider chang mix combin too"""
)
_CLAUSE_JOINTS = grammar.word_set(", : and because so which while where")
_SETTINGS = grammar.word_set("with in at on during through")
_PHRASE_JOINTS = _SETTINGS | grammar.word_set("for after from when who that")
_AWAITS_MORE = grammar.SUBORDINATORS | grammar.QUESTION_WORDS | {"that", "both"}
_BEFORE_TIME = grammar.word_set("in on around prior following coming last next")
_LONGEST_WORDS = 60
_LONGEST_RELATIVE = 4  # "painting I did", where a longer one may hold the main verb


def shorter(words: Words, is_event: bool, is_own: bool) -> list[str]:
    """The note without its ornaments, and each opening part of that which can stand for it."""
    is_limited = classes_in(words) & NEGATION or not _LIMITING.isdisjoint(keys_of(words))
    if is_limited or not 2 < len(words) <= _LONGEST_WORDS:
        return []
    plain, is_own = _without_ornaments(words), is_own or words[0].key == "we"
    found = [plain] if len(plain) < len(words) else []
    acts = is_event or (is_own and bool(plain[0].classes & GERUND))
    point = max(plain, key=lambda each: each.weight)  # or "tried hand" would be left
    time = _closing_time(plain)
    for end in range(max(2, plain.index(point) + 1), time - 1):
        head, tail = plain[:end], plain[end:time]
        if time == len(plain):
            keeps_time = not classes_in(tail[:2]) & TIME
        else:  # in "bought tickets for gig in June" the date is the gig's
            keeps_time = tail[0].key in _SETTINGS and not classes_in(tail) & (PAST | GERUND)
        if keeps_time and _is_joint(head, tail, acts) and _stands_alone(head, is_own):
            found.append(head + plain[time:])
    return [join_words(_reworded(each)) for each in found]


def _without_ornaments(words: Words) -> Words:
    """Whoever says "we went camping" went camping, but cannot have "met each other"."""
    opening, at = _OPENINGS.match(words, 0) or ([], 0)
    is_ours = words[0].key == "we" and words[1].classes & PAST
    is_state = words[0].key == "is" and words[1].key in _STATES
    is_implied = is_state or (is_ours and _JOINTLY.isdisjoint(keys_of(words)))
    kept, rest = list(opening), words[at or bool(is_implied) :]
    for each, following in pairwise(rest):
        describes = following.classes & THING and not following.classes & (CAPITALISED | KIN)
        is_spare = describes and each.text in _ORNAMENTS and kept and kept[-1].key not in _JUDGING
        if each.key == "of" and keys_of(kept[-1:]) == ["lots"]:
            kept.pop()
        elif not is_spare and not (each.key == "," and keys_of(kept[-2:-1]) == ["prior"]):
            kept.append(each)
    return kept + rest[-1:]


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
    opening = words[start].key if start < len(words) else ""
    is_date = opening in _BEFORE_TIME or opening.isdigit()
    return start if is_date and not words[start - 1].classes & DETERMINER else len(words)


def _is_joint(head: Words, tail: Words, acts: bool) -> bool:
    joint, following = tail[0].key, tail[1]
    is_clause = (has_verb(tail) or following.classes & GERUND) and not following.classes & AUXILIARY
    if joint in ",:" and not is_clause:
        return False  # a name or a list, which is what the note is for
    if joint in _CLAUSE_JOINTS:
        opens = following.classes & (FUNCTION | PAST | GERUND | LIGHT) or head[-1].classes & TIME
        return bool(opens) or joint not in (",", "and") or following.key in verbs.BASE_VERBS
    if any((each.term or each.key) in _TAKE_MORE for each in head[-4:]):
        return False
    if joint == "to":
        return following.key in verbs.BASE_VERBS and not head[-1].classes & KIN
    if joint == "for" and classes_in(tail) & (KIN | CAPITALISED | TIME):
        return False  # "bought car for sister" is not "bought car"
    is_relative = joint in ("i", "we") and len(tail) <= _LONGEST_RELATIVE
    return acts and (is_relative or joint in _PHRASE_JOINTS)


def _stands_alone(head: Words, is_own: bool) -> bool:
    last, before = head[-1], head[-2]
    if not last.classes & (THING | CAPITALISED | QUOTED | TIME) or last.classes & (PAST | FUNCTION):
        return False
    if last.key in verbs.BASE_VERBS and before.key in ("to", "i", "we", "and"):
        return False
    if head[0].key in grammar.SUBORDINATORS and "," not in keys_of(head):
        return False
    start = max((at for at, each in enumerate(head) if each.key in _AWAITS_MORE), default=0)
    return (is_own and not start) or has_verb(head[start:-1])
