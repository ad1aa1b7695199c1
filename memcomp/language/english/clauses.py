"""A sentence to clauses that can be kept or dropped alone without changing what each claims."""

from collections.abc import Set

from memcomp.language.english import grammar, verbs, vocabulary
from memcomp.language.english.words import (
    AUXILIARY,
    CAPITALISED,
    DETERMINER,
    FUNCTION,
    GERUND,
    INTERJECTION,
    LIGHT,
    PAST,
    PREPOSITION,
    PRESENT,
    PUNCTUATION,
    Word,
    Words,
    word,
)

# What follows one of these may still be inside its scope, so the rest stays in one piece.
_SCOPES = grammar.word_set(
    """if unless whether wish dreamt dreamed dream imagine suppose pretend said says claims claimed
    told maybe perhaps hopefully doubt"""
)
_JOINERS = grammar.word_set("and but so plus yet because")
_BREAKS = _JOINERS | vocabulary.INTERJECTIONS | {",", "-", ";", ":"}
_PERSONAL = grammar.word_set("i we he she they")
_IMPERSONAL = grammar.word_set("it you there that this")
_FINITE = AUXILIARY | PAST | PRESENT
_MOST_WORDS = 60  # a longer run without a clause boundary is cut at its next comma


def _by_end_word(phrases: tuple[tuple[str, ...], ...], end: int) -> dict[str, list[list[str]]]:
    index: dict[str, list[list[str]]] = {}
    for phrase in sorted(phrases, key=len, reverse=True):
        index.setdefault(phrase[end], []).append(list(phrase))
    return index


_OPENERS = _by_end_word(vocabulary.OPENERS, 0)
_CLOSERS = _by_end_word(vocabulary.CLOSERS, -1)


def split_clauses(words: Words) -> list[Words]:
    clauses, start, depth, scoped = [], 0, 0, False
    for at, current in enumerate(words):
        if not current.classes & (PUNCTUATION | FUNCTION | INTERJECTION):
            scoped = scoped or current.key in _SCOPES
            continue
        key = current.key
        if key in "()":
            depth = max(0, depth + (1 if key == "(" else -1))
        elif key in _SCOPES:
            scoped = True
        elif at - start > 2 * _MOST_WORDS or (
            at > start and not depth and key in _BREAKS and _is_boundary(words, start, at, scoped)
        ):
            clauses.append(words[start:at])
            start, scoped = at, False
    clauses.append(words[start:])
    if len(words) <= 2 * _MOST_WORDS:
        return clauses
    step = 2 * _MOST_WORDS
    return [clause[at : at + step] for clause in clauses for at in range(0, len(clause), step)]


def _is_boundary(words: Words, start: int, at: int, scoped: bool) -> bool:
    current = words[at]
    key = current.key
    if key in ("-", ";", ":") or current.classes & INTERJECTION:
        if current.classes & INTERJECTION and key in ("well", "ok", "okay", "please", "sorry"):
            return False
        after = words[at + 1 : at + _MOST_WORDS]
        if not says_something(words[start:at]) or not says_something(after):
            return key != ":" or starts_clause(after)
        opened = strip_openers(after, frozenset())
        if key == ";" or starts_clause(opened) or is_question(opened):
            return not scoped
        return key == "-" and has_verb(words[start:at]) and has_verb(after) and not scoped
    if key == "," and at - start > _MOST_WORDS:
        return True
    if scoped or not (key == "," or key in _JOINERS):
        return False
    before, after = words[start:at], words[at + 1 : at + 12]
    if key == ",":
        if after and after[0].key == "which":
            return has_verb(before)
        after = strip_openers(after, frozenset())
    elif words[at - 1].key in _JOINERS or words[at - 1].key == ",":
        return False
    if is_question(after) and after[1].key in ("you", "is", "are", "do"):
        return has_verb(before) and before[0].key not in grammar.SUBORDINATORS
    if not starts_clause(after) and not _gives_order(words[at : at + 4]):
        return False
    opened = strip_openers(before, frozenset())
    if opened and opened[0].key in grammar.SUBORDINATORS:
        return any(earlier.key == "," for earlier in opened) or opened[0].key == "because"
    if key == "because" and any(earlier.key in grammar.NEGATIONS for earlier in before):
        return False  # "I didn't leave because I was bored" may deny the reason, not the leaving
    return has_verb(opened)


def _gives_order(words: Words) -> bool:
    """As in ", so keep that in mind" and ", please call"."""
    keys = [each.key for each in words[1:]]
    return "please" in keys[:2] or (
        len(keys) > 1 and keys[0] == "so" and keys[1] in verbs.BASE_VERBS
    )


def says_something(words: Words) -> bool:
    return any(
        each.term
        and (not each.classes & LIGHT or (each.classes & CAPITALISED and each is not words[0]))
        for each in words
    )


