"""How people ask to have something forgotten, one module a language."""

from memcomp.frontend.forget.wording import chinese, english, german, japanese, others, spanish
from memcomp.frontend.forget.wording.forms import Wording

LATIN: tuple[Wording, ...] = (
    *(english.WORDING, spanish.WORDING, german.WORDING),
    *(others.FRENCH, others.PORTUGUESE, others.ITALIAN, others.DUTCH),
)
CYRILLIC: tuple[Wording, ...] = (others.RUSSIAN,)
CJK = (chinese.WORDING, japanese.WORDING)
