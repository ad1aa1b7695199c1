"""The value that a sentence gives to a cue: "my password is ...", "el PIN es ...", "密码是...".

Only here can an ordinary word be a secret.
"""

import re
from collections.abc import Iterable, Iterator

from memcomp.frontend.redact.cues import Cue, Kind
from memcomp.frontend.redact.labels import has_label
from memcomp.frontend.redact.shapes import (
    is_known_word,
    is_stand_in,
    is_word,
    looks_made_up,
    may_be_key,
    shape_of,
)
from memcomp.frontend.redact.tokens import CHUNK, SERIAL, trimmed
from memcomp.language import function_words
from memcomp.language.cues import CJK, Span
from memcomp.language.english.lexicon import sense_of

_JUDGED_CHARS = 200
_NOUN = r"(?:s|[ _-]?(?:numbers?|nummer|codes?|no\b\.?|nr\b\.?|#)|号码|[号號码碼]|の?番号)?"
# "for my bank account", "I use at work": all that may stand between a name and its verb.
_QUALIFIER = (
    r"(?: (?:for|to|of|on|at|in|that|itself|here|(?:i|we|you) (?:use|set|chose)|del?|para|für|von"
    r"|vom|zu[mr]?|meine[sr]|des|der)(?: (?!and |but |y |und )[\w'@.-]{1,30}){0,8}?)?"
    r"(?:, [a-z ]{3,30},| \([^()\n]{1,30}\))?"
)
_FILLER = (
    r"(?:[ \t,、:：*]|\b(?:now|still|just|currently|actually|literally|simply|set to"
    r"|ahora|jetzt)\b){0,12}+(?:\n{1,2}(?: {0,4}(?:[-*•]|1[.)]) )?)?"
)
_STATES = re.compile(
    rf"{_NOUN}(?:'s|{_QUALIFIER}"
    r"(?: (?:is|was|(?:will|should|used to) be|are|es|era|será|son|ist|war|sind|lautet|heißt)\b"
    r"|[\"'*]{0,2} ?(?:[:：]|->|→))"
    rf"|[{CJK}]{{0,3}}?[是为為成はを：]){_FILLER}"
)
_SETS = re.compile(
    rf"{_NOUN}{_QUALIFIER}(?:(?P<past> (?:has been |was )?(?:changed|reset))? (?:to|a|por|auf|zu) "
    rf"| ?= ?(?=\d+\b)){_FILLER}"
)
_SETTING = re.compile(r"\b(?:set|changed?|reset|updated?|cambié|cambiado|habe) ")
_BESIDE = re.compile(rf"{_NOUN}(?:[ #(*–-]{{1,3}}|, (?=\d{{3}},)|\n(?=\d{{3}}))?")
QUOTED = re.compile(r"""["“„«「『'‘`]([^\n"“”»」』'’`]{1,200})["“”»」』'’`]""")
_CODE = re.compile(r"[A-Za-z_][\w.]{2,}[(\[=]\D|\w+\.[a-z_]+$|[a-z]+(?:_[a-z]+)+$|[-)/]")
_DIGIT_WORD = (
    "zero|oh|one|two|three|four|five|six|seven|eight|nine|cero|uno|dos|tres|cuatro|cinco|seis"
    "|siete|ocho|nueve|null|eins|zwei|drei|vier|fünf|sechs|sieben|acht|neun"
)
_DIGITS = re.compile(
    r"[#*]?\d(?:[ -]?\d){2,11}[#*]?(?![a-zA-Z\d%]|[.,:/-]\d| ?(?:digit|char|times|位|桁))"
    rf"|(?:(?:{_DIGIT_WORD}),?[ -]){{2,11}}(?:{_DIGIT_WORD})\b|[〇零一二三四五六七八九幺]{{4,12}}"
)
_WORD_RUN = re.compile(r"[a-zß-ÿ]+(?:,? [a-zß-ÿ]+){2,23}")
_CLAUSE_END = (
    rf"""["'`*]*\s{{0,9}}(?:$|[\n.,;!?()，。—–{CJK}]| -"""
    r"| (?:and|but|so|if|or|btw|lol|now|because|since|please|(?:for|on|at) (?:now|my|the|all|every)"
    r"|y|pero|und|aber|oder)\b)"
)
CLAUSE_END = re.compile(_CLAUSE_END)
SENTENCE_END = re.compile(r"(?<!\bno)(?<!\bnr)[.?!]\s|[。！？]|(?<![:：\n])\n")
_FEW_WORDS = re.compile(rf"[a-z]+(?: [a-z]+){{1,5}}?(?={_CLAUSE_END})")
_WORDS_AND_NUMBER = re.compile(rf"((?:[a-zß-ÿ]{{3,20}} ){{1,4}})\d{{2,6}}!?(?={_CLAUSE_END})")
_FUNCTION_WORDS = function_words.ENGLISH | function_words.SPANISH | function_words.GERMAN
# What people say about a password, as opposed to what it is.
_DESCRIPTION = re.compile(
    r"""\w{3,}(?:ed|ing|[ai]ble|ly|less|ful|ous|ive|[ai]d[ao]|lich|bar|isch|ig)|ge\w+(?:t|en)
    |(?:in|un)?(?:correct[ao]?|valid|secure|safe|segura|sicher|gültig|known|usual)
    |wrong|weak(?:er)?|strong(?:er)?|long(?:er)?|short|secret|private|easy|hard|simple|complex|fine
    |ok|okay|good|bad|great|right|old|new|empty|blank|lost|gone|forgotten|stolen|broken|reset|set
    |different|same|unique|important|essential|crucial|key|necessary|mandatory|case-sensitive|below
    |above|written|hidden|random|temporary|ready|sent|due|enough|common|public|confidential
    |minimum|maximum|min|max|around|under|str|int|text|bytes|varchar|char
    |débil|fuerte|larga|corta|fácil|difícil|nueva|importante|secreta
    |falsch|schwach|stark|lang|kurz|weg|abgelaufen|neu|alt|geheim|vergessen|leer|einfach""",
    re.VERBOSE,
)
QUANTITY = re.compile(
    r" ?(?:[%€$£年月日元円块个位桁次回]|(?:[a-z]{3,}[^su\W]s|usd|eur|gbp|euro|yen|people"
    r"|[kmg]b|[ap]m|ms|[mck]m|[mk]g|digit|bit|char|mal|tage|jahre|zeichen)\b(?<!works)(?<!fails)(?<!opens)"
    r"(?<!expires)(?<!gives)(?<!unlocks)(?<!thanks)(?<!gracias)(?<!always))"
    r"| (?:[a-z]+ ){1,2}(?:street|st|road|rd|avenue|ave|lane|drive)\b"
)
_DATE = re.compile(r"(?:19|20)\d\d(?:[./-]\d\d?){2}|(?:\d\d?[./-]){1,2}(?:19|20)\d\d|\d{4}-20\d\d")


