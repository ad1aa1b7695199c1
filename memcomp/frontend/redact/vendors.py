"""Keys that their own form gives away, wherever they stand."""

import re
import string
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from memcomp.frontend.redact.shapes import is_generated, shape_of
from memcomp.language.cues import Span

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_SHORTEST_KEY = 18
_LONGEST_KEY = 2000
_KEY_CHARS = (string.ascii_letters + string.digits + "_-.+/=:~").encode()
_KEY_MASK = bytes(ord("k") if byte in _KEY_CHARS else ord(" ") for byte in range(256))

# Kingfisher wants a key whole and exact. People cut these short and mistype them, or it lacks them.
_COMMON_KEY = re.compile(
    r"""(?<![A-Za-z0-9_-])(?:
        (?:sk-(?:ant|proj|svcacct|admin|or|live|test)-|[sr]k_(?:live|test|prod)_|whsec_|github_pat_
          |gl(?:pat|rt|dt|ptt)-|(?:xox[abeoprs]|xapp)-|GOCSPX-|dckr_pat_|pypi-Ag|tskey-)[\w+/=-]{10,}
      | (?:sk-|(?:gh[pousr]|hf|gsk|r8|npm|shp(?:at|ss|ca)|sbp|lin_api|ntn|secret|do[opr]_v1|nfp|pcsk
          |glsa|lsv2_[ps][tk])_(?=[A-Za-z0-9]{16})
          |(?:xai|pplx|nvapi|tvly|xkeysib|PMAK|NRAK|sq0atp|sq0csp)-(?=[A-Za-z0-9]{12}))
        (?=[\w-]{0,40}[0-9A-Z])[\w-]{15,}
      | (?:AIza|ya29\.|1//0|hv[sb]\.|ATATT|AGE-SECRET-KEY-1|SG\.[\w-]{16,64}\.|(?:bot)?\d{8,10}:AA)
        [\w.=-]{15,}[\w=-]
      | (?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b | LTAI[A-Za-z0-9]{16,}
      | (?:dapi|key-|SK)[0-9a-f]{32}\b | [0-9a-f]{32}-us\d\d?\b
      | [MN][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,}   # Discord
      | [A-Z\d]{5}(?:-(?=\d{0,4}[A-Z])[A-Z\d]{5}){4}(?![\w-])   # a product key
      | eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w.-]*[\w-]   # JSON Web Token
      | (?<=hooks\.slack\.com/services/)[\w/]{20,} | (?<=/api/webhooks/)\d{1,20}/[\w-]{20,}
    )""",
    re.VERBOSE | re.ASCII,
)
_RANDOM_RUN = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*+\d|[A-Z]*+[a-z]++[A-Z])[A-Za-z0-9]{16,}")
_KEY_HEADER = re.compile(r"-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----")
# The footer may have been cut off, so the body is matched by its own form.
_KEY_BODY = re.compile(
    r"(?:(?:\s|\\[nr])*+(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,200}"
    r"|[A-Za-z0-9+/=]{16,}+))*+(?:[^-]{0,200}-----END [A-Z0-9 ]{1,44}-----)?"
)


def find_keys(text: str) -> Iterator[Span]:
    mask = text.encode("ascii", "replace").translate(_KEY_MASK) + b" "  # one byte a character
    end = 0
    while (start := mask.find(b"k" * _SHORTEST_KEY, end)) >= 0:
        end = mask.find(b" ", start)
        common = [key.span() for key in _COMMON_KEY.finditer(text, start, end)]
        yield from common or _rarer_keys(text, start, end)
    if "-----BEGIN" in text:
        for header in _KEY_HEADER.finditer(text):
            body = _KEY_BODY.match(text, header.end())
            if body and body.group():
                yield header.start(), body.end()


def _rarer_keys(text: str, start: int, end: int) -> Iterator[Span]:
    """Loading the scanner is slow, so it waits for a token that could be a key."""
    if end - start > _LONGEST_KEY or not (run := _RANDOM_RUN.search(text, start, end)):
        return
    token = text[start:end].rstrip(".:")
    is_plain_link = token.startswith(("http", "www.")) and "hook" not in token
    if is_plain_link or not is_generated(run.group()) or shape_of(token) == "hash":
        return
    for finding in _scanner().scan(token):
        if finding.visible and (at := token.find(finding.secret)) >= 0:
            yield start + at, start + at + len(finding.secret)


@cache
def _scanner() -> "Scanner":
    """A `Scanner` only matches. Kingfisher's `Validator`, which calls vendors, is never made."""
    from kingfisher_sdk import Scanner

    return Scanner(base64=False)
