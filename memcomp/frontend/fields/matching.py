"""Which field a statement belongs in, by how much nearer it is to that than to ordinary notes.

MiniLM knows what a sentence is about better than what it says of that: "gets to the airport early"
is near "flies out of Gatwick". So a statement is compared whole, by its value alone, and by the
wording around its names. jobs/benchmarks/fields.py measures the result.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from memcomp.frontend.fields.forms import Form, forms_of, names_others
from memcomp.frontend.fields.ordinary import ordinary_notes
from memcomp.frontend.fields.statements import Statement, without_lead
from memcomp.frontend.forget.meaning import unit_vectors
from memcomp.ir.tags import NOISE
from memcomp.language.english.choices import read_choice
from memcomp.language.english.messages import analyse
from memcomp.language.english.notes import Audience
from memcomp.language.english.placeholders import kinds_in, with_placeholders
from memcomp.llm.embeddings import Vectors
from memcomp.policy import Field

_LEAST_MARGIN, _LEAST_LEAD = 0.3, 0.02  # over ordinary notes, and over the next field
_ON_ITS_SUBJECT = 0.25  # below this, a statement is not worth the further vectors
_NEAREST_EXAMPLES, _NEAREST_ORDINARY = 3, 3
_ORDINARY_WEIGHT = 0.7
_OF_THE_FIELD = 0.5  # ordinary notes as near as this are no rivals: a team may have its own `diet`
_WITHOUT_ITS_KIND = 0.1  # where the examples each give a name or a number, and the statement none


class _Example(NamedTuple):
    words: str
    forms: frozenset[Form]


class _Sense:
    """What one field takes."""

    def __init__(self, field: Field) -> None:
        self.name, spoken = field.name, field.name.replace("_", " ")
        examples = list(map(_as_example, field.examples))
        texts = [each.words for each in examples]
        self._forms = frozenset[Form]().union(*(each.forms for each in examples))
        self._forms |= {"with_others"} if names_others(spoken) else set()
        kinds = [kind for text in texts for kind in kinds_in(text)]
        self._kinds = {kind for kind in kinds if kinds.count(kind) > len(texts) / 2}
        texts = texts or [field.description]
        self._named = _vectors([spoken, field.description or spoken])
        self._wholes = _vectors(texts)
        self._frames = _vectors(list(map(with_placeholders, texts)))
        self._values = _vectors([self._value(text) for text in texts])
        ordinary = ordinary_notes()
        nearness = self._nearness(ordinary, self._wholes) / np.linalg.norm(ordinary, axis=1)
        self._rivals = nearness < _OF_THE_FIELD

    def margin(self, statement: Statement) -> float:
        if not statement.forms <= self._forms:
            return 0.0
        text = f"{statement.question} {statement.words}".strip()
        vector = _vectors([text])
        if (whole := self._nearness(vector, self._wholes)[0]) < _ON_ITS_SUBJECT:
            return 0.0
        frame = self._nearness(_vectors([with_placeholders(text)]), self._frames)[0]
        value = np.max(self._values @ _vector(self._value(statement.words)))
        rivals = np.sort((ordinary_notes() @ vector[0])[self._rivals])[-_NEAREST_ORDINARY:]
        doubt = _WITHOUT_ITS_KIND * (not self._kinds <= kinds_in(statement.words))
        return float((whole + frame + value) / 3 - _ORDINARY_WEIGHT * rivals.mean() - doubt)

    def _nearness(self, vectors: Vectors, examples: Vectors) -> Vectors:
        """To the field's name and description, with only the examples that are nearest to each."""
        nearest = np.argsort(vectors @ examples.T, axis=1)[:, -_NEAREST_EXAMPLES:]
        centres = examples[nearest].sum(axis=1) + self._named.sum(axis=0)
        return np.asarray((vectors * centres).sum(axis=1) / np.linalg.norm(centres, axis=1))

    def _value(self, text: str) -> str:
        choice = read_choice(text, self.name)
        return f"{choice.value} {choice.ended}".strip() or text


def field_for(statement: Statement, fields: Sequence[Field]) -> str:
    """Empty where none fits, or two fit alike."""
    margins = [(_sense(field).margin(statement), field.name) for field in fields]
    (best, name), (second, _) = sorted([*margins, (0.0, "")], reverse=True)[:2]
    return name if best >= _LEAST_MARGIN and best - second >= _LEAST_LEAD else ""


def _as_example(example: str) -> _Example:
    """In a note's wording, as statements are. One that is a bare value shows no form."""
    notes = analyse(example, Audience(is_assistant=True))
    notes = [each for each in notes if NOISE.isdisjoint(each.tags)]
    said = [(note, without_lead(note.text)) for note in notes]
    sentences = (each for each in said if {"fragment", "request"}.isdisjoint(each[0].tags))
    forms = frozenset[Form]().union(*(forms_of(*each) for each in sentences))
    return _Example(" ".join(words for _, words in said) or example, forms)


_sense = lru_cache(maxsize=256)(_Sense)


def _vectors(texts: Sequence[str]) -> Vectors:
    return np.stack(list(map(_vector, texts)))


@lru_cache(maxsize=4096)  # a live chat's notes are sorted again at each turn
def _vector(text: str) -> Vectors:
    return np.asarray(unit_vectors([text])[0])
