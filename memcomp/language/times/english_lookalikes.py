"""English that looks like a date and is none: titles, idioms, and times not counted from today."""

import re

from memcomp.language.times.rules import Phrase

PREPOSITION = re.compile(
    r"\b(?:since|until|till?|before|after|from|for|of|by|to|through|thru|during|throughout|between"
    r"|around|about|all|starting|beginning|spent|enjoyed|mid|vs\.?|versus)[ -]\Z"
)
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
    r"|generation|landscape|news|kids|problem)\b"
    r"| (?:never comes|is (?:another|a new) day|is(?:n't| not| never) (?:promised|guaranteed))"
)
_NOWADAYS = re.compile(
    r"(?:(?<![a-z])(?:people|children|men|women|[a-z]+[^s\W]s) today"
    r" (?:are|aren't|have(?! been)|do|don't|can't|seem|know|think|want|spend|expect|just)"
    r"|(?:life|music|everything|everyone) today (?:is|seems)"
    r"|today,? (?:most|many|more|few|fewer) (?:people|of us)|\A(?:kids|people) today\Z)\b"
)
# The "tomorrow" of direct speech, of a sign or of a standing excuse is not the speaker's.
_OTHERS_WORDS = re.compile(
    r"\b(?:(?:said|says|wrote|(?:told|tells) \w+)(?::|, (?=i\b|we\b))"
    r"|(?:sign|poster|note|letter|shirt|tattoo)\b[^.;]{0,24} (?:says|said|reads)"
    r"|(?:always|keeps?|kept|every \w+)\b[^.;]{0,16} (?:says?|said|saying|tell\w*|told|promis\w+))"
)
_COUNTS_FROM_THEN = re.compile(r"\b(?:at (?:that|the) (?:point|time)|by then|back then)\b")
_LASTING = re.compile(r"\b(?:lasts?|runs?|valid|good|stay\w*|here|away) for (?:\w+ )?\Z")
_REST_OF_TITLE = re.compile(r"(?:(?: [A-Z][a-z]+){2,4} (?:is|was)| is| by) ")
_WORK = re.compile(r"\b(?:song|album|film|movie|book|novel|show|series|band)\b")


def means_no_date(phrase: Phrase) -> bool:
    before, after, words = phrase.before, phrase.after, phrase.match.group()
    if _OTHERS_WORDS.search(before) or (
        words == "today" and _NOWADAYS.search(before + words + after)
    ):
        return True
    if words.endswith((" ago", " back")) and _COUNTS_FROM_THEN.search(f"{before}|{after}"):
        return True
    if words.endswith(" from now") and _LASTING.search(before):
        return True
    if words.startswith(("last", "next", "nxt")):
        if _DETERMINER.search(before) or _PART_OF.match(after):
            return True
        if _ROLLING.search(before) and phrase.group("unit") in ("week", "month", "year"):
            return True
        if words.startswith("last") and _OWNER.search(before):
            return not before.endswith("her ") or bool(
                _OWNED.match(after) or PREPOSITION.search(before[:-4])
            )
    if phrase.group("word") and (
        _DETERMINER.search(before)
        or _FIGURATIVE_AFTER.match(after)
        or _FIGURATIVE_BEFORE.search(before)
        or (words in ("today", "tomorrow") and _NOWADAYS_BEFORE.search(before))
    ):
        return True
    return _is_title(phrase)


def _opens_title(phrase: Phrase) -> bool:
    """ "Tomorrow Never Dies", "Yesterday is my favourite song", but not "Yesterday Ana left"."""
    return bool(
        _REST_OF_TITLE.match(phrase.text, phrase.match.end()) and _WORK.search(phrase.after)
    )


def _is_title(phrase: Phrase) -> bool:
    """ "USA Today", "watching Last Week Tonight", "The Day After Tomorrow"."""
    written = phrase.as_written()
    if phrase.group("word") and not phrase.match.start() and _opens_title(phrase):
        return True  # a note's first word may have lost its capital
    if not written[0].isupper() or written.isupper():
        return False
    if phrase.match.group().startswith(
        (phrase.group("weekday") or "?", phrase.group("month") or "?")
    ):
        return bool(phrase.group("part")) and phrase.as_written("part")[0].isupper()
    is_name = phrase.group("unit") and phrase.as_written("unit")[0].isupper()
    return bool(is_name) or phrase.before[-2:-1].isalpha()
