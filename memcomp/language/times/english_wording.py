"""Fits a date into the place of an English phrase: "on 7 May", "since 7 May", "the 7 May game"."""

import re

from memcomp.language.cues import Span
from memcomp.language.times.formats import format_start, season_year
from memcomp.language.times.periods import Period, season_of
from memcomp.language.times.rules import Phrase

_SEASONS = ("spring", "summer", "autumn", "winter")

# "my last year", "over the last month", "the next week": counted from something other than today.
_DETERMINER = re.compile(
    r"\b(?:the|my|his|our|their|your|its|an?|every|each|very|to-|second to) \Z"
)
_OWNER = re.compile(r"(?:\bher|(?<!\bit)(?<!\bthat)'s|\b(?:in|for|over|during) (?:this|that)) \Z")
_OWNED = re.compile(r" (?:at|in|as|of|here|there|was|before)\b")
_PART_OF = re.compile(r" of\b(?! course)|-[a-z]")
_FIGURATIVE_BEFORE = re.compile(
    r"(?:\b(?:no|better|brighter|born)"
    r"|\b(?:feels?|felt|seems?|seemed|it) (?:just )?like(?: it (?:was|were))?(?: just| only)?) \Z"
)
_NOWADAYS_BEFORE = re.compile(
    r"\b(?:world|youth|generation|technology|society|even|still|live in"
    r"|(?!as |end |rest |most |all |much |part |half |instead |because )\w+ of"
    r"|(?:who|where|what|person|man|woman) (?:i|we|he|she|you|it|they) (?:am|are|is)) \Z"
)
# "Made this last week" has a date; "this last week was hard" is the days up to now.
_ROLLING = re.compile(
    r"(?:\A|(?<![a-z]{2}ed)(?<!made)(?<!took)(?<!got)(?<!did)(?<!ought)(?<!saw) )this \Z"
)
_FIGURATIVE_AFTER = re.compile(
    r"'s (?:[a-z-]+ )?(?:world|society|age|economy|youth|standards|market|climate|culture"
    r"|generation|landscape)\b"
)
_IS_CONTRACTION = re.compile(r"'s (?=(?:an?|the|my|our|his|her|your|not|going|gonna|been)\b)")
_CLAUSE_START = re.compile(
    r"(?:\A|[.,;:!?(—–-]|\b(?:and|but|so|because|since|that|think|hope|if))\s*\Z"
)
_VERB_NEXT = re.compile(
    r" (?:is|was|has|will|would|marks?|marked|felt|flew|works|sucked|isn't|wasn't)\b"
    r"(?! (?:able|at|in|told|\w+ing)\b)"
)
_PREPOSITION = re.compile(
    r"\b(?:since|until|till?|before|after|from|for|of|by|to|through|thru|during|throughout|between"
    r"|around|about|all|starting|beginning|spent|enjoyed|mid|vs\.?|versus)[ -]\Z"
)
# In "the job I applied for last week" the preposition belongs to the verb.
_STRANDED = re.compile(
    r"\b(?:(?:appl|ask|look|pa[iy]|wait|interview|search|hop|vot|audition)\w* for|signed up for"
    r"|(?:talk|spoke|speak|told|heard|read|wrote|ask|learn|chat)\w*(?: you| me)? about"
    r"|(?:stop|c[oa]m|drop|sw[iu]ng|pass|walk|dr[io]v)\w* (?:by|around|through)"
    r"|(?:thought|heard|care|rid) of|(?:heard|bought|ordered|graduated) from|(?:went|been) through"
    r"|(?:look|named)\w* after|(?:it|them|us|at|you) all) \Z"
)
_TO_A_DATE = re.compile(
    r"\b(?:from|mov|postpon|reschedul|push|chang|shift|extend|delay|switch|bump|forward|compar"
    r"|prior|(?<!you )(?<!been )up|back|close)"
    r"[^.,;]{0,32}to \Z"
)
_OWN_PREPOSITION = re.compile(r"\b(?:on|in) \Z")


def reword(phrase: Phrase, period: Period) -> tuple[Span, str] | None:
    if _means_no_date(phrase):
        return None
    start, end = phrase.match.span()
    name = _name(phrase, period)
    if phrase.after.startswith("'s"):
        if _IS_CONTRACTION.match(phrase.after):
            return (start, end + 2), f"{name} is"
        part, _, first = name.rpartition(" of ")
        if period.precision == "week":
            return (start, end + 2), f"the {name.replace(' ', '-')}"
        return (start, end + 2), f"the {first} {part}".rstrip()
    is_rough = bool(phrase.group("roughly") or phrase.group("tilde"))
    if _stands_as_noun(phrase):
        return (start, end), f"about {name}" if is_rough else name
    if is_rough:
        return (start, end), f"around {name}"
    # "On Friday" and "in May last year" bring their own; "moved in last week" does not.
    if _OWN_PREPOSITION.search(phrase.before) and (
        (phrase.group("weekday") and phrase.before.endswith("on "))
        or (not phrase.match.group().startswith(("last", "this", "next")) and phrase.group("which"))
    ):
        start -= 3
    return (start, end), f"{'on' if period.precision in ('day', 'weekend') else 'in'} {name}"


def _name(phrase: Phrase, period: Period) -> str:
    said = phrase.said
    if period.precision == "year":
        return str(period.start.year)
    if period.precision == "season":
        name = phrase.group("season") or _SEASONS[season_of(period)]
        return f"{name} {season_year(period, said)}".rstrip()
    start = format_start(period, "en", said)
    if period.precision in ("week", "weekend"):
        return f"{period.precision} of {start}"
    part = phrase.group("part").replace("nite", "night")
    if "ni" in phrase.group("word") or phrase.group("unit") == "night":
        part = "night"
    return f"{part} of {start}" if part else start


def _means_no_date(phrase: Phrase) -> bool:
    before, after, words = phrase.before, phrase.after, phrase.match.group()
    if words.startswith(("last", "next", "nxt")):
        if _DETERMINER.search(before) or _PART_OF.match(after):
            return True
        if _ROLLING.search(before) and phrase.group("unit") in ("week", "month", "year"):
            return True
        if words.startswith("last") and _OWNER.search(before):
            return not before.endswith("her ") or bool(
                _OWNED.match(after) or _PREPOSITION.search(before[:-4])
            )
    if phrase.group("word") and (
        _DETERMINER.search(before)
        or _FIGURATIVE_AFTER.match(after)
        or _FIGURATIVE_BEFORE.search(before)
        or (words in ("today", "tomorrow") and _NOWADAYS_BEFORE.search(before))
    ):
        return True
    return _is_title(phrase)


def _is_title(phrase: Phrase) -> bool:
    """ "USA Today", "watching Last Week Tonight", "The Day After Tomorrow"."""
    written = phrase.as_written()
    if not written[0].isupper() or written.isupper():
        return False
    if phrase.match.group().startswith(
        (phrase.group("weekday") or "?", phrase.group("month") or "?")
    ):
        return bool(phrase.group("part")) and phrase.as_written("part")[0].isupper()
    is_name = phrase.group("unit") and phrase.as_written("unit")[0].isupper()
    return bool(is_name) or phrase.before[-2:-1].isalpha()


def _stands_as_noun(phrase: Phrase) -> bool:
    before = phrase.before
    if _PREPOSITION.search(before):
        if before.endswith("to "):
            return _TO_A_DATE.search(before) is not None
        return not _STRANDED.search(before)
    return bool(_CLAUSE_START.search(before) and _VERB_NEXT.match(phrase.after))