def starts_clause(words: Words) -> bool:
    if len(words) < 2:
        return False
    first, second = words[0], words[1]
    if first.key in _PERSONAL:
        return True
    if first.key in _IMPERSONAL:
        return bool(second.classes & _FINITE) or second.key in vocabulary.INTENSIFIERS
    if first.key in ("my", "our", "the", "his", "her", "their"):
        return any(each.classes & AUXILIARY for each in words[2:4]) or (
            first.key == "my" and len(words) > 3 and _is_verb(words[2], second)
        )
    return bool(first.classes & CAPITALISED and second.classes & AUXILIARY)


def is_question(words: Words) -> bool:
    """Whether the word order asks, as in chats that leave out the question mark."""
    if len(words) < 2:
        return False
    first, second = words[0], words[1]
    if first.key in ("which", "who") and second.classes & AUXILIARY:
        return False  # likelier a relative clause
    if first.key in grammar.QUESTION_WORDS:
        asks = bool(second.classes & AUXILIARY) or second.key in ("about", "kind", "long", "many")
        return asks or any(
            one.classes & AUXILIARY and other.key == "you"
            for one, other in zip(words[1:5], words[2:6], strict=False)
        )
    return bool(first.classes & AUXILIARY) and second.key in ("you", "i", "we", "there")


def has_verb(words: Words) -> bool:
    previous = word(",")
    for current in words:
        if current.classes & AUXILIARY or previous.key in _PERSONAL or current.key == "been":
            return True
        if _is_verb(current, previous) or _ends_in_is(previous, current):
            return True
        previous = current
    return False


def _ends_in_is(previous: Word, current: Word) -> bool:
    """As in "Work's been busy", where no noun follows for a possessive to own."""
    return previous.key.endswith("'s") and bool(current.classes & (FUNCTION | LIGHT | PAST))


def _is_verb(current: Word, previous: Word) -> bool:
    if previous.classes & (DETERMINER | PREPOSITION) and previous.key not in ("that", "this"):
        return False
    if current.classes & CAPITALISED and previous.key != ",":
        return False
    return bool(current.classes & PAST) or current.key in verbs.PRESENT_FORMS


def strip_openers(words: Words, people: Set[str]) -> Words:
    """Drop interjections, discourse markers and the name of whoever is addressed."""
    at, count = 0, len(words)
    while at < count:
        current = words[at]
        following = words[at + 1] if at + 1 < count else None
        alone = following is None or bool(following.classes & (PUNCTUATION | INTERJECTION))
        greeted = at > 0 and bool(words[at - 1].classes & INTERJECTION)
        if current.classes & (INTERJECTION | PUNCTUATION) and current.key != "(":
            at += 1
        elif length := _opener_length(words, at):
            at += length
        elif current.key in vocabulary.INTENSIFIERS and not (following and following.key == "if"):
            at += 1
        elif alone and (current.classes & LIGHT or current.key in ("no", "there")):
            at += 1
        elif current.key in people and (alone or (greeted and not following.classes & _FINITE)):  # type: ignore[union-attr]
            at += 1
        elif current.key == "speaking" and following and following.key == "of":
            commas = [later for later in range(at, min(count, at + 9)) if words[later].key == ","]
            if not commas:
                break
            at = commas[0] + 1
        else:
            break
    return words[at:]


def _opener_length(words: Words, at: int) -> int:
    for phrase in _OPENERS.get(words[at].key, ()):
        end = at + len(phrase)
        if [each.key for each in words[at:end]] != phrase:
            continue
        following = words[end] if end < len(words) else word(",")
        if phrase[0] in _JOINERS and len(phrase) == 1:
            return 0 if phrase == ["so"] and following.key == "far" else 1
        if following.key in (",", "-", ":") or following.key in grammar.SUBJECTS | {"my"}:
            return len(phrase)
        if following.key == "that" and len(phrase) > 1:
            return len(phrase) + 1
    return 0


def strip_closers(words: Words, people: Set[str]) -> Words:
    end = len(words)
    while end:
        current = words[end - 1]
        before = words[end - 2] if end > 1 else word(",")
        after_comma = before.key == ","
        if current.classes & PUNCTUATION and current.key != ")":
            end -= 1
        elif current.classes & INTERJECTION and (
            after_comma or current.key not in ("well", "ok", "okay", "sorry", "yes", "welcome")
        ):
            end -= 1
        elif after_comma and (current.key in people or current.classes & LIGHT):
            end -= 1
        elif length := _closer_length(words, end):
            end -= length
        else:
            break
    return words[:end]


def _closer_length(words: Words, end: int) -> int:
    for phrase in _CLOSERS.get(words[end - 1].key, ()):
        start = end - len(phrase)
        if start < 2 or [each.key for each in words[start:end]] != phrase:
            continue
        if phrase[0] in ("a", "so", "for", "to") and not _can_end(words[:start]):
            continue
        return len(phrase)
    return 0


def _can_end(words: Words) -> bool:
    """Whether "a lot" or "for me" can go: not from "don't drink a lot" or "means a lot"."""
    last = words[-1]
    if last.classes & (_FINITE | FUNCTION | GERUND) or last.key in ("allergic", "bad", "good"):
        return False
    return not any(each.key in grammar.NEGATIONS or each.key == "too" for each in words)
