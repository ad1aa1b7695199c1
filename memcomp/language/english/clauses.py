"""A sentence to clauses that can be kept or dropped alone without changing what each claims."""

from memcomp.language.english import grammar, vocabulary
from memcomp.language.english.edges import strip_openers
from memcomp.language.english.shapes import (
    has_verb,
    is_question,
    says_something,
    starts_clause,
)
from memcomp.language.english.words import (
    AUXILIARY,
    CAPITALISED,
    GERUND,
    KIN,
    NEGATION,
    PAST,
    PREPOSITION,
    TIME,
    Words,
    classes_in,
    is_range_dash,
    keys_of,
    word,
)

# What follows one of these may still be inside its scope, so the rest stays in one piece.
_SCOPES = grammar.word_set(
    """if unless whether wish dreamt dreamed dream imagine suppose pretend said says claims claimed
    told thinks believes maybe perhaps hopefully doubt"""
)
_JOINERS = grammar.word_set("and but so plus yet because")
_DASHES = grammar.word_set("- ; :")
_PAUSES = vocabulary.INTERJECTIONS - grammar.word_set("well ok okay please sorry yes welcome")
_MARKS = _SCOPES | _JOINERS | _DASHES | _PAUSES | {",", "(", ")"}
_STATES = frozenset({"live in", "work at", "work as", "work for"})
_GOVERNORS = grammar.MODALS | grammar.SUBJECTS | grammar.word_set("to who that")
_FRONTED = grammar.word_set("when whenever while after before once since although")
_OPENS_SUBJECT = grammar.word_set(", when whenever while because that where")
_LONG_WORDS = 60  # a longer run without a boundary is cut at its next comma
_MOST_WORDS = 120


def split_clauses(words: Words) -> list[Words]:
    words = list(words)
    clauses, start, depth, scoped = [], 0, 0, False
    for at, current in enumerate(words):
        key = current.key
        if key not in _MARKS or current.text == "ER":
            continue
        if key in _SCOPES:
            scoped = True
        elif key == "and" and not scoped and not depth and _adds_own_fact(words, start, at):
            clauses.append(words[start:at])
            words[at] = word("I")  # "I live here and work there"
            start = at
        elif key in "()":
            depth = max(0, depth + (1 if key == "(" else -1))
        elif (key == "," and at - start > _LONG_WORDS) or (
            at > start and not depth and not scoped and _is_boundary(words, start, at)
        ):
            clauses.append(words[start:at])
            start, scoped = at, False
    clauses.append(words[start:])
    if len(words) <= _MOST_WORDS:
        return clauses
    return [
        each[at : at + _MOST_WORDS] for each in clauses for at in range(0, len(each), _MOST_WORDS)
    ]


def _adds_own_fact(words: Words, start: int, at: int) -> bool:
    """Whether a second verb of state follows, which a later change may overtake by itself."""
    ahead = [key for key in keys_of(words[at + 1 : at + 4]) if key != "now"]
    if " ".join(ahead[:2]) not in _STATES and ahead[:1] != ["am"]:
        return False
    before = strip_openers(words[max(start, at - _MOST_WORDS) : at])
    keys = keys_of(before)
    return (
        keys[:1] == ["i"] and not classes_in(before) & NEGATION and _GOVERNORS.isdisjoint(keys[1:])
    )


