"""A clause to a note: "I've just moved to Lisbon" becomes "moved to Lisbon".

Only words that carry no claim are removed. Negations, hedges, numbers and names always stay.
"""

from typing import NamedTuple

from memcomp.language.english import grammar, verbs, vocabulary
from memcomp.language.english.clauses import has_verb, starts_clause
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
    PRESENT,
    PUNCTUATION,
    TIME,
    Word,
    Words,
    join_words,
    word,
)

_ADVERBS = grammar.word_set(
    "always never usually often sometimes still only probably mostly once first rarely almost now"
)
_KEEPS_ARTICLE = grammar.word_set("few little lot couple bit last next other same past day night")
_OPENS_CLAUSE = grammar.SUBORDINATORS | grammar.word_set("that which who where i , : -")
_QUALIFIERS = (
    grammar.HEDGES
    | grammar.SUBORDINATORS
    | _ADVERBS
    | grammar.word_set("ideally someday eventually past future back then theory earlier later")
)
_END = word(",")


def _phrases(table: str) -> dict[str, list[tuple[list[str], Words]]]:
    index: dict[str, list[tuple[list[str], Words]]] = {}
    for rule in table.split(","):
        before, after = (side.split() for side in rule.split(">"))
        index.setdefault(before[0], []).append((before, [word(each) for each in after]))
    return index


# After "I", with the "I" gone.
_PREDICATES = _phrases(
    """would love to > wants to, would like to > wants to, would like > wants, would love > wants,
    can not wait to > eager to, can not wait for > eager for, have got to > has to, have got > has,
    am planning to > plans to, am planning on > planning, am hoping to > hopes to,
    am thinking of > considering, am thinking about > considering, am looking to > wants to,
    was thinking of > considering, was thinking about > considering,
    have been thinking of > considering, have been thinking about > considering,
    have been meaning to > means to, think i will > will probably, guess i will > will probably,
    think i might > might, had the chance to > got to, had the opportunity to > got to,
    had a chance to > got to, got the chance to > got to, got a chance to > got to,
    do not > doesn't, have not > hasn't, am not > isn't, ain't > isn't"""
)
_ANYWHERE = _phrases(
    """in order to > to, as well as > and, a lot of > lots of, a bunch of > some, a ton of > lots of,
    a couple of > a couple, a little bit of > some, a bit of > some, some of the > some,
    all of the > all, all of my > all my, helps me > helps, helped me > helped, helping me > helping,
    due to the fact that > because, a big fan of > a fan of, a huge fan of > a fan of,
    do not > don't, does not > doesn't, did not > didn't, is not > isn't, are not > aren't,
    was not > wasn't, were not > weren't, have not > haven't, has not > hasn't, had not > hadn't,
    can not > can't, could not > couldn't, will not > won't, would not > wouldn't,
    should not > shouldn't, i am > I'm, i will > I'll, i would > I'd, i have been > I've been,
    we are > we're, we will > we'll, we have been > we've been, they are > they're,
    it is been > it's been, he is been > he's been, she is been > she's been,
    that is been > that's been, it is > it's, he is > he's, she is > she's, that is > that's,
    there is > there's, let us > let's"""
)


class Condensed(NamedTuple):
    words: Words
    own: bool  # whether the speaker is the subject
    time_words: int = 0  # how many words at the end are a time that was moved there


def condense(words: Words) -> Condensed:
    words = _without_preamble(words)
    at = _subject_position(words)
    if at is None:
        elided = _has_elided_subject(words)
        if elided:
            auxiliary = [word("have")] if words[0].key == "been" else []
            words = _predicate([*auxiliary, word(words[0].key), *words[1:]])
        return Condensed(_trim(words, own=elided), elided)
    lead, predicate = words[:at], _predicate(words[at + 1 :])
    time = lead[:-1] if lead and lead[-1].key == "," else lead
    if time and time[-1].classes & TIME and not has_verb(time):
        if not any(each.key in _OPENS_CLAUSE for each in predicate):
            moved = _trim(time, own=True)
            return Condensed(_trim(predicate, own=True) + moved, True, len(moved))
    return Condensed(_trim(_lowered(lead) + predicate, own=True), True)


def condensed_text(words: Words) -> str:
    return join_words(condense(words).words)


def _without_preamble(words: Words) -> Words:
    """Drop an opening such as "On the bright side," or "I'm thrilled that"."""
    for at, current in enumerate(words[:7]):
        if current.key in ("that", ",", ":") and at and starts_clause(words[at + 1 : at + 6]):
            lead = words[:at]
            if current.key == "that":
                reacts = lead[-1].key in vocabulary.FEELINGS and lead[0].key in ("i", lead[-1].key)
                return words[at + 1 :] if reacts and len(lead) < 5 else words
            return words if has_verb(lead) else words[at + 1 :]
        if current.weight > 0.3 or current.classes & (NEGATION | TIME | NUMBER):
            break
        if current.key in _QUALIFIERS or (at and current.classes & CAPITALISED):
            break
    return words


