"""Reads a turn with its neighbours: the question before it, a correction, a call and its result."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from memcomp.conversation import Message
from memcomp.frontend.redact.cues import Cue, Kind
from memcomp.frontend.redact.labels import has_label
from memcomp.frontend.redact.nearby import REACH_CHARS, Context, Found, Tie, find_nearby
from memcomp.frontend.redact.stated import SENTENCE_END, find_stated, names_a_thing
from memcomp.language.cues import fold

_EXCHANGE_TURNS = 3
_SHORT_REPLY_CHARS = 100
_NO_CONTEXT = Context({})
_ASKING = re.compile(
    r"[?？]|\b(?:enter|provide|tell|give|send|share|confirm|type|paste|read|need|choose|please"
    r"|dime|dame|indi(?:ca|que)\w*|introdu\w+|necesito|favor|bitte|brauche|nenne\w*)\b|请|請|ください"
)
_ASKING_FOR_VALUE = re.compile(
    r"\b(?:what(?:'s| is| was| would| should| password)|which|enter|provide|tell me|give me|type"
    r"|choose|cuál|introdu\w+|dime|wie lautet|geben sie|gib|security question)\b"
    r"|什么|多少|输入|入力|教えて"
)
_WHICH = re.compile(r"\b(?:which(?! one)|how much|how many|where|who)\b")
_RULED_OUT = re.compile(
    r"(?:\b(?:never|not|no|nunca|nie|nicht)|n't)"
    r"(?: (?:need|send|share|give|tell|type|post|paste|ask for|compartas?|envíes?)(?: me| us)?)?"
    r" (?:your|su|tu|dein|ihr) \Z"
)
_CORRECTING = re.compile(r"\b(?:sorry|oops|meant|typo|wait|actually|perdón|meinte)\b|\*|错|間違")
_OPENING = re.compile(
    r"\W*(?:(?:sure|yes|yeah|ok|okay|sí|claro|ja|klar|sorry|oops|no|wait)\W{1,3}){0,2}"
    r"(?:it's|it is|its|i meant|make it|es|e[sr] ist|sie lautet|是)?\W{0,3}(\w{4,40})\W*"
)
_BETWEEN_ITEMS = re.compile(
    r"""["'`*]{0,2}(?:[\s,;/|、，•*-]|\b(?:and|or|y|o|und|oder)\b|[和と]|\d\d?[.)]\s){1,12}["'`]?"""
)
_GOES_ON = re.compile(r"[-./]?[A-Za-z0-9]")
_SIGNATURE = re.compile(r"[^\W_]")


@dataclass
class Turn:
    """A message as one text, with its cues and the secrets found in it so far."""

    message: Message
    text: str
    cues: list[Cue] = field(default_factory=list)
    found: list[Found] = field(default_factory=list)

    @cached_property
    def folded(self) -> str:
        return fold(self.text)


def find_in_exchanges(turns: Sequence[Turn]) -> None:
    """Adds to each turn's `found`."""
    marked = {at for at, turn in enumerate(turns) if turn.cues or turn.found}
    if not marked:
        return
    callers: dict[str | None, Turn] = {}
    for at, turn in enumerate(turns):
        context = _NO_CONTEXT
        if turn.message.role == "tool":
            caller = callers.get(turn.message.tool_call_id) or callers.get(None)
            if caller and caller.cues:
                context = _from_call(caller, turn)
        elif not marked.isdisjoint(range(at - _EXCHANGE_TURNS, at + 2)):
            context = _from_neighbours(turns, at)
        if turn.message.tool_calls:
            callers.update({call.id: turn for call in turn.message.tool_calls} | {None: turn})
        if turn.cues or context.ties:
            _read(turn, context)
        if turn.found:
            marked.add(at)


def _read(turn: Turn, context: Context) -> None:
    text, folded = turn.text, turn.folded
    found = [Found(*stated) for stated in find_stated(text, folded, turn.cues)]
    found += find_nearby(text, folded, turn.cues, context)
    read_to = 0
    for secret in sorted(found):
        turn.found.append(secret)
        if secret.end > read_to:
            for item in _rest_of_list(text, secret):
                turn.found.append(item)
                read_to = item.end


