"""Weighs each token near a cue: the more it looks like a secret, the looser the tie may be."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from memcomp.frontend.redact.cues import Cue, Kind
from memcomp.frontend.redact.labels import has_label, is_labelled
from memcomp.frontend.redact.phrases import find_recalled, find_seed_phrases
from memcomp.frontend.redact.shapes import Shape, is_generated, may_be_key, shape_of
from memcomp.frontend.redact.stated import CLAUSE_END, is_date, is_word_list, names_a_thing
from memcomp.frontend.redact.tokens import is_jumble, token_around, tokens_in
from memcomp.language.cues import Span


class Tie(IntEnum):
    """How closely a token is tied to a cue."""

    EXCHANGE = 1  # it is near, or in a neighbouring turn
    SENTENCE = 2  # it is in the same sentence or command, or follows a word like "try"
    POINTED = 3  # it follows "it was" or "I meant", or is the answer to a question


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
        **dict.fromkeys(("mixed", "generated", "joined"), Tie.SENTENCE),
    },
    "pin": {"number": Tie.SENTENCE, **dict.fromkeys(("code", "mixed", "slug"), Tie.POINTED)},
    "code": {"number": Tie.POINTED},
    "key": {
        "generated": Tie.EXCHANGE,
        "symbolic": Tie.SENTENCE,
        **dict.fromkeys(("hash", "code", "mixed", "slug"), Tie.POINTED),
    },
    "token": {"generated": Tie.SENTENCE, "symbolic": Tie.SENTENCE},
    "phrase": {},
    "document": {"number": Tie.SENTENCE, "code": Tie.SENTENCE, "coined": Tie.POINTED},
    "account": {"number": Tie.SENTENCE},
}
_FEWEST_DIGITS: dict[Kind, int] = {"password": 4, "pin": 3, "code": 4, "document": 6, "account": 8}

SENTENCE_END = re.compile(r"(?<!\bno)(?<!\bnr)[.?!]\s|[。！？]|(?<![:：\n])\n")
_OPENS_VALUE = r"""[\s:,"'`*“「：，、]{0,6}\Z"""
_POINTER = re.compile(
    rf"""(?:\b(?:(?:it|that|one|mine|they|which|number|answer|hers|his|new|old
      |\w+'s)
      (?:'s|s|'re|\ is|\ was|\ are|\ (?:should|might|could|must|used\ to)\ be)
      (?:\ (?:now|actually|still|either|probably|maybe|just|something\ like))?
    |meant?|make\ (?:it|that)|(?:it|one|mine)\ to|went\ with|here\ (?:it\ is|you\ go|they\ are)
    |(?:how|what)\ about|correction|actually|sorry|oops|typo|(?:value|result|output|stdout|data)"
    |c'est|é|è
    |es|era|sea|son|decir|perdón|aquí\ (?:está|tienes?)|(?:es|er|sie|neue|alte)\ (?:ist|war)
    |(?:ist|war)\ (?:es|er|sie)|lautet|meinte)|[是成为為は]){_OPENS_VALUE}""",
    re.VERBOSE,
)
_AFTER_COLON = re.compile(r"""\w(?::\s|：)\s{0,4}(?:(?:[-*•]|1[.)]) )?["`*]{0,3}\s?\Z""")
_USING = re.compile(
    r"(?:\b(?:tr(?:y|ied|ying)|us(?:e|ed|ing)|typ(?:e|ed|ing)|enter(?:ed|ing)?|punch(?:ed)? in"
    rf"|prueba(?: con)?|probé(?: con)?|usa|versuche?|probiere?|nimm)|试试?|用|输入){_OPENS_VALUE}"
)
_NAMES_IT = re.compile(
    r"""["'`]?(?:(?:,? (?:that|which|it)(?:'s| is)| (?:is|was|as|es|como|ist|als))"""
    r"""(?: (?:my|the|your|our|mi|la|meine?|das|die))(?: [\w-]+)? | (?:is|as|es|como|ist|als) """
    r"""|[.,]? (?:that|this)(?:'?s| is| was) (?:(?:my|the|our) )?|是我?的?|が)"""
)
_CHANGES = re.compile(
    r""".{0,30}? (?:from|de|von) (?:\S{1,60} (?:to|a|auf|zu) )?["'`]?"""
    r"""|[从從](?:\S{1,60}改[成为為])?"""
)
_QUANTITY = re.compile(
    r" ?(?:[%€$£年月日元円块个位桁次回]|(?:[a-z]{3,}[^su\W]s|usd|eur|gbp|euro|yen|people"
    r"|[kmg]b|[ap]m|ms|digit|bit|char|mal|tage|jahre|zeichen)\b(?<!works)(?<!fails)(?<!opens)"
    r"(?<!expires)(?<!gives)(?<!unlocks)(?<!thanks)(?<!gracias)(?<!always))"
    r"| (?:[a-z]+ ){1,2}(?:street|st|road|rd|avenue|ave|lane|drive)\b"
)
_MONEY = re.compile(r"(?:[$€£¥]|usd|eur|gbp|\d[,:]) ?\Z")
_YEAR = re.compile(r"(?:19|20)\d\d")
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
_LONG_WORD_OR_PAIR = re.compile(r"\b[a-z]{14}| / ")
# Most cues in prose are vague ones, with nothing near that is worth cutting into tokens.
_NUMBER_HINT = re.compile(r"\d(?:\d\d|[ ./-]?\w[ ./-]?\w{0,3}\d)")
_KEY_HINT = re.compile(r"[\d!@#$%^&*A-Z](?<![^a-z][A-Z])")
_ASSIGNED = re.compile(r" ?[=(\[]|\.[a-z_]")
_SECOND_OF_PAIR = re.compile(r"(?: ?[/,:|&] ?|,? (?:and|y|und) |\n| |[，、和と])\S")
_OPENS = re.compile(r"\b(?:opens|unlocks|decrypts) (?:with|on|using) \Z")
_PAIRED = re.compile(
    r"(?:(?:[:：]| is| are| with| as| con| mit) ?\w[\w.@+-]{1,60}(?: ?/ ?|:)"
    r"|\b(?:(?:re)?set|changed) (?:it|me|mine|you|yours) to |\btyp(?:e|ed|ing) "
    r"|\buser \S{1,40} pass |(?:\bclave|(?<![a-z] )\bpass)(?::| is| es) )\Z"
)


class Context(NamedTuple):
    """What the neighbouring turns say about the start of a text."""

    ties: Mapping[Kind, Tie]
    name_first: bool = False  # the question was "username and password?"


def find_nearby(text: str, folded: str, cues: Sequence[Cue], context: Context) -> Iterator[Found]:
    by_kind: dict[Kind, list[Cue]] = {kind: [] for kind in context.ties}
    for cue in cues:
        by_kind.setdefault(cue.kind, []).append(cue)
    regions = _regions(cues, bool(context.ties))
    if "phrase" in by_kind:
        yield from (Found(*span, "phrase") for span in find_seed_phrases(text, regions))
    if "password" in by_kind:
        cues_end = [cue.end for cue in by_kind["password"]]
        is_asked = context.ties.get("password") == Tie.POINTED
        recalled = find_recalled(text, folded, [0] * is_asked + cues_end)
        yield from (Found(*span, "password") for span in recalled)
    name_first = context.name_first
    hint = _NUMBER_HINT if by_kind.keys() <= {"account", "code", "document"} else _KEY_HINT
    needs_hint = by_kind.keys() <= {"account", "code", "document", "token"}
    for region in regions:
        if needs_hint and not hint.search(text, region[0], region[1] + 40):
            continue
        for start, end in tokens_in(text, *region, words=_may_hold_words(by_kind, text, region)):
            token = text[start:end]
            if len(token) < 3 or (token.isalpha() and not _may_be_invented(token)):
                continue
            shape = "symbolic" if is_jumble(token) else shape_of(token)
            if shape is None or shape == "word":
                continue
            if name_first and start < 12 and shape != "symbolic":
                name_first = False
                if _SECOND_OF_PAIR.match(folded, end):
                    continue
            for kind, its_cues in by_kind.items():
                outer = context.ties.get(kind) if start < REACH_CHARS else None
                if _is_secret(text, folded, (start, end), shape, kind, its_cues, outer):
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


def _may_hold_words(kinds: Container[Kind], text: str, region: Span) -> bool:
    if "password" in kinds:
        return True
    return "login" in kinds and _LONG_WORD_OR_PAIR.search(text, *region) is not None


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


def _may_be_invented(word: str) -> bool:
    return is_generated(word) or (len(word) > 5 and word.islower())


def _is_secret(
    text: str,
    folded: str,
    span: Span,
    shape: Shape,
    kind: Kind,
    cues: Sequence[Cue],
    outer: Tie | None,
) -> bool:
    start, end = span
    needed = _NEEDS[kind].get(shape)
    is_half = kind in ("login", "password") and shape in ("coined", "slug", "code", "rare")
    opens = kind == "login" and shape != "hash" and _OPENS.search(folded, max(0, start - 16), start)
    if opens or (is_half and _PAIRED.search(folded, max(0, start - 72), start)):
        kind, needed = "password", Tie.SENTENCE
    if needed is None:
        return False
    at = bisect_left(cues, (end,))
    before = cues[at - 1] if at and start - cues[at - 1].end <= _reach(kind) else None
    after = cues[at] if at < len(cues) and cues[at].start - end <= _reach(kind) else None
    if before and before.end > start and shape not in ("symbolic", "mixed"):
        return False  # the cue is part of the token, as in reset_password2
    tie = _tie(folded, span, before, after, outer)
    if tie is None or tie < needed or not _fits(text[start:end], folded, span, shape, kind, tie):
        return False
    if shape == "symbolic":
        return True
    since = before.end if before and kind != "login" else 0  # "username" is a cue and a label
    if is_labelled(folded, start, end, since) or _is_name_in_code(text, span):
        return False
    # What only might be a secret belongs to the last thing that was named.
    is_doubtful = shape not in ("mixed", "generated", "coined") and not (after and not before)
    if kind in ("code", "account") and before:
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
    if before and _CHANGES.fullmatch(folded, before.end, start):
        return Tie.POINTED
    follows = before is not None and not SENTENCE_END.search(folded, before.end, start)
    if follows and _AFTER_COLON.search(folded, lead, start):
        return Tie.POINTED
    in_sentence = (
        follows
        or (after and not SENTENCE_END.search(folded, end, after.start))
        or ((before or outer) and _USING.search(folded, lead, start))
    )
    return max(Tie.SENTENCE if in_sentence else Tie.EXCHANGE, outer or Tie.EXCHANGE)


def _fits(token: str, folded: str, span: Span, shape: Shape, kind: Kind, tie: Tie) -> bool:
    """Whether a token of the right shape also has the size of that kind, and is no quantity."""
    start, end = span
    if shape == "rare":
        is_passphrase = is_word_list(token.split("-"), 3)
        return (is_passphrase or names_a_thing(token)) and CLAUSE_END.match(folded, end) is not None
    if kind == "key":
        return may_be_key(token)
    if shape not in ("number", "code") and kind != "document":
        return True
    digits = sum(map(str.isdigit, token))
    if shape != "number":
        if kind == "document":
            return len(token) > 6 and digits > 4
        return len(token) > (3 if kind == "pin" and digits > 2 else 5)
    is_pointed = tie == Tie.POINTED
    if digits < _FEWEST_DIGITS[kind] + (kind == "pin" and not is_pointed) or is_date(token):
        return False
    if _QUANTITY.match(folded, end) or _MONEY.search(folded, max(0, start - 4), start):
        return False
    if kind == "account" and digits > 20:
        return False
    if kind in ("pin", "code") and (digits > 12 or "." in token):
        return False
    if _YEAR.fullmatch(token):
        return is_pointed and CLAUSE_END.match(folded, end) is not None
    return not (_PHONE.fullmatch(token) or _DIALLED.search(folded, max(0, start - 8), start))


def _is_name_in_code(text: str, span: Span) -> bool:
    return _ASSIGNED.match(text, span[1]) is not None and not text.startswith(" (", span[1])
