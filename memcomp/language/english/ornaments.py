"""The words of a note that a tight budget can do without: "lovely", "lots of", "got to"."""

from memcomp.language.english import grammar, verbs, vocabulary
from memcomp.language.english.phrases import PhraseTable
from memcomp.language.english.words import (
    CAPITALISED,
    FUNCTION,
    GERUND,
    KIN,
    LIGHT,
    PAST,
    THING,
    TIME,
    Words,
    keys_of,
    word,
)

_PHRASES = PhraseTable(
    """showed pic of > showed, showed picture of > showed, showed photo of > showed,
    started doing > started, went on trip to > went to, took trip to > went to, lots of >,
    all kinds of >, we even > we, we all > we, had chance to > got to, was able to > got to,
    were able to > got to, managed to > got to, we are thinking about > we are considering"""
)
# An opening "it" stands for the note that this one is printed after.
_OPENINGS = PhraseTable(
    """is a fan of > likes, is excited to > eager to, is off to go > going, it is a > a,
    it was a > a, it is an > an, it was an > an, it is about > about, it was about > about,
    it is like > like, it was like > like, it is called > called, it was made > made,
    it made me realize > realized, it made me > made me, it taught me > taught me,
    it gave me > gave me, it reminded me > reminded me, it reminds me > reminds me,
    it helps me > helps me, it helped me > helped me, it inspired me > inspired me"""
)
_ADJECTIVES = (vocabulary.PRAISE - {"sweet", "cool"}) | grammar.word_set(
    """fun tasty yummy delicious cozy peaceful relaxing inspiring huge vibrant various perfect crazy
    meaningful unforgettable recent big total popular"""
)
_MODEST = grammar.word_set("local nearby cool good own")
_JUDGING = grammar.COPULAS | grammar.word_set("a an more most how and loves likes love can")
_JOINTLY = grammar.word_set("together each ourselves met married split broke were our dating")
_IDLE_AT_END = grammar.phrase_list("so far, overall, afterwards, afterward, in future, in my life")


def without_ornaments(words: Words, is_frugal: bool = False) -> Words:
    """Only for a note that denies, limits and prefers nothing: there an adjective is the point."""
    opening, at = _OPENINGS.match(words, 0) or ([], 0)
    kept = list(opening)
    while at < len(words):
        if found := _PHRASES.match(words, at):
            kept += found[0]
            at += found[1]
            continue
        if keys_of(kept[-2:]) == ["got", "to"] and _is_only_verb(words[at:]):
            kept[-2:] = [word(verbs.past_tense(words[at].key))]
        elif not (kept and _is_spare(kept, words[at : at + 2], is_frugal)):
            kept.append(words[at])
        at += 1
    ending = next((each for each in _IDLE_AT_END if keys_of(kept[-len(each) :]) == each), [])
    end = len(kept) - len(ending) * (len(kept) > len(ending) + 2)
    return kept[_idle_opening(kept) : end]


def _idle_opening(words: Words) -> int:
    """Whoever says "we went camping" went camping, but cannot have "met each other"."""
    keys = keys_of(words[:3])
    if len(words) < 4 or not _JOINTLY.isdisjoint(keys_of(words)):
        return 0
    if keys[0] == "is":
        return bool(words[1].classes & LIGHT) and not words[1].classes & PAST
    if keys[:2] == ["we", "are"] and words[2].classes & GERUND:
        return 2
    return keys[0] == "we" and bool(words[1].classes & PAST)


def _is_only_verb(words: Words) -> bool:
    is_known = words[0].key in verbs.BASE_VERBS and words[0].key not in ("work", "practice")
    return is_known and "and" not in keys_of(words) and "," not in keys_of(words)


def _is_spare(kept: Words, ahead: Words, is_frugal: bool) -> bool:
    if len(ahead) < 2 or not ahead[0].text.islower():
        return ahead[0].key == "," and len(kept) == 2 and bool(kept[1].classes & TIME)
    key, following = ahead[0].key, ahead[1]
    if key in ("named", "called"):
        return bool(kept[-1].classes & THING) and following.text[0] == '"'
    if following.classes & (FUNCTION | TIME | CAPITALISED | KIN) or not following.term:
        return False
    if key in ("some", "our"):
        return kept[-1].key not in _JUDGING - {"and"}
    is_idle = key in _ADJECTIVES or (is_frugal and key in _MODEST)
    return is_idle and bool(following.classes & THING) and kept[-1].key not in _JUDGING
