"""Cuts text into the tokens that could be secrets."""

import re
from collections.abc import Iterator

from memcomp.language.cues import CJK, Span

_BREAKS = rf"""\s"“”„«»`，。！？、；：（）「」『』【】{CJK}"""
CHUNK = re.compile(rf"[^{_BREAKS}]+")
_GROUP = r"[A-Z]{0,6}\d[A-Z\d]{0,33}+"
# A number as it is printed on a document: "QQ 12 34 56 C", "078-05-1120", "12.345.678-Z".
SERIAL = re.compile(
    rf"""(?:(?!I[DS]|N[IOR]|DL|TR|A\ |I\ )[A-Z]{{1,2}}[ -](?=\d\d))?{_GROUP}
    (?:(?:[./-]|\ (?:[A-Z]{{1,4}}\ (?=\d\d))?(?=[A-Z\d]{{2}})
      (?![A-Z\d]{{9}}|\d\d?[./-]\d\d?[./-])){_GROUP}){{0,11}}
    (?:-[A-Z]{{1,2}}|\ [A-Z](?=$|[\n.,;)]|(?<!I)\ ))?
    (?=[.,;:!?)\]}}'*|]*+(?:[{_BREAKS}]|$))""",
    re.VERBOSE,
)
_TOKEN = re.compile(rf"(?P<serial>{SERIAL.pattern})|{CHUNK.pattern}", re.VERBOSE)
_ANY = re.compile(r"[\d@#$%^&!]|[A-Za-z]{3}")
_UNLIKE_A_WORD = re.compile(r"[\d@#$%^&!A-Z](?<![^a-z][A-Z])(?!(?<=\s\d)[.)] |(?<=!)\s)")
_PART = re.compile(r"(?:[^()\[\]{}<>=:;,|'‘’\\]|(?<=\w)={1,2}(?![\w=\"'$]))+")
_JUMBLE = re.compile(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[!@#$%^&*])(?!.*[A-Za-z]{5})[^'/]{8,40}")
_LONGEST_LINK_CHARS = 2000
_OPENING = "([{<'‘*"
_CLOSING = ".,;:?)]}>'’*…"


def trimmed(text: str, start: int, end: int) -> Span:
    """Without the sentence's marks. "!" stays on anything but a word, being common in passwords."""
    token = text[start:end]
    kept = token.lstrip(_OPENING)
    start += len(token) - len(kept)
    kept = kept.rstrip(_CLOSING)
    bare = kept.rstrip("!")
    if bare.isdigit() or (bare.isalpha() and bare[1:].islower()):
        kept = bare
    return start, start + len(kept)


def is_jumble(token: str) -> bool:
    """A password manager's work, in which brackets and commas are just more characters."""
    return len(token) <= 40 and _JUMBLE.fullmatch(token) is not None


def tokens_in(text: str, start: int, end: int, words: bool) -> Iterator[Span]:
    """The tokens between two offsets, the last one whole. Plain words come only if `words`."""
    if start and CHUNK.match(text, start - 1, start) and (cut := CHUNK.match(text, start, end)):
        start = cut.end()
    while hint := (_ANY if words else _UNLIKE_A_WORD).search(text, start, end):
        # From the word before, which may be a number's first letters.
        lead = text.rfind(" ", start, max(start, text.rfind(" ", start, hint.start())))
        for found in _TOKEN.finditer(text, max(start, lead)):
            if (start := found.end()) > hint.start():
                if found["serial"] or found.group().isalpha():
                    yield found.span()
                else:
                    yield from _parts(text, *trimmed(text, *found.span()))
                break
        else:
            return


def token_around(text: str, at: int) -> Span:
    """From space to space, or from as far back as a link may reach."""
    reach = max(0, at - _LONGEST_LINK_CHARS)
    start = max(reach, text.rfind(" ", reach, at) + 1, text.rfind("\n", reach, at) + 1)
    rest = CHUNK.match(text, at)
    return start, rest.end() if rest else at + 1


def _parts(text: str, start: int, end: int) -> Iterator[Span]:
    """`login(ada,S3cret)` and `ada:S3cret` have several."""
    token = text[start:end]
    if "://" in token:
        return
    if is_jumble(token) and not re.match(r"[\w-]{3,}[:=(]", token):
        yield start, end
        return
    for part in _PART.finditer(text, start, end):
        if not text.startswith(("(", "["), part.end()):
            yield trimmed(text, *part.span())
