"""Numbers that their own form gives away: cards, IBANs and some national identity numbers."""

import re
from collections.abc import Iterator

from memcomp.frontend.redact.labels import is_labelled
from memcomp.language.cues import Span

_LONGEST_CHARS = 56
_FEWEST_DIGITS = 6
_DIGIT_MASK = bytes(ord("0") if byte in b"0123456789" else ord(" ") for byte in range(256))
_NUMBER = re.compile(
    r"""(?<![a-z0-9_/\#-])(?=[a-z]{0,4}-?\d\d)(?<!\d[.,])(?:
        (?P<card>\d{4}(?P<gap>[ .,_/-]|\ -\ |\ \ )\d{4}(?P=gap)\d{4}(?P=gap)\d{4}(?:(?P=gap)\d{3})??
          |\d{4}[ .-]\d{6}[ .-]\d{4,5}|\d{13,19}|\d{17}x)
      | (?P<iban>[a-z]{2}\d\d(?:[ -]?[a-z0-9]){11,30})
      | (?P<dni>(?:[xyz]-?|\d)\d{7}-?[a-z])
      | (?!000|666)\d{3}-(?!00)\d\d-(?!0000)\d{4}   # social security
      | \d{6}(?:-\d{6}){7}   # BitLocker
      | [a-z]{4}\d{6}[hm][a-z]{5}[a-z\d]\d   # CURP
    )(?![a-z0-9_]|[.-]\d)""",
    re.VERBOSE,
)
_DATE_OR_NAME = re.compile(r"\d{4}-\d\d-\d\d(?!\d)|(?<=[a-z]_)\d")
_ISSUER = re.compile(
    r"4(?:\d{12}|\d{15}|\d{18})|(?:5[0-8]|2[2-7]|35|6\d)\d{14}(?:\d{3})?|3[47]\d{13}|3[068]\d{12}"
)
_CARD_LABEL = re.compile(
    r"(?:(?<!loyalty )(?<!library )(?<!member )(?<!membership )card|visa|amex|tarjeta|karte"
    r"|[行用记]卡|卡号|カード)[a-z_]*+(?:[^a-z\d]|number|no|is|was|es|ist)*+\Z"
)
_AFTER_EXPIRY = re.compile(r"[ ,|]{1,3}(?:exp )?\d\d/\d{2,4}[ ,|]{1,3}(\d{3,4})(?![\w/-]|[.,]\d)")
_RESIDENT_ID = re.compile(r"[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dx]")
_HEX_DIGEST = re.compile(r"[0-9a-f]{32}")
_DNI_LETTERS = "trwagmyfpdxbnjzsqvhlcke"


def find_numbers(folded: str) -> Iterator[Span]:
    for region in _regions(folded):
        for number in _NUMBER.finditer(folded, *region):
            start, end = number.span()
            if number["iban"]:
                yield from _iban(folded, start, end)
            elif number["card"] and _CARD_LABEL.search(folded, max(0, start - 32), start):
                yield from _with_security_code(folded, start, end)  # even if it is mistyped
            # One in ten order numbers passes a check digit.
            elif _is_valid(number) and not is_labelled(folded, start, end):
                yield from _with_security_code(folded, start, end)


def _with_security_code(folded: str, start: int, end: int) -> Iterator[Span]:
    yield start, end
    if code := _AFTER_EXPIRY.match(folded, end):
        yield code.span(1)


def _regions(folded: str) -> list[Span]:
    """Each of these numbers has four digits in a row, and a `find` for those is fast."""
    mask = folded.encode("ascii", "replace").translate(_DIGIT_MASK)
    regions: list[Span] = []
    at = -4
    while (at := mask.find(b"0000", at + 4)) >= 0:
        start, end = max(0, at - _LONGEST_CHARS), at + _LONGEST_CHARS
        if regions and start <= regions[-1][1]:
            regions[-1] = regions[-1][0], end
        elif _DATE_OR_NAME.match(folded, at):
            continue
        elif mask.count(b"0", max(0, at - 12), at + 16) >= _FEWEST_DIGITS:
            regions.append((start, end))
    return regions


def _is_valid(number: re.Match[str]) -> bool:
    plain = re.sub(r"[\W_]", "", number.group())
    if number["dni"]:
        digits = plain[:-1].translate(str.maketrans("xyz", "012"))
        return _DNI_LETTERS[int(digits) % 23] == plain[-1]
    if not number["card"]:
        return True
    if _RESIDENT_ID.fullmatch(plain):  # China's
        values = (10 if char == "x" else int(char) for char in reversed(plain))
        return sum(value << place for place, value in enumerate(values)) % 11 == 1
    return _ISSUER.fullmatch(plain) is not None and _passes_luhn(plain)


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0


def _iban(folded: str, start: int, end: int) -> Iterator[Span]:
    """The match may have run on into the next words, so the check digits say where it ends."""
    if is_labelled(folded, start, end):
        return
    plain = ""
    for group in re.finditer(r"[a-z0-9]+", folded[start:end]):
        plain += group.group()
        number = "".join(str(int(char, 36)) for char in plain[4:] + plain[:4])
        if len(plain) >= 15 and int(number) % 97 == 1 and not _HEX_DIGEST.fullmatch(plain):
            yield start, start + group.end()
