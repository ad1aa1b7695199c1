"""A note that someone typed about a user. Its words stay, and only its topic and claim are read."""

import re
from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime
from functools import lru_cache

from msgspec.structs import replace

from memcomp.conversation import Conversation, Message
from memcomp.frontend.embedded import lower
from memcomp.frontend.fields import sort_into_fields, with_field_settings
from memcomp.frontend.redact import redact_secrets
from memcomp.invisible import visible
from memcomp.ir.profile import field_of
from memcomp.ir.tags import CHANGED
from memcomp.ir.topics import FIELD_OF, FIELDS, OPEN_ITEMS, PLAN
from memcomp.ir.units import Memory, Unit
from memcomp.language.detect import detect_language
from memcomp.language.english.choices import read_choice
from memcomp.language.english.lexicon import may_be_name
from memcomp.language.english.verbs import BASE_VERBS, PRESENT_FORMS, is_past
from memcomp.language.times import resolve_times
from memcomp.policy import Field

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


def as_spoken(text: str, names: Collection[str]) -> str:
    """As the user would say it, since the front end knows no "Prefers aisle seats".

    `names` are what the user may be called in it.
    """
    plain = " ".join(text.replace("’", "'").split())
    return _in_first_person(plain, names) if detect_language(text) == "en" else text


def read_typed(
    text: str,
    spoken: str,
    said: date,
    field: str | None,
    like: Unit | None,
    fields: Sequence[Field],
) -> Unit:
    """`like` is the note that it replaces, and `fields` are the policy's."""
    language, heard = detect_language(text), _heard(text, spoken, tuple(fields))
    label = text.partition(":")[0].lower().replace(" ", "_")
    labelled = label if any(each.name == label for each in fields) else None
    if like and field_of(like) == OPEN_ITEMS and heard and field_of(heard):
        like = None  # what was planned has become a fact
    field = field or (like and field_of(like)) or labelled or (heard and field_of(heard)) or "other"
    tags = {"dated", "pinned", "self", _FIELD_TAGS.get(field, "self")}
    unit = Unit(
        *("u0.0", "fact", "user", text, (0,)),
        said=said,
        language=language,
        origin="edit",
        value=text,
        tags=tuple(sorted(tags)),
    )
    if field == OPEN_ITEMS:
        days = (each.end for each in resolve_times(text, said, language, "future"))
        unit = replace(unit, topics=(PLAN,), modality="planned", end=max(days, default=None))
    elif field in FIELDS:
        inherited = like.topics if like and field_of(like) == field else ()
        unit = replace(unit, topics=inherited or (_BROADEST[field],))
        if heard and (not heard.topics or FIELD_OF[heard.topics[0]] == field):
            unit = _with_claim(unit, heard)
    else:
        words = text.partition(":")[2] if labelled else heard.text if heard else text
        unit = _in_own_field(_with_claim(unit, heard) if heard else unit, field, words or text)
    return with_field_settings(Memory(units=(unit,)), fields).units[0]


def _with_claim(unit: Unit, heard: Unit) -> Unit:
    return replace(
        unit,
        topics=heard.topics or unit.topics,
        value=heard.value or ("" if heard.ended else unit.text),
        ended=heard.ended,
        predicate=heard.predicate,
        object=heard.object,
        negated=heard.negated,
        tags=unit.tagged(*_READ_TAGS.intersection(heard.tags)),
    )


def _in_own_field(unit: Unit, field: str, words: str) -> Unit:
    choice = read_choice(words, field)
    value = choice.value or ("" if choice.ended else unit.text)
    tags = unit.tagged(CHANGED) if choice.changes else unit.tags
    return replace(unit, field=field, field_value=value, field_ended=choice.ended, tags=tags)


@lru_cache(maxsize=1 << 12)  # a file of edits says the same of many users
def _heard(text: str, spoken: str, fields: tuple[Field, ...]) -> Unit | None:
    # With a time, so that it is not taken for a document.
    message = Message("user", spoken, timestamp=datetime(2000, 1, 1, tzinfo=UTC))
    memory = sort_into_fields(lower(Conversation("", (message,))), fields)
    units = [unit for unit in memory.units if unit.voice == "own" and "doubtful" not in unit.tags]
    unit = next((each for each in units if each.slots), units[0] if len(units) == 1 else None)
    if unit is None:
        return None
    is_reworded = spoken != text and spoken.startswith("I ")
    is_guess = spoken.startswith("I am ") and not (
        unit.predicate or _ONE_ONLY.isdisjoint(unit.topics)
    )
    if is_reworded and unit.topics == ("rule",):  # "Prefers aisle seats" orders nothing
        return replace(unit, topics=("likes",) if " prefer " in spoken else ())
    return (
        replace(unit, topics=()) if unit.topics == (PLAN,) or (is_reworded and is_guess) else unit
    )


def _in_first_person(text: str, names: Collection[str]) -> str:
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
