"""The words by which a note can be told in other text: "cancer", and not "stage" or "2"."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from memcomp.frontend.forget.stems import WORD, content_stems
from memcomp.ir.units import Unit
from memcomp.language.terms import wording

_RARE_WEIGHT, _PLAIN_WEIGHT = 0.75, 0.35
_SMALL_DIGITS = 2


class Telling(NamedTuple):
    """They sort from the least telling to the most."""

    is_weighty: bool
    is_value: bool
    is_name: bool
    weight: float
    length: int
    stem: str

    @property
    def is_enough(self) -> bool:
        """Whether, as the most telling word of a note, it gives the note away alone."""
        return self.is_value or self.is_name or self.is_rare

    @property
    def is_rare(self) -> bool:
        return self.weight >= _RARE_WEIGHT and not self.is_name


def telling_words(notes: Sequence[Unit], stems: Collection[str], language: str) -> list[Telling]:
    """Of these stems, the most telling first. If none has any weight, only the best of them."""
    rated = []
    for note in notes:
        spoken, value = note.language or language, content_stems(note.field_value or note.value)
        names, is_all_value = wording(note.text, spoken).names, bool(note.topics) and not value
        for at, word in enumerate(WORD.findall(note.text)):
            weights = wording(word, spoken).weights
            is_name, weight = not weights.keys().isdisjoint(names), sum(weights.values())
            is_small = word.isdigit() and len(word) <= _SMALL_DIGITS
            least = _PLAIN_WEIGHT if at else _RARE_WEIGHT  # a note opens with its verb
            is_weighty = not is_small and (is_name or weight >= least)
            for stem in content_stems(word).intersection(stems):
                is_value = stem in value or (is_all_value and is_weighty)
                rated.append(Telling(is_weighty, is_value, is_name, weight, len(word), stem))
    rated.sort(reverse=True)
    return [each for each in rated if each.is_weighty] or rated[:1]
