"""Removes the words of a clause that carry no claim: articles and intensifiers."""

from memcomp.language.english import grammar, lexicon, stance, vocabulary
from memcomp.language.english.phrases import PhraseTable
from memcomp.language.english.words import (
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
    THING,
    TIME,
    Word,
    Words,
    classes_in,
    is_range_dash,
    keys_of,
    word,
)

_PHRASES = PhraseTable(
    """in order to > to, as well as > and, a lot of > lots of, a bunch of >, a ton of > lots of,
    a couple of > a couple, some of the > some, friend of mine > friend, buddy of mine > buddy,
    learning how to > learning to, learn how to > learn to, learned how to > learned to,
    trying out > trying, a little bit > a bit, each and every > every,
    way back when > when, all the time > all the time, works as well as > works as well as,
    work as well as > work as well as, just as well as > as well as,
    on a regular basis > regularly, on a daily basis > daily,
    we are planning to > we plan to, we are hoping to > we hope to,
    all of the > all, all of my > all my,
    due to the fact that > because, a big fan of > a fan of,
    a huge fan of > a fan of, do not > don't, does not > doesn't, did not > didn't, is not > isn't,
    are not > aren't, was not > wasn't, were not > weren't, have not > haven't, has not > hasn't,
    had not > hadn't, can not > can't, could not > couldn't, will not > won't,
    would not > wouldn't, should not > shouldn't, i am > I'm, i will > I'll, i would > I'd,
    i have been > I've been, we are > we're, we will > we'll, we have been > we've been,
    we have got > we have, they are > they're, it is been > it's been, he is been > he's been,
    she is been > she's been, that is been > that's been, it is > it's, he is > he's,
    she is > she's, that is > that's, there is > there's, let us > let's"""
)
# Without its article, each of these means something else: "few", "last week", "day".
_KEEPS_ARTICLE = grammar.word_set(
    "few little lot couple bit while last next other same past day night one most try go"
)
_ANY_ONE = grammar.TIME_UNITS | grammar.WEEKDAYS  # "on a Friday" is not last Friday
_SINGULAR_COPULAS = grammar.word_set("is was isn't wasn't it's he's she's that's")
_EQUATING = grammar.COPULAS | grammar.word_set("it's that's he's she's they're isn't wasn't not")
_BEFORE_PERSON = grammar.word_set("with met told gave showed")
_PEOPLE = grammar.word_set("he she they him her them you your he's she's they're")
# As in "seriously injured" and "basically vegan".
_MAY_MATTER = grammar.word_set(
    "seriously completely highly deeply basically essentially kinda sorta"
)
_GUSH = grammar.word_set(
    """some amazing awesome wonderful fantastic incredible lovely beautiful gorgeous stunning nice
    cute"""
)
_LIMITING = _SINGULAR_COPULAS | grammar.word_set(
    "can only prefers prefer likes like loves love hates hate avoids avoid thinks think allergic"
)
_THING_WEIGHT = 0.3
_TIME_OPENERS = grammar.word_set("last next this on in yesterday today tomorrow tonight")
_MAY_CHANGE = (
    _PHRASES.first_words
    | vocabulary.INTENSIFIERS
    | _GUSH
    | grammar.ARTICLES
    | grammar.DEMONSTRATIVES
    | grammar.word_set(", - so pretty real my such")
)
_PLAIN = FUNCTION | LIGHT | PRESENT | PAST | GERUND | KIN | NUMBER


def trim(words: Words) -> Words:
    kept: Words = []
    at, count = 0, len(words)
    while at < count:
        current = words[at]
        if current.key in _MAY_CHANGE:
            # The "let us" of "they won't let us" proposes nothing.
            opens_phrase = current.key in _PHRASES.first_words and (current.key != "let" or not at)
            if opens_phrase and (found := _PHRASES.match(words, at)):
                kept += found[0]
                at += found[1]
                continue
            if _is_spare(kept, words, at):
                at += 1
                continue
            if current.key == "-" and kept and not is_range_dash(words, at):
                current = word(":")
        kept.append(current)
        at += 1
    return lowered(kept)


def without_intensifiers(words: Words) -> Words:
    """Without those among the first words, which may stand between a verb and its auxiliary."""
    if vocabulary.INTENSIFIERS.isdisjoint(keys := keys_of(words[:5])):
        return words
    last = next((at for at, key in enumerate(keys) if key in grammar.ARTICLES), 4)
    return [each for at, each in enumerate(words) if at > last or not _is_intensifier(words, at)]


