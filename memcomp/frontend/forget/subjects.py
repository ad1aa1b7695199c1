"""Whom the words at some place in an English sentence or note are about."""

import re

from memcomp.frontend.forget.categories.category import any_of
from memcomp.language.english import lexicon

PERSON = any_of(
    r"""(?:ex_|step_?|half_|grand)?(?:mother|father|mom|mum|dad|son|daughter|sister|brother|parent)
    \w+_in_law wife husband spouse partner girlfriend boyfriend fianc[eé]e? ex grandma grandpa
    granny nana aunt uncle cousin niece nephew sibling kid child children baby friend roommate
    flatmate neighbou?r colleague co_?worker boss landlord dog cat puppy"""
)
_VERB = (
    r"(?:\w+ly |also |still |just |now )?(?:is|are|was|were|has|have|had|got|gets|lives?|works?"
    r"|takes?|took|goes|went|makes|earns|owes|needs|uses|suffers|attends|prays|votes|drives|studies"
    r"|weighs|turns|teaches|runs|broke|lost|\w+ed)\b"
)
_SELF = re.compile(r"\b(?:I|i|[Ww]e|me|[Mm]y|[Oo]ur|[Yy]ou|[Yy]our|[Uu]ser)\b")
_OTHER = re.compile(
    rf"(?i:\b{PERSON})(?:,? [A-Z]\w+,?)?(?:['’]s?(?= )|(?:,? who)? (?={_VERB}))"
    rf"|(?i:\b(?:he|she|they)(?:['’]\w+\b| (?={_VERB}))|\b(?:his|her|their)\b)"
    rf"|(?:^|(?<=[Tt]he ))(?:office|restaurant|hotel|venue|shop|store|school|gym)(?:'s"
    rf"| (?={_VERB}))|\b(?P<name>[A-Z][a-z]+)(?:['’]s\b| (?={_VERB}))"
)
_NOT_TOLD = re.compile(r"\b(?:knows?|knew|told|tell|found out|worried|asked)\b")
_REACH = 120


def is_someone_elses(text: str, at: int) -> bool:
    """Whether the nearest subject or owner before `at` is another than the speaker."""
    start = max(0, at - _REACH)
    others = [
        match.end()
        for match in _OTHER.finditer(text, start, at + 24)
        if match.end() <= at and (not match["name"] or lexicon.may_be_name(match["name"].lower()))
    ]
    return bool(others) and not any(
        pattern.search(text, others[-1], at + 3) for pattern in (_SELF, _NOT_TOLD)
    )
