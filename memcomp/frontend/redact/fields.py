"""Secrets in code and configuration: `DB_PASSWORD=...`, `"api_key": "..."`, `--token ...`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from memcomp.frontend.cue_set import CueSet
from memcomp.frontend.redact.shapes import is_stand_in, looks_made_up, may_be_key
from memcomp.language.cues import Span

_CUES = CueSet(
    "pass", "pw", "secret", "token", "key", "credential", "signature=", "sig=", "session="
)
_NAME_START = re.compile(r"[\w.-]{0,40}\Z", re.ASCII)
_ASSIGNMENT = re.compile(
    r"""(?P<rest>[a-z0-9_]{0,12}+)
    (?P<operator>(?:\\?["'])?\]?[ \t]{0,20}(?::=|=>|=(?!=)|:(?:\ ?str\ ?=)?|>)[ \t]{0,20}|\ )""",
    re.VERBOSE,
)
_QUOTED = re.compile(r"""(\\?["'`])([^\n]{0,4000}?)(?<!\\)\1""")
_BARE = re.compile(r"""(?:[^\s"'`<\\&;,]|[&;,](?![\w -]{1,30}=))+""")
_CERTAIN = re.compile(
    r"(?:pass(?:word|wd|phrase|code)|(?:^(?=pwd)|db|user|admin|smtp|mail|mysql|redis)pwd?"
    r"|(?:db|smtp|mail|mysql|redis|admin|user|ssh|store|key)pass"
    r"|(?:api|access|secret|private|auth|signing|encryption|license|master|account|subscription)key"
    r"|(?:api|access|auth|refresh|bearer|bot|session|private|github|slack|hf)token"
    r"|\wsecret|secretkeybase)\d?$|^(?:pin|pincode|cvv2?|cvc|otp|ssn|securitycode|cardnumber)$"
)
_POSSIBLE = re.compile(
    r"(?<!page)(?<!next)(?<!continuation)token$|^(?:secret|pass|sig|session)$|credentials?$"
    r"|amzsignature$|(?:openai|anthropic|stripe|aws|app|service|client|consumer)key$"
)
_CODE = re.compile(
    r"[A-Za-z_][\w.]*[(\[].*|[A-Za-z_]\w*(?:\.[A-Za-z_]+)+|[A-Z]+(?:_[A-Z]+)+|[(\[!&/~].*"
    r"|(?i:[a-z_]{0,30}(?:pass|pwd|secret|token|key)[a-z_]{0,30}|str|string|text|bytes|int|varchar"
    r"|any)"
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_SEPARATORS = str.maketrans("", "", "_-. ")


def is_secret_field(name: str, value: str) -> bool:
    """Whether a literal `value` stored under `name` is a secret."""
    name = _secret_name(name)
    if not name or is_stand_in(value):
        return False
    if _CERTAIN.search(name):
        return not value.startswith(("/", "~/"))
    is_identifier = name.startswith("session") and _UUID.fullmatch(value)
    return may_be_key(value) and not is_identifier


@lru_cache(maxsize=1024)
def _secret_name(name: str) -> str:
    """The name in its plain form, or "" if no secret goes by it."""
    name = name.lower().translate(_SEPARATORS)
    return name if _CERTAIN.search(name) or _POSSIBLE.search(name) else ""


def find_fields(text: str, folded: str) -> Iterator[Span]:
    read_to = 0
    for start, end in sorted(_CUES.spans(folded)):
        assignment = _ASSIGNMENT.match(folded, end - (folded[end - 1] == "="))
        if start < read_to or not assignment:
            continue
        operator = assignment["operator"]
        if operator == " " and "-" not in folded[max(0, start - 24) : start]:
            continue
        prefix = _NAME_START.search(folded, max(0, start - 40), start)
        name = folded[prefix.start() if prefix else start : assignment.end("rest")]
        if (operator == " " and not name.startswith("-")) or not _secret_name(name):
            continue
        span = None
        if quoted := _QUOTED.match(text, assignment.end()):
            span = quoted.span(2)
        elif bare := _BARE.match(text, assignment.end()):
            span, read_to = _bare_span(bare, name, operator), bare.end()
        if span and is_secret_field(name, text[span[0] : span[1]]):
            yield span


def _bare_span(bare: re.Match[str], name: str, operator: str) -> Span | None:
    value = bare.group().rstrip(",;.)}")
    if _CODE.fullmatch(value) or value.startswith("-"):
        return None
    end = bare.start() + len(value)
    following = bare.string[end : end + 1]
    # In `password = entered` and "Password: choose a long one", the value is a name or a word.
    is_setting = operator in ("=", " ", ">") and following not in (",", ")")
    ends_line = ":" in operator and following in ("", "\n", "\r")
    if looks_made_up(value) or is_setting or (ends_line and not name.isalpha()):
        return bare.start(), end
    return None
