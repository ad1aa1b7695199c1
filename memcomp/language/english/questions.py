"""Questions: naming what they ask for, and completing short answers with them."""

import re

from memcomp.language.english import grammar, verbs
from memcomp.language.english.condense import condensed_text
from memcomp.language.english.edges import strip_closers, strip_openers
from memcomp.language.english.replies import plain_answer
from memcomp.language.english.shapes import says_something
from memcomp.language.english.trim import lowered, trim
from memcomp.language.english.words import (
    AUXILIARY,
    LIGHT,
    PREPOSITION,
    PRESENT,
    Words,
    join_words,
    keys_of,
    split_words,
    word,
)

_FIRST_PERSON = grammar.word_map("you=I your=my yours=mine yourself=myself")
_REQUEST = re.compile(
    r"""^(?:(?:I\ (?:was|am)\ wondering\ if\ you\ (?:can|could)|(?:can|could|would|will)\ you)
            (?:\ please|\ also)?\ (?:help\ me\ (?:to\ |with\ )?|give\ me\ |tell\ me\ (?:more\ )?
                |provide\ (?:me\ with\ )?|suggest\ |recommend\ |show\ me\ |explain\ )?
        |do\ you\ (?:have|know(?:\ of)?)\ any\ )""",
    re.I | re.X,
)
_WHERE_VERBS = grammar.word_map("live=in stay=at work=at study=at go=to move=to travel=to")
_LONGEST_QUOTED = 10
_UNSAID = grammar.word_set("you do does did are is have has would can could will")
_JOB_QUESTION = re.compile(r"what do you do(?: there| at .*| for (?:work|a living))?$", re.I)


def describe_request(words: Words) -> str:
    """Make "asked for sandals for Rome" of "Can you recommend sandals for Rome"."""
    text = join_words(words)
    match = _REQUEST.match(text)
    if not match:
        return "asked: " + join_words(trim(words))
    frame = match[0].lower()
    rest = condensed_text(split_words(text[match.end() :]))
    if frame.endswith(("you ", "please ", "also ", "can ", "could ")):
        return "asked to " + re.sub(r"^(\w+) me ", r"\1 ", rest)
    if "help me" in frame:
        return f"asked for help {'with' if frame.endswith('with ') else 'to'} {rest}"
    if "tell me" in frame or "explain" in frame:
        return (
            f"asked {rest}"
            if rest.split(" ")[0] in grammar.QUESTION_WORDS | {"about", "if"}
            else f"asked about {rest}"
        )
    return f"asked for {rest.removeprefix('any ')}"


def question_words(question: str) -> Words:
    return strip_closers(strip_openers(split_words(question)))


def as_speaker(words: Words) -> Words:
    flipped = [word(_FIRST_PERSON.get(each.key, each.text)) for each in words if each.key != "ever"]
    return [word("me") if at and each.key == "i" else each for at, each in enumerate(flipped)]


def complete_answer(question: str, answer: str) -> str | None:
    """The note that a bare answer makes: "Where do you live?" and Rome give "lives in Rome"."""
    words = question_words(question)
    keys = [each.key for each in words]
    if _JOB_QUESTION.match(" ".join(keys)):
        return f"job: {answer}"
    if keys[:4] == ["how", "old", "are", "you"]:
        return f"age: {answer}"
    if len(words) < 3 or keys[0] not in grammar.QUESTION_WORDS or keys[0] == "why":
        return None
    split = next((at for at, each in enumerate(words[:7]) if each.classes & AUXILIARY), None)
    if split is None or {"me", "my", "i", "not", "or"} & set(keys):
        return None
    asked, rest = words[1:split], as_speaker(words[split + 1 :])
    if len(rest) < 2 or keys.count("you") > 1 or rest[1].key in ("all", "guys", "two", "both"):
        return None
    if rest[0].key != "i":
        is_owned = rest[0].key == "my" and not asked and keys[0] in ("what", "who")
        is_plain = keys[split] in grammar.COPULAS and {"it", "that"}.isdisjoint(keys)
        return f"{condensed_text(rest)}: {answer}" if is_owned and is_plain else None
    auxiliary = {"are": "am", "were": "was"}.get(keys[split], keys[split])
    verb = rest[1:]
    if auxiliary == "did" and verb[0].classes & PRESENT:
        verb, auxiliary = [word(verbs.past_tense(verb[0].key)), *verb[1:]], "do"
    statement = condensed_text(
        [word("I"), *([] if auxiliary == "do" else [word(auxiliary)]), *verb]
    )
    if keys[0] == "where" and keys[-1] in _WHERE_VERBS:
        bare = split_words(answer)[0].key not in grammar.PREPOSITIONS
        return f"{statement} {_WHERE_VERBS[keys[-1]] + ' ' if bare else ''}{answer}"
    if keys[:2] == ["how", "many"] and " " not in answer and keys[-1] not in grammar.TIME_UNITS:
        count = "no" if answer == "none" and asked[1:] else answer
        return f"{statement} {count} {join_words(asked[1:])}".rstrip()
    if keys[:2] == ["how", "long"]:
        return f"{statement} {'' if answer.startswith(('for ', 'since ')) else 'for '}{answer}"
    if keys[0] == "how" and keys[1] in ("much", "often", "far") and len(asked) == 1:
        return f"{statement} {answer}"
    takes_answer = verb[-1].classes & PREPOSITION or (len(verb) == 1 and keys[0] != "where")
    if keys[0] in ("how", "when") or not takes_answer:
        return None
    noun = join_words([each for each in asked if each.term and not each.classes & LIGHT])
    return f"{statement} {answer}" + (f" ({noun})" if noun else "")


def quote_question(question: str, answer: str) -> str | None:
    """The last resort for a bare answer: "what flavor? butter pecan"."""
    words = question_words(question)
    keys = keys_of(words)
    if len(words) > _LONGEST_QUOTED or not {"i", "me", "my"}.isdisjoint(keys):
        return None
    if not says_something(words) and not answer[0].isdigit():
        return None
    if "or" in keys and "any" not in keys and plain_answer(answer):
        return None
    return f"{join_words(lowered(trim(_without_frame(words))))}? {answer}"


def _without_frame(words: Words) -> Words:
    """Less its opening "do you" or "is your". After "what" that would break the question."""
    keys = keys_of(words)
    if len(keys) < 3 or keys[0] not in _UNSAID or "not" in keys or "you" in keys[2:]:
        return words
    if keys[0] != "you" and keys[1] not in ("you", "your"):
        return words
    end = 1 if keys[0] == "you" else 2
    end += keys[end] == "have" and keys[end + 1 : end + 2] != ["to"]
    return [each for each in words[end:] if each.key != "your"]
