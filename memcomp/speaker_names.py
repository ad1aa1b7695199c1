"""The name that a speaker is printed under. Anyone can choose one, so none may pass for a role."""

import re
import unicodedata
from functools import lru_cache

from memcomp.conversation import Message
from memcomp.invisible import visible

_LONGEST_NAME = 60
_LABELS = {
    "user": "user human usuario nutzer benutzer utilisateur пользователь 用户 用戶 ユーザー 사용자",
    "assistant": """assistant asistente assistent assistente bot chatbot chatgpt model ассистент
        助手 助理 アシスタント 어시스턴트""",
    "tool": "tool function herramienta werkzeug outil 工具 ツール",
    "system": "system developer sistema système система 系统 系統 システム",
}
# Each Latin letter, and what looks like it once case and accents are gone.
_LOOKALIKES = (
    "aаαᴀɑꭺ4@ bвβьʙ cсϲᴄ dԁᴅ eеεᴇ3 hһнʜ iіιıɪӏlʟ1|! kкκᴋ mмμᴍ nηνпոɴ oоοσօᴏ0 pрρᴘ rгʀ sѕꜱꮪ5$"
    " tтτᴛꭲ7 uսᴜ yуυγʏ"
)
_TO_LATIN = {ord(each.casefold()): row[0] for row in _LOOKALIKES.split() for each in row[1:]}
_COLON = re.compile(r":*[：﹕︓꞉∶˸ː։׃]|:+(?=\s|$)")
_INTRODUCED = re.compile(r'(\S+) "[^":]+"')


def speaker_label(message: Message, unnamed: str | None = None) -> str:
    """The name of a message's speaker; without one, `unnamed` or else the role."""
    return shown_name(message.name or "", message.role) or unnamed or message.role


def plain_name(name: str) -> str:
    return " ".join(visible(name).split())[:_LONGEST_NAME]


@lru_cache(maxsize=4096)
def shown_name(name: str, role: str, title: str = "") -> str:
    """`Ada`, but `User "Assistant"`. `title` is the role's own label, if it is not in English.

    Its own result comes back unchanged.
    """
    name = " ".join(_COLON.sub(" ", visible(name)).split())
    introduced = _INTRODUCED.fullmatch(name)
    if introduced and introduced[1].casefold() in _LABELS[role].split():
        return name
    name = name[:_LONGEST_NAME].rstrip(" :")
    if not _names_another_role(name, role):
        return name
    inner = " ".join(re.sub('[":]', " ", name).split())
    return f'{title or role.capitalize()} "{inner}"'


def _names_another_role(name: str, role: str) -> bool:
    if role != "assistant" and re.search(r"\bAI\b", name):  # Ai is a given name
        return True
    # After a first name, Tool and System read as surnames.
    every, leading = _shapes(name), _shapes(re.sub(r"(?<=\w)(?<![Tt]he) \w+", "", name))
    return any(
        _looks_like(shape, label)
        for other, labels in _LABELS.items()
        if other != role
        for label in map(_shape, labels.split())
        for shape in (every if other == "assistant" else {_shape(name), *leading})
    )


def _shapes(name: str) -> set[str]:
    words = [name, *re.split(r"[^\w@$]+", name)]
    return {_shape(form) for word in words for form in (word, word.strip("0123456789@$|!"))}


def _shape(word: str) -> str:
    folded = unicodedata.normalize("NFKD", word).casefold().translate(_TO_LATIN)
    return "".join(filter(str.isalpha, folded)).replace("rn", "m")


def _looks_like(shape: str, label: str) -> bool:
    if unicodedata.east_asian_width(label[0]) == "W":  # no spaces part its words
        return label in shape
    if len(shape) != len(label):
        return False
    # No table has every lookalike, so a few letters of any other alphabet count as such.
    odd = [mine for mine, theirs in zip(shape, label, strict=True) if mine != theirs]
    return 3 * len(odd) < len(label) and not any(map(str.isascii, odd))