def _rest_of_list(text: str, first: Found) -> Iterator[Found]:
    """Backup codes come by the dozen, all of one pattern."""
    pattern = _SIGNATURE.sub("x", text[first.start : first.end])
    end = first.end
    if first.kind == "phrase" or text[first.start : end].isalpha():
        return
    while gap := _BETWEEN_ITEMS.match(text, end):
        start, end = gap.end(), gap.end() + len(pattern)
        item = text[start:end]
        is_prose = item.isalpha() and not item.isupper() and first.kind != "pin"
        if _SIGNATURE.sub("x", item) != pattern or _GOES_ON.match(text, end):
            return
        if is_prose or (item.isalpha() and text[first.start : first.end].isdigit()):
            return
        yield Found(start, end, first.kind)


def _from_call(caller: Turn, result: Turn) -> Context:
    """`get_password()` makes a secret of a result that is one token."""
    is_bare = len(result.text) <= _SHORT_REPLY_CHARS and len(result.text.split()) == 1
    is_bare &= result.text[:1] not in "{["
    ties: dict[Kind, Tie] = {}
    for cue in caller.cues[-8:]:
        if cue.start >= len(caller.message.content):
            rest_of_line = caller.folded[cue.end : cue.end + 40].partition("\n")[0]
            asks = is_bare and not has_label(rest_of_line, 0, len(rest_of_line))
            ties[cue.kind] = Tie.POINTED if asks else Tie.EXCHANGE
    return Context(ties)


def _from_neighbours(turns: Sequence[Turn], at: int) -> Context:
    turn = turns[at]
    is_short = len(turn.text) <= _SHORT_REPLY_CHARS
    ties: dict[Kind, Tie] = {}
    name_first = False
    by_user = turn.message.role == "user"
    asked_other = at > 0 and is_short and _asks_for_other(turns[at - 1])
    if is_short and at + 1 < len(turns):  # "That was my password"
        ties.update((cue.kind, Tie.EXCHANGE) for cue in turns[at + 1].cues[:3] if cue.start < 100)
    for back in range(min(at, _EXCHANGE_TURNS), 0, -1):
        earlier = turns[at - back]
        for secret in earlier.found[-8:]:
            corrects = is_short and _CORRECTING.search(turn.folded)
            kind: Kind = "pin" if secret.kind == "code" else secret.kind
            ties[kind] = Tie.POINTED if corrects else Tie.EXCHANGE
            if corrects and earlier.text[secret.start : secret.end].isalpha():
                _take_plain_word(turn)
        if asked_other or (back > 1 and not (by_user and (is_short or back == 2))):
            continue
        for cue in earlier.cues[-8:]:
            if len(earlier.text) - cue.end <= REACH_CHARS:
                is_reply = back == 1 and is_short
                tie = _tie_to_reply(earlier, cue, turn) if is_reply else Tie.EXCHANGE
                ties[cue.kind] = max(tie, ties.get(cue.kind, tie))
                is_second = has_label(earlier.folded, cue.start - 25, cue.start)
                name_first |= tie == Tie.POINTED and is_second
    return Context(ties, name_first, by_user and not asked_other)


def _asks_for_other(turn: Turn) -> bool:
    """Whether it goes on, after its last cue, to ask for a booking code or the like."""
    start = max(0, len(turn.text) - REACH_CHARS)
    if turn.cues:
        end = SENTENCE_END.search(turn.folded, turn.cues[-1].end)
        start = end.end() if end else len(turn.text)
    is_named = has_label(turn.folded, start, len(turn.text)) or _WHICH.search(turn.folded, start)
    return bool(is_named and _ASKING.search(turn.folded, start))


def _tie_to_reply(question: Turn, cue: Cue, reply: Turn) -> Tie:
    if reply.message.role != "user" and not question.text.rstrip().endswith(("?", "？")):
        return Tie.EXCHANGE
    folded = question.folded
    ends = SENTENCE_END.finditer(folded, max(0, cue.start - REACH_CHARS), cue.start)
    start = max((end.end() for end in ends), default=max(0, cue.start - REACH_CHARS))
    end = SENTENCE_END.search(folded, cue.end)
    stop = end.end() if end else len(folded)
    if _RULED_OUT.search(folded, start, cue.start):
        return Tie.EXCHANGE
    if cue.kind == "password" and _ASKING_FOR_VALUE.search(folded, start, stop):
        _take_plain_word(reply)
    is_other_code = cue.kind == "code" and has_label(folded, start - 100, stop)
    is_asked = _ASKING.search(folded, start, stop) and not is_other_code
    return Tie.POINTED if is_asked else Tie.EXCHANGE


def _take_plain_word(reply: Turn) -> None:
    word = _OPENING.fullmatch(reply.folded)
    if word and word[1].isascii() and word[1].isalpha() and names_a_thing(word[1]):
        reply.found.append(Found(*word.span(1), "password"))