def find_stated(text: str, folded: str, cues: Iterable[Cue]) -> Iterator[tuple[int, int, Kind]]:
    read_to = 0
    for cue in cues:
        if cue.start >= read_to and (span := _stated_value(text, folded, cue)):
            start, read_to = span
            if read_to - start > _JUDGED_CHARS // 2 and (rest := CHUNK.match(text, read_to)):
                read_to = trimmed(text, start, rest.end())[1]
            yield start, read_to, cue.kind


def _stated_value(text: str, folded: str, cue: Cue) -> Span | None:
    if cue.kind == "login" and folded.endswith("login", 0, cue.end):  # "the till login is 8814"
        cue = cue._replace(kind="code")
    if cue.kind in ("login", "phrase"):
        return None
    if cue.kind == "code" and has_label(folded, cue.start - 100, cue.start):
        return None
    if (link := _STATES.match(folded, cue.end)) and (
        span := _value_at(text, folded, cue.kind, link.end(), stated=True)
    ):
        return span
    if link := _SETS.match(folded, cue.end):
        stated = bool(link["past"] or _SETTING.search(folded, max(0, cue.start - 32), cue.start))
        # "Reset the password to continue" sets nothing.
        word = CHUNK.match(folded, link.end(), link.end() + 40)
        stated &= word is not None and names_a_thing(word.group().rstrip(".,!"))
        if span := _value_at(text, folded, cue.kind, link.end(), stated):
            return span
    link = _BESIDE.match(folded, cue.end)
    if link and (link.group() or not folded[cue.end - 1].isascii()):
        return _value_at(text, folded, cue.kind, link.end(), stated=False)
    return None


