"""A note that someone typed about a user. Its words stay, and only its topic and claim are read."""

import re
from collections.abc import Collection
from datetime import UTC, date, datetime, time
from functools import lru_cache

from msgspec.structs import replace

from memcomp.conversation import Conversation, Message
from memcomp.frontend.embedded import lower
from memcomp.frontend.redact import redact_secrets
from memcomp.invisible import visible
from memcomp.ir.topics import FIELD_OF, OPEN_ITEMS, PLAN
from memcomp.ir.units import Unit
from memcomp.language.detect import detect_language
from memcomp.language.english.lexicon import may_be_name
from memcomp.language.english.verbs import BASE_VERBS, PRESENT_FORMS, is_past
from memcomp.language.times import resolve_times

# The topic of a note of which only the field is known.
_BROADEST = {
    "identity": "identity",
    "home": "dwelling",
    "work": "work",
    "people": "family",
    "health": "condition",
    "diet": "diet",
    "possessions": "owns",
    "preferences": "likes",
    "instructions": "rule",
    "other": "hobby",
    OPEN_ITEMS: PLAN,
}
# A wrong guess at one of these would end a true note: "Gold member" is no job.
_ONE_ONLY = frozenset({"name", "place", "job", "employer", "study"})
_READ_TAGS = frozenset({"own", "third_party", "replacing", "additional"})
_FIELD_TAGS = {"health": "health", "instructions": "instruction", "preferences": "preference"}
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b|^i\b")
_SUBJECT = r"(?:(?:the|this) )?(?:user|customer|client|guest|patient|member)|s?he|they"
_ADVERBS = re.compile(r"(?:(?:always|never|usually|often|also|only|now|still|no longer|\w+ly) )*")
_AUXILIARIES = {
    "is": "am",
    "are": "am",
    "isn't": "am not",
    "has": "have",
    "hasn't": "haven't",
    "does": "do",
    "doesn't": "don't",
    "was": "was",
    "will": "will",
    "would": "would",
    "can": "can",
    "can't": "can't",
    "cannot": "cannot",
}
_ORDERS = ("do", "don't", "please")
_SUBJECT_WORDS = 4


def cleaned(text: str) -> str:
    return redact_secrets([Message("user", visible(text).strip())])[0].content


def read_typed(
    text: str, said: date, field: str | None, like: Unit | None, names: Collection[str]
) -> Unit:
    """`like` is the note that it replaces, and `names` are what the user may be called in it."""
    language = detect_language(text)
    spoken = (
        _as_spoken(" ".join(text.replace("’", "'").split()), names) if language == "en" else text
    )
    heard = _heard(spoken)
    if heard and not heard.predicate and spoken.startswith("I am ") and spoken != text:
        heard = heard if _ONE_ONLY.isdisjoint(heard.topics) else None
    if heard and heard.topics == ("rule",) and spoken.startswith("I ") and spoken != text:
        heard = replace(heard, topics=("likes",) if " prefer " in spoken else ())
    topics = heard.topics if heard and heard.topics != (PLAN,) else ()
    inherited = like.topics if like else ()
    field = field or _field(inherited or topics)
    unit = Unit(
        *("u0.0", "fact", "user", text, (0,)),
        said=said,
        language=language,
        origin="edit",
        topics=inherited if inherited and _field(inherited) == field else (_BROADEST[field],),
        value=text,
        tags=tuple(sorted({"dated", "pinned", "self", _FIELD_TAGS.get(field, "self")})),
    )
    if field == OPEN_ITEMS:
        days = (each.end for each in resolve_times(text, said, language, "future"))
        return replace(unit, modality="planned", end=max(days, default=None))
    if not heard or (topics and _field(topics) != field):
        return unit
    return replace(
        unit,
        topics=topics or unit.topics,
        value=heard.value or ("" if heard.ended else text),
        ended=heard.ended,
        predicate=heard.predicate,
        object=heard.object,
        negated=heard.negated,
        tags=unit.tagged(*_READ_TAGS.intersection(heard.tags)),
    )


def _field(topics: tuple[str, ...]) -> str:
    return FIELD_OF.get(topics[0], OPEN_ITEMS) if topics else "other"


@lru_cache(maxsize=1 << 12)  # a file of edits says the same of many users
def _heard(spoken: str) -> Unit | None:
    # With a time, so that it is not taken for a document.
    message = Message("user", spoken, timestamp=datetime.combine(date(2000, 1, 1), time(), UTC))
    units = [
        unit
        for unit in lower(Conversation("", (message,))).units
        if unit.voice == "own" and "doubtful" not in unit.tags
    ]
    return next((unit for unit in units if unit.topics), units[0] if len(units) == 1 else None)


def _as_spoken(text: str, names: Collection[str]) -> str:
    """The front end knows "I prefer aisle seats", and not "Prefers aisle seats"."""
    if _FIRST_PERSON.search(text):
        return text
    subject = "|".join((_SUBJECT, *map(re.escape, names)))
    if owner := re.match(rf"(?:(?:{subject})'s|her|his|their) ", text, re.I):
        return f"My {text[owner.end() :]}"
    named = re.match(rf"(?:{subject}):? ", text, re.I)
    rest = re.sub(r"\b(?:his|her|their)\b(?= \w)", "my", text[named.end() if named else 0 :])
    rest = rest[0].lower() + rest[1:] if rest[1:2].islower() else rest
    lead = found[0] if (found := _ADVERBS.match(rest)) else ""
    verb, _, after = rest[len(lead) :].partition(" ")
    later = after.split()[:_SUBJECT_WORDS]
    if base := _AUXILIARIES.get(verb) or PRESENT_FORMS.get(verb):
        return f"I {lead}{base} {after}"
    if named or is_past(verb):
        return f"I {rest}"
    is_order = verb in BASE_VERBS or verb in _ORDERS
    if not {"is", "are"}.isdisjoint(later) or not (
        is_order or PRESENT_FORMS.keys().isdisjoint(later)
    ):
        return text if may_be_name(verb) else f"My {rest}"
    return text if is_order or ":" in text else f"I am {rest}"
