"""The code says what kind of note it is, so that no wording can pass it off as a plain fact."""

import re

from memcomp.ir.units import Voice

_VOICES = ("quoted", "fiction", "unreal", "injected")
_VOICE_FRAMES = {
    "en": ("someone else's words: ", "made up: ", "not real: ", "inserted by a program: "),
    "es": ("palabras ajenas: ", "ficción: ", "no es real: ", "insertado por un programa: "),
    "de": ("fremde Worte: ", "erfunden: ", "nicht real: ", "von einem Programm eingefügt: "),
    "zh": ("他人的话：", "虚构：", "并非事实：", "程序插入："),
    "ja": ("他人の言葉：", "創作：", "事実ではない：", "プログラムが挿入："),
}
_PLAN_FRAMES = {"de": "geplant: ", "zh": "计划：", "ja": "予定："}
_LOOKS_AHEAD = re.compile(
    r"\b(?:will|won't|plans|planning|intends|wants|hopes|hoping|needs to|has to|must|might|could"
    r"|due|upcoming|scheduled|considering|thinking (?:of|about)|wird|geplant|möchte|muss"
    r"|va a|planea|quiere|piensa|tiene que)\b|^plant |打算|计划|准备|将|予定|つもり"
)


def in_voice(text: str, voice: Voice, language: str) -> str:
    return _VOICE_FRAMES.get(language, _VOICE_FRAMES["en"])[_VOICES.index(voice)] + text


def as_plan(text: str, language: str) -> str:
    """Under the date on which it was said, "going to Lima" would read as done."""
    is_marked = _LOOKS_AHEAD.search(text.lower())
    return text if is_marked else _PLAN_FRAMES.get(language, "plan: ") + text
