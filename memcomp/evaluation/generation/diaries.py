"""Stage 2: dated diary entries that agree with the profiles, each with the facts that it holds."""

import re
from collections.abc import Iterator
from datetime import date
from functools import partial

from msgspec import Struct

from memcomp.evaluation.generation import plan
from memcomp.evaluation.generation.design import Design
from memcomp.evaluation.generation.records import (
    ATTRIBUTES,
    Attribute,
    Character,
    Entry,
    Fact,
    Kind,
    Person,
    Profile,
)
from memcomp.evaluation.generation.tasks import (
    Task,
    list_of,
    object_of,
    require,
    require_short,
    says,
    share_said,
)
from memcomp.frontend.model.replies import TEXT
from memcomp.language.times.formats import format_day

_ANSWER_WORDS = 5
_PRESENT = {
    "city": r"\b(?:I live in|I'm living in|I am living in|here in) ",
    "occupation": r"\b(?:I work as|I'm working as|I am working as|I am|I'm) an? ",
}

INSTRUCTIONS = """\
You write one diary entry for the person in a JSON brief, in English, in the first person and in \
their voice. It tells of one specific occasion on the brief's theme, which took place "when" (as \
seen from "day"). Keep to their profile, and bring in nothing that belongs to a later time. If \
there is "news", mention each piece, with its city or occupation word for word. Reply with JSON:
- occasion: two to six words, starting with "the", by which this occasion could be told from all \
others years later. It holds none of the facts' words.
- text: the entry, of 60 to 130 words.
- facts: one for each of the brief's "kinds", in that order. Each has its kind, a statement (one \
short first-person sentence) and words (the one to five words of the statement that a question \
about it would ask for, which also stand in the text exactly so). No two facts share their words.
By kind, the words are: people, one person's name; dates, the brief's "when"; places, a named \
place; events, a concrete thing that was done, made, got or went wrong; feelings, one precise \
word for how the writer felt."""


class Brief(Struct, frozen=True):
    name: str
    age: int
    mbti: str
    personality: str
    people: tuple[Person, ...]
    city: str
    occupation: str
    profile: str
    entry: int
    day: date
    when: str
    theme: str
    kinds: tuple[Kind, ...]
    news: tuple[str, ...]


class DraftFact(Struct, frozen=True):
    kind: Kind
    statement: str
    words: str


class Draft(Struct, frozen=True):
    occasion: str
    text: str
    facts: tuple[DraftFact, ...]


def tasks(design: Design, character: Character) -> Iterator[Task[Draft, Entry]]:
    """The first entry under each profile tells what is new in it."""
    before: Profile | None = None
    for slot in plan.slots(design, character.user_id):
        profile = plan.profile_on(slot.day, character, design)
        news = tuple(
            _news(f"{character.user_id}-{slot.number}-{attribute}", attribute, profile, before)
            for attribute in ATTRIBUTES
            if before is None or getattr(before, attribute) != getattr(profile, attribute)
        )
        before = profile
        brief = Brief(
            name=character.name,
            age=slot.day.year - character.born,
            mbti=character.mbti,
            personality=character.personality,
            people=character.people,
            city=profile.city,
            occupation=profile.occupation,
            profile=profile.description,
            entry=slot.number,
            day=slot.day,
            when=slot.when,
            theme=slot.theme,
            kinds=slot.kinds,
            news=tuple(fact.statement for fact in news),
        )
        fact = object_of(
            kind={"type": "string", "enum": sorted(set(slot.kinds))},
            statement=TEXT,
            words=TEXT,
        )
        schema = object_of(occasion=TEXT, text=TEXT, facts=list_of(fact, len(slot.kinds)))
        accept = partial(_accept, character, profile, slot, news)
        yield Task(INSTRUCTIONS, brief, Draft, schema, 400 + 70 * len(slot.kinds), accept)


def _news(fact_id: str, attribute: Attribute, profile: Profile, before: Profile | None) -> Fact:
    value = getattr(profile, attribute)
    if attribute == "city":
        statement = f"I have moved to {value}." if before else f"I live in {value}."
    else:
        article = "an" if value[:1].lower() in "aeiou" else "a"
        statement = f"I {'now ' if before else ''}work as {article} {value}."
    return Fact(fact_id, attribute, statement, value, value)


def _accept(
    character: Character, profile: Profile, slot: plan.Slot, news: tuple[Fact, ...], draft: Draft
) -> Entry:
    has_kinds = sorted(fact.kind for fact in draft.facts) == sorted(slot.kinds)
    require(has_kinds, "shape", f"Give exactly these kinds of fact: {', '.join(slot.kinds)}.")
    is_named = len(draft.occasion.split()) <= 8 and share_said(draft.text, draft.occasion) >= 0.5
    require(is_named, "shape", "Name the occasion in a few words that the text uses too.")
    require_short("the text", 1200, draft.text)
    require_short("each statement", 200, *(fact.statement for fact in draft.facts))
    facts = list(news)
    for number, fact in enumerate(draft.facts, 1):
        _check_fact(fact, draft, character, slot)
        words = slot.when if fact.kind == "dates" else fact.words.strip(" .")
        is_own = not any(says(words, f.words) or says(f.words, words) for f in facts)
        require(is_own, "repeated", "Give each fact words of its own, apart from the news.")
        answer = format_day(slot.happened) if fact.kind == "dates" else words
        fact_id = f"{character.user_id}-{slot.number}-{number}"
        facts.append(Fact(fact_id, fact.kind, fact.statement.strip(), words, answer))
    for told in news:
        require(says(draft.text, told.words), "unsupported", f"Mention: {told.statement}")
    _check_profile(draft.text, character, profile, slot.day)
    occasion, text = draft.occasion.strip(" ."), draft.text.strip()
    return Entry(
        character.user_id, slot.number, slot.day, slot.period, occasion, text, tuple(facts)
    )


def _check_fact(fact: DraftFact, draft: Draft, character: Character, slot: plan.Slot) -> None:
    words = slot.when if fact.kind == "dates" else fact.words
    advice = f"The words of the {fact.kind} fact must stand in its statement and in the text."
    require(says(fact.statement, words) and says(draft.text, words), "unsupported", advice)
    if fact.kind == "dates":
        return
    is_brief = len(words.split()) <= _ANSWER_WORDS and share_said(words, words)
    require(is_brief, "shape", "A fact's words are one to five specific words.")
    is_hidden = share_said(f"{draft.occasion} {character.name}", words) < 1
    require(
        is_hidden, "leak", "Neither the occasion nor the writer's name may hold a fact's words."
    )
    if fact.kind == "people":
        require(words != words.lower(), "shape", "The words of a people fact are a name.")


def _check_profile(text: str, character: Character, profile: Profile, day: date) -> None:
    for attribute, lead in _PRESENT.items():
        current = getattr(profile, attribute)
        for value in {getattr(other, attribute) for other in character.profiles} - {current}:
            claimed = re.search(rf"{lead}{re.escape(value)}\b", text.replace("’", "'"), re.I)
            require(not claimed, "inconsistent", f"At this time the {attribute} is {current}.")
    years = map(int, re.findall(r"\b(?:in|of|since) ((?:19|20|21)\d\d)\b", text))
    require(max(years, default=0) <= day.year + 1, "inconsistent", f"The year is {day.year}.")
