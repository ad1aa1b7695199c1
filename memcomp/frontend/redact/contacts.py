"""Email addresses, phone numbers and street addresses."""

import re
from collections.abc import Iterator

from memcomp.language.cues import HAN, KATAKANA, Span, has_cjk, occurrences

_MAILBOX = re.compile(r"[A-Za-z0-9À-ɏ][A-Za-z0-9À-ɏ._%+'-]{0,63}\Z")
_DOMAIN = re.compile(r"(?:[A-Za-z0-9À-ɏ-]{1,63}\.){1,6}[A-Za-z]{2,24}(?![A-Za-z]|:[\w/])")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(
    r"(?<![A-Za-z0-9_/#$€£.=-])\+?\(?\d(?:[ ./()-]{0,2}\d){6,14}(?![A-Za-z0-9_]|[-.:]\d)"
)
_PHONE_FORM = re.compile(
    r"\+[\d ./()-]{8,}|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}"  # any country; US
    r"|\(?0\d{1,4}\)?[ /-]{1,2}\d{2,4}[ -]?\d{2,4}(?:[ -]?\d{2,4}){1,2}"  # with a trunk prefix
    r"|1[3-9]\d[ -]?\d{4}[ -]?\d{4}|[67]\d\d(?: \d{3} \d{3}|(?: \d\d){3})"  # China; Spain
)
_DATE = re.compile(
    r"\d{4}[./-]\d\d?[./-]\d\d?(?: \d+)?|\d\d?[./-]\d\d?[./-]\d{2,4}(?: \d+)?|\d{4} ?- ?\d{4}"
)
_LABEL = re.compile(
    r"(?P<phone>phone|mobile|\bcell|\bcall|\btext|\btel\b|\bfax|whatsapp|reach|my number"
    r"|tel[eé]fon|móvil"
    r"|celular|llám|mi número|handy|meine nummer|erreich|电话|手机|電話|携帯)"
    r"|order|tracking|booking|invoice|reference|confirmation|account|ticket|serial|isbn|\bid\b"
    r"|pedido"
    r"|bestell|订单|单号|注文"
)
_NAME = r"[A-ZÀ-Þ][a-zß-ÿ'’.-]{1,24}"
_STREET = re.compile(
    rf"""\b\d{{1,5}}[A-Za-z]?,?\ (?:(?:{_NAME}|[NSEW]{{1,2}}\.?|\d{{1,3}}(?:st|nd|rd|th))\ ){{1,4}}
        (?:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Place|Pl|Way|Terrace
          |Square|Crescent|Close|Parkway|Pkwy|Highway|Circle|Row|Gardens|Mews)\b(?:\ [NS][EW]\b)?
        (?:\.?,?\ (?i:apt\.?|apartment|suite|unit|flat|\#)\ ?\#?\d{{1,5}}[A-Za-z]?)?
      | (?<=\b(?:at|is|to)\ )\d{{1,5}}\ (?!min|hour|mile|km|block|day|lane|on\ |in\ )
        (?:[a-z]{{2,20}}\ ){{1,2}}
        (?:street|st|avenue|ave|road|rd|blvd|boulevard)\b
      | \bP\.?\ ?O\.?\ Box\ \d+
      | (?:\b(?i:calle|avenida|avda\.|av\.|plaza|paseo|carrera|camino|ronda|rua|rue)\ |\b[Cc]/\ ?)
        (?:(?:de|del|la|los|las)\ ){{0,2}}{_NAME}(?:\ (?:{_NAME}|de|del|la)){{0,4}},?
        \ (?:n[º°o]\.?\ ?|número\ )?\d{{1,4}}\b(?:,?\ \d[º°ª]\ ?[A-D]?\b)?
      | \b(?:[A-ZÄÖÜ][a-zäöüß]{{1,24}}er\ |(?:[A-ZÄÖÜ][a-zäöüß]{{1,24}}-){{1,3}}
          |[A-ZÄÖÜ][a-zäöüß]{{1,24}}?)
        (?i:stra(?:ß|ss)e|str\.|weg|platz|allee|gasse|damm|ufer)\ ?\d{{1,4}}[a-z]?\b
        (?:,?\ \d{{5}}\b)?
    """,
    re.VERBOSE,
)
_CJK_STREET = re.compile(
    rf"(?:(?![在是到住址于市区县的])[{HAN}]){{1,8}}(?:路|街|大道|巷|胡同|弄)\d{{1,5}}[号號]"
    r"(?:院|\d{1,4}(?:号楼|[栋幢楼层室]|单元))*"
    rf"|(?:(?![都県市区])[{HAN}{KATAKANA}]){{1,8}}[\d一二三四五六七八九]{{1,2}}丁目"
    r"(?:[\d番地号−ー-]{1,12})?"
    rf"|(?<=[市区町])[{HAN}{KATAKANA}]{{1,8}}\d{{1,3}}(?:[−-]\d{{1,4}}){{1,3}}|〒 ?\d{{3}}-\d{{4}}"
)


def find_contacts(text: str, folded: str) -> Iterator[Span]:
    for start, end in occurrences(text, ["@"]):
        mailbox = _MAILBOX.search(text, max(0, start - 64), start)
        if mailbox and (domain := _DOMAIN.match(text, end)):
            yield mailbox.start(), domain.end()
    if not _DIGIT.search(text):
        return
    yield from (number.span() for number in _NUMBER.finditer(folded) if _is_phone(number))
    yield from (street.span() for street in _STREET.finditer(text))
    if has_cjk(text):
        yield from (street.span() for street in _CJK_STREET.finditer(text))


def _is_phone(number: re.Match[str]) -> bool:
    if _DATE.fullmatch(number.group()):
        return False
    labels = list(_LABEL.finditer(number.string, max(0, number.start() - 30), number.start()))
    if labels and not number.group().startswith("+"):
        return labels[-1]["phone"] is not None
    return _PHONE_FORM.fullmatch(number.group()) is not None
