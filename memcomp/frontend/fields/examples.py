"""A field's examples in a note's wording, as statements are, and the forms that they allow."""

import re
from typing import NamedTuple

from memcomp.frontend.fields.forms import Form, forms_of, names_others
from memcomp.frontend.fields.statements import without_lead
from memcomp.ir.tags import NOISE
from memcomp.language.english.messages import analyse
from memcomp.language.english.notes import Audience
from memcomp.policy import Field

_NO_SENTENCE = frozenset({"fragment", "request"})
_OWNS = re.compile(r"\b(?:my|our)\b", re.I)


class _Example(NamedTuple):
    words: str
    forms: frozenset[Form]


def read_examples(field: Field) -> tuple[list[str], frozenset[Form]]:
    examples = list(map(_example, field.examples))
    forms = {form for each in examples for form in each.forms if form != "impersonal"}
    # One "I'd like the aisle" among others must not let in every order for a seat.
    if 3 * sum("wish" in each.forms for each in examples) <= len(examples):
        forms.discard("wish")
    if names_others(field.name.replace("_", " ")):
        forms.add("with_others")
    return [each.words for each in examples], frozenset(forms)


def _example(text: str) -> _Example:
    """Of several clauses, only the plainest count."""
    found = []
    for note in analyse(text, Audience(is_assistant=True)):
        if NOISE.isdisjoint(note.tags):
            words, is_sentence = without_lead(note.text), _NO_SENTENCE.isdisjoint(note.tags)
            found.append(_Example(words, forms_of(note, words) if is_sentence else frozenset()))
    forms = min((each.forms for each in found), key=len, default=frozenset())
    words = " ".join(each.words for each in found if each.forms <= forms) or text
    # "The customer prefers email" is a team's way to speak of the user, and of nobody else.
    return _Example(words, forms if _OWNS.search(text) else forms - {"of_others", "with_others"})
