"""How people ask to have something forgotten, one module a language."""

from memcomp.frontend.forget.wording import chinese, english, german, japanese, spanish

LATIN = (english.WORDING, spanish.WORDING, german.WORDING)
CJK = (chinese.WORDING, japanese.WORDING)
