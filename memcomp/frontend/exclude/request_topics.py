"""The topics that the object of a request names: "anything medical", "stuff about my kids"."""

import re

from memcomp.frontend.exclude.foreign_words import is_listed
from memcomp.frontend.exclude.request_wording import Wording
from memcomp.frontend.forget.categories import category_called
from memcomp.frontend.forget.stems import content_stems
from memcomp.policy import BUILT_IN_TOPICS, Topic

_MATTER = (
    r"(?:stuff|things?|info|information|details?|data|facts?|notes?"
    r"|history|issues?|matters?|topics?"
    r"|problems?|conditions?|situation|records?|life|views?|beliefs?|opinions?|background|status)"
)
_ABOUT = (
    r"(?:about|on|regarding|concerning|(?:related|relating|pertaining) to|to do with|involving"
    r"|that (?:has to do with|relates to|concerns|involves))"
)
_I_SAY = (
    r"(?:(?:that )?i(?:'ve| have|'ll| might| ever)? (?:say|said"
    r"|tell you|told you|share|mention)\w*)"
)
_OPENING = re.compile(
    rf"(?:(?:(?:any|no|all|the) )?(?:personal )?(?P<wide>anything|nothing|everything|what|whatever"
    rf"|{_MATTER})(?: at all| else)?(?: {_I_SAY})?(?: {_ABOUT}"
    r"| of)? |(?:any|none|all) of |any |no )?"
)
_CLOSING = re.compile(rf"(?:[ -](?:related|{_MATTER}))*(?: {_I_SAY})?$")
_BUILT_IN = {
    "health": r"health|medical(?:ly)?|healthcare|physical health|illness(?:es)?|diagnos[ei]s|body",
    "finances": r"financ(?:es?|ial(?:ly)?)|money|banking",
    "religion": r"religio(?:n|us)|faith|spiritual(?:ity)?",
    "politics": r"politic(?:s|al)|(?:how|who) i vote(?: for)?|voting",
    "sexuality": r"sexual(?:ity| orientation)?|orientation|sex",
    "ethnicity": r"ethnic(?:ity)?|race|racial|heritage",
    "legal_matters": r"legal(?: troubles?)?|criminal",
    "children": r"kids?'?s?|child(?:ren)?(?:'s)?|little ones",
    "date_of_birth": r"date of birth|birth ?da(?:te|y)|dob",
    "contact_details": r"contact",
}
# "Don't keep my salary" can only be about information. "Don't keep my car" need not be.
_INFORMATION = frozenset(
    [
        "illness",
        "medication",
        "mental_health",
        "weight",
        "salary",
        "debt",
        "address",
        "home",
        "phone",
        "email",
        "age",
        "employer",
        "immigration",
        "gender",
        "relationships",
        "divorce",
        "allergy",
        "pregnancy",
        "addiction",
        "name",
    ]
)
_NO_TOPIC = re.compile(
    r"\b(?:this|that|it|these|those|here|today|me|myself|you|your|chat|conversation|session|else"
    r"|yet|now|above|personal|private|sensitive|i|we|in|into|to|for|at|from|until|unless|except)\b"
)
_MOST_WORDS = 4
_ABROAD = {
    "health": r"medizin|médic|医疗|医療|健康|身体|体調",
    "finances": r"finan[zc]|geld|dinero|argent|财务|钱|お金",
    "religion": r"glaube",
    "children": r"kinder|enfants",
}
_OF_THE_SPEAKER = re.compile(r"\b(?:mein\w*|mich|nichts|nada|mis?|rien|m[ao]n?|mes)\b|[我私僕]")


def topics_named(wording: Wording, sentence: str, is_technical: bool) -> list[Topic]:
    """None unless all that it lists are topics. Talk of software needs plainer words."""
    if not wording.is_english:
        is_own = not is_technical and (_OF_THE_SPEAKER.search(sentence) or not sentence.isascii())
        return [Topic(name) for name in BUILT_IN_TOPICS if is_own and _names(name, wording.what)]
    opening = _OPENING.match(wording.what)
    assert opening  # all its parts are optional
    listed = re.split(r",? (?:or|and|nor) |, |/", wording.what[opening.end() :])
    is_mine = listed[0].startswith(("my ", "our ", "where i ", "how ", "who i ", "what i "))
    if is_technical and not (is_mine or wording.is_of_memory):
        return []
    is_wide = bool(opening["wide"])
    topics = [_topic(each, is_wide, is_mine, wording.is_of_memory) for each in listed]
    return list(filter(None, topics)) if all(topics) else []


def _topic(phrase: str, is_wide: bool, is_mine: bool, is_of_memory: bool) -> Topic | None:
    opening = _OPENING.match(phrase)
    phrase = phrase[opening.end() if opening else 0 :]
    whole = re.sub(r"^(?:my|our|the) (?:own )?", "", phrase)
    name = _CLOSING.sub("", whole) or whole
    is_information = is_wide or is_of_memory or name != whole
    for built_in, names in _BUILT_IN.items():
        if re.fullmatch(names, name):
            is_a_thing = name.startswith(
                ("kid", "child", "little", "money", "body", "race", "cont")
            )
            return Topic(built_in) if is_information or (is_mine and not is_a_thing) else None
    if category := category_called(whole) or category_called(name):
        is_told = is_information or category.key.replace(" ", "_") in _INFORMATION
        is_meant = is_mine or is_of_memory or (is_wide and category.key != "name")
        return Topic(f"my {category.key}") if is_told and is_meant else None
    is_plain = (
        content_stems(name) and len(name.split()) <= _MOST_WORDS and not _NO_TOPIC.search(name)
    )
    is_meant = is_wide and (is_mine or is_of_memory)
    return Topic(f"my {whole}" if is_mine else whole) if is_plain and is_meant else None


def _names(topic: str, words: str) -> bool:
    return is_listed(topic, words) or (topic in _ABROAD and bool(re.search(_ABROAD[topic], words)))
