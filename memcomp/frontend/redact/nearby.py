"""Weighs each token near a cue: the more it looks like a secret, the looser the tie may be.

A user seldom types a made-up token for nothing, so theirs counts as tied one step closer, unless
the grammar makes it the name of something ("on my Pixel7a").
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from memcomp.frontend.redact.cues import Cue, Kind
from memcomp.frontend.redact.labels import has_label, is_labelled, is_used_as_name
from memcomp.frontend.redact.phrases import find_recalled, find_seed_phrases, find_word_rows
from memcomp.frontend.redact.shapes import Shape, is_generated, may_be_key, shape_of
from memcomp.frontend.redact.stated import (
    CLAUSE_END,
    QUANTITY,
    SENTENCE_END,
    is_date,
    is_word_list,
    names_a_thing,
)
from memcomp.frontend.redact.tokens import is_jumble, token_around, tokens_in
from memcomp.language.cues import Span


class Tie(IntEnum):
    """How closely a token is tied to a cue."""

    EXCHANGE = 1  # it is near, or in a neighbouring turn
    SENTENCE = 2  # it is in the same sentence or command
    POINTED = 3  # it follows "it was" or "I typed", or is the answer to a question
    OWNED = 4  # and it is a user who points at it


class Found(NamedTuple):
    start: int
    end: int
    kind: Kind


REACH_CHARS = 300
_VAGUE_REACH_CHARS = 100
_NEEDS: dict[Kind, dict[Shape, Tie]] = {
    "password": {
        **dict.fromkeys(("symbolic", "mixed", "generated"), Tie.EXCHANGE),
        **dict.fromkeys(("coined", "joined"), Tie.SENTENCE),
        **dict.fromkeys(("slug", "code", "number", "rare"), Tie.POINTED),
    },
    "login": {
        "symbolic": Tie.EXCHANGE,
        **dict.fromkeys(("mixed", "generated", "coined", "joined"), Tie.SENTENCE),
        **dict.fromkeys(("slug", "code"), Tie.OWNED),
        "hash": Tie.POINTED,
    },
    "pin": {"number": Tie.SENTENCE, **dict.fromkeys(("code", "mixed", "slug"), Tie.POINTED)},
    "code": {"number": Tie.POINTED},
    "key": {
        "generated": Tie.EXCHANGE,
        "symbolic": Tie.SENTENCE,
        **dict.fromkeys(("hash", "code", "mixed", "slug"), Tie.POINTED),
    },
    "token": {
        **dict.fromkeys(("generated", "symbolic"), Tie.SENTENCE),
        "hash": Tie.POINTED,
        "mixed": Tie.OWNED,
    },
    "phrase": {},
    "document": {"number": Tie.SENTENCE, "code": Tie.SENTENCE, "coined": Tie.POINTED},
    "account": {"number": Tie.SENTENCE},
}
_FEWEST_DIGITS: dict[Kind, int] = {"password": 4, "pin": 3, "code": 4, "document": 6, "account": 8}

_POINTER = re.compile(
    r"""(?:\b(?:(?:it|that|one|mine|they|which|number|answer|hers|his|new|old|\w+'s)
      (?:'?s|'re|\ is|\ was|\ are|\ \w+(?:\ to)?\ be)(?:\ (?:\w+ly|now|still|either|maybe|just))?
    |(?:it|one|mine|me|yours?|(?:re)?set)\ to|(?:went|unlocks|in)\ with|opens\ (?:with|on)
    |meant?|make\ (?:it|that)|(?:found|got)\ it|says|said|reads|shows|(?:how|what)\ about|sorry|oops
    |tr(?:y|ied|ying)|typ(?:e|ed|ing)|enter(?:ed|ing)?|(?:put|punch|punched)(?:\ in)?|pass
    |(?:value|result|output|stdout|data)"|est|é|è|es|era|son|(?:es|er|sie)\ (?:ist|war)|lautet
    )|[是成为為は试入]|\w\ /(?=\ ))[\s:,"'`*“「：，、]{0,6}\Z""",
    re.VERBOSE,
)
_AFTER_COLON = re.compile(r"""\w(?::\s|：)\s{0,4}(?:(?:[-*•]|1[.)]) )?["`*]{0,3}\s?\Z""")
_NAMES_IT = re.compile(r"""["'`]?[.,]? (?:is|was|as|es|ist|that'?s) (?:\w+ ){0,2}|是我?的?|が""")
_MONEY = re.compile(r"(?:[$€£¥]|usd|eur|gbp|\d[,:]) ?\Z")
_YEAR_OR_AMOUNT = re.compile(r"(?:19|20)\d\d|\d{1,3}00")
_PHONE = re.compile(
    r"(?:1-)?\d{3}[.-]\d{3}[.-]\d{4}|0\d{2,4} \d{3} \d{4}|\d+\.\d+|(?:\d{1,3}\.){3}\d+"
)
_DIALLED = re.compile(r"(?:\+\d{1,3}|\d\)) ?\Z")
_EVIDENT = re.compile(
    r"(?=[\w!@#$%^&*?-]{8,40}\Z)(?=.*[a-z]{2})(?=.*[A-Z])(?=.*\d)(?=.*[!@#$%^&].|.*[@#$%^&])"
    # Not an escaped link, a power, or a column in R.
    r"(?!.*%[\dA-F]{2}|.*\^\d\b|[a-z]\w*\$(?:[A-Za-z][a-z]+|[A-Za-z]\w*_\w+)\Z).*"
)
# A search that opens with one fixed character is several times as fast.
_AS_DOLLAR = bytes.maketrans(b"!@#%^&", b"$$$$$$")
_SYMBOL_IN_TOKEN = re.compile(rb"\$(?:(?<=\d\$)|(?<=[A-Za-z]\$)(?=[A-Za-z\d]))")
# Most cues in prose are vague ones, with nothing near that is worth cutting into tokens.
_NUMBER_HINT = re.compile(r"\d(?:\d\d|[ ./-]?\w[ ./-]?\w{0,3}\d)")
_KEY_HINT = re.compile(r"[\d!@#$%^&*A-Z](?<![^a-z][A-Z])")
# A path, a ticket, a booking code or a short commit.
_IDENTIFIER = re.compile(r".*[/@].*|[A-Z]{3,}-?\d+|(?=.*[A-Z])[A-Z\d]{6}|(?=.*[a-f])[a-f\d]{7,12}")
_NUMBERED = re.compile(r"[a-z]+0\d|[a-z]{2,7}\d")  # as machines are: bastion01
_ASSIGNED = re.compile(r" ?[=\[]|\(|\.[a-z_]")
_SECOND_OF_PAIR = re.compile(r"(?: ?[/,:|&] ?|,? (?:and|y|und) |\n| |[，、和と])\S")


class Context(NamedTuple):
    """What the neighbouring turns say about the start of a text."""

    ties: Mapping[Kind, Tie]
    name_first: bool = False  # the question was "username and password?"
    by_user: bool = False  # and not as the answer to a question for something else


def find_nearby(text: str, folded: str, cues: Sequence[Cue], context: Context) -> Iterator[Found]:
    by_kind: dict[Kind, list[Cue]] = {kind: [] for kind in context.ties}
    for cue in cues:
        by_kind.setdefault(cue.kind, []).append(cue)
    regions = _regions(cues, bool(context.ties))
    if "phrase" in by_kind:
        yield from (Found(*span, "phrase") for span in find_seed_phrases(text, regions))
    if "password" in by_kind:
        ends = [0] * (context.ties.get("password") == Tie.POINTED)
        ends += (cue.end for cue in by_kind["password"])
        yield from (Found(*span, "password") for span in find_recalled(text, folded, ends))
    name_first = context.name_first
    is_vague = by_kind.keys() <= {"account", "code", "document", "token"}
    hint = _KEY_HINT if "token" in by_kind else _NUMBER_HINT
    words = "password" in by_kind or ("login" in by_kind and context.by_user)
    cue_starts = {cue.start for cue in cues}
    for region in regions:
        if context.by_user and ("password" in by_kind or "key" in by_kind):
            rows = find_word_rows(text, folded, region, cue_starts)
            yield from (Found(*span, "password") for span in rows)
        if is_vague and not hint.search(text, region[0], region[1] + 40):
            continue
        for start, end in tokens_in(text, *region, words):
            token = text[start:end]
            is_word = token.isalpha() and not (len(token) > 5 and token.islower())
            if len(token) < 3 or (is_word and not is_generated(token)):
                continue
            shape = "symbolic" if is_jumble(token) else shape_of(token)
            if shape is None or shape == "word":
                continue
            if name_first and start < 12 and shape != "symbolic":
                name_first = False
                if _SECOND_OF_PAIR.match(folded, end):
                    continue
            for kind, its_cues in by_kind.items():
                if _is_secret(text, folded, (start, end), shape, kind, its_cues, context):
                    yield Found(start, end, kind)
                    break


def find_evident(text: str, folded: str) -> Iterator[Span]:
    """Capitals, small letters, digits and a symbol in one token need no cue."""
    read_to = 0
    for symbol in _SYMBOL_IN_TOKEN.finditer(text.encode("ascii", "replace").translate(_AS_DOLLAR)):
        if symbol.start() >= read_to:
            start, end = token_around(text, symbol.start())
            start, read_to = max(start, read_to), end
            for span in tokens_in(text, start, end, words=False):
                token = text[span[0] : span[1]]
                is_evident = _EVIDENT.fullmatch(token) and shape_of(token) == "symbolic"
                if is_evident and not is_labelled(folded, *span):
                    yield span


def _regions(cues: Sequence[Cue], with_start: bool) -> list[Span]:
    """Those that overlap are joined, so that no token is read twice."""
    wanted = [(max(0, cue.start - _reach(cue.kind)), cue.end + _reach(cue.kind)) for cue in cues]
    regions = [(0, REACH_CHARS)] if with_start else []
    for start, end in sorted(wanted):
        if regions and start <= regions[-1][1]:
            regions[-1] = regions[-1][0], max(end, regions[-1][1])
        else:
            regions.append((start, end))
    return regions


def _reach(kind: Kind) -> int:
    return _VAGUE_REACH_CHARS if kind in ("login", "code", "token", "account") else REACH_CHARS


def _is_secret(
    text: str,
    folded: str,
    span: Span,
    shape: Shape,
    kind: Kind,
    cues: Sequence[Cue],
    context: Context,
) -> bool:
    start, end = span
    if kind == "login" and shape == "coined" and _NUMBERED.fullmatch(text, start, end):
        shape = "slug"
    needed = _NEEDS[kind].get(shape)
    if needed is None:
        return False
    at = bisect_left(cues, (end,))
    before = cues[at - 1] if at and start - cues[at - 1].end <= _reach(kind) else None
    after = cues[at] if at < len(cues) and cues[at].start - end <= _reach(kind) else None
    if before and before.end > start and shape not in ("symbolic", "mixed"):
        return False  # the cue is part of the token, as in reset_password2
    outer = context.ties.get(kind) if start < REACH_CHARS else None
    tie = _tie(folded, span, before, after, outer)
    if not tie or tie + 1 < needed or not _fits(text[start:end], folded, span, shape, kind, tie):
        return False
    is_name = tie < Tie.POINTED and is_used_as_name(folded, start, before.end if before else 0)
    is_name |= folded.startswith(" / ", end)  # the first of "ada1985 / hunter22"
    if is_name and kind == "login" and shape in ("coined", "mixed"):
        return False
    is_identifier = kind != "document" and _IDENTIFIER.fullmatch(text, start, end)
    is_typed = context.by_user and not is_name and shape not in ("rare", "hash")
    if tie + (is_typed and not is_identifier) < needed:
        return False
    if shape == "symbolic":
        return True
    # "username" is a cue and a label.
    since = (before.start if kind == "login" else before.end) if before else 0
    if is_labelled(folded, start, end, since) or _ASSIGNED.match(text, end):
        return False
    # What only might be a secret belongs to the last thing that was named.
    is_doubtful = shape not in ("mixed", "generated", "coined") and not (after and not before)
    is_any_code = kind == "code" and before and folded.endswith(("code", "digo"), 0, before.end)
    if before and (kind == "account" or is_any_code):
        since = before.start - 40
    return not (is_doubtful and has_label(folded, max(since, start - 60), start))


def _tie(
    folded: str, span: Span, before: Cue | None, after: Cue | None, outer: Tie | None
) -> Tie | None:
    start, end = span
    if not (before or after or outer):
        return None
    lead = max(0, start - 40)
    if (before or outer) and _POINTER.search(folded, lead, start):
        return Tie.POINTED
    if after and _NAMES_IT.fullmatch(folded, end, after.start):
        return Tie.POINTED
    if before and folded[before.end : start] in (" is ", " was ") and folded[start:end].isalnum():
        return Tie.POINTED
    follows = before is not None and not SENTENCE_END.search(folded, before.end, start)
    if follows and _AFTER_COLON.search(folded, lead, start):
        return Tie.POINTED
    in_sentence = follows or (after and not SENTENCE_END.search(folded, end, after.start))
    return max(Tie.SENTENCE if in_sentence else Tie.EXCHANGE, outer or Tie.EXCHANGE)


def _fits(token: str, folded: str, span: Span, shape: Shape, kind: Kind, tie: Tie) -> bool:
    """Whether a token of the right shape also has the size of that kind, and is no quantity."""
    start, end = span
    if shape == "rare":
        is_passphrase = is_word_list(token.split("-"), 3)
        return (is_passphrase or names_a_thing(token)) and CLAUSE_END.match(folded, end) is not None
    if kind == "key" or shape == "hash":
        return may_be_key(token) and (kind == "key" or len(token) == 32)
    if shape not in ("number", "code") and kind != "document":
        return True
    digits = sum(map(str.isdigit, token))
    if shape != "number":
        if kind == "document":
            return len(token) > 6 and digits > 4
        return len(token) > (3 if kind == "pin" and digits > 2 else 7 if kind == "login" else 5)
    is_pointed = tie == Tie.POINTED
    if digits < _FEWEST_DIGITS[kind] + (kind == "pin" and not is_pointed) or is_date(token):
        return False
    if QUANTITY.match(folded, end) or _MONEY.search(folded, max(0, start - 4), start):
        return False
    if kind == "account" and digits > 20:
        return False
    if kind in ("pin", "code") and (digits > 12 or "." in token):
        return False
    if _YEAR_OR_AMOUNT.fullmatch(token):
        return is_pointed and (token.endswith("00") or CLAUSE_END.match(folded, end) is not None)
    return not (_PHONE.fullmatch(token) or _DIALLED.search(folded, max(0, start - 8), start))