def _is_intensifier(words: Words, at: int) -> bool:
    current = words[at]
    key = current.key
    if key not in vocabulary.INTENSIFIERS and key not in ("so", "pretty", "real"):
        return False
    before = words[at - 1] if at else word(",")
    after = words[at + 1] if at + 1 < len(words) else word(",")
    if before.classes & NEGATION or (at and current.classes & CAPITALISED):
        return False
    if key in _MAY_MATTER or stance.is_about_health({after.key}):
        return False
    if key == "so" and keys_of(words[at + 2 : at + 4]) == ["that", "i"]:
        return False  # "so busy that I forgot"
    if key in ("so", "pretty", "real"):
        modifies = (
            after.term
            and not after.classes & CAPITALISED
            and after.key not in ("far", "sure", "certain")
        )
        return bool(modifies and (before.key in grammar.COPULAS or after.key in vocabulary.PRAISE))
    if key in ("especially", "just") and at and before.key == ",":
        return False  # else "no meat, just fish" would read as a list
    if key == "very" and after.key in ("much", "few", "little"):
        return False
    if key == "just" and not at and after.key in ("the", "my"):
        return False
    if key == "just":
        return not after.classes & NUMBER and after.key not in ("one", "like", "as", "in")
    if key == "even":
        return bool(after.classes & PAST) and not after.classes & THING
    return not (key == "super" and after.classes & CAPITALISED)


def _is_spare(kept: Words, words: Words, at: int) -> bool:
    current = words[at]
    key = current.key
    before = kept[-1] if kept else word(",")
    after = words[at + 1] if at + 1 < len(words) else word(",")
    if current.classes & PUNCTUATION:
        return key in ",-" and (before.key in ",:" or after.key in ("and", "but", "or"))
    if before.key in ("a", "an"):  # it agrees with the word that follows
        return False
    if _is_intensifier(words, at):
        return True
    if after.classes & PUNCTUATION or (at and current.classes & CAPITALISED):
        return False
    if key in grammar.ARTICLES:
        return _is_spare_article(key, kept, after)
    if key == "my":
        equates = before.key in _EQUATING
        identifies = equates and after.key not in ("favorite", "favourite")
        return (
            after.key not in ("own", "age", "place") and not identifies and not _names_someone(kept)
        )
    if key in _GUSH:  # "prefers nice hotels", "can eat some nuts" and "is a nice man" need theirs
        is_limited = classes_in(kept) & NEGATION or not _LIMITING.isdisjoint(keys_of(kept))
        return bool(kept and after.weight > _THING_WEIGHT and not is_limited)
    if key == "such":
        return after.key in ("a", "an")
    if key in grammar.DEMONSTRATIVES:
        if key in ("this", "these") and kept and before.classes & PAST and after.classes & THING:
            return True  # "carved this spoon" points at a picture that the reader cannot see
        # Alone with its noun it points at something; "this Harry Potter quiz" only introduces.
        described = at + 2 < len(words) and words[at + 2].term and not words[at + 2].classes & TIME
        opens_phrase = after.term and not after.classes & (TIME | PAST | PRESENT | NUMBER)
        introduces = key != "that" or before.classes & (FUNCTION | PAST | PRESENT | GERUND)
        return bool(
            kept
            and described
            and opens_phrase
            and introduces
            and after.key not in ("past", "coming", "time")
        )
    return False


def _is_spare_article(key: str, kept: Words, after: Word) -> bool:
    if after.key in _KEEPS_ARTICLE or (key != "the" and after.key in _ANY_ONE):
        return False
    before = kept[-2:-1] if kept and kept[-1].key in ("now", "still") else kept[-1:]
    if key != "the" and before and before[0].key in _SINGULAR_COPULAS:
        return False
    if len(kept) > 1 and kept[-1].key in ("of", "in", "on") and kept[-2].classes & CAPITALISED:
        return not after.classes & CAPITALISED  # the middle of a title
    return key == "the" or not (after.classes & NUMBER and after.key.isalpha())


def _names_someone(words: Words) -> bool:
    """Whether a noun that follows could be taken for another person's, were its "my" dropped."""
    for at, each in enumerate(words):
        if each.classes & KIN or each.key in _PEOPLE:
            return True
        named = each.term and each.classes & CAPITALISED and not each.classes & TIME
        if named and (words[at - 1].key in _BEFORE_PERSON if at else lexicon.may_be_name(each.key)):
            return True
    return False


def lowered(words: Words) -> Words:
    """Lower a first word that has its capital only from opening the sentence."""
    if not words or not words[0].classes & CAPITALISED or not words[0].text[1:].islower():
        return words
    first = words[0]
    second = words[2:3] if keys_of(words[1:2]) == ["and"] else words[1:2]
    titled = second and second[0].classes & CAPITALISED and second[0].term
    plain = first.classes & _PLAIN or first.key in grammar.TIME_UNITS
    if first.classes & THING:
        plain = plain or (first.key.endswith("s") and lexicon.sense_of(first.key) == "thing")
    elif not first.classes & TIME:
        plain = plain or lexicon.sense_of(first.key) == "fact"
    if first.key in _TIME_OPENERS or (plain and not titled):
        return [word(first.key), *words[1:]]
    return words