def _is_boundary(words: Words, start: int, at: int) -> bool:
    key = words[at].key
    if key == "-" and is_range_dash(words, at):
        return False
    before = words[max(start, at - _MOST_WORDS) : at]
    if key != "," and key not in _JOINERS:
        return _is_break(before, key, words[at + 1 : at + _LONG_WORDS])
    after = words[at + 1 : at + 12]
    if key == ",":
        after = strip_openers(after)
    elif before[-1].key in _JOINERS or before[-1].key == ",":
        return False
    if key == "and" and keys_of(after[:1]) == ["i"] and _ends_in_companion(before):
        return False
    if not starts_clause(after) and not _opens_with_adverbial(words, at):
        asks = is_question(after) and after[1].key in ("you", "is", "are", "do")
        return asks and has_verb(before) and before[0].key not in grammar.SUBORDINATORS
    if key == "," and before[0].key in vocabulary.THANKS:
        return True
    opened = strip_openers(before)
    if opened and opened[0].key in grammar.SUBORDINATORS:
        return "," in keys_of(opened) or opened[0].key == "because"
    if key == "," and _awaits_main_clause(opened):
        return False
    if _is_comparative(after) and _is_comparative(opened):
        return False  # "the sooner I start, the sooner I finish"
    if key == "because" and classes_in(before) & NEGATION:
        return False  # "I didn't leave because I was bored" may deny the reason, not the leaving
    if "but" in keys_of(words[at : at + 2]) and _takes_back(opened, after):
        return False
    if "but" in keys_of(words[at : at + 2]) and len(after) < 8 and _leaves_verb_out(after):
        return False  # "I don't teach Latin, but my colleague does"
    conditional = not {"if", "unless"}.isdisjoint(keys_of(words[at : at + _LONG_WORDS]))
    if conditional and not grammar.MODALS.isdisjoint(keys_of(opened)):
        return False  # "I'll move and I'll buy a house if I get the job"
    return has_verb(opened)


def _leaves_verb_out(words: Words) -> bool:
    return bool(words) and words[-1].key in grammar.AUXILIARIES and words[-2:-1] != [word("to")]


def _ends_in_companion(words: Words) -> bool:
    """As in "when my sister" before "and I went": the first half of a subject."""
    if not words[-1].classes & (KIN | CAPITALISED) or words[-1].classes & TIME:
        return False
    for at in range(len(words) - 2, max(-1, len(words) - 6), -1):
        if words[at].key in _OPENS_SUBJECT:
            listed = at > 0 and words[at].key == "," and words[at - 1].classes & (KIN | CAPITALISED)
            return not listed and not has_verb(words[at + 1 :])
        if words[at].classes & (PREPOSITION | AUXILIARY):
            break
    return False


def _opens_with_adverbial(words: Words, at: int) -> bool:
    """As in "but when I called, they were closed", from the "but" or the comma before it."""
    ahead = words[at + (words[at].key == ",") : at + 20]
    if len(ahead) < 5 or ahead[0].key not in ("and", "but", "so") or ahead[1].key not in _FRONTED:
        return False
    keys = keys_of(ahead)
    return "," in keys and starts_clause(ahead[keys.index(",") + 1 :])


def _awaits_main_clause(words: Words) -> bool:
    """Whether it ends in a clause such as "but when I called", with no comma since."""
    for at in range(len(words) - 2, 0, -1):
        if words[at].key == ",":
            break
        if words[at].key in _JOINERS and words[at + 1].key in _FRONTED:
            return True
    return False


def _is_comparative(words: Words) -> bool:
    keys = keys_of(words[:2])
    return len(keys) == 2 and keys[0] == "the" and keys[1].endswith(("er", "more", "less"))


def _takes_back(before: Words, after: Words) -> bool:
    """As in "I got the offer, but I turned it down": the first half alone would mislead."""
    keys = keys_of(after[:6])
    refers = not {"it", "them"}.isdisjoint(keys) or bool(
        classes_in(after) & NEGATION and len(after) < 5
    )
    return (
        refers
        and bool(classes_in(before) & PAST or "was" in keys_of(before))
        and says_something(before)
    )


def _is_break(before: Words, key: str, after: Words) -> bool:
    """Whether a dash, colon or "lol" parts two clauses, and not a clause from its complement."""
    if not says_something(before) or not says_something(after):
        return key != ":" or starts_clause(after)
    opened = strip_openers(after)
    if key == ";" or starts_clause(opened) or is_question(opened):
        return True
    if opened and opened[0].classes & GERUND and key == "-" and opened[0].key != "going":
        return has_verb(opened[1:])  # "the pup is fine - learning tricks"
    acts = bool(opened) and len(opened) > 2 and bool(opened[0].classes & (PAST | GERUND))
    return key != ":" and (
        (acts and key != "-")
        or opened[:1] == [word("going")]
        or (has_verb(before) and has_verb(after))
    )
