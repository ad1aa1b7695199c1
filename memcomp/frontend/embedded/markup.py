"""A message's prose, apart from the code, logs and media that are pasted into it."""

import re

from msgspec import Struct

_FENCE = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1[ \t]*$|\Z)|```[^`\n]*\n.*?```", re.M | re.S)
_MEDIA = re.compile(
    r"\[(photo|image|picture|video|audio|file|attachment|gif|sticker)s?(?::\s*([^\]\n]{0,300}))?\]",
    re.I,
)
_CAPTION_FRAME = re.compile(r"^(?:an? )?(?:photo(?:graphy?)?|picture|image) of ", re.I)
_CODE_LINE = re.compile(
    r"""^(?:[ \t]*(?:(?:def|class|import|return|const|let|var|func|fn|public|private
                |local|function|\#include)\ .*[=(:;{.]
            |from\ \S+\ import\ |File\ ".*line\ \d|at\ \S+\(|[\w.\[\]"']+\ ?[-+:]?=\ ?\S
            |[{}\]]|[$>]+\ |</?\w+[^\n]*>$
            |"\w+":|Traceback\ |\d{4}-\d\d-\d\d[T\ ]\d\d:\d\d|\[?(?:DEBUG|INFO|WARN|WARNING|TRACE)\b
            |diff\ --git|@@\ |[+-]{3}\ |\|.*\|).*
        |.*[{};][ \t]*|[ \t]{4,}[^-*\d\s].*[(=].*)$""",
    re.M | re.X,
)
_ERROR_LINE = re.compile(r"^[\w.]*(?:Error|Exception)\b:? .{3,160}$", re.M)
_LINK = re.compile(r"!?\[([^\]\n]{1,200})\]\((\S{1,300})\)")
_DECORATION = re.compile(r"^[ \t]*(?:#{1,6}|[-*•>]|\d{1,2}[.)])[ \t]+|\*\*", re.M)
_WRAPPED = re.compile(r"(?<=[^\n]{55}[\w,])\n(?=[a-z])")
_HEADED_LIST = re.compile(
    r"^([^\n]{1,120}):[ \t]*\n+((?:[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+[^\n]+\n?)+)", re.M
)
_DENIES = re.compile(r"\b(?:not|no|never|avoid|cannot)\b|n['’]t\b", re.I)
_SHORT_ITEM_WORDS = 8


class Parts(Struct, frozen=True):
    prose: str
    captions: tuple[str, ...] = ()  # such as "photo of a dog on a beach"
    errors: tuple[str, ...] = ()  # the last error line of pasted code or logs


def without_code(text: str) -> str:
    return _FENCE.sub("\n", text) if "```" in text or "~~~" in text else text


def has_code(text: str) -> bool:
    return "```" in text or len(_CODE_LINE.findall(text)) > 1


def take_apart(text: str) -> Parts:
    captions: list[str] = []
    errors: list[str] = []
    if "[" in text:
        for kind, caption in _MEDIA.findall(text):
            if caption.strip():
                captions.append(f"{kind.lower()} of {_CAPTION_FRAME.sub('', caption.strip())}")
        text = _LINK.sub(r"\1 (\2)", _MEDIA.sub("\n", text)).strip()
    if "\n" in text:
        errors = _ERROR_LINE.findall(text)[-1:]
        text = _ERROR_LINE.sub("", without_code(text))
        if len(_CODE_LINE.findall(text)) > 1:
            text = _CODE_LINE.sub("", text)
        text = _DECORATION.sub("", _WRAPPED.sub(" ", _HEADED_LIST.sub(_under_heading, text)))
    return Parts(text.replace("**", ""), tuple(captions), tuple(errors))


def _under_heading(match: re.Match[str]) -> str:
    """Keep a list's items with their heading, without which "shrimp" could mean the opposite."""
    heading, items = match[1], _DECORATION.sub("", match[2]).strip().split("\n")
    if all(item.count(" ") < _SHORT_ITEM_WORDS for item in items):
        return f"{heading}: {', '.join(item.rstrip(' .,;') for item in items)}\n"
    if _DENIES.search(heading):
        return "".join(f"{heading}: {item}\n" for item in items)
    return match[0]