def _subject_position(words: Words) -> int | None:
    """Where "I" stands, if it is the main subject and only an adverbial comes before it."""
    for at, current in enumerate(words[:16]):
        if current.key != "i" or at + 1 == len(words):
            continue
        if at == 0:
            return 0
        lead, first, last = words[:at], words[0], words[at - 1]
        if first.key in grammar.SUBORDINATORS and last.key == ",":
            return at
        if has_verb(lead):
            continue
        timed = last.classes & TIME and (first.key != "the" or last.key == "ago" or at == 3)
        adverb = at == 1 and (first.key in _ADVERBS or first.key in ("maybe", "hopefully"))
        if last.key == "," or timed or adverb:
            return at
    return None


def _has_elided_subject(words: Words) -> bool:
    """As in "Went hiking" and "Been reading a lot"."""
    if len(words) < 2:
        return False
    first, second = words[0], words[1]
    if first.key in ("been", "am"):
        return True
    if first.key in ("can", "do", "have", "did") and second.key == "not":
        return first.key != "do"  # "Don't ..." is an order
    if first.key == "would":
        return second.key in ("love", "like")
    if first.classes & PAST or (first.key == "had" and second.key != "to"):
        return not any(each.classes & AUXILIARY for each in words[1:3])
    if first.classes & GERUND:
        return not has_verb(words[1:])
    return first.key in ("love", "hate", "want", "need", "have") and second.key != "you"


def _predicate(words: Words) -> Words:
    """What followed "I", in the third person and without empty auxiliaries."""
    words = _without_intensifiers(words)
    lead: Words = []
    while len(words) > 1 and (words[0].key in _ADVERBS or words[0].key.endswith("ally")):
        lead, words = [*lead, words[0]], words[1:]
    if not words:
        return lead
    if rewritten := _rewrite(words, 0, _PREDICATES):
        replacement, length = rewritten
        if replacement[0].key != "considering" or _gerund_follows(words, length):
            return lead + replacement + _agree(words[length:])
    verb, rest = words[0], words[1:]
    following = next((each for each in rest if each.key not in _ADVERBS), _END)
    if verb.key == "am" and following.classes & GERUND and not following.classes & LIGHT:
        return lead + _agree(rest)
    if verb.key == "am" and following.key in vocabulary.VAGUE and following.classes & GERUND:
        return lead + _agree(rest)
    if verb.key == "have" and rest[:1] and rest[0].key == "been" and _gerund_follows(rest, 1):
        return lead + rest[1:]
    if verb.key == "have" and rest[:1] and rest[0].key.endswith("ed") and len(rest) > 1:
        if rest[1].classes & FUNCTION and not any(each.key in ("for", "since") for each in rest):
            return lead + rest
    if (
        verb.key == "do"
        and following.classes & PRESENT
        and following.key in ("love", "like", "enjoy", "want", "need")
    ):
        verb, rest = rest[0], rest[1:]
    if verb.key == "do" and following.key == "have":
        verb, rest = rest[0], rest[1:]
    if _is_present(verb):
        return [*lead, word(verbs.third_person(verb.key)), *_agree(rest)]
    return [*lead, verb, *rest]


def _gerund_follows(words: Words, at: int) -> bool:
    return at < len(words) and bool(words[at].classes & GERUND)


def _is_present(verb: Word) -> bool:
    if verb.key in ("am", "have", "do", "like", "own"):
        return True
    if verb.classes & (PAST | GERUND | FUNCTION | CAPITALISED | NUMBER):
        return False
    return verb.key in verbs.BASE_VERBS and verb.key not in verbs.SAME_IN_PAST


def _agree(words: Words) -> Words:
    """Put the second verb of "live in Rome and work at Acme" in the third person too."""
    for at, current in enumerate(words[:-2]):
        if current.key in grammar.SUBJECTS or current.key in grammar.MODALS:
            break
        if current.key == "to" and words[at + 1].classes & (PRESENT | AUXILIARY):
            break
        verb, following = words[at + 1], words[at + 2]
        if current.key in ("and", "but") and _is_present(verb):
            if verb.classes & (AUXILIARY | FUNCTION) or following.classes & (
                FUNCTION | NUMBER | GERUND | CAPITALISED
            ):
                return [*words[: at + 1], *_predicate(words[at + 1 :])]
    return words


def _without_intensifiers(words: Words) -> Words:
    if not any(each.key in vocabulary.INTENSIFIERS for each in words[:5]):
        return words
    padded = [_END, *words, _END]
    return [
        current
        for before, current, after in zip(padded, words, padded[2:], strict=False)
        if not _is_intensifier(before, current, after)
    ]


