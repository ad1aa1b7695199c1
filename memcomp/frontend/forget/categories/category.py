"""A topic that people name by a general word ("my salary") but state without it ("I make $90k")."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from memcomp.language.cues import CJK

NAME = r"[A-ZÀ-Þ][\w'’&-]+(?: [A-ZÀ-Þ][\w'’&-]+){0,3}"
AMOUNT = r"[$£€¥]?\d[\d,.]*\d ?k?|[$£€¥]\d ?k?"
# How a sentence ("I'm ...") or a note ("is ...") says what someone is.
IS = (
    r"(?:^is|^was|^am|\bi'?m|\b(?:i|we|he|she|user) (?:am|are|is|was)|\b(?:we're|he's|she's)"
    r"|\b(?:wife|husband|partner|sister|brother|mother|father|mum|mom|dad|son|daughter) is)"
    r"(?: \w+ly| also| still| now| not| just)?"
)


@dataclass(frozen=True)
class Category:
    """Words are parted by spaces, with `_` inside a phrase. Each may be a pattern, or a plural."""

    key: str
    names: str  # what a request calls it
    words: str = ""  # each places a text in it
    shapes: str = ""  # a pattern that does, in folded text
    spans: Callable[[str], Iterable[tuple[int, int]]] | None = None  # values known by their form
    values: str = ""  # a pattern whose groups are what may be repeated without the category
    parts: tuple["Category", ...] = ()
    is_personal: bool = True  # false if what it says of other people belongs to it too

    def is_called(self, folded_phrase: str) -> bool:
        return self._names.fullmatch(folded_phrase) is not None

    def places_in(self, text: str, folded: str) -> Iterator[int]:
        """The offsets at which `text` tells of it."""
        for pattern in self._signs:
            yield from (match.start() for match in pattern.finditer(folded))
        if self.spans:
            yield from (start for start, _ in self.spans(text))
        for part in self.parts:
            yield from part.places_in(text, folded)

    def values_in(self, text: str) -> Iterator[tuple[int, str]]:
        """Each value, with its offset."""
        if self.spans:
            yield from ((start, text[start:end]) for start, end in self.spans(text))
        for match in re.finditer(self.values, text) if self.values else ():
            yield from ((match.start(), value) for value in match.groups() if value)
        for part in self.parts:
            yield from part.values_in(text)

    @cached_property
    def _names(self) -> re.Pattern[str]:
        return re.compile(any_of(self.names))

    @cached_property
    def _signs(self) -> list[re.Pattern[str]]:
        latin = " ".join(word for word in self.words.split() if not re.match(f"[{CJK}]", word))
        unspaced = "|".join(word for word in self.words.split() if re.match(f"[{CJK}]", word))
        patterns = (latin and rf"\b{any_of(latin)}\b", unspaced, self.shapes)
        return [re.compile(pattern) for pattern in patterns if pattern]


def any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split()).replace('_', '[ -]')})(?:e?s)?"
