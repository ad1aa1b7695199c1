"""A reply that answers the offer after a question, and not the question."""

import re

from memcomp.ir.tags import NOISE
from memcomp.ir.units import Unit
from memcomp.language.english import replies
from memcomp.language.english.yes_or_no import asks_yes_or_no
from memcomp.passes.answers.exchanges import Exchange

_OFFER = re.compile(r"\b(?:can|could|will|let me|happy to|glad to) (?!know\b).", re.I)
_OFFERING_QUESTION = re.compile(r"(?:would you like|do you (?:want|need)|want|need)\b", re.I)
_TERMS = re.compile(
    r"(?:for(?! \w+ (?:years|months))|with|without|maybe|later|not now|next time)\b"
)


def has_offer(exchange: Exchange) -> bool:
    return any(_OFFER.search(each.text) for each in exchange.afterthoughts)


def answers_an_offer(exchange: Exchange, reply: Unit) -> bool:
    """As "no thanks" does after "Are you vegan? I can suggest recipes"."""
    if not exchange.afterthoughts or _OFFERING_QUESTION.match(exchange.question.text):
        return False
    if not asks_yes_or_no(exchange.question.text):
        return False
    if "fragment" in reply.tags:  # the "please" of "Yes please, for my dad" is no longer there
        return bool({"affirmation", "denial"} & {*reply.tags} and _TERMS.match(reply.text))
    return not NOISE.isdisjoint(reply.tags) and replies.is_polite(reply.text)
