"""Takes out of a text what a person cannot see, and a terminal or a model would act on."""

import json
import re
from typing import Any, TypeVar, cast

import regex
from msgspec import Struct, structs

T = TypeVar("T")

# Every character that is dealt with below. `re` finds them several times faster than `regex`.
_SUSPECT = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    r"\u200b-\u200f\u2028-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_PLAIN_ASCII = b"\t\n" + bytes(range(0x20, 0x7F))
_LINE_BREAK = re.compile(r"\r+\n?|[\x0b\x0c\x85\u2028\u2029]")
# A lone ESC takes no letter with it, which would garble the word that names a secret.
_ANSI = re.compile(
    r"(?:\x1b\[[0-?]*|\x9b[0-?]+)[ -/]?[@-~]"
    r"|(?:\x1b[\]PX^_]|\x9d)[^\x07\x1b\x9c\x9d\n]*(?:\x07|\x1b\\|\x9c)"
    r"|\x1b[()][0AB]|\x1b[=>]"
)
_PICTURE = r"[\p{Extended_Pictographic}\p{Emoji_Modifier}]"
_JOINING = r"[[\p{L}\p{M}]--[\p{Latin}\p{Greek}\p{Cyrillic}\p{Common}\p{Han}\p{DI}]]"
_RIGHT_TO_LEFT = r"[[\p{Bidi_Class=R}\p{Bidi_Class=AL}]--\p{DI}]"
_NEEDED = (
    # The flags of England, Scotland and Wales: the only use of tag characters.
    r"(?<=\U0001f3f4)\U000e0067\U000e0062(?:\U000e0065\U000e006e\U000e0067"
    r"|\U000e0073\U000e0063\U000e0074|\U000e0077\U000e006c\U000e0073)\U000e007f",
    rf"(?<={_PICTURE})[\ufe0e\ufe0f]|(?<=[0-9#*])\ufe0f(?=\u20e3)",
    rf"(?<={_PICTURE}\ufe0f?)\u200d(?={_PICTURE})",
    rf"(?<={_JOINING})[\u200c\u200d]",  # Persian, and the scripts of India
    r"(?<=\p{Line_Break=SA})\u200b(?=\p{Line_Break=SA})",  # between words in Thai or Khmer
    r"(?<=\p{Han})[\ufe00-\ufe02\U000e0100-\U000e01ef]|(?<=\p{Myanmar})\ufe00",
    r"(?<=[\p{Mongolian}--\p{DI}])[\u180b-\u180f]",
    rf"(?<={_RIGHT_TO_LEFT}\p{{P}}?)[\u200e\u200f\u061c]",
)
_UNNEEDED = regex.compile(
    rf"(?={_SUSPECT.pattern})(?:({'|'.join(_NEEDED)})|.)", regex.V1 | regex.DOTALL
)
# An escaped backslash comes first, so that the letter after it is left alone.
_ESCAPE = re.compile(r"\\\\|(?:\\u[0-9a-fA-F]{4})+|\\x[0-9a-f]{2}|\\U000[0-9a-f]{5}|\\b")
_STAYS_ESCAPED = re.compile(r"[\t-\r -~\x85\u2028\u2029\ud800-\udfff]")


def may_hide(text: str) -> bool:
    return _SUSPECT.search(beyond_plain_ascii(text)) is not None


def beyond_plain_ascii(text: str) -> str:
    """The other characters, in order. Picking them out is far faster than a search of them all."""
    rest = text.encode(errors="surrogatepass").translate(None, _PLAIN_ASCII)
    return rest.decode(errors="surrogatepass")


def visible(text: str) -> str:
    """Without control characters, terminal escapes, bidi overrides and zero-width characters.

    Tabs stay, every line break becomes "\\n", and what a script or an emoji needs stays with it.
    """
    if not may_hide(text):
        return text
    return _UNNEEDED.sub(lambda found: found[1] or "", _LINE_BREAK.sub("\n", _ANSI.sub("", text)))


def visible_data(text: str) -> str:
    """As `visible`, also where JSON or a Python literal spells them out: a preview decodes it."""
    text = visible(text)
    if "\\" not in text or not text.lstrip().startswith(("{", "[", "(")):
        return text
    decoded = _ESCAPE.sub(_decode, text).replace("\x1b\\\\", "\x9c")  # both end a terminal's link
    cleaned = visible(decoded)
    return text if cleaned == decoded else cleaned


def with_visible_strings(value: T) -> T:
    """A struct or tuple in which every string is `visible`, at any depth."""
    cleaned: Any = value
    if isinstance(value, str):
        cleaned = visible(value)
    elif isinstance(value, tuple):
        cleaned = tuple(map(with_visible_strings, value))
    elif isinstance(value, Struct):
        cleaned = type(value)(*with_visible_strings(structs.astuple(value)))
    return cast(T, cleaned)


def _decode(found: re.Match[str]) -> str:
    escape = found[0]
    if escape == "\\\\":
        return escape
    characters = chr(int(escape[2:], 16)) if escape[1] in "xU" else json.loads(f'"{escape}"')
    return _STAYS_ESCAPED.sub(lambda each: f"\\u{ord(each[0]):04x}", characters)
