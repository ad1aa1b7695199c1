"""What stays of a conversation after "forget everything except ..."."""

import re
from collections.abc import Sequence
from dataclasses import replace

from memcomp.frontend.forget.meaning import closeness
from memcomp.frontend.forget.stems import content_stems
from memcomp.frontend.forget.topics import Topic
from memcomp.language.sentence_spans import sentence_spans

_LATEST = 200
_JOINT = re.compile(r"(?:,? (?:and|but) |[,;] )(?=(?:I|im|we|my|our)\b)", re.IGNORECASE)
_PLACE = re.compile(r" (?:in|near) [A-Z]\w+(?: [A-Z]\w+)?$")


def with_other_words(rest: Topic, texts: Sequence[str]) -> Topic:
    """`rest`, which also spares the clause of `texts` that puts an exception in other words.

    If there is none, that keeps a clause too many, which is the smaller harm.
    """
    sentences = (text[slice(*span)] for text in texts for span in sentence_spans(text))
    told = [clause for sentence in sentences for clause in _clauses(sentence)][-_LATEST:]
    for exception in rest.exceptions:
        if told and not any(map(exception.is_mentioned_in, told)):
            _, nearest = max(zip(closeness(exception.phrase, told), told, strict=True))
            rest = replace(rest, stems=rest.stems | content_stems(nearest))
    return rest


def spared(rest: Topic, sentence: str) -> str:
    """What is left of it. `rest` covers all but the exceptions."""
    clauses = _clauses(sentence)
    staying = [_trimmed(clause, rest) for clause in clauses if not rest.covers(clause)]
    joined = " ".join(f"{clause[:1].upper()}{clause[1:]}." for clause in staying)
    return sentence if staying == clauses else joined


def _clauses(sentence: str) -> list[str]:
    return _JOINT.split(sentence.rstrip(".! "))


def _trimmed(clause: str, rest: Topic) -> str:
    """ "I'm a nurse in Leeds", where the exception is just "that I'm a nurse"."""
    bare = _PLACE.sub("", clause)
    is_all_of_it = any(
        each.stems == content_stems(bare) and not each.category for each in rest.exceptions
    )
    return bare if is_all_of_it else clause
