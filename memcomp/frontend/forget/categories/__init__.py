"""The general topics that a request may name, and the words in which each is stated."""

import re

from memcomp.frontend.forget.categories import health, identity, living, people
from memcomp.frontend.forget.categories.category import Category

CATEGORIES = (*health.CATEGORIES, *identity.CATEGORIES, *people.CATEGORIES, *living.CATEGORIES)

_BEFORE_NAME = re.compile(
    r"(?:(?:that|the fact that|the name of|about|all|any|of|my|our|the|an?|mis?|mein\w*|own|old|new"
    r"|previous|former|current|exact|real|actual|personal|private|past|recent|upcoming|whole|entire"
    r"|annual|yearly|monthly|being|having|getting|(?:i|we)(?:'m|'re|'ve| am| are| was| were| have"
    r"| had)?(?: been| got)?|diagnosed with|suffer from|going through|in(?= debt)|ever) "
    r"|[我私][的の])*"
)
_AFTER_NAME = re.compile(
    r"(?:[ -](?:related|info|information|details?|data|history|records?|issues?|problems?|stuff"
    r"|situation|status|conditions?|life|matters?|things?|views?|beliefs?|opinions?|leanings?"
    r"|plans?|troubles?|struggles?|diagnosis|background|preferences?|habits?|affiliation|concerns?"
    r"|topics?|restrictions?|figures?|journey|battle|notes?|facts?|members?))+$"
)


def category_called(folded_phrase: str) -> Category | None:
    """The category that a phrase such as "my medical history" or "that I'm pregnant" names."""
    opening = _BEFORE_NAME.match(folded_phrase)
    name = folded_phrase[opening.end() if opening else 0 :].strip(" .")
    names = name, _AFTER_NAME.sub("", name)
    return next((each for name in names for each in CATEGORIES if each.is_called(name)), None)


__all__ = ["CATEGORIES", "Category", "category_called"]
