"""Secrets in code and configuration: `DB_PASSWORD=...`, `"api_key": "..."`, `--token ...`."""

import re
from collections.abc import Iterator

from memcomp.frontend.redact.values import is_stand_in, looks_generated, looks_made_up
from memcomp.language.cues import Span, occurrences

_CUES = ("pass", "pwd", "secret", "token", "key", "credential", "signature=", "sig=", "sessionid")
_NAME_START = re.compile(r"[\w.-]{0,40}\Z", re.ASCII)
_ASSIGNMENT = re.compile(
    r"""(?P<rest>[a-z0-9_]{0,12})
    (?P<operator>(?:\\?["'])?\]?[ \t]{0,20}(?::=|=>|=(?!=)|:(?:\ ?str\ ?=)?|>)[ \t]{0,20}|\ )
    (?:(?P<quote>\\?["'`])(?P<quoted>[^\n]{0,4000}?)(?<!\\)(?P=quote)|(?P<bare>[^\s"'`<\\]{1,4000}))""",
    re.VERBOSE,
)
_CERTAIN = re.compile(
    r"(?:pass(?:word|wd|phrase|code)|(?:^|db|user|admin|smtp|mail|mysql|redis)pwd"
    r"|(?:db|smtp|mail|mysql|redis|admin|user|ssh)pass"
    r"|(?:api|access|secret|private|auth|signing|encryption|license|master|account|subscription)key"
    r"|(?:api|access|auth|refresh|bearer|bot|session|private|github|slack|hf)token"
    r"|\wsecret|secretkeybase)\d?$|^(?:pin|pincode|cvv2?|cvc|otp|ssn|securitycode|cardnumber)$"
)
_POSSIBLE = re.compile(
    r"(?<!page)(?<!next)(?<!continuation)token$|^(?:secret|pass|sig|sessionid)$|credentials?$"
    r"|amzsignature$|(?:openai|anthropic|stripe|aws|app|service|client|consumer)key$"
)
_CODE = re.compile(
    r"[A-Za-z_][\w.]*[(\[].*|[A-Za-z_]\w*(?:\.[A-Za-z_]+)+|[A-Z]+(?:_[A-Z]+)+|[(\[!&/~].*"
    r"|(?i:[a-z_]*(?:pass|pwd|secret|token|key)[a-z_]*|str|string|text|bytes|int|varchar|any)"
)
_SEPARATORS = str.maketrans("", "", "_-. ")


def is_secret_field(name: str, value: str) -> bool:
    """Whether a literal `value` stored under `name` is a secret."""
    name = name.lower().translate(_SEPARATORS)
    if is_stand_in(value):
        return False
    if _CERTAIN.search(name):
        return not value.startswith(("/", "~/"))
    return _POSSIBLE.search(name) is not None and looks_generated(value)


def find_fields(text: str, folded: str) -> Iterator[Span]:
    if "=" not in text and ":" not in text and "--" not in text and "</" not in text:
        return
    for start, end in occurrences(folded, _CUES):
        end -= folded[end - 1] == "="
        found = _ASSIGNMENT.match(folded, end)
        if not found:
            continue
        prefix = _NAME_START.search(folded, max(0, start - 40), start)
        name = folded[prefix.start() if prefix else start : found.end("rest")]
        operator = found["operator"]
        if operator == " " and not name.startswith("--"):
            continue
        span = found.span("quoted") if found["quote"] else _bare_span(text, found, name)
        if span and is_secret_field(name, text[span[0] : span[1]]):
            yield span


def _bare_span(text: str, found: re.Match[str], name: str) -> Span | None:
    start, end = found.span("bare")
    value = re.split(r"[&;,](?=[\w-]+=)", text[start:end], maxsplit=1)[0].rstrip(",;.)}")
    if _CODE.fullmatch(value) or value.startswith("-"):
        return None
    # In `password = entered` and "Password: choose a long one", the value is a name or a word.
    is_setting = found["operator"] in ("=", " ", ">") and text[start + len(value) :][:1] not in (",", ")")
    ends_line = ":" in found["operator"] and text[end : end + 1] in ("", "\n", "\r")
    if looks_made_up(value) or is_setting or (ends_line and not name.isalpha()):
        return start, start + len(value)
    return None