def is_date(token: str) -> bool:
    return _DATE.fullmatch(token) is not None


def may_be_password(word: str) -> bool:
    """Whether a lower-case word could be a password, rather than a remark on one."""
    if word.endswith("ly") and sense_of(word) in ("thing", "name"):  # jelly, molly
        return True
    return len(word) > 2 and word not in _FUNCTION_WORDS and not _DESCRIPTION.fullmatch(word)


def names_a_thing(word: str) -> bool:
    return may_be_password(word) and (
        sense_of(word) in ("thing", "name") or not is_known_word(word)
    )


def is_word_list(words: list[str], at_least: int) -> bool:
    grammar = sum(word in _FUNCTION_WORDS for word in words)
    return len(words) >= at_least and grammar <= len(words) // 5


def _value_at(text: str, folded: str, kind: Kind, at: int, stated: bool) -> Span | None:
    """`stated`: the sentence says that the value comes next, so a plain word may be it."""
    quoted = QUOTED.match(text, at)
    at += quoted is not None
    if kind in ("document", "account"):
        return _serial_at(text, at, fewest_digits=4 if kind == "document" else 8)
    if kind in ("pin", "code") and (digits := _DIGITS.match(folded, at)):
        is_code = len(digits.group()) > 3 and not QUANTITY.match(folded, digits.end())
        return digits.span() if kind == "pin" or is_code else None
    chunk = CHUNK.match(text, at, at + _JUDGED_CHARS)
    if not chunk or kind == "code":
        return None
    span = quoted.span(1) if quoted else trimmed(text, *chunk.span())
    value = text[span[0] : span[1]]
    if is_stand_in(value) or is_stand_in(text[at : span[1]]) or (not quoted and _CODE.match(value)):
        return None
    if kind == "pin":
        return span if stated and shape_of(value) in ("code", "coined", "mixed", "slug") else None
    if kind == "token" and shape_of(value) in (None, "code", "slug") and len(value) < 20:
        return None  # a key in a database or a tracker
    if kind != "password":
        return (
            span
            if may_be_key(value) and (stated or kind == "key" or shape_of(value) != "hash")
            else None
        )
    if quoted:
        return span if stated or (" " not in value and value.strip(",:") == value) else None
    if looks_made_up(value) and not is_date(value):
        if value.isdigit() and (digits := _DIGITS.match(folded, at)):
            return digits.span()
        return span if stated or any(char.isdigit() for char in value) else None
    words = _WORDS_AND_NUMBER.match(folded, at)
    is_named = may_be_password if stated else names_a_thing
    if words and _FUNCTION_WORDS.isdisjoint(words[1].split()) and is_named(value.lower()):
        return words.span()
    return _plain_password(folded, span) if stated and is_word(value) else None


def _serial_at(text: str, at: int, fewest_digits: int) -> Span | None:
    found = SERIAL.match(text, at) or CHUNK.match(text, at, at + 40)
    if not found:
        return None
    start, end = trimmed(text, *found.span())
    value = text[start:end]
    is_serial = shape_of(value.upper()) in ("number", "code") and not is_date(value)
    digits = sum(map(str.isdigit, value))
    return (start, end) if is_serial and len(value) > 5 and digits >= fewest_digits else None


def _plain_password(folded: str, span: Span) -> Span | None:
    run = _WORD_RUN.match(folded, span[0], span[0] + 400)
    word = folded[span[0] : span[1]]
    words = run.group().replace(",", "").split() if run else []
    if run and is_word_list(words, 4) and CLAUSE_END.match(folded, run.end()):
        return run.span()
    if not may_be_password(word):
        return None
    if CLAUSE_END.match(folded, span[1]):
        return span
    few = _FEW_WORDS.match(folded, span[0], span[0] + 400)
    return few.span() if few and names_a_thing(word) else None
