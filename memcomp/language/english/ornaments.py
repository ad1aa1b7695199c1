"""The words of a note that a tight budget can do without: "lovely", "lots of", "got to"."""

from memcomp.language.english import grammar, verbs, vocabulary
from memcomp.language.english.phrases import PhraseTable
from memcomp.language.english.words import CAPITALISED, KIN, LIGHT, THING, TIME, Words, keys_of, word

_PHRASES = PhraseTable(
    """showed pic of > showed, showed picture of > showed, showed photo of > showed,
    started doing > started, has been busy with > busy with, is off to go > going,
    went on trip to > went to, took trip to > went to, is a fan of > likes, lots of >,
    looking forward to > eager for, we even > we, we all > we, all kinds of >, stuff like >,
    it made me realize > realized, it is a > a, it was a > a, it is an > an, it was an > an,
    had chance to > got to, was able to > got to, were able to > got to, managed to > got to,
    we are thinking about > we're considering, when i was a kid > as a kid, out with > with"""
)
_ADJECTIVES = (vocabulary.PRAISE - {"sweet"}) | grammar.word_set(
    """fun tasty yummy delicious cozy peaceful relaxing inspiring special huge vibrant various
    perfect crazy meaningful unforgettable"""
)
_JUDGING = grammar.COPULAS | grammar.word_set("a an more most how had got and loves likes love can")


def without_ornaments(words: Words) -> Words:
    """For a note that denies, limits and prefers nothing, where an adjective can be the point."""
    kept: Words = []
    at = 0
    while at < len(words):
        found = _PHRASES.match(words, at)
        if found and (not at or words[at].key not in ("it", "out")):
            kept += found[0]
            at += found[1]
            continue
        if keys_of(kept[-2:]) == ["got", "to"] and _is_only_verb(words[at:]):
            kept[-2:] = [word(verbs.past_tense(words[at].key))]
        elif not (kept and _is_spare(kept, words[at:])):
            kept.append(words[at])
        at += 1
    return kept


def _is_only_verb(words: Words) -> bool:
    is_known = words[0].key in verbs.BASE_VERBS and words[0].key not in ("work", "practice")
    return is_known and "and" not in keys_of(words) and "," not in keys_of(words)


def _is_spare(kept: Words, rest: Words) -> bool:
    if len(rest) < 2 or not rest[0].text.islower():
        return rest[0].key == "," and len(kept) == 2 and bool(kept[1].classes & TIME)
    key, following = rest[0].key, rest[1]
    if key in ("named", "called"):
        return bool(kept[-1].term) and following.text[0] == '"'
    if not following.term or following.classes & (LIGHT | TIME | CAPITALISED | KIN):
        return False
    if key == "our":
        return "we" in keys_of(kept)
    is_idle = key == "some" or (key in _ADJECTIVES and following.classes & THING)
    return bool(is_idle) and kept[-1].key not in _JUDGING
