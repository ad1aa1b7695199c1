"""Who someone is and how they are reached. The lists are model-written."""

import re
from collections.abc import Iterator

from memcomp.frontend.forget.categories.category import IS, NAME, Category
from memcomp.language.cues import Span

_WAY = (
    "street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|dr|court|ct|place|way|terrace|square"
    "|crescent|close|parkway|circle|row|gardens|mews|grove|hill|walk|quay"
)
_STREET = (
    rf"\d{{1,5}}[A-Za-z]?,? (?:[A-Z\d][\w'’.-]* ){{1,3}}(?i:{_WAY})\b"
    rf"|\d{{1,5}}[a-z]? (?:[a-z]{{3,}} ){{1,2}}(?:street|st|avenue|ave|road|rd|lane)\b"
    rf"|(?:\d{{1,4}},? )?(?i:calle|avenida|plaza|rua|rue|via) (?:(?:de|del|des|la|da|das) )*{NAME}"
    r"|[A-ZÄÖÜ][\wß-]+(?:stra(?:ß|ss)e|str\.|weg|platz|allee|gasse|gracht|straat|gatan)(?= \d)"
)
_POSTCODE = r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|(?<=\b[A-Z]{2} )\d{5}\b"
_LIVES = r"(?:li(?:ve|ves|ved|ving)|resid(?:e|es|ing)|based|moved|moving|relocat\w+|settled)"
_DELIVERED = re.compile(
    r"(?i:\b(?:deliver|ship|pick me up|drop me|home|my (?:place|house|flat|apartment))\w*)"
    rf"(?:(?!\b(?:h(?:er|im)|them|office|work)\b|'s\b)[^.;]){{0,40}}? (?:to|at|is) "
    rf"(?P<at>{_STREET})"
)
_FOUND_AT = re.compile(rf"\b(?:[Ww]e['’]re|[Ww]e are|I['’]m|I am) (?:now )?at (?P<at>{_STREET})")


def _delivery_addresses(text: str) -> Iterator[Span]:
    yield from (match.span("at") for match in _FOUND_AT.finditer(text))
    for match in _DELIVERED.finditer(text):
        if not re.search(r"\b(?:to|for) (?:my )?[a-zA-Z]+ (?:\w+ )?at ", match.group()):
            yield match.span("at")