def _is_intensifier(before: Word, current: Word, after: Word) -> bool:
    key = current.key
    if before.classes & NEGATION or (current.classes & CAPITALISED and before is not _END):
        return False
    if key in vocabulary.INTENSIFIERS:
        if key == "just":
            return not after.classes & NUMBER and after.key not in ("one", "like", "as", "in")
        if key == "super" and after.classes & CAPITALISED:
            return False
        return not (key == "even" and (after.key in ("if", "though", "when") or before.key == "an"))
    if key in ("so", "pretty", "real"):
        modifies = after.term and not after.classes & CAPITALISED and after.key != "far"
        return bool(modifies and (before.key in grammar.COPULAS or after.classes & LIGHT))
    return False


def _rewrite(
    words: Words, at: int, table: dict[str, list[tuple[list[str], Words]]]
) -> tuple[Words, int] | None:
    rules = table.get(words[at].key)
    if rules is None or at + 1 >= len(words):
        return None
    second = words[at + 1].key
    for phrase, replacement in rules:
        if len(phrase) > 1 and phrase[1] != second:
            continue
        end = at + len(phrase)
        if [each.key for each in words[at:end]] == phrase:
            if end < len(words) or replacement[-1].classes & NEGATION:
                return replacement, len(phrase)
    return None


def _trim(words: Words, own: bool) -> Words:
    kept: Words = []
    at, count = 0, len(words)
    while at < count:
        current = words[at]
        if current.classes & (FUNCTION | LIGHT | PUNCTUATION):
            if current.key in _ANYWHERE and (rewritten := _rewrite(words, at, _ANYWHERE)):
                if rewritten[0][0].key == "some":
                    at += rewritten[1]
                    continue
                kept += rewritten[0]
                at += rewritten[1]
                continue
            if _is_spare(kept, words, at, own):
                at += 1
                continue
            if current.key == "-" and kept:
                current = word(":")
        kept.append(current)
        at += 1
    return _lowered(_with_articles_agreed(kept))


def _is_spare(kept: Words, words: Words, at: int, own: bool) -> bool:
    current = words[at]
    before = kept[-1] if kept else _END
    after = words[at + 1] if at + 1 < len(words) else _END
    key = current.key
    if current.classes & PUNCTUATION:
        return key in ",-" and (before.key in ",:" or after.key in ("and", "but", "or", "so"))
    if _is_intensifier(before, current, after):
        return True
    if after.classes & PUNCTUATION or (at and current.classes & CAPITALISED):
        return False
    if key in grammar.ARTICLES:
        if after.key in _KEEPS_ARTICLE or (key != "the" and after.key in grammar.TIME_UNITS):
            return False
        if len(kept) == 1 and before.key in ("is", "was", "isn't"):
            return False
        return key == "the" or not (after.classes & NUMBER and not after.key[0].isdigit())
    if key == "my":
        others = any(each.classes & (KIN | CAPITALISED) and each.term for each in kept)
        return (own or not kept) and after.key != "own" and not (others and after.classes & KIN)
    if key == "some":
        return bool(after.term) and not after.classes & TIME and before.key != "for" and bool(kept)
    if key == "such":
        return after.key in ("a", "an")
    if key in ("kind", "sort") and after.key == "of" and before.key in grammar.COPULAS:
        return False
    if key in vocabulary.PRAISE and after.weight > 0.3 and not after.classes & (GERUND | TIME):
        attributive = at > 0 and words[at - 1].key not in grammar.COPULAS
        return attributive and before.key not in ("had", "is", "was", "it's", "not", "most", "more")
    if key in ("this", "these") and at + 2 < len(words) and own:
        introduces = after.term and words[at + 2].term and not after.classes & TIME
        return bool(introduces and not words[at + 2].classes & TIME and after.key != "past")
    return False


def _with_articles_agreed(words: Words) -> Words:
    """Removing a word can leave "an course"."""
    if len(words) > 2 and words[1].key in ("a", "an") and words[2].text.islower():
        initial = words[2].key[0]
        if initial in "aeio" and not words[2].key.startswith(("eu", "one")):
            words[1] = word("an")
        elif initial not in "aeiouh":
            words[1] = word("a")
    return words


def _lowered(words: Words) -> Words:
    """Lower a first word that has its capital only from opening the sentence."""
    if not words:
        return words
    first = words[0]
    if first.classes & CAPITALISED and first.text[1:].islower() and len(first.text) > 1:
        ordinary = FUNCTION | LIGHT | PRESENT | PAST | GERUND | KIN | PREPOSITION | NUMBER
        titled = len(words) > 1 and words[1].classes & CAPITALISED and words[1].term
        timed = first.key in grammar.TIME_UNITS or first.key in (
            "yesterday",
            "today",
            "tomorrow",
            "tonight",
        )
        if timed or (
            first.classes & ordinary
            and (not titled or first.key in ("last", "next", "this", "on", "in"))
        ):
            return [word(first.key), *words[1:]]
    return words
