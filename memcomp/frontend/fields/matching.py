"""Which field a statement belongs in, by how much nearer it is to that than to ordinary notes.

MiniLM knows what a sentence is about better than what it says of that: "gets to the airport early"
is near "flies out of Gatwick". So a statement is compared whole, by its value alone, and by the
wording around its names. jobs/benchmarks/fields.py measures the result.
"""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from memcomp.frontend.fields.examples import read_examples
from memcomp.frontend.fields.ordinary import ordinary_notes
from memcomp.frontend.fields.statements import Statement
from memcomp.frontend.forget.meaning import unit_vectors
from memcomp.language.english.choices import read_choice
from memcomp.language.english.placeholders import kinds_in, with_placeholders
from memcomp.language.english.words import THING
from memcomp.language.terms import wording
from memcomp.llm.embeddings import Vectors
from memcomp.policy import Field

_LEAST_MARGIN, _LEAST_LEAD = 0.33, 0.02  # over ordinary notes, and over the next field
_ON_ITS_SUBJECT = 0.25  # below this, a statement is not worth the further vectors
_NEAREST_EXAMPLES, _NEAREST_ORDINARY = 3, 3
_ORDINARY_WEIGHT, _BY_CHANCE = 0.7, 0.04
_OF_THE_FIELD = 0.55  # ordinary notes as near as this are no rivals: a team may have its own `diet`
_WITH_ITS_KIND, _WITHOUT_IT = 0.03, -0.1  # where most examples give a name, or most a number
_SAME_STATEMENT, _SAME_FRAME = 0.78, 0.93
_SAID_TO_LAST, _NAMED_OR_CHANGED = 0.06, 0.12


class _Sense:
    """What one field takes."""

    def __init__(self, field: Field) -> None:
        self.name = field.name
        self._spoken = spoken = field.name.replace("_", " ")
        subject = rf"{re.escape(spoken.removesuffix('s'))}s? (?:is|are) "
        activity = f"|{re.escape(spoken)} " if spoken.endswith("ing") else ""
        self._named_first = re.compile(f"(?:our )?(?:{subject}{activity})", re.I)
        texts, self._forms = read_examples(field)
        kinds = [kind for text in texts for kind in kinds_in(text)]
        self._kinds = {kind for kind in kinds if kinds.count(kind) > len(texts) / 2}
        texts = texts or [field.description]
        self._named = _vectors([spoken, field.description or spoken])
        self._wholes, self._openings = _vectors(texts), list(map(_opening, texts))
        frames = list(map(with_placeholders, texts))
        self._frames = _vectors(frames)
        self._frame_terms = wording(" ".join([spoken, *frames]), "en").weights.keys()
        self._terms = wording(" ".join([spoken, field.description, *texts]), "en").weights.keys()
        self._values = _vectors([self._value(text) for text in texts])
        ordinary = ordinary_notes()
        nearness = self._nearness(ordinary, self._wholes) / np.linalg.norm(ordinary, axis=1)
        self._rivals = nearness < _OF_THE_FIELD

    def margin(self, statement: Statement) -> float:
        words = statement.words
        if statement.forms - self._forms or self._gives_no_value(words) or self._is_another(words):
            return 0.0
        text = f"{statement.question} {statement.words}".strip()
        vector = _vectors([text])
        if (whole := self._nearness(vector, self._wholes)[0]) < _ON_ITS_SUBJECT:
            return 0.0
        if self._is_all_but_an_example(text):
            return float(_LEAST_MARGIN + whole)
        frame = self._nearness(_vectors([with_placeholders(text)]), self._frames)[0]
        value = np.max(self._values @ _vector(self._value(words)))
        rivals = np.sort((ordinary_notes() @ vector[0])[self._rivals])[-_NEAREST_ORDINARY:]
        margin = float((whole + frame + value) / 3 - _ORDINARY_WEIGHT * rivals.mean())
        if self._kinds:
            margin += _WITH_ITS_KIND if self._kinds <= kinds_in(words) else _WITHOUT_IT
        # Among more examples, one is nearer by chance.
        margin -= _BY_CHANCE * math.log(len(self._wholes) / _NEAREST_EXAMPLES)
        return margin + self._credit(statement)

    def _is_all_but_an_example(self, text: str) -> bool:
        """Or one with another name in it, unless nothing else is said, as in "uses X"."""
        frame = with_placeholders(text)
        is_alike = self._wholes @ _vector(text) >= _SAME_STATEMENT
        if frame != text and self._value(frame) not in ("X", frame):
            is_alike |= self._frames @ _vector(frame) >= _SAME_FRAME
        return _opening(text) in compress(self._openings, is_alike)

    def _gives_no_value(self, words: str) -> bool:
        """As "has reservation ID here", where every example goes on to say which."""
        is_only_frame = wording(words, "en").weights.keys() <= self._frame_terms
        return bool(self._kinds) and not kinds_in(words) and is_only_frame

    def _is_another(self, words: str) -> bool:
        """As "waist size is 32" is no shoe size."""
        said = wording(words.removeprefix("our "), "en").words
        if len(said) < 3 or said[2].key not in ("is", "are") or not said[0].classes & THING:
            return False
        return said[1].term in self._terms and said[0].term not in self._terms

    def _credit(self, statement: Statement) -> float:
        """A change that is missed would leave a stale entry, which is as bad as a false one."""
        opens = self._named_first.match(statement.words)
        is_named = opens or self._spoken in statement.question.lower()
        if is_named or read_choice(statement.words, self.name).changes:
            return _NAMED_OR_CHANGED
        return _SAID_TO_LAST * statement.is_said_to_last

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


def _opening(text: str) -> str:
    """A note's verb or subject, which vectors hardly see: "trains", "takes train"."""
    return text.partition(" ")[0].lower()


_sense = lru_cache(maxsize=256)(_Sense)


def _vectors(texts: Sequence[str]) -> Vectors:
    return np.stack(list(map(_vector, texts)))


@lru_cache(maxsize=4096)  # a live chat's notes are sorted again at each turn
def _vector(text: str) -> Vectors:
    return np.asarray(unit_vectors([text])[0])