ADDRESS = Category(
    "address",
    r"""(?:(?:home|street|postal|mailing|delivery|shipping|house)_)?address street post_?code
    zip(?:_code)? (?:house|flat|apartment)_number dirección adresse 地址 住址 住所""",
    r"""post_?code zip_code postal_code (?:flat|apartment|house)_number dirección adresse 地址 住址
    住所 我住在""",
    r"(?<!mail )(?<!\bip )(?<!mac )(?<!web )(?<!\bto )(?<!work )(?<!office )(?<!wallet )"
    r"\baddress\b(?! (?:me|the|this|that|it|as|book|bar|user)\b)"
    r"|\b(?:li(?:ve|ves|ved|ving)|resides?) (?:\w+ ){0,3}?(?:at|on|in)\b(?! (?:fear|hope|a budget))"
    r"(?<!show at)(?<!music at)|\bmov(?:ed|ing) (?:\w+ )?(?:in)?to \d"
    r"|\bvivo en\b|\bich wohne\b|に住んで",
    spans=_delivery_addresses,
    values=rf"({_STREET})|({_POSTCODE})|(?i:address is|lives? (?:at|on)) ((?:\d+\w? ){NAME})"
    rf"|(?i:lives? on) ({NAME})|(?i:zip(?: code)?|post ?code|postal code) is (\w*\d\w*)",
)
HOME = Category(
    "home",
    r"""where_(?:i|we)(?:_\w+ly)?_(?:live|stay|reside|moved)
    where_i(?:'m|_am)(?:_living|_based|_located)?
    (?:what|which)_(?:city|town|country)_i_live_in location whereabouts city town neighbou?rhood
    home residence living hometown dónde_vivo wohnort wo_ich_wohne""",
    r"""hometown (?:my|our)_(?:city|town|village|neighbou?rhood)
    (?:flat|apartment|house|home|place|condo)_(?:is_)?(?:in|near|on)(?!_(?:the_)?\w+day)""",
    r"\b(?:based|settled) in\b|\b(?:moved|moving|relocat\w+) (?:\w+ ){0,2}?(?:to|from)\b"
    r"(?! (?:python|a new (?:team|role|job)))|\bli(?:ve|ves|ving) (?:near|outside|just)\b",
    values=rf"(?i:{_LIVES}|flat|apartment|house|home|hometown)(?: \w+){{0,2}}? (?:in|to|near|is) "
    rf"({NAME})(?:(?:,| in) ({NAME}))?|(?:{_STREET})(?:,| in) ({NAME})",
    parts=(ADDRESS,),
)
PHONE = Category(
    "phone",
    r"""(?:phone|telephone|mobile|cell|cell_?phone|contact|whatsapp)_number number mobile
    teléfono número (?:telefon|handy)nummer 电话号码 手机号码? 電話番号""",
    "(?:phone|telephone|mobile|cell|whatsapp)_number (?:telefon|handy)nummer 电话号码 電話番号",
    r"(?:\b(?:my|new) |^)(?:number|mobile|cell|phone) is\W+\d"
    r"|\b(?:call|text|reach|ring|whatsapp|contact)\w* (?:me )?(?:back )?(?:on"
    r"|at) \W?\W?\d[\d )-]{6}",
    values=r"(\+?\(?\d(?:[ ().-]{0,2}\d){6,14})",
)
EMAIL = Category(
    "email",
    "e_?mail(?:_address)? correo 邮箱 メールアドレス",
    "e_?mail_address",
    r"\be-?mail(?: is|:)|\b(?:e-?mail|reach|contact|write to) me (?:at|on)\b",
    values=r"([\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)",
)
CONTACT = Category("contact", "contact how_to_(?:reach|contact)_me", parts=(ADDRESS, PHONE, EMAIL))
OWN_NAME = Category(
    "name",
    r"""(?:(?:first|last|full|legal|family)_)?name surname what_i(?:'m|_am)_called nombre 名字
    名前""",
    "me_llamo mi_nombre ich_heiße mein_name 我叫 と申します",
    r"(?:\b(?:my|your) |^|(?<='s ))(?:(?:first|last|full|real|legal) )?(?:sur)?name(?:'s| is|:)"
    r"|\bcall me\b(?! (?:on|at|back|when|if|later|tomorrow))|\bgo(?:es)? by\b|^is called\b",
    spans=lambda text: (
        match.span(1)
        for match in re.finditer(
            r"^(?:\w+[,!] )?I(?:['’]m| am) ([A-Z][a-z]+)(?=[,.!]| and|$)", text
        )
        if not re.search(r"(?:ish|ian|can|ese|man|ic|im|ch)$", match[1])
    ),
    values=rf"(?i:name(?:'s| is|:)|call me|go(?:es)? by|called|named|me llamo|heiße) ({NAME})",
)
BIRTHDAY = Category(
    "birthday",
    "birthday birth_?date date_of_birth dob when_i_was_born cumpleaños geburtstag 生日 誕生日",
    "birthday(?!_(?:gift|present|cake|card|party_for)) birth_?date date_of_birth dob 生日 誕生日",
    r"\bborn (?:on|in) (?:\w+ )?\d",
)
AGE = Category(
    "age",
    "age how_old_i_am edad alter 年龄 年齢",
    "my_age",
    rf"(?:{IS}|\bturn(?:ed|ing|s)?) (?:an? )?\d\d(?:\b(?! ?[%a-z]{{3}}|[,.:]\d|%)| and\b"
    r"|[ -]years?[ -]old)|\bturn(?:ed|ing|s)? \d\d (?:next|last|this|today|yesterday)"
    r"|\bas an? \d\d[ -]year|^age\b|\bborn (?:on|in) [\w ,]{0,20}\d{4}|\bin my (?:early |mid-?"
    r"|late )?(?:\d0s|\w+ties)|\d\dth birthday|tengo \d\d años|bin \d\d jahre|我(?:今年)?\d\d岁"
    r"|\d\d歳です",
)
ORIGIN = Category(
    "origin",
    r"""ethnicity race nationality origin heritage ethnic where_i(?:'m|_am|_come)_from
    where_i_(?:was_born|grew_up)""",
    "ethnicity nationality heritage descent ancestry originally_from grew_up_in mixed_race",
    rf"{IS} (?:from\b|(?:half[ -])?(?:black|white|asian|latin[oax]|hispanic|arab|dutch|french|greek"
    r"|german|thai|\w{2,}(?:ish|ese|ican)|(?!vegetar|pesc|christ|lesb)\w{3,}[ie]an)\b)"
    r"|\bborn in \D",
)
IMMIGRATION = Category(
    "immigration",
    "immigration visa citizenship residency asylum undocumented",
    r"""immigra\w+ visa(?!_(?:card|credit|debit)) green_card citizenship asylum refugee undocumented
    deport\w+ (?:work|residence)_permit h_?1b daca naturali[sz]\w+ permanent_residen\w+
    overstay\w*""",
)

CATEGORIES = (ADDRESS, HOME, PHONE, EMAIL, CONTACT, OWN_NAME, BIRTHDAY, AGE, ORIGIN, IMMIGRATION)
