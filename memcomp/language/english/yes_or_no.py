"""Questions that ask for a yes or a no, and the statement that either makes."""

import re

from memcomp.language.english import grammar, verbs
from memcomp.language.english.questions import as_speaker, question_words
from memcomp.language.english.replies import echoed_verb, plain_answer
from memcomp.language.english.shapes import says_something
from memcomp.language.english.words import AUXILIARY, Words, keys_of, split_words, word

_TAG = re.compile(rf"(?:{'|'.join(sorted(grammar.AUXILIARIES))})(?: not)? you(?: not)?\?", re.I)
_OVER = re.compile(r"(?:no, )?not any ?more\W*", re.I)
_OF_I = grammar.word_map("are=am were=was")
_OF_YOU = grammar.word_map("is=are has=have was=were isn't=aren't hasn't=haven't wasn't=weren't")
_UNCLEAR = grammar.word_set("or not no never nothing , me my i it that them anything")


def is_tag(question: str) -> bool:
    """As the end of "You don't smoke, do you?"."""
    return _TAG.fullmatch(question) is not None


def without_tag(question: str) -> str:
    statement, _, tag = question.rpartition(", ")
    return f"{statement}?" if statement and is_tag(tag) else question


def said_to_listener(note: str, listener: str) -> str | None:
    """The words behind a note that opens with the listener: "Ben is ill" was "you are ill"."""
    subject, _, rest = note.replace(f"{listener}'s ", "your ").partition(" ")
    if subject.lower() == "your" and rest:
        return f"your {rest}"
    if subject.lower() not in ("you", listener.lower()) or not rest:
        return None
    verb, space, rest = rest.partition(" ")
    return f"you {_OF_YOU.get(verb, verb)}{space}{rest}"


def is_negative(question: str) -> bool:
    return not grammar.NEGATIONS.isdisjoint(keys_of(question_words(question)))


def asks_yes_or_no(question: str) -> bool:
    words = question_words(question)
    return bool(words) and grammar.QUESTION_WORDS.isdisjoint(keys_of(words[:2]))


def _straightened(question: str) -> tuple[Words, bool]:
    """ "You don't smoke?" as "do you smoke", and whether it was put in the negative."""
    words = question_words(question)
    negative = "not" in keys_of(words[1:3])
    if negative:
        words = [each for each in words[:3] if each.key != "not"] + words[3:]
    if len(words) > 1 and words[0].key == "you":
        verb = words[2] if words[1].key == "still" and len(words) > 2 else words[1]
        owns = verb.key == "have" and not negative and not _is_perfect(words)
        if words[1].classes & AUXILIARY and not owns:
            words = [words[1], words[0], *words[2:]]
        elif owns or (verb.key in verbs.BASE_VERBS and verb.key not in verbs.SAME_IN_PAST):
            words = [word("do"), *words]
    return words, negative


def _is_perfect(words: Words) -> bool:
    return any(
        verbs.is_past(key) or key in verbs.PARTICIPLES or key in ("been", "had", "done", "never")
        for key in keys_of(words[2:4])
    )


def agreement(question: str, reply: str) -> bool | None:
    """Whether the reply says that what was asked is so. None if it says anything less plain."""
    words, negative = _straightened(question)
    if echo := echoed_verb(reply):
        verb, affirms = echo
        asked = _OF_I.get(words[0].key, words[0].key) if words else ""
        return affirms if verb == asked else None  # "Do you smoke?" "I did"
    if "still" in keys_of(words[:3]) and _OVER.fullmatch(reply):
        return False
    agrees = plain_answer(reply)
    return None if agrees and negative else agrees  # "You don't smoke?" "Yeah"


def complete_yes_or_no(question: str, agrees: bool, detail: str = "") -> Words | None:
    """The statement that "yes" or "no" makes: "Do you smoke?" and no give "I do not smoke".

    The `detail` in "yes, penicillin" takes the place of the question's "anything", or follows.
    """
    words, negative = _straightened(question)
    if detail:
        open_ended = words[-1:] == [word("anything")]
        words = (words[:-1] if open_ended else [*words, word(":")]) + split_words(detail)
    keys = keys_of(words)
    if len(words) < 3 or not words[0].classes & AUXILIARY or (negative and detail):
        return None
    if keys[1] != "you" or not _UNCLEAR.isdisjoint(keys):
        return None
    if keys.count("you") > 1 or keys[2] in ("guys", "two", "both", "all", "and"):
        return None
    if not agrees and ("and" in keys or "ever" in keys):
        return None  # a no to "smoke and drink" may deny either, and one to "ever" denies more
    rest = as_speaker(words[2:])
    if not says_something(rest) or keys[2] in ("think", "know", "mind", "mean", "remember"):
        return None
    auxiliary = _OF_I.get(keys[0], keys[0])
    if auxiliary in ("can", "could", "would") and keys[2] not in ("like", "prefer"):
        return None
    if not agrees:
        rest = [*rest[1:], word("anymore")] if keys[2] == "still" else rest
        return [word("I"), word(auxiliary), word("not"), *rest]
    if "ever" in keys and auxiliary == "do":
        rest = [word("sometimes"), *rest]
    rest = [each for each in rest if each.key not in ("any", "yet")]
    return [word("I"), *([] if auxiliary == "do" else [word(auxiliary)]), *rest]
